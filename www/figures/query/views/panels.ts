// Lays out the panels of the query figure.

import { svg } from "lit";
import { type Drawing, stackDrawings, translate } from "../../../draw/drawing.js";
import type { View } from "../../../element/figure.js";
import { memoize } from "../memo.js";
import type { RenderContext } from "../render-context.js";
import { renderArrivalPanel } from "./arrival.js";
import { type ResultSnapshot, renderCards } from "./cards.js";
import { renderCharts } from "./chart.js";
import { renderDriftPanel } from "./drift.js";
import { renderFormulaPanel } from "./formula.js";
import { renderOverviewPanel } from "./overview.js";
import { renderQueryPanel } from "./query.js";
import { renderStoragePanel } from "./storage.js";
import { renderStreamPanel } from "./stream.js";
import { renderWindowsPanel } from "./windows.js";

const TIME_PANELS = ["overview", "arrival", "windows", "stream", "chart"];
const CARD_PANELS = ["window", "result", "reports"];
const SIDE_GAP = 28;

export interface PanelOptions {
  /** Creates the render context for `view`, which may be narrower than the figure. */
  createContext(view: View): RenderContext;
  fetchedResults: ResultSnapshot[] | undefined;
  hasExpandedTable: boolean;
  redraw(): void;
}

function renderTimePanels(context: RenderContext, redraw: () => void): Drawing {
  const { panels } = context.view;
  return stackDrawings(
    [
      panels.has("overview") && renderOverviewPanel(context, redraw),
      panels.has("arrival") && renderArrivalPanel(context),
      panels.has("windows") && renderWindowsPanel(context),
      panels.has("stream") && renderStreamPanel(context),
      panels.has("formula") && renderFormulaPanel(context),
      panels.has("drift") && renderDriftPanel(context),
      panels.has("chart") && renderCharts(context),
    ],
    14,
  );
}

/**
 * If `sideWidth` is positive, the cards form a column of that width beside the time panels. Otherwise they go below.
 */
function layOutPanels(view: View, { createContext, fetchedResults, redraw }: PanelOptions, sideWidth: number): Drawing {
  const fullWidthContext = createContext(view);
  const timePanels = renderTimePanels(
    sideWidth ? createContext({ ...view, width: view.width - sideWidth - SIDE_GAP }) : fullWidthContext,
    redraw,
  );
  const cards = renderCards(fullWidthContext, sideWidth || view.width, fetchedResults);
  const sideBySideDrawing = {
    height: Math.max(timePanels.height, cards.height),
    body: svg`${timePanels.body}${translate(view.width - sideWidth, 0, cards.body)}`,
  };
  return stackDrawings(
    [
      view.panels.has("query") && renderQueryPanel(fullWidthContext),
      ...(sideWidth ? [sideBySideDrawing] : [timePanels, cards]),
      view.panels.has("storage") && renderStoragePanel(fullWidthContext),
    ],
    14,
  );
}

/** Puts the cards beside the time panels if they would be off screen below them, unless a table is expanded. */
export function renderPanels(view: View, cacheOwner: object, options: PanelOptions): Drawing {
  const { width, height, panels } = view;
  const hasAnyPanel = (names: string[]) => names.some((name) => panels.has(name));
  if (width < 780 || options.hasExpandedTable || !hasAnyPanel(TIME_PANELS) || !hasAnyPanel(CARD_PANELS))
    return layOutPanels(view, options, 0);
  const sideWidth = Math.max(190, Math.round(width * 0.26));
  if (height === undefined) {
    // Decide by which panels are enabled, because their heights can change during a drag.
    const timePanelCount = TIME_PANELS.filter((name) => panels.has(name)).length;
    const isTall =
      panels.has("arrival") ||
      (panels.has("overview") && timePanelCount > 1) ||
      (panels.has("windows") && timePanelCount > 2);
    return layOutPanels(view, options, isTall ? sideWidth : 0);
  }
  const isSideBySide = memoize(cacheOwner, "beside", [width, height, ...panels], () => {
    const stackedHeight = layOutPanels(view, options, 0).height;
    return stackedHeight > height && layOutPanels(view, options, sideWidth).height < stackedHeight * 0.88;
  });
  return layOutPanels(view, options, isSideBySide ? sideWidth : 0);
}
