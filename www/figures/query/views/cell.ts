// Draws the values of tuples, results and value axes.

import { formatCompact } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import { renderValue, ValueFormatter, type ValueStyle } from "../../../draw/value.js";
import type { Value } from "../../../lib/engine/types.js";
import { formatValue, truncateText } from "../format.js";

const MIN_FONT_SIZE = 9;

/** Draws `value` within `style.width`. A number shrinks and is then rounded, and any other value is truncated. */
export function renderCell(
  x: number,
  y: number,
  value: Value | undefined,
  formatter: ValueFormatter,
  style: ValueStyle,
) {
  if (typeof value === "number") return renderValue(x, y, value, formatter, { minSize: MIN_FONT_SIZE, ...style });
  const fullText = formatValue(value);
  const text = truncateText(fullText, style.width, style.size);
  return renderLabel(x, y, text, { ...style, exact: text === fullText ? undefined : fullText });
}

/** The labels of a value axis's `ticks`, in the gutter that ends at `right`. */
export function renderTickLabels(
  ticks: readonly number[],
  right: number,
  getY: (tick: number, index: number) => number,
) {
  const formatter = new ValueFormatter(ticks);
  // A label may extend into the frame's padding.
  const style = { width: right + 2, size: 13, anchor: "end", fill: color.muted } as const;
  return ticks.map((tick, index) => {
    const isCompact = Math.abs(tick) >= 1e5 && Math.abs(tick) < 1e15 && tick === Number(tick.toPrecision(3));
    return renderCell(right - 6, getY(tick, index), isCompact ? formatCompact(tick) : tick, formatter, style);
  });
}
