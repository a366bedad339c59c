// The arrival panel: event time on the x axis, arrival order on the y axis, and the watermark as a step line.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, layoutColumns, stackDrawings, translate } from "../../../draw/drawing.js";
import { formatCount } from "../../../draw/format.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { createAxis } from "../axis.js";
import { formatDuration, formatQueryName, joinWithDots } from "../format.js";
import type { RenderContext } from "../render-context.js";
import { isPeriodic } from "../snapshot.js";
import { getReleaseStep, getTupleStatus } from "../tuple-status.js";
import type { WindowHistory } from "../window-history.js";
import { renderTradeoffCounters, renderTupleCounters } from "./arrival-counters.js";
import {
  BOTTOM_MARGIN,
  computeRowLayout,
  computeStepLine,
  LATENESS_MARGIN,
  type RowLayout,
  showsLateness,
  showsSlack,
  TOP_MARGIN,
} from "./arrival-rows.js";
import {
  getDropBoundary,
  hasOverlappingWindows,
  RESULT_MARK,
  renderExpiredWindow,
  renderExpiryLine,
  renderResults,
  renderWindowColumns,
} from "./arrival-windows.js";
import { BUFFERED_TINT } from "./chip.js";
import { createWindowEntry, type KeyEntry, measureKey, renderKey } from "./key.js";
import { renderReportMarker } from "./stream.js";
import { getCursorX, renderEventTimeAxis } from "./time-axis.js";
import { createDragHandleRenderer, renderTuples } from "./tuples.js";

const LATE_REGION_OPACITY = 0.08;

/** The history of the focus query, if it judges lateness by window. */
function getFocusHistory({ snapshot: { queries, focusQuery } }: RenderContext): WindowHistory | undefined {
  return focusQuery === undefined ? undefined : queries[focusQuery]?.history;
}

/** The watermark line, the region in which tuples are dropped, and any region in which they are buffered. */
function renderWatermark(context: RenderContext, rows: RowLayout, bottomY: number): SVGTemplateResult | typeof nothing {
  const { execution, snapshot, view, axis, messages } = context;
  const { timeline } = execution;
  const { x } = axis;
  const [start, end] = x.range;
  const hasEnded = timeline.isEndStep(snapshot.step);
  const currentX = getCursorX(context);
  const maxTimeX = clamp(
    x(lerp(timeline.getMaxTime(snapshot.step - 1), timeline.getMaxTime(snapshot.step), ease(view.progress))),
    start,
    end,
  );
  const getWatermark = (step: number) => snapshot.eventTimes.get(step) as number;
  const watermarkLine = computeStepLine(context, rows, getWatermark, currentX);
  if (watermarkLine.length === 0) return nothing;
  const maxTimeLine = computeStepLine(
    context,
    rows,
    (step) => Math.max(timeline.getMaxTime(step), getWatermark(step)),
    Math.max(maxTimeX, currentX),
  );
  const top = rows.y(rows.steps.find((step) => snapshot.eventTimes.has(step)) as number);
  const currentY = rows.y(snapshot.step + 0.5);
  const history = getFocusHistory(context);
  const getBoundary = (step: number) =>
    getDropBoundary(context, history as WindowHistory, snapshot.eventTimes.has(step) ? step : snapshot.step);
  const boundaryLine = history
    ? computeStepLine(
        context,
        rows,
        getBoundary,
        hasEnded
          ? currentX
          : clamp(
              x(lerp(getBoundary(snapshot.step - 1), getBoundary(snapshot.step), ease(view.progress, 0.3))),
              start,
              end,
            ),
      )
    : watermarkLine;
  const name = messages.slackOf(formatDuration(execution.statistics.slack, timeline.showsDates));
  const [y, labelWidth] = [bottomY - BOTTOM_MARGIN / 2, estimateTextWidth(name) * 1.05 + 12];
  const [labelX, anchor] =
    maxTimeX + labelWidth <= view.width ? ([maxTimeX + 8, "start"] as const) : ([currentX - 8, "end"] as const);
  const slackIndicator = svg`<g class="slack"><path d="M${currentX} ${y}H${maxTimeX}m0 -5v10" stroke=${color.window} stroke-width="2" stroke-linecap="round" fill="none" />
    ${renderLabel(labelX, y, name, { bold: true, fill: color.window, anchor })}</g>`;
  const bufferedRegion = svg`<path d="M${watermarkLine.join("L")}V${bottomY}H${Math.max(maxTimeX, currentX)}L${maxTimeLine.toReversed().join("L")}z" fill=${BUFFERED_TINT} fill-opacity="0.4" />`;
  return svg`<path d="M${start} ${top}L${boundaryLine.join("L")}V${bottomY}H${start}z" fill=${color.leave} fill-opacity=${LATE_REGION_OPACITY} />
    ${history ? renderWindowColumns(context, rows, history) : bufferedRegion}
    <path class="watermark" d="M${watermarkLine.join("L")}" fill="none" stroke=${color.ink} stroke-width="2.25" stroke-linejoin="round" stroke-linecap="round" />
    <path d="M${currentX} ${currentY}V${bottomY}" stroke=${color.ink} stroke-width="1.5" stroke-dasharray="3 4" />
    ${hasEnded || snapshot.step > timeline.length || !showsSlack(context) ? nothing : slackIndicator}`;
}

