// Type-checks fields, and encodes them as 64-bit words for src/wasm/engine/input.rs. User objects, whose getters may
// run arbitrary code, are fully read before any call into Rust.

import { createTypeError, formatValue } from "../check.js";
import { attachErrorCode, LimitError } from "../errors.js";
import type { QueryEngine } from "../generated/engine.js";
import { getMicroseconds } from "../precise-date.js";
import { getMemoryWords, int64Buffer, int64Halves, Tag, toWordIndex } from "./wire-format.js";

const MAX_TEXT_LENGTH = 2 ** 24;
const LONE_SURROGATE = /\p{Surrogate}/u;
/** The most words that writing one value touches: a short text's tag, its bytes and padding. */
const MAX_WORDS_PER_VALUE = 7;
const INITIAL_CAPACITY = 4096;
/** With fewer strings than this, interning costs more than it saves. */
const INTERN_THRESHOLD = 8;
const MAX_INTERNED_TEXTS = 2 ** 16;
/** A map lookup copies a sliced string, which must not exhaust the heap before an oversized batch is rejected. */
const MAX_INTERNED_LENGTH = 2 ** 26;

/** See src/wasm/engine/input.rs. */
const DIRECT_WORD_COUNT = 64;
const MAX_SHORT_TEXT_LENGTH = 32;
/** In a larger batch, short texts are interned too, so that equal ones share memory. */
const MAX_SHORT_TEXT_ROWS = 512;

/** An engine's binding, and the index of the memory word from which it reads a small row. */
export type Core = QueryEngine & { directIndex: number };

export class Encoder {
  /** The number of words written. Reducing it discards the later values. */
  length = 0;
  #words = new Float64Array(INITIAL_CAPACITY);
  #int32View = new Int32Array(this.#words.buffer);
  /** Up to this length, `#words` has space for any value. Reading a typed array's own length is slower. */
  #maxLength = INITIAL_CAPACITY - MAX_WORDS_PER_VALUE;
  #maxShortTextLength = MAX_SHORT_TEXT_LENGTH;
  #texts: string[] = [];
  #textLength = 0;
  #textIndices: Map<string, number> | undefined;

  /** Starts rows that have a value for each of these columns. */
  startRows(columns: readonly number[], rowCount: number): void {
    this.length = 0;
    this.#maxShortTextLength = rowCount <= MAX_SHORT_TEXT_ROWS ? MAX_SHORT_TEXT_LENGTH : -1;
    // A sparse array can have any length, and is rejected at its first hole.
    this.#reserve(1 + columns.length * (1 + Math.min(rowCount, 2 ** 22)));
    this.#words[this.length++] = columns.length;
    for (let index = 0; index < columns.length; index++) this.#words[this.length++] = columns[index] as number;
  }

