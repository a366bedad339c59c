// A `Date` holds whole milliseconds. The table reader and the engine attach the remaining microseconds to it, so that
// times within one millisecond stay distinct.

/** A registered symbol, since the reader and the engine may come from different bundles. */
const MICROSECONDS = Symbol.for("sliding-window-lab.microseconds");

/** The fraction of `time`, in milliseconds since 1970, is rounded to the microsecond. */
export function createPreciseDate(time: number): Date {
  const milliseconds = Math.floor(time);
  const microseconds = Math.min(999, Math.round((time - milliseconds) * 1000));
  const date = new Date(milliseconds);
  return microseconds ? Object.defineProperty(date, MICROSECONDS, { value: microseconds }) : date;
}

/** Returns the microseconds, from 0 to 999, after `date.getTime()`. */
export const getMicroseconds = (date: Date): number => (date as { [MICROSECONDS]?: number })[MICROSECONDS] ?? 0;

export function formatIsoDate(date: Date): string {
  const microseconds = getMicroseconds(date);
  return date.toISOString().replace("Z", microseconds ? `${String(microseconds).padStart(3, "0")}Z` : "Z");
}

/** Like `Number(time)`, but keeps the microseconds of a date as the fraction. */
export const toTimestamp = (time: unknown): number =>
  Number(time) + (time instanceof Date ? getMicroseconds(time) / 1000 : 0);
