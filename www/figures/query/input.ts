// The `input` property of <sliding-window figure="query">, and the details of its events.

import type { Closed } from "../../lib/time.js";
import type { Model } from "../../lib/windows.js";
import type { Table } from "../../table/columns.js";

export interface StreamInput {
  /** The stream's name in FROM. */
  name: string;
  table: Table;
  /** A column of numbers or times, or `null` to count arrivals. */
  time: string | null;
  /** The column that its tuples are labelled with. By default, one that a query names. */
  value?: string | undefined;
  /** The unit of the `value` column, such as `"°C"`. */
  unit?: string | undefined;
  /**
   * For a table that is already sorted, the number of rows that were out of order. The figure shows it, and skips
   * sorting.
   */
  outOfOrder?: number | undefined;
  /** The lines that were left out when the table was read. The figure lists them. */
  skipped?: readonly { line: number }[] | undefined;
  /** Whether `time` is a placeholder until the first tuple of a live figure. @internal */
  detectsTime?: boolean;
}

/** A stream as `input` may give it: with `rows` in place of `table`, or for a live figure with neither. */
export interface StreamInit extends Omit<StreamInput, "table" | "time"> {
  table?: Table | undefined;
  /** Objects, which are read as `parseTable` reads JSON. */
  rows?: readonly object[] | undefined;
  /** By default, the first column of dates, or else one named like `t`. */
  time?: string | null | undefined;
}

/** The `input` property as it may be set. */
export interface QueryInit extends Omit<QueryInput, "streams"> {
  streams: readonly StreamInit[];
}

export interface QuerySpec {
  text: string;
  /** Applies to RANGE windows. A query that has none ignores it. */
  closed?: Closed | undefined;
  /** Periodic reports come at `origin + k * slide`. For dates, in milliseconds since 1970. */
  origin?: number | undefined;
  /** Judges lateness by window: a number in the time column's unit, 0 included, or text such as `"5s"`. */
  allowedLateness?: number | string | undefined;
  /** `"changes"` also reports each tuple that joins an open window, and implies `allowedLateness: 0`. */
  emit?: "final" | "changes" | undefined;
}

/** Whether the query judges lateness by window, as Flink does, and not by tuple, as CQL does. */
export function isLatenessByWindow({ allowedLateness, emit }: QuerySpec): boolean {
  return allowedLateness !== undefined || emit === "changes";
}

/** Replaces the data and query attributes. The figure never mutates it. */
export interface QueryInput {
  streams: readonly StreamInput[];
  queries: readonly QuerySpec[];
  /** Default `"circular"`. */
  model?: Model | undefined;
  /** Ascending times, each of which adds a step after the last arrival. For dates, in milliseconds since 1970. */
  advanceTo?: readonly number[] | undefined;
  /** Whether a last step ends the streams. */
  end?: boolean | undefined;
  /** The unit of numeric times. Default `"ms"`. */
  timeUnit?: "s" | "ms" | "us" | "ns" | undefined;
  /** Under `"time"`, the default, rows are sorted stably. Under `"arrival"` they come as the table has them. */
  order?: "time" | "arrival" | undefined;
  /** How far the watermark trails the newest time: a number in the time column's unit, or text such as `"2s"`. */
  slack?: number | string | undefined;
}

/** The element's `error` when a query is invalid. */
export interface QueryInputError extends Error {
  /** An index into `queries`. */
  query: number;
  /** An index into that query's text, if the error has a position. */
  position?: number;
}

/** The detail of a `progress` event. */
export interface Progress {
  /** From 0 to 1. */
  done: number;
}
