// Derives each tuple's status from the engine's watermark and its rejections.

import type { StepSnapshot } from "./snapshot.js";
import type { Timeline } from "./timeline.js";

export type TupleStatus = "future" | "late" | "held" | "counted";

/** Returns the status of `tuple` in `query` at the snapshot's step, or at the previous step if `atPreviousStep`. */
export function getTupleStatus(
  timeline: Timeline,
  snapshot: StepSnapshot,
  tuple: number,
  atPreviousStep = false,
  query = snapshot.focusQuery,
): TupleStatus {
  if (tuple >= snapshot.step - Number(atPreviousStep)) return "future";
  if (!timeline.hasWatermark) return "counted";
  if (timeline.isLate(tuple, query)) return "late";
  // A query that judges lateness by window has no reorder buffer.
  if (query !== undefined && snapshot.queries[query]?.history) return "counted";
  return timeline.getTime(tuple) > (atPreviousStep ? snapshot.previousEventTime : snapshot.eventTime)
    ? "held"
    : "counted";
}

/** Returns the step at which `tuple` left the reorder buffer, if the snapshot's history includes its arrival. */
export function getReleaseStep(
  timeline: Timeline,
  { step, eventTimes, focusQuery }: StepSnapshot,
  tuple: number,
): number | undefined {
  if (tuple < 0 || tuple >= timeline.length || timeline.isLate(tuple, focusQuery)) return undefined;
  const time = timeline.getTime(tuple);
  for (let releaseStep = tuple + 1; releaseStep <= step && eventTimes.has(releaseStep); releaseStep++)
    if ((eventTimes.get(releaseStep) as number) >= time) return releaseStep;
  return undefined;
}
