// The trace of one algorithm over one stream, computed in Rust. src/algorithm/log.rs defines the operations.

import { computeCellSize, ValueFormatter } from "../../draw/value.js";
import { algorithmBinary } from "../../lib/binaries/algorithm.js";
import { AlgorithmRun } from "../../lib/generated/algorithm.js";
import { StepCache } from "../step-cache.js";
import { StreamLog, TRIM_INTERVAL } from "../stream-log.js";

export const ALGORITHMS = ["deque", "two-stacks", "two-heaps", "dgim"] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

export type Action =
  "push" | "expire" | "discard" | "flip" | "replace" | "sift" | "exchange" | "lift" | "cross" | "merge";

export interface Entry {
  /** The index of the stack or heap that contains the entry. */
  part: number;
  /** The index of the entry's value in the stream. */
  tuple: number;
  /** A value, a sum or a bucket size, depending on the algorithm. */
  amount: number;
}

export interface Operation {
  action: Action;
  tuple: number;
  /** The structure after the operation; `null` for the later operations of a long arrival. */
  entries: Entry[] | null;
}

export interface Arrival {
  before: Entry[];
  events: Operation[];
  after: Entry[];
}

/** Formats the values that one step can show, and gives the cell size that they need. */
export interface CellFormat {
  formatter: ValueFormatter;
  minCellSize: number;
}

/** More than the arrivals that the stream and the chart show before a narrow window. */
const MARGIN_TUPLE_COUNT = 256;
/** More than the labelled tuples that the stream shows on either side of the newest. */
const NEARBY_TUPLE_COUNT = 100;
const EMPTY_ARRIVAL: Arrival = { before: [], events: [], after: [] };

export class AlgorithmTrace {
  /** The operation count of each arrival. */
  readonly costs = new StreamLog<number>();
  readonly values = new StreamLog<number>();
  readonly #core: AlgorithmRun;
  readonly #results = new StreamLog<number>();
  readonly #cumulativeCosts = new StreamLog([0]);
  readonly #arrivals = new StepCache<Arrival>();
  readonly #cellFormats = new StepCache<CellFormat>();

  constructor(
    readonly algorithm: Algorithm,
    readonly width: number,
    values: readonly number[],
  ) {
    algorithmBinary.start();
    this.#core = new AlgorithmRun(algorithm, width);
    this.append(values);
  }

  append(values: readonly number[]): void {
    const outcomes = this.#core.appendValues(Float64Array.from(values));
    for (const [index, value] of values.entries()) {
      const cost = outcomes[2 * index + 1] as number;
      this.#cumulativeCosts.append(this.countOperations(this.values.length) + cost);
      this.values.append(value);
      this.costs.append(cost);
      this.#results.append(outcomes[2 * index] as number);
    }
  }

  /** Frees the arrivals that no step from `step` on shows. A picture extends less than two windows back. */
  dropBefore(step: number): void {
    const tuple = step - 3 * this.width - MARGIN_TUPLE_COUNT;
    if (tuple < this.values.start + TRIM_INTERVAL) return;
    for (const log of [this.#core, this.values, this.costs, this.#results, this.#cumulativeCosts])
      log.dropBefore(tuple);
  }

  /** An empty window has no result. */
  getResult(step: number): number | null {
    return this.#results.get(step - 1) ?? null;
  }

  /** The values in the window after `step` arrivals. */
  getWindow(step: number): number[] {
    return this.values.slice(Math.max(0, step - this.width), step);
  }

  /** Returns the total operation count of the first `step` arrivals. */
  countOperations(step: number): number {
    return this.#cumulativeCosts.get(step) ?? 0;
  }

  /** A rescan reads every value in the window on each arrival. */
  countRescanOperations(step: number): number {
    const fillStepCount = Math.min(step, this.width);
    return (fillStepCount * (fillStepCount + 1)) / 2 + (step - fillStepCount) * this.width;
  }

  /** Returns the operations of the arrival that leads to `step`. */
  getArrival(step: number): Arrival {
    if (step < 1 || step > this.values.length) return EMPTY_ARRIVAL;
    return this.#arrivals.get(step, () => this.#core.arrival(step - 1));
  }

  getCellFormat(step: number): CellFormat {
    return this.#cellFormats.get(step, () => {
      const { before, after } = this.getArrival(step);
      const nearbyValues = this.values.slice(step - NEARBY_TUPLE_COUNT, step + NEARBY_TUPLE_COUNT);
      const storedValues = [...before, ...after].flatMap(({ tuple, amount }) => [this.values.get(tuple), amount]);
      return {
        formatter: new ValueFormatter([...nearbyValues, ...storedValues]),
        minCellSize: computeCellSize(nearbyValues),
      };
    });
  }

  dispose(): void {
    this.#core.free();
  }
}
