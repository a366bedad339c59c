import type { Duration } from "../check.js";
import type { Coded } from "../errors.js";
import type { Closed, TimeInput } from "../time.js";
import type { Cost, Model } from "../windows.js";

/** What a field may hold. `undefined` and `NaN` are missing, like `null`. */
export type Field = number | string | boolean | bigint | Date | null | undefined;

/** Equally long arrays or typed arrays, by field name. */
export type Columns = Readonly<Record<string, ArrayLike<Field>>>;

/** A time in a report: as the tuples gave it, with ISO strings as `Date`s. */
export type Time = number | bigint | Date;

export interface Histogram {
  counts: number[];
  below: number;
  above: number;
}

export type Scalar = Exclude<Field, undefined>;

/** What a result's column may hold. `frequency` gives the `Map`. */
export type Value = Scalar | Map<Scalar, number> | Histogram;

export type Row = Record<string, Value>;

export interface Report<R = Row> {
  /** `null` until the engine has seen a time, or a periodic query has made its first report. */
  time: Time | null;
  rows: R[];
  /** With `allowedLateness`, what caused the report. `current()` has none. */
  timing?: Timing;
  /** With `allowedLateness`, the sessions that were reported with other bounds and are now part of this one. */
  replaces?: { start: Time; end: Time }[];
}

/** A tuple joined the window before the watermark reached its end, the watermark reached it, or a tuple joined later. */
export type Timing = "early" | "on-time" | "late";

/** Numbers, and dates as milliseconds, with `NaN` for missing; or else values of any type. */
export type ResultColumn<V = Value> = Float64Array | V[];

/** The rows of some reports. `times` and each of `columns` have one entry for each row. */
export interface ColumnReports<R = Row> {
  /** The time of each row's report. Only bigint times come as an array. */
  times: Float64Array | (bigint | null)[];
  /** With `allowedLateness`, the timing of each row's report. */
  timings?: Timing[];
  columns: { [Name in keyof R]: NonNullable<R[Name]> extends number | Date ? Float64Array : ResultColumn<R[Name]> };
}

export type TimeUnit = "s" | "ms" | "us" | "ns";

export interface EngineOptions {
  /** The storage under every window. Default `"circular"`. */
  model?: Model | undefined;
  /** The most bytes of stored tuples and of queries' own state. Default 1 GiB. */
  memoryLimit?: number | undefined;
  /** Whether to store every tuple that a window holds, even where a summary would do. Default `false`. */
  keepTuples?: boolean | undefined;
  /** The unit of timestamps. By default, numbers are milliseconds and bigints nanoseconds. */
  timeUnit?: TimeUnit | undefined;
}

export interface StreamOptions {
  /** The field that holds the time, or `null` for the engine's count of arrivals. Default `"t"`. */
  time?: string | null | undefined;
  /** How far out of order tuples may come. Default 0. */
  slack?: Duration | undefined;
  /** Rejects a tuple that is further than this past the newest time. */
  maxAhead?: Duration | undefined;
  /** Rejects a query that names any other column. */
  columns?: readonly string[] | undefined;
  /** Receives each rejected tuple instead of an error being thrown, so that the rest of its batch is accepted. */
  onRefused?: ((error: Error & Coded, tuple: Record<string, unknown>) => void) | undefined;
}

export interface FlinkOptions {
  /** The Flink type of each column that is not DOUBLE, such as `{ key: "STRING" }`. */
  types?: Readonly<Record<string, string>> | undefined;
}

export interface QueryOptions {
  /** Which edges of a RANGE window belong to it. Default `"both"`. */
  closed?: Closed | undefined;
  /** Periodic reports come at `origin + k * slide`. Default 0. */
  origin?: TimeInput | undefined;
  /** Judges lateness by window: a window takes tuples until the watermark is this far past its end. It may be 0. */
  allowedLateness?: Duration | undefined;
  /** `"changes"` also reports each tuple that joins a window early, and implies `allowedLateness: 0`. Default `"final"`. */
  emit?: "final" | "changes" | undefined;
  /** Whether a periodic time query reports at every tick from its first tuple on. Default `false`. */
  reportEmpty?: boolean | undefined;
}

/** Current storage use and cumulative cost. */
export interface Stats extends Cost {
  /** Distinct windows; queries that read the same window count it once. */
  windows: number;
  /** The storage count: one per stream, and one per key of a partitioned window. */
  storages: number;
  /** Tuples that are stored, each counted once. */
  tuples: number;
  /** Stored tuples that slack still holds back. */
  held: number;
  /** The size of stored tuples and query state, which `memoryLimit` bounds. */
  bytes: number;
  /** Live groups of all GROUP BY queries. */
  groups: number;
  /** Tuples that went to `onRefused`. */
  refused: number;
}

/**
 * One thing that the engine did. `tuple` counts the tuples that it accepted, from 0; `query` is a
 * `Query.id`; `window` is a position in FROM. A match passes WHERE, and has a tuple from each window.
 * With `allowedLateness`, a tuple has an `enter` and an `expire` for each of its windows, whose bounds are `from` and `to`.
 */
export type EngineEvent =
  | { type: "hold" | "arrive"; tuple: number; stream: string; time: Time | null }
  | { type: "enter" | "expire"; query: number; window: number; tuple: number; from?: Time; to?: Time }
  | { type: "match" | "unmatch"; query: number; tuples: number[] }
  | ({ type: "report"; query: number } & Report);

/** A window's contents. */
export interface Extent {
  /** The old edge of a time window. `null` for other windows, UNBOUNDED, and before any time. */
  from: Time | null;
  /** The new edge of a time window. */
  to: Time | null;
  /** The tuple count. */
  size: number;
  /** The sequence numbers of the newest tuples, oldest first. Empty where none are stored. */
  tuples: number[];
}

/** A session runs from its first time to the time at which it closes. */
export interface Session extends Extent {
  /** Its values of PARTITION BY. */
  key: Scalar[];
}

/** A window of a query with `allowedLateness`. Its `key` is empty unless it is a session with PARTITION BY. */
export interface RetainedWindow extends Session {
  from: Time;
  to: Time;
  /** `"reported"` once the watermark has reached its end. It then takes late tuples until it expires. */
  state: "open" | "reported";
}

/** The current state of one entry of a query's FROM. A periodic window has the tuples so far for its next report. */
export interface WindowView extends Extent {
  stream: string;
  alias: string;
  kind: "time" | "rows" | "session";
  /** Tuples for each key, or a range or a session's gap in the times' unit; `Infinity` for UNBOUNDED. */
  width: number;
  /** Where the width is in the query's text, as a start and an end; `null` where none is written. */
  widthSpan: [number, number] | null;
  /** A count of arrivals or a length of time; `null` for continuous update. */
  slide: number | null;
  closed: Closed;
  partitionBy: string[];
  /** What a periodic window held when it was last due, or the last session to close. */
  reported: (Extent & Partial<Session>) | null;
  /** The open sessions, the soonest to close first. */
  sessions: Session[];
  /** With `allowedLateness`, each window that has not expired, the first to end first. Otherwise empty. */
  retained: RetainedWindow[];
}

/** The current state of one storage. */
export interface StorageView {
  stream: string;
  /** The partition's key; empty for the stream's shared storage. */
  key: Scalar[];
  width: number;
  head: number;
  length: number;
  /** The slot of the oldest tuple. */
  oldest: number;
  /** The numbers of the tuples in the first slots, with `null` for an empty one. */
  slots: (number | null)[];
  cost: Cost;
}
