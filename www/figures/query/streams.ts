// Builds the tables of streams that come as objects, or that have no tuples yet.

import { describeQuery } from "../../lib/language/index.js";
import type { QueryDescription } from "../../lib/language/types.js";
import { type Column, type ColumnType, encodeTextColumn, type Table } from "../../table/columns.js";
import { createTableFromObjects } from "../../table/objects.js";
import { findDefaultTimeColumn } from "../../table/sort.js";
import type { QueryInit, QueryInput, QuerySpec, StreamInit, StreamInput } from "./input.js";
import { createFigureError } from "./messages.js";
import { checkInputLists, mapQueries } from "./setup.js";

export function createEmptyColumn(name: string, type: ColumnType = "number"): Column {
  return type === "text" ? encodeTextColumn(name, []) : { name, type, values: new Float64Array() };
}

function describeTexts(queries: readonly QuerySpec[]): QueryDescription[] {
  return mapQueries({ queries }, ({ text }) => describeQuery(text));
}

export function listStreamNames(queries: readonly QuerySpec[]): string[] {
  return [...new Set(describeTexts(queries).flatMap(({ windows }) => windows.map(({ stream }) => stream)))];
}

/** Returns a table without rows. It has `columns`, and a number column for each other field that is named. */
export function createEmptyTable(
  { name, time, value }: StreamInit,
  queries: readonly QuerySpec[],
  columns: Column[] = [],
): Table {
  const fieldNames = describeTexts(queries).flatMap(({ fields, windows }) =>
    fields.filter(({ window }) => windows[window]?.stream === name).map((field) => field.name),
  );
  const missingNames = [...new Set([time, ...fieldNames, value])].filter(
    (fieldName): fieldName is string => !!fieldName && !columns.some((column) => column.name === fieldName),
  );
  return { length: 0, columns: [...columns, ...missingNames.map((fieldName) => createEmptyColumn(fieldName))] };
}

export function createEmptyStream(stream: StreamInit, queries: readonly QuerySpec[]): StreamInput {
  const { name, time = "t", value, unit } = stream;
  const table = createEmptyTable({ name, time, value }, queries);
  return { name, time, value, unit, table, ...(stream.time === undefined && { detectsTime: true }) };
}

/** Gives each stream a `table`. The streams of a live figure start empty. */
export function resolveInput(input: QueryInit, isLive = false): QueryInput {
  checkInputLists(input);
  if (!isLive && input.streams.every(({ rows }) => rows === undefined)) return input as QueryInput;
  const streams = input.streams.map(({ rows, ...stream }): StreamInput => {
    if (rows !== undefined && stream.table) throw createFigureError(TypeError, "rows-and-table", {});
    if (isLive || rows?.length === 0) return createEmptyStream(stream, input.queries);
    if (rows === undefined) return stream as StreamInput;
    const table = createTableFromObjects(rows);
    return { ...stream, table, time: stream.time === undefined ? findDefaultTimeColumn(table) : stream.time };
  });
  return { ...input, streams };
}
