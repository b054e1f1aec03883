// Notes every fact that the loader tells the probe's core.

declare global {
  /** Moves the facts to `sessionStorage`, where they and all later ones outlive the page. */
  var keepFacts: (key: string) => void;
}

type Tell = (fact: number, factLength: number, payload: number, payloadLength: number) => unknown;

const unsaved: [Uint8Array, Uint8Array][] = [];
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
let storageKey: string | undefined;

function textOrBytes(bytes: Uint8Array): string | number[] {
  try {
    return utf8.decode(bytes);
  } catch {
    return [...bytes];
  }
}

function save(): void {
  if (!storageKey) return;
  const lines = unsaved.splice(0).map((call) => `${JSON.stringify(call.map(textOrBytes))}\n`);
  sessionStorage.setItem(storageKey, (sessionStorage.getItem(storageKey) ?? '') + lines.join(''));
}

/** An instance's exports are frozen, so the probe gets a copy. */
function recorded(instance: WebAssembly.Instance): WebAssembly.Instance {
  const { tell, memory } = instance.exports as { tell?: Tell; memory: WebAssembly.Memory };
  if (!tell) return instance;
  const copy = (at: number, length: number): Uint8Array => new Uint8Array(memory.buffer, at, length).slice();
  const recorder: Tell = (fact, factLength, payload, payloadLength) => {
    unsaved.push([copy(fact, factLength), copy(payload, payloadLength)]);
    save();
    return tell(fact, factLength, payload, payloadLength);
  };
  return { exports: { ...instance.exports, tell: recorder } };
}

const { instantiate } = WebAssembly;
Object.assign(WebAssembly, {
  async instantiate(...parameters: unknown[]): Promise<unknown> {
    const made = await Reflect.apply(instantiate, WebAssembly, parameters);
    return made.instance ? { ...made, instance: recorded(made.instance) } : made;
  },
});

globalThis.keepFacts = (key) => {
  storageKey = key;
  save();
};

export {};
