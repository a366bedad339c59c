import { checkNumber } from "../../lib/check.js";
import { Engine } from "../../lib/engine/engine.js";
import type { Query } from "../../lib/engine/query.js";
import type { Report } from "../../lib/engine/types.js";
import { attachErrorCode, type Coded, LateTupleError } from "../../lib/errors.js";
import type { QueryDescription } from "../../lib/language/types.js";
import { toTimestamp } from "../../lib/precise-date.js";
import { AdaptiveChunker } from "../../tasks/slices.js";
import type { Replayable } from "../replay.js";
import type { QueryInput, StreamInput } from "./input.js";
import { describeQueries, hasRange, mapQueries } from "./setup.js";
import type { Timeline } from "./timeline.js";

export interface RunnerOptions {
  /** Whether to store every tuple of a window, which only drawing the window needs. Default `true`. */
  keepTuples?: boolean;
  /** Whether each query reports the slices of its hopping window instead of the window. */
  reportsSlices?: boolean;
}

/**
 * Feeds a timeline to an engine, for the figure, the exercises and the playground. It only moves
 * forward, and reads only the steps that it takes; `Replay` adds seeking.
 */
export class QueryRunner implements Replayable<QueryRunner> {
  private constructor(
    readonly timeline: Timeline,
    readonly engine: Engine,
    /** Errors from `onRefused` during the current push. Clones share the callback, and so this list. */
    private readonly rowErrors: (Error & Coded)[],
    /** The steps taken. A listener sees the target of the `advanceTo` call in progress. */
    public step = 0,
  ) {}

  /** Returns a runner at step 0, with the streams of `timeline` and the queries of `input`. */
  static create(input: QueryInput, timeline: Timeline, { keepTuples = true, reportsSlices }: RunnerOptions = {}) {
    const { model, slack } = input;
    const descriptions = describeQueries(input);
    const engine = new Engine({ model, keepTuples, timeUnit: timeline.timeUnit });
    const rowErrors: (Error & Coded)[] = [];
    const onRefused = (error: Error & Coded) => rowErrors.push(error);
    try {
      for (const { name, time, table } of timeline.streams) {
        // A live stream may gain fields.
        const columns = timeline.isLive ? undefined : table.columns.map((column) => column.name);
        engine.stream(name, { time, columns, slack: time === null ? 0 : slack, onRefused });
      }
      mapQueries(input, ({ text, closed, origin = 0, allowedLateness, emit }, index) => {
        const query = engine.query(text, {
          closed: hasRange(descriptions[index] as QueryDescription) ? closed : undefined,
          origin: origin === 0 ? undefined : timeline.toEngineTime(checkNumber("origin", origin)),
          allowedLateness,
          emit,
        });
        if (reportsSlices) query.reportSlices();
      });
      return new QueryRunner(timeline, engine, rowErrors);
    } catch (error) {
      engine.dispose();
      throw error;
    }
  }

  /** The engine's event time, which under slack is the watermark. */
  get eventTime(): number {
    return toTimestamp(this.engine.time ?? this.timeline.getMaxTime(this.step));
  }

  getQuery(index: number): Query {
    return this.engine.queries[index] as Query;
  }

  /** Records late tuples in the timeline, and throws for any other rejected tuple, with its `details.index`. */
  advanceToStep(targetStep: number): void {
    const { engine, timeline } = this;
    const tupleEnd = Math.min(targetStep, timeline.length);
    let { step } = this;
    this.step = targetStep;
    while (step < tupleEnd) {
      const stream = timeline.getStreamIndex(step);
      const { name } = timeline.streams[stream] as StreamInput;
      let rowCount = 1;
      while (step + rowCount < tupleEnd && timeline.getStreamIndex(step + rowCount) === stream) rowCount++;
      if (rowCount === 1) engine.push(name, timeline.getFields(step));
      else engine.pushAll(name, timeline.getBatch(step, rowCount));
      for (const error of this.rowErrors.splice(0)) {
        const index = step + Number(error.details.index ?? 0);
        if (error instanceof LateTupleError && (timeline.isUnsorted || !timeline.isLive))
          this.#recordLateTuple(index, error);
        else throw attachErrorCode(error, error.code, { ...error.details, index });
      }
      step += rowCount;
    }
    while (step++ < targetStep) {
      if (timeline.isEndStep(step)) engine.end();
      else engine.advanceTo(timeline.toEngineTime(timeline.getMaxTime(step)));
    }
  }

  #recordLateTuple(tuple: number, { details }: Coded): void {
    const { queries, windows } = details as { queries: number[]; windows?: unknown[][] };
    const drops = queries.map((id, position) => ({
      query: this.engine.queries.findIndex((query) => query.id === id),
      window: windows?.[position]?.map(toTimestamp) ?? [],
    }));
    this.timeline.lateTuples.record(tuple, drops, details.tuple !== undefined);
  }

  /** Runs to `lastStep` in short chunks, yields the step after each, and then disposes of the runner. */
  *runChunks(maxChunkSize = Infinity, lastStep = this.timeline.stepCount): Generator<number> {
    const chunks = new AdaptiveChunker();
    try {
      while (this.step < lastStep) {
        chunks.runChunk(Math.min(lastStep - this.step, maxChunkSize), (count) => this.advanceToStep(this.step + count));
        yield this.step;
      }
    } finally {
      this.dispose();
    }
  }

  /** Like `runChunks`, but yields the first query's reports from each chunk. */
  *collectReports(maxChunkSize?: number, lastStep?: number): Generator<Report[]> {
    const reports: Report[] = [];
    this.getQuery(0).subscribe((report) => reports.push(report));
    for (const _ of this.runChunks(maxChunkSize, lastStep)) yield reports.splice(0);
  }

  estimateSize(): number {
    const { tuples, groups, storages } = this.engine.stats();
    return tuples + 4 * (groups + storages);
  }

  clone(): QueryRunner {
    return new QueryRunner(this.timeline, this.engine.clone(), this.rowErrors, this.step);
  }

  dispose(): void {
    this.engine.dispose();
  }
}
