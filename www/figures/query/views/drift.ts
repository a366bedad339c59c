// Compares a running total that adds and subtracts with the engine's sum, to show floating-point drift.

import { range } from "d3-array";
import { svg } from "lit";
import { type Drawing, layoutColumns } from "../../../draw/drawing.js";
import { formatExact, formatRounded } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { computeDrift, formatAllDigits } from "../drift.js";
import { truncateText } from "../format.js";
import type { RenderContext } from "../render-context.js";

const [HEIGHT, PADDING] = [92, 12];
const MAX_TERMS = 8;

export function renderDriftPanel({ execution, snapshot, view, messages }: RenderContext): Drawing | undefined {
  const drift = computeDrift(execution, snapshot);
  if (!drift) return undefined;
  const { width, arrivedCount, getValue, runningTotal, exactSum, error } = drift;
  const evictedTerm = arrivedCount > width ? ` − ${formatExact(getValue(arrivedCount - 1 - width))}` : "";
  const updateExpression =
    arrivedCount > 0 ? `${messages.previous} + ${formatExact(getValue(arrivedCount - 1))}${evictedTerm}` : "0";
  const terms = range(Math.max(0, arrivedCount - Math.min(width, MAX_TERMS)), arrivedCount).map((tuple) =>
    formatExact(getValue(tuple)),
  );
  const sumExpression = [...(Math.min(width, arrivedCount) > MAX_TERMS ? ["…"] : []), ...terms].join(" + ") || "0";

  const createCardRenderer =
    (name: string, expression: string, total: number, comparison = "", hasError = false) =>
    (cardWidth: number) => {
      const [innerWidth, digits] = [cardWidth - 2 * PADDING, formatAllDigits(total)];
      const size = Math.min(28, innerWidth / (1.1 * estimateTextWidth(digits, 1)));
      const fittedComparison = truncateText(comparison, innerWidth - 1.1 * estimateTextWidth(name) - 8);
      const body = svg`<g class="drift"><rect width=${cardWidth} height=${HEIGHT} rx="10" fill=${color.surface} stroke=${hasError ? color.error : "none"} />
      ${renderLabel(PADDING, 18, name, { bold: true })}
      ${renderLabel(cardWidth - PADDING, 18, fittedComparison, { anchor: "end", fill: hasError ? color.error : color.enter })}
      ${renderLabel(PADDING, 38, `${truncateText(expression, innerWidth - 16)} =`, { fill: color.muted })}
      <g class="figure">${renderLabel(PADDING, 67, digits, { size, bold: true, fill: hasError ? color.error : color.result })}</g></g>`;
      return { height: HEIGHT, body };
    };
  const comparison = error ? messages.differsBy(formatRounded(error)) : messages.agrees;
  const cards = [
    createCardRenderer(messages.runningTotal, updateExpression, runningTotal, comparison, error > 0),
    createCardRenderer(messages.engineSum, sumExpression, exactSum),
  ];
  return layoutColumns(view.width, 280, cards, 14);
}
