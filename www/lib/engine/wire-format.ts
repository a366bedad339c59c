// The wire format between JavaScript and Rust: a list of 64-bit floats, so that one call carries a whole batch or many
// reports. A number encodes itself. Any other value is NaN, then one of these tags, then the payload that
// src/wasm/engine/wire_format.rs defines for the tag.

import { engineBinary } from "../binaries/engine.js";

// An enum, so that the bundler inlines its members.
export enum Tag {
  null = 0,
  false = 1,
  true = 2,
  date = 3,
  integer = 4,
  text = 5,
  object = 6,
  nan = 7,
  list = 8,
  numbers = 9,
  map = 10,
  error = 11,
  shortText = 12,
}

/** One 64-bit integer, and its two halves. */
export const int64Buffer = new BigInt64Array(1);
export const int64Halves = new Int32Array(int64Buffer.buffer);

let memoryView = new Float64Array(0);

/**
 * Returns a view of the engine's memory. Call it again after any call into Rust, since memory growth detaches the view.
 */
export function getMemoryWords(): Float64Array {
  if (memoryView[0] === undefined) memoryView = new Float64Array(engineBinary.start().memory.buffer);
  return memoryView;
}

/** Converts a byte address to an index in `getMemoryWords()`. */
export function toWordIndex(address: number): number {
  return address >>> 3;
}
