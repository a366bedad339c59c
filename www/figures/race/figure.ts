import { html, nothing, svg, type TemplateResult } from "lit";
import { type Drawing, stackDrawings, translate } from "../../draw/drawing.js";
import { formatCount } from "../../draw/format.js";
import { color } from "../../draw/palette.js";
import { PRESENTATION_FONT_SIZES, renderParagraph } from "../../draw/text.js";
import type { Figure, FigureHost, Settings, View } from "../../element/figure.js";
import { renderIcon } from "../../element/player-controls.js";
import type { Language } from "../../i18n/language.js";
import { raceBinary } from "../../lib/binaries/race.js";
import { waitForNextTask } from "../../tasks/slices.js";
import { runJob } from "../../tasks/worker.js";
import {
  AXIS_HEIGHT,
  type ChartOptions,
  computeTimeRatio,
  formatTime,
  RATIO_ROW_HEIGHT,
  renderMovesChart,
  renderTimeChart,
} from "./charts.js";
import { type Job, type Measurement, type RaceSettings, type Result, TUPLES, WIDTHS, WORKLOADS } from "./job.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import source from "./race.worker.js?source";

/** Shared by all races, because a deck's print layout recreates and copies its figures. */
const printResultsBySetting = new Map<string, Result[]>();

export class RaceFigure implements Figure {
  readonly lastStep = 0;
  /** Whether a run is requested. The job runs only while the figure is visible. */
  playing = false;

  readonly #host: FigureHost;
  /** Cached so that switching settings does not discard results. */
  readonly #resultsBySetting = new Map<string, Result[]>();
  #setting: RaceSettings = { workload: "push", tuple: "small" };
  #results: Result[] = [];
  #error: Error | undefined;
  #visible = false;
  #abortController: AbortController | undefined;

  constructor(host: FigureHost) {
    this.#host = host;
  }

  configure({ attributes }: Settings): void {
    this.#abortJob();
    const workload = attributes.readChoice("workload", WORKLOADS) ?? "push";
    const tuple = attributes.readChoice("tuple", TUPLES) ?? "small";
    // After a first run, a change of settings starts the next run automatically.
    const hasStarted = this.playing || this.#isFinished;
    this.#setting = { workload, tuple };
    this.#results = this.#resultsBySetting.get(workload + tuple) ?? [];
    this.#resultsBySetting.set(workload + tuple, this.#results);
    this.playing = hasStarted && !this.#isFinished;
  }

