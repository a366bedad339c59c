// Draws one window of the windows panel: a bar with its result and a dot for each tuple.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { getValueFontSize } from "../axis.js";
import type { RenderContext } from "../render-context.js";
import type { WindowSpan } from "../spans.js";
import type { LaneLayout } from "./lane-layout.js";
import { formatReportSummary } from "./report-summary.js";

const MIN_FONT_SIZE = 10;

/** The rows that hold one query's windows, below one lane. */
export interface Track {
  query: number;
  lane: LaneLayout;
  spans: WindowSpan[];
  slices: WindowSpan[] | undefined;
  top: number;
  height: number;
}

/** The bounding box of a window's bar. */
export interface BarBounds {
  left: number;
  right: number;
  top: number;
  bottom: number;
  isClippedLeft?: boolean;
  isClippedRight?: boolean;
}

export const WINDOW_STYLES = {
  reported: { stroke: color.result, fill: color.tuple0, wash: 0.5 },
  retained: { stroke: color.result, fill: color.tuple0, wash: 0.5 },
  expired: { stroke: color.muted, fill: color.line, wash: 0.3 },
  open: { stroke: color.window, fill: color.tuple4, wash: 0.45 },
  future: { stroke: color.muted, fill: color.tuple4, wash: 0 },
  passed: { stroke: color.muted, fill: color.tuple4, wash: 0 },
};

/** A rounded rectangle. A side where `frame` is clipped has no outline. */
export function renderRoundedRect(
  frame: BarBounds,
  fill: string,
  opacity: number,
  stroke = "none",
  strokeWidth = 1.5,
  isDashed = false,
) {
  const { left, right, top, bottom, isClippedLeft, isClippedRight } = frame;
  const r = Math.max(0, Math.min(7, (bottom - top) / 3, (right - left) / 2));
  const getArcPath = (x: number, y: number) => `A${r} ${r} 0 0 1 ${x} ${y}`;
  const rightSide = `H${right - r}${getArcPath(right, top + r)}V${bottom - r}${getArcPath(right - r, bottom)}`;
  const leftSide = `H${left + r}${getArcPath(left, bottom - r)}V${top + r}${getArcPath(left + r, top)}`;
  const d = isClippedLeft
    ? `M${left} ${top}${isClippedRight ? `H${right}V${bottom}` : rightSide}H${left}`
    : isClippedRight
      ? `M${right} ${bottom}${leftSide}H${right}`
      : `M${left + r} ${top}${rightSide}${leftSide}z`;
  return svg`<path d=${d} fill=${fill} fill-opacity=${opacity} stroke=${stroke} stroke-width=${strokeWidth} stroke-dasharray=${isDashed ? "3 4" : nothing} />`;
}

/** A line through text of `width` that is centred on `x`, `y`. `progress` is the fraction that is drawn. */
export function renderStrikethrough(x: number, y: number, width: number, progress: number): unknown {
  if (progress === 0) return nothing;
  return svg`<path d="M${x - width / 2} ${y + 4}l${width * progress} ${-8 * progress}" stroke=${color.leave} stroke-width="1.25" stroke-linecap="round" />`;
}

