/// <reference lib="esnext.disposable" preserve="true" />

import { rollingBinary } from "../binaries/rolling.js";
import { checkOptions, createDisposedError, createExtraArgumentError } from "../check.js";
import { RollingWindow } from "../generated/rolling.js";
import type { TimeInput } from "../time.js";
import { createValueError, isMissing } from "./columns.js";
import type { RollingOptions, RollingValue } from "./options.js";
import { readAggregate, readPlan, STREAM_OPTIONS } from "./plan.js";
import { createTimeError, getNanoseconds, readTime } from "./times.js";

// The raw wasm export; the generated binding would add 10% to each push.
let pushRow: (address: number, value: number) => number;

/**
 * The aggregate of a window over values that arrive one at a time.
 *
 * @example
 * const mean = new Rolling({ rows: 100, aggregate: "mean" });
 * mean.push(3.5); // 3.5
 */
export class Rolling {
  static readonly name: string = "Rolling";
  #window: RollingWindow | undefined;
  /** Where a window of rows is in wasm memory; 0 for a time window, and once it is freed. */
  #address = 0;

  constructor(options: RollingOptions) {
    pushRow = rollingBinary.start().pushRow;
    checkOptions(options, STREAM_OPTIONS);
    const { aggregate } = options;
    const index = readAggregate(aggregate);
    const plan = readPlan(options, [aggregate]);
    this.#window = new RollingWindow(plan, index);
    if (plan.rows !== undefined) this.#address = this.#window.address();
  }

  /**
   * Adds a value and returns the result, which is `NaN` while there are too few values.
   * With `range` it needs a `time`, which must not be before the last one.
   */
  push(value: RollingValue, time?: TimeInput): number;
  push(value: RollingValue, time?: TimeInput, thirdValue?: unknown): number {
    if (typeof thirdValue === "number") throw createExtraArgumentError("push", "push(a); push(b); push(c)");
    if (typeof value !== "number") return this.#pushMissing(value, time);
    const address = this.#address;
    if (address === 0) return this.#advanceWindow(time, value);
    const result = pushRow(address, value);
    if (Number.isNaN(result)) this.#getWindow().throwRefusal();
    return result;
  }

  /**
   * Lets the values that are too old at `time` expire, and returns the result. A value may still be
   * pushed at that time. An earlier time than the last does nothing, nor does any in a window of `rows`.
   */
  advanceTo(time: TimeInput): number {
    return this.#advanceWindow(time, undefined);
  }

  /** The present result: what the last `push` or `advanceTo` returned. */
  get value(): number {
    return this.#getWindow().result();
  }

  /** How many rows the window holds, missing values included. */
  get length(): number {
    return this.#getWindow().rows();
  }

  /** Frees its memory now. Optional: garbage collection frees it too. */
  dispose(): void {
    this.#address = 0;
    this.#window?.free();
    this.#window = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #pushMissing(value: unknown, time: TimeInput | undefined): number {
    if (!isMissing(value)) throw createValueError("value", value);
    return this.push(Number.NaN, time);
  }

  #advanceWindow(time: unknown, value: number | undefined): number {
    const timestamp = readTime(time);
    const window = this.#getWindow();
    if (timestamp === undefined) throw createTimeError("time", time);
    const result =
      typeof timestamp === "bigint"
        ? window.moveToInteger(timestamp, value)
        : window.moveTo(timestamp, getNanoseconds(time), value);
    if (Number.isNaN(result)) window.throwRefusal();
    return result;
  }

  #getWindow(): RollingWindow {
    if (!this.#window) throw createDisposedError("Rolling");
    return this.#window;
  }
}
