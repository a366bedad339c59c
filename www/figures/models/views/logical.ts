// The window as a query sees it, read from each model in turn.

import { range } from "d3-array";
import { nothing, svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { ease } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { Model } from "../../../lib/windows.js";
import { renderCached, renderEmptySlots, renderMovingTile, renderSecondaryLabel, renderTiles } from "./marks.js";
import { getVisibleModels, type RenderContext } from "./render-context.js";

const GAP = 32;

function renderLogicalRow(context: RenderContext, model: Model, width: number): Drawing {
  const { snapshot, progress, messages, minFontSize } = context;
  const { after, evict, write } = snapshot[model];
  const pitch = Math.max(snapshot.minCellSize + 4, minFontSize ? 47 : width < 400 ? 30 : 36);
  const size = pitch - 4;
  const cellCount = Math.min(snapshot.slotCount, Math.floor(width / pitch));
  const left = (width - cellCount * pitch) / 2;
  const getCellCenter = (index: number) => ({ x: left + (index + 0.5) * pitch, y: 20 + size / 2 });
  const { order } = after;
  // What does not fit is left out of the middle.
  const ellipsisIndex = order.length > cellCount ? Math.floor(cellCount / 2) : -1;
  const remainingFraction = write || evict ? 1 - ease(progress, 0.55, 1) : 0;
  const slideOffset = evict && ellipsisIndex < 0 ? remainingFraction : 0;
  const getTile = (tuple: number, index: number) => {
    const visibleTuple = ellipsisIndex >= 0 && index > ellipsisIndex ? (order.at(index - cellCount) as number) : tuple;
    const opacity = visibleTuple === write?.value ? 1 - remainingFraction : 1;
    return index === ellipsisIndex ? undefined : { tuple: visibleTuple, ...getCellCenter(index), size, opacity };
  };
  const render = () => svg`<g class="logical ${model}">
    ${renderSecondaryLabel(context, width / 2, 7, messages.reading(messages[model]), 12, "middle")}${renderEmptySlots(range(cellCount).map(getCellCenter), size, color.surface)}
    ${ellipsisIndex < 0 ? nothing : renderSecondaryLabel(context, getCellCenter(ellipsisIndex).x, getCellCenter(ellipsisIndex).y, "…", 16, "middle")}
    ${evict && slideOffset ? renderMovingTile(context, { tuple: evict.value, ...getCellCenter(0), size, opacity: slideOffset }) : nothing}
    ${translate(slideOffset * pitch, 0, renderTiles(context, order.slice(0, cellCount).map(getTile), size))}</g>`;
  return { height: 20 + size, body: svg`${renderCached(context, [model, width, remainingFraction], render)}` };
}

export function renderLogicalView(context: RenderContext, width: number, sideBySide: boolean): Drawing {
  const models = getVisibleModels(context.panels);
  const rowWidth = sideBySide && models.length > 1 ? (width - GAP) / 2 : width;
  const [first, second] = models.map((model) => renderLogicalRow(context, model, rowWidth)) as [Drawing, Drawing?];
  if (!second) return first;
  const { vector, circular } = context.snapshot;
  const isEqual = vector.after.order.every((tuple, rank) => tuple === circular.after.order[rank]);
  const renderEqualitySign = (y: number) =>
    renderLabel(width / 2, y, isEqual ? "=" : "≠", { size: 26, anchor: "middle", bold: true, fill: color.window });
  const [x, y] = sideBySide ? [rowWidth + GAP, 0] : [0, first.height + 24];
  return {
    height: y + second.height,
    body: svg`${first.body}${renderEqualitySign(sideBySide ? first.height - 17 : y - 12)}${translate(x, y, second.body)}`,
  };
}
