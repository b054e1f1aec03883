// Runs in the test page, ahead of the probe, and gives tests their globals.

import { startChatUi } from './chat-ui';
import { add, element } from './dom';
import * as marks from './marks';
import * as requests from './requests';
import * as time from './time';

const problems: string[] = [];
addEventListener('error', (event) => problems.push(`error: ${event.message}`));
addEventListener('unhandledrejection', (event) => problems.push(`rejection: ${event.reason}`));
addEventListener('submit', (event) => event.preventDefault());

// Lets a test wait for the module, which the probe itself gives no sign of.
const wasmLoaded = new Promise<void>((resolve) => {
  WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
    apply: (...call) => Reflect.apply(...call).finally(() => setTimeout(resolve)),
  });
});

/** The probe loads its wasm when someone turns to a text field. */
function loadWasm(): Promise<void> {
  element('#message').dispatchEvent(new Event('focusin', { bubbles: true }));
  return wasmLoaded;
}

const globals = {
  ...marks,
  ...requests,
  ...time,
  add,
  loadWasm,
  nativeFetch: fetch,
  problems,
  startChatUi,
  wasmLoaded,
};
Object.assign(window, globals);

type Globals = typeof globals;
declare global {
  interface Window extends Globals {}
}
