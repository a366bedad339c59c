// Draws a tuple as a chip: a rounded rectangle with its value.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { color } from "../../../draw/palette.js";
import type { ValueFormatter } from "../../../draw/value.js";
import type { RenderContext } from "../render-context.js";
import { renderCell } from "./cell.js";

export interface ChipStyle {
  /** The CSS class. */
  status: string;
  /** The opacity of `tint`, from 0 to 1. */
  tintOpacity: number;
  tint?: string | undefined;
  /** The colour of a thick outline, for a tuple that changed in this step. */
  accent?: string | undefined;
  isFuture?: boolean;
  hasStrikethrough?: boolean;
  /** Replaces the stream's formatter, which has no values if tuples are drawn as dots. */
  formatter?: ValueFormatter;
}

export const LATE_TINT = color.tuple6;
export const BUFFERED_TINT = color.tuple1;

/** `dragHandle` is drawn on top. While the tuple is dragged, the pointer's position overrides `x`. */
export function renderChip(
  context: RenderContext,
  tuple: number,
  x: number,
  y: number,
  style: ChipStyle,
  dragHandle?: unknown,
): SVGTemplateResult {
  const { execution, view, axis, handles, interaction } = context;
  const { width, height, size } = axis.chip;
  const { status, tintOpacity, tint = execution.labels.getTint(tuple), accent, isFuture, hasStrikethrough } = style;
  const renderBox = (fill: string, opacity: number, stroke: string) =>
    svg`<rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${height / 4} fill=${fill} fill-opacity=${opacity}
      stroke=${stroke} stroke-width=${accent ? 2 : 1} stroke-opacity=${accent ? 1 : tintOpacity > 0 || isFuture ? 0.55 : 0.25}
      stroke-dasharray=${isFuture ? "3 3" : nothing} />`;
  const isFading = tintOpacity > 0 && tintOpacity < 1;
  const baseFill = isFuture || isFading ? color.background : color.surface;
  const updateHover = (event: PointerEvent) => {
    // Touch input has no hover, so the last touched tuple stays highlighted.
    if (event.type === "pointerenter" || event.pointerType !== "touch")
      interaction?.setHoverTarget(event.type === "pointerenter" ? { tuple } : undefined);
  };
  const hoverListener = interaction && view.panels.has("windows") ? updateHover : nothing;
  // The strikethrough covers only the corners, so that the value stays legible.
  const [dx, dy] = [width / 2, height / 2];
  const strikethrough = svg`<path d="M${-dx - 2} ${dy + 2}l7 -7M${dx + 2} ${-dy - 2}l-7 7" stroke=${accent ?? color.ink} stroke-width="2" stroke-linecap="round" />`;
  return svg`<g class="tuple ${status}" data-tuple=${view.interactive ? tuple : nothing} transform="translate(${handles?.getDraggedTupleX(tuple) ?? x} ${y})"
    @pointerenter=${hoverListener} @pointerleave=${hoverListener}>
    ${renderBox(tintOpacity === 1 ? tint : baseFill, 1, isFading ? "none" : (accent ?? color.muted))}${isFading ? renderBox(tint, tintOpacity, accent ?? color.muted) : nothing}
    ${renderCell(0, 0, execution.labels.getValue(tuple), style.formatter ?? execution.labels.formatter, { width: width - 4, size, anchor: "middle", bold: tintOpacity > 0, fill: tintOpacity > 0 ? color.ink : color.muted })}
    ${hasStrikethrough ? strikethrough : nothing}${dragHandle}</g>`;
}
