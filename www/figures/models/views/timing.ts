// When each event of a step is shown. Motion is the cost: a model that has nothing to move finishes early.

import { clamp, ease } from "../../../draw/motion.js";
import type { Change } from "./render-context.js";

const SHIFT_START = 0.2;
const SHIFT_DURATION = 0.56;

/** Each part runs from 0 to 1. */
export function computeTiming({ move, grow, advance }: Change, stepProgress: number) {
  const progress = advance ? stepProgress : 1;
  const count = (move ?? grow)?.count ?? 0;
  const moveDuration = Math.max(SHIFT_DURATION / Math.max(count, 3), 0.04);
  const stagger = (SHIFT_DURATION - moveDuration) / Math.max(1, count - 1);
  const writeTime = count ? 0.9 : 0.55;
  return {
    evict: ease(progress, count ? 0.05 : 0.25, count ? 0.3 : writeTime),
    /** Storage that doubles. */
    grown: grow ? ease(progress, 0.1, SHIFT_START + SHIFT_DURATION) : 1,
    /** The `index`-th copy. */
    shift: (index: number) =>
      ease(progress, SHIFT_START + index * stagger, SHIFT_START + index * stagger + moveDuration),
    /** How many copies are done. */
    moved: clamp(Math.floor((progress - SHIFT_START - moveDuration) / stagger) + 1, 0, count),
    /** The arriving tuple goes to just above its slot, waits for it to be free, and drops. */
    approach: ease(progress, 0.1, 0.45),
    drop: ease(progress, writeTime - 0.16, writeTime),
    written: progress >= writeTime,
    advance: ease(progress, count ? 0.85 : writeTime, count ? 1 : 0.85),
    /** Changes only while copies are under way. */
    copying: count ? clamp(progress, SHIFT_START, SHIFT_START + SHIFT_DURATION) : 0,
  };
}

export type Timing = ReturnType<typeof computeTiming>;
