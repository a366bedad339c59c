// Computes the positions of the tuples in a lane.

import { extent, range } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { color } from "../../../draw/palette.js";
import { createLinearScale, type Interval, roundInterval } from "../../../draw/scale.js";
import { renderLabel } from "../../../draw/text.js";
import { measureLaneName } from "../axis.js";
import { isPlottable, truncateText } from "../format.js";
import type { Lane } from "../lanes.js";
import type { StepView } from "../step-view.js";
import { renderTickLabels } from "./cell.js";

const MAX_DOTS = 1500;
const MAX_STACK_LEVELS = 6;
/** The space above a partition's lane for each of its windows. */
export const PARTITION_GAP = 9;
/** See `Lane.heightFraction`. */
export const LIVE_PARTITIONS_HEIGHT = 280;

export interface TuplePosition {
  x: number;
  y: number;
  /** The number of tuples below this one in its stack. */
  level: number;
}

export interface LaneLayout extends Lane {
  /** The positions of the visible and nearly visible tuples, in arrival order. */
  positions: Map<number, TuplePosition>;
  /** The values at the bottom and top of the lane, if tuples are drawn as dots. */
  valueRange: Interval | undefined;
  top: number;
  bottom: number;
}

/** Assigns a stack level to each of `xs` so that chips of `width` do not overlap. Ties stack in arrival order. */
function computeStackLevels(xs: number[], width: number): number[] {
  const lastXByLevel: number[] = [];
  const levels: number[] = [];
  let previousX: number | undefined;
  for (const index of range(xs.length).sort((a, b) => (xs[a] as number) - (xs[b] as number))) {
    const x = xs[index] as number;
    const freeLevel = x === previousX ? -1 : lastXByLevel.findIndex((end) => x - end >= width - 0.5);
    const level = freeLevel < 0 ? lastXByLevel.findLastIndex((end) => x - end < width - 0.5) + 1 : freeLevel;
    levels[index] = level;
    lastXByLevel[level] = previousX = x;
  }
  return levels;
}

/**
 * The tuples to lay out: all of them for chips, so that stack levels are stable, or else those near the current step.
 */
function getNearbyTuples({ execution: { timeline, hasChips }, axis: { x }, snapshot: { step } }: StepView): number[] {
  if (hasChips) return range(timeline.length);
  const [from, to] = x.domain;
  const end = Math.min(timeline.isUnsorted ? Infinity : timeline.findStep(to), timeline.length, step + MAX_DOTS / 4);
  const nearbyTuples = range(Math.max(timeline.countBefore(from), step - MAX_DOTS), end);
  return timeline.isUnsorted
    ? nearbyTuples.filter((tuple) => timeline.getTime(tuple) >= from && timeline.getTime(tuple) <= to)
    : nearbyTuples;
}

/** Lays out `lane` from `top` downwards. If `isFlipped`, stacks grow downwards. */
export function layOutLane(context: StepView, lane: Lane, top: number, isFlipped = false): LaneLayout {
  const { execution, axis } = context;
  const { timeline, labels, hasChips, lanes } = execution;
  const laneTuples = getNearbyTuples(context).filter(lane.hasTuple);
  const xs = laneTuples.map((tuple) => axis.x(timeline.getTime(tuple)));
  const createLayout = (
    bottom: number,
    getPosition: (index: number) => Omit<TuplePosition, "x">,
    valueRange?: Interval,
  ): LaneLayout => {
    const positions = new Map(
      laneTuples.map((tuple, index) => [tuple, { x: xs[index] as number, ...getPosition(index) }]),
    );
    return { ...lane, positions, valueRange, top, bottom };
  };
  if (hasChips) {
    const { width, height } = axis.chip;
    const levels = computeStackLevels(xs, width);
    const maxLevel = Math.max(0, ...levels);
    const levelSpacing = (height + 4) * Math.min(1, MAX_STACK_LEVELS / (maxLevel + 1));
    return createLayout(top + height + maxLevel * levelSpacing + 19, (index) => {
      const level = levels[index] as number;
      return {
        level,
        y: top + (isFlipped ? 8 : 11) + height / 2 + (isFlipped ? level : maxLevel - level) * levelSpacing,
      };
    });
  }
  const sharedHeight =
    lane.heightFraction && lane.heightFraction * LIVE_PARTITIONS_HEIGHT - PARTITION_GAP * lane.windows.length;
  const bottom = top + (sharedHeight ?? (lanes.length > 2 ? 52 : 100));
  const values = laneTuples.map((tuple) => labels.getNumericValue(tuple));
  const [low = 0, high = 0] = extent(values.filter(isPlottable));
  const y = createLinearScale(roundInterval([low, high]), [bottom - 10, top + 10]);
  const getPosition = (index: number) => ({ level: 0, y: isPlottable(values[index]) ? y(values[index]) : bottom - 10 });
  return createLayout(bottom, getPosition, lanes.length < 3 && low < high ? y.domain : undefined);
}

export function getVisibleTuples(
  { axis: { x, visibleDomain } }: StepView,
  lane: LaneLayout,
): [number, TuplePosition][] {
  return [...lane.positions].filter(
    ([, position]) => position.x >= x(visibleDomain[0]) && position.x <= x(visibleDomain[1]),
  );
}

/**
 * Whether the stream's name is drawn in its window labels, which happens if any stream name is too wide for the gutter.
 */
export function isNameAbove({ execution, axis }: StepView, { isPartition, windows }: Lane): boolean {
  const isTooLong = ({ name = "", isPartition }: Lane) => !isPartition && measureLaneName(name) > axis.x.range[0];
  return !isPartition && windows.length > 0 && execution.lanes.some(isTooLong);
}

/** The lane's name and the bounds of its value scale, in the gutter left of the axis. */
export function renderLaneLabel(context: StepView, lane: LaneLayout): SVGTemplateResult {
  const { name = context.messages.others, nameLines, valueRange = [], top, bottom } = lane;
  const [gutterWidth] = context.axis.x.range;
  const boundLabels = renderTickLabels(valueRange, gutterWidth, (_, end) => (end ? top + 10 : bottom - 10));
  const lines = measureLaneName(name) > gutterWidth && nameLines.length === 2 ? nameLines : [name];
  const title = lines.map((line, index) =>
    renderLabel(0, (top + bottom) / 2 + 15 * (index - (lines.length - 1) / 2), truncateText(line, gutterWidth - 4), {
      bold: true,
      fill: color.muted,
    }),
  );
  return svg`<g class="lane">${isNameAbove(context, lane) ? nothing : title}</g>${boundLabels}`;
}
