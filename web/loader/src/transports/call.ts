// Reports what a request or a socket brings, and its end. `received` runs for every token.

import { expectTurn, isListening } from '../attention.ts';
import type { Ending, Transport } from '../facts.ts';
import { guarded } from '../guard.ts';
import { hold, tell } from '../link.ts';

const SLAB_BYTES = 16_384;

export interface Call {
  id: number;
  transport: Transport;
  /** How many more bytes are worth reading, of a body that may be no reply at all. */
  budget?: number;
}

/** What is known here for as long as the core cannot say. */
export const latest = {
  /** The open request or turn that is most likely a chat's. */
  chat: 0,
  /** Whether anything has been sent since the last click. */
  isAsked: false,
  /** The trace that the next request is a step of. A click or a sample ends it. */
  trace: '',
};

/** Copies go here, since the page may reuse or detach the original, and a buffer for each is slow. */
let slab = new Uint8Array();
let slabUsed = 0;

export type Data = string | ArrayBuffer | ArrayBufferView;

export function copy(data: Data): string | Uint8Array {
  if (typeof data === 'string') return data;
  const { buffer = data as ArrayBuffer, byteOffset, byteLength } = data as ArrayBufferView;
  if (slabUsed + byteLength > slab.length) [slab, slabUsed] = [new Uint8Array(byteLength + SLAB_BYTES), 0];
  slab.set(data instanceof Uint8Array ? data : new Uint8Array(buffer, byteOffset, byteLength), slabUsed);
  slabUsed += byteLength;
  return slab.subarray(slabUsed - byteLength, slabUsed);
}

export const received = guarded((call: Call, data: Data, time?: number): void => {
  if (!isListening || (call.budget ?? 0) < 0) return;
  if (latest.isAsked) expectTurn();
  const chunk = copy(data);
  hold('chunk', [call.id, call.transport], chunk, time);
  if (call.budget) {
    call.budget -= chunk.length;
    if (call.budget < 0) end(call, 'unseen');
  }
});

export const end = guarded(({ id }: Call, ending: Ending): void => {
  if (latest.chat === id) latest.chat = 0;
  tell('end', [id, ending]);
});
