import type { Duration } from "../check.js";
import type { Closed, TimeInput } from "../time.js";

// src/wasm/rolling identifies aggregates by their index in this list.
export const AGGREGATES = [
  "count",
  "sum",
  "mean",
  "min",
  "max",
  "variance",
  "stddev",
  "first",
  "last",
  "median",
  "quantile",
] as const;

export type AggregateName = (typeof AGGREGATES)[number];

/** `null`, `undefined` and `NaN` are missing: they take up a row, and aggregates skip them. */
export type RollingValue = number | null | undefined;

type Key = string | number | null | undefined;

interface CommonOptions {
  /** The fewest values, not counting missing ones, that give a result. */
  minCount?: number | undefined;
  /** For `variance` and `stddev`: 1 (default) for those of a sample, 0 for those of a population. */
  ddof?: 0 | 1 | undefined;
  /** What times that are not dates count. By default numbers are milliseconds, and bigints nanoseconds. */
  timeUnit?: "s" | "ms" | "us" | "ns" | undefined;
}

type AggregateOptions =
  | {
      /** What to compute. */
      aggregate: Exclude<AggregateName, "quantile">;
      p?: undefined;
    }
  | {
      aggregate: "quantile";
      /** From 0 to 1. The result is interpolated linearly between the two nearest values. */
      p: number;
    };

/** One aggregate, which gives one array. */
export type SingleAggregateOptions = AggregateOptions & {
  /** Filled and returned in place of a new array. It may be `values` itself. */
  out?: Float64Array | undefined;
};

/** A list of aggregates, which gives an array under each name. */
export interface MultiAggregateOptions<Name extends AggregateName> {
  aggregate: readonly Name[];
  /** For `"quantile"`: from 0 to 1. */
  p?: number | undefined;
  out?: undefined;
}

interface RowsWindow {
  /** The window holds this many of the latest rows: 1 to 2^24. */
  rows: number;
  range?: undefined;
  closed?: undefined;
}

interface RangeWindow {
  /** The window holds this much time: a number in the times' own unit, or text such as `"5m"`. */
  range: Duration;
  /** Which edges belong to the window. Default `"both"`. */
  closed?: Closed | undefined;
  rows?: undefined;
}

interface TimesOption<Times> {
  /** The time of each row, in any order. Rows with one time keep their order. */
  times: Times;
}

type BatchWindow<Times, Keys> = CommonOptions &
  ((RowsWindow & Partial<TimesOption<Times | undefined>>) | (RangeWindow & TimesOption<Times>)) & {
    /** The key of each row. Each key has its own window, and missing keys share one. */
    keys?: Keys | undefined;
    /** Puts each row in the middle of its window, and not at the end. */
    center?: boolean | undefined;
  };

/** A field's name, or a function of a row. */
type Accessor<Row, Cell> = (keyof Row & string) | ((row: Row, index: number) => Cell);

/** A list that is not text, so that a misspelt field cannot pass for one. */
type List<Cell> = ArrayLike<Cell> & object;

/** The window over a list of numbers. */
export type ValueWindowOptions = BatchWindow<ArrayLike<TimeInput>, ArrayLike<Key>> & { value?: undefined };

/** The window over a list of objects. */
export type RowWindowOptions<Row> = BatchWindow<
  Accessor<Row, TimeInput> | List<TimeInput>,
  Accessor<Row, Key> | List<Key>
> & {
  /** What to aggregate: a field's name, or a function of a row. */
  value: Accessor<Row, RollingValue>;
};

export type RollingOptions = CommonOptions & AggregateOptions & (RowsWindow | RangeWindow);

export type BatchOptions = ValueWindowOptions & SingleAggregateOptions;
