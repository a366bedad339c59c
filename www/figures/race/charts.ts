// Time and moves per arrival against the width, on logarithmic axes.

import { range } from "d3-array";
import { type SVGTemplateResult, svg } from "lit";
import type { Drawing } from "../../draw/drawing.js";
import { formatCompact, formatCount } from "../../draw/format.js";
import { color } from "../../draw/palette.js";
import {
  buildPolylinePath,
  createLogScale,
  type Interval,
  renderBottomAxis,
  renderLeftAxis,
  type Scale,
} from "../../draw/scale.js";
import { estimateTextWidth, renderLabel } from "../../draw/text.js";
import type { Model } from "../../lib/windows.js";
import { MODELS } from "../models/views/render-context.js";
import { type Result, WIDTHS } from "./job.js";
import type { en } from "./locales/en.js";

const MARGIN_LEFT = 54;
const MARGIN_TOP = 50;
/** Under the plot come the axis with its name, and the row of ratios. */
export const AXIS_HEIGHT = 44;
export const RATIO_ROW_HEIGHT = 46;

type MoveCounts = { width: number } & Record<Model, { moves: number; arrivals: number }>;

export interface ChartOptions<Row = Result> {
  results: Row[];
  /** Where the plot ends. */
  bottom: number;
  /** The smallest font size. */
  fontSize: number;
  messages: typeof en;
}

export function formatTime(nanoseconds: number): string {
  const rounded = Number(nanoseconds.toPrecision(2));
  const unit = rounded >= 1e6 ? 2 : rounded >= 1e3 ? 1 : 0;
  return `${rounded / 1000 ** unit}\u00a0${["ns", "µs", "ms"][unit]}`;
}

/** The vector's time over the ring's, to the two digits that a measurement deserves. */
export function computeTimeRatio({ vector, circular }: Result): number {
  return Number((vector.median / circular.median).toPrecision(2));
}

function getPowersOfTen([low, high]: Interval): number[] {
  return range(Math.round(Math.log10(low)), Math.round(Math.log10(high)) + 1).map((power) => 10 ** power);
}

/** The vector has square marks and the ring round ones, so that they differ in greyscale too. */
function renderSeriesLine(model: Model, points: Interval[], name: string): SVGTemplateResult {
  const renderMarkers = (
    positions: Interval[],
  ) => svg`<path class="marks" d=${positions.map(([x, y]) => `M${x} ${y}h0.01`).join("")}
    stroke-width=${model === "vector" ? 7 : 8} stroke-linecap=${model === "vector" ? "square" : "round"} />`;
  const legendY = MARGIN_TOP + 14 + 19 * MODELS.indexOf(model);
  return svg`<rect x=${MARGIN_LEFT + 4} y=${legendY - 9.5} width=${26 + 1.1 * estimateTextWidth(name)} height="19" fill=${color.background} />
    <g stroke=${color[model]} fill="none">${renderMarkers([[MARGIN_LEFT + 14, legendY]])}
    <g class=${model}><path d=${buildPolylinePath(points)} stroke-width="2" />${renderMarkers(points)}</g></g>
    ${renderLabel(MARGIN_LEFT + 25, legendY, name, { bold: true, fill: color[model] })}`;
}

function renderAxes(
  title: string,
  width: number,
  { bottom, fontSize, messages }: ChartOptions<unknown>,
): [Scale, number[], SVGTemplateResult] {
  const x = createLogScale([2.6, 1.3 * 2 ** 20], [MARGIN_LEFT, width - 14]);
  const ticks = WIDTHS.filter((_, index) => width > 560 || index % 3 === 0);
  const formatWidth = (value: number) => (value >= 2 ** 20 ? "2²⁰" : formatCount(value));
  const body = svg`${renderLabel(0, 9, title, { size: 15, bold: true })}
    ${renderLabel(0, 28, messages.logarithmic, { size: fontSize, fill: color.muted })}${renderBottomAxis(x, bottom, ticks, formatWidth, fontSize)}
    ${renderLabel((MARGIN_LEFT + width) / 2, bottom + 34, messages.width, { size: fontSize, anchor: "middle", fill: color.muted })}`;
  return [x, ticks, body];
}

export function renderTimeChart(chart: ChartOptions, width: number): Drawing {
  const { results, bottom, fontSize, messages } = chart;
  const [x, ticks, frame] = renderAxes(messages.time, width, chart);
  const logs = results
    .flatMap((result) => MODELS.flatMap((model) => [result[model].fastest, result[model].slowest]))
    .map(Math.log10);
  const domain: Interval = [10 ** Math.floor(Math.min(0, ...logs)), 10 ** Math.ceil(Math.max(6, ...logs))];
  const y = createLogScale(domain, [bottom, MARGIN_TOP]);
  const renderSeries = (model: Model) => {
    const getPoints = (time: "median" | "fastest" | "slowest") =>
      results.map((result): Interval => [x(result.width), y(result[model][time])]);
    const band = buildPolylinePath([...getPoints("fastest"), ...getPoints("slowest").reverse()]);
    return svg`<path class="spread" d=${band} fill=${color[model]} fill-opacity="0.22" />
      ${renderSeriesLine(model, getPoints("median"), messages[model])}`;
  };
  const ratios = results
    .filter((result) => ticks.includes(result.width))
    .map((result) => {
      const ratioText = `${formatCompact(computeTimeRatio(result))}×`;
      const labelX = Math.min(x(result.width), width - 0.55 * estimateTextWidth(ratioText, fontSize) - 6);
      return renderLabel(labelX, bottom + AXIS_HEIGHT + 34, ratioText, {
        anchor: "middle",
        bold: true,
        size: fontSize,
      });
    });
  const body = svg`<g class="time">${renderLeftAxis(y, x.range, getPowersOfTen(domain), formatTime, fontSize)}${frame}${MODELS.map(renderSeries)}
    <rect y=${bottom + AXIS_HEIGHT + 2} width=${width} height=${RATIO_ROW_HEIGHT - 2} rx="8" fill=${color.surface} />
    ${renderLabel(10, bottom + AXIS_HEIGHT + 15, messages.ratio, { size: fontSize, fill: color.muted })}${ratios}</g>`;
  return { height: bottom + AXIS_HEIGHT + RATIO_ROW_HEIGHT, body };
}

export function renderMovesChart(chart: ChartOptions<MoveCounts>, width: number): Drawing {
  const { results, bottom, fontSize, messages } = chart;
  const [x, , frame] = renderAxes(messages.moves, width, chart);
  // A logarithmic axis has no zero, so that gets the baseline, a step below 1.
  const y = createLogScale([0.1, 1e7], [bottom, MARGIN_TOP]);
  const renderSeries = (model: Model) => {
    const toPoint = ({ width, [model]: { moves, arrivals } }: MoveCounts): Interval => [
      x(width),
      y(moves / arrivals || 0.1),
    ];
    return renderSeriesLine(model, results.map(toPoint), messages[model]);
  };
  const formatMoveCount = (count: number) => (count < 1 ? "0" : formatCompact(count));
  const body = svg`<g class="moves">${renderLeftAxis(y, x.range, getPowersOfTen([0.1, 1e7]), formatMoveCount, fontSize)}${frame}${MODELS.map(renderSeries)}</g>`;
  return { height: bottom + AXIS_HEIGHT, body };
}