/**
 * A vertical line over the steps that `tuple` was buffered for or, if it is late, a horizontal line to the watermark.
 */
function renderDelayLine(context: RenderContext, rows: RowLayout, tuple: number, x: number, y: number): unknown {
  const { execution, snapshot, view, axis, messages } = context;
  const status = getTupleStatus(execution.timeline, snapshot, tuple);
  if (getFocusHistory(context)) return status === "late" ? renderExpiredWindow(context, rows, tuple, x, y) : nothing;
  const strokeWidth = execution.hasChips ? 3 : 1;
  if (status === "late") {
    const watermarkX = clamp(axis.x(snapshot.eventTimes.get(tuple + 1) ?? snapshot.eventTime), ...axis.x.range);
    const labelX = x - axis.chip.width / 2 - 8;
    const labelFits = execution.hasChips && labelX - estimateTextWidth(messages.late) > axis.x.range[0];
    return svg`<path d="M${x} ${y}H${watermarkX}" stroke=${color.leave} stroke-width=${strokeWidth * 0.6} stroke-dasharray="2 3" />
      ${labelFits ? renderLabel(labelX, y, messages.late, { bold: true, fill: color.leave, anchor: "end" }) : nothing}`;
  }
  const releaseStep = getReleaseStep(execution.timeline, snapshot, tuple);
  if (status === "future" || (status === "counted" && (releaseStep ?? 0) <= tuple + 1)) return nothing;
  const end = Math.max(
    y,
    rows.y(Math.min(releaseStep === undefined ? Infinity : releaseStep + 0.5, snapshot.step + ease(view.progress))),
  );
  return svg`<g class="wait"><path d="M${x} ${y}V${end}" stroke=${color.window} stroke-width=${strokeWidth} stroke-linecap="round" />
    ${releaseStep !== undefined && execution.hasChips ? svg`<circle cx=${x} cy=${end} r="4" fill=${color.window} />` : nothing}</g>`;
}

/** A marker at each step where the watermark passes a window's end, which triggers that window's report. */
function renderReportMarkers({ snapshot, axis: { x }, view }: RenderContext, rows: RowLayout): SVGTemplateResult[] {
  return snapshot.queries
    .flatMap(({ windows, reports: queryReports }) =>
      windows.some(isPeriodic) && windows[0]?.kind !== "rows" ? queryReports.slice(-40) : [],
    )
    .filter(
      ({ step, time }) =>
        rows.steps.includes(step) && toTimestamp(time) >= x.domain[0] && toTimestamp(time) <= x.domain[1],
    )
    .filter(
      ({ step }) =>
        (view.panels.has("windows") || snapshot.focusQuery !== undefined) &&
        (step < snapshot.step || view.progress > 0.45),
    )
    .map(({ step, time }) => renderReportMarker(x(toTimestamp(time)), rows.y(step + 0.5), true));
}

