import { range } from "d3-array";
import { createTypeError } from "../../lib/check.js";
import { describeQuery } from "../../lib/language/index.js";
import { toTimestamp } from "../../lib/precise-date.js";
import type { Cell } from "../../table/columns.js";
import { COLUMN_LIMIT } from "../../table/options.js";
import { findDefaultTimeColumn } from "../../table/sort.js";
import { StreamLog } from "../stream-log.js";
import { getHeaderUnits } from "./attributes.js";
import { isLatenessByWindow, type QueryInput, type StreamInput } from "./input.js";
import { type Fields, getCellType, type LiveTuple } from "./live-tuples.js";
import { checkChoice, createTimeline } from "./setup.js";
import { createEmptyColumn, createEmptyTable } from "./streams.js";
import { TIME_SAMPLE_SIZE, Timeline, type TimeSpacing } from "./timeline.js";

interface Entry extends LiveTuple {
  streamIndex: number;
  time: number;
  /** The greatest time up to this tuple. */
  maxTime: number;
}

interface StreamState {
  /** The tuple index of each row. */
  tuples: StreamLog<number>;
  /** The columns whose type is known. */
  typedNames: Set<string>;
}

/** The streams of `input` with the columns of `firstTuple`. Its time column is the default for every stream. */
function inferStreams({ streams, queries }: QueryInput, firstTuple: LiveTuple | undefined): StreamInput[] {
  // `SELECT *` names no field, and its layout needs one.
  const placeholder = queries.some(({ text }) => describeQuery(text).columns.length === 0)
    ? { t: 0, value: 0 }
    : { t: 0 };
  const entries = Object.entries(firstTuple?.fields ?? placeholder).slice(0, COLUMN_LIMIT);
  const columns = entries.map(([name, cell]) => createEmptyColumn(name, getCellType(cell ?? 0)));
  const defaultTime = findDefaultTimeColumn({ length: 0, columns });
  return streams.map((stream) => {
    const timedStream = { ...stream, time: stream.detectsTime ? defaultTime : stream.time };
    const hasFirstTuple = stream.name === (firstTuple?.stream ?? stream.name);
    const knownColumns = columns.filter(({ name }) => hasFirstTuple || name === timedStream.time);
    return { ...timedStream, table: createEmptyTable(timedStream, queries, knownColumns) };
  });
}

/** A timeline that grows by `append`. Its tables have columns but no rows; it stores each tuple as an object. */
export class LiveTimeline extends Timeline {
  override readonly isLive = true;
  /** Incremented when a table gains a column, or a column's type becomes known. */
  schemaVersion = 0;
  /** By tuple index, in ascending order. Before `start`, it has only the tuples that a window still holds. */
  readonly #entries = new Map<number, Entry>();
  readonly #streamStates = this.streams.map((): StreamState => ({ tuples: new StreamLog(), typedNames: new Set() }));
  #spacing: TimeSpacing | undefined;
  #measuredLength = 0;

  /** Validates `input`. With a slack or an allowed lateness, tuples are expected out of order. */
  static create(input: QueryInput, firstTuple: LiveTuple | undefined): LiveTimeline {
    const streams = inferStreams(input, firstTuple);
    const timeUnit = input.timeUnit ?? getHeaderUnits(streams).find((unit) => unit !== "coarse");
    const liveInput = { ...input, streams, timeUnit, advanceTo: [], end: false };
    createTimeline(liveInput);
    const isUnsorted = input.slack !== undefined || input.queries.some(isLatenessByWindow);
    return new LiveTimeline(streams, isUnsorted ? { ...liveInput, order: "arrival" } : liveInput);
  }

