// A number input for a duration in the times' own unit, with a choice of unit if the times are dates.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Messages } from "../locales/en.js";
import { getSortedTimes, hasTimeType, type Stream } from "../state.js";

const MS_PER_UNIT = { days: 86_400_000, hours: 3_600_000, minutes: 60_000, seconds: 1000, milliseconds: 1 };

interface DurationField {
  id: string;
  label: string;
  unitLabel: string;
  duration: number;
}

/** The unit that the user has selected, in milliseconds, by the field's `id`. */
const selectedUnits = new Map<string, number>();

/** Returns the largest unit that divides `duration` or, if that is 0, fits the mean gap between times. */
function getDefaultUnit(duration: number, stream: Stream): number {
  const times = getSortedTimes(stream) as Float64Array;
  const meanGap = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / times.length;
  const isSuitableUnit = (unitMs: number) => (duration > 0 ? duration % unitMs === 0 : unitMs <= 1.5 * meanGap);
  return Object.values(MS_PER_UNIT).find(isSuitableUnit) ?? 1;
}

export function renderDurationField(
  { id, label, unitLabel, duration }: DurationField,
  streams: readonly Stream[],
  messages: Messages,
  onChange: (duration: number) => void,
): TemplateResult {
  const hasDates = hasTimeType("time", streams);
  const unit = hasDates ? (selectedUnits.get(id) ?? getDefaultUnit(duration, streams[0] as Stream)) : 1;
  const amount = Number((duration / unit).toPrecision(12));
  // Not bound with `live`: a render during typing would reset the field.
  const formattedAmount = String(amount);
  const setDuration = (amount: number, unit: number) => {
    const nextDuration = hasDates ? Math.round(amount * unit) : amount;
    if (hasDates) selectedUnits.set(id, unit);
    if (nextDuration >= 0 && Number.isFinite(nextDuration)) onChange(nextDuration);
    else (document.getElementById(id) as HTMLInputElement).value = formattedAmount;
  };
  const onUnitChange = (event: Event) => setDuration(amount, Number((event.target as HTMLSelectElement).value));
  const unitOptions = Object.entries(MS_PER_UNIT).map(
    ([name, unitMs]) =>
      html`<option value=${unitMs} .selected=${live(unitMs === unit)}>${messages.slackUnits[name as keyof typeof MS_PER_UNIT]}</option>`,
  );
  return html`<div class="choice"><label for=${id}>${label}</label><span class="amount">
    <input id=${id} type="number" min="0" step="any" .value=${formattedAmount}
      @change=${(event: Event) => setDuration((event.target as HTMLInputElement).valueAsNumber, unit)} />
    ${hasDates ? html`<select aria-label=${unitLabel} @change=${onUnitChange}>${unitOptions}</select>` : nothing}</span></div>`;
}