export function renderWindowBar(
  context: RenderContext,
  track: Track,
  span: WindowSpan,
  targetFrame: BarBounds,
  isHighlighted: boolean,
  contentOpacity: number,
): SVGTemplateResult {
  const { execution, snapshot, view, axis, interaction } = context;
  const { state, previousState, report, tuples, lastTupleTime, previousEnd } = span;
  const revision = report?.revision;
  const isNew = report?.step === snapshot.step;
  const hasGrown = state === "open" && previousEnd !== undefined;
  const frame = hasGrown
    ? {
        ...targetFrame,
        right: lerp(
          clamp(axis.x(previousEnd), targetFrame.left, targetFrame.right),
          targetFrame.right,
          ease(view.progress, 0.2),
        ),
      }
    : targetFrame;
  const { left, right, top, bottom } = frame;
  const reportProgress = isNew ? ease(view.progress, 0.45) : 1;
  const {
    stroke,
    fill,
    wash: fillOpacity,
  } = WINDOW_STYLES[
    view.progress > 0.45 ? state : (previousState ?? (isNew && revision?.timing !== "late" ? "open" : state))
  ];
  const isDimmed = fillOpacity === 0 && !isHighlighted;
  const accent = isHighlighted && fillOpacity === 0 ? color.window : stroke;
  const height = bottom - top;
  const availableWidth = right - left - 3;
  const maxFontSize = Math.min(Math.max(getValueFontSize(view), 15, height * 0.36), height * 0.75);
  const { text: fullText, exact } = report
    ? formatReportSummary(context, track, revision ?? report, availableWidth, Math.min(maxFontSize, 13))
    : { text: "" };
  // A narrow bar uses a smaller font, down to `MIN_FONT_SIZE`.
  const fittedSize = Math.min(maxFontSize, availableWidth / (1.1 * estimateTextWidth(fullText, 1)));
  const [labelText, size] =
    fittedSize >= MIN_FONT_SIZE
      ? [fullText, fittedSize * (isNew ? lerp(1.3, 1, reportProgress) : 1)]
      : ["", maxFontSize];
  const gapStart = lastTupleTime === undefined ? right : clamp(axis.x(lastTupleTime), left, right);
  const tupleDots = (execution.hasChips && height > 16 ? tuples : []).flatMap((tuple, index) => {
    const time = execution.timeline.getTime(tuple);
    const tieCount = tuples.slice(0, index).filter((other) => execution.timeline.getTime(other) === time).length;
    if (time < axis.x.domain[0] || time > axis.x.domain[1]) return [];
    const dotX = clamp(axis.x(time), left + 5, right - 5) + tieCount * 6;
    const entryProgress = tuple === snapshot.step - 1 ? ease(view.progress, 0.25, 0.7) : 1;
    return svg`<circle class="bead" cx=${dotX} cy=${top} r=${4 * entryProgress * contentOpacity} fill=${execution.labels.getTint(tuple)} stroke=${stroke} stroke-width="1.25" />`;
  });
  const updateHover = ({ type, pointerType }: PointerEvent) => {
    if (type === "pointerenter") interaction?.setHoverTarget({ query: track.query, end: span.to });
    else if (pointerType !== "touch") interaction?.setHoverTarget(undefined);
  };
  // A session's result is drawn left of its gap, if it fits there.
  const hasGap =
    right - gapStart > 12 && height > 16 && (!report || estimateTextWidth(labelText, size) * 1.1 + 6 < gapStart - left);
  // A correction is drawn after the results that it replaces, if both fit.
  const oldSummaries = (revision?.timing === "late" ? revision.replaced : []).map((old) =>
    formatReportSummary(context, track, old, availableWidth, 13),
  );
  const oldText = oldSummaries.map(({ text }) => text).join(", ");
  const oldExact = oldSummaries.map(({ text, exact }) => exact ?? text).join(", ");
  const [labelRight, labelY] = [hasGap ? gapStart : right, (top + bottom) / 2 + 2];
  const [labelWidth, oldWidth] = [
    estimateTextWidth(labelText, Math.min(maxFontSize, fittedSize)) * 1.1,
    estimateTextWidth(oldText) + 4,
  ];
  const showsOld = !!labelText && !!oldText && labelWidth + oldWidth + 12 < labelRight - left;
  const labelX = (left + labelRight + (showsOld ? oldWidth + 8 : 0)) / 2;
  const oldX = labelX - (labelWidth + oldWidth) / 2 - 8;
  const oldResult = svg`<g class="old-value" opacity=${contentOpacity}>${renderLabel(oldX, labelY, oldText, { anchor: "middle", exact: oldExact === oldText ? undefined : oldExact })}${renderStrikethrough(oldX, labelY, oldWidth, reportProgress)}</g>`;
  const strokeWidth = Math.min(height / 4, isHighlighted ? 2.5 : isDimmed ? 1 : 1.5);
  return svg`<g class="span ${state}${isHighlighted ? " lit" : ""}" @pointerenter=${updateHover} @pointerleave=${updateHover}>
    ${renderRoundedRect(frame, color.background, isDimmed ? 0 : 1)}
    <g stroke-opacity=${isDimmed ? 0.5 : 1}>${renderRoundedRect(frame, fill, isHighlighted ? fillOpacity + 0.4 : fillOpacity, accent, strokeWidth, state === "future")}</g>
    ${lastTupleTime === undefined ? nothing : svg`<g opacity=${contentOpacity}>${renderSessionGap(context, { ...frame, left: gapStart }, stroke, hasGap)}</g>`}${tupleDots}
    ${showsOld ? oldResult : nothing}<g class="value" opacity=${reportProgress * contentOpacity}>${renderLabel(labelX, labelY, labelText, { size, bold: revision?.timing !== "early", anchor: "middle", exact: labelText ? exact : undefined })}</g></g>`;
}

/** The gap at the end of a session: the interval in which a new tuple would extend the session. */
function renderSessionGap(
  { messages }: RenderContext,
  { left, right, top, bottom }: BarBounds,
  stroke: string,
  hasArrow: boolean,
): SVGTemplateResult {
  const innerFrame = {
    left: left + 1.5,
    right: right - 1.5,
    top: top + 1.5,
    bottom: bottom - 1.5,
    isClippedLeft: true,
  };
  const hasLabel = hasArrow && bottom - top > 50 && estimateTextWidth(messages.gapName) + 6 < right - left;
  const y = (top + bottom) / 2 + (hasLabel ? 8 : 0);
  return svg`${renderRoundedRect(innerFrame, color.background, 0.65)}
    ${hasArrow ? svg`<path d="M${left + 3} ${y - 4}v8m0 -4H${right - 4}m-5 -4l5 4l-5 4" fill="none" stroke=${stroke} stroke-width="1.25" stroke-linejoin="round" />` : nothing}
    ${hasLabel ? renderLabel((left + right) / 2, y - 15, messages.gapName, { anchor: "middle", fill: stroke }) : nothing}`;
}