/** `titleKey` is drawn between the titles of the axes. */
function renderPlot(context: RenderContext, titleKey: KeyEntry[] = []): Drawing {
  const { execution, snapshot, view, axis, messages, handles } = context;
  const { timeline } = execution;
  const rows = computeRowLayout(context);
  const [start, end] = axis.x.range;
  const positions = rows.steps
    .filter(
      (step) =>
        step <= timeline.length && (step <= snapshot.step || timeline.getTime(step - 1) <= axis.visibleDomain[1]),
    )
    .map((step): [number, { x: number; y: number }] => [
      step - 1,
      { x: clamp(axis.x(timeline.getTime(step - 1)), start + 4, end), y: rows.y(step + 0.5) },
    ]);
  const isOnAxis = ([tuple]: [number, unknown]) => timeline.getTime(tuple) >= axis.x.domain[0];
  const arrowheads = positions
    .filter((position) => !isOnAxis(position))
    .map(([tuple, { y }]) => {
      const fill = getTupleStatus(timeline, snapshot, tuple) === "late" ? color.leave : color.muted;
      const halfHeight = Math.min(6, rows.pitch / 2);
      return svg`<path class="off-axis" d="M${start + 2} ${y}l${3 * halfHeight} ${-halfHeight}v${2 * halfHeight}z" fill=${fill} />`;
    });
  const visiblePositions = positions.filter(isOnAxis);
  const labelInterval = execution.hasChips ? (rows.pitch < 15 ? 2 : 1) : 10;
  const stepLabels = rows.steps
    .filter((step) => step % labelInterval === 0 && (execution.hasChips || estimateTextWidth(String(step)) < start))
    .map((step) => {
      const style = {
        anchor: "end",
        bold: step === snapshot.step,
        fill: step === snapshot.step ? color.ink : color.muted,
      } as const;
      const name = timeline.isEndStep(step) ? messages.ended : step > timeline.length ? "" : step;
      return renderLabel(start - 6, rows.y(step + 0.5), name, style);
    });
  const highlightsCurrentRow = rows.steps.includes(snapshot.step) && execution.hasChips;
  const renderDragHandle = createDragHandleRenderer(
    context,
    visiblePositions.map(([tuple]) => tuple),
  );
  // With a fixed height, the windows panel below draws the time axis for both panels.
  const isAxisShared = view.height !== undefined && view.panels.has("windows");
  const axisDrawing = isAxisShared ? { height: 0, body: svg`` } : renderEventTimeAxis(context);
  const bottomY = rows.bottom + BOTTOM_MARGIN + (showsLateness(context) ? LATENESS_MARGIN : 0);
  const printsResults = snapshot.focusQuery !== undefined && execution.hasChips && !hasOverlappingWindows(context);
  const plot = svg`<g class="panel arrival">${renderLabel(0, 8, messages.arrivalOrder, { fill: color.muted })}
    ${renderLabel(view.width, 8, messages.eventTime, { fill: color.muted, anchor: "end" })}
    ${translate((view.width - measureKey(titleKey)) / 2 - 12, 0, renderKey(titleKey).body)}
    ${highlightsCurrentRow ? svg`<rect x=${start} y=${rows.y(snapshot.step)} width=${end - start} height=${rows.pitch} fill=${color.surface} />` : nothing}
    <path d="M${start} ${TOP_MARGIN}V${bottomY}" stroke=${color.line} />${stepLabels}${renderWatermark(context, rows, bottomY)}
    ${showsLateness(context) ? renderExpiryLine(context, rows) : nothing}
    ${positions.map(([tuple, { x, y }]) => renderDelayLine(context, rows, tuple, handles?.getDraggedTupleX(tuple) ?? x, y))}${(printsResults ? renderResults : renderReportMarkers)(context, rows)}
    ${arrowheads}${renderTuples(context, visiblePositions, () => "held", renderDragHandle)}${translate(0, bottomY, axisDrawing.body)}</g>`;
  return { height: bottomY + axisDrawing.height, body: plot };
}

