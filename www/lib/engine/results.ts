// Decodes reports as rows or as columns, with their query's column names.

import { decoder, setField } from "./decoder.js";
import { storeProperty } from "./properties.js";
import type { ColumnReports, Report, ResultColumn, Row, Time, Timing, Value } from "./types.js";

/** The names that a query gives its result. */
export interface ResultSchema {
  /** The column names; empty for `*`, whose rows are encoded as one object per window. */
  names: readonly string[];
  aliases: readonly string[];
  /** Whether the query judges lateness by window, so that each report has a timing. */
  hasTimings: boolean;
}

/** See `Timing` in src/query/output.rs. */
const TIMINGS = ["early", "on-time", "late"] as const;

/** Reads one report, starting at its time. */
export function readReport(schema: ResultSchema): Report {
  const time = decoder.readValue<Report["time"]>();
  const rowCount = decoder.readWord() | 0;
  const columnCount = decoder.readWord() | 0;
  // Most reports have one row, and a first `push` would allocate capacity for many.
  const rows = rowCount === 0 ? [] : [readRow(schema, columnCount)];
  for (let index = 1; index < rowCount; index++) rows.push(readRow(schema, columnCount));
  return { time, rows };
}

/** Reads one report that the query emitted, with its timing if it has one. */
export function readEmittedReport(schema: ResultSchema): Report {
  const report = readReport(schema);
  if (!schema.hasTimings) return report;
  const timing = TIMINGS[decoder.readWord()] as Timing;
  const bounds = decoder.readValue<Time[]>();
  const replaces = Array.from({ length: bounds.length / 2 }, (_, index) => ({
    start: bounds[2 * index] as Time,
    end: bounds[2 * index + 1] as Time,
  }));
  return { ...report, timing, replaces };
}

function readRow({ names, aliases }: ResultSchema, columnCount: number): Row {
  if (names.length === 0)
    return columnCount === 1 ? decoder.readValue() : buildJoinRow(aliases, () => decoder.readValue());
  const row: Row = {};
  for (let index = 0; index < columnCount; index++) {
    const name = names[index] as string;
    const value = decoder.readValue<Value>();
    if (name === "__proto__") setField(row, name, value);
    else storeProperty(row, name, index, value);
  }
  return row;
}

/** Builds the row of `*` over a join from the fields of each window's tuple. */
function buildJoinRow(aliases: readonly string[], getFields: (window: number) => Row): Row {
  const row: Row = {};
  aliases.forEach((alias, window) => {
    for (const [name, value] of Object.entries(getFields(window))) row[`${alias}.${name}`] = value;
  });
  return row;
}

/**
 * Reads reports as columns, starting at their times. `arrayColumns` names the columns that were last returned as plain
 * arrays.
 */
export function readColumns({ names, aliases, hasTimings }: ResultSchema, arrayColumns: Set<string>): ColumnReports {
  const times = decoder.readValue<ColumnReports["times"]>();
  const lists = decoder.readValue<ResultColumn[]>();
  const columns = {};
  for (const [name, list] of names.length > 0
    ? zipColumns(names, lists)
    : transposeRows(aliases, lists as unknown as Row[][])) {
    let column = Array.isArray(list) ? narrowColumn(list) : list;
    if (Array.isArray(column)) arrayColumns.add(name);
    // An all-null column keeps its previous type, so that a missing key does not alternate between `null` and `NaN`.
    else if (arrayColumns.has(name) && column.every(Number.isNaN)) column = new Array(column.length).fill(null);
    else arrayColumns.delete(name);
    setField(columns, name, column);
  }
  if (!hasTimings) return { times, columns };
  const timings = Array.from(decoder.readValue<Float64Array>(), (index) => TIMINGS[index] as Timing);
  return { times, columns, timings };
}

function zipColumns(names: readonly string[], lists: ResultColumn[]): [string, ResultColumn][] {
  return names.map((name, index) => [name, lists[index] as ResultColumn]);
}

function transposeRows(aliases: readonly string[], windows: Row[][]): Map<string, Value[]> {
  const [firstWindowRows = []] = windows;
  const columns = new Map<string, Value[]>();
  firstWindowRows.forEach((fields, index) => {
    const row = windows.length === 1 ? fields : buildJoinRow(aliases, (window) => windows[window]?.[index] as Row);
    for (const name of Object.keys(row)) {
      const column = columns.get(name) ?? new Array<Value>(firstWindowRows.length).fill(null);
      column[index] = row[name] as Value;
      columns.set(name, column);
    }
  });
  return columns;
}

function narrowColumn(values: Value[]): ResultColumn {
  const isNumeric = values.every((value) => value === null || typeof value === "number" || value instanceof Date);
  return isNumeric ? new Float64Array(values.map((value) => (value === null ? Number.NaN : Number(value)))) : values;
}
