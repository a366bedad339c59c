// Slots in memory order: cells, which wrap where they would be too small to read, or a strip.

import { range } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { clamp, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import type { Model } from "../../../lib/windows.js";
import {
  computeColorRuns,
  lerpPoint,
  renderArrowhead,
  renderBadge,
  renderCached,
  renderEmptySlots,
  renderMovingTile,
  renderSecondaryLabel,
  renderSquare,
  renderTiles,
  type Tile,
} from "./marks.js";
import { type Change, MAX_CELLS, type Point, type RenderContext, type SlotLayout } from "./render-context.js";
import type { Timing } from "./timing.js";

export interface Row extends SlotLayout {
  height: number;
  slotCount: number;
  pitch: number;
  columns: number;
  /** Whether each slot has its index under it. */
  hasIndexLabels: boolean;
  /** The edges that a pointer's label stays within. */
  xBounds: [number, number];
  /** Where the slots were before the storage doubled. */
  previousRow?: Row | undefined;
}

/**
 * The grid with the largest cells that fits `width` and `height`. Cells have space above them for arrows; a strip has
 * none.
 */
function fitGrid(slotCount: number, width: number, height: number) {
  const spacing = slotCount > MAX_CELLS ? 1 : 1.22;
  const getPitch = (lines: number) => Math.min(76, width / Math.ceil(slotCount / lines), height / lines / spacing);
  // One line is easier to follow, for as long as it can be read.
  const lines =
    getPitch(1) >= 28 ? 1 : range(1, 65).reduce((best, lines) => (getPitch(lines) > getPitch(best) ? lines : best));
  const pitch = getPitch(lines);
  return { lines, pitch, size: spacing > 1 ? pitch * 0.9 : pitch, linePitch: pitch * spacing };
}

function computeWrappedGrid({ panels, minFontSize, snapshot }: RenderContext, slotCount: number, width: number) {
  const isStrip = slotCount > MAX_CELLS;
  // A slightly smaller font is easier to follow than a wrapped row.
  const minPitch = Math.max(minFontSize ? 47 : 27, 0.9 * snapshot.minCellSize);
  const lines = isStrip ? 1 : Math.ceil(slotCount / Math.floor(width / minPitch));
  const pitch = Math.min(
    !minFontSize ? 60 : panels.has("ring") && panels.has("array") ? 48 : 72,
    width / Math.ceil(slotCount / lines),
  );
  const size = isStrip ? 34 : Math.floor(pitch * 0.92);
  return { lines, pitch, size, linePitch: size + (panels.has("pointers") ? 30 : 14) };
}

/** With `fixedHeight`, the row's height is independent of `slotCount`. */
export function layoutRow(
  context: RenderContext,
  slotCount: number,
  x: number,
  y: number,
  width: number,
  fixedHeight?: number,
): Row {
  const { lines, pitch, size, linePitch } = fixedHeight
    ? fitGrid(slotCount, width, fixedHeight)
    : computeWrappedGrid(context, slotCount, width);
  const columns = Math.ceil(slotCount / lines);
  const hasIndexLabels = !fixedHeight && slotCount <= MAX_CELLS && lines === 1;
  const hasPointers = context.panels.has("pointers");
  const gridHeight = (lines - 1) * linePitch + size;
  const [left, top] = [
    x + (width - columns * pitch) / 2,
    y + (fixedHeight ? (fixedHeight - gridHeight) / 2 : hasPointers ? 27 : 14),
  ];
  return {
    height: fixedHeight ?? top - y + gridHeight + (hasIndexLabels ? 21 : 6) + (hasPointers ? 25 : 0),
    slotCount,
    size,
    pitch,
    columns,
    hasIndexLabels,
    xBounds: [x - 4, x + width + 4],
    outline: `M${left} ${top - 3}h${columns * pitch}v${gridHeight + 6}H${left}z`,
    getCenter: (slot) => ({
      x: left + ((slot % columns) + 0.5) * pitch,
      y: top + Math.floor(slot / columns) * linePitch + size / 2,
    }),
    findSlot(point) {
      const line = clamp(Math.round((point.y - top - size / 2) / linePitch), 0, lines - 1);
      return Math.min(slotCount - 1, line * columns + clamp(Math.floor((point.x - left) / pitch), 0, columns - 1));
    },
  };
}

/** Splits the slots from `from` to `to` into one segment per line, wrapping modulo `slotCount`. */
function computeSegments({ slotCount, columns, pitch, getCenter }: Row, from: number, to: number) {
  const segments = [];
  for (let position = from; position < to;) {
    const slot = position % slotCount;
    const length = Math.min(to - position, slotCount - slot, columns - (slot % columns));
    const { x, y } = getCenter(slot);
    segments.push({ x: x - pitch / 2, y, width: length * pitch });
    position += Math.max(length, 1e-6);
  }
  return segments;
}

function renderSlotRange(row: Row, from: number, to: number, fill: string, opacity = 1): SVGTemplateResult {
  const outlines = computeSegments(row, from, to).map(
    ({ x, y, width }) => `M${x} ${y - row.size / 2}h${width}v${row.size}H${x}z`,
  );
  return svg`<path d=${outlines.join("")} fill=${fill} fill-opacity=${opacity} />`;
}

function renderEmptyCells(context: RenderContext, row: Row, opacity: number) {
  return guard([row.outline, row.slotCount, row.hasIndexLabels, context.minFontSize, opacity], () => {
    const centres = range(row.slotCount).map(row.getCenter);
    const renderIndexLabel = ({ x, y }: Point, slot: number) =>
      renderSecondaryLabel(context, x, y + row.size / 2 + 15, slot, 11, "middle");
    return svg`<g opacity=${opacity}>${renderEmptySlots(centres, row.size, color.background)}${row.hasIndexLabels ? centres.map(renderIndexLabel) : nothing}</g>`;
  });
}

function renderCells(context: RenderContext, row: Row, { before, evict, move, grow, write }: Change, time: Timing) {
  const { size, previousRow = row } = row;
  const stationary: (Tile | undefined)[] = new Array(row.slotCount).fill(undefined);
  const moving: Tile[] = [];
  const setSlot = (slot: number, tuple: number) => {
    stationary[slot] = { tuple, ...row.getCenter(slot), size };
    return stationary[slot];
  };
  for (const [slot, tuple] of before.slots.entries()) {
    if (tuple === null) continue;
    if (slot === evict?.slot && time.evict > 0) {
      const { x, y } = row.getCenter(slot);
      if (time.evict < 1) moving.push({ tuple, x, y: y + time.evict * size * 0.7, size, opacity: 1 - time.evict });
      continue;
    }
    const rank = grow ? (slot - grow.from + before.width) % before.width : slot - (move?.from ?? 0);
    const fraction = (move || grow) && slot !== evict?.slot ? time.shift(rank) : 0;
    if (fraction === 1) setSlot(rank, tuple);
    else if (fraction === 0 && !grow) setSlot(slot, tuple);
    else {
      const { x, y } = lerpPoint(previousRow.getCenter(slot), row.getCenter(rank), fraction);
      moving.push({
        tuple,
        x,
        y: y - Math.sin(fraction * Math.PI) * size * 0.2,
        size: lerp(previousRow.size, size, fraction),
      });
    }
  }
  const writtenTile = write && time.written ? setSlot(write.slot, write.value) : undefined;
  const tuples = stationary.map((tile) => tile?.tuple);
  return svg`${time.grown < 1 ? renderEmptyCells(context, previousRow, 1 - time.grown) : nothing}${renderEmptyCells(context, row, time.grown)}
    <g class="stored">${renderCached(context, [row.outline, ...tuples], () => renderTiles(context, stationary, size))}
      ${moving.map((tile) => renderMovingTile(context, tile))}</g>
    ${writtenTile ? renderSquare(writtenTile, size, "none", 1, color.enter) : nothing}`;
}

function renderStrip({ snapshot, isComparison }: RenderContext, row: Row, { before, after }: Change, time: Timing) {
  const { slots } = time.written ? after : before;
  const renderColorRuns = () =>
    computeColorRuns(snapshot, slots).map(({ from, to, fill }) => renderSlotRange(row, from, to, fill));
  const renderGridLines = () => {
    const lines = computeSegments(row, 0, row.slotCount);
    const [top, bottom] = [row.getCenter(0), row.getCenter(row.slotCount - 1)].map(({ y }) => y) as [number, number];
    const horizontalLines = lines.map(({ x, y, width }) => `M${x} ${y + row.size / 2}h${width}`);
    const verticalLines = range(row.columns).map(
      (slot) => `M${row.getCenter(slot + 0.5 - 1e-6).x} ${top - row.size / 2}V${bottom + row.size / 2}`,
    );
    return svg`<path d=${horizontalLines.join("") + verticalLines.join("")} stroke=${color.surface} stroke-width=${row.pitch * 0.14} />`;
  };
  return svg`${renderSlotRange(row, 0, row.slotCount, color.background)}${guard([slots, row.outline], renderColorRuns)}
    ${isComparison ? [renderSlotRange(row, 0, time.moved, color.vector, 0.85), guard([row.outline, row.slotCount], renderGridLines)] : nothing}`;
}

/** An arrow for each copy that is done. They stay, so that a still picture shows the cost too. */
function renderMoveArrows(row: Row, moveCount: number): SVGTemplateResult {
  const stride = row.slotCount > MAX_CELLS ? Math.ceil(20 / row.pitch) : 1;
  const span = Math.min(row.pitch * stride * 0.6, 34);
  const [arcHeight, arrowheadSize] = [Math.min(13, span * 0.7), Math.min(5, span * 0.3)];
  const buildArrowPath = (index: number) => {
    const { x, y } = row.getCenter(index);
    return `M${x + (row.pitch + span) / 2} ${y - row.size / 2 - arrowheadSize * 0.7}q${-span / 2} ${-arcHeight} ${-span} 0m1 ${-arrowheadSize}l-1 ${arrowheadSize}h${arrowheadSize}`;
  };
  // One path for them all would have the whole row painted again for each new arrow.
  const arrows = range(0, row.slotCount, 4 * stride).map((from) => {
    const to = clamp(moveCount, from, from + 4 * stride);
    return guard(
      [row.outline, row.slotCount, to],
      () => svg`<path d=${range(from, to, stride).map(buildArrowPath).join("")} />`,
    );
  });
  return svg`<g fill="none" stroke=${color.vector} stroke-width=${span > 20 ? 2 : 1.5} stroke-linecap="round" stroke-linejoin="round">${arrows}</g>`;
}

function renderPointers(
  context: RenderContext,
  row: Row,
  { before, after, grow }: Change,
  { advance }: Timing,
): SVGTemplateResult {
  const currentState = advance < 0.5 ? before : after;
  const previousRow = row.previousRow ?? row;
  const renderMarker = (name: "head" | "oldest", offset: number, text: string, fill: string) => {
    const from = before[name] ?? after[name] ?? 0;
    const position = lerpPoint(previousRow.getCenter(from), row.getCenter(after[name] ?? from), advance);
    const y = position.y + offset;
    return svg`<g class=${name}>${renderArrowhead({ x: position.x, y }, offset < 0 ? 0 : 180, fill)}
      ${renderBadge({ x: position.x, y: y + Math.sign(offset) * 15 }, text, fill, Math.max(12, context.minFontSize), row.xBounds)}</g>`;
  };
  const bottomOffset = row.size / 2 + (row.hasIndexLabels ? 22 : 6);
  if (context.isComparison) return renderMarker("head", bottomOffset - 2, "head", color.enter);
  // A queue's line shrinks from its oldest end. A window's always starts at slot 0.
  const length = lerp(before.length, after.length, advance);
  const removedCount = after.oldest === before.oldest ? 0 : Math.max(0, before.length - length);
  const start = context.snapshot.queue && !grow ? (before.oldest ?? after.oldest ?? 0) + removedCount : 0;
  const inset = Math.max(0, row.pitch - row.size) / 2;
  const underline = computeSegments(row, start, grow && !advance ? 0 : start + length).map(
    ({ x, y, width }) => `M${x + inset} ${y + row.size / 2 + 5}h${Math.max(0, width - 2 * inset)}`,
  );
  return svg`<path d=${underline.join("")} stroke=${color.window} stroke-width="2.5" stroke-linecap="round" />
    ${currentState.oldest === undefined ? nothing : renderMarker("oldest", bottomOffset, context.messages.oldest, color.leave)}
    ${renderMarker("head", -row.size / 2 - 3, `head ${currentState.head}`, color.enter)}`;
}

export function renderRow(context: RenderContext, model: Model, row: Row, time: Timing): SVGTemplateResult {
  const { snapshot, hoverTarget, panels, isComparison } = context;
  const change = snapshot[model];
  const isStrip = row.slotCount > MAX_CELLS;
  const hoveredCenter = hoverTarget?.model === model && row.getCenter(hoverTarget.slot);
  const side = Math.min(row.size, row.pitch) + 4;
  return svg`<g class="row" aria-hidden="true">
    ${(isStrip ? renderStrip : renderCells)(context, row, change, time)}${change.move && !(isComparison && isStrip) ? renderCached(context, [row.outline, time.moved], () => renderMoveArrows(row, time.moved)) : nothing}
    ${isComparison || panels.has("pointers") ? renderCached(context, [row.outline, time.advance], () => renderPointers(context, row, change, time)) : nothing}
    ${
      hoveredCenter
        ? svg`<rect x=${hoveredCenter.x - side / 2} y=${hoveredCenter.y - row.size / 2 - 2} width=${side} height=${row.size + 4}
            rx=${side * 0.2} fill="none" stroke=${color.ink} stroke-width="2" />`
        : nothing
    }</g>${renderCached(context, [row.outline], () => context.renderHitArea?.(model, "row", row))}`;
}
