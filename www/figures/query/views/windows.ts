// The windows panel: every window in the visible time range, below its tuples.

import { least } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { getValueFontSize } from "../axis.js";
import { formatDuration, formatQueryName, joinWithDots, truncateText } from "../format.js";
import type { KindTransition, RenderContext } from "../render-context.js";
import { countSpanRows, listSlices, listSpans, type WindowSpan } from "../spans.js";
import { getTupleStatus } from "../tuple-status.js";
import { formatWindowClause } from "./bracket.js";
import { createWindowEntry, measureKey, renderKey } from "./key.js";
import { type LaneLayout, LIVE_PARTITIONS_HEIGHT, layOutLane, renderLaneLabel } from "./lane-layout.js";
import { formatReportSummary } from "./report-summary.js";
import { getCursorX, renderEventTimeAxis } from "./time-axis.js";
import { renderLaneTuples } from "./tuples.js";
import { type BarBounds, renderRoundedRect, renderWindowBar, type Track, WINDOW_STYLES } from "./window-bar.js";

const HEADING_HEIGHT = 20;
/** The maximum height of one query's windows, in pixels. */
const MAX_TRACK_HEIGHT = 200;

/** On a slide with the arrival panel, this panel omits its heading and its tuples, which that panel already shows. */
function isCompact({ execution, view }: RenderContext): boolean {
  return view.height !== undefined && view.panels.has("arrival") && execution.lanes.length === 1;
}

function getRowPitch({ view }: RenderContext): number {
  return view.height === undefined ? 38 : 36;
}

function layOutTracks(context: RenderContext): { lanes: LaneLayout[]; tracks: Track[]; height: number } {
  const { execution, snapshot, axis, view, hidesFutureSteps } = context;
  const pitch = getRowPitch(context);
  const tracks: Track[] = [];
  let y = isCompact(context) ? -16 : renderHeading(context).height;
  const lanes = execution.lanes.map((sourceLane) => {
    const laneLayout = layOutLane(context, sourceLane, y);
    const lane: LaneLayout = isCompact(context) ? { ...laneLayout, positions: new Map(), bottom: y } : laneLayout;
    y = lane.bottom + 4;
    for (const { query } of lane.windows.filter(({ window }) => window === 0)) {
      const spans = listSpans(execution, snapshot, query, axis.x.domain)
        .filter(
          ({ state, tuples }) =>
            (!lane.isPartition || tuples.some(lane.hasTuple)) && !(hidesFutureSteps && state === "future"),
        )
        .map((span) => (lane.isPartition ? { ...span, tuples: span.tuples.filter(lane.hasTuple) } : span));
      const slices = hidesFutureSteps ? undefined : listSlices(execution, snapshot, query, axis.x.domain);
      const requiredHeight = Math.min(countSpanRows(execution, query) * pitch, MAX_TRACK_HEIGHT) + (slices ? pitch : 0);
      // If the user can switch the window kind, reserve the height of the tallest kind to prevent a layout shift.
      const canChangeKind = view.controls.has("kind") && query === 0 && !lane.isPartition;
      const sharedHeight =
        lane.heightFraction && lane.heightFraction * Math.min(4 * requiredHeight, LIVE_PARTITIONS_HEIGHT);
      const height = sharedHeight ?? Math.max(requiredHeight, canChangeKind ? 4 * pitch : 0);
      tracks.push({ query, lane, spans, slices, top: y, height });
      y += height + 4;
    }
    return lane;
  });
  return { lanes, tracks, height: y };
}

function computeFrame(
  context: RenderContext,
  { from, to, row, rowCount }: WindowSpan,
  top: number,
  height: number,
): BarBounds {
  const { x } = context.axis;
  const pitch = Math.min(height / rowCount, 2.4 * getRowPitch(context));
  const [start, gap] = [top + (height - pitch * rowCount) / 2 + row * pitch, Math.min(9, pitch / 4)];
  const [left, right] = [clamp(x(from), ...x.range), clamp(x(to), ...x.range)];
  const inset = Math.min(1.5, (right - left) / 4);
  return {
    isClippedLeft: from < x.domain[0],
    isClippedRight: to > x.domain[1],
    left: left + inset,
    right: right - inset,
    top: start + gap * 0.7,
    bottom: start + pitch - gap * 0.3,
  };
}

