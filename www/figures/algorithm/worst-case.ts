// The worst-case input of each algorithm. Stored embeds refer to these by name, so the values must never change.

import type { Algorithm } from "./trace.js";

/** The value at `index`, for a window of `width`. */
export const WORST_CASE_GENERATORS: Record<Algorithm, (index: number, width: number) => number> = {
  // A decreasing run fills the deque, and then a peak empties it.
  deque(index, width) {
    const [cycle, offset] = [Math.floor(index / width), index % width];
    return (width - offset) * Math.max(1, Math.floor(80 / width)) + cycle;
  },
  // The cost is the same for every input. A spike shows the precision that a subtracting sum would lose.
  "two-stacks": (index, width) => (index % (3 * width) === 1 ? 1e17 : 1 + ((index * 7) % 9)),
  // The oldest value is in a leaf of one heap, and the new value belongs in a leaf of the other.
  "two-heaps": (index) => index + 1,
  // Just enough ones to create the largest bucket, and then zeros until it expires.
  dgim(index, width) {
    const burstLength = 2 ** (Math.floor(Math.log2(Math.max(1, width / 3))) + 2) - 1;
    return Number(index % (burstLength + width) < burstLength);
  },
};
