// Formats times, durations and cells for the query figure.

import { formatNumber, formatRounded } from "../../draw/format.js";
import { estimateTextWidth } from "../../draw/text.js";
import type { Value } from "../../lib/engine/types.js";
import { createPreciseDate, formatIsoDate } from "../../lib/precise-date.js";

const DURATION_UNITS = [
  ["d", 864e5],
  ["h", 36e5],
  ["min", 6e4],
  ["s", 1e3],
] as const;

/** Formats `date` in UTC, omitting trailing parts that are zero. */
export function formatDate(date: Date): string {
  return (date.toJSON() && formatIsoDate(date))?.replace(/(T00:00)?:00\.000Z|(\.000)?Z/, "").replace("T", " ");
}

export function formatTime(time: number, isDate: boolean): string {
  return isDate ? formatDate(createPreciseDate(time)) : formatNumber(time, Number.isInteger(time) ? 17 : 15);
}

/** Formats `time` without its date. */
export function formatTimeOfDay(time: number, isDate: boolean): string {
  return formatTime(time, isDate).split(" ").at(-1) as string;
}

/** Formats the bounds of a periodic window, which excludes its end, or of a session, which includes it. */
export function formatBounds(from: number, to: number, isDate: boolean, isSession: boolean): string {
  return `[${formatTimeOfDay(from, isDate)}, ${formatTimeOfDay(to, isDate)}${isSession ? "]" : ")"}`;
}

/** Formats a duration. With dates, it uses the largest unit that gives a multiple of 0.5. */
export function formatDuration(duration: number, isDate: boolean): string {
  if (!isDate || duration === 0) return formatNumber(duration);
  const [unit, size] = DURATION_UNITS.find(([, size]) => duration >= size && (2 * duration) % size === 0) ?? ["ms", 1];
  return `${formatNumber(duration / size)} ${unit}`;
}

export function formatValue(value: Value | undefined, maxLength?: number): string {
  if (value == null || typeof value === "number") return formatRounded(value, maxLength);
  if (value instanceof Date) return formatDate(value);
  if (value instanceof Map) {
    return [...value]
      .slice(0, 20)
      .map(([key, count]) => `${formatValue(key)}×${count}`)
      .join(" ");
  }
  return typeof value === "object" ? value.counts.slice(0, 40).join(" ") : String(value).slice(0, 200);
}

/** Whether a scale can map `value` without overflowing. */
export function isPlottable(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) < 1e300;
}

/** Truncates `text` to `width` with an ellipsis. */
export function truncateText(text: string, width: number, size = 13): string {
  if (estimateTextWidth(text, size) <= width) return text;
  let prefix = "";
  for (const character of text) {
    if (prefix && estimateTextWidth(`${prefix}${character}…`, size) > width) break;
    prefix += character;
  }
  return `${prefix}…`;
}

export function appendUnit(value: string, unit: string | undefined): string {
  return unit ? `${value} ${unit}` : value;
}

/** Returns "Q1", "Q2" and so on, or "" if there is only one query. */
export function formatQueryName(index: number, count: number): string {
  return count > 1 ? `Q${index + 1}` : "";
}

/** Joins the non-empty `parts` with middle dots. */
export function joinWithDots(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
