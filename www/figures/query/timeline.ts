import type { Columns, TimeUnit } from "../../lib/engine/types.js";
import { createPreciseDate } from "../../lib/precise-date.js";
import {
  type Cell,
  findColumn,
  getCell,
  getRow,
  type NumericColumn,
  sliceRows,
  type Table,
} from "../../table/columns.js";
import type { Job } from "../../tasks/slices.js";
import type { QueryInput, StreamInput } from "./input.js";
import { LateLog } from "./late-log.js";
import { findFirstIndex } from "./search.js";

export const TIME_SAMPLE_SIZE = 500;
const MS_PER_UNIT = { s: 1e3, ms: 1, us: 1e-3, ns: 1e-6 };
/** The number of rows processed between yields. */
const ROWS_PER_YIELD = 8192;

/** Statistics of the first tuples' times. */
export interface TimeSpacing {
  earliestTime: number;
  /** The lower tercile of the gaps between consecutive times. */
  gap: number;
  hasIntegerTimes: boolean;
}

/** The rows of all streams in arrival order. A tuple is identified by its index in that order. */
export class Timeline {
  readonly isLive: boolean = false;
  /** Every tuple from this index on can be read. Only a live timeline drops tuples. */
  start = 0;
  /** The total tuple count. */
  length: number;
  /** One for each tuple, one for each time to advance to, and one to end the streams. */
  stepCount: number;
  readonly advanceTimes: readonly number[];
  readonly hasDates: boolean;
  readonly timeUnit: TimeUnit;
  /** The milliseconds per time unit. */
  readonly unitMs: number;
  /** Whether rows arrive in table order instead of time order. */
  readonly isUnsorted: boolean;
  /** Whether the engine's event time can differ from the time of the arriving tuple. */
  readonly hasWatermark: boolean;
  /** The maximum delay of a tuple behind an earlier arrival. Set by `prepare`. */
  maxDelay = 0;
  readonly lateTuples = new LateLog();
  readonly #timeColumns: (NumericColumn | undefined)[];
  /** For each tuple, its stream and row; for each stream's rows, their tuples. One stream needs none. */
  #mergeIndex: { streams: Uint16Array; rows: Uint32Array; tuples: Uint32Array[] } | undefined;
  /** Where rows are unsorted: for each tuple, the greatest time up to it. */
  #maxTimes: Float64Array | undefined;
  #spacing: TimeSpacing | undefined;

