// Runs the measurements off the main thread.

import { initSync, runHeat } from "../../lib/generated/race.js";
import type { Model } from "../../lib/windows.js";
import { serveJob } from "../../tasks/worker.js";
import type { Job, Measurement, Result } from "./job.js";

serveJob(({ module, widths, workload, tuple }: Job, reportProgress: (result: Result) => void) => {
  initSync({ module });
  const measureWidth = (width: number): Result => {
    const measureModel = (model: Model): Measurement & { tick: number } => {
      const timing = runHeat(model, width, workload === "scan", tuple === "large");
      const [median = 0, fastest = 0, slowest = 0, arrivals = 0, moves = 0, tick = 0] = timing;
      return { median, fastest, slowest, arrivals, moves, tick };
    };
    const [{ tick, ...vector }, { tick: _, ...circular }] = [measureModel("vector"), measureModel("circular")];
    return { width, vector, circular, tick };
  };
  // Gives the browser time to optimise both loops.
  measureWidth(4);
  for (const width of widths) reportProgress(measureWidth(width));
});