function interpolateFrames(from: BarBounds, to: BarBounds, amount: number): BarBounds {
  const interpolateSide = (name: "left" | "right" | "top" | "bottom") => lerp(from[name], to[name], amount);
  return {
    ...(amount < 0.5 ? from : to),
    left: interpolateSide("left"),
    right: interpolateSide("right"),
    top: interpolateSide("top"),
    bottom: interpolateSide("bottom"),
  };
}

function findNearestSpan(spans: WindowSpan[], { from, to }: WindowSpan): WindowSpan | undefined {
  return least(spans, (other) => Math.abs(other.from - from) + Math.abs(other.to - to));
}

/** The tuple whose windows are highlighted: the hovered tuple or, with nothing hovered, the newest. */
function getHighlightedTuple({
  execution,
  snapshot,
  interaction,
  hidesFutureSteps,
}: RenderContext): number | undefined {
  const hoverTarget = interaction?.hoverTarget;
  if (hoverTarget)
    return "tuple" in hoverTarget && !(hidesFutureSteps && hoverTarget.tuple >= snapshot.step)
      ? hoverTarget.tuple
      : undefined;
  return snapshot.step >= 1 && snapshot.step <= execution.timeline.length ? snapshot.step - 1 : undefined;
}

/** Whether `span` contains `tuple`, or will once the tuple has arrived and left the reorder buffer. */
function containsTuple(
  { execution: { timeline }, snapshot }: RenderContext,
  { lane, query }: Track,
  span: WindowSpan,
  tuple: number | undefined,
): boolean {
  if (tuple === undefined || !lane.hasTuple(tuple)) return false;
  const status = getTupleStatus(timeline, snapshot, tuple, false, query);
  const isPending = status === "held" || (status === "future" && !timeline.isLate(tuple, query));
  return isPending || !span.tuples.length
    ? status !== "late" && !!span.containsTime?.(timeline.getTime(tuple))
    : span.tuples.includes(tuple);
}

/** The window whose slices are highlighted: the hovered window or, with nothing hovered, the last one reported. */
function getSelectedSpan(
  { interaction, snapshot, view }: RenderContext,
  { query, spans }: Track,
): WindowSpan | undefined {
  const hoverTarget = interaction?.hoverTarget;
  if (!hoverTarget)
    return spans.findLast(({ report }) => report && (report.step < snapshot.step || view.progress > 0.45));
  return "end" in hoverTarget && hoverTarget.query === query
    ? spans.find(({ to }) => to === hoverTarget.end)
    : undefined;
}

/** Draws `slices` with their partial results, and highlights those inside `selectedSpan`. */
function renderSlices(
  context: RenderContext,
  track: Track,
  slices: WindowSpan[],
  selectedSpan: WindowSpan | undefined,
): SVGTemplateResult {
  const size = getValueFontSize(context.view);
  const cells = slices.map((slice) => {
    const frame = computeFrame(context, slice, track.top - 4, getRowPitch(context) - 2);
    const isInSelection = !!selectedSpan && slice.from >= selectedSpan.from && slice.to <= selectedSpan.to;
    const availableWidth = frame.right - frame.left;
    const { text: labelText, exact } =
      slice.report && availableWidth > size
        ? formatReportSummary(context, track, slice.report, availableWidth - 2, size)
        : { text: "" };
    const { fill, stroke } = WINDOW_STYLES[selectedSpan?.state === "reported" ? "reported" : "open"];
    return svg`<g class="slice${isInSelection ? " lit" : ""}">${renderRoundedRect(frame, color.surface, 1)}${isInSelection ? renderRoundedRect(frame, fill, 0.9, stroke, 1.5) : nothing}
      ${renderLabel((frame.left + frame.right) / 2, (frame.top + frame.bottom) / 2, labelText, { size, exact, anchor: "middle", bold: isInSelection, fill: isInSelection ? color.ink : color.muted })}</g>`;
  });
  return svg`${renderLabel(0, track.top + getRowPitch(context) / 2 - 3, context.messages.slices, { fill: color.muted })}${cells}`;
}

