// The entry point of the script tag.

import { install } from './start.ts';

declare const WASM_FILE: string;

install(() => {
  if (!document.currentScript) throw 'ttft.js must be loaded as a classic script';
  const { src, dataset } = document.currentScript as HTMLScriptElement;
  const endpoint = new URL('v1/samples', src).href;
  const sampleRate = +(dataset.sampleRate || 1);
  const pageAlone = !/^(false|off|no|0)$/i.test(`${dataset.pageAlone}`);
  return [new URL(WASM_FILE, src), { endpoint, ...dataset, sampleRate, pageAlone }];
});
