import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Messages } from "../locales/en.js";

const ICONS = {
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  check: "M5 13l4 4L19 7",
  export: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
};

export const renderIcon = (name: keyof typeof ICONS) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const renderCloseButton = (label: string, onClose: () => void) =>
  html`<button class="quiet square" aria-label=${label} title=${label} @click=${onClose}>${renderIcon("close")}</button>`;

/** A labelled select. It always shows `value`, so a rejected selection reverts. */
export function renderSelect<Value>(
  label: string,
  value: Value,
  options: readonly (readonly [Value, string])[],
  onSelect: (value: Value) => void,
): TemplateResult {
  const onChange = (event: Event) => onSelect(options[(event.target as HTMLSelectElement).selectedIndex]?.[0] as Value);
  return html`<label class="choice"><span>${label}</span><select aria-label=${label} @change=${onChange}>
    ${options.map(([option, name]) => html`<option .selected=${live(option === value)}>${name}</option>`)}
  </select></label>`;
}

export function renderEncodingSelect(
  messages: Messages,
  value: string,
  onSelect: (encoding: string) => void,
): TemplateResult {
  return renderSelect(messages.encoding, value, Object.entries(messages.encodings), onSelect);
}

/** Moves the focus once the page has been drawn, as when the focused control has just been removed. */
export function focusLastMatch(selector: string): void {
  queueMicrotask(() => [...document.querySelectorAll<HTMLElement>(selector)].at(-1)?.focus());
}

/** Opens a dialog of the page. A press outside it closes it, as Escape does. */
export function showDialog(id: string): void {
  const dialog = document.getElementById(id) as HTMLDialogElement;
  dialog.onclick = ({ target, detail }) => target === dialog && detail < 2 && dialog.close();
  // Once the page has been drawn, so that the dialog has a control to focus.
  queueMicrotask(() => dialog.open || dialog.showModal());
}

export const closeDialog = (id: string): void => (document.getElementById(id) as HTMLDialogElement).close();

export function renderDialog(id: string, title: string, messages: Messages, body: unknown): TemplateResult {
  return html`<dialog id=${id} aria-labelledby="${id}-title"><div class="sheet">
    <div class="row"><h2 id="${id}-title">${title}</h2>${renderCloseButton(messages.close, () => closeDialog(id))}</div>
    ${body}</div></dialog>`;
}
