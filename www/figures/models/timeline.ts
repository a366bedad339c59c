import { range } from "d3-array";
import { computeCellSize, ValueFormatter } from "../../draw/value.js";
import { CircularWindow, type Model, type SlidingWindow, type Transition, VectorWindow } from "../../lib/windows.js";
import { Replay, type Replayable } from "../replay.js";
import { StepCache } from "../step-cache.js";
import { StreamLog, TRIM_INTERVAL } from "../stream-log.js";
import { checkQueue, DEQUEUE_TOKEN, MAX_SLOTS, type Source, type Value } from "./source.js";
import type { Change, Sample, StepSnapshot, WindowState } from "./views/render-context.js";

const CHART_SAMPLE_COUNT = 48;
/** More than the tuples that the stream panel shows before the window. */
const MARGIN_TUPLE_COUNT = 256;
/** More than the tuples that the stream panel shows on either side of the newest. */
const NEARBY_TUPLE_COUNT = 64;

function captureWindowState(window: SlidingWindow): WindowState {
  const { width, head, length, cost } = window;
  return { width, head, length, cost, slots: window.slots(), order: window.toArray(), oldest: window.slotOf(0) };
}

/** Both models at one step. They store each tuple's index in the stream, which distinguishes equal values. */
class ModelPair implements Replayable<ModelPair> {
  constructor(
    private readonly source: Source,
    private readonly values: StreamLog<Value>,
    readonly vector: SlidingWindow = new VectorWindow(source.slotCount),
    readonly circular: SlidingWindow = new CircularWindow(source.slotCount),
    public step = 0,
  ) {}

  advanceToStep(targetStep: number): void {
    const tuples = range(this.step, targetStep);
    for (const window of [this.vector, this.circular]) {
      if (this.source.queue) for (const tuple of tuples) this.applyTuple(window, tuple);
      else window.pushAll(tuples);
    }
    this.step = targetStep;
  }

  applyTuple(window: SlidingWindow, tuple: number) {
    if (!this.source.queue) return window.step(tuple);
    return this.values.get(tuple) === DEQUEUE_TOKEN ? window.dequeue() : window.enqueue(tuple);
  }

  estimateSize(): number {
    return 2 * this.vector.length;
  }

  clone(): ModelPair {
    return new ModelPair(this.source, this.values, this.vector.clone(), this.circular.clone(), this.step);
  }

  dispose(): void {
    this.vector.dispose();
    this.circular.dispose();
  }
}

function takeSample({ step, vector, circular }: ModelPair): Sample {
  return { step, width: vector.width, vector: vector.cost.moves, circular: circular.cost.moves };
}

/** Runs one stream through both models, and returns their state at any step. */
export class Timeline {
  readonly values: StreamLog<Value>;
  readonly #source: Source;
  readonly #replay: Replay<ModelPair>;
  readonly #snapshots = new StepCache<StepSnapshot>();
  #samples: Sample[] | undefined;
  /** The number of steps between the samples of a live stream. */
  #sampleStride = 1;
  #lastTrimStep = 0;

  constructor(source: Source) {
    this.#source = source;
    this.values = new StreamLog(source.values);
    this.#replay = new Replay(new ModelPair(source, this.values));
  }

  get firstStep(): number {
    return Math.max(0, this.values.length - (this.#source.history ?? Infinity));
  }

  /** Appends `newValues` to a live stream, and frees what no step from `firstStep` on needs. */
  append(newValues: readonly Value[]): void {
    const { queue, slotCount } = this.#source;
    const [{ values }, replay] = [this, this.#replay];
    if (queue) checkQueue(newValues, replay.frontier.circular.length);
    for (const value of newValues) values.append(value);
    this.#samples ??= [takeSample(replay.frontier)];
    while (this.#samples.length * this.#sampleStride <= values.length) {
      Array.from(replay.build(this.#samples.length * this.#sampleStride));
      if (this.#samples.push(takeSample(replay.frontier)) <= CHART_SAMPLE_COUNT) continue;
      this.#samples = this.#samples.filter((_, index) => index % 2 === 0);
      this.#sampleStride *= 2;
    }
    Array.from(replay.build(values.length));
    if (this.firstStep < this.#lastTrimStep + TRIM_INTERVAL) return;
    this.#lastTrimStep = this.firstStep;
    // While a tuple is in a queue, fewer than `MAX_SLOTS` others are removed and twice as many added.
    const margin = (queue ? 3 * MAX_SLOTS : 2 * slotCount) + MARGIN_TUPLE_COUNT;
    values.dropBefore(replay.dropBefore(this.firstStep - 1).step - margin);
  }

  getSnapshot(step: number): StepSnapshot {
    return this.#snapshots.get(step, () =>
      this.#replay.withCopy(Math.max(0, step - 1), (pair) => {
        const applyStep = (window: SlidingWindow): Change => {
          const before = captureWindowState(window);
          const events = step > 0 ? pair.applyTuple(window, step - 1) : [];
          return {
            before,
            after: captureWindowState(window),
            ...Object.fromEntries(events.map((event) => [event.type, event])),
          };
        };
        const [vector, circular] = [applyStep(pair.vector), applyStep(pair.circular)];
        const nearbyValues = this.values.slice(step - NEARBY_TUPLE_COUNT, step + NEARBY_TUPLE_COUNT);
        return {
          ...this.#source,
          values: this.values,
          formatter: new ValueFormatter([
            ...nearbyValues,
            ...circular.before.order.map((tuple) => this.values.get(tuple)),
          ]),
          minCellSize: computeCellSize(nearbyValues),
          slotCount: vector.after.width,
          step,
          vector,
          circular,
          samples: () => this.#getSamples(),
        };
      }),
    );
  }

  /** Returns the effect of the arrival after `step` on the tuple in `slot`, if the slot is occupied. */
  getTransition(step: number, model: Model, slot: number): Transition | undefined {
    const { slots, order } = this.getSnapshot(step)[model].after;
    const tuple = slots[slot];
    return tuple == null ? undefined : this.#replay.seek(step)[model].transition(order.indexOf(tuple));
  }

  dispose(): void {
    this.#replay.dispose();
  }

  #getSamples(): Sample[] {
    const lastStep = this.values.length;
    if (this.#source.history) return [...(this.#samples ?? []), takeSample(this.#replay.frontier)];
    this.#samples ??= [...range(0, lastStep, Math.ceil(lastStep / CHART_SAMPLE_COUNT)), lastStep].map((step) =>
      takeSample(this.#replay.seek(step)),
    );
    return this.#samples;
  }
}
