// Puts the probe behind the global `ttft`.

import * as bindings from '#core';
import { attend } from './attention.ts';
import { inertTurn, installStub, type Stub } from './global.ts';
import { guarded, warn } from './guard.ts';
import * as host from './host.ts';
import { ownFetch } from './http.ts';
import { connect, forget, now, session, setSession, tell } from './link.ts';
import { watchInput } from './page/input.ts';
import { reportVisibility, watchLifecycle } from './page/lifecycle.ts';
import { watchResourceTiming } from './page/resource-timing.ts';
import { watchEventSource } from './transports/event-source.ts';
import { tapFetch } from './transports/fetch.ts';
import { setPatterns } from './transports/request.ts';
import { watchWebSocket } from './transports/web-socket.ts';
import { watchXhr } from './transports/xhr.ts';
import { currentTurn, label, startTurn } from './turn.ts';
import type { Labels, Options } from './types.ts';

const LOWEST_SAMPLE_RATE = 0.001;
const DOWNLOAD_TIMEOUT = 120_000;
/** What came earlier than this before the core was wanted led to no turn. */
const HINDSIGHT = 60_000;

type Setting = [wasmUrl: URL, defaults: Partial<Options>];

/** A page's first date format takes tens of milliseconds, so it is only for browsers without `Temporal`. */
const timeZone = (): string =>
  window.Temporal?.Now?.timeZoneId() ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

async function loadCore(url: URL): Promise<void> {
  const response = await ownFetch(url, DOWNLOAD_TIMEOUT);
  if (!response.ok) throw `${url} gives ${response.status}`;
  const imports = { './core_bg.js': bindings, '#host': host };
  const { exports } = (await WebAssembly.instantiate(await response.arrayBuffer(), imports)).instance;
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  connect(bindings);
}

function stop(): void {
  attend(false, false);
  setSession();
}

/** Starts the probe, unless another copy already has. The defaults are the script tag's attributes. */
export const install = guarded((setting: () => Setting): void => {
  try {
    const stub = installStub();
    if (stub.q) replaceStub(stub, stub.q, ...setting());
  } catch (error) {
    warn(error);
  }
});

function replaceStub(stub: Stub, calls: NonNullable<Stub['q']>, ...[wasmUrl, defaults]: Setting): void {
  // Drawn once, so that a page is measured whole or not at all.
  const lot = Math.random();
  const earlyLabels: Labels[] = [];
  let download: Promise<void> | undefined;
  let hasFailed = false;

  const fail = (cause: unknown): void => {
    hasFailed = true;
    warn(cause);
    stop();
  };
  const load = (): void => {
    if (!download) forget(now() - HINDSIGHT);
    download ??= loadCore(wasmUrl).catch(fail);
  };

  const init = (given?: Partial<Options>): void => {
    const { site, endpoint, sampleRate = 1, pageAlone = true, ...rest } = { ...defaults, ...given };
    if (!site || !endpoint) throw 'it needs a site and an endpoint';
    if (!(sampleRate >= LOWEST_SAMPLE_RATE && sampleRate <= 1))
      throw 'the sample rate must be from 0.001 to 1';
    // A selector that is not valid throws here, where it can be explained.
    for (const selector of [rest.target, rest.feedback]) if (selector) document.querySelector(selector);
    if (lot >= sampleRate || hasFailed) return;
    if (!window.WebAssembly || !AbortSignal.timeout) throw 'this browser lacks WebAssembly, or is too old';

    setPatterns(rest.match);
    setSession({ ...rest, site, endpoint, load, fail });
    tell('start', [sampleRate, pageAlone, timeZone()], `${site}`);
    for (const labels of [{ release: rest.release }, ...earlyLabels.splice(0)]) stub.label(labels);
    reportVisibility();
    if (stub.f) return;
    stub.f = tapFetch;
    watchLifecycle();
    watchInput();
    watchResourceTiming();
    watchXhr();
    watchEventSource();
    watchWebSocket();
  };

  stub.q = undefined;
  stub.init = guarded((given) => {
    try {
      if (!session) init(given);
    } catch (error) {
      warn(error);
      stop();
    }
  });
  stub.label = guarded((labels) => {
    if (session) label(undefined, labels);
    else earlyLabels.splice(99, 1, labels);
  });
  stub.current = guarded(currentTurn);
  stub.startTurn = (labels) => guarded(startTurn)(labels) ?? inertTurn();
  stub.stop = guarded(() => {
    // The collector must not take a turn that it has heard of for abandoned.
    tell('stop', []);
    stop();
  });

  // Consent that was withdrawn before the probe loaded must keep it from ever starting.
  const decision = calls.filter(([name]) => name !== 'label').pop();
  for (const [name, labels] of calls) if (name === 'label') stub.label(labels as Labels);
  if (decision ? decision[0] === 'init' : defaults.site) stub.init(decision?.[1] as Options | undefined);
}
