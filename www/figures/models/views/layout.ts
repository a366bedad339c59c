// Where a model's card has its row and its ring.

import { clamp } from "../../../draw/motion.js";
import type { Model } from "../../../lib/windows.js";
import type { RenderContext } from "./render-context.js";
import { layoutRing, type Ring } from "./ring.js";
import { layoutRow, type Row } from "./row.js";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Card extends Box {
  model: Model;
  row?: Row | undefined;
  ring?: Ring | undefined;
}

export function getPadding(width: number): number {
  return width < 400 ? 10 : 16;
}

/**
 * In the `contest` panel and under `fit`, the ring takes the card's full height and the counters are at the bottom
 * left.
 */
export function hasFullHeightRing({ isComparison, minFontSize, panels }: RenderContext): boolean {
  return isComparison || (minFontSize > 0 && panels.has("ring") && !panels.has("array"));
}

/** Font size of the `contest` panel's move counter. */
export function getCounterFontSize(height: number): number {
  return clamp(Math.round(height / 5), 36, 72);
}

function layoutCardRow(context: RenderContext, model: Model, { x, width }: Box, top: number, height?: number): Row {
  const { before, after, grow } = context.snapshot[model];
  const layoutSlots = (count: number) =>
    layoutRow(context, count, x + getPadding(width), top, width - 2 * getPadding(width), height);
  return { ...layoutSlots(after.width), previousRow: grow && layoutSlots(before.width) };
}

/** The tallest that a row gets, so that a queue's card does not jump as it doubles. */
function getMaxRowHeight(context: RenderContext, width: number): number {
  const { queue, slotCount, samples } = context.snapshot;
  const counts = new Set(queue ? samples().map((sample) => sample.width) : []).add(slotCount);
  return Math.max(...[...counts].map((count) => layoutRow(context, count, 0, 0, width - 2 * getPadding(width)).height));
}

function layoutFullHeightRing(context: RenderContext, { x, y, width, height }: Box): Ring {
  const textColumnWidth = context.isComparison ? 122 : 108;
  const outerRadius = Math.min(height / 2 - 14, (width - textColumnWidth) / 2 - 12);
  return layoutRing(
    context,
    { x: x + Math.min(width / 2 + textColumnWidth / 2, width - outerRadius - 12), y: y + height / 2 },
    outerRadius,
  );
}

/** The row over the ring. In a card taller than they need, they are centred. */
function layoutStandardCard(context: RenderContext, model: Model, box: Box): Card {
  const { panels, minFontSize, snapshot } = context;
  const { x, y, width } = box;
  const hasRow = model === "vector" || panels.has("array");
  const hasRing = model === "circular" && panels.has("ring");
  // Under `fit`, a short row is drawn between the title and the counters.
  const isRowInHeader = minFontSize && !snapshot.queue && width - 72 * snapshot.slotCount > 340;
  const headerHeight = isRowInHeader ? 8 : panels.has("pointers") || panels.has("counters") ? 54 : 36;
  const footerHeight = hasFullHeightRing(context) && panels.has("counters") ? 50 : 8;
  const rowsHeight = hasRow ? getMaxRowHeight(context, width) : 0;
  const [outerRadius, margin] = hasRow
    ? [minFontSize || width < 400 ? 83 : 92, minFontSize ? 9 : 12]
    : [Math.min(108, width / 2 - 52), 34];
  const requiredHeight = headerHeight + rowsHeight + (hasRing ? 2 * (outerRadius + margin) : 0) + footerHeight;
  const height = Math.max(box.height, requiredHeight);
  const top = y + headerHeight + (height - requiredHeight) / 2;
  const center = { x: x + width / 2, y: top + rowsHeight + margin + outerRadius };
  const ring = hasRing ? layoutRing(context, center, outerRadius, !hasRow) : undefined;
  return { ...box, model, height, ring, row: hasRow ? layoutCardRow(context, model, box, top) : undefined };
}

/** The card is at least as tall as `box`. */
export function layoutCard(context: RenderContext, model: Model, box: Box): Card {
  if (model === "circular" && hasFullHeightRing(context)) {
    const expandedBox = { ...box, height: Math.max(box.height, context.isComparison ? 0 : 204) };
    return { ...expandedBox, model, ring: layoutFullHeightRing(context, expandedBox) };
  }
  if (!context.isComparison) return layoutStandardCard(context, model, box);
  const [headerHeight, footerHeight] = [58, getCounterFontSize(box.height) + 30];
  return {
    ...box,
    model,
    row: layoutCardRow(context, model, box, box.y + headerHeight, box.height - headerHeight - footerHeight),
  };
}
