// The printable worksheet, answer key and student's result.

import { css, html, type TemplateResult } from "lit";
import type { View } from "../../element/figure.js";
import type { Attempt, AttemptRecord } from "./attempt.js";
import { renderHeading } from "./header.js";
import type { Messages } from "./locales/en.js";
import type { Task } from "./task.js";

export const SHEETS = ["worksheet", "key", "result"] as const;
export type Sheet = (typeof SHEETS)[number];

export const PAPER_WIDTH = 640;

const printStyles = css`
  html > sliding-window { display: none !important; }
  @media print { body { display: none !important; } html > sliding-window { display: block !important; } }
`;

function renderBlanks(task: Task, messages: Messages): unknown {
  const blanks = task.formatBlanks(messages);
  return blanks.length > 0 ? blanks.map((blank) => html`<span>${blank}</span>`) : html`<span class="rule"></span>`;
}

export function renderSheet(sheet: Sheet, attempt: Attempt, screenView: View, messages: Messages): TemplateResult {
  const { exercise, seed, name, score, tasks } = attempt;
  const view = { ...screenView, width: Math.min(screenView.width, PAPER_WIDTH), height: undefined, interactive: false };
  const renderAnswer = {
    worksheet: (task: Task) => renderBlanks(task, messages),
    key: (task: Task) => html`<b>${task.formatSolution(view, messages)}</b>`,
    // A result has the student's answers alone, so it is no key for a classmate with the same seed.
    result: (task: Task) => html`<b>${task.isCorrect ? "✓" : "✗"} ${task.formatFirstGuess(messages)}</b>`,
  }[sheet];
  const renderItem = (task: Task) => {
    const { height, body } = task.draw(view, sheet === "key", messages);
    return html`<li><p>${task.formatText(messages)}</p>
      <svg class="picture" viewBox="0 0 ${view.width} ${height}">${body}</svg>
      <p class="blanks">${renderAnswer(task)}</p></li>`;
  };
  const byline = {
    worksheet: messages.name("________________"),
    key: "",
    result: `${messages.name(name)} · ${messages.total(score, tasks.length)}`,
  }[sheet];
  return html`${renderHeading(exercise)}
    <p class="top"><b>${messages.sheetTitle(messages[sheet], exercise.heading, seed)}</b>${byline}</p><ol>${tasks.map(renderItem)}</ol>`;
}

/** Prints a figure with `attributes` and the attempt `record`, and hides the rest of the page. */
export async function printFigure(attributes: Record<string, string>, record: AttemptRecord): Promise<void> {
  // An iframe that may not print fires no `afterprint`, so the previous call's element may still exist.
  document.querySelector("html > sliding-window")?.remove();
  const figure = document.createElement("sliding-window");
  for (const [name, value] of Object.entries(attributes)) figure.setAttribute(name, value);
  figure.input = record;
  document.documentElement.append(figure);
  await figure.ready;
  const styleSheet = printStyles.styleSheet as CSSStyleSheet;
  document.adoptedStyleSheets.push(styleSheet);
  const restore = () => {
    figure.remove();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== styleSheet);
  };
  addEventListener("afterprint", restore, { once: true });
  print();
}
