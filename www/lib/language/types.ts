import type { Closed } from "../time.js";

/** Where something is written: `text.slice(...span)`. */
export type Span = readonly [start: number, end: number];

export type TokenKind =
  "keyword" | "name" | "function" | "number" | "unit" | "text" | "symbol" | "comment" | "space" | "invalid";

/** A token of a query. The tokens of any text, valid or not, cover it with no gap. */
export interface Token {
  kind: TokenKind;
  span: Span;
  /** A name or a text without its quotes, a symbol in its ASCII form, and anything else as written. */
  value: string;
  /** Whether it is part of a `[window]`, its brackets included. */
  inWindow: boolean;
}

/** A window's width, slide or gap. */
export interface Length {
  /** The number as written: 5 in `5 MINUTES`. */
  amount: number;
  /** The unit as written, if it has one. */
  unit: string | null;
  /** Milliseconds if it has a unit, and otherwise the amount. */
  value: number;
  /** The amount and the unit. */
  span: Span;
  amountSpan: Span;
}

/** One entry of FROM. */
export interface WindowDescription {
  stream: string;
  streamSpan: Span;
  /** The stream's name, unless the query gives another. */
  alias: string;
  /** The keyword that it is written with. With no brackets it is `"rows"`, with no width. */
  kind: "rows" | "range" | "now" | "tumble" | "session";
  /** The brackets and what is between them. */
  span: Span | null;
  /** A session's is its gap. NOW and UNBOUNDED have none. */
  width: Length | null;
  /** A tumbling window's is its width. */
  slide: Length | null;
  /** The edges of a time window, before any `closed` option. Only those of a `"range"` can be chosen. */
  closed: Closed | null;
  partitionBy: string[];
}

/** A field of a stream, with the span of its first reference. */
export interface FieldDescription {
  /** An index into `windows`. */
  window: number;
  name: string;
  span: Span;
}

/** One column of the result. */
export interface ColumnDescription {
  name: string;
  /** Its expression, without AS. */
  span: Span;
  /** A bare field, one call of an aggregate, or anything else. */
  kind: "field" | "aggregate" | "expression";
  /** The aggregate's name in lower case, as written, such as `"avg"`. */
  aggregate: string | null;
  /** The field that it is, or that is its aggregate's whole argument. */
  field: FieldDescription | null;
  /** Whether it has an aggregate anywhere in it. */
  isAggregated: boolean;
  histogram: { low: number; high: number; bins: number } | null;
}

/** The structure of a query. */
export interface QueryDescription {
  output: "istream" | "dstream" | "rstream";
  /** None for `*`. */
  columns: ColumnDescription[];
  windows: WindowDescription[];
  /** Every field that it names. */
  fields: FieldDescription[];
  /** Whether its rows are groups: it has an aggregate, GROUP BY or HAVING. */
  isGrouped: boolean;
  groupBy: FieldDescription[];
  /** The conditions, without their keywords. */
  where: Span | null;
  having: Span | null;
  isOrdered: boolean;
  limit: number | null;
}

export interface DescribeOptions {
  /** The columns of each stream. If set, a query that names any other stream or column is rejected. */
  streams?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** The result of `fromFlink`. */
export interface FlinkQuery {
  /** The query, for `Engine.query`. */
  text: string;
  /** The query options under which its rows are Flink's. */
  options: { closed?: "left"; origin?: string; allowedLateness?: 0 };
  /** The options of `Engine.stream` for each table that has a WATERMARK. */
  streams: Record<string, { time: string; slack: string }>;
  /** The field that the window reads as time. */
  time: string;
  /** The engine's `timeUnit`, if the table computes its time from a number. */
  timeUnit?: "s" | "ms" | "us" | "ns";
}
