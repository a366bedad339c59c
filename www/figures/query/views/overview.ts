// The overview panel: the whole input series, with the query results overlaid.

import { extent, sum } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, stackDrawings, translate } from "../../../draw/drawing.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { buildPolylinePath, createLinearScale, type Interval, type Scale } from "../../../draw/scale.js";
import type { WindowView } from "../../../lib/engine/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import type { Box } from "../drag-controller.js";
import { appendUnit, formatQueryName, formatTime, joinWithDots } from "../format.js";
import { memoize } from "../memo.js";
import { type DownsampledSeries, Overview, type ResultSeries } from "../overview.js";
import type { RenderContext } from "../render-context.js";
import { getPlotGroups, type Plot } from "../series.js";
import { getResultExtent, isSession } from "../snapshot.js";
import { createValueAxis, formatPlotTitle } from "./chart.js";
import {
  countLegendLines,
  getLineStyle,
  type LegendEntry,
  type LineStyle,
  renderLegend,
  renderLine,
} from "./legend.js";
import { renderAxisWithCursor } from "./time-axis.js";

const SUBPLOT_GAP = 8;
/** The aggregates whose result is within the range of their input values. */
const RANGE_PRESERVING_AGGREGATES = ["avg", "mean", "min", "max", "median", "quantile", "first", "last"];

interface SubplotDrawing extends Drawing {
  /** The y range of each plot, excluding its legend. */
  plots: Interval[];
}

/** The path of `trace`: a polyline or, above two points per pixel, the area between the minima and the maxima. */
function computeTracePath(trace: DownsampledSeries, x: Scale, y: Scale): { d: string; isArea: boolean } {
  const plotWidth = x.range[1] - x.range[0];
  const isArea = trace.count > 2 * plotWidth;
  const toScreenPoint = ([time, value]: Interval): Interval => [clamp(x(time), ...x.range), y(value)];
  const points = trace.getPoints(isArea ? plotWidth / 1.5 : 2 * plotWidth);
  if (isArea) {
    const outlinePoints = [...points.map(({ high }) => high), ...points.map(({ low }) => low).reverse()];
    return { d: `${buildPolylinePath(outlinePoints.map(toScreenPoint))}z`, isArea };
  }
  const orderedPoints = points.flatMap(({ low, high }) =>
    low[1] === high[1] ? [low] : low[0] < high[0] ? [low, high] : [high, low],
  );
  return {
    d:
      orderedPoints.length === 1
        ? `${buildPolylinePath(orderedPoints.map(toScreenPoint))}m-3 0h6`
        : buildPolylinePath(orderedPoints.map(toScreenPoint)),
    isArea,
  };
}

/** Whether the plot's values are in the range of the input values, so that both can share a y scale. */
function sharesDataScale({ execution }: RenderContext, { data }: Overview, { query, columns }: Plot): boolean {
  const { description } = execution.statistics.queries[query] ?? {};
  if (!data || !description) return false;
  return columns.every((name) => {
    const column = description.columns.find((column) => column.name === name);
    const field = column ? column.field?.name : name;
    return (
      field === execution.labels.valueColumns[data.stream] &&
      RANGE_PRESERVING_AGGREGATES.includes(column?.aggregate ?? "first")
    );
  });
}