function listKeyEntries(context: RenderContext): KeyEntry[] {
  const { execution, messages } = context;
  const watermark: KeyEntry = [
    svg`<path d="M2 -7v7h13v7" fill="none" stroke=${color.ink} stroke-width="2" stroke-linejoin="round" />`,
    messages.watermark,
  ];
  const tooLate: KeyEntry = [
    svg`<rect y="-6" width="18" height="12" fill=${color.leave} fill-opacity=${2 * LATE_REGION_OPACITY} />`,
    messages.tooLate,
  ];
  if (!getFocusHistory(context)) return [watermark, tooLate];
  const resultMark =
    execution.hasChips && !hasOverlappingWindows(context) ? RESULT_MARK : renderReportMarker(9, 0, true);
  return [
    watermark,
    createWindowEntry("open", messages),
    [resultMark, messages.resultKey],
    ...(showsLateness(context) ? [createWindowEntry("retained", messages)] : []),
    tooLate,
  ];
}

/** Draws a plot for each of `queries`, which differ in how they judge lateness. */
function renderComparison(context: RenderContext, queries: number[]): Drawing {
  const { execution, snapshot, view, messages, handles } = context;
  const createRenderer = (focusQuery: number) => (width: number) => {
    const plotView = { ...view, width };
    const axis = createAxis(execution, plotView, handles?.frozenDomain);
    const rule = snapshot.queries[focusQuery]?.history ? messages.byWindow : messages.byTuple;
    const droppedCount = execution.timeline.lateTuples.count(snapshot.step, focusQuery);
    const heading = svg`${renderLabel(0, 8, joinWithDots(formatQueryName(focusQuery, snapshot.queries.length), rule), { bold: true })}
      <g class="tally dropped">${renderLabel(width, 8, messages.droppedCount(formatCount(droppedCount)), { bold: true, anchor: "end", fill: droppedCount > 0 ? color.leave : color.muted })}</g>
      <path d="M0 20H${width}" stroke=${color.line} />`;
    return stackDrawings(
      [
        { height: 20, body: heading },
        renderPlot({ ...context, view: plotView, axis, snapshot: { ...snapshot, focusQuery } }),
      ],
      6,
    );
  };
  // Other panels with a time axis must stay aligned with the plots.
  const sharesAxis = ["windows", "stream", "chart"].some((name) => view.panels.has(name));
  return layoutColumns(view.width, sharesAxis ? Infinity : 300, queries.map(createRenderer), 24);
}

export function renderArrivalPanel(context: RenderContext): Drawing {
  const { snapshot, view, messages } = context;
  const [history, entries] = [getFocusHistory(context), listKeyEntries(context)];
  const byTupleQuery = snapshot.queries.findIndex((query) => !query.history);
  if (history && byTupleQuery >= 0) {
    const queries = [byTupleQuery, snapshot.focusQuery as number].sort((a, b) => a - b);
    return stackDrawings([renderComparison(context, queries), renderKey(entries, view.width)], 10);
  }
  const counters = history ? renderTradeoffCounters(context, history) : renderTupleCounters(context);
  const fitsTitleRow = (key: KeyEntry[]) =>
    measureKey(key) + estimateTextWidth(messages.arrivalOrder + messages.eventTime) + 24 <= view.width;
  if (fitsTitleRow(entries)) return stackDrawings([counters, renderPlot(context, entries)], 8);
  if (history) return stackDrawings([counters, renderKey(entries, view.width), renderPlot(context)], 8);
  // The counters already name the colour of late tuples.
  return stackDrawings(
    [counters, renderPlot(context, fitsTitleRow(entries.slice(0, 1)) ? entries.slice(0, 1) : [])],
    8,
  );
}
