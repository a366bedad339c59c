// The render context for one animation frame of an arrival. The stream scrolls first, and then each operation takes one
// time unit, so the duration grows with the arrival's cost.

import { clamp, ease } from "../../../draw/motion.js";
import type { Messages } from "../locales/en.js";
import type { AlgorithmTrace, Arrival, CellFormat, Entry, Operation } from "../trace.js";

/** The duration of the scroll, relative to one operation. */
const SCROLL_DURATION = 0.7;
/** An arrival with more operations than this plays them faster, within the same total duration. */
const MAX_FULL_DURATION_OPERATIONS = 8;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface RenderContext extends CellFormat {
  trace: AlgorithmTrace;
  step: number;
  arrival: Arrival;
  messages: Messages;
  /** The progress of the stream's scroll, from 0 to 1. */
  scrollProgress: number;
  /** The structure is interpolated between these two states by `amount`, from 0 to 1. */
  from: Entry[];
  to: Entry[];
  amount: number;
  /** `from` or `to`, whichever is nearer. */
  entries: Entry[];
  /** The operation being animated, and its index in `arrival.events`. */
  operation: Operation | undefined;
  index: number;
  /** The number of completed operations in this arrival. */
  completedCount: number;
  isIdle: boolean;
  /** The step whose result is displayed: `step - 1` until the last operation completes, and then `step`. */
  resultStep: number;
}

/** The structure's state before and after each operation. Operations without a snapshot share the last transition. */
function getSnapshots({ before, events, after }: Arrival): Entry[][] {
  const snapshots = [before, ...events.flatMap(({ entries }) => (entries ? [entries] : []))];
  return snapshots.length > events.length ? snapshots : [...snapshots, after];
}

/** The duration of an arrival with `operationCount` operations, as a multiple of the default step duration. */
export function getDurationFactor(operationCount: number): number {
  return (SCROLL_DURATION + clamp(operationCount, 1, MAX_FULL_DURATION_OPERATIONS)) / (SCROLL_DURATION + 1);
}

export function createRenderContext(
  trace: AlgorithmTrace,
  step: number,
  progress: number,
  messages: Messages,
): RenderContext {
  const arrival = trace.getArrival(step);
  const snapshots = getSnapshots(arrival);
  const transitionCount = snapshots.length - 1;
  const isIdle = progress >= 1 || step === 0;
  const scrollEnd = transitionCount
    ? SCROLL_DURATION / (SCROLL_DURATION + Math.min(transitionCount, MAX_FULL_DURATION_OPERATIONS))
    : 0.6;
  const time = isIdle ? transitionCount : clamp((progress - scrollEnd) / (1 - scrollEnd), 0, 1) * transitionCount;
  const index = Math.floor(time);
  const from = snapshots[index] as Entry[];
  const to = snapshots[index + 1] ?? from;
  const linearProgress = clamp((time - index) / 0.85, 0, 1);
  const amount = linearProgress * linearProgress * (3 - 2 * linearProgress);
  const completedTransitions = index + Math.round(amount);
  const completedCount = completedTransitions >= transitionCount ? arrival.events.length : completedTransitions;
  const scrollProgress = isIdle ? 1 : ease(progress, 0, scrollEnd);
  return {
    ...trace.getCellFormat(step),
    trace,
    step,
    arrival,
    messages,
    scrollProgress,
    from,
    to,
    amount,
    entries: amount < 0.5 ? from : to,
    operation: time > 0 ? (index < transitionCount ? arrival.events[index] : undefined) : undefined,
    index,
    completedCount,
    isIdle,
    resultStep: completedTransitions >= transitionCount && scrollProgress > 0.5 ? step : step - 1,
  };
}