/** A cross above the windows of `track` for each tuple that its query dropped, if any query judges by window. */
function renderDropMarkers(
  { execution, snapshot, axis: { x }, view }: RenderContext,
  { query, lane, top }: Track,
): unknown {
  const { timeline, hasChips } = execution;
  if (snapshot.focusQuery === undefined || !hasChips) return nothing;
  return timeline.lateTuples.list(query).map((tuple) => {
    const time = timeline.getTime(tuple);
    if (tuple >= snapshot.step || !lane.hasTuple(tuple) || time < x.domain[0]) return nothing;
    return svg`<path class="drop" d="M${x(time) - 4} ${top + 2}l8 8m0 -8l-8 8" stroke=${color.leave} stroke-width="2.5" stroke-linecap="round"
      opacity=${tuple === snapshot.step - 1 ? ease(view.progress, 0.4) : 1} />`;
  });
}

/** Returns the layers below and above the guide lines, and the y coordinate where the highlighted tuple's line ends. */
function renderTrack(
  context: RenderContext,
  track: Track,
  morph: KindTransition | undefined,
): [unknown, unknown, number] {
  const { spans, slices, query } = track;
  const slicesHeight = slices ? getRowPitch(context) : 0;
  const getFrame = (span: WindowSpan) =>
    computeFrame(context, span, track.top + slicesHeight, track.height - slicesHeight);
  const getPreviousFrame = (span: WindowSpan) => computeFrame(context, span, track.top, track.height);
  const transitionProgress = morph ? ease(morph.progress, 0, 0.85) : 1;
  const contentOpacity = morph ? ease(morph.progress, 0.6) : 1;
  const tuple = getHighlightedTuple(context);
  const selectedSpan = getSelectedSpan(context, track);
  let guideEndY = 0;
  const bars = spans.map((span) => {
    const previousSpan = morph && findNearestSpan(morph.from, span);
    const frame = previousSpan
      ? interpolateFrames(getPreviousFrame(previousSpan), getFrame(span), transitionProgress)
      : getFrame(span);
    const hasTuple = containsTuple(context, track, span, tuple);
    if (hasTuple) guideEndY = Math.max(guideEndY, frame.top);
    const isHighlighted = hasTuple || (span === selectedSpan && (!!slices || !!context.interaction?.hoverTarget));
    const bar = renderWindowBar(context, track, span, frame, isHighlighted, contentOpacity);
    const mergeProgress = ease(context.view.progress, 0.3, 0.8);
    if (!span.mergedSpans || mergeProgress === 1) return bar;
    const parts = span.mergedSpans.map((part) => renderWindowBar(context, track, part, getFrame(part), false, 1));
    return svg`${parts}<g opacity=${mergeProgress}>${bar}</g>`;
  });
  const exitingBars = (transitionProgress < 1 ? (morph?.from ?? []) : []).map((previousSpan) => {
    const targetSpan = findNearestSpan(spans, previousSpan);
    const frame = targetSpan
      ? interpolateFrames(getPreviousFrame(previousSpan), getFrame(targetSpan), transitionProgress)
      : getPreviousFrame(previousSpan);
    return renderRoundedRect(
      frame,
      WINDOW_STYLES[previousSpan.state].fill,
      WINDOW_STYLES[previousSpan.state].wash,
      WINDOW_STYLES[previousSpan.state].stroke,
    );
  });
  const name = formatQueryName(query, context.snapshot.queries.length);
  return [
    svg`<g opacity=${1 - transitionProgress}>${exitingBars}</g>`,
    svg`${renderLabel(0, track.top + slicesHeight + (track.height - slicesHeight) / 2, name, { bold: true, fill: color.window })}
      <g opacity=${contentOpacity}>${slices ? renderSlices(context, track, slices, selectedSpan) : nothing}</g>${bars}${renderDropMarkers(context, track)}`,
    guideEndY,
  ];
}

