// Draws the extent of one window on one lane.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Extent, WindowView } from "../../../lib/engine/types.js";
import type { WindowDescription } from "../../../lib/language/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { formatQueryName, joinWithDots, truncateText } from "../format.js";
import type { WindowId } from "../lanes.js";
import type { QueryStatistics } from "../layout-statistics.js";
import type { RenderContext } from "../render-context.js";
import { getOpenExtents, getResultExtent, isSession, type QuerySnapshot } from "../snapshot.js";
import type { StepView } from "../step-view.js";
import { isNameAbove, type LaneLayout } from "./lane-layout.js";

/** The row height of each window when a lane has several. */
export const BAR_PITCH = 27;
const BAR_HEIGHT = 22;

interface Edges {
  left: number;
  right: number;
  /** The y coordinate that separates the oldest member from evicted tuples stacked at the same x. */
  notchY?: number | undefined;
}

interface VisibleEdges extends Edges {
  isClippedLeft: boolean;
  isClippedRight: boolean;
}

/** The text of the window clause. If the timestamps are dates, a width without a unit gets `ms` appended. */
export function formatWindowClause({ execution }: StepView, { query, window }: WindowId): string {
  const { span, width, kind } = (execution.statistics.queries[query] as QueryStatistics).description.windows[
    window
  ] as WindowDescription;
  if (!span) return "ROWS UNBOUNDED";
  const text = execution.input.queries[query]?.text ?? "";
  const [start, end] = [span[0] + 1, span[1] - 1];
  if (!width || width.unit || kind === "rows" || !execution.timeline.hasDates) return text.slice(start, end).trim();
  return `${text.slice(start, width.span[1])} ms${text.slice(width.span[1], end)}`.trim();
}

/** The extent of `window` to draw on `lane`. For sessions, it is the oldest open session with a tuple in the lane. */
function getLaneExtent(lane: LaneLayout, window: WindowView): Extent | null {
  return isSession(window)
    ? (getOpenExtents(window).find(({ tuples }) => tuples.some(lane.hasTuple)) ?? null)
    : getResultExtent(window);
}

function computeEdges(
  { execution, axis }: RenderContext,
  lane: LaneLayout,
  y: number,
  window: WindowView,
  extent: Extent | null,
): Edges | undefined {
  const { x, chip } = axis;
  if (!extent) return undefined;
  if (window.kind !== "rows") {
    if (extent.to === null) return undefined;
    return { left: extent.from === null ? -1 : x(toTimestamp(extent.from)), right: x(toTimestamp(extent.to)) };
  }
  const members = execution.listTuples(window, extent);
  const laneTuples = members
    .filter(lane.hasTuple)
    .sort((a, b) => execution.timeline.getTime(a) - execution.timeline.getTime(b));
  const [oldest, newest] = [laneTuples[0], laneTuples.at(-1)];
  if (oldest === undefined || newest === undefined) return undefined;
  const padding = execution.hasChips ? chip.width / 2 + 3 : 2;
  const position = lane.positions.get(oldest);
  return {
    left:
      members.length < extent.size && !window.partitionBy.length ? -1 : x(execution.timeline.getTime(oldest)) - padding,
    right: x(execution.timeline.getTime(newest)) + padding,
    notchY: position?.level ? position.y + Math.sign(position.y - y) * (chip.height / 2 + 2) : undefined,
  };
}

/**
 * The marker on one `side` of a window: an arrow if the edge is clipped, or else a dot, filled if the edge is closed.
 */
function renderEdgeMarker(window: WindowView, edges: VisibleEdges, side: "left" | "right", y: number): unknown {
  const x = edges[side];
  const arrowOffset = side === "left" ? 6 : -6;
  if (side === "left" ? edges.isClippedLeft : edges.isClippedRight) {
    return svg`<path d="M${x + arrowOffset} ${y - 5}L${x} ${y}l${arrowOffset} 5" fill="none" />`;
  }
  if (window.kind === "rows") return nothing;
  return svg`<circle cx=${x} cy=${y} r="4" fill=${isClosed(window, side) ? color.window : color.background} />`;
}

function isClosed({ kind, closed }: WindowView, side: "left" | "right"): boolean {
  return kind !== "time" || closed === "both" || closed === side;
}

