// Draws a data value in a cell. A label that is not the exact value is marked, has the value in `data-exact` for the
// element's tooltip, and differs from the labels of the other values in the picture.

import { svg } from "lit";
import { formatExact, formatRounded, ROUNDED_MARK } from "./format.js";
import { estimateTextWidth, type LabelStyle, renderLabel } from "./text.js";

const ELLIPSIS = "…";
const DIGIT_WIDTH_EM = 0.64;
const MAX_CELL_SIZE = 52;

/** The side of a square cell that shows each of `values` at `fontSize`, up to `MAX_CELL_SIZE`. */
export function computeCellSize(values: readonly (number | string)[], fontSize = 10): number {
  const widths = values.map((value) =>
    estimateTextWidth(typeof value === "string" ? value : formatExact(value), fontSize),
  );
  return Math.min(MAX_CELL_SIZE, Math.ceil(Math.max(0, ...widths) / 0.87));
}

/** Shortens the `values` of one picture so that no two different numbers get the same digits. */
export class ValueFormatter {
  /** For each format, the value that each text stands for, or NaN if several values have that text. */
  readonly #valuesByFormat = new Map<string, Map<string, number>>();

  constructor(readonly values: readonly unknown[]) {}

  /**
   * Returns the first unambiguous text of: the exact `value`, the rounded one, its last digits, and an ellipsis.
   * `maxLength` limits the whole text or, with `canWrap`, the parts before and from the decimal point.
   */
  format(value: number, maxLength = 16, canWrap = false): string {
    const listTexts = (number: number) => {
      const exactText = formatExact(number);
      const integerLength = canWrap ? Math.max(0, exactText.indexOf(".")) : 0;
      const roundedLength = integerLength && integerLength < maxLength ? maxLength + integerLength : maxLength - 1;
      const exactLength = maxLength + (integerLength > maxLength ? 0 : integerLength);
      return [
        formatRounded(number, Math.min(16, exactLength), Math.min(7, roundedLength)),
        ELLIPSIS + exactText.slice(Math.max(1, exactText.length + 1 - Math.min(7, maxLength))),
      ] as const;
    };
    const texts = listTexts(value);
    if (!texts[0].startsWith(ROUNDED_MARK)) return texts[0];
    const formatKey = `${maxLength} ${canWrap}`;
    const valuesByText = this.#valuesByFormat.get(formatKey) ?? new Map<string, number>();
    for (const other of valuesByText.size > 0 ? [] : new Set(this.values)) {
      if (typeof other !== "number") continue;
      for (const text of listTexts(other)) valuesByText.set(text, valuesByText.has(text) ? Number.NaN : other);
    }
    this.#valuesByFormat.set(formatKey, valuesByText);
    return texts.find((text) => (valuesByText.get(text) ?? value) === value) ?? ELLIPSIS;
  }
}

/** Returns the exact text of `value` if `text`, a result of `ValueFormatter.format`, is not exact. */
export function getExactText(value: number, text: string): string | undefined {
  return /^[≈…]/.test(text) ? formatExact(value) : undefined;
}

export interface ValueStyle extends LabelStyle {
  /** The largest font size. The font shrinks to `minSize` before the value is wrapped or rounded. */
  size: number;
  minSize?: number;
  width: number;
  /** If two lines fit in `height`, a number may wrap at its decimal point. */
  height?: number;
  suffix?: string;
}

/** Draws `value` within `style.width`. A string only shrinks. */
export function renderValue(
  x: number,
  y: number,
  value: number | string,
  formatter: ValueFormatter,
  style: ValueStyle,
) {
  const { width, height = 0, minSize = 7.5, suffix = "" } = style;
  const fitSize = (line: string) => Math.min(style.size, Math.round((2 * width) / estimateTextWidth(line, 1)) / 2);
  if (typeof value === "string") return renderLabel(x, y, value, { ...style, size: fitSize(value) });
  const canWrap = height >= 2.2 * minSize;
  let text = formatter.format(value);
  if (fitSize(text + suffix) < minSize)
    text = formatter.format(value, Math.floor(width / (DIGIT_WIDTH_EM * minSize)) - suffix.length, canWrap);
  // A wrapped number is preferred to one in a font under 9 pixels.
  const lines = (text + suffix).split(canWrap && fitSize(text + suffix) < 9 ? /(?<=\d)(?=\.)/ : /$/);
  const size = Math.min(...lines.map(fitSize), lines.length > 1 ? Math.min(11, height / 2.2) : Infinity);
  if (size < minSize - 1) return renderLabel(x, y, ELLIPSIS, { ...style, size: minSize, exact: formatExact(value) });
  const content = lines[1] ? svg`${lines[0]}<tspan x=${x} dy=${size}>${lines[1]}</tspan>` : text + suffix;
  return renderLabel(x, lines[1] ? y - size / 2 : y, content, { ...style, size, exact: getExactText(value, text) });
}
