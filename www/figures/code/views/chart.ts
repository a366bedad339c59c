// The cost of a call at growing sizes: the student's, beside a slow and a fast reference.

import { svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { formatNumber } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import {
  buildPolylinePath,
  computeTicks,
  createLinearScale,
  type Interval,
  renderBottomAxis,
  renderLeftAxis,
  roundInterval,
} from "../../../draw/scale.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { en } from "../../models/locales/en.js";
import { zh } from "../../models/locales/zh.js";
import type { CostSample } from "../judge.js";
import type { StepContext } from "./card.js";

const HEIGHT = 230;

export function renderCostChart(
  { playback: { challenge }, messages, language }: StepContext,
  samples: CostSample[],
  width: number,
): Drawing {
  const { chart } = messages;
  const { vector, circular } = { en, zh }[language];
  const isMaximum = challenge === "window-max";
  const names = [messages.yours, ...(isMaximum ? [chart.rescan, chart.deque] : [vector, circular])];
  const { size: maxSize, costs: lastCosts } = samples.at(-1) as CostSample;
  const labels = names.map((name, index) => `${name} ${formatNumber(lastCosts[index], 4)}`);
  const legendWidths = labels.map((label) => estimateTextWidth(label) + 40);
  const isLegendStacked = legendWidths.reduce((sum, labelWidth) => sum + labelWidth) > width;
  const top = isLegendStacked ? 88 : 52;
  const bottom = top + HEIGHT - 94;
  const x = createLinearScale([0, maxSize], [40, width - 14]);
  const y = createLinearScale(roundInterval([0, Math.max(2, ...samples.flatMap(({ costs }) => costs))], 3), [
    bottom,
    top,
  ]);
  // The student's series has hollow markers, so that a reference with the same cost shows through.
  const renderSeries = (index: number) => {
    const stroke = (isMaximum ? [color.ink, color.muted, color.window] : [color.ink, color.vector, color.circular])[
      index
    ];
    const points = samples.map(({ size, costs }): Interval => [x(size), y(costs[index] as number)]);
    const legendX = isLegendStacked ? 0 : legendWidths.slice(0, index).reduce((sum, labelWidth) => sum + labelWidth, 0);
    const legendY = 31 + (isLegendStacked ? 19 * index : 0);
    const renderMarker = ([cx, cy]: Interval) =>
      index === 1
        ? svg`<rect x=${cx - 3} y=${cy - 3} width="6" height="6" fill=${stroke} />`
        : svg`<circle cx=${cx} cy=${cy} r=${index ? 3 : 7.5} fill=${index ? stroke : "none"} />`;
    return svg`<g stroke=${stroke} stroke-width="1.8"><path d=${buildPolylinePath(points)} fill="none" stroke-dasharray=${index ? "none" : "5 5"} />
      ${[...points, [legendX + 9, legendY] as const].map(renderMarker)}</g>${renderLabel(legendX + 22, legendY, labels[index] as string, { bold: true, fill: stroke })}`;
  };
  const title = isMaximum ? chart.operations : challenge === "ring-get" ? chart.reads : chart.moves;
  const body = svg`<g class="chart">${renderLabel(0, 9, title, { size: 14, bold: true })}
    ${renderLeftAxis(y, x.range, computeTicks(y, 45), formatNumber, 13)}${renderBottomAxis(
      x,
      bottom,
      samples.map(({ size }) => size),
      formatNumber,
      13,
    )}
    ${renderLabel(width / 2 + 13, bottom + 34, challenge === "queue-push" ? chart.length : chart.width, { anchor: "middle", fill: color.muted })}
    ${[1, 2, 0].map(renderSeries)}</g>`;
  return { height: bottom + 42, body };
}