/** The only window of a lane: a band from the line at `y` to the lane's opposite side at `farY`. */
function renderBand(
  { axis }: RenderContext,
  window: WindowView,
  edges: VisibleEdges,
  y: number,
  farY: number,
): SVGTemplateResult {
  const { left, right, notchY, isClippedLeft, isClippedRight } = edges;
  const notchRight = Math.min(left + axis.chip.width + 4, right);
  const leftEdgePath =
    notchY && !isClippedLeft ? `V${notchY}H${notchRight}${notchRight < right ? `V${farY}` : ""}` : `V${farY}`;
  const rightEdgePath = `V${notchY && notchRight === right ? notchY : farY}`;
  const renderEdge = (side: "left" | "right", outline: string) =>
    svg`<path d="M${edges[side]} ${y}${outline}" fill="none" stroke-width="1.5" stroke-dasharray=${isClosed(window, side) ? nothing : "4 3"} />`;
  return svg`<path d="M${left} ${y}${leftEdgePath}H${right}V${y}z" fill=${color.window} fill-opacity="0.1" stroke="none" />
    <path d="M${left} ${y}H${right}" />${isClippedLeft ? nothing : renderEdge("left", leftEdgePath)}${isClippedRight ? nothing : renderEdge("right", rightEdgePath)}`;
}

/** One of several windows of a lane: a bar in its own row, and a faint band behind the tuples. */
function renderBar(lane: LaneLayout, { left, right }: VisibleEdges, y: number, height: number): SVGTemplateResult {
  return svg`<rect x=${left} y=${y - height / 2} width=${right - left} height=${height} rx="5" fill=${color.window} fill-opacity="0.16" stroke-width="1.5" />
    <rect x=${left} y=${lane.top + 2} width=${right - left} height=${lane.bottom - lane.top - 2} fill=${color.window} fill-opacity="0.07" stroke="none" />`;
}

/** The first of `names` that fits inside or beside the bar. `names` is ordered from longest to shortest. */
function renderBarLabel(
  { view }: RenderContext,
  names: string[],
  { left, right }: Edges,
  y: number,
): SVGTemplateResult {
  const placements = [
    { room: right - left - 22, x: (left + right) / 2, anchor: "middle" },
    { room: left - 14, x: left - 14, anchor: "end" },
    { room: view.width - right - 12, x: right + 12, anchor: "start" },
  ] as const;
  const widest = placements.reduce((best, other) => (other.room > best.room ? other : best));
  const findFittingName = (availableWidth: number, count?: number) =>
    names.slice(0, count).find((name) => estimateTextWidth(name) * 1.05 <= availableWidth);
  const name =
    findFittingName(placements[0].room, 2) ??
    findFittingName(widest.room) ??
    truncateText(names.at(-1) ?? "", widest.room);
  const { x, anchor } =
    placements.find(({ room: availableWidth }) => estimateTextWidth(name) * 1.05 <= availableWidth) ?? widest;
  return renderLabel(x, y, name, { fill: color.window, bold: true, anchor });
}

