// The figure's controls. Those that change the drawing's height are above it, so that they do not move during use.

import { nice, tickStep } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { formatCount } from "../../draw/format.js";
import type { View } from "../../element/figure.js";
import { joinQueries } from "../../lib/language/index.js";
import { CLOSED_OPTIONS, MODELS, splitQueryText } from "./attributes.js";
import { computeSnapStep } from "./axis.js";
import { createLatenessEdit, getWindowKind, WINDOW_KINDS, type WindowKind, WindowWidth } from "./edits.js";
import type { QueryExecution } from "./execution.js";
import { formatDuration, formatQueryName, joinWithDots } from "./format.js";
import { isLatenessByWindow } from "./input.js";
import { memoize } from "./memo.js";
import { getMessages, type Messages } from "./messages.js";
import type { QueryEdit } from "./reducer.js";
import { hasRange } from "./setup.js";
import type { EditStatus, QueryFigureState } from "./state.js";

interface HeaderState extends QueryFigureState {
  /** The largest `max` that each slider has had, so that its scale never shrinks during a drag. */
  sliderMaxima: Map<string, number>;
}

export interface ControlActions {
  submitEdit(submitEdit: QueryEdit, draft?: string): void;
  changeKind(kind: WindowKind): void;
  showStorage(isVisible: boolean): void;
  fetchResult(): void;
  formatError(error: Error): string;
}

function renderSegmentedControl<Choice extends keyof Messages>(
  messages: Messages,
  label: string,
  choices: readonly Choice[],
  selected: Choice | undefined,
  onSelect: (choice: Choice) => void,
): TemplateResult {
  return html`<div class="segments" role="group" aria-label=${label}>${choices.map(
    (choice) =>
      html`<button value=${choice} aria-pressed=${choice === selected} @click=${() => onSelect(choice)}>${messages[choice]}</button>`,
  )}</div>`;
}

interface SliderOptions {
  label: string;
  value: number;
  valueText: string;
  min: number;
  max: number;
  step: number;
  onChange(value: number): void;
}

function renderSlider(
  { sliderMaxima }: HeaderState,
  id: string,
  { label: name, value, valueText, min, max, step: snapStep, onChange }: SliderOptions,
): TemplateResult {
  sliderMaxima.set(id, Math.max(sliderMaxima.get(id) ?? 2 * value, value, max));
  return html`<label class="slider">${name}<input type="range" min=${min} max=${sliderMaxima.get(id) as number} step=${snapStep}
    .value=${live(String(value))} aria-valuetext=${valueText} @input=${({ target }: Event) => onChange((target as HTMLInputElement).valueAsNumber)}
    /><b>${valueText}</b></label>`;
}

function renderWidthSlider(
  state: HeaderState,
  { submitEdit }: ControlActions,
  messages: Messages,
): TemplateResult | undefined {
  const { run } = state;
  if (!run.statistics.queries[0]?.description.windows[0]?.width) return undefined;
  const width = memoize(run, "width", [], () => new WindowWidth(run.input.queries[0]?.text ?? "", run.timeline, 0));
  const { kind, width: length } = width.window;
  const { length: tupleCount, stepCount, spacing } = run.timeline;
  const timeSpan = run.timeline.getMaxTime(stepCount) - spacing.earliestTime || spacing.gap;
  const totalLength = kind === "rows" ? tupleCount : timeSpan / width.unit;
  const [, max] = nice(0, totalLength / (kind === "session" ? 4 : run.isSmall ? 2 : 4), 10);
  const snapStep = length?.unit
    ? Math.min(tickStep(0, max, 50), max >= 8 ? Infinity : 0.5)
    : width.getSnapStep(max, computeSnapStep(run, max));
  const step = Number.isInteger(width.amount) && max >= 4 ? Math.max(1, Math.min(snapStep, width.amount)) : snapStep;
  return renderSlider(state, `${kind === "session"} ${length?.unit}`, {
    label: kind === "session" ? messages.gap : messages.width,
    value: width.amount,
    valueText: kind === "rows" ? messages.tuples(formatCount(width.amount)) : width.sourceText,
    min: step,
    max,
    step,
    onChange: (amount) =>
      submitEdit({ type: "setQuery", index: 0, changes: { text: width.formatQuery(amount, step) } }),
  });
}

/** A slider for the slack or the allowed lateness, whose current value is `duration`. */
function renderDelaySlider(
  state: HeaderState,
  label: string,
  id: string,
  duration: number,
  onChange: (duration: number) => void,
): TemplateResult | undefined {
  const { run } = state;
  const { timeline } = run;
  if (timeline.streams.every(({ time }) => time === null)) return undefined;
  // Slightly above the smallest duration at which no tuple is late.
  const max = Math.max(timeline.maxDelay * 1.25, 4 * timeline.spacing.gap);
  const snapStep = computeSnapStep(run, max);
  return renderSlider(state, id, {
    label,
    value: duration,
    valueText: formatDuration(duration, timeline.showsDates),
    min: 0,
    max: Math.ceil(max / snapStep) * snapStep,
    step: snapStep,
    onChange,
  });
}

