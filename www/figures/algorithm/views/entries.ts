// Animates the entries of a data structure between two consecutive states.

import { type SVGTemplateResult, svg } from "lit";
import { lerp } from "../../../draw/motion.js";
import { color, getTupleColor } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import { renderValue } from "../../../draw/value.js";
import type { Entry } from "../trace.js";
import type { Point, RenderContext } from "./context.js";

/** An entry's static position. An entry that does not fit is `hidden` and included in the overflow count. */
export interface EntryPosition extends Point {
  entry: Entry;
  hidden?: boolean;
}

export interface AnimatedEntry extends EntryPosition {
  opacity: number;
  /** The outline colour of an entry that is being inserted, removed or moved. */
  outlineColor: string | undefined;
}

export interface MotionPaths {
  /** The start position of an inserted entry. */
  source: Point | undefined;
  /** The position where a removed entry fades out. */
  getExitPoint(position: EntryPosition, remaining: EntryPosition[]): Point;
  /** The Bézier control point for the path of an inserted or moved entry. */
  getControlPoint?(start: Point, end: Point): Point;
}

/**
 * Interpolates the entries from `context.from` to `context.to`. Outlined entries come last, so that they are on top.
 */
export function animateEntries(
  context: RenderContext,
  layOutEntries: (entries: Entry[]) => EntryPosition[],
  paths: MotionPaths,
): AnimatedEntry[] {
  const { amount, operation, step } = context;
  const endPositions = layOutEntries(context.to);
  const startPositions = new Map(
    (context.from === context.to ? endPositions : layOutEntries(context.from)).map((position) => [
      position.entry.tuple,
      position,
    ]),
  );
  const interpolateEntry = (
    start: EntryPosition,
    end: EntryPosition,
    outlineColor: string | undefined,
    isCurved = false,
  ): AnimatedEntry => {
    const isMoving = start.x !== end.x || start.y !== end.y;
    const controlPoint = isCurved && isMoving ? paths.getControlPoint?.(start, end) : undefined;
    const interpolateAxis = (axis: "x" | "y") =>
      controlPoint
        ? lerp(lerp(start[axis], controlPoint[axis], amount), lerp(controlPoint[axis], end[axis], amount), amount)
        : lerp(start[axis], end[axis], amount);
    return {
      entry: amount < 0.5 ? start.entry : end.entry,
      x: interpolateAxis("x"),
      y: interpolateAxis("y"),
      opacity: lerp(start.hidden ? 0 : 1, end.hidden ? 0 : 1, amount ** 2),
      outlineColor,
    };
  };
  const animatedEntries = endPositions.map((end) => {
    const { tuple } = end.entry;
    const start = startPositions.get(tuple);
    startPositions.delete(tuple);
    const newEntryColor = tuple === step - 1 ? color.enter : undefined;
    if (!start)
      return interpolateEntry(
        { ...end, ...paths.source, hidden: !paths.source || !operation },
        end,
        newEntryColor,
        true,
      );
    const isOperand = operation?.tuple === tuple;
    const isSwap = operation?.action === "sift" || operation?.action === "exchange";
    return interpolateEntry(start, end, newEntryColor ?? (isOperand ? color.window : undefined), isOperand || isSwap);
  });
  for (const start of startPositions.values()) {
    const { x, y } = paths.getExitPoint(start, endPositions);
    animatedEntries.unshift(
      interpolateEntry(start, { entry: start.entry, x, y, hidden: true }, operation ? color.leave : undefined),
    );
  }
  return animatedEntries
    .filter(({ opacity }) => opacity > 0)
    .sort((a, b) => Number(!!a.outlineColor) - Number(!!b.outlineColor));
}

/** Draws `value` in the largest font up to `size` that fits a cell of `width` by `height`. */
export function renderNumber(
  { formatter }: RenderContext,
  { x, y }: Point,
  value: number,
  [width, height = 0]: [width: number, height?: number],
  size: number,
  fill = color.ink,
) {
  return renderValue(x, y, value, formatter, { width: width * 0.86, height, size, anchor: "middle", bold: true, fill });
}

/** A rounded rectangle centred on the given point. */
export function renderBox({ x, y }: Point, width: number, height: number, fill: string, stroke = "none") {
  return svg`<rect x=${x - width / 2} y=${y - height / 2} width=${width} height=${height}
    rx=${Math.min(width, height) * 0.2} fill=${fill} stroke=${stroke} stroke-width="2.5" />`;
}

/** Draws an entry's value on its tuple's tint. `extraContent` is positioned relative to the tile's centre. */
export function renderTile(
  context: RenderContext,
  animatedEntry: AnimatedEntry,
  width: number,
  height: number,
  extraContent?: unknown,
): SVGTemplateResult {
  const { tuple } = animatedEntry.entry;
  return svg`<g class="entry" transform="translate(${animatedEntry.x} ${animatedEntry.y})" opacity=${animatedEntry.opacity}>${extraContent}
    ${renderBox(ORIGIN, width, height, getTupleColor(tuple), animatedEntry.outlineColor)}
    ${renderNumber(context, ORIGIN, context.trace.values.get(tuple) as number, [width, height], Math.min(24, height * 0.72 + 4))}</g>`;
}

export const ORIGIN: Point = { x: 0, y: 0 };

export function renderNote({ x, y }: Point, text: string, fill = color.muted): SVGTemplateResult {
  return renderLabel(x, y, text, { anchor: "middle", fill });
}

export function filterByPart(entries: Entry[], part: number): Entry[] {
  return entries.filter((entry) => entry.part === part);
}
