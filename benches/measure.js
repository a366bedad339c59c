// Runs inside a contender's own process, in Node or in Chromium.

import { generateData } from "./data.js";

const WARM_UP_MS = 60;
/** Minimum sample duration, well above a browser's timer resolution. */
const SAMPLE_MS = 5;

export function computeMedian(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** The results that contenders are compared on: the first hundred, then every 499th. */
export function sampleResults(results) {
  const samples = [];
  for (let row = 0; row < results.length; row += row < 100 ? 1 : 499) samples.push(results[row]);
  return samples;
}

/**
 * What a host can ask of a contender. Its `job(task)` prepares, and returns `run`. Only `run` is
 * timed; it returns the results, a promise of them, or a function that fetches them. `longest(task)` caps the input
 * of a slow contender.
 */
export function createCommands(contender) {
  let run, results, repeats;
  let isLoaded = false;

  async function time() {
    const start = performance.now();
    for (let repeat = 0; repeat < repeats; repeat++) {
      results = run();
      if (results instanceof Promise) results = await results;
    }
    return performance.now() - start;
  }

  async function warmUp(task) {
    const n = Math.min(task.n, contender.longest?.(task) ?? task.n);
    run = await contender[task.job]({ ...task, ...generateData({ ...task, n }), out: new Float64Array(n) });
    repeats = 1;
    let ms = await time();
    // A contender's very first run is mostly loading, so it does not count as warming up.
    for (let elapsedMs = isLoaded ? ms : 0; elapsedMs < WARM_UP_MS || ms < SAMPLE_MS; elapsedMs += ms) {
      if (ms < SAMPLE_MS) repeats *= 2;
      ms = await time();
    }
    isLoaded = true;
    return { n, repeats, ms, results: sampleResults(typeof results === "function" ? results() : results) };
  }

  return { warmUp, time };
}
