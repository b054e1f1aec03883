// Puts the probe behind the global `ttft`.

import * as probe from '#probe';
import { inertTurn, installStub } from './global.ts';
import { catchUp, close, guarded, open, options, put } from './link.ts';
import { watchInput } from './page/input.ts';
import { watchLifecycle } from './page/lifecycle.ts';
import { watchResourceTiming } from './page/resource-timing.ts';
import { watchEventSource } from './transports/event-source.ts';
import { tapFetch } from './transports/fetch.ts';
import { setPatterns } from './transports/request.ts';
import { watchXhr } from './transports/xhr.ts';
import { currentTurn, label, startTurn } from './turn.ts';
import type { Labels, Options } from './types.ts';
import { outsideZone } from './zone.ts';

const LOWEST_SAMPLE_RATE = 0.001;

/** A page's first date format takes tens of milliseconds, so it is only for browsers without `Temporal`. */
const timeZone = (): string =>
  window.Temporal?.Now?.timeZoneId() ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Loads the probe, unless another copy already has. `defaults` are the script tag's attributes. */
export function install(wasmUrl: URL, defaults: Partial<Options>): void {
  const stub = installStub();
  const calls = stub.q;
  if (!calls) return;
  stub.q = undefined;

  // Drawn once, so that a page is measured whole or not at all.
  const lot = Math.random();
  const earlyLabels: Labels[] = [];
  let isWatching = false;
  let isWatchingMatches = false;
  let hasFailed = false;

  const fail = (cause: unknown): void => {
    console.warn('ttft is not measuring:', cause);
    close();
  };

  const load = async (): Promise<void> => {
    try {
      await probe.load(wasmUrl);
      catchUp();
    } catch (error) {
      hasFailed = true;
      fail(error);
    }
  };

  const init = (given?: Partial<Options>): void => {
    const { site, endpoint, sampleRate = 1, match, ...rest } = { ...defaults, ...given };
    if (!site || !endpoint) throw 'it needs a site and an endpoint';
    if (!(sampleRate >= LOWEST_SAMPLE_RATE && sampleRate <= 1))
      throw 'the sample rate must be from 0.001 to 1';
    // A selector that is not valid throws here, where it can be explained.
    for (const selector of [rest.target, rest.feedback]) if (selector) document.querySelector(selector);
    if (lot >= sampleRate || hasFailed) return;

    setPatterns(match);
    open({ ...rest, site, endpoint }, () => probe.start(put(site), put(timeZone(), 1), sampleRate));
    for (const labels of [{ release: rest.release }, ...earlyLabels.splice(0)]) label(0, labels);
    watchLifecycle(!isWatching);
    if (!isWatching) {
      isWatching = true;
      // In a task of its own, since starting is already the probe's longest.
      setTimeout(load);
      stub.f = tapFetch;
      watchInput();
      watchResourceTiming();
    }
    if (match && !isWatchingMatches) {
      isWatchingMatches = true;
      watchXhr();
      watchEventSource();
    }
  };

  stub.init = (given) => {
    try {
      if (!options) outsideZone(() => init(given));
    } catch (error) {
      fail(error);
    }
  };
  stub.label = guarded((labels) => {
    if (options) label(0, labels);
    else earlyLabels.splice(99, 1, labels);
  });
  stub.current = guarded(currentTurn);
  stub.startTurn = (labels) => guarded(startTurn)(labels) ?? inertTurn();
  stub.stop = close;

  // Consent that was withdrawn before the probe loaded must keep it from ever starting.
  const decision = calls.filter(([name]) => name !== 'label').pop();
  for (const [name, labels] of calls) if (name === 'label') stub.label(labels as Labels);
  if (decision ? decision[0] === 'init' : defaults.site) stub.init(decision?.[1] as Options | undefined);
}
