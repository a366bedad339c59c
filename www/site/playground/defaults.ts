// The default name and query of a new stream.

import type { Column } from "../../table/columns.js";
import { getSortedTimes, getTimeType, type Query, type Stream } from "./state.js";

const DURATION_UNITS = [
  ["DAYS", 86_400_000],
  ["HOURS", 3_600_000],
  ["MINUTES", 60_000],
  ["SECONDS", 1000],
  ["MILLISECONDS", 1],
] as const;

const DEFAULT_ROW_COUNT = 10;
const MAX_KEYS = 6;

/** Row numbers and parts of a date, which are not worth averaging. */
const NON_MEASURE_NAME_PATTERN = /^(?:column1|no\.?|#|index|(?:.*_)?id|year|month|day|hour|minute|second|unnamed: 0)$/i;

/** Returns a window that holds about `DEFAULT_ROW_COUNT` tuples for each of `keyCount` keys. */
function createDefaultWindow(stream: Stream, keyCount: number): string {
  const times = getSortedTimes(stream);
  if (!times) return `ROWS ${DEFAULT_ROW_COUNT}`;
  const meanGap = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / (times.length - 1);
  const span = meanGap * Math.min(DEFAULT_ROW_COUNT * keyCount, times.length / 2);
  const hasDates = getTimeType(stream) === "time";
  const [unit, unitMs] = hasDates
    ? (DURATION_UNITS.find(([, unitMs]) => span >= 2 * unitMs) ?? DURATION_UNITS[4])
    : ["", 1];
  return span > 0 ? `RANGE ${Number((span / unitMs).toPrecision(1))} ${unit}`.trim() : `ROWS ${DEFAULT_ROW_COUNT}`;
}

const countKeys = (column: Column) => (column.type === "text" ? column.bounds.length - 1 : 0);

/** Finds the column that distinguishes series with the same times, such as two cities' weather. */
function findSeriesKey(stream: Stream): Column | undefined {
  const times = getSortedTimes(stream)?.subarray(0, 1000) ?? [];
  const tuplesPerTime = Math.round(times.length / new Set(times).size);
  const isKey = (column: Column) => countKeys(column) === tuplesPerTime;
  return tuplesPerTime > 1 && tuplesPerTime <= MAX_KEYS ? stream.table.columns.find(isKey) : undefined;
}

export function createDefaultQuery(stream: Stream): Query {
  const { quoteName } = SlidingWindowLab;
  const numericColumns = stream.table.columns.filter(({ name, type }) => type === "number" && name !== stream.time);
  const valueColumn = numericColumns.find(({ name }) => !NON_MEASURE_NAME_PATTERN.test(name)) ?? numericColumns[0];
  const keyColumn = findSeriesKey(stream);
  const selectExpression = valueColumn ? `avg(${quoteName(valueColumn.name)}) AS mean` : "count(*) AS n";
  const fromClause = `FROM ${quoteName(stream.name)} [${createDefaultWindow(stream, keyColumn ? countKeys(keyColumn) : 1)}]`;
  const groupKey = keyColumn && quoteName(keyColumn.name);
  return {
    text: groupKey
      ? `SELECT ${groupKey}, ${selectExpression}\n${fromClause}\nGROUP BY ${groupKey}`
      : `SELECT ${selectExpression}\n${fromClause}`,
    closed: "both",
  };
}

/** Derives an identifier from the file name `label` that no stream in `streams` has. */
export function createStreamName(label: string, streams: readonly Stream[]): string {
  const words = label.replace(/\.\w+$/, "").match(/\p{L}[\p{L}\d]*/gu) ?? ["s"];
  const baseName = words.slice(0, 3).join("_");
  let name = baseName;
  for (let suffix = 2; streams.some((stream) => stream.name === name); suffix++) name = `${baseName}${suffix}`;
  return name;
}
