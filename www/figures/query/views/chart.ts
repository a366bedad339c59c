// Charts of the reported values, on the stream's time axis.

import { extent } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, stackDrawings } from "../../../draw/drawing.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { computeTicks, createLinearScale, type Interval, roundInterval, type Scale } from "../../../draw/scale.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { getExactText, ValueFormatter } from "../../../draw/value.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { getValueFontSize } from "../axis.js";
import { appendUnit, formatQueryName, formatValue, isPlottable, joinWithDots } from "../format.js";
import type { QueryStatistics } from "../layout-statistics.js";
import { memoize } from "../memo.js";
import type { RenderContext } from "../render-context.js";
import { formatSeriesName, getPlotGroups, MAX_SERIES, type Plot } from "../series.js";
import { isPeriodic, listLatestReports, type QuerySnapshot } from "../snapshot.js";
import { renderTickLabels } from "./cell.js";
import { renderDots } from "./dots.js";
import {
  countLegendLines,
  getLineStyle,
  type LegendEntry,
  type LineStyle,
  renderLegend,
  renderLine,
} from "./legend.js";
import { renderTimeAxis } from "./time-axis.js";

const MAX_POINTS = 600;

interface Series {
  name: string;
  key: string;
  column: number;
  /** True if the series has at most one value per report. Otherwise it is drawn as a scatter plot. */
  isLine: boolean;
  points: { time: number; value: number; step: number; report: number }[];
}

function getSeries({ snapshot }: RenderContext, plot: Plot): Series[] {
  return memoize(snapshot, "series", [plot.query], () => {
    const seriesById = new Map<string, Series>();
    listLatestReports(snapshot.queries[plot.query] as QuerySnapshot).forEach(({ time, rows, step }, report) => {
      for (const row of rows) {
        const key = plot.keys.map((column) => formatValue(row[column])).join(", ");
        plot.columns.forEach((name, column) => {
          const id = formatSeriesName(plot, key, name);
          const series = seriesById.get(id) ?? { name: id, key, column, isLine: true, points: [] };
          const value = row[name];
          seriesById.set(id, series);
          if (!isPlottable(value)) return;
          if (series.points.at(-1)?.report === report) series.isLine = false;
          series.points.push({ time: toTimestamp(time), value, step, report });
        });
      }
    });
    return [...seriesById.values()].sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : a.column - b.column));
  });
}

function renderSeries(
  { execution, snapshot, view, axis: { x } }: RenderContext,
  { points, isLine }: Series,
  lineStyle: LineStyle,
  y: Scale,
): SVGTemplateResult {
  const progress = ease(view.progress, 0.3);
  const previousPoint = isLine ? points.findLast(({ step }) => step < snapshot.step) : undefined;
  const screenPoints = points.map(({ time, value, step, report }, position) => {
    const from = (step === snapshot.step && previousPoint) || { time, value };
    const isJoined = points[position - 1]?.report === report - 1;
    return {
      x: x(lerp(from.time, time, progress)),
      y: y(lerp(from.value, value, progress)),
      isJoined,
      isNew: step === snapshot.step,
    };
  });
  const visiblePoints = screenPoints.filter((point) => point.x >= x.range[0] && point.x <= x.range[1]);
  const start = Math.max(
    0,
    screenPoints.findLastIndex((point) => point.x < x.range[0]),
  );
  // A result is valid until the next report, so the series is drawn as a step line.
  const d = (isLine ? screenPoints.slice(start) : []).map((point, position) => {
    const [px, py] = [clamp(point.x, ...x.range).toFixed(1), point.y.toFixed(1)];
    return position && point.isJoined ? `H${px}${point.x > x.range[1] ? "" : `V${py}`}` : `M${px} ${py}`;
  });
  const isDense = visiblePoints.length > (execution.isSmall ? 120 : 20);
  const marks = !isDense ? visiblePoints : isLine ? visiblePoints.slice(-1) : [];
  const fill = lineStyle.tint ?? lineStyle.stroke;
  return svg`<g class="series">${isDense && !isLine ? renderDots(visiblePoints.slice(-MAX_POINTS), fill, 4) : nothing}${renderLine(d.join(""), lineStyle)}
    ${marks.map((point) => svg`<circle cx=${point.x} cy=${point.y} r=${point.isNew ? 5 : lineStyle.tint ? 3.5 : 2.5} fill=${fill} stroke=${lineStyle.stroke} />`)}</g>`;
}

/** The values of a periodic query as labels at their report times. Of two labels that overlap, the newer is drawn. */
function renderValueLabels(
  { snapshot, view, axis: { x } }: RenderContext,
  name: string,
  series: Series | undefined,
  lineStyle: LineStyle,
): Drawing {
  const size = getValueFontSize(view);
  let leftmostX = view.width + 4;
  const formatter = new ValueFormatter(series?.points.map(({ value }) => value) ?? []);
  const values = (series?.points ?? []).toReversed().flatMap(({ time, value, step }) => {
    const text = formatter.format(value, 9);
    const halfWidth = estimateTextWidth(text, size) * 0.55 + 5;
    const position = Math.min(x(time), view.width - halfWidth);
    if (x(time) > x.range[1] || position + halfWidth > leftmostX - 2 || position - halfWidth < x.range[0] - 12)
      return [];
    leftmostX = position - halfWidth;
    return svg`<g class="printed" opacity=${step === snapshot.step ? ease(view.progress, 0.4) : 1}>
      <rect x=${position - halfWidth} width=${2 * halfWidth} height=${size + 7} rx="6" fill=${lineStyle.stroke} fill-opacity="0.12" />
      ${renderLabel(position, (size + 7) / 2, text, { size, bold: true, anchor: "middle", fill: lineStyle.stroke, exact: getExactText(value, text) })}</g>`;
  });
  return {
    height: size + 7,
    body: svg`${renderLabel(0, (size + 7) / 2, name, { bold: true, fill: lineStyle.stroke })}${values}`,
  };
}