export function renderHeader(
  state: HeaderState,
  actions: ControlActions,
  { language, controls }: View,
): TemplateResult {
  const messages = getMessages(language);
  const { run } = state;
  const byWindowQuery = run.input.queries.findIndex(isLatenessByWindow);
  const [window, ...otherWindows] = run.statistics.queries[0]?.description.windows ?? [];
  const canChangeKind = window?.width?.amount && window.kind !== "rows" && otherWindows.length === 0;
  const fields = [
    controls.has("kind") &&
      canChangeKind &&
      renderSegmentedControl(messages, messages.kind, WINDOW_KINDS, getWindowKind(window), actions.changeKind),
    controls.has("width") && renderWidthSlider(state, actions, messages),
    controls.has("slack") &&
      renderDelaySlider(state, messages.slack, "slack", run.statistics.slack, (slack) =>
        actions.submitEdit({ type: "setSlack", slack }),
      ),
    controls.has("lateness") &&
      byWindowQuery >= 0 &&
      renderDelaySlider(state, messages.lateness, "lateness", run.getAllowedLateness(byWindowQuery), (lateness) =>
        actions.submitEdit(createLatenessEdit(run.input, lateness)),
      ),
  ];
  return fields.some(Boolean)
    ? html`<div class="fields shapers">${fields.map((field) => field || nothing)}</div>`
    : html``;
}

function renderEditError(
  { error, input }: NonNullable<EditStatus["failure"]>,
  { formatError }: ControlActions,
): TemplateResult {
  const { query, position, details } = error;
  const name = query !== undefined && formatQueryName(query, input.queries.length);
  const message = html`<span class="message">${joinWithDots(name, formatError(error))}</span>`;
  if (position === undefined) return message;
  const text = input.queries[query ?? 0]?.text ?? "";
  const highlightedText = text.slice(position, Math.min(Number(details?.end ?? position + 1), position + 30));
  return html`${message}<br /><span class="mono">${text.slice(Math.max(0, position - 30), position)}<mark>${highlightedText || " "}</mark></span>`;
}

function renderEditor(
  { run: { input }, editStatus: { draft, failure } }: QueryFigureState,
  { submitEdit }: ControlActions,
  { language, width }: View,
): TemplateResult {
  const specs = input.queries;
  const editorText = draft ?? joinQueries(specs.map(({ text }) => text));
  const onInput = ({ target }: Event) => {
    const { value } = target as HTMLTextAreaElement;
    const queries = splitQueryText(value).map((text, index) => ({ ...(specs[index] ?? specs[0]), text }));
    submitEdit({ type: "setQueries", queries }, value);
  };
  const rowCount = Math.min(8, editorText.split("\n").length + Math.ceil((editorText.length * 9) / width));
  return html`<label class="editor">${getMessages(language).query}<textarea class="mono" spellcheck="false" autocapitalize="off"
    aria-describedby="refusal" rows=${rowCount} aria-invalid=${!!failure} .value=${live(editorText)} @input=${onInput}></textarea></label>`;
}

function getHint({ timeline, input }: QueryExecution, { panels, controls }: View, messages: Messages): string {
  if (timeline.isLive) return "";
  const hasLatenessHandle = controls.has("lateness") && panels.has("arrival") && input.queries.some(isLatenessByWindow);
  if (timeline.hasWatermark) return hasLatenessHandle ? messages.latenessHint : messages.watermarkHint;
  if (panels.has("stream")) return messages.dragHint;
  return panels.has("windows") ? messages.windowsHint : panels.has("overview") ? messages.overviewHint : "";
}

/** Notes on the rows that were sorted, and the lines that were skipped, when the tables were read. */
function renderTableNotes({ timeline: { streams } }: QueryExecution, messages: Messages): unknown[] {
  const outOfOrderCount = streams.reduce((total, { outOfOrder = 0 }) => total + outOfOrder, 0);
  const skipped = streams.flatMap(({ skipped = [] }) => skipped.map(({ line }) => line));
  const lineList = skipped.slice(0, 8).join(", ") + (skipped.length > 8 ? " …" : "");
  return [
    outOfOrderCount > 0 ? html`<p class="note sorted">${messages.sorted(formatCount(outOfOrderCount))}</p>` : nothing,
    skipped.length > 0
      ? html`<p class="note skipped">${messages.skipped(formatCount(skipped.length), lineList)}</p>`
      : nothing,
  ];
}

export function renderControls(state: QueryFigureState, actions: ControlActions, view: View): TemplateResult {
  const { run, editStatus, isStorageOpen } = state;
  const { failure, progress } = editStatus;
  const { controls, panels } = view;
  const { input } = run;
  const messages = getMessages(view.language);
  const rangeQuery = input.queries[run.statistics.queries.findIndex(({ description }) => hasRange(description))];
  const fields = [
    controls.has("fetch") &&
      html`<button class="primary fetch" @click=${actions.fetchResult}>${messages.fetch}</button>`,
    controls.has("closed") &&
      rangeQuery &&
      renderSegmentedControl(messages, messages.closed, CLOSED_OPTIONS, rangeQuery.closed ?? "both", (closed) =>
        actions.submitEdit({ type: "setQueries", queries: input.queries.map((spec) => ({ ...spec, closed })) }),
      ),
    controls.has("storage") &&
      html`<label><input type="checkbox" .checked=${live(panels.has("storage"))} @change=${() => actions.showStorage(!panels.has("storage"))} />${messages.showStorage}</label>`,
    (controls.has("model") || (isStorageOpen && panels.has("storage"))) &&
      renderSegmentedControl(messages, messages.model, MODELS, input.model ?? "circular", (model) =>
        actions.submitEdit({ type: "setModel", model }),
      ),
    controls.has("drag") &&
      view.height === undefined &&
      html`<span class="note">${getHint(run, view, messages)}</span>`,
    progress !== undefined && html`<progress aria-label=${messages.working} value=${progress}></progress>`,
  ];
  return html`<div class="fields">${fields.map((field) => field || nothing)}</div>
    ${controls.has("edit") ? renderEditor(state, actions, view) : nothing}
    <p id="refusal" class="problem" role="status">${failure ? renderEditError(failure, actions) : nothing}</p>${renderTableNotes(run, messages)}`;
}
