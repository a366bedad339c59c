import { min, range } from "d3-array";
import type { AttributeValues } from "../../element/figure.js";
import { attachErrorCode, type Coded } from "../../lib/errors.js";
import { createTableFromObjects } from "../../table/objects.js";
import type { Job } from "../../tasks/slices.js";
import { TRIM_INTERVAL } from "../stream-log.js";
import { writeStreams } from "./attributes.js";
import { MAX_HISTORY_STEPS, QueryExecution } from "./execution.js";
import type { QueryInput } from "./input.js";
import { TupleLabels } from "./labels.js";
import { planLanes } from "./lanes.js";
import { LiveTimeline } from "./live-timeline.js";
import type { LiveTuple } from "./live-tuples.js";
import type { Overview } from "./overview.js";
import type { QueryRunner } from "./runner.js";
import { listExtents, MAX_LISTED_TUPLES, readWindows, type StepSnapshot } from "./snapshot.js";

/** The limit on the tuples of one window that are retained for its table and for Embed. */
const MAX_HELD_TUPLES = 100_000;

/** Lists the tuples before the runner's step that a new engine needs to reach the same state. */
function listHeldTuples({ engine, timeline }: QueryRunner): Set<number> {
  const windows = engine.queries.flatMap((query) => readWindows(query, timeline, MAX_HELD_TUPLES));
  return new Set(
    windows.flatMap((window) => {
      const tuples = listExtents(window).flatMap((extent) => extent.tuples);
      // A slide that counts arrivals keeps its phase only if a multiple of it is left out.
      const [oldestTuple = 0, slide] = [min(tuples), (window.kind === "rows" && window.slide) || 1];
      return tuples.concat(range(oldestTuple - (oldestTuple % slide), oldestTuple));
    }),
  );
}

/** Returns the index before which the runner's reorder buffer has no tuple. */
function findBufferStart({ timeline, step, eventTime }: QueryRunner): number {
  return timeline.hasWatermark ? Math.min(step, timeline.countBefore(eventTime)) : step;
}

/** An execution whose input grows. It frees the steps before the last `history`, but its engine has seen them all. */
export class LiveExecution extends QueryExecution {
  declare readonly timeline: LiveTimeline;
  #nextTrimStep = TRIM_INTERVAL;
  /** The tuple count and the schema that `statistics`, `labels` and `lanes` describe. */
  #layoutLength = -1;
  #layoutSchemaVersion = -1;
  /** Whether the overview, which shows the whole history, has been drawn. */
  #hasOverview = false;

  constructor(
    input: QueryInput,
    readonly history: number,
    private initialTuples: readonly LiveTuple[],
  ) {
    super(input, undefined, LiveTimeline.create(input, initialTuples[0]));
    this.replay.minSpacingSteps = 2 * TRIM_INTERVAL;
  }

  override get firstStep(): number {
    return Math.max(0, this.timeline.length - this.history);
  }

  /** It does not yield, since no push may come between reading the initial tuples and showing them. */
  // biome-ignore lint/correctness/useYield: see above
  override *build(): Job {
    this.#runTuples(this.initialTuples);
    this.initialTuples = [];
    this.#updateLayout();
  }

  /** Runs `tuples`, or throws and changes nothing. */
  append(tuples: readonly LiveTuple[]): void {
    this.#runTuples(tuples);
    const step = this.firstStep - MAX_HISTORY_STEPS - MAX_LISTED_TUPLES;
    if (step < this.#nextTrimStep) return;
    const checkpoint = this.replay.dropBefore(step);
    const heldTuples = listHeldTuples(checkpoint);
    this.timeline.dropBefore(findBufferStart(checkpoint), heldTuples);
    this.#nextTrimStep = step + Math.max(TRIM_INTERVAL, heldTuples.size / 8);
  }

  override getSnapshot(step: number, targetTime?: number): StepSnapshot {
    this.#updateLayout();
    return super.getSnapshot(step, targetTime);
  }

  override createRunner(): QueryRunner {
    this.#hasOverview = true;
    return this.replay.seek(this.firstStep).clone();
  }

  /** Returns the attributes of a static figure that shows `step`: the tuples near it, and those in its windows. */
  writeAttributes(step: number): AttributeValues {
    const { timeline } = this;
    const isUnbounded = this.statistics.queries.some(({ windows }) => windows.some(({ width }) => width === Infinity));
    const [firstStep, lastStep] = this.#hasOverview ? [this.firstStep, timeline.length] : [step, step];
    const runner = this.replay.seek(Math.max(0, firstStep - MAX_HISTORY_STEPS));
    const [from, heldTuples] = [isUnbounded ? 0 : findBufferStart(runner), listHeldTuples(runner)];
    const listTuplesBefore = (end: number) =>
      timeline.listRetainedTuples((tuple) => tuple < end && (tuple >= from || heldTuples.has(tuple)));
    const tuples = listTuplesBefore(lastStep + MAX_HISTORY_STEPS);
    const streams = timeline.streams.map((stream) => {
      const emptyRow = Object.fromEntries(stream.table.columns.map(({ name }) => [name, null]));
      const rows = tuples
        .filter((tuple) => tuple.stream === stream.name)
        .map(({ fields }) => ({ ...emptyRow, ...fields }));
      return rows.length > 0 ? { ...stream, table: createTableFromObjects(rows) } : stream;
    });
    return {
      ...writeStreams(streams, Infinity),
      step: String(listTuplesBefore(step).length),
      order: timeline.isUnsorted ? "arrival" : null,
      "advance-to": null,
      end: null,
    };
  }

  #runTuples(tuples: readonly LiveTuple[]): void {
    const { timeline, replay } = this;
    const from = timeline.length;
    try {
      timeline.append(tuples);
      Array.from(replay.build(timeline.length));
    } catch (error) {
      timeline.rollBack(from);
      replay.rollBack(from);
      const { code, details } = error as Partial<Coded>;
      if (!code || details?.index === undefined) throw error;
      throw attachErrorCode(error as Error, code, { ...details, index: Number(details.index) - from });
    }
    timeline.commit(from);
  }

  /** Runs when a step is read, which is at most once a frame however many tuples arrive. */
  #updateLayout(): void {
    const { timeline, statistics } = this;
    if (this.#layoutLength === timeline.length) return;
    statistics.recordStep(this.replay.frontier);
    if (this.#layoutSchemaVersion !== timeline.schemaVersion) {
      statistics.reserveSizes(timeline);
      this.labels = new TupleLabels(timeline, statistics, false);
    }
    this.labels.recordKeys(
      range(Math.max(this.#layoutLength, timeline.length - MAX_HISTORY_STEPS, 0), timeline.length),
    );
    this.lanes = planLanes(timeline, statistics);
    [this.#layoutLength, this.#layoutSchemaVersion] = [timeline.length, timeline.schemaVersion];
    // The overview is computed anew each time that the history has moved by 2%.
    const overview = this.resources.get("overview") as Overview | undefined;
    if (overview && timeline.length - overview.lastStep > (timeline.length - this.firstStep) / 50)
      this.resources.delete("overview");
  }
}