function renderHeading(context: RenderContext): Drawing {
  const { execution, snapshot, view, messages } = context;
  const { queries } = execution.statistics;
  const titles = queries.map(({ description }, query) => {
    const columns = description.columns.filter(({ isAggregated }) => isAggregated).map(({ name }) => name);
    const clause = formatWindowClause(context, { query, window: 0 });
    const lateness = formatDuration(execution.getAllowedLateness(query), execution.timeline.showsDates);
    return queries.length > 1
      ? `${formatQueryName(query, queries.length)} ${clause}${snapshot.queries[query]?.history ? ` (${messages.latenessOf(lateness)})` : ""}`
      : joinWithDots(clause, columns.join(", "));
  });
  const title = truncateText(titles.join(" · "), view.width / 1.05);
  const isByWindow = snapshot.focusQuery !== undefined;
  const states = isByWindow ? (["open", "retained", "expired"] as const) : (["reported", "open"] as const);
  const entries = states.map((state) => createWindowEntry(state, messages));
  const keyX = view.width - measureKey(entries);
  const titleLabel = renderLabel(0, 8, title, { bold: true, fill: color.window });
  const isOneLine = keyX > estimateTextWidth(title) * 1.05 + 8;
  if (!isOneLine && !isByWindow) return { height: HEADING_HEIGHT, body: titleLabel };
  const key = renderKey(entries, view.width);
  return {
    height: HEADING_HEIGHT + (isOneLine ? 0 : key.height + 4),
    body: svg`${titleLabel}${isOneLine ? translate(keyX, 0, key.body) : translate(0, HEADING_HEIGHT, key.body)}`,
  };
}

export function renderWindowsPanel(context: RenderContext): Drawing {
  const { execution, snapshot, axis, view, handles, morph } = context;
  const { lanes, tracks, height } = layOutTracks(context);
  const trackLayers = tracks.map((track) => renderTrack(context, track, track.query === 0 ? morph : undefined));
  const tuple = getHighlightedTuple(context);
  const guideLines = tracks.map(({ lane }, index) => {
    const position = tuple === undefined ? undefined : lane.positions.get(tuple);
    if (tuple === undefined || !position || position.x < axis.x.range[0] || position.x > axis.x.range[1])
      return nothing;
    const guideProgress = tuple === snapshot.step - 1 ? ease(view.progress, 0.1, 0.6) : 1;
    return svg`<path class="beam" d="M${handles?.getDraggedTupleX(tuple) ?? position.x} ${position.y}V${lerp(position.y, trackLayers[index]?.[2] || position.y, guideProgress)}"
      stroke=${color.window} stroke-width="2.5" stroke-linecap="round" />`;
  });
  const createMembershipLookup = (lane: LaneLayout) => {
    const laneTracks = tracks.filter((track) => track.lane === lane);
    const selectedSpan =
      context.interaction?.hoverTarget && laneTracks.map((track) => getSelectedSpan(context, track)).find(Boolean);
    return (tuple: number) => (!selectedSpan || selectedSpan.tuples.includes(tuple) ? "held" : "gone");
  };
  const axisDrawing = renderEventTimeAxis(context);
  const hasCursorLine = snapshot.step > 0 && !execution.timeline.isEndStep(snapshot.step);
  return {
    height: height + axisDrawing.height,
    body: svg`<g class="panel windows">${isCompact(context) ? nothing : [renderHeading(context).body, lanes.map((lane) => renderLaneLabel(context, lane))]}${trackLayers.map(([background]) => background)}
      ${hasCursorLine ? svg`<path d="M${getCursorX(context)} ${(lanes[0]?.top ?? 0) + 2}V${height}" stroke=${color.ink} stroke-opacity="0.45" stroke-dasharray="2 3" />` : nothing}
      ${guideLines}${trackLayers.map(([, foreground]) => foreground)}${renderLaneTuples(context, lanes, createMembershipLookup)}${translate(0, height, axisDrawing.body)}</g>`,
  };
}
