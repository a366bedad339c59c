import type { QueryInput } from "../../figures/query/input.js";
import type { Language } from "../../i18n/language.js";
import type { Closed } from "../../lib/time.js";
import type { Model } from "../../lib/windows.js";
import type { SkippedLine } from "../../table/body.js";
import { type Column, findColumn, type Table } from "../../table/columns.js";
import { fromSerialDay } from "../../table/dates.js";
import { getHeaderUnit } from "../../table/names.js";
import type { TableOptions } from "../../table/options.js";
import { findDefaultTimeColumn, type SortedTable, sortByTime } from "../../table/sort.js";

export const MAX_STREAMS = 16;
export const MAX_QUERIES = 16;

/** For each date unit, converts a numeric time to milliseconds since 1970. */
export const DATE_UNITS = {
  seconds: (value: number) => Math.round(value * 1000),
  milliseconds: Math.round,
  days: fromSerialDay,
};

export type DateUnit = keyof typeof DATE_UNITS;

/** The unit of numeric times that are not converted to dates. */
export type TimeUnit = NonNullable<QueryInput["timeUnit"]>;

export interface TimeColumnConfig {
  /** The time column, or `null` to count arrivals. */
  time: string | null;
  /** If set, the numeric time column is converted to dates with this unit. */
  unit: DateUnit | null;
}

/** An imported file and its parse options. */
export interface TableSource {
  /** A small file's bytes, or a large file itself. */
  content: ArrayBuffer | Blob;
  /** The file name, or "" for pasted text. */
  label: string;
  encoding: string;
  options: TableOptions;
  /** The time column to select, if the table has it. */
  clock?: TimeColumnConfig | undefined;
}

/** The count of skipped lines, and the first few of them. */
export interface SkippedLineSummary {
  count: number;
  first: (SkippedLine & { text: string })[];
}

export interface Stream extends TimeColumnConfig {
  name: string;
  /** The table in file order, which breaks ties between equal times. */
  table: Table;
  /** `table` with `unit` applied to its time column. */
  dated: Table;
  sorted: SortedTable;
  /** Retained so that the file can be parsed again with other options. */
  source?: TableSource | undefined;
  skipped?: SkippedLineSummary | undefined;
  /** Whether `source` is JSON, which has no delimiter, header or decimal mark to choose. */
  isJson?: boolean | undefined;
  /** The stream before the first drag edit. */
  undragged?: Stream | undefined;
}

export interface Query {
  text: string;
  closed: Closed;
  /**
   * If set, lateness is judged by window whenever the query allows that, so the choice survives typing. It has the unit
   * of `slack`.
   */
  allowedLateness?: number | undefined;
  emit?: "changes" | undefined;
}

export interface Settings {
  model: Model;
  order: "time" | "arrival";
  /** In the times' own unit, which for dates is the millisecond. */
  slack: number;
  /** `null` until the user chooses a unit. */
  timeUnit: TimeUnit | null;
}

export const DEFAULT_SETTINGS: Settings = { model: "circular", order: "time", slack: 0, timeUnit: null };

/** The immutable content that the figure displays. */
export interface WorkspaceContent extends Settings {
  streams: readonly Stream[];
  queries: readonly Query[];
}

export interface Workspace extends WorkspaceContent {
  /** Stable across edits. Opening an example, link, saved file or first table generates a new id. */
  id: string;
  /** The example that the streams come from, even after drag edits. */
  example?: string | undefined;
  /** True if the workspace has changes that reopening its example or link would not restore. */
  isOwn: boolean;
}

/** All that a link or a saved file holds. */
export interface Snapshot extends WorkspaceContent {
  step: number;
  language: Language;
}

/** A workspace and its playback step. */
export interface HistoryEntry {
  workspace: Workspace;
  step: number;
}

export const generateId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The largest absolute timestamp that a `Date` can represent. */
export const MAX_DATE_MS = 8.64e15;

function convertTimeColumn(table: Table, time: string, unit: DateUnit): Table {
  const toDate = (value: number) =>
    Math.abs(DATE_UNITS[unit](value)) <= MAX_DATE_MS ? DATE_UNITS[unit](value) : Number.NaN;
  const columns = table.columns.map((column) =>
    column.name === time && column.type === "number"
      ? { name: time, type: "time" as const, values: column.values.map(toDate) }
      : column,
  );
  return { length: table.length, columns };
}

/** `lines` maps rows to line numbers, for the error about a missing time. */
export function buildStream(
  name: string,
  table: Table,
  { time, unit }: TimeColumnConfig,
  lines?: readonly number[],
): Stream {
  const dated = time !== null && unit ? convertTimeColumn(table, time, unit) : table;
  const sorted = time === null ? { table, outOfOrder: 0 } : sortByTime(dated, time, lines);
  return { name, table, dated, time, unit, sorted };
}

/** The type of a stream's time column, or `false` where it counts arrivals. */
export function getTimeType({ time, dated }: Stream): Column["type"] | false | undefined {
  return time !== null && findColumn(dated, time)?.type;
}

/** Returns the unit that the name of a numeric time column gives, as in `Time (s)`. */
export function getHeaderTimeUnit(stream: Stream): TimeUnit | null {
  const unit = getTimeType(stream) === "number" ? getHeaderUnit(stream.time ?? "") : undefined;
  return unit && unit !== "coarse" ? unit : null;
}

/** Returns true if all streams use dates, all use numbers, or all count arrivals, as one engine requires. */
export function haveSameTimeType(streams: readonly Stream[]): boolean {
  return new Set(streams.map(getTimeType)).size <= 1;
}

/** Returns true if `streams` is not empty and every time column has `type`. */
export function hasTimeType(type: "time" | "number", streams: readonly Stream[]): boolean {
  return streams.length > 0 && streams.every((stream) => getTimeType(stream) === type);
}

/** Whether rows arrive in file order, which is possible only if every stream has a time column. */
export function usesFileOrder({ order, streams }: WorkspaceContent): boolean {
  return order === "arrival" && streams.every(getTimeType);
}

/** A stream's times in order, unless it counts arrivals. */
export function getSortedTimes({ time, sorted }: Stream): Float64Array | undefined {
  const column = time === null ? undefined : findColumn(sorted.table, time);
  return column?.type === "text" ? undefined : column?.values;
}

/** Chooses the time column, and a date unit if its first value looks like a Unix time of this century. */
export function inferTimeColumn(table: Table, time = findDefaultTimeColumn(table)): TimeColumnConfig {
  const column = time === null ? undefined : findColumn(table, time);
  const firstTime = column?.type === "number" ? (column.values[0] ?? 0) : 0;
  const isRecent = (unit: DateUnit) => DATE_UNITS[unit](firstTime) > 9.4e11 && DATE_UNITS[unit](firstTime) < 4.2e12;
  return { time, unit: (["seconds", "milliseconds"] as const).find(isRecent) ?? null };
}

/** Returns true if `table` has a `time` column whose type is compatible with `unit`. */
export function hasTimeColumn(table: Table, { time, unit }: TimeColumnConfig): boolean {
  const type = time === null ? undefined : findColumn(table, time)?.type;
  return time === null || type === "number" || (type === "time" && unit === null);
}
