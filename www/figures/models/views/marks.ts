// The small shapes that the parts of the models figure share.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { formatExact } from "../../../draw/format.js";
import { clamp } from "../../../draw/motion.js";
import { color, getTupleColor } from "../../../draw/palette.js";
import type { Interval } from "../../../draw/scale.js";
import { estimateTextWidth, type LabelStyle, renderLabel } from "../../../draw/text.js";
import { renderValue } from "../../../draw/value.js";
import { DEQUEUE_TOKEN, type Value } from "../source.js";
import { MAX_CELLS, type Point, type RenderContext, type StepSnapshot } from "./render-context.js";

const BAND_COUNT = 12;

/** Calls `render` only when `dependencies`, or a field of `context` other than `progress`, has changed. */
export function renderCached(context: RenderContext, dependencies: unknown[], render: () => unknown): unknown {
  const { snapshot, panels, messages, minFontSize, hoverTarget } = context;
  return guard([snapshot, panels, messages, minFontSize, hoverTarget, ...dependencies], render);
}

function getUnit({ origin }: StepSnapshot): string {
  return origin === "thermometer" ? "°" : "";
}

function getTupleValue({ values }: StepSnapshot, tuple: number): Value {
  const value = values.get(tuple) ?? Number.NaN;
  return value === DEQUEUE_TOKEN ? "−" : value;
}

/** A tuple's exact value, with its unit. */
export function formatTupleValue(snapshot: StepSnapshot, tuple: number): string {
  const value = getTupleValue(snapshot, tuple);
  return typeof value === "string" ? value : formatExact(value) + getUnit(snapshot);
}

/** A tuple's value, as large as fits a square of `size`. */
export function renderValueLabel(
  { snapshot, isComparison, minFontSize }: RenderContext,
  tuple: number,
  { x, y }: Point,
  size: number,
  fill = color.ink,
  opacity = 1,
) {
  if (isComparison && size < 22) return nothing;
  return renderValue(x, y, getTupleValue(snapshot, tuple), snapshot.formatter, {
    size: Math.round(size * (minFontSize ? 0.96 : 0.88)) / 2,
    width: minFontSize ? clamp(40, size * 0.84, size - 3) : size * 0.87,
    height: size,
    suffix: getUnit(snapshot),
    className: "tuple",
    anchor: "middle",
    bold: true,
    fill,
    opacity,
  });
}

/** Muted text, no smaller than `context.minFontSize`. */
export function renderSecondaryLabel(
  context: RenderContext,
  x: number,
  y: number,
  text: string | number,
  size: number,
  anchor: LabelStyle["anchor"] & {},
) {
  return renderLabel(x, y, text, { size: Math.max(size, context.minFontSize), anchor, fill: color.muted });
}

export function renderSquare(
  { x, y }: Point,
  size: number,
  fill: string,
  opacity = 1,
  stroke?: string,
): SVGTemplateResult {
  return svg`<rect x=${x - size / 2} y=${y - size / 2} width=${size} height=${size} rx=${size * 0.18}
    fill=${fill} fill-opacity=${opacity < 1 ? opacity : nothing} stroke=${stroke ?? nothing} stroke-width=${stroke ? 2.5 : nothing} />`;
}

/** In a strip, neighbours share a tint, so that there are bands to follow. */
function getColorIndex({ slotCount }: StepSnapshot, tuple: number): number {
  return slotCount > MAX_CELLS ? Math.floor((tuple * BAND_COUNT) / slotCount) : tuple;
}

function getTileFill(scene: StepSnapshot, { tuple, outside }: Tile): string {
  return outside ? color.surface : getTupleColor(getColorIndex(scene, tuple));
}

export interface Tile extends Point {
  tuple: number;
  size: number;
  opacity?: number;
  /** A tuple outside the window has no tint. */
  outside?: boolean;
}

/** One moving tuple. It has no `<g>`, since a transform or an opacity on a group adds a paint chunk in Chromium. */
export function renderMovingTile(context: RenderContext, tile: Tile, stroke?: string) {
  const { tuple, size, opacity = 1 } = tile;
  return [
    renderSquare(tile, size, getTileFill(context.snapshot, tile), opacity, stroke),
    renderValueLabel(context, tuple, tile, size, color.ink, opacity),
  ];
}