/** One plot with a single y scale, and its legend. */
function renderSubplot(
  context: RenderContext,
  overview: Overview,
  x: Scale,
  plots: Plot[],
  hasData: boolean,
  height: number,
): SubplotDrawing {
  const { execution, view, messages } = context;
  const data = hasData ? overview.data : undefined;
  const results = [...overview.results.values()].filter(({ plot }) => plots.includes(plot));
  results.sort((a, b) => a.plot.query - b.plot.query || (a.key < b.key ? -1 : a.key > b.key ? 1 : a.column - b.column));
  const traces = [...(data ? [data] : []), ...results].map(({ series }) => series).filter(({ count }) => count > 0);
  const [low = 0, high = 0] = extent(traces.flatMap((trace) => trace.extent));
  const [y, grid] = createValueAxis([low, high], height, x.range);
  const entries: LegendEntry[] = [];
  const elements: SVGTemplateResult[] = [];
  if (data) {
    const { d, isArea } = computeTracePath(data.series, x, y);
    const { name, unit } = execution.timeline.streams[data.stream] ?? {};
    const title = joinWithDots(name, appendUnit(execution.labels.valueColumns[data.stream] ?? "", unit && `(${unit})`));
    entries.push({ name: title, lineStyle: { stroke: color.muted, width: 1 } });
    elements.push(
      svg`<path class="data" d=${d} fill=${isArea ? color.muted : "none"} stroke=${color.muted} opacity=${isArea ? 0.28 : 0.6} stroke-linejoin="bevel" />`,
    );
  }
  results.forEach(({ plot, name, key, column, series }: ResultSeries, index) => {
    const baseStyle = getLineStyle(
      execution,
      key && plot.columns.length > 1 ? column : index,
      key,
      plot.columns.length > 1,
    );
    const { d, isArea } = computeTracePath(series, x, y);
    const title = key
      ? joinWithDots(formatQueryName(plot.query, execution.statistics.queries.length), name)
      : formatPlotTitle(context, plot, name);
    // Dashes are illegible on a line with this many points.
    const resultStyle: LineStyle = {
      ...baseStyle,
      width: 2.5,
      dash: series.count > 120 ? undefined : baseStyle.dash,
      hasOutline: true,
    };
    entries.push({ name: title, lineStyle: resultStyle, ...(!key && { fill: baseStyle.stroke }) });
    const area = isArea ? svg`<path d=${d} fill=${baseStyle.tint ?? baseStyle.stroke} fill-opacity="0.8" />` : nothing;
    elements.push(
      svg`<g class="result-line">${area}${renderLine(d, { ...resultStyle, width: isArea && !baseStyle.tint ? 1.75 : 2.5 })}</g>`,
    );
  });
  const key = renderLegend(view.width, entries, countLegendLines(view.width, entries), messages.more);
  return {
    ...stackDrawings([key, { height, body: svg`${grid}${elements}` }], 4),
    plots: [[key.height + 6, key.height + 4 + height]],
  };
}

function renderSubplots(context: RenderContext, overview: Overview, x: Scale): SubplotDrawing {
  const { execution, view } = context;
  const hasData = !!overview.data;
  const overlaidPlots = getPlotGroups(execution)
    .flat()
    .filter((plot) => sharesDataScale(context, overview, plot));
  const separateGroups = getPlotGroups(execution)
    .map((group) => group.filter((plot) => !overlaidPlots.includes(plot)))
    .filter((group) => group.length > 0);
  const isOnlyTimePanel = !["stream", "windows", "arrival", "chart"].some((panel) => view.panels.has(panel));
  const totalHeight = isOnlyTimePanel ? (view.height === undefined ? clamp(view.width / 3.2, 170, 260) : 190) : 110;
  const count = Number(hasData) + separateGroups.length;
  const height = Math.max(66, totalHeight / Math.max(1, count * 0.7));
  const drawings = [
    ...(hasData ? [renderSubplot(context, overview, x, overlaidPlots, true, height)] : []),
    ...separateGroups.map((group) => renderSubplot(context, overview, x, group, false, height)),
  ];
  if (count === 0) return { height: 28, plots: [[0, 28]], body: svg`` };
  const plots = drawings.flatMap(({ plots }, index) => {
    const offsetY = sum(drawings.slice(0, index), ({ height }) => height + SUBPLOT_GAP);
    return plots.map(([top, bottom]): Interval => [offsetY + top, offsetY + bottom]);
  });
  return { ...stackDrawings(drawings, SUBPLOT_GAP), plots };
}

