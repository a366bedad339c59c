// Cumulative moves: what was counted, over what the formula predicts or, for a queue, the bound that it stays under.

import { nothing, svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { formatCompact } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import {
  buildPolylinePath,
  computeTicks,
  createLinearScale,
  renderBottomAxis,
  renderLeftAxis,
  roundInterval,
} from "../../../draw/scale.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Model } from "../../../lib/windows.js";
import { renderCached, renderSecondaryLabel } from "./marks.js";
import { getVisibleModels, type RenderContext } from "./render-context.js";

function renderPlot(context: RenderContext, width: number, height: number) {
  const { snapshot, panels, messages } = context;
  const { step, slotCount, queue } = snapshot;
  const [lastStep, samples, models] = [snapshot.values.length, snapshot.samples(), getVisibleModels(panels)];
  const size = Math.max(12, context.minFontSize);
  const formulas: Partial<Record<Model, [words: string, moves: (n: number) => number]>> = queue
    ? { circular: ["< 2n", (n) => 2 * n] }
    : {
        vector: ["max(0, n − w)(w − 1)", (n) => Math.max(0, n - slotCount) * (slotCount - 1)],
        circular: ["0", () => 0],
      };
  const maxMoves = Math.max(
    1,
    ...models.map((model) => formulas[model]?.[1](lastStep) ?? samples.at(-1)?.[model] ?? 0),
  );
  const x = createLinearScale([0, Math.max(1, lastStep)], [48, width - 14]);
  const legend = queue ? messages.queueChartKey : messages.chartKey;
  // The legend goes under the title if both do not fit in `width`.
  const legendY = 1.1 * estimateTextWidth(messages.chart) + estimateTextWidth(legend, size) < width ? 9 : 26;
  const y = createLinearScale(roundInterval([0, maxMoves], 3), [height - 24, legendY + 21]);
  const renderSeries = (model: Model, index: number) => {
    const [formulaText = "", formula] = formulas[model] ?? [];
    const formulaPoints = formula
      ? [0, Math.min(slotCount, lastStep), lastStep].map((n) => [x(n), y(formula(n))] as const)
      : [];
    // A path of round dots: one element, however many there are.
    const dots = samples
      .filter((sample) => sample.step < step)
      .map((sample) => `M${x(sample.step)} ${y(sample[model])}h0`);
    const [fill, name, top] = [color[model], `${messages.short[model]}${formulaText}`, legendY + 27 + 18 * index];
    return svg`<rect x="52" y=${top} width=${1.1 * estimateTextWidth(name, size)} height="18" fill=${color.background} />
      ${formula ? svg`<path d=${buildPolylinePath(formulaPoints)} fill="none" stroke=${fill} stroke-width="1.3" stroke-dasharray="5 4" />` : nothing}
      <path d=${dots.join("")} stroke=${fill} stroke-width="5" stroke-linecap="round" />
      <circle cx=${x(step)} cy=${y(snapshot[model].after.cost.moves)} r="5.5" fill=${fill} stroke=${color.background} stroke-width="1.5" />
      ${renderLabel(56, top + 9, formula ? name : messages[model], { size, fill, bold: true })}`;
  };
  const filterIntegers = (values: number[]) => values.filter(Number.isInteger);
  const xAxisTitle = queue ? messages.steps : messages.arrivals;
  const ticks = filterIntegers(computeTicks(x)).filter((n) => x(n) < width - estimateTextWidth(xAxisTitle, size) - 20);
  return svg`<g class="chart">${renderLabel(0, 9, messages.chart, { bold: true })}${renderSecondaryLabel(context, width, legendY, legend, 12, "end")}
    ${renderLeftAxis(y, x.range, filterIntegers(computeTicks(y, 45)), formatCompact, size)}${renderBottomAxis(x, height - 24, ticks, formatCompact, size)}
    ${renderSecondaryLabel(context, width, height - 9, xAxisTitle, 12, "end")}${models.map(renderSeries)}</g>`;
}

export function renderChart(context: RenderContext, width: number, height: number): Drawing {
  return { height, body: svg`${renderCached(context, [width, height], () => renderPlot(context, width, height))}` };
}