/** Draws window `id` with its line at `y`. Returns two layers: the one below the tuples and the one above them. */
export function renderWindowBracket(
  context: RenderContext,
  lane: LaneLayout,
  id: WindowId,
  y: number,
): [unknown, unknown] {
  const { snapshot, view, axis, messages, handles } = context;
  const query = snapshot.queries[id.query] as QuerySnapshot;
  const [window, previousWindow] = [query.windows[id.window], query.before[id.window]] as [WindowView, WindowView];
  const [start, end] = axis.x.range;
  const isAbove = y <= lane.top;
  const farY = isAbove ? lane.bottom : lane.top;
  const isLaneShared = lane.windows.length > 1;
  const interpolateEdges = (selectExtent: (window: WindowView) => Extent | null): VisibleEdges | undefined => {
    const to = computeEdges(context, lane, y, window, selectExtent(window));
    const from = computeEdges(context, lane, y, previousWindow, selectExtent(previousWindow)) ?? to;
    if (!to || !from) return undefined;
    const left = lerp(from.left, to.left, ease(view.progress, 0.1));
    const right = lerp(from.right, to.right, ease(view.progress));
    const clipping = { isClippedLeft: left < start, isClippedRight: right > end };
    return { ...to, ...clipping, left: clamp(left, start, end), right: clamp(right, start, end) };
  };
  const visibleEdges = interpolateEdges((window) => getLaneExtent(lane, window));
  const hasNext =
    window.slide !== null && !context.hidesFutureSteps && !context.execution.timeline.isEndStep(snapshot.step);
  const nextEdges = hasNext ? interpolateEdges((window) => window) : undefined;
  const primaryEdges = visibleEdges ?? nextEdges;
  const shape =
    visibleEdges &&
    svg`<g class="band" stroke=${color.window} stroke-width="2" stroke-linecap="round" stroke-linejoin="round">
      ${isLaneShared ? renderBar(lane, visibleEdges, y, lane.isLabelled ? BAR_HEIGHT : 6) : renderBand(context, window, visibleEdges, y, farY)}
      ${renderEdgeMarker(window, visibleEdges, "left", y)}${renderEdgeMarker(window, visibleEdges, "right", y)}</g>`;
  const outline =
    nextEdges &&
    svg`<rect class="next" x=${nextEdges.left} y=${lane.top + 4} width=${nextEdges.right - nextEdges.left} height=${lane.bottom - lane.top - 7} rx="5"
      fill="none" stroke=${color.window} stroke-opacity="0.75" stroke-dasharray="2 4" stroke-linecap="round" stroke-width="1.5" />`;

  const size = (isSession(window) ? window : getResultExtent(window))?.size;
  const countLabel = primaryEdges && size !== undefined && messages.tuples(formatCount(size));
  const queryLabel = formatQueryName(id.query, snapshot.queries.length);
  const clause = isNameAbove(context, lane)
    ? `${lane.name} [${formatWindowClause(context, id)}]`
    : formatWindowClause(context, id);
  const names = [joinWithDots(queryLabel, clause, countLabel), joinWithDots(queryLabel, clause)];
  const renderTitle = () => {
    if (isLaneShared)
      return renderBarLabel(
        context,
        [...names, joinWithDots(queryLabel, countLabel), queryLabel],
        visibleEdges ?? { left: start, right: start },
        y,
      );
    const name =
      names.find((name) => estimateTextWidth(name) * 1.05 <= view.width) ??
      truncateText(names[1] as string, view.width / 1.05);
    const halfWidth = estimateTextWidth(name) * 0.525;
    const middle = clamp(
      primaryEdges ? (primaryEdges.left + primaryEdges.right) / 2 : 0,
      Math.min(start + halfWidth, view.width - halfWidth),
      view.width - halfWidth,
    );
    const label = renderLabel(middle, y + (isAbove ? -16 : 17), name, {
      fill: color.window,
      bold: true,
      anchor: "middle",
    });
    // A stroked copy makes the halo, since office programs ignore paint-order.
    const halo = svg`<g aria-hidden="true" stroke=${color.background} stroke-width="7" stroke-linejoin="round">${label}</g>`;
    return svg`${query.windows.length > 2 ? halo : nothing}${label}`;
  };
  const dragHandle =
    primaryEdges &&
    window.widthSpan &&
    !isSession(window) &&
    handles &&
    renderEdgeHandle(context, lane, id, primaryEdges.left, y, isLaneShared ? y : farY);
  return [svg`${shape}${outline}`, svg`${lane.isLabelled ? renderTitle() : nothing}${dragHandle || nothing}`];
}

/** The drag handle of the window's left edge. The knob follows the pointer, while the edge snaps to valid widths. */
function renderEdgeHandle(
  context: RenderContext,
  lane: LaneLayout,
  id: WindowId,
  x: number,
  y: number,
  farY: number,
): SVGTemplateResult {
  const { execution, snapshot, axis, handles } = context;
  const name = JSON.stringify([id, lane.name]);
  const knobX = handles?.getDragX(name) ?? x;
  const window = snapshot.queries[id.query]?.windows[id.window] as WindowView;
  const getTupleXs = () => {
    const newest = execution.listTuples(window, getResultExtent(window) ?? window).findLast(lane.hasTuple) ?? -1;
    const newestX = lane.positions.get(newest)?.x ?? 0;
    const earlierTuples = [...lane.positions].filter(
      ([tuple, { x }]) => (x < newestX || tuple <= newest) && !execution.timeline.isLate(tuple),
    );
    return earlierTuples.map(([, position]) => position.x).sort((a, b) => b - a);
  };
  const [top, bottom] = [Math.min(y - 13, farY), Math.max(y + 13, farY)];
  return svg`<circle class="knob" cx=${knobX} cy=${y} r="9" fill=${color.window} fill-opacity="0.18" />
    ${window.kind === "rows" || knobX !== x ? svg`<circle cx=${knobX} cy=${y} r="4" fill=${color.window} />` : nothing}
    ${handles?.renderEdgeHandle(context, id, name, axis.x, x, [x - 12, top, 24, bottom - top], getTupleXs)}`;
}
