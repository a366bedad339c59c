// One model: its name, phase and counters round its slots.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { formatCompact, formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Model } from "../../../lib/windows.js";
import { type Card, getCounterFontSize, getPadding, hasFullHeightRing } from "./layout.js";
import { renderCached, renderSecondaryLabel } from "./marks.js";
import type { RenderContext, WindowState } from "./render-context.js";
import { renderLinks, renderRing } from "./ring.js";
import { renderRow } from "./row.js";
import { computeTiming, type Timing } from "./timing.js";

/** Ratio of bold text's width to `estimateTextWidth`. */
const BOLD_WIDTH_FACTOR = 1.1;

function getCurrentCost({ snapshot }: RenderContext, model: Model, time: Timing) {
  const { before, after } = snapshot[model];
  return time.written ? after.cost : { ...before.cost, moves: before.cost.moves + time.moved };
}

/** The write and move counters, in compact notation if the step's final values exceed `availableWidth`. */
function renderCounters(
  context: RenderContext,
  { model, x, y, width, height }: Card,
  time: Timing,
  availableWidth: number,
): SVGTemplateResult {
  const [currentCost, { cost }] = [getCurrentCost(context, model, time), context.snapshot[model].after];
  const isFullHeightRing = hasFullHeightRing(context);
  const measureColumns = (format: typeof formatCount, size: number) =>
    [cost.writes, cost.moves].map((count) =>
      Math.max(48, BOLD_WIDTH_FACTOR * estimateTextWidth(format(count), size)),
    ) as [number, number];
  const fitsWidth = (format: typeof formatCount, size: number) =>
    measureColumns(format, size).reduce((a, b) => a + b, 10) <= availableWidth;
  const defaultFontSize = width < 400 && !context.minFontSize ? 19 : 24;
  const format = fitsWidth(formatCount, defaultFontSize) ? formatCount : formatCompact;
  const size = fitsWidth(format, defaultFontSize) ? defaultFontSize : 15;
  const [writes, moves] = measureColumns(format, size);
  const [anchor, top] = isFullHeightRing ? (["start", y + height - 58] as const) : (["end", y] as const);
  const renderCounter = (name: "writes" | "moves", anchorX: number, fill: string) =>
    svg`<g class=${name}>${renderLabel(anchorX, top + 22, format(currentCost[name]), { size, anchor, bold: true, fill })}
      ${renderSecondaryLabel(context, anchorX, top + 42, context.messages[name], 12, anchor)}</g>`;
  const firstX = isFullHeightRing ? x + getPadding(width) : x + width - getPadding(width) - moves - 10;
  return svg`${renderCounter("writes", firstX, color.ink)}${renderCounter("moves", firstX + 10 + (isFullHeightRing ? writes : moves), color[model])}`;
}

/** The large move counter of the `contest` panel. */
function renderMoveCount(
  context: RenderContext,
  { model, x, y, width, height }: Card,
  time: Timing,
): SVGTemplateResult {
  const { after, move } = context.snapshot[model];
  const [left, baseline, fill] = [x + getPadding(width), y + height - getPadding(width) - 4, color[model]];
  const widthInEm = BOLD_WIDTH_FACTOR * estimateTextWidth(formatCount(after.cost.moves), 1);
  const size = Math.min(getCounterFontSize(height), (width - 170) / widthInEm);
  const [labelX, labelFontSize] = [left + widthInEm * size + 8, width < 400 ? 13 : 17];
  const getLineY = (index: number) => baseline - labelFontSize * (0.35 + 1.25 * index);
  return svg`<g class="moves">${renderLabel(left, baseline - size * 0.35, formatCount(getCurrentCost(context, model, time).moves), { size, bold: true, fill })}
    ${renderLabel(labelX, getLineY(move ? 1 : 0), context.messages.moves, { size: labelFontSize, bold: true, fill })}
    ${move ? renderLabel(labelX, getLineY(0), context.messages.movesEach(formatCount(move.count)), { size: labelFontSize, fill }) : nothing}</g>`;
}

/** The background, title and phase, for the state in `snapshot`, and the counters. */
function renderSummary(context: RenderContext, card: Card, snapshot: WindowState, time: Timing): SVGTemplateResult {
  const { snapshot: scene, panels, messages, isComparison } = context;
  const { model, x, y, width, height, row, ring } = card;
  const { length, width: slotCount } = snapshot;
  const lengthText = `length ${formatCount(length)}`;
  const phase = scene.queue ? `w = ${formatCount(slotCount)}` : length === slotCount ? messages.full : messages.filling;
  const [left, size] = [x + getPadding(width), width < 400 ? 15 : isComparison ? 20 : 17];
  const reservedWidth = !hasFullHeightRing(context)
    ? BOLD_WIDTH_FACTOR * estimateTextWidth(messages[model], size)
    : ring
      ? width / 2
      : 0;
  const hasLegend = ring && !ring.hasOldestLabel && !row && !isComparison && panels.has("pointers");
  return svg`<rect x=${x} y=${y} width=${width} height=${height} rx="12" fill=${color.surface} />
    ${renderLabel(left, y + 22, messages[model], { size, bold: true, fill: color[model] })}
    ${isComparison || panels.has("pointers") ? svg`<g class="phase">${renderLabel(left, y + 43, isComparison ? lengthText : `${phase} · ${lengthText}`, { fill: color.window, bold: true })}</g>` : nothing}
    ${hasLegend ? renderLabel(left, y + 63, `▲ ${messages.oldest}`, { fill: color.leave, bold: true }) : nothing}
    ${isComparison ? renderMoveCount(context, card, time) : panels.has("counters") ? renderCounters(context, card, time, width - 2 * getPadding(width) - reservedWidth) : nothing}`;
}

export function renderCard(context: RenderContext, card: Card): unknown {
  const { model, x, y, width, height, row, ring } = card;
  const change = context.snapshot[model];
  const time = computeTiming(change, context.progress);
  const snapshot = time.advance < 0.5 ? change.before : change.after;
  const discreteState = [model, x, y, width, height, snapshot, time.moved, time.written];
  const render = () => svg`<g class=${model}>
    ${renderCached(context, discreteState, () => renderSummary(context, card, snapshot, time))}
    ${row && ring ? renderCached(context, discreteState, () => renderLinks(context, row, ring, time)) : nothing}
    ${row ? renderRow(context, model, row, time) : nothing}${ring ? renderRing(context, ring, time) : nothing}</g>`;
  return renderCached(context, [...discreteState, time.evict, time.grown, time.copying, time.advance], render);
}
