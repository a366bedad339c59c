/// <reference lib="esnext.disposable" preserve="true" />

import { storageBinary } from "./binaries/storage.js";
import {
  checkList,
  checkNumber,
  createDisposedError,
  createExtraArgumentError,
  createTypeError,
  isList,
} from "./check.js";
import { attachErrorCode } from "./errors.js";
import { NumberStorage } from "./generated/storage.js";

export type Model = "circular" | "vector";

/** Operation counts of the storage model. */
export interface Cost {
  /** Arriving values written to a slot. */
  writes: number;
  /** Stored values copied from one slot to another. */
  moves: number;
}

/** One thing that an arrival does. A `move` copies `count` slots, lowest first, and costs `count` moves. */
export type StepEvent =
  | { type: "evict"; slot: number; value: number }
  | { type: "move"; from: number; to: number; count: number }
  | { type: "write"; slot: number; value: number }
  | { type: "advance"; head: number; length: number };

/**
 * What a queue does besides: when it is full, its `count` values are copied to `width` new slots, from slot 0 on.
 * The oldest was in slot `from`, and the others followed it, wrapping round. It costs `count` moves.
 * @internal
 */
export type QueueEvent = StepEvent | { type: "grow"; width: number; from: number; count: number };

/** `P(i) = <length, head, i>`. */
export interface Configuration {
  length: number;
  head: number;
  slot: number;
}

/** What `f` makes of a stored value at the next arrival. `to` is `null` when it leaves. */
export interface Transition {
  rule: "stay" | "shift" | "leave";
  from: Configuration;
  to: Configuration | null;
}

// A wasm call costs more than a ring buffer write, so `push` queues values and passes them in batches. `at` and
// `length` read the queue and a view of wasm memory; every other member flushes the queue first.
const EMPTY_QUEUE = new Float64Array(0);
// JavaScript engines allocate typed arrays of this length on their own heap, which is cheap.
const MIN_QUEUE_LENGTH = 8;
const MAX_QUEUE_LENGTH = 1024;
// Allocating a longer queue costs about 100 pushes, so `dispose` keeps one for reuse.
let pooledQueue = EMPTY_QUEUE;
// Bounds the wasm memory that one pushAll borrows.
const CHUNK_LENGTH = 8192;
/** All of wasm memory. It becomes empty when that memory grows. */
let heap: Float64Array = EMPTY_QUEUE;

function viewHeap(): Float64Array {
  heap = new Float64Array(storageBinary.start().memory.buffer);
  return heap;
}

function createIndexError(index: unknown): Error {
  if (typeof index !== "number") return createTypeError("index", "a number", index);
  const error = new RangeError(`index must be a whole number, got ${index}`);
  return attachErrorCode(error, "fractional-index", { value: index });
}

/** The last `width` numbers of a stream. When it is full, each arrival makes the oldest leave. */
export abstract class SlidingWindow implements Iterable<number> {
  #storage: NumberStorage | undefined;
  #width: number;
  #queue = EMPTY_QUEUE;
  #queuedCount = 0;
  /** The number of values that may be queued. The storage has reserved memory for them, so a flush cannot fail. */
  #reservedCapacity = 0;
  /** The number of values in the storage, or -1 if it may have changed since `#locateValues`. */
  #storedCount = -1;
  // The stored values are two slices of `heap`.
  #olderStart = 0;
  #olderLength = 0;
  #newerStart = 0;

  protected constructor(model: Model, width: number) {
    storageBinary.start();
    this.#storage = new NumberStorage(model === "circular", checkNumber("width", width));
    this.#width = width;
  }

  /** The number of slots, `w`. */
  get width(): number {
    return this.#width;
  }

