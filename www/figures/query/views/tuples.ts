// Draws the tuples of a lane as chips or, for a long stream, as dots with the value on the y axis.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import type { RenderContext } from "../render-context.js";
import { getTupleStatus } from "../tuple-status.js";
import { BUFFERED_TINT, type ChipStyle, LATE_TINT, renderChip } from "./chip.js";
import { renderDots } from "./dots.js";
import { getVisibleTuples, type LaneLayout } from "./lane-layout.js";

const MAX_DRAG_HANDLES = 120;

/**
 * A `waiting` tuple belongs to a future report or is on an open right edge. A `filtered` tuple fails the WHERE clause.
 */
export type Membership = "held" | "filtered" | "waiting" | "gone";

/**
 * The membership of an accepted `tuple` in its lane's windows, at the current step or, if `before`, the previous one.
 */
export type MembershipLookup = (tuple: number, before: boolean) => Membership;

const TINT_OPACITIES = { future: 0, late: 1, "held-back": 1, held: 1, filtered: 0.3, waiting: 0.3, gone: 0 };
const TINTS: Partial<Record<Status, string>> = { late: LATE_TINT, "held-back": BUFFERED_TINT };
const DOT_COLORS = {
  future: color.line,
  gone: color.muted,
  waiting: color.ink,
  filtered: color.muted,
  held: color.window,
  "held-back": color.window,
  late: color.leave,
};

type Status = keyof typeof TINT_OPACITIES;

function getDisplayStatus(
  { execution, snapshot }: RenderContext,
  getMembership: MembershipLookup,
  tuple: number,
  before = false,
): Status {
  const tupleStatus = getTupleStatus(execution.timeline, snapshot, tuple, before);
  return tupleStatus === "counted" ? getMembership(tuple, before) : tupleStatus === "held" ? "held-back" : tupleStatus;
}

/** Draws `tuple` as a chip, interpolated from its status at the previous step. */
export function renderTupleChip(
  context: RenderContext,
  getMembership: MembershipLookup,
  tuple: number,
  x: number,
  y: number,
  dragHandle: unknown,
): SVGTemplateResult {
  const { progress } = context.view;
  const [status, previousStatus] = [
    getDisplayStatus(context, getMembership, tuple),
    getDisplayStatus(context, getMembership, tuple, true),
  ];
  const isNew = tuple === context.snapshot.step - 1;
  const isInWindow = (status: Status) => status === "held" || status === "filtered";
  const isEvicted = isInWindow(previousStatus) && (status === "gone" || status === "waiting");
  const tintOpacity = lerp(
    TINT_OPACITIES[previousStatus],
    TINT_OPACITIES[status],
    isEvicted ? ease(progress, 0.35) : ease(progress, 0, 0.5),
  );
  const style: ChipStyle = {
    status: status === "filtered" ? "held filtered" : status,
    tintOpacity,
    // A buffered tuple keeps its tint until the animated watermark reaches it.
    tint: TINTS[previousStatus === "held-back" && progress < 0.4 ? previousStatus : status],
    accent: status === "late" || isEvicted ? color.leave : isNew ? color.enter : undefined,
    isFuture: status === "future",
    hasStrikethrough: status === "filtered" || status === "late",
  };
  return renderChip(context, tuple, x, y - (isNew ? (1 - ease(progress, 0, 0.6)) * 22 : 0), style, dragHandle);
}

/** Draws the tuples at `positions`, which are in arrival order. */
export function renderTuples(
  context: RenderContext,
  positions: [number, { x: number; y: number }][],
  getMembership: MembershipLookup,
  renderDragHandle: DragHandleRenderer,
): unknown {
  const { execution, snapshot, view } = context;
  if (execution.hasChips)
    return positions.map(([tuple, { x, y }]) =>
      renderTupleChip(context, getMembership, tuple, x, y, renderDragHandle?.(tuple, x)),
    );
  const size = clamp(view.width / positions.length, 3, 7);
  const statuses = positions.map(([tuple]) => getDisplayStatus(context, getMembership, tuple));
  const dots = Object.entries(execution.timeline.hasWatermark ? { ...DOT_COLORS, held: color.enter } : DOT_COLORS).map(
    ([status, fill]) => {
      const statusPositions = positions
        .filter((_, index) => statuses[index] === status)
        .map(([, position]) => position);
      return renderDots(statusPositions, fill, status === "held" || status === "late" ? size : size * 0.7);
    },
  );
  const newestPositions = positions.filter(([tuple]) => tuple === snapshot.step - 1).map(([, position]) => position);
  const tupleStatus = getTupleStatus(execution.timeline, snapshot, snapshot.step - 1);
  const fill = tupleStatus === "late" ? color.leave : tupleStatus === "held" ? color.window : color.enter;
  return svg`${dots}${renderDots(newestPositions, fill, size + 3)}
    ${renderDragHandle ? positions.map(([tuple, { x, y }]) => svg`<g transform="translate(${x} ${y})">${renderDragHandle(tuple, x)}</g>`) : nothing}`;
}

type DragHandleRenderer = ((tuple: number, x: number) => unknown) | undefined;

/** Returns a renderer of drag handles for `visibleTuples`, or undefined if there are more than `MAX_DRAG_HANDLES`. */
export function createDragHandleRenderer(context: RenderContext, visibleTuples: number[]): DragHandleRenderer {
  const { width, height } = context.execution.hasChips ? context.axis.chip : { width: 12, height: 16 };
  return visibleTuples.length <= MAX_DRAG_HANDLES
    ? context.handles?.createTupleRenderer(context, visibleTuples, width, height)
    : undefined;
}

export function renderLaneTuples(
  context: RenderContext,
  lanes: LaneLayout[],
  getMembership: (lane: LaneLayout) => MembershipLookup,
): unknown {
  const visibleTuples = lanes.map((lane) => getVisibleTuples(context, lane));
  const renderDragHandle = createDragHandleRenderer(
    context,
    visibleTuples.flat().map(([tuple]) => tuple),
  );
  return lanes.map((lane, index) =>
    renderTuples(context, visibleTuples[index] ?? [], getMembership(lane), renderDragHandle),
  );
}
