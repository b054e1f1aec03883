// wasm-bindgen leaves it to a bundler to join its JavaScript to the wasm, and declares only the result.

export * from '../.build/core.js';
export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
