// The algorithm's operation counts, in total and per arrival, compared with rescanning the window.

import { max, range } from "d3-array";
import { svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { formatCompact, formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { RenderContext } from "./context.js";

const MAX_CHART_ARRIVALS = 48;

export function renderCounters(
  { trace, step, completedCount, resultStep, messages }: RenderContext,
  width: number,
): Drawing {
  const size = 26;
  const maxCountText = formatCount(trace.countRescanOperations(trace.values.length));
  const format = estimateTextWidth(maxCountText, size) > width / 2 - 8 ? formatCompact : formatCount;
  const renderCounter = (name: string, x: number, count: number, labelText: string, fill: string) =>
    svg`<g class=${name}>${renderLabel(x, 14, format(count), { size, bold: true, fill })}${renderLabel(x, 38, labelText, { fill })}</g>`;
  const body = svg`${renderCounter("operations", 0, trace.countOperations(step - 1) + completedCount, messages.operations, color.window)}
    ${renderCounter("rescan", width / 2, trace.countRescanOperations(resultStep), messages.rescan, color.muted)}`;
  return { height: 46, body };
}

/** A bar for the cost of each arrival, drawn over a bar for the cost of a rescan. */
export function renderCostChart(
  { trace, step, completedCount, messages }: RenderContext,
  width: number,
  height: number,
): Drawing {
  const slotCount = Math.max(1, Math.min(trace.values.length, MAX_CHART_ARRIVALS));
  const first = Math.max(0, step - slotCount);
  const maxCost = Math.max(trace.width, max(trace.costs.slice(first, first + slotCount)) ?? 0);
  const scaleWidth = estimateTextWidth(formatCount(maxCost)) + 6;
  const [pitch, baselineY] = [(width - scaleWidth) / slotCount, height - 20];
  const getY = (cost: number) => baselineY - (cost / maxCost) * (baselineY - 7);
  const renderBars = (getCost: (tuple: number) => number, fill: string) => {
    const strokes = range(first, step).map(
      (tuple) => `M${(tuple - first + 0.5) * pitch} ${baselineY}V${getY(getCost(tuple))}`,
    );
    return svg`<path d=${strokes.join("")} stroke=${fill} stroke-width=${Math.min(pitch * 0.76, pitch - 1)} />`;
  };
  const rescanY = getY(trace.width);
  const body = svg`<g class="chart">${renderBars((tuple) => Math.min(tuple + 1, trace.width), color.line)}
    ${renderBars((tuple) => (tuple === step - 1 ? completedCount : (trace.costs.get(tuple) as number)), color.window)}
    <path d="M0 ${baselineY}H${width - scaleWidth}" stroke=${color.line} />
    <path d="M0 ${rescanY}H${width - scaleWidth}" stroke=${color.muted} stroke-opacity="0.6" stroke-dasharray="3 3" />
    ${renderLabel(width, rescanY, formatCount(trace.width), { anchor: "end", fill: color.muted })}
    ${renderLabel(0, height - 8, messages.chart, { fill: color.muted })}</g>`;
  return { height, body };
}