  /** Writes `value`, and returns whether it is a valid field value. */
  writeValue(value: unknown): boolean {
    if (this.length > this.#maxLength) this.#reserve(0);
    if (typeof value === "number" && !Number.isNaN(value)) this.#words[this.length++] = value;
    else if (value === undefined) this.#writeTag(Tag.null);
    else return typeof value === "string" ? this.#writeText(value) : this.#writeOther(value);
    return true;
  }

  /** Starts an object of `count` fields. Call `writeName` and `writeValue` for each. */
  startObject(count: number): void {
    this.#reserve(0);
    this.#writeTag(Tag.object, count);
  }

  writeName(name: string): void {
    const textIndex = this.#internText(name);
    if (textIndex < 0) throw createFieldError("a field's name", name);
    this.#reserve(0);
    this.#words[this.length++] = textIndex;
  }

  /** Like `send` for one row, but with no call into Rust if the row is small. */
  sendRow(core: Core): void {
    const { length } = this;
    if (length > DIRECT_WORD_COUNT || this.#texts.length > 0) this.send(core);
    else this.#copyWords(core.directIndex);
  }

  /** Copies the encoded data to Rust. Throws unless memory is also available for `otherBytes`. */
  send(core: QueryEngine, otherBytes = 0): void {
    const texts = this.#texts;
    const offset = toWordIndex(core.begin(this.length, this.#textLength + otherBytes));
    if (offset === 0) throw createOutOfMemoryError();
    this.#copyWords(offset);
    for (let index = 0; index < texts.length; index++) {
      if (!core.text(texts[index] as string)) {
        core.begin(0, 0);
        throw createOutOfMemoryError();
      }
    }
  }

  /** Releases the encoded data. */
  clear(): void {
    if (this.#maxLength > INITIAL_CAPACITY) this.#setWords(new Float64Array(INITIAL_CAPACITY));
    if (this.#texts.length > 0) this.#texts = [];
    this.#textLength = 0;
    this.#textIndices = undefined;
  }

  #copyWords(offset: number): void {
    const { length } = this;
    const words = this.#words;
    const memory = getMemoryWords();
    if (length > DIRECT_WORD_COUNT) memory.set(words.subarray(0, length), offset);
    else for (let index = 0; index < length; index++) memory[offset + index] = words[index] as number;
  }

  /** Writes `text` inline, and returns whether it is ASCII. ASCII bytes never form a NaN, which a copy could change. */
  #writeShortText(text: string): boolean {
    const { length } = text;
    const int32View = this.#int32View;
    let int32Index = 2 * (this.length + 2);
    let combinedBits = 0;
    const tailStart = length & ~3;
    for (let index = 0; index < tailStart; index += 4) {
      const first = text.charCodeAt(index);
      const second = text.charCodeAt(index + 1);
      const third = text.charCodeAt(index + 2);
      const fourth = text.charCodeAt(index + 3);
      combinedBits |= first | second | third | fourth;
      int32View[int32Index++] = first | (second << 8) | (third << 16) | (fourth << 24);
    }
    let tailBits = 0;
    for (let index = length - 1; index >= tailStart; index--) {
      const code = text.charCodeAt(index);
      combinedBits |= code;
      tailBits = (tailBits << 8) | code;
    }
    if (combinedBits > 0x7f) return false;
    int32View[int32Index] = tailBits;
    int32View[int32Index + 1] = 0;
    this.#writeTag(Tag.shortText + length);
    this.length += (length + 7) >> 3;
    return true;
  }

  #setWords(words: Float64Array<ArrayBuffer>): void {
    this.#words = words;
    this.#int32View = new Int32Array(words.buffer);
    this.#maxLength = words.length - MAX_WORDS_PER_VALUE;
  }

  #writeText(text: string): boolean {
    if (text.length <= this.#maxShortTextLength && this.#writeShortText(text)) return true;
    const textIndex = this.#internText(text);
    return textIndex >= 0 && this.#writeTag(Tag.text, textIndex);
  }

  #writeOther(value: unknown): boolean {
    if (value === null || typeof value === "number") return this.#writeTag(Tag.null);
    if (typeof value === "boolean") return this.#writeTag(value ? Tag.true : Tag.false);
    if (typeof value === "bigint") {
      int64Buffer[0] = value;
      this.#writeTag(Tag.integer, int64Halves[0]);
      this.#words[this.length++] = int64Halves[1] as number;
      return int64Buffer[0] === value;
    }
    const milliseconds = getDateMilliseconds(value);
    return !Number.isNaN(milliseconds) && this.#writeTag(Tag.date, milliseconds);
  }

  #writeTag(tag: number, word?: number): true {
    const { length } = this;
    const words = this.#words;
    words[length] = Number.NaN;
    words[length + 1] = tag;
    if (word !== undefined) words[length + 2] = word;
    this.length = length + (word === undefined ? 2 : 3);
    return true;
  }

  /** Interns `text` and returns its index, or -1 if it is not a valid field value. */
  #internText(text: string): number {
    const existingIndex = this.#textIndices?.get(text);
    if (existingIndex !== undefined) return existingIndex;
    if (!isFieldText(text)) return -1;
    const textIndex = this.#texts.push(text) - 1;
    this.#textLength += text.length;
    if (textIndex % MAX_INTERNED_TEXTS === INTERN_THRESHOLD) this.#textIndices = new Map();
    if (this.#textLength > MAX_INTERNED_LENGTH) this.#textIndices = undefined;
    this.#textIndices?.set(text, textIndex);
    return textIndex;
  }

  /** Makes space for `count` words and then a value. */
  #reserve(count: number): void {
    if (this.length + count <= this.#maxLength) return;
    const words = new Float64Array(Math.max(this.length + count + MAX_WORDS_PER_VALUE, 2 * this.#words.length));
    words.set(this.#words.subarray(0, this.length));
    this.#setWords(words);
  }
}

/** A one-entry pool. A getter that re-enters an engine while its tuple is being read gets a new encoder. */
let pooledEncoder: Encoder | undefined;

export function borrowEncoder(): Encoder {
  const encoder = pooledEncoder ?? new Encoder();
  pooledEncoder = undefined;
  return encoder;
}

export function returnEncoder(encoder: Encoder): void {
  encoder.clear();
  pooledEncoder = encoder;
}

const FIRST_COLUMN = [0];

/** Sends `values`, such as a time or a group's key, as the arguments of the next call into Rust. */
export function sendRow(core: Core, name: string, values: readonly unknown[]): void {
  const encoder = borrowEncoder();
  encoder.startRows(values.length === 1 ? FIRST_COLUMN : [...values.keys()], 1);
  for (let index = 0; index < values.length; index++)
    if (!encoder.writeValue(values[index])) throw createFieldError(name, values[index]);
  encoder.sendRow(core);
  returnEncoder(encoder);
}

/** UTF-8 cannot encode a lone surrogate, so two different keys with one each would become equal. */
function isFieldText(text: string): boolean {
  return text.length <= MAX_TEXT_LENGTH && !LONE_SURROGATE.test(text);
}

/** Throws if `text` cannot be passed to Rust unchanged. */
export function checkText(name: string, text: string): string {
  if (!isFieldText(text)) throw createFieldError(name, text);
  return text;
}

/** Returns the error for a value that the encoder rejected. */
export function createFieldError(name: string, invalidValue: unknown): Error {
  const value = formatValue(invalidValue);
  const createRangeError = (code: string, expected: string): Error =>
    attachErrorCode(new RangeError(`${name} must be ${expected}, got ${value}`), code, { name, value });
  if (typeof invalidValue === "bigint") return createRangeError("bigint-range", "from -(2n ** 63n) to 2n ** 63n - 1n");
  if (typeof invalidValue !== "string") {
    return createTypeError(name, "a number, text, a boolean, a bigint, a valid Date or null", invalidValue);
  }
  return invalidValue.length > MAX_TEXT_LENGTH
    ? createRangeError("text-too-long", `at most ${MAX_TEXT_LENGTH} characters`)
    : createRangeError("half-character", "a well-formed UTF-16 string, with no lone surrogate");
}

function createOutOfMemoryError(): LimitError {
  return attachErrorCode(
    new LimitError("out of memory: cannot allocate the input batch; pass fewer or smaller tuples per call"),
    "out-of-memory",
  );
}

/** Returns NaN for anything but a valid Date, of any realm. Microseconds are the fraction. */
function getDateMilliseconds(value: unknown): number {
  try {
    return Date.prototype.getTime.call(value) + getMicroseconds(value as Date) / 1000;
  } catch {
    return Number.NaN;
  }
}
