// The windows of the arrival panel. Each is a column from its first tuple down to the step at which it expires.

import { min } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Row, WindowView } from "../../../lib/engine/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { formatBounds, formatDuration } from "../format.js";
import type { RenderContext } from "../render-context.js";
import { isSession, type QuerySnapshot } from "../snapshot.js";
import { containsWindow, isSameWindow, type WindowHistory, type WindowState } from "../window-history.js";
import { computeStepLine, LATENESS_MARGIN, type RowLayout } from "./arrival-rows.js";
import { formatReportSummary } from "./report-summary.js";
import { getCursorX } from "./time-axis.js";
import { renderStrikethrough, WINDOW_STYLES } from "./window-bar.js";

const MAX_COLUMNS_PER_STEP = 60;

const getFocusQuery = ({ snapshot }: RenderContext) => snapshot.queries[snapshot.focusQuery ?? 0] as QuerySnapshot;
const getFocusWindow = (context: RenderContext) => getFocusQuery(context).windows[0] as WindowView;
const getClampedX = ({ axis: { x } }: RenderContext, time: number) => clamp(x(time), ...x.range);

/** Whether two windows of the focus query can cover the same time. */
export function hasOverlappingWindows(context: RenderContext): boolean {
  const { slide, width, partitionBy } = getFocusWindow(context);
  return partitionBy.length > 0 || (slide !== null && slide < width);
}

/** Returns the time before which the focus query drops a tuple that arrives after `step`. */
export function getDropBoundary(context: RenderContext, { windowsByStep }: WindowHistory, step: number): number {
  const { execution, snapshot } = context;
  const [query, window] = [snapshot.focusQuery as number, getFocusWindow(context)];
  const watermark = snapshot.eventTimes.get(step) as number;
  const expiredEnd = watermark - execution.getAllowedLateness(query);
  if (isSession(window))
    return Math.min(expiredEnd, min(windowsByStep.get(step) ?? [], ({ from }) => from) ?? Infinity) - window.width;
  const bounds = execution.listWindowBounds(query, expiredEnd, Infinity, 1, 2).find(({ to }) => to > expiredEnd);
  return Math.min(watermark, bounds?.from ?? watermark);
}

/** Draws a rectangle for each run of steps over which a window keeps its bounds and its state. */
export function renderWindowColumns(
  context: RenderContext,
  rows: RowLayout,
  { windowsByStep }: WindowHistory,
): unknown {
  const { snapshot, view, axis } = context;
  const getWindows = (step: number) => windowsByStep.get(step) ?? [];
  const findWindow = (step: number, window: WindowState) =>
    getWindows(step).find((other) => isSameWindow(other, window));
  const isMerged = (step: number, window: WindowState) =>
    !findWindow(step, window) && getWindows(step).some((other) => containsWindow(other, window));
  const currentY = rows.y(snapshot.step + ease(view.progress));
  const opacityFactor = hasOverlappingWindows(context) ? 0.55 : 1.3;
  return rows.steps.map((step, index) =>
    // The first row also shows the end of the previous step's runs.
    (index === 0 ? [step - 1, step] : [step]).map((firstStep) =>
      getWindows(firstStep)
        .filter(({ to }) => to > axis.x.domain[0])
        .slice(0, MAX_COLUMNS_PER_STEP)
        .map((window) => {
          const previousState = findWindow(firstStep - 1, window)?.state;
          if (previousState === window.state && firstStep === step) return nothing;
          let endStep = firstStep + 1;
          while (findWindow(endStep, window)?.state === window.state) endStep++;
          // The watermark moves at the middle of a row, and a new tuple needs its whole row.
          const top = rows.y(firstStep + (previousState ? 0.5 : 0));
          const bottom = Math.min(currentY, rows.y(endStep + (isMerged(endStep, window) ? 0 : 0.5)));
          const [left, right] = [getClampedX(context, window.from) + 1, getClampedX(context, window.to) - 1];
          if (bottom <= top || right <= left) return nothing;
          const { fill, wash, stroke } = WINDOW_STYLES[window.state];
          return svg`<g class="column ${window.state}"><rect x=${left} y=${top} width=${right - left} height=${bottom - top} fill=${fill} fill-opacity=${wash * opacityFactor} />
            <path d="M${left} ${top}V${bottom}M${right} ${top}V${bottom}" stroke=${stroke} stroke-opacity="0.55" /></g>`;
        }),
    ),
  );
}