/** Returns the y scale for the value range, and its grid lines and tick labels. */
export function createValueAxis(
  [low, high]: Interval,
  height: number,
  [left, right]: Interval,
): [Scale, SVGTemplateResult] {
  const domain = low < high ? roundInterval([low, high], 5) : ([Math.min(low, 0), Math.max(high, 0) || 1] as const);
  const y = createLinearScale(domain, [height - 8, 8]);
  const values = computeTicks(y, 34);
  return [
    y,
    svg`<path d=${values.map((value) => `M${left} ${y(value)}H${right}`).join("")} stroke=${color.line} stroke-opacity="0.55" fill="none" />
      ${renderTickLabels(values, left, y)}`,
  ];
}

/** The title of a plot, or of one `column` of it: the query name, the column name and the unit. */
export function formatPlotTitle(
  { execution, messages }: RenderContext,
  { query, columns }: Plot,
  column?: string,
): string {
  const name = column ?? (columns.length > 1 ? messages.reports : (columns[0] as string));
  const unit = execution.labels.getUnit(execution.statistics.queries[query] as QueryStatistics, name);
  return joinWithDots(
    formatQueryName(query, execution.statistics.queries.length),
    appendUnit(name, unit && `(${unit})`),
  );
}

/** One chart, for one query with group keys or for several queries without. */
function renderChart(context: RenderContext, plots: Plot[], values: Interval, height: number): Drawing {
  const { execution, snapshot, view, axis, messages } = context;
  const [y, grid] = createValueAxis(values, height, axis.x.range);
  const [firstPlot] = plots as [Plot];
  const entries: LegendEntry[] = [];
  const lines: SVGTemplateResult[] = [];
  const labelRows: Drawing[] = [];
  let hiddenCount = 0;
  if (firstPlot.keys.length > 0) {
    const allSeries = getSeries(context, firstPlot);
    hiddenCount = Math.max(0, allSeries.length - MAX_SERIES);
    entries.push({ name: formatPlotTitle(context, firstPlot), fill: color.result });
    allSeries.slice(0, MAX_SERIES).forEach((series, index) => {
      const hasColumns = firstPlot.columns.length > 1;
      const lineStyle = getLineStyle(execution, hasColumns ? series.column : index, series.key, hasColumns);
      entries.push({ name: series.name, lineStyle });
      lines.push(renderSeries(context, series, lineStyle, y));
    });
  }
  const columns =
    firstPlot.keys.length > 0
      ? []
      : plots.flatMap((plot) => plot.columns.map((name, column) => ({ plot, name, column })));
  columns.forEach(({ plot, name, column }, index) => {
    const [series, lineStyle] = [
      getSeries(context, plot).find((series) => series.column === column),
      getLineStyle(execution, index),
    ];
    entries.push({
      name: formatPlotTitle(context, plot, name),
      lineStyle: columns.length > 1 ? lineStyle : undefined,
      fill: lineStyle.stroke,
    });
    if (series) lines.push(renderSeries(context, series, lineStyle, y));
    const statistics = execution.statistics.queries[plot.query] as QueryStatistics;
    if (!statistics.windows.some(isPeriodic) || statistics.maxRowCount > 1) return;
    labelRows.push(renderValueLabels(context, formatQueryName(plot.query, snapshot.queries.length), series, lineStyle));
  });
  // The set of keys changes between steps, so their legend has a fixed number of lines.
  const legendLineCount =
    firstPlot.keys.length > 0 ? (view.width < 400 ? 2 : 1) : countLegendLines(view.width, entries);
  const legendDrawing = renderLegend(view.width, entries, legendLineCount, messages.more, hiddenCount);
  return stackDrawings([legendDrawing, { height, body: svg`${grid}${lines}` }, ...labelRows], 4);
}

export function renderCharts(context: RenderContext): Drawing {
  const { execution, view, axis } = context;
  const groups = getPlotGroups(execution).map((group) => {
    const reportedValues = group.flatMap((plot) =>
      getSeries(context, plot).flatMap(({ points }) => points.map(({ value }) => value)),
    );
    const precomputedExtent =
      execution.isSmall || reportedValues.length === 0 ? group.flatMap((plot) => plot.extent) : [];
    const ungroupedPlots = group.filter(({ keys }) => keys.length === 0);
    const isOverlaid = ungroupedPlots.flatMap(({ columns }) => columns).length <= 4;
    const charts = group.filter((plot) => !isOverlaid || !ungroupedPlots.includes(plot)).map((plot) => [plot]);
    return {
      values: extent([...reportedValues, ...precomputedExtent]) as Interval,
      charts: isOverlaid && ungroupedPlots.length > 0 ? [ungroupedPlots, ...charts] : charts,
    };
  });
  const chartCount = groups.flatMap(({ charts }) => charts).length;
  const height = chartCount > 1 || view.height !== undefined ? 86 : 108;
  const charts = groups.flatMap(({ values, charts }) =>
    charts.map((plots) => renderChart(context, plots, values, height)),
  );
  const hasAxis = chartCount === 0 || ["stream", "windows", "arrival"].some((panel) => view.panels.has(panel));
  const axisDrawing = !hasAxis && renderTimeAxis(context, axis.x);
  return stackDrawings([stackDrawings(charts, 10), axisDrawing], 0);
}
