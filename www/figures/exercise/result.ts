// The end of a question set: the score, the student's name, saving and printing, and the confirmation of New questions.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { downloadFile } from "../../element/download.js";
import { createAnswersFile } from "./answers-file.js";
import type { Attempt } from "./attempt.js";
import { ignoreDoubleClick } from "./form.js";
import type { Messages } from "./locales/en.js";

export interface ResultActions {
  refresh(): void;
  printResult(): void;
  /** Set while New questions awaits confirmation. */
  confirmErase: ((isConfirmed: boolean) => void) | undefined;
}

function saveAnswers(attempt: Attempt): void {
  const { exercise, seed, tasks } = attempt;
  const name = attempt.name.trim();
  const answers = tasks.map((task) => task.firstGuess);
  const text = JSON.stringify(createAnswersFile(exercise, seed, name, answers), null, 2);
  const fileName = `answers-${seed}-${name}`.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").slice(0, 60);
  downloadFile(new Blob([`${text}\n`], { type: "application/json" }), `${fileName}.json`);
  attempt.isSaved = true;
}

function renderConfirmation(confirmErase: (isConfirmed: boolean) => void, messages: Messages): TemplateResult {
  const onKeyDown = ({ key }: KeyboardEvent) => key === "Escape" && confirmErase(false);
  return html`<div class="fields confirm" role="alertdialog" aria-labelledby="unsaved" @keydown=${onKeyDown}>
    <b id="unsaved">${messages.unsaved}</b>
    <button @click=${ignoreDoubleClick(() => confirmErase(false))}>${messages.keep}</button>
    <button class="problem" @click=${ignoreDoubleClick(() => confirmErase(true))}>${messages.erase}</button></div>`;
}

export function renderResult(attempt: Attempt, messages: Messages, actions: ResultActions): TemplateResult {
  const { score, answeredCount, tasks, seed, isSaved } = attempt;
  const requireName = (action: () => void) => (event: Event) => {
    const nameInput = (event.target as Element).closest(".outcome")?.querySelector("input") as HTMLInputElement;
    nameInput.setCustomValidity(attempt.name.trim() ? "" : messages.nameRequired);
    if (nameInput.reportValidity()) action();
    actions.refresh();
  };
  const save = requireName(() => attempt.update(() => saveAnswers(attempt)));
  const onInput = (event: Event) => {
    const nameInput = event.target as HTMLInputElement;
    nameInput.setCustomValidity("");
    attempt.update(() => Object.assign(attempt, { name: nameInput.value, isSaved: false }));
    actions.refresh();
  };
  const onKeyDown = (event: KeyboardEvent) =>
    event.key === "Enter" && !event.isComposing && !event.repeat && save(event);
  const status = messages.joinSentences(
    messages.seedNote(seed),
    answeredCount < tasks.length && messages.unanswered(tasks.length - answeredCount),
    isSaved && messages.saved,
  );
  return html`<div class="outcome">
    ${actions.confirmErase ? renderConfirmation(actions.confirmErase, messages) : nothing}
    <div class="fields"><p role="status"><b>${messages.total(score, tasks.length)}</b> <span class="note">${status}</span></p>
      <label>${messages.yourName}<input autocomplete="name" maxlength="200" .value=${live(attempt.name)} @input=${onInput} @keydown=${onKeyDown} /></label>
      <button class="primary" @click=${ignoreDoubleClick(save)}>${messages.save}</button>
      <button @click=${ignoreDoubleClick(requireName(actions.printResult))}>${messages.print.result}</button></div></div>`;
}