/** Text on a rounded rectangle of `width`, centred on the origin. */
function renderBadge(
  text: string,
  width: number,
  height: number,
  fill: string,
  stroke: string,
  textFill: string,
  size = 13,
  exact?: string,
) {
  return svg`<rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${height / 2} fill=${fill} stroke=${stroke} stroke-width="1.25" />
    ${renderLabel(0, 0, text, { size, bold: true, anchor: "middle", fill: textFill, exact })}`;
}

/** The mark of a result in the key. */
export const RESULT_MARK = svg`<rect y="-6" width="18" height="12" rx="6" fill=${color.result} />`;

/** Draws each result of the focus query in its window, on the row of the step that reported it. */
export function renderResults(context: RenderContext, rows: RowLayout): unknown {
  const { execution, snapshot, view, axis } = context;
  const { timeline } = execution;
  const query = snapshot.focusQuery as number;
  const { reports, history } = getFocusQuery(context);
  const size = Math.min(axis.chip.size, 16);
  const appearance = ease(view.progress, 0.45);
  const newlyReplaced = history?.revisions.flatMap(({ step, replaced }) => (step === snapshot.step ? replaced : []));
  return reports.map(({ step, time, rows: reportRows, extent, revision }) => {
    const [from, to] = [revision?.from ?? toTimestamp(extent?.from), toTimestamp(time)];
    const [left, right] = [getClampedX(context, from), getClampedX(context, to)];
    if (!rows.steps.includes(step) || !(right - left > 8)) return nothing;
    const resultRows: Row[] = revision?.rows ?? reportRows;
    const { text, exact } = formatReportSummary(
      context,
      { query },
      { rows: resultRows },
      Math.max(right - left - 20, 30),
      size,
    );
    const [width, height] = [estimateTextWidth(text, size) * 1.1 + 16, Math.max(size + 4, rows.pitch - 4)];
    // The tuple of the same row must stay visible.
    const tupleX = step <= timeline.length ? axis.x(timeline.getTime(step - 1)) : Infinity;
    // Where rows are lower than a result, a correction goes beside the result that it replaces.
    const offset = revision?.timing === "late" && rows.pitch < height ? width : 0;
    const [middle, clearance] = [(left + right) / 2 + offset, (axis.chip.width + width) / 2 + 5];
    const x = Math.abs(middle - tupleX) >= clearance ? middle : tupleX + (tupleX > middle ? -clearance : clearance);
    const replacement = !revision?.isReplaced ? 0 : newlyReplaced?.includes(revision) ? appearance : 1;
    const isEarly = revision?.timing === "early";
    const badge =
      replacement > 0 || isEarly
        ? renderBadge(text, width, height, color.background, color.result, color.result, size, exact)
        : renderBadge(text, width, height, color.result, color.result, color.background, size, exact);
    return svg`<g class="pane ${revision?.timing ?? "on-time"}-result${replacement > 0 ? " replaced" : ""}"
      transform="translate(${x} ${rows.y(step + 0.5)}) scale(${step === snapshot.step ? appearance : 1})">
      ${badge}${isEarly ? nothing : renderStrikethrough(0, 0, width - 8, replacement)}</g>`;
  });
}