/**
 * Stationary tuples of one `size`. Backgrounds share one path per fill, and labels are keyed by their index in `tiles`,
 * so a seek changes text data only, instead of recalculating the style of two elements per tuple.
 */
export function renderTiles(
  context: RenderContext,
  tiles: readonly (Tile | undefined)[],
  size: number,
): SVGTemplateResult {
  const { snapshot, minFontSize, isComparison } = context;
  const round = (length: number) => Math.round(length * 100) / 100;
  const [radius, side] = [round(size * 0.18), round(size * 0.64)];
  const arc = (dx: number, dy: number) => `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  const outline = `h${side}${arc(1, 1)}v${side}${arc(-1, 1)}h${-side}${arc(-1, -1)}v${-side}${arc(1, -1)}z`;
  const backgrounds = new Map<string, { fill: string; opacity: number; path: string }>();
  const labels = tiles.map((tile) => {
    if (!tile || tile.opacity === 0) return nothing;
    const { tuple, x, y, opacity = 1, outside } = tile;
    const fill = getTileFill(snapshot, tile);
    const background = backgrounds.get(fill + opacity) ?? { fill, opacity, path: "" };
    background.path += `M${round(x - side / 2)} ${round(y - size / 2)}${outline}`;
    backgrounds.set(fill + opacity, background);
    return guard(
      [tuple, snapshot.values, snapshot.formatter, minFontSize, isComparison, x, y, size, opacity, outside],
      () => renderValueLabel(context, tuple, tile, size, outside ? color.muted : color.ink, opacity),
    );
  });
  const paths = [...backgrounds.values()].map(
    ({ fill, opacity, path }) => svg`<path d=${path} fill=${fill} fill-opacity=${opacity < 1 ? opacity : nothing} />`,
  );
  return svg`${paths}${labels}`;
}

/** Empty slots, as one element. */
export function renderEmptySlots(centres: Point[], size: number, fill: string): SVGTemplateResult {
  const radius = size * 0.18;
  const side = size - 2 * radius;
  const outlines = centres.map(({ x, y }) => `M${x - side / 2} ${y - side / 2}h${side}v${side}h${-side}z`);
  return svg`<path class="sockets" d=${outlines.join("")} fill=${fill} stroke=${fill} stroke-width=${2 * radius} stroke-linejoin="round" />`;
}

/** Runs of neighbouring slots that have one tint. */
export function computeColorRuns(scene: StepSnapshot, slots: readonly (number | null)[]) {
  const runs: { from: number; to: number; colorIndex: number }[] = [];
  slots.forEach((tuple, slot) => {
    if (tuple === null) return;
    const [colorIndex, lastRun] = [getColorIndex(scene, tuple), runs.at(-1)];
    if (lastRun?.to === slot && lastRun.colorIndex === colorIndex) lastRun.to++;
    else runs.push({ from: slot, to: slot + 1, colorIndex });
  });
  return runs.map(({ from, to, colorIndex }) => ({ from, to, fill: getTupleColor(colorIndex) }));
}

/** `text` on a coloured background, centred on `position` and clamped to `xBounds`. */
export function renderBadge(
  position: Point,
  text: string,
  fill: string,
  size = 12,
  xBounds: Interval = [-Infinity, Infinity],
) {
  const width = estimateTextWidth(text, size) + 14;
  const x = clamp(position.x, xBounds[0] + width / 2, xBounds[1] - width / 2);
  return svg`<rect x=${x - width / 2} y=${position.y - 9} width=${width} height="18" rx="9" fill=${fill} />
    ${renderLabel(x, position.y, text, { size, anchor: "middle", bold: true, fill: color.background })}`;
}

/** A triangle whose tip is at the point. At 0 degrees it points down. */
export function renderArrowhead({ x, y }: Point, degrees: number, fill: string): SVGTemplateResult {
  // Rotated here: a changed `transform` makes Chromium recompute the compositor layers of the whole page.
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const rotate = (dx: number, dy: number) =>
    `${(x + dx * cos - dy * sin).toFixed(2)} ${(y + dx * sin + dy * cos).toFixed(2)}`;
  return svg`<path d="M${rotate(0, 0)}L${rotate(-6, -8)}L${rotate(6, -8)}z" fill=${fill} />`;
}

export function lerpPoint(from: Point, to: Point, fraction: number): Point {
  return { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
}
