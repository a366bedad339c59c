import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

export function renderCheckbox<Key extends string>(
  label: string,
  model: Record<Key, boolean>,
  key: Key,
): TemplateResult {
  const handleChange = (event: Event) => Object.assign(model, { [key]: (event.target as HTMLInputElement).checked });
  return html`<label><input type="checkbox" .checked=${live(model[key])} @change=${handleChange} />${label}</label>`;
}

export function renderSelect<Key extends string>(
  label: string,
  model: Record<Key, string>,
  key: Key,
  optionLabels: Record<string, string>,
): TemplateResult {
  const handleChange = (event: Event) => Object.assign(model, { [key]: (event.target as HTMLSelectElement).value });
  return html`<label>${label}<select @change=${handleChange}>${Object.entries(optionLabels).map(
    ([value, name]) => html`<option value=${value} .selected=${value === model[key]}>${name}</option>`,
  )}</select></label>`;
}
