// Validates a query figure's input, and builds its timeline.

import { max } from "d3-array";
import { checkList, checkNumber, checkString, createTypeError, formatValue } from "../../lib/check.js";
import { describeQuery } from "../../lib/language/index.js";
import type { QueryDescription } from "../../lib/language/types.js";
import { findColumn, type NumericColumn } from "../../table/columns.js";
import { countOutOfOrder, sortByTime } from "../../table/sort.js";
import { formatTime } from "./format.js";
import type { QueryInit, QueryInput, QuerySpec, StreamInput } from "./input.js";
import { createFigureError } from "./messages.js";
import { Timeline } from "./timeline.js";

export const TIME_UNITS = ["s", "ms", "us", "ns"] as const;
export const ORDERS = ["time", "arrival"] as const;

/** The limit on streams, and on queries. */
const MAX_COUNT = 16;

export function checkCount(name: "streams" | "queries", list: unknown): void {
  if (!Array.isArray(list)) throw createTypeError(name, "an array", list);
  if (list.length >= 1 && list.length <= MAX_COUNT) return;
  throw createFigureError(RangeError, name === "streams" ? "stream-count" : "query-count", {
    most: MAX_COUNT,
    count: list.length,
  });
}

function checkObjects(name: string, list: readonly unknown[]): void {
  for (const [index, item] of list.entries()) {
    if (typeof item !== "object" || !item) throw createTypeError(`${name}[${index}]`, "an object", item);
  }
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw createFigureError(RangeError, "input-choice", { name, known: choices.join(", "), value: formatValue(value) });
}

function checkStream({ name, table, time, value, unit = "" }: StreamInput): void {
  checkString("name", name);
  checkString("unit", unit);
  if (!Array.isArray(table?.columns)) throw createTypeError("table", "{ length, columns }", table);
  checkObjects("columns", table.columns);
  for (const column of table.columns) {
    const cells = column.type === "text" ? column.codes : column.values;
    if (!ArrayBuffer.isView(cells) || cells.length !== table.length) {
      throw createTypeError(
        `column ${formatValue(column.name)}`,
        `a typed array of length ${formatValue(table.length)}`,
        cells,
      );
    }
  }
  for (const [option, column] of Object.entries({ time, value: value ?? null })) {
    if (column === null || findColumn(table, column)) continue;
    const columnNames = table.columns.slice(0, 20).map((other) => formatValue(other.name));
    const details = { option, stream: formatValue(name), name: formatValue(column), known: columnNames.join(", ") };
    throw createFigureError(RangeError, "no-such-column", details);
  }
}

function sortByArrival(stream: StreamInput, order: QueryInput["order"]): StreamInput {
  const { table, time, outOfOrder } = stream;
  if (time === null || outOfOrder !== undefined) return stream;
  if (order === "arrival") {
    countOutOfOrder(table, time);
    return stream;
  }
  const sortResult = sortByTime(table, time);
  return sortResult.outOfOrder ? { ...stream, ...sortResult } : stream;
}

function checkAdvances({ streams, advanceTimes, length, hasDates }: Timeline): void {
  if (advanceTimes.length === 0) return;
  const findMaxTime = ({ table, time }: StreamInput) =>
    time === null ? length : (max((findColumn(table, time) as NumericColumn).values) ?? -Infinity);
  let eventTime = Math.max(...streams.map(findMaxTime));
  for (const time of advanceTimes) {
    if (checkNumber("advanceTo", time) < eventTime) {
      const details = { time: formatTime(time, hasDates), clock: formatTime(eventTime, hasDates) };
      throw createFigureError(RangeError, "advance-backwards", details);
    }
    eventTime = time;
  }
}

export function checkInputLists({ streams, queries }: QueryInit): void {
  checkCount("streams", streams);
  checkCount("queries", queries);
  checkObjects("streams", streams);
  checkObjects("queries", queries);
}

export function createTimeline(input: QueryInput): Timeline {
  const { streams, advanceTo = [], order, timeUnit } = input;
  checkInputLists(input);
  checkList("advanceTo", advanceTo);
  checkChoice("order", order, ORDERS);
  checkChoice("timeUnit", timeUnit, TIME_UNITS);
  streams.forEach(checkStream);
  const duplicateStream = streams.find(({ name }, index) => streams.findIndex((other) => other.name === name) < index);
  if (duplicateStream)
    throw createFigureError(RangeError, "stream-named-twice", { name: formatValue(duplicateStream.name) });
  const timeline = new Timeline(
    streams.map((stream) => sortByArrival(stream, order)),
    input,
  );
  checkAdvances(timeline);
  return timeline;
}

/** Maps `callback` over the queries. An error that it throws gets the query's index as `error.query`. */
export function mapQueries<Result>(
  { queries }: Pick<QueryInput, "queries">,
  callback: (spec: QuerySpec, query: number) => Result,
): Result[] {
  return queries.map((spec, query) => {
    try {
      return callback(spec, query);
    } catch (error) {
      throw Object.assign(error as Error, { query });
    }
  });
}

/** Describes each query. Throws if one names a stream or column that the input lacks. */
export function describeQueries(input: QueryInput): QueryDescription[] {
  const columns = input.streams.map(({ name, table }) => [name, table.columns.map((column) => column.name)]);
  const countsArrivals = input.streams.every(({ time }) => time === null);
  return mapQueries(input, ({ text }) => {
    const description = describeQuery(text, { streams: Object.fromEntries(columns) });
    // The engine would interpret an arrival count as milliseconds.
    const windowWithUnit = countsArrivals && description.windows.find(({ width }) => width?.unit);
    if (!windowWithUnit) return description;
    const error = createFigureError(RangeError, "unit-without-time", { stream: formatValue(windowWithUnit.stream) });
    throw Object.assign(error, { position: windowWithUnit.width?.span[0] });
  });
}

/** Whether the `closed` option applies to the query. The bounds of TUMBLE are fixed. */
export function hasRange({ windows }: QueryDescription): boolean {
  return windows.some(({ kind }) => kind === "range");
}
