// The parts that the student's card and the model's card share.

import { nothing, svg } from "lit";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Language } from "../../../i18n/language.js";
import { formatCall } from "../caption.js";
import type { Messages } from "../locales/en.js";
import type { Playback, PlaybackStep } from "../playback.js";
import type { Scalar } from "../protocol.js";

export const CARD_GAP = 12;
export const CARD_PADDING = 12;

export const MIN_SIDE_BY_SIDE_WIDTH = 560;

export interface StepContext extends PlaybackStep {
  playback: Playback;
  progress: number;
  panels: ReadonlySet<string>;
  minFontSize: number;
  language: Language;
  messages: Messages;
}

export interface Variable {
  name: string;
  value: Scalar;
  fill: string;
  /** The outline of a variable that has just changed, or that differs from the model's. */
  stroke?: string | false | undefined;
}

export function truncateText(value: Scalar, maxLength: number): string {
  const text = String(value);
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** A row of named values from `x`, centred on `y`. */
export function renderVariables(x: number, y: number, variables: (Variable | false)[]) {
  let right = x;
  return variables.map((variable) => {
    if (!variable) return nothing;
    const text = `${variable.name} ${truncateText(variable.value, 9)}`;
    const [left, width] = [right, estimateTextWidth(text) + 16];
    right += width + 6;
    return svg`<g class=${variable.stroke === color.error ? "differs" : nothing}>
      <rect x=${left} y=${y - 12} width=${width} height="24" rx="7" fill=${color.background} stroke=${variable.stroke || "none"} stroke-width="2" />
      ${renderLabel(left + width / 2, y, text, { anchor: "middle", bold: true, fill: variable.stroke === color.error ? color.error : variable.fill })}</g>`;
  });
}

export function renderCardFrame(width: number, height: number, title: string, fill: string) {
  return svg`<rect width=${width} height=${height} rx="12" fill=${color.surface} />
    ${renderLabel(CARD_PADDING, 21, title, { size: 15, bold: true, fill })}`;
}

/** The current call at the bottom of the student's card, and whether it agreed with the model once it has ended. */
export function renderCallStatus(context: StepContext, height: number) {
  const { playback, argument, isCallEnd, failure, messages, progress } = context;
  const y = height - 16;
  if (!playback.hasTrace)
    return playback.verdict ? nothing : renderLabel(CARD_PADDING, y, messages.notRun, { fill: color.muted });
  if (argument == null) return nothing;
  const [mark, fill] = failure
    ? ["✗ ", color.error]
    : isCallEnd && progress > 0.8
      ? ["✓ ", color.enter]
      : ["", color.ink];
  return renderLabel(CARD_PADDING, y, mark + formatCall(playback, argument), { mono: true, fill, bold: !!mark });
}