  play(): void {
    if (this.#isFinished) this.#results.length = 0;
    this.#error = undefined;
    this.playing = true;
    this.#syncJob();
  }

  pause(): void {
    this.playing = false;
    this.#syncJob();
  }

  async prepareForPrint(): Promise<void> {
    this.pause();
    const key = this.#setting.workload + this.#setting.tuple;
    const results = printResultsBySetting.get(key) ?? [];
    printResultsBySetting.set(key, results);
    if (results.length === 0) {
      const job: Job = { ...this.#setting, widths: WIDTHS, module: raceBinary.module() };
      await runJob(source, job, { onProgress: (result: Result) => results.push(result) }).catch((error) => {
        this.#error = error;
      });
    }
    this.#results.splice(0, Infinity, ...results);
    this.#host.refresh();
  }

  setVisible(visible: boolean): void {
    this.#visible = visible;
    this.#syncJob();
  }

  dispose(): void {
    this.#abortJob();
  }

  getState(step: number) {
    return { step, ...this.#setting, running: this.playing, results: structuredClone(this.#results) };
  }

  getTitle(language: Language): string {
    return { en, zh }[language].title;
  }

  draw({ width, height, panels, language }: View): Drawing {
    const messages = { en, zh }[language];
    const isSideBySide = panels.has("time") && panels.has("moves") && width >= 580;
    const timeChartWidth = isSideBySide ? Math.round(width * 0.6) : width;
    const secondColumnWidth = isSideBySide ? width - timeChartWidth - 32 : width;
    const size = height ? PRESENTATION_FONT_SIZES.label : 12;
    const methodSummary =
      panels.has("method") && renderParagraph(0, 0, secondColumnWidth, messages.brief, { size, fill: color.muted });
    const chartRowCount = isSideBySide ? 1 : Number(panels.has("time")) + Number(panels.has("moves"));
    // Beside the time chart, the brief may be taller than the row of ratios.
    const footerHeight = isSideBySide
      ? Math.max(RATIO_ROW_HEIGHT, methodSummary ? methodSummary.height + 14 : 0)
      : RATIO_ROW_HEIGHT + 24 + (methodSummary ? methodSummary.height : 0);
    const bottom = height
      ? Math.max(185, Math.floor((height - footerHeight) / chartRowCount) - AXIS_HEIGHT)
      : width < 520
        ? 240
        : 310;
    const chart: ChartOptions = { results: this.#results, bottom, fontSize: size, messages };
    const time = panels.has("time") && renderTimeChart(chart, timeChartWidth);
    const secondColumn = stackDrawings(
      [panels.has("moves") && renderMovesChart(chart, secondColumnWidth), methodSummary],
      8,
    );
    if (!(isSideBySide && time)) return stackDrawings([time, secondColumn]);
    const body = svg`${time.body}${translate(timeChartWidth + 32, 0, secondColumn.body)}`;
    return { height: Math.max(time.height, secondColumn.height), body };
  }

  getCaption({ language }: View): string {
    const messages = { en, zh }[language];
    const [first, last] = [this.#results[0], this.#results.at(-1)];
    if (this.#error) return messages.failed(this.#host.formatError(this.#error));
    if (this.playing) return messages.running(formatCount(WIDTHS[this.#results.length] ?? 0));
    if (!first || !last) return messages.idle;
    const times = [last.vector, last.circular].map(({ median }) => formatTime(median)) as [string, string];
    const conclusion = this.#isFinished ? messages.lessons[this.#setting.workload] : messages.stopped;
    return messages.outcome(formatCount(last.width), ...times, computeTimeRatio(last).toLocaleString("en"), conclusion);
  }

  renderControls({ controls, language }: View): TemplateResult {
    const messages = { en, zh }[language];
    const runButton = html`<button part="button" class="primary run" @click=${() => (this.playing ? this.pause() : this.play())}
      >${renderIcon(this.playing ? "pause" : "play")}${this.playing ? messages.stop : this.#isFinished ? messages.again : this.#results[0] ? messages.resume : messages.start}</button>`;
    const renderChoice = (name: "workload" | "tuple", values: readonly (keyof typeof messages.choices)[]) =>
      controls.has(name)
        ? html`<span class="choice" role="group" aria-label=${messages[name]}>${values.map(
            (value) => html`<button aria-pressed=${this.#setting[name] === value}
              @click=${() => this.#host.setAttributes({ [name]: value })}>${messages.choices[value]}</button>`,
          )}</span>`
        : nothing;
    return html`<div class="fields" part="fields">${controls.has("run") ? runButton : nothing}${renderChoice("workload", WORKLOADS)}${renderChoice("tuple", TUPLES)}</div>`;
  }

  renderFooter({ panels, language, height }: View): TemplateResult | undefined {
    if (!panels.has("method") || height) return undefined;
    const messages = { en, zh }[language];
    const tick = this.#results[0]?.tick;
    const renderTimeCell = ({ median, fastest, slowest }: Measurement) =>
      html`<td>${formatTime(median)} <span class="note">${formatTime(fastest)}–${formatTime(slowest)}</span></td>`;
    const renderRow = ({ width, vector, circular }: Result) =>
      html`<tr><th scope="row">${formatCount(width)}</th>${renderTimeCell(vector)}${renderTimeCell(circular)}<td>${formatCount(vector.moves / vector.arrivals)}</td></tr>`;
    return html`<details part="details"><summary>${messages.how}</summary>
      <p class="note">${messages.method} ${tick ? messages.tick(formatTime(tick)) : nothing}</p>
      ${tick ? html`<table><tr>${["w", messages.vector, messages.circular, messages.vectorMoves].map((name) => html`<th scope="col">${name}</th>`)}</tr>${this.#results.map(renderRow)}</table>` : nothing}
    </details>`;
  }

  get #isFinished(): boolean {
    return this.#results.length === WIDTHS.length;
  }

  #abortJob(): void {
    this.#abortController?.abort();
    this.#abortController = undefined;
  }

  #syncJob(): void {
    if (!(this.playing && this.#visible)) this.#abortJob();
    else if (!this.#abortController) {
      this.#abortController = new AbortController();
      const { signal } = this.#abortController;
      this.#runBenchmark(signal).catch((error) => {
        if (signal.aborted) return;
        this.#error = error;
        this.pause();
      });
    }
    this.#host.refresh();
  }

  async #runBenchmark(signal: AbortSignal): Promise<void> {
    const onProgress = (result: Result) => {
      this.#results.push(result);
      this.playing = !this.#isFinished;
      if (this.#isFinished) this.#abortJob();
      this.#host.emit("measure", this.getState(0));
      // Drawing gets a task of its own, to keep both short.
      setTimeout(() => this.#host.refresh());
    };
    // Starting the worker also gets a separate task.
    await waitForNextTask();
    const job: Job = { ...this.#setting, widths: WIDTHS.slice(this.#results.length), module: raceBinary.module() };
    await runJob(source, job, { signal, onProgress });
  }
}