  /** Each of `streams` must be in arrival order. Run `prepare` before any other method. */
  constructor(
    readonly streams: readonly StreamInput[],
    { advanceTo = [], end, order, slack, timeUnit = "ms" }: QueryInput,
  ) {
    this.length = streams.reduce((total, { table }) => total + table.length, 0);
    this.advanceTimes = advanceTo;
    this.stepCount = this.length + advanceTo.length + (end ? 1 : 0);
    this.#timeColumns = streams.map(({ table, time }) =>
      time === null ? undefined : (findColumn(table, time) as NumericColumn),
    );
    this.hasDates = this.#timeColumns.some((column) => column?.type === "time");
    this.timeUnit = this.hasDates ? "ms" : timeUnit;
    this.unitMs = MS_PER_UNIT[this.timeUnit];
    this.isUnsorted = order === "arrival";
    this.hasWatermark = this.#timeColumns.some(Boolean) && (this.isUnsorted || !!slack);
  }

  *prepare(): Job {
    if (this.streams.length > 1) yield* this.#merge();
    if (!this.isUnsorted) return;
    const maxTimes = new Float64Array(this.length);
    for (let tuple = 0; tuple < this.length; tuple++) {
      const time = this.getTime(tuple);
      maxTimes[tuple] = Math.max(time, maxTimes[tuple - 1] ?? time);
      this.maxDelay = Math.max(this.maxDelay, (maxTimes[tuple] as number) - time);
      if (tuple % ROWS_PER_YIELD === ROWS_PER_YIELD - 1) yield;
    }
    this.#maxTimes = maxTimes;
  }

  /** Tuples that share a time arrive in the order of their streams. Streams without times take turns. */
  *#merge(): Job {
    const streams = new Uint16Array(this.length);
    const rows = new Uint32Array(this.length);
    const tuples = this.streams.map(({ table }) => new Uint32Array(table.length));
    const cursors = this.streams.map(() => 0);
    for (let tuple = 0; tuple < this.length; tuple++) {
      let nextStream = 0;
      let earliestTime = Infinity;
      for (let stream = 0; stream < cursors.length; stream++) {
        const row = cursors[stream] as number;
        if (row === tuples[stream]?.length) continue;
        const time = this.#timeColumns[stream]?.values[row] ?? row;
        if (time < earliestTime) [nextStream, earliestTime] = [stream, time];
      }
      const row = (cursors[nextStream] as number)++;
      streams[tuple] = nextStream;
      rows[tuple] = row;
      (tuples[nextStream] as Uint32Array)[row] = tuple;
      if (tuple % ROWS_PER_YIELD === ROWS_PER_YIELD - 1) yield;
    }
    this.#mergeIndex = { streams, rows, tuples };
  }

  /** Whether times are formatted as dates: they are dates, or numbers in the range of Unix milliseconds. */
  get showsDates(): boolean {
    const firstTime = this.start < this.length ? this.getTime(this.start) : 0;
    return this.hasDates || (this.timeUnit === "ms" && firstTime >= 1e11 && firstTime < 1e14);
  }

  get spacing(): TimeSpacing {
    this.#spacing ??= this.measureSpacing(0);
    return this.#spacing;
  }

  /** Measures a sample of tuples, starting at index `from`. */
  protected measureSpacing(from: number): TimeSpacing {
    const length = Math.min(this.length - from, TIME_SAMPLE_SIZE);
    const times = Array.from({ length }, (_, offset) => this.getTime(from + offset));
    times.sort((a, b) => a - b);
    const gaps = times
      .map((time, index) => time - (times[index - 1] ?? time))
      .filter((gap) => gap > 0)
      .sort((a, b) => a - b);
    const gap = gaps[Math.floor(gaps.length / 3)] ?? (this.hasDates ? 1000 : 1);
    return {
      earliestTime: times[0] ?? this.getMaxTime(0),
      gap,
      hasIntegerTimes: times.every(Number.isInteger),
    };
  }

  getStreamIndex(tuple: number): number {
    return this.#mergeIndex?.streams[tuple] ?? 0;
  }

  getRowIndex(tuple: number): number {
    return this.#mergeIndex?.rows[tuple] ?? tuple;
  }

  getTupleIndex(stream: number, row: number): number {
    return this.#mergeIndex?.tuples[stream]?.[row] ?? row;
  }

  getTable(stream: number): Table {
    return (this.streams[stream] as StreamInput).table;
  }

  /** Without a time column, the time is the engine's arrival count. */
  getTime(tuple: number): number {
    return this.#timeColumns[this.getStreamIndex(tuple)]?.values[this.getRowIndex(tuple)] ?? tuple + 1;
  }

  /** Returns the greatest time seen after `step` steps. Step 0 has the first tuple's time. */
  getMaxTime(step: number): number {
    const lastIndex = Math.min(Math.max(step, 1), this.length + this.advanceTimes.length) - 1;
    return this.advanceTimes[lastIndex - this.length] ?? this.#maxTimes?.[lastIndex] ?? this.getTime(lastIndex);
  }

  /** Returns the last step at which no time after `time` has been seen. */
  findStep(time: number): number {
    return findFirstIndex(this.length + this.advanceTimes.length, (stepIndex) => this.getMaxTime(stepIndex + 1) > time);
  }

  /** Counts the tuples before the first whose time is at least `time`. */
  countBefore(time: number): number {
    return findFirstIndex(this.length, (tuple) => this.getMaxTime(tuple + 1) >= time);
  }

  /** Whether the step is the one that ends the streams. */
  isEndStep(step: number): boolean {
    return step > this.length + this.advanceTimes.length;
  }

  /** Whether the query at index `query` dropped `tuple`; by default, whether any did. */
  isLate(tuple: number, query?: number): boolean {
    return this.lateTuples.has(tuple, query);
  }

  toTupleIndex(sequenceNumber: number): number {
    return this.lateTuples.toTupleIndex(sequenceNumber);
  }

  /** Returns `tuple` as `Engine.push` takes it. */
  getFields(tuple: number): object {
    return getRow(this.getTable(this.getStreamIndex(tuple)), this.getRowIndex(tuple));
  }

  /** Returns `count` tuples of one stream, starting at `tuple`, as `Engine.pushAll` takes them. */
  getBatch(tuple: number, count: number): object[] | Columns {
    const row = this.getRowIndex(tuple);
    return sliceRows(this.getTable(this.getStreamIndex(tuple)), row, row + count);
  }

  getCell(tuple: number, name: string | undefined): Cell {
    const column = name !== undefined && findColumn(this.getTable(this.getStreamIndex(tuple)), name);
    return column ? getCell(column, this.getRowIndex(tuple)) : null;
  }

  toEngineTime(time: number): number | Date {
    return this.hasDates ? createPreciseDate(time) : time;
  }
}
