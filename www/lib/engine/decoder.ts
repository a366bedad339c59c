// Decodes the 64-bit words that src/wasm/engine/output.rs writes. They are valid until the next call into the engine,
// so all of them are decoded before any user code runs.

import { coreError } from "../errors.js";
import type { QueryEngine } from "../generated/engine.js";
import { createPreciseDate } from "../precise-date.js";
import { getMemoryWords, int64Buffer, int64Halves, Tag, toWordIndex } from "./wire-format.js";

/** After a response of more words than this, or with a long string, the Rust buffer is freed immediately. */
const MAX_RETAINED_WORDS = 2048;
const MAX_CACHED_TEXT_BYTES = 32;

const utf8Decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** A direct-mapped cache of short strings. Keys and names repeat, and comparing one costs a tenth of decoding it. */
const textCache: string[] = new Array(4096).fill("");
const CACHE_STRIDE = MAX_CACHED_TEXT_BYTES / 4 + 1;
/** Each slot's key: one int32 with the byte length and the last `length % 4` bytes, then the earlier bytes. */
const cacheKeys = new Int32Array(textCache.length * CACHE_STRIDE);

export class Decoder {
  #words: Float64Array = new Float64Array(0);
  #view: DataView = new DataView(this.#words.buffer);
  #position = 0;
  #end = 0;
  #isLarge = false;

  open(address: number): void {
    const words = getMemoryWords();
    if (words !== this.#words) [this.#words, this.#view] = [words, new DataView(words.buffer)];
    this.#position = toWordIndex(address);
    const length = this.readWord() | 0;
    this.#end = this.#position - 1 + length;
    this.#isLarge = length > MAX_RETAINED_WORDS;
  }

  close(core: QueryEngine): void {
    if (this.#isLarge) core.trim();
  }

  /** Decodes a response that consists of one value. */
  read<T>(core: QueryEngine, address: number): T {
    this.open(address);
    const value = this.readValue<T>();
    this.close(core);
    return value;
  }

  /** The number of unread words. */
  get remainingWords(): number {
    return this.#end - this.#position;
  }

  readWord(): number {
    return this.#words[this.#position++] as number;
  }

  readValue<T>(): T {
    const word = this.readWord();
    if (!Number.isNaN(word)) return word as T;
    const tag = this.readWord();
    return (tag === Tag.text ? this.#readText() : this.#readTagged(tag)) as T;
  }

  #readTagged(tag: number): unknown {
    switch (tag) {
      case Tag.null:
        return null;
      case Tag.false:
        return false;
      case Tag.true:
        return true;
      case Tag.nan:
        return Number.NaN;
      case Tag.date:
        return createPreciseDate(this.readWord());
      case Tag.integer:
        int64Halves[0] = this.readWord();
        int64Halves[1] = this.readWord();
        return int64Buffer[0];
      case Tag.object: {
        const object = {};
        for (let count = this.readWord(); count > 0; count--) setField(object, this.readValue(), this.readValue());
        return object;
      }
      case Tag.list: {
        const list: unknown[] = [];
        for (let count = this.readWord(); count > 0; count--) list.push(this.readValue());
        return list;
      }
      case Tag.numbers: {
        const count = this.readWord();
        this.#position += count;
        return this.#words.slice(this.#position - count, this.#position);
      }
      case Tag.map: {
        const map = new Map<unknown, unknown>();
        for (let count = this.readWord(); count > 0; count--) map.set(this.readValue(), this.readValue());
        return map;
      }
      default:
        return coreError(this.readValue(), this.readValue(), this.readValue(), this.readValue(), this.readValue());
    }
  }

  #readText(): string {
    const start = this.readWord() >>> 0;
    const length = this.readWord() | 0;
    if (length > MAX_CACHED_TEXT_BYTES) {
      this.#isLarge ||= length > MAX_RETAINED_WORDS;
      return this.#decodeText(start, length);
    }
    const view = this.#view;
    const int32Count = length >> 2;
    // The allocator's tag follows each text, so this read stays in bounds.
    const tailBits = view.getInt32(start + 4 * int32Count, true) & ((1 << (8 * (length & 3))) - 1);
    let hash = tailBits;
    for (let index = 0; index < int32Count; index++)
      hash = (Math.imul(hash ^ (hash >>> 15), 0x85eb_ca6b) + view.getInt32(start + 4 * index, true)) | 0;
    const slot = Math.imul(hash, 0x9e37_79b9) >>> 20;
    const offset = slot * CACHE_STRIDE;
    const header = tailBits | (length << 24);
    let difference = (cacheKeys[offset] as number) ^ header;
    for (let index = 0; index < int32Count; index++)
      difference |= (cacheKeys[offset + 1 + index] as number) ^ view.getInt32(start + 4 * index, true);
    if (difference !== 0) {
      cacheKeys[offset] = header;
      for (let index = 0; index < int32Count; index++)
        cacheKeys[offset + 1 + index] = view.getInt32(start + 4 * index, true);
      textCache[slot] = this.#decodeText(start, length);
    }
    return textCache[slot] as string;
  }

  #decodeText(start: number, length: number): string {
    return utf8Decoder.decode(new Uint8Array(this.#words.buffer, start, length));
  }
}

export const decoder = new Decoder();

export function setField(object: object, name: string, value: unknown): void {
  // Assigning to this one name would set the object's prototype.
  if (name === "__proto__") {
    Object.defineProperty(object, name, { value, writable: true, enumerable: true, configurable: true });
  } else {
    (object as Record<string, unknown>)[name] = value;
  }
}
