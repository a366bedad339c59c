// The answer inputs and buttons. They are not in a <form>, because a sandboxed iframe may block form submission.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { formatLabel } from "./labels.js";
import type { Messages } from "./locales/en.js";
import { type Guess, MAX_QUERY_LENGTH } from "./marking.js";
import { getDecimalPlaces } from "./question.js";
import type { Task } from "./task.js";

export interface FormActions {
  storeDraft(guess: Guess): void;
  checkAnswer(guess: Guess): void;
  revealAnswer(): void;
  /** Advances to the next question or, after the last one, to a new question set. */
  goToNext(): void;
}

function renderInputs({ question, guess, isRevealed }: Task, messages: Messages): unknown {
  if ("findMistake" in question) {
    return html`<textarea class="mono" rows="2" aria-label=${messages.yourQuery} placeholder="SELECT … FROM … […]" maxlength=${MAX_QUERY_LENGTH}
      spellcheck="false" autocapitalize="off" autocomplete="off" .value=${String(guess)} ?disabled=${isRevealed}></textarea>`;
  }
  const numbers = guess as number[];
  // After the answer is revealed, mark the correct choices and any incorrect choices that were checked.
  const getChoiceClass = (isCorrect: boolean, isChecked: boolean) =>
    !isRevealed ? "" : isCorrect ? "right" : isChecked ? "wrong" : "";
  // Fields grow in steps of four characters, so that their width says little about the answer.
  const decimalPlaces = getDecimalPlaces(question.answer);
  const answerLengths = question.answer.map((value) => value.toFixed(Math.min(decimalPlaces, 100)).length);
  const digitCount = 4 * Math.ceil((Math.max(...answerLengths) + 1) / 4);
  const fields = question.fields?.map(
    (field, index) => html`<label>${formatLabel(field, messages)} =
      <input type="number" step="any" .style=${`--_digits:${digitCount}`} autocomplete="off" value=${Number.isFinite(numbers[index]) ? String(numbers[index]) : ""}
        ?disabled=${isRevealed} /></label>`,
  );
  const choices = question.choices?.map(
    (
      choice,
      index,
    ) => html`<label class="choice ${getChoiceClass(question.answer.includes(index), numbers.includes(index))}">
      <input type="checkbox" ?checked=${numbers.includes(index)} ?disabled=${isRevealed} />${formatLabel(choice, messages)}</label>`,
  );
  return fields ?? choices;
}

function readGuess(form: Element, { question }: Task): Guess {
  if ("findMistake" in question) return form.querySelector("textarea")?.value ?? "";
  const inputElements = [...form.querySelectorAll("input")];
  return question.fields
    ? inputElements.map((input) => input.valueAsNumber)
    : inputElements.flatMap(({ checked }, index) => (checked ? index : []));
}

function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2) removeEventListener("click", ignoreSecondClick, true);
  else {
    event.preventDefault();
    event.stopPropagation();
  }
}

/**
 * Wraps `handler` so that the second click of a double click is ignored on the whole page. The first click changes the
 * button's action, and may move a checkbox or a link under the pointer.
 */
export function ignoreDoubleClick(handler: (event: Event) => void) {
  return (event: MouseEvent) => {
    addEventListener("click", ignoreSecondClick, true);
    if (event.detail < 2) handler(event);
  };
}

/** The primary button is one element for all its actions, so that it keeps the focus. */
export function renderForm(task: Task, nextLabel: string, messages: Messages, actions: FormActions): TemplateResult {
  const { isRevealed, isCorrect, mistake } = task;
  const submit = ({ target }: Event) => {
    if (task.isRevealed) return actions.goToNext();
    const form = (target as Element).closest(".answer") as Element;
    actions.checkAnswer(readGuess(form, task));
    const emptyInput = [...form.querySelectorAll<HTMLInputElement>("input, textarea")].find(
      ({ value }) => !value.trim(),
    );
    if (task.isRevealed) form.querySelector("button")?.focus();
    else emptyInput?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    const isField = !(event.target instanceof HTMLButtonElement);
    // Key auto-repeat would trigger each of the button's actions in turn.
    if (isField || event.repeat) event.preventDefault();
    if (isField && !event.repeat) submit(event);
  };
  const onInput = ({ currentTarget }: Event) => actions.storeDraft(readGuess(currentTarget as Element, task));
  return html`<div class="answer fields" @keydown=${onKeyDown} @input=${onInput}>
    <div class="fields" role="group" aria-labelledby="prompt">${keyed(task, renderInputs(task, messages))}</div>
    <div class="fields">
      <button class="primary" @click=${ignoreDoubleClick(submit)}>${isRevealed ? nextLabel : messages.check}</button>
      <button ?hidden=${isCorrect === undefined && !mistake} @click=${ignoreDoubleClick(actions.revealAnswer)}>${isRevealed ? messages.replay : messages.show}</button>
    </div>
  </div>`;
}
