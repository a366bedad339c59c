// Lays out the panels: the stream and the model cards first, then the details.

import { svg } from "lit";
import { type Drawing, stackDrawings, translate } from "../../../draw/drawing.js";
import type { View } from "../../../element/figure.js";
import { renderCard } from "./card.js";
import { renderChart } from "./chart.js";
import { type Card, layoutCard } from "./layout.js";
import { renderLogicalView } from "./logical.js";
import { renderArrivingTuple, renderSlotTooltip } from "./overlay.js";
import { getCardModels, type RenderContext } from "./render-context.js";
import { renderRules } from "./rules.js";
import { renderStream } from "./stream.js";

const GAP = 12;
const MIN_TWO_COLUMN_WIDTH = 600;
const MIN_COMPARISON_HEIGHT = 196;

/** The chart fills the space that the ring leaves under the vector. */
function isChartInset({ panels }: RenderContext, width: number): boolean {
  return width >= MIN_TWO_COLUMN_WIDTH && ["vector", "ring", "array", "chart"].every((name) => panels.has(name));
}

/** Under `fit`, the cards stretch to `availableHeight`. */
function layoutCards(context: RenderContext, width: number, top: number, availableHeight: number | undefined): Card[] {
  const models = getCardModels(context.panels);
  const isStacked = models.length < 2 || width < MIN_TWO_COLUMN_WIDTH;
  const heightPerCard =
    availableHeight && (isStacked ? Math.floor((availableHeight + GAP) / models.length - GAP) : availableHeight);
  const minHeight = context.isComparison
    ? Math.max(MIN_COMPARISON_HEIGHT, heightPerCard ?? (isStacked ? 0 : width * 0.28))
    : (heightPerCard ?? 0);
  if (isStacked) {
    let y = top;
    return models.map((model) => {
      const card = layoutCard(context, model, { x: 0, y, width, height: minHeight });
      y += card.height + GAP;
      return card;
    });
  }
  const cardWidth = (width - GAP) / 2;
  const layoutWithHeight = (height = 0) =>
    models.map((model, index) =>
      layoutCard(context, model, { x: index * (cardWidth + GAP), y: top, width: cardWidth, height }),
    );
  return isChartInset(context, width)
    ? layoutWithHeight()
    : layoutWithHeight(Math.max(...layoutWithHeight(minHeight).map(({ height }) => height)));
}

/** The stream and the models. */
function renderOverview(context: RenderContext, width: number, availableHeight: number | undefined): Drawing {
  const stream = context.panels.has("stream") ? renderStream(context, width) : undefined;
  const top = stream ? stream.height + GAP : 0;
  const cards = layoutCards(context, width, top, availableHeight && availableHeight - top);
  const height = Math.max(stream?.height ?? 0, ...cards.map((card) => card.y + card.height));
  const inset = (isChartInset(context, width) ? cards.slice(0, 1) : []).map((vector) => {
    const top = vector.y + vector.height + GAP;
    return translate(4, top, renderChart(context, vector.width - 12, height - top).body);
  });
  const body = svg`${stream?.body}${cards.map((card) => renderCard(context, card))}${inset}
    ${cards.map((card) => renderArrivingTuple(context, card, stream?.newest))}${renderSlotTooltip(context, cards, width)}`;
  return { height, body };
}

/** The chart, the transition tables and the pseudocode. */
export function renderDetails(
  context: RenderContext,
  width: number,
  chartHeight = width < MIN_TWO_COLUMN_WIDTH ? 200 : 240,
): Drawing {
  const hasChart = context.panels.has("chart") && !isChartInset(context, width);
  return stackDrawings([hasChart && renderChart(context, width, chartHeight), renderRules(context, width)], GAP);
}

export function renderPicture(context: RenderContext, { width, height }: View, withDetails: boolean): Drawing {
  const logicalView = context.panels.has("logical") && renderLogicalView(context, width, width >= MIN_TWO_COLUMN_WIDTH);
  const renderLowerPanels = (chartHeight?: number) =>
    stackDrawings([logicalView, withDetails && renderDetails(context, width, chartHeight)], GAP);
  if (!height) return stackDrawings([renderOverview(context, width, undefined), renderLowerPanels()], GAP);
  // Spare height goes to the cards or, if there are none, to the chart.
  const minHeight = renderLowerPanels(170).height;
  const top = renderOverview(context, width, Math.floor(height) - (minHeight && minHeight + GAP));
  const extraHeight = Math.floor(height - minHeight - (top.height && top.height + GAP));
  return stackDrawings([top, renderLowerPanels(170 + Math.max(0, extraHeight))], GAP);
}
