// What stands above a question: the lecturer's heading and instructions, and the student's progress.

import { html, nothing, type TemplateResult } from "lit";
import { type Drawing, stackDrawings } from "../../draw/drawing.js";
import { color } from "../../draw/palette.js";
import { renderParagraph } from "../../draw/text.js";
import type { Attempt } from "./attempt.js";
import type { Exercise } from "./exercise.js";
import type { Messages } from "./locales/en.js";

export function renderHeading({ heading, instructions }: Exercise): TemplateResult {
  return html`${heading ? html`<p class="heading" part="heading" role="heading" aria-level="2">${heading}</p>` : nothing}
    ${instructions ? html`<p class="instructions" part="instructions">${instructions}</p>` : nothing}`;
}

/** The SVG form of `renderHeading`, for exports. */
export function drawHeading({ heading, instructions }: Exercise, width: number): Drawing {
  const paragraphs = instructions
    .split("\n")
    .map((line) => renderParagraph(0, 0, width, line, { size: 14, fill: color.muted }));
  return stackDrawings([renderParagraph(0, 0, width, heading, { size: 20, bold: true }), ...paragraphs], 4);
}

/** The question number, the score, and a button for each question that calls `seek` with its step. */
export function renderProgress(
  { tasks, score, answeredCount }: Attempt,
  currentStep: number,
  messages: Messages,
  seek: (step: number) => void,
): TemplateResult {
  const buttons = tasks.map(({ isCorrect, isAnswered }, step) => {
    const mark = isCorrect ? "✓" : isAnswered ? "✗" : "";
    return html`<button class=${isCorrect ? "right" : isAnswered ? "wrong" : ""} aria-current=${step === currentStep}
      aria-label="${messages.questionNumber(step + 1)} ${mark}" @click=${() => seek(step)}>${mark || step + 1}</button>`;
  });
  return html`<p class="top"><b>${messages.question(currentStep + 1, tasks.length)}</b>
    <span class="marks">${buttons}</span>${answeredCount ? messages.score(score, answeredCount) : nothing}</p>`;
}
