// Lays out the panels: a card with the stream and the structure, and the code and cost panels beside or below it.

import { nothing, svg } from "lit";
import { type Drawing, layoutColumns, stackDrawings, translate } from "../../../draw/drawing.js";
import { formatRounded, ROUNDED_MARK } from "../../../draw/format.js";
import { clamp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { getExactText } from "../../../draw/value.js";
import type { View } from "../../../element/figure.js";
import type { Algorithm } from "../trace.js";
import { bucketsView } from "./buckets.js";
import { renderCode } from "./code.js";
import type { RenderContext } from "./context.js";
import { renderCostChart, renderCounters } from "./cost.js";
import { dequeView } from "./deque.js";
import { heapsView } from "./heaps.js";
import { stacksView } from "./stacks.js";
import { layOutStream, renderStream } from "./stream.js";
import type { StructureView } from "./structure.js";

const VIEWS: Record<Algorithm, StructureView> = {
  deque: dequeView,
  "two-stacks": stacksView,
  "two-heaps": heapsView,
  dgim: bucketsView,
};

export const MIN_SIDE_BY_SIDE_WIDTH = 680;
/** The card's height on a page. It is the same for all algorithms, so that switching causes no layout shift. */
const PAGE_HEIGHT = 350;
const HEADER_HEIGHT = 44;
const GAP = 14;
const CHART_HEIGHT = 72;
const MAX_GROWTH = 90;

type Panels = ReadonlySet<string>;

function renderHeader({ trace, resultStep, messages }: RenderContext, width: number) {
  const result = trace.getResult(resultStep);
  const text = formatRounded(result, width < 400 ? 8 : 16);
  const exactText = getExactText(result as number, text);
  const [title, titleSize] = [messages.names[trace.algorithm], width < 400 ? 15 : 17];
  const name = `${messages.results[trace.algorithm]} ${exactText || trace.algorithm === "dgim" ? ROUNDED_MARK : "="}`;
  const digits = text.replace(ROUNDED_MARK, "");
  // Bold text is about 15% wider than the estimate.
  const availableWidth = width / 1.15 - estimateTextWidth(title, titleSize) - estimateTextWidth(name, 15) - 12;
  const size = clamp(Math.floor(availableWidth / estimateTextWidth(digits, 1)), 11, width < 400 ? 24 : 28);
  return svg`${renderLabel(0, 26.5, title, { size: titleSize, bold: true })}
    <text x=${width} y="32" text-anchor="end" font-size="15" font-weight="650" fill=${color.result} data-exact=${exactText ?? nothing}
      >${name}<tspan class="result" dx="6" font-size=${size}>${digits}</tspan></text>`;
}

/** If `availableHeight` exceeds the card's minimum height, the card grows by at most `MAX_GROWTH`. */
function renderCard(context: RenderContext, panels: Panels, width: number, availableHeight = 0): Drawing {
  const view = VIEWS[context.trace.algorithm];
  const inset = width < 400 ? 10 : 16;
  const innerWidth = width - 2 * inset;
  const computeLayout = (extraHeight: number) => {
    const heightRange = view.heightRange + (extraHeight * view.heightRange) / (view.heightRange + view.height);
    const streamLayout = panels.has("stream")
      ? layOutStream(context, innerWidth, HEADER_HEIGHT, heightRange)
      : undefined;
    const structureHeight = panels.has("structure") ? view.height + view.heightRange + extraHeight - heightRange : 20;
    const box = { x: 0, y: streamLayout?.bottom ?? HEADER_HEIGHT, width: innerWidth, height: structureHeight };
    return { streamLayout, box, height: box.y + structureHeight + 6 };
  };
  const minLayout = computeLayout(0);
  const { streamLayout, box, height } =
    availableHeight > minLayout.height
      ? computeLayout(Math.min(Math.floor(availableHeight - minLayout.height), MAX_GROWTH))
      : minLayout;
  const content = svg`${renderHeader(context, innerWidth)}
    ${streamLayout && [view.renderStreamBackground?.(context, streamLayout), renderStream(context, streamLayout), view.renderStreamOverlay?.(context, streamLayout)]}
    <g class="structure">${panels.has("structure") ? view.draw(context, box, streamLayout) : nothing}</g>`;
  const body = svg`<rect width=${width} height=${height} rx="12" fill=${color.surface} />${translate(inset, 0, content)}`;
  return { height, body };
}

/** The chart fills the part of `height` that the counters leave. */
function renderCost(context: RenderContext, panels: Panels, width: number, height?: number): Drawing {
  const counterDrawing = panels.has("counters") && renderCounters(context, width);
  const remainingHeight =
    height === undefined ? CHART_HEIGHT : height - (counterDrawing ? counterDrawing.height + 4 : 0);
  const chartHeight = clamp(remainingHeight, 0.6 * CHART_HEIGHT, 3 * CHART_HEIGHT);
  return stackDrawings([counterDrawing, panels.has("chart") && renderCostChart(context, width, chartHeight)], 4);
}

/**
 * Returns the card as `main`, including the code and cost panels if they fit beside it. Otherwise those are in `below`.
 */
export function renderPanels(
  context: RenderContext,
  { panels, width, height }: View,
): { main: Drawing; below?: Drawing } {
  const hasCard = panels.has("stream") || panels.has("structure");
  const [hasCode, hasCost] = [panels.has("code"), panels.has("counters") || panels.has("chart")];
  if (hasCard && !hasCode && !hasCost) return { main: renderCard(context, panels, width, height) };
  if (!hasCard || width < MIN_SIDE_BY_SIDE_WIDTH) {
    const details = layoutColumns(width, 264, [
      hasCode && ((columnWidth) => renderCode(context, columnWidth)),
      hasCost &&
        ((columnWidth) =>
          renderCost(context, panels, columnWidth, hasCard || (hasCode && columnWidth === width) ? undefined : height)),
    ]);
    return hasCard ? { main: renderCard(context, panels, width), below: details } : { main: details };
  }
  const sideWidth = clamp(Math.round(width * 0.32), 264, 320);
  const main = renderCard(context, panels, width - sideWidth - 20, height ?? PAGE_HEIGHT);
  const listing = hasCode && renderCode(context, sideWidth);
  const details = stackDrawings(
    [listing, renderCost(context, panels, sideWidth, main.height - (listing ? listing.height + GAP : 0))],
    GAP,
  );
  const body = svg`${main.body}${translate(width - sideWidth, Math.max(0, main.height - details.height) / 2, details.body)}`;
  return { main: { height: Math.max(main.height, details.height), body } };
}
