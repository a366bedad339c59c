// What passes between the race and its Worker.

import type { Model } from "../../lib/windows.js";

/** 4 to 2^20. */
export const WIDTHS = Array.from({ length: 10 }, (_, index) => 4 ** (index + 1));
export const WORKLOADS = ["push", "scan"] as const;
export const TUPLES = ["small", "large"] as const;

export interface RaceSettings {
  workload: (typeof WORKLOADS)[number];
  tuple: (typeof TUPLES)[number];
}

export interface Job extends RaceSettings {
  widths: number[];
  /** The page sends the wasm, so that the script holds it only once. */
  module: WebAssembly.Module;
}

/** One model at one width. Times are nanoseconds per arrival. */
export interface Measurement {
  median: number;
  fastest: number;
  slowest: number;
  /** How many arrivals were timed, and the moves counted for them. */
  arrivals: number;
  moves: number;
}

export interface Result extends Record<Model, Measurement> {
  width: number;
  /** The timer's resolution, in nanoseconds. */
  tick: number;
}
