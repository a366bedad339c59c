// The counters above the arrival panel.

import { mean, range, sum } from "d3-array";
import { svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel, renderParagraph } from "../../../draw/text.js";
import { COUNTED_TINT } from "../labels.js";
import type { RenderContext } from "../render-context.js";
import { getReleaseStep, getTupleStatus } from "../tuple-status.js";
import type { WindowHistory, WindowState } from "../window-history.js";
import { showsLateness, showsSlack } from "./arrival-rows.js";
import { BUFFERED_TINT, LATE_TINT } from "./chip.js";

/** The number of tuples in each status, and the mean number of arrivals that a counted tuple waited for. */
export function renderTupleCounters({ execution: { timeline }, snapshot, view, messages }: RenderContext): Drawing {
  const arrivedCount = Math.min(snapshot.step, timeline.length);
  const lateCount = timeline.lateTuples.count(snapshot.step);
  const recentTuples = range(Math.max(timeline.countBefore(snapshot.eventTime), 0), arrivedCount);
  const bufferedCount = recentTuples.filter((tuple) => getTupleStatus(timeline, snapshot, tuple) === "held").length;
  const waitDurations = [...snapshot.eventTimes.keys()].flatMap((step) => {
    const releaseStep = getReleaseStep(timeline, snapshot, step - 1);
    return releaseStep === undefined ? [] : releaseStep - step;
  });
  const renderSwatch = (fill: string, stroke: string) =>
    svg`<rect y="-7" width="14" height="14" rx="4" fill=${fill} stroke=${stroke} />`;
  const waitIcon = svg`<path d="M7 -6V5" stroke=${color.window} stroke-width="3" stroke-linecap="round" /><circle cx="7" cy="5" r="3.5" fill=${color.window} />`;
  const coversAllSteps = snapshot.step === 0 || snapshot.eventTimes.has(1);
  const items = [
    [
      "counted",
      renderSwatch(COUNTED_TINT, color.muted),
      formatCount(arrivedCount - lateCount - bufferedCount),
      messages.counted,
      color.ink,
    ],
    ["held-back", renderSwatch(BUFFERED_TINT, color.muted), formatCount(bufferedCount), messages.heldBack, color.ink],
    [
      "late",
      renderSwatch(LATE_TINT, color.leave),
      formatCount(lateCount),
      messages.late,
      lateCount > 0 ? color.leave : color.ink,
    ],
    [
      "wait",
      waitIcon,
      mean(waitDurations)?.toFixed(1) ?? "–",
      coversAllSteps ? messages.meanWait : messages.recentWait,
      color.ink,
    ],
  ] as const;
  const size = view.width < 400 ? 17 : 22;
  // Reserve the width of the largest possible count, so that the layout is the same at every step.
  const countWidth = estimateTextWidth(formatCount(timeline.isLive ? 1e6 : timeline.length), size) * 1.1;
  const waitLabelWidth =
    estimateTextWidth(messages.inArrivals(messages.recentWait)) + estimateTextWidth("0.0", size) + 30;
  const isOneLine = view.width >= 3 * (countWidth + 102) + waitLabelWidth;
  const columnCount = isOneLine || view.width / 4 > countWidth + 26 ? 4 : 2;
  const pitch = isOneLine ? Math.min(190, (view.width - waitLabelWidth) / 3) : view.width / columnCount;
  const body = items.map(([name, mark, value, caption, fill], index) => {
    const captionText = name === "wait" && (isOneLine || pitch > 150) ? messages.inArrivals(caption) : caption;
    const captionX = 26 + estimateTextWidth(value, size) * 1.1;
    return translate(
      (index % columnCount) * pitch,
      12 + Math.floor(index / columnCount) * 42,
      svg`<g class="tally ${name}">${mark}${renderLabel(20, 0, value, { size, bold: true, fill })}
        ${renderLabel(isOneLine ? captionX : 0, isOneLine ? 2 : 20, captionText, { fill: color.muted })}</g>`,
    );
  });
  return { height: isOneLine ? 24 : (4 / columnCount) * 42, body: svg`${body}` };
}

/** Counts the distinct tuples in open windows. A large window lists only some of its tuples. */
function countWaitingTuples(windows: WindowState[]): number {
  const openWindows = windows.filter(({ state }) => state === "open");
  const unlistedCount = sum(openWindows, ({ size, tuples }) => size - tuples.length);
  return new Set(openWindows.flatMap(({ tuples }) => tuples)).size + unlistedCount;
}

/** The completeness, delay and state of the focus query, which judges lateness by window. */
export function renderTradeoffCounters(context: RenderContext, { windowsByStep }: WindowHistory): Drawing {
  const { execution, snapshot, view, messages } = context;
  const { timeline, input } = execution;
  const query = snapshot.focusQuery as number;
  const countArrivals = (step: number) => Math.min(step, timeline.length);
  const countAccepted = (step: number) => countArrivals(step) - timeline.lateTuples.count(step, query);
  const [[firstStep] = [0], ...laterSteps] = windowsByStep;
  const [arrivedCount, acceptedCount] = [countArrivals(snapshot.step), countAccepted(snapshot.step)];
  // Little's law: the total wait is the number of waiting tuples, summed over the steps.
  const totalWait = sum(windowsByStep, ([step, windows]) => (step < snapshot.step ? countWaitingTuples(windows) : 0));
  const meanWait =
    (input.queries[query]?.emit === "changes" ? 0 : totalWait) / (acceptedCount - countAccepted(firstStep));
  const meanWindowCount = mean(laterSteps, ([step, windows]) =>
    timeline.isEndStep(step) ? undefined : windows.length,
  );
  const formatMean = (value = Number.NaN) => (Number.isFinite(value) ? value.toFixed(1) : "–");
  const counters = [
    {
      name: "completeness",
      value: formatCount(acceptedCount),
      unit: messages.countedOf(formatCount(arrivedCount)),
      fill: acceptedCount < arrivedCount ? color.leave : color.enter,
    },
    { name: "delay", value: formatMean(meanWait), unit: messages.arrivalsWaited, fill: color.window },
    { name: "state", value: formatMean(meanWindowCount), unit: messages.windowsHeld, fill: color.result },
  ] as const;
  const count = showsLateness(context) ? 3 : showsSlack(context) ? 2 : 1;
  const pitch = Math.min(view.width / count, 290);
  // A slide has no height for the titles.
  const titleHeight = view.height === undefined || pitch < 225 ? 18 : 0;
  let height = titleHeight + 26;
  const body = counters.slice(0, count).map(({ name, value, unit, fill }, index) => {
    const paragraph = pitch < 225 && renderParagraph(0, 42, pitch - 4, unit, { size: 12, fill: color.muted });
    if (paragraph) height = Math.max(height, 42 + paragraph.height);
    const unitLabel = paragraph
      ? paragraph.body
      : renderLabel(estimateTextWidth(value, 22) * 1.1 + 6, titleHeight + 14, unit, { fill: color.muted });
    return translate(
      index * pitch,
      0,
      svg`<g class="tally ${name}">${renderLabel(0, 7, titleHeight ? messages[name] : "", { bold: true, size: pitch < 120 ? 11.5 : 13 })}
        ${renderLabel(0, titleHeight + 11, value, { size: 22, bold: true, fill })} ${unitLabel}</g>`,
    );
  });
  return { height, body: svg`${body}` };
}
