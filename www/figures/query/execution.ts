import { clamp } from "../../draw/motion.js";
import type { Query, WindowBounds } from "../../lib/engine/query.js";
import type { Extent, WindowView } from "../../lib/engine/types.js";
import { type Coded, LimitError } from "../../lib/errors.js";
import { parseDuration } from "../../lib/language/read.js";
import { type Job, runSliced } from "../../tasks/slices.js";
import { Replay } from "../replay.js";
import { StepCache } from "../step-cache.js";
import { isLatenessByWindow, type QueryInput, type QuerySpec } from "./input.js";
import { TupleLabels } from "./labels.js";
import { type Lane, planLanes } from "./lanes.js";
import { LayoutStatistics } from "./layout-statistics.js";
import { QueryRunner, type RunnerOptions } from "./runner.js";
import { createTimeline, describeQueries } from "./setup.js";
import { computeSnapshot, MAX_LISTED_TUPLES, type StepSnapshot } from "./snapshot.js";
import type { Timeline } from "./timeline.js";

/** An input of up to this many steps is sampled at every step. */
const MAX_SMALL_STEPS = 120;
const MAX_CHIPS = 30;
const SAMPLE_COUNT = 12;
/** It covers the rows of the arrival panel. */
const WINDOW_HISTORY_STEPS = 40;
export const MAX_HISTORY_STEPS = 600;

/** One input, run through the engine once, so that any step can then be inspected. */
export class QueryExecution {
  readonly timeline: Timeline;
  readonly statistics: LayoutStatistics;
  readonly isSmall: boolean;
  /** Set by `build`. */
  labels!: TupleLabels;
  lanes!: Lane[];
  protected readonly replay: Replay<QueryRunner>;
  protected readonly resources = new Map<string, { dispose(): void } | undefined>();
  readonly #snapshots = new StepCache<StepSnapshot>();

  constructor(
    readonly input: QueryInput,
    options?: RunnerOptions,
    timeline = createTimeline(input),
  ) {
    const runnerInput = { ...input, streams: timeline.streams };
    this.timeline = timeline;
    this.isSmall = !timeline.isLive && timeline.stepCount <= MAX_SMALL_STEPS;
    this.statistics = new LayoutStatistics(describeQueries(runnerInput));
    this.replay = new Replay(QueryRunner.create(runnerInput, timeline, options));
  }

  get firstStep(): number {
    return 0;
  }

  get progress(): number {
    return this.replay.frontier.step / (this.timeline.stepCount || 1);
  }

  /** Whether tuples are drawn as boxes with their values, or as dots. */
  get hasChips(): boolean {
    return this.isSmall && this.statistics.maxArrivalCount <= MAX_CHIPS;
  }

  /** The number of earlier steps that the figure can show. */
  get historySteps(): number {
    return this.isSmall ? MAX_SMALL_STEPS : clamp(2 * this.statistics.maxArrivalCount, 80, MAX_HISTORY_STEPS);
  }

  /** Runs the whole input, and caches the snapshot at `step` so that the first draw is fast. */
  *build(step: number): Job {
    const { timeline, statistics } = this;
    // Validating a long input has already used this task's time slice.
    yield;
    yield* timeline.prepare();
    const sampleCount = this.isSmall ? timeline.stepCount : SAMPLE_COUNT;
    for (let sampleIndex = 0; sampleIndex <= sampleCount; sampleIndex++) {
      try {
        yield* this.replay.build(Math.round((sampleIndex * timeline.stepCount) / (sampleCount || 1)));
      } catch (error) {
        throw this.#attachQueryIndex(error as Error);
      }
      statistics.recordStep(this.replay.frontier);
    }
    this.labels = new TupleLabels(timeline, statistics, this.hasChips);
    this.lanes = planLanes(timeline, statistics);
    yield;
    this.getSnapshot(Math.min(step, timeline.stepCount));
  }

  /** Returns the snapshot at `step`, or at `targetTime` between `step` and the next step. */
  getSnapshot(step: number, targetTime?: number): StepSnapshot {
    return this.#snapshots.get(`${step} ${targetTime}`, () => {
      const hasMatches = this.statistics.queries.some(
        ({ description }) => description.where || description.windows.length > 1,
      );
      const options = {
        hasMatches,
        isByWindow: this.input.queries.map(isLatenessByWindow),
        windowHistorySteps: this.isSmall ? MAX_SMALL_STEPS : WINDOW_HISTORY_STEPS,
      };
      try {
        return computeSnapshot(this.replay, step, { ...options, historySteps: this.historySteps, targetTime });
      } catch (error) {
        // The output limit applies only to a query with subscribers, and a snapshot without history has none.
        if (!(error instanceof LimitError)) throw error;
        return { ...computeSnapshot(this.replay, step, { ...options, historySteps: 0 }), error };
      }
    });
  }

  /** Returns query `index` at `step`. It is valid until the next seek. */
  seekQuery(step: number, index: number): Query {
    return this.replay.seek(Math.max(step, this.firstStep)).getQuery(index);
  }

  /** Returns a new runner at `firstStep` for the overview, which disposes of it. */
  createRunner(): QueryRunner {
    return QueryRunner.create(this.input, this.timeline, { keepTuples: false });
  }

  /** See `Query.listWindowBounds`. The bounds are the same at every step. */
  listWindowBounds(query: number, from: number, to: number, stride: number, limit: number): WindowBounds[] {
    return this.replay.frontier.getQuery(query).listWindowBounds(from, to, stride, limit);
  }

  /** Returns the allowed lateness of `query`, in the timestamps' unit. */
  getAllowedLateness(query: number): number {
    const { allowedLateness = 0 } = this.input.queries[query] as QuerySpec;
    const { value, hasUnit } = parseDuration("allowedLateness", String(allowedLateness));
    return hasUnit ? value / this.timeline.unitMs : value;
  }

  findStreamIndex(name: string): number {
    return this.timeline.streams.findIndex((stream) => stream.name === name);
  }

  /**
   * Lists the newest tuples of `extent`. A window that stores none is unbounded, and so contains its stream's first
   * rows.
   */
  listTuples(window: WindowView, extent: Extent | null, limit = MAX_LISTED_TUPLES): number[] {
    if (!extent || extent.tuples.length > 0) return extent?.tuples ?? [];
    const [stream, length] = [this.findStreamIndex(window.stream), Math.min(extent.size, limit)];
    return Array.from({ length }, (_, index) => this.timeline.getTupleIndex(stream, extent.size - length + index));
  }

  /** Returns the resource `name`, created on first use and disposed of with this execution. */
  getResource<Resource extends { dispose(): void } | undefined>(name: string, create: () => Resource): Resource {
    if (!this.resources.has(name)) this.resources.set(name, create());
    return this.resources.get(name) as Resource;
  }

  dispose(): void {
    for (const resource of this.resources.values()) resource?.dispose();
    runSliced(this.replay.disposeIncrementally(), new AbortController().signal, () => {}, this.isSmall ? Infinity : 1);
  }

  /** Sets `error.query` to the index of the query that `error.details` names, if any. */
  #attachQueryIndex(error: Error & Partial<Coded>): Error {
    const query = this.input.queries.findIndex(({ text }) => text === error.details?.query);
    return Object.assign(error, query >= 0 && { query });
  }
}