  /** Adds `tuples` provisionally. Follow it with `commit` or `rollBack`, whether it throws or not. */
  append(tuples: readonly LiveTuple[]): void {
    const names = this.streams.map(({ name }) => name);
    for (const [index, { stream, fields }] of tuples.entries()) {
      checkChoice("stream", stream, names);
      const streamIndex = names.indexOf(stream);
      const timeColumn = this.streams[streamIndex]?.time;
      const cell = timeColumn ? fields[timeColumn] : this.length + 1;
      if (this.hasDates ? !(cell instanceof Date) : !Number.isFinite(cell)) {
        const name = `${tuples.length > 1 ? `data[${index}]` : "data"}.${timeColumn}`;
        throw createTypeError(name, this.hasDates ? "a date" : "a finite number", cell);
      }
      const time = toTimestamp(cell);
      const maxTime = Math.max(time, this.#entries.get(this.length - 1)?.maxTime ?? time);
      this.#entries.set(this.length, { stream, fields, streamIndex, time, maxTime });
      this.stepCount = ++this.length;
    }
  }

  /** Removes the provisional tuples, which start at index `from`. */
  rollBack(from: number): void {
    for (const tuple of range(from, this.length)) this.#entries.delete(tuple);
    this.stepCount = this.length = from;
    this.lateTuples.retain(0, from);
  }

  /** Records the rows and columns of the provisional tuples, which start at index `from`. */
  commit(from: number): void {
    for (let tuple = from; tuple < this.length; tuple++) {
      const { streamIndex, fields, time, maxTime } = this.#entries.get(tuple) as Entry;
      const { tuples, typedNames } = this.#streamStates[streamIndex] as StreamState;
      const { columns } = this.getTable(streamIndex);
      tuples.append(tuple);
      this.maxDelay = Math.max(this.maxDelay, maxTime - time);
      for (const [name, cell] of Object.entries(fields)) {
        if (cell === null || typedNames.has(name) || typedNames.size >= COLUMN_LIMIT) continue;
        const index = columns.findIndex((column) => column.name === name);
        columns[index < 0 ? columns.length : index] = createEmptyColumn(name, getCellType(cell));
        typedNames.add(name);
        this.schemaVersion++;
      }
    }
  }

  /** Frees the tuples before index `start`, except `heldTuples`. */
  dropBefore(start: number, heldTuples: ReadonlySet<number>): void {
    this.start = Math.max(this.start, start);
    for (const tuple of this.#entries.keys()) {
      if (tuple >= this.start) break;
      if (!heldTuples.has(tuple)) this.#entries.delete(tuple);
    }
    for (const { tuples } of this.#streamStates)
      tuples.dropBefore(tuples.start + tuples.slice().findLastIndex((tuple) => tuple < this.start) + 1);
    this.lateTuples.retain(this.#entries.keys().next().value ?? 0, this.length);
  }

  /** Returns the retained tuples whose index satisfies `predicate`, in arrival order. */
  listRetainedTuples(predicate: (tuple: number) => boolean = () => true): LiveTuple[] {
    return [...this.#entries].filter(([tuple]) => predicate(tuple)).map(([, entry]) => entry);
  }

  /** The gap is that of recent tuples, and is measured seldom enough that the axis does not jitter. */
  override get spacing(): TimeSpacing {
    const staleCount = this.length - this.#measuredLength;
    if (!this.#spacing || staleCount > Math.min(this.#measuredLength / 2, TIME_SAMPLE_SIZE)) {
      const spacing = this.measureSpacing(Math.max(0, this.length - TIME_SAMPLE_SIZE));
      this.#spacing = { ...spacing, earliestTime: Math.min(spacing.earliestTime, this.getMaxTime(0)) };
      this.#measuredLength = this.length;
    }
    return this.#spacing;
  }

  override getStreamIndex(tuple: number): number {
    return this.#entries.get(tuple)?.streamIndex ?? 0;
  }

  override getTupleIndex(stream: number, row: number): number {
    return this.#streamStates[stream]?.tuples.get(row) ?? -1;
  }

  /** A dropped tuple has the time of the one at `start`. */
  override getTime(tuple: number): number {
    return this.#entries.get(tuple)?.time ?? this.getMaxTime(tuple + 1);
  }

  override getMaxTime(step: number): number {
    return this.#entries.get(Math.max(this.start, Math.min(step, this.length) - 1))?.maxTime ?? 0;
  }

  override countBefore(time: number): number {
    return Math.max(this.start, super.countBefore(time));
  }

  override getCell(tuple: number, name: string | undefined): Cell {
    const cell = this.#entries.get(tuple)?.fields[name ?? ""] ?? null;
    return typeof cell === "boolean" ? String(cell) : cell;
  }

  override getFields(tuple: number): Fields {
    return (this.#entries.get(tuple) as Entry).fields;
  }

  override getBatch(tuple: number, count: number): Fields[] {
    return range(tuple, tuple + count).map((index) => this.getFields(index));
  }
}
