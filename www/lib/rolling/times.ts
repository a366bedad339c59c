// Turns a caller's times into what Rust reads.

import { createTypeError, formatValue } from "../check.js";
import { attachErrorCode } from "../errors.js";
import { isoNanoseconds, parseIso } from "../generated/rolling.js";
import { getMicroseconds } from "../precise-date.js";
import { type Column, isNumericArray, type NumericArray } from "./columns.js";

const EXPECTED_TIME_TYPES = "a finite number, a 64-bit bigint, a Date or an ISO 8601 string";

/** A time as a number or a bigint, or `undefined` if it is none. */
export function readTime(time: unknown): number | bigint | undefined {
  const timestamp = time instanceof Date ? time.getTime() : typeof time === "string" ? parseIso(time) : time;
  if (typeof timestamp === "number") return Number.isFinite(timestamp) ? timestamp : undefined;
  return typeof timestamp === "bigint" && BigInt.asIntN(64, timestamp) === timestamp ? timestamp : undefined;
}

/** Returns the sub-millisecond nanoseconds of the date last passed to `readTime`, or `undefined` for a number. */
export function getNanoseconds(time: unknown): number | undefined {
  return typeof time === "number"
    ? undefined
    : typeof time === "string"
      ? isoNanoseconds()
      : 1000 * getMicroseconds(time as Date);
}

export function createTimeError(name: string, time: unknown): Error {
  const hasValidType = time instanceof Date || ["number", "bigint", "string"].includes(typeof time);
  if (!hasValidType) return createTypeError(name, EXPECTED_TIME_TYPES, time);
  const value = formatValue(time);
  return attachErrorCode(new RangeError(`${name} must be ${EXPECTED_TIME_TYPES}, got ${value}`), "not-a-time", {
    name,
    value,
  });
}

/** Either `integers` or `numbers`. Of the numbers, `dates` are dates, which may have `nanoseconds` too. */
interface TimeColumn {
  integers?: BigInt64Array;
  numbers?: NumericArray;
  nanoseconds?: Float64Array | undefined;
  dates: number;
}

export function readTimes({ list, formatPath }: Column): TimeColumn {
  if (list instanceof BigInt64Array) return { integers: list, dates: 0 };
  if (isNumericArray(list)) return { numbers: list, dates: 0 };
  const areBigints = typeof list[0] === "bigint";
  const times = areBigints ? new BigInt64Array(list.length) : new Float64Array(list.length);
  let nanoseconds: Float64Array | undefined;
  let dates = 0;
  for (let index = 0; index < times.length; index++) {
    const rawTime = list[index];
    const time = readTime(rawTime);
    if (time === undefined) throw createTimeError(formatPath(index), rawTime);
    if ((typeof time === "bigint") !== areBigints)
      throw createMixedTimesError(formatValue(list[0]), formatValue(rawTime), index);
    times[index] = time;
    const extraNanoseconds = getNanoseconds(rawTime);
    if (extraNanoseconds !== undefined) dates++;
    if (extraNanoseconds) {
      nanoseconds ??= new Float64Array(times.length);
      nanoseconds[index] = extraNanoseconds;
    }
  }
  return times instanceof BigInt64Array ? { integers: times, dates: 0 } : { numbers: times, nanoseconds, dates };
}

function createMixedTimesError(first: string, time: string, index: number): TypeError {
  const message = `times cannot mix bigints with other times, got ${first} and, at ${index}, ${time}`;
  return attachErrorCode(new TypeError(message), "mixed-times", { first, time, index });
}