/** Outlines the expired window of the dropped `tuple` at `x`, `y`, and names it. */
export function renderExpiredWindow(
  context: RenderContext,
  rows: RowLayout,
  tuple: number,
  x: number,
  y: number,
): unknown {
  const { execution, snapshot, view, axis, messages } = context;
  const { timeline } = execution;
  const [from, to] = timeline.lateTuples.getExpiredWindow(tuple, snapshot.focusQuery as number);
  if (from === undefined || to === undefined || !execution.hasChips) return nothing;
  const [left, right] = [getClampedX(context, from) + 1, getClampedX(context, to) - 1];
  const bounds = formatBounds(from, to, timeline.showsDates, isSession(getFocusWindow(context)));
  // The label goes in the first interval that fits it. No interval contains the chip or the watermark.
  const watermarkX = getClampedX(context, snapshot.eventTimes.get(tuple + 1) ?? snapshot.eventTime);
  const [chipLeft, chipRight] = [x - axis.chip.width / 2, x + axis.chip.width / 2];
  const nearIntervals = [
    [chipRight, right, "start"],
    [left, chipLeft, "end"],
    [axis.x.range[0], Math.min(left, chipLeft), "end"],
    [Math.max(right, chipRight), watermarkX, "start"],
  ] as const;
  const farIntervals = [[Math.max(watermarkX, chipRight), view.width, "start"]] as const;
  const [label] = [nearIntervals, farIntervals].flatMap((intervals) =>
    [messages.hasExpired(bounds), bounds].flatMap((text) =>
      intervals
        .filter(([start, end]) => end - start >= estimateTextWidth(text) + 6)
        .map(([start, end, anchor]) =>
          renderLabel(anchor === "start" ? start + 5 : end - 5, y, text, { bold: true, fill: color.leave, anchor }),
        ),
    ),
  );
  const height = clamp(rows.pitch - 2, 20, axis.chip.height);
  return svg`<g class="expired-window" opacity=${tuple === snapshot.step - 1 ? ease(view.progress, 0.4) : 1}>
    <rect x=${left} y=${y - height / 2} width=${Math.max(0, right - left)} height=${height} rx="5" fill=${color.background} fill-opacity="0.7" stroke=${color.leave} stroke-dasharray="3 3" />${label}</g>`;
}

/** The line that trails the watermark by the allowed lateness. A window expires when the line reaches its end. */
export function renderExpiryLine(context: RenderContext, rows: RowLayout): SVGTemplateResult | typeof nothing {
  const { execution, snapshot, view, messages, handles } = context;
  if (snapshot.step === 0) return nothing;
  const lateness = execution.getAllowedLateness(snapshot.focusQuery as number);
  const [watermarkX, hasEnded] = [getCursorX(context), execution.timeline.isEndStep(snapshot.step)];
  const watermark = lerp(snapshot.previousEventTime, snapshot.eventTime, ease(view.progress));
  const x = hasEnded ? watermarkX : getClampedX(context, watermark - lateness);
  const points = computeStepLine(context, rows, (step) => (snapshot.eventTimes.get(step) as number) - lateness, x);
  const y = rows.bottom + LATENESS_MARGIN / 2 + 1;
  const text = messages.latenessOf(formatDuration(lateness, execution.timeline.showsDates));
  const width = estimateTextWidth(text) + 16;
  // The label ends at the line, and so leaves the length that it names visible.
  const labelX = Math.max(width / 2, x - width / 2);
  const dragHandle =
    view.controls.has("lateness") && handles?.renderLatenessHandle(context, lateness, x, [-width / 2, -13, width, 26]);
  const indicator = svg`<g class="lateness"><path d="M${x} ${y}H${watermarkX}m0 -5v10" stroke=${color.result} stroke-width="2" stroke-linecap="round" fill="none" />
    <g transform="translate(${labelX} ${y})">${renderBadge(text, width, 21, color.background, color.result, color.result)}${dragHandle || nothing}</g></g>`;
  return svg`<path class="expiry" d="M${points.join("L") || `${x} ${y}`}V${hasEnded ? rows.bottom : y}" fill="none" stroke=${color.result} stroke-width="1.5" stroke-dasharray="5 3" stroke-linejoin="round" />
    ${hasEnded ? nothing : indicator}`;
}
