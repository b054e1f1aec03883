// The body of scripts/build-notices. Most packages share a few texts, so each text is printed once.

import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { type Component, licenceTexts } from './component';
import { linkedCrates } from './crates';
import { npmPackages } from './npm-packages';

const INTRODUCTION = `Third-party notices

ttft is built with the works below. Each entry refers to its licence texts, which follow the list.
Where a work offers a choice of licences, all the texts that it comes with are here.`;

const STANDARD_LIBRARY: Component = {
  name: 'The Rust standard library',
  licence: '(MIT OR Apache-2.0) AND Unicode-3.0',
  authors: ['The Rust Project Developers'],
  source: 'https://github.com/rust-lang/rust',
};

/** In the wasm of earlier releases, which the binary still serves. */
const IN_RELEASED_PROBES: Component[] = [
  { name: 'bytemuck 1.25.2', licence: 'Zlib OR Apache-2.0 OR MIT', authors: ['Lokathor'] },
  {
    name: 'gloo-timers 0.4.1',
    licence: 'MIT OR Apache-2.0',
    authors: ['Rust and WebAssembly Working Group'],
  },
  { name: 'js-sys 0.3.107', licence: 'MIT OR Apache-2.0', authors: ['The wasm-bindgen Developers'] },
  { name: 'web-sys 0.3.107', licence: 'MIT OR Apache-2.0', authors: ['The wasm-bindgen Developers'] },
];

const { probe } = parseArgs({ options: { probe: { type: 'boolean' } } }).values;
const host = execFileSync('rustc', ['--print', 'host-tuple'], { encoding: 'utf8' }).trim();
const components = [
  STANDARD_LIBRARY,
  ...linkedCrates('ttft-probe', 'wasm32-unknown-unknown'),
  ...(probe
    ? []
    : [
        ...IN_RELEASED_PROBES,
        ...linkedCrates('ttft', host),
        ...npmPackages('web'),
        ...npmPackages('scripts'),
      ]),
];

const texts = new Map<string, { number: number; text: string }>();

function numberOf(text: string): number {
  const words = text.trim().replace(/\s+/g, ' ');
  const known = texts.get(words) ?? { number: texts.size + 1, text: text.replaceAll('\r', '').trimEnd() };
  texts.set(words, known);
  return known.number;
}

function entry(component: Component): string {
  const fields = {
    Licence: component.licence,
    Authors: component.authors.join(', '),
    Source: component.source,
    Texts: [...new Set(licenceTexts(component).map(numberOf))].join(', '),
  };
  const lines = Object.entries(fields).flatMap(([label, value]) => (value ? `  ${label}: ${value}` : []));
  return [component.name, ...lines].join('\n');
}

// The binary and the probe have some crates in common.
const entries = new Set(components.map(entry));
const numbered = Array.from(
  texts.values(),
  ({ number, text }) => `======== Text ${number} ========\n\n${text}`,
);
console.log([INTRODUCTION, ...entries, ...numbered].join('\n\n'));
