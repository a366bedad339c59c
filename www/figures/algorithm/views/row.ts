// The horizontal layout shared by the deque and the DGIM buckets.

import { nothing } from "lit";
import { formatCount } from "../../../draw/format.js";
import { clamp } from "../../../draw/motion.js";
import type { Entry } from "../trace.js";
import type { Point } from "./context.js";
import { type EntryPosition, renderNote } from "./entries.js";

const MIN_PITCH = 36;

/** Lays out a row for `capacity` entries around `centre`. On overflow, a count replaces the middle entries. */
export function layOutRow(centre: Point, width: number, capacity: number, minPitch: number, maxPitch: number) {
  const fullRowPitch = Math.max(MIN_PITCH, minPitch);
  const pitch = clamp(
    width / capacity,
    capacity * fullRowPitch > width ? Math.max(44, minPitch) : fullRowPitch,
    maxPitch,
  );
  const cellCount = Math.floor(width / pitch + 0.001);
  const overflowCell = Math.floor(cellCount / 2);
  const getX = (cell: number, count: number) => centre.x + (cell - (Math.min(count, cellCount) - 1) / 2) * pitch;
  return {
    pitch,
    /** Half the width of a row of `count` entries. */
    getHalfWidth: (count: number) => (Math.min(count, cellCount) * pitch) / 2,
    layOutEntries: (entries: Entry[]): EntryPosition[] =>
      entries.map((entry, index) => {
        const overflowCount = Math.max(0, entries.length - cellCount);
        const hidden = overflowCount > 0 && index >= overflowCell && index <= overflowCell + overflowCount;
        const cell = hidden ? overflowCell : index > overflowCell ? index - overflowCount : index;
        return { entry, hidden, x: getX(cell, entries.length), y: centre.y };
      }),
    renderOverflow: ({ length }: Entry[]) =>
      length > cellCount
        ? renderNote({ x: getX(overflowCell, length), y: centre.y }, `+${formatCount(length - cellCount + 1)}`)
        : nothing,
  };
}
