import { nothing, type SVGTemplateResult, svg } from "lit";
import { color } from "./palette.js";

/** Minimum font sizes under `fit`. An 850 by 320 picture on a slide shows them at 18 and 28 pixels. */
export const PRESENTATION_FONT_SIZES = { label: 13, value: 20 } as const;

export interface LabelStyle {
  /** In pixels; 13 by default. Keep it at 11 or more. */
  size?: number;
  fill?: string;
  anchor?: "start" | "middle" | "end";
  bold?: boolean;
  mono?: boolean;
  className?: string;
  opacity?: number;
  /** The exact value, if the text is rounded. */
  exact?: string | undefined;
}

/** One line of text, centred vertically on `y`. */
export function renderLabel(
  x: number,
  y: number,
  text: string | number | SVGTemplateResult,
  style: LabelStyle = {},
): SVGTemplateResult {
  const {
    size = 13,
    fill = color.ink,
    anchor,
    bold,
    mono,
    className = mono ? "mono" : nothing,
    opacity = 1,
    exact,
  } = style;
  // Office programs ignore dominant-baseline, so the baseline is placed by hand.
  return svg`<text x=${x} y=${y + size * 0.35} font-size=${size} fill=${fill} text-anchor=${anchor ?? nothing}
    font-weight=${bold ? 650 : nothing} class=${className} fill-opacity=${opacity < 1 ? opacity : nothing} data-exact=${exact ?? nothing}>${text}</text>`;
}

/** Estimates the width of `text` without layout. It tends to overestimate. */
export function estimateTextWidth(text: string, size = 13): number {
  let widthInEm = 0;
  for (const character of text) {
    widthInEm += /[mwMW@%\u2e80-\uffff]/.test(character) ? 1 : /[ .,:;'()fijlrt]/.test(character) ? 0.38 : 0.64;
  }
  return widthInEm * size;
}

/** A Chinese character or a run of others, with the Chinese punctuation that may not start a line. */
const WORD_PATTERN = /(?:[\u2e80-\uffff]|[^\s\u2e80-\uffff]+)[\uff0c\u3002\uff1b\uff1a\u3001\uff09\u201d]*\s*/g;

/** Breaks text into lines no wider than `width`: at spaces, or between Chinese characters. */
export function wrapText(text: string, width: number, size = 13): string[] {
  const lines = [];
  let line = "";
  for (const word of text.match(WORD_PATTERN) ?? []) {
    if (line && estimateTextWidth(line + word.trimEnd(), size) > width) {
      lines.push(line.trimEnd());
      line = "";
    }
    line += word;
  }
  return line ? [...lines, line] : lines;
}

/** Wrapped text whose top is at `y`. */
export function renderParagraph(x: number, y: number, width: number, text: string, style: LabelStyle = {}) {
  const lineHeight = (style.size ?? 13) * 1.4;
  const lines = wrapText(text, width, style.size);
  return {
    height: lines.length * lineHeight,
    body: svg`${lines.map((line, index) => renderLabel(x, y + (index + 0.5) * lineHeight, line, style))}`,
  };
}