  /** How many values it holds. */
  get length(): number {
    if (this.#storedCount < 0) this.#locateValues();
    return Math.min(this.#storedCount + this.#queuedCount, this.#width);
  }

  /** The slot that the next value is written to; not the slot of the oldest. */
  get head(): number {
    return this.#flushQueue().head();
  }

  /** The writes and moves so far. */
  get cost(): Cost {
    const storage = this.#flushQueue();
    return { writes: storage.writes(), moves: storage.moves() };
  }

  push(value: number): void;
  push(value: number, secondValue?: unknown, source?: unknown): void {
    // `forEach(window.push, window)` passes an index and the array.
    if (secondValue !== undefined && !isList(source)) throw createExtraArgumentError("push", "pushAll([a, b])");
    const queuedCount = this.#queuedCount;
    if (queuedCount < this.#reservedCapacity && typeof value === "number") {
      this.#queue[queuedCount] = value;
      this.#queuedCount = queuedCount + 1;
    } else {
      this.#pushSlowPath(value);
    }
  }

  /** Pushes each value in turn, or none if any is not a number. */
  pushAll(values: ArrayLike<number>): void;
  pushAll(values: ArrayLike<number>, nextValues?: unknown): void {
    if (isList(nextValues)) throw createExtraArgumentError("pushAll", "pushAll(a); pushAll(b)");
    const list = checkList("values", values);
    const checkCount = Array.isArray(list) ? list.length : Math.min(list.length, 1);
    for (let index = 0; index < checkCount; index++) {
      if (typeof list[index] !== "number") throw createTypeError(`values[${index}]`, "a number", list[index]);
    }
    // An empty array of bigints has no wrong value, but cannot be converted.
    const numbers = list instanceof Float64Array ? list : new Float64Array(list.length > 0 ? values : []);
    const storage = this.#reserveCapacity(numbers.length);
    for (let start = 0; start < numbers.length; start += CHUNK_LENGTH) {
      storage.pushAll(numbers.length > CHUNK_LENGTH ? numbers.subarray(start, start + CHUNK_LENGTH) : numbers);
    }
  }

  /** Pushes a value and returns what happened, in order. */
  step(value: number): StepEvent[];
  step(value: number, secondValue?: unknown, source?: unknown): StepEvent[] {
    if (secondValue !== undefined && !isList(source)) throw createExtraArgumentError("step", "step(a); step(b)");
    checkNumber("value", value);
    return this.#reserveCapacity(1).step(value);
  }

  /** Removes the oldest value and returns it, or `undefined` if there is none. */
  shift(): number | undefined {
    const storage = this.#flushQueue();
    return storage.length() > 0 ? storage.shift() : undefined;
  }

  /** Removes every value. The cost so far stays. */
  clear(): void {
    this.#flushQueue().clear();
  }

  /** Like `step`, but a full window doubles its width first, so nothing leaves. @internal */
  enqueue(value: number): QueueEvent[] {
    checkNumber("value", value);
    const storage = this.#reserveCapacity(1);
    const events = storage.enqueue(value);
    this.#width = storage.width();
    return events;
  }

  /** Like `shift`, but returns what happened, in order. @internal */
  dequeue(): StepEvent[] {
    return this.#flushQueue().dequeue();
  }

  /** The value at `index`, counted from the oldest, or from the newest if negative. */
  at(index: number): number | undefined {
    if (!Number.isInteger(index)) throw createIndexError(index);
    if (this.#storedCount < 0) this.#locateValues();
    // The window is the end of the stored values followed by the queued ones.
    const storedCount = this.#storedCount;
    const end = storedCount + this.#queuedCount;
    const start = Math.max(end - this.#width, 0);
    const rank = index + (index < 0 ? end : start);
    if (rank < start || rank >= end) return undefined;
    if (rank >= storedCount) return this.#queue[rank - storedCount];
    const heapIndex = rank < this.#olderLength ? this.#olderStart + rank : this.#newerStart + rank - this.#olderLength;
    return heap[heapIndex] ?? viewHeap()[heapIndex];
  }

  /** The slot that holds `at(index)`. */
  slotOf(index: number): number | undefined {
    const offset = this.#resolveIndex(index);
    return offset === undefined ? undefined : this.#flushQueue().slotOf(offset);
  }

  /** What the next arrival does to `at(index)`. */
  transition(index: number): Transition | undefined {
    const offset = this.#resolveIndex(index);
    return offset === undefined ? undefined : this.#flushQueue().transition(offset);
  }

  /** The values, oldest first. */
  toArray(): number[] {
    const values = this.#flushQueue().values();
    const array = new Array<number>(values.length);
    for (let offset = 0; offset < values.length; offset++) array[offset] = values[offset] as number;
    return array;
  }

  /** The slots in memory order, with `null` for an empty one. */
  slots(): (number | null)[] {
    const storage = this.#flushQueue();
    const slots = new Array<number | null>(this.#width).fill(null);
    storage.values().forEach((value, offset) => {
      slots[storage.slotOf(offset)] = value;
    });
    return slots;
  }

  [Symbol.iterator](): IterableIterator<number> {
    return this.#flushQueue().values().values();
  }

  /** An independent window in the same state, with the same cost. */
  clone(): this {
    const storage = this.#flushQueue().copy();
    const clone = new (this.constructor as new (width: number) => this)(this.#width);
    clone.dispose();
    clone.#storage = storage;
    return clone;
  }

  /** Frees its memory now. Optional: garbage collection frees it too. */
  dispose(): void {
    this.#storage?.free();
    this.#storage = undefined;
    this.#storedCount = -1;
    if (this.#queue.length > pooledQueue.length) pooledQueue = this.#queue;
    this.#queue = EMPTY_QUEUE;
    this.#reservedCapacity = 0;
    this.#queuedCount = 0;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Flushes the queue and enqueues `value`. The queue grows with the number of pushes since the last flush. */
  #pushSlowPath(value: number): void {
    checkNumber("value", value);
    if (pooledQueue.length > this.#queue.length) {
      this.#flushQueue();
      this.#queue = pooledQueue;
      this.#reservedCapacity = 0;
      pooledQueue = EMPTY_QUEUE;
    }
    const capacity = Math.max(
      this.#queue.length,
      Math.min(MIN_QUEUE_LENGTH + 16 * this.#queuedCount, MAX_QUEUE_LENGTH),
    );
    this.#reserveCapacity(capacity);
    if (capacity > this.#queue.length) this.#queue = new Float64Array(capacity);
    this.#reservedCapacity = capacity;
    this.#queue[0] = value;
    this.#queuedCount = 1;
  }

  #reserveCapacity(valueCount: number): NumberStorage {
    const storage = this.#flushQueue();
    storage.reserve(valueCount);
    this.#reservedCapacity = 0;
    return storage;
  }

  #flushQueue(): NumberStorage {
    const storage = this.#storage;
    if (!storage) throw createDisposedError("window");
    this.#storedCount = -1;
    const [queue, queuedCount] = [this.#queue, this.#queuedCount];
    if (queuedCount > 0) {
      if (queuedCount === 1) storage.push(queue[0] as number);
      else storage.pushAll(queuedCount === queue.length ? queue : queue.subarray(0, queuedCount));
      this.#reservedCapacity -= queuedCount;
      this.#queuedCount = 0;
    }
    return storage;
  }

  #locateValues(): void {
    const index = this.#flushQueue().locateValues();
    if (heap.length === 0) viewHeap();
    this.#olderStart = (heap[index] as number) | 0;
    this.#olderLength = (heap[index + 1] as number) | 0;
    this.#newerStart = (heap[index + 2] as number) | 0;
    this.#storedCount = (heap[index + 3] as number) | 0;
  }

  #resolveIndex(index: number): number | undefined {
    if (!Number.isInteger(index)) throw createIndexError(index);
    const length = this.length;
    const offset = index < 0 ? length + index : index;
    return offset >= 0 && offset < length ? offset : undefined;
  }
}

/** The rewritable circular model: an arrival overwrites one slot and moves nothing. */
export class CircularWindow extends SlidingWindow {
  static override readonly name: string = "CircularWindow";

  constructor(width: number) {
    super("circular", width);
  }
}

/** The vector model: once it is full, every arrival moves all the other values down one slot. */
export class VectorWindow extends SlidingWindow {
  static override readonly name: string = "VectorWindow";

  constructor(width: number) {
    super("vector", width);
  }
}
