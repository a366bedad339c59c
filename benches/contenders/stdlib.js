import max from "@stdlib/stats-incr-mmax";
import mean from "@stdlib/stats-incr-mmean";
import variance from "@stdlib/stats-incr-mvariance";
import { createIncrementalJobs } from "./incremental.js";

const AGGREGATES = { mean, variance, max };

export const { stream, batch } = createIncrementalJobs(({ aggregate, w }) => AGGREGATES[aggregate](w));

/** Caps the input length, because @stdlib rescans the window whenever the maximum is evicted. */
export function longest({ aggregate, shape, w }) {
  return aggregate === "max" && shape === "falling" ? w + Math.ceil(1e8 / w) : Infinity;
}