/** The playhead at `playheadX`, and a band over the extent of the first query's window. */
function renderWindowBand(context: RenderContext, x: Scale, playheadX: number, plots: Interval[]): unknown {
  const [top, bottom] = plots[0] as Interval;
  const height = bottom - top;
  const getVerticalPath = (lineX: number) => plots.map(([from, to]) => `M${lineX} ${from}V${to}`).join("");
  const { execution, snapshot, view, handles } = context;
  const getWindowXRange = (window: WindowView | undefined) => {
    const extent = window && !isSession(window) ? getResultExtent(window) : undefined;
    if (!window || !extent || (extent.size === 0 && extent.to === null)) return undefined;
    const members = execution.listTuples(window, extent);
    const oldest = (members[0] ?? 0) - (window.partitionBy.length > 0 ? 0 : extent.size - members.length);
    const from =
      window.kind === "rows" ? execution.timeline.getTime(Math.max(0, oldest)) : toTimestamp(extent.from ?? -Infinity);
    return [from, toTimestamp(extent.to ?? snapshot.eventTime)].map((time) => clamp(x(time), ...x.range)) as [
      number,
      number,
    ];
  };
  const to = getWindowXRange(snapshot.queries[0]?.windows[0]);
  const from = getWindowXRange(snapshot.queries[0]?.before[0]) ?? to;
  const playhead = svg`<path class="playhead" d=${getVerticalPath(playheadX)} stroke=${color.ink} stroke-width="1.25" />`;
  if (!to || !from) return snapshot.step > 0 ? playhead : nothing;
  const [left, right] = [lerp(from[0], to[0], ease(view.progress)), lerp(from[1], to[1], ease(view.progress))];
  const knobX = handles?.getDragX("overview edge") ?? left;
  const middle = top + height / 2;
  // Only the knob resizes the window, because a click anywhere else seeks.
  const dragHandle = handles?.renderEdgeHandle(context, { query: 0, window: 0 }, "overview edge", x, left, [
    left - 14,
    middle - 20,
    24,
    40,
  ]);
  return svg`<g class="band"><path d=${getVerticalPath((left + right) / 2)} stroke=${color.window} stroke-width=${right - left} stroke-opacity="0.16" />
    <path d=${getVerticalPath(left)} stroke=${color.window} stroke-width="1.5" /></g>${playhead}
    ${
      dragHandle && dragHandle !== nothing
        ? svg`<rect class="knob" x=${knobX - 5} y=${middle - 14} width="10" height="28" rx="5" fill=${color.window} />
      <path d="M${knobX} ${middle - 7}v14" stroke=${color.background} stroke-width="1.5" stroke-linecap="round" />${dragHandle}`
        : nothing
    }`;
}

export function renderOverviewPanel(context: RenderContext, redraw: () => void): Drawing {
  const { execution, snapshot, view, axis, seekHandles } = context;
  const overview = execution.getResource("overview", () => new Overview(execution, redraw));
  const x = createLinearScale(overview.domain, [Math.max(axis.x.range[0], 40), view.width - 4]);
  const layoutKey = [view.width, view.height === undefined, view.language, ...view.panels];
  const subplots = memoize(overview, "strips", [overview.version, x.range[0], ...layoutKey], () =>
    renderSubplots(context, overview, x),
  );
  const [top] = subplots.plots[0] as Interval;
  const box: Box = [x.range[0], top, x.range[1] - x.range[0], subplots.height - top];
  const playheadX = clamp(x(lerp(snapshot.previousEventTime, snapshot.eventTime, ease(view.progress))), ...x.range);
  const cursorLabel = execution.timeline.isEndStep(snapshot.step)
    ? context.messages.ended
    : `τ = ${formatTime(snapshot.eventTime, execution.timeline.showsDates)}`;
  const axisDrawing = renderAxisWithCursor(context, x, playheadX, cursorLabel);
  return {
    height: subplots.height + axisDrawing.height,
    body: svg`<g class="panel overview" aria-busy=${!overview.isDone}>${subplots.body}${translate(0, subplots.height, axisDrawing.body)}
      ${seekHandles?.renderOverviewHandle(context, x, [box[0], top, box[2], box[3] + axisDrawing.height])}${renderWindowBand(context, x, playheadX, subplots.plots)}</g>`,
  };
}
