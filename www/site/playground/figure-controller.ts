// Connects the page's content to the figure. Invalid queries are left out, so that the others stay visible.

import type { SlidingWindowElement } from "../../element/element.js";
import type { Progress, QueryInput, QueryInputError } from "../../figures/query/input.js";
import { applyEdit, EDITS_EVENT, type QueryEdit } from "../../figures/query/reducer.js";
import type { TaskOptions } from "../../tasks/worker.js";
import { findQueryError, getDescription, getWindows, isAwaitingTimeUnit, isTimeTriggered } from "./describe.js";
import { resolveLateness } from "./lateness.js";
import {
  buildStream,
  DEFAULT_SETTINGS,
  hasTimeType,
  haveSameTimeType,
  type Query,
  type Settings,
  type Stream,
  usesFileOrder,
  type WorkspaceContent,
} from "./state.js";

/** Above this many rows, the figure's time axis shows only a part of the streams. */
const LONG_STREAM_THRESHOLD = 120;

interface FigureListener {
  onChange(): void;
  onProgress(): void;
  onStep(): void;
  /** Called after an edit inside the figure, with the resulting `content`. */
  onEdit(content: WorkspaceContent, edit: QueryEdit): void;
}

const haveSameItems = (a: readonly unknown[], b: readonly unknown[]) =>
  a.length === b.length && a.every((item, index) => item === b[index]);

const isSameContent = (a: WorkspaceContent, b: WorkspaceContent) =>
  haveSameItems(a.streams, b.streams) &&
  haveSameItems(a.queries, b.queries) &&
  (Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[]).every((name) => a[name] === b[name]);

export class FigureController {
  readonly queryErrors = new Map<Query, Error>();
  /** A copy of the figure's step, which is unavailable while it loads. */
  step = 0;
  /** From 0 to 1, while the figure loads a large input. */
  loadProgress: number | undefined;
  /** Maps a query that is being typed to its last version that ran. */
  readonly #fallbacks = new WeakMap<Query, Query>();
  #content: WorkspaceContent = { ...DEFAULT_SETTINGS, streams: [], queries: [] };
  /** The content that the figure's current input was made from. */
  #inputContent: WorkspaceContent | undefined;
  /** For each query in the figure, the page's `query` and the version of it that runs. */
  #runningQueries: readonly { query: Query; runningVersion: Query }[] = [];

  constructor(
    readonly figure: SlidingWindowElement,
    private readonly listener: FigureListener,
  ) {
    const addListener = <Detail>(type: string, handleDetail: (detail: Detail) => void) =>
      figure.addEventListener(type, (event: Event) => handleDetail((event as CustomEvent<Detail>).detail));
    addListener<{ step: number }>("step", ({ step }) => {
      this.step = step;
      listener.onStep();
    });
    addListener<QueryEdit[]>(EDITS_EVENT, (edits) => {
      // The figure already shows the edits, so `show` must not pass them back to it.
      this.#inputContent = undefined;
      for (const edit of edits) this.#applyEdit(edit);
      listener.onEdit(this.#content, edits.at(-1) as QueryEdit);
    });
    addListener<Progress>("progress", async ({ done: loadProgress }) => {
      const isFirstEvent = this.loadProgress === undefined;
      this.loadProgress = loadProgress;
      listener.onProgress();
      if (!isFirstEvent) return;
      await figure.ready;
      this.loadProgress = undefined;
      listener.onProgress();
    });
    addListener<QueryInputError>("error", (error) => {
      const failedEntry = this.#runningQueries[error.query];
      if (!failedEntry) return;
      this.queryErrors.set(failedEntry.runningVersion, error);
      this.#updateInput();
      // Reading `error` applies the new input synchronously, so that the error never replaces the figure.
      figure.error;
    });
    // An embed has no query editors beside it, so it needs the query panel.
    addListener<{ overrides: Record<string, string | null> }>("embed", ({ overrides }) => {
      overrides.panels = `query ${figure.getAttribute("panels")}`;
    });
  }

  get isEmpty(): boolean {
    return this.#runningQueries.length === 0 || this.#content.streams.length === 0;
  }

  showContent(content: WorkspaceContent, step?: number): void {
    if (!isSameContent(content, this.#content)) {
      this.#content = content;
      this.queryErrors.clear();
      for (const query of content.queries) {
        const error = query.text.trim() && findQueryError(query, content);
        if (error) this.queryErrors.set(query, error);
      }
      this.#updateInput();
    }
    if (step === undefined) return;
    this.step = step;
    this.figure.pause();
    this.figure.setAttribute("step", String(step));
  }

  /** Records that `next` replaces `query`, so that `next` inherits its fallback. */
  recordReplacement(query: Query, next: Query): void {
    const runningEntry = this.figure.error ? undefined : this.#runningQueries.find((entry) => entry.query === query);
    const fallback = runningEntry?.runningVersion ?? this.#fallbacks.get(query);
    if (fallback) this.#fallbacks.set(next, fallback);
  }

  /** Returns `query` or, while it is invalid, its last version that ran. */
  getLastValidQuery(query: Query): Query {
    return getDescription(query) ? query : (this.#fallbacks.get(query) ?? query);
  }

  /** Resolves once the figure is drawn, and rejects if `signal` aborts first. */
  async waitUntilReady({ signal, onProgress }: TaskOptions): Promise<void> {
    const reportProgress = (event: Event) => onProgress?.((event as CustomEvent<Progress>).detail.done);
    this.figure.addEventListener("progress", reportProgress);
    await new Promise((resolve) => {
      signal?.addEventListener("abort", resolve);
      this.figure.ready.then(resolve);
    });
    this.figure.removeEventListener("progress", reportProgress);
    signal?.throwIfAborted();
  }

  #updateInput(): void {
    const content = this.#content;
    const canRun = (version: Query | undefined) =>
      version && !this.queryErrors.has(version) && !isAwaitingTimeUnit(version, content);
    this.#runningQueries = (haveSameTimeType(content.streams) ? content.queries : []).flatMap((query) => {
      const runningVersion = [query, this.#fallbacks.get(query)].find(canRun);
      return runningVersion && query.text.trim() ? [{ query, runningVersion }] : [];
    });
    const runnable = { ...content, queries: this.#runningQueries.map((entry) => entry.runningVersion) };
    this.listener.onChange();
    // A keystroke that leaves a query invalid does not change the input, so the figure need not run again.
    if (this.#inputContent && isSameContent(runnable, this.#inputContent)) return;
    this.#inputContent = runnable;
    const input = toQueryInput(runnable);
    this.figure.hidden = this.isEmpty;
    if (this.isEmpty) this.figure.pause();
    const showsStorage = this.figure.getAttribute("panels")?.includes("storage") ?? false;
    this.figure.setAttribute("panels", choosePanels(input, runnable.queries, showsStorage));
    this.figure.input = input;
  }

  /** Maps the indices in `edit` from the figure's input to `#content`, and applies it. The page hides Put back. */
  #applyEdit(edit: QueryEdit): void {
    const content = this.#content;
    if (edit.type === "setStream") {
      const previous = content.streams[edit.index] as Stream;
      const stream = buildStream(previous.name, edit.stream.table, { time: previous.time, unit: null });
      this.#content = applyEdit(content, { ...edit, stream: { ...stream, undragged: previous.undragged ?? previous } });
    } else if (edit.type === "setQuery") {
      if (edit.changes.text !== this.#runningQueries[edit.index]?.runningVersion.text)
        this.#editRunningQuery(edit.index, edit.changes as Partial<Query>);
    } else if (edit.type === "setQueries") {
      // The page has no query panel, so this edit is a drag of the allowed lateness.
      for (const [index, { allowedLateness }] of edit.queries.entries())
        if (typeof allowedLateness === "number") this.#editRunningQuery(index, { allowedLateness });
    } else if (edit.type !== "restore") this.#content = applyEdit(content, edit);
  }

  /** Applies `changes` to the figure's query at `index`, and to the page's query that it stands for. */
  #editRunningQuery(index: number, changes: Partial<Query>): void {
    const entry = this.#runningQueries[index];
    if (!entry) return;
    const query = { ...entry.query, ...changes };
    const isFallback = entry.runningVersion !== entry.query && !changes.text;
    const runningVersion = isFallback ? { ...entry.runningVersion, ...changes } : query;
    if (isFallback) {
      const error = this.queryErrors.get(entry.query);
      if (error) this.queryErrors.set(query, error);
      this.#fallbacks.set(query, runningVersion);
    }
    const queries = this.#content.queries.map((other) => (other === entry.query ? query : other));
    this.#content = { ...this.#content, queries };
    this.#runningQueries = this.#runningQueries.with(index, { query, runningVersion });
  }
}

function choosePanels({ streams, order }: QueryInput, queries: readonly Query[], showsStorage: boolean): string {
  const isLong = streams.reduce((rowCount, { table }) => rowCount + table.length, 0) > LONG_STREAM_THRESHOLD;
  const isSingleQuery = queries.length === 1;
  const windows = queries.flatMap(getWindows);
  const showsWindows = windows.length === 1 && !isLong && queries.every(isTimeTriggered);
  const showsArrival = order === "arrival";
  const panelVisibility = {
    overview: isLong,
    arrival: showsArrival,
    // Next to the windows panel, the stream panel adds only a draggable edge, which a session window lacks.
    stream: !showsWindows || !(showsArrival || windows[0]?.kind === "session"),
    windows: showsWindows,
    // The pictures above already show the results, and more would push the last of them off the screen.
    chart: !isLong && !showsWindows && !showsArrival,
    window: isSingleQuery,
    result: true,
    // Only the reports show what ISTREAM and DSTREAM do.
    reports: queries.some((query) => (getDescription(query)?.output ?? "rstream") !== "rstream"),
    storage: showsStorage,
    caption: true,
  };
  return Object.entries(panelVisibility)
    .flatMap(([panel, isVisible]) => (isVisible ? [panel] : []))
    .join(" ");
}

export function toQueryInput(content: WorkspaceContent): QueryInput {
  const { streams, queries, model, order, slack, timeUnit } = content;
  const usesArrivalOrder = usesFileOrder(content);
  const hasNumericTimes = hasTimeType("number", streams);
  return {
    // The stream's card says how many rows were out of order, so the figure need not.
    streams: streams.map(({ name, time, dated, sorted }) => ({
      name,
      time,
      ...(usesArrivalOrder ? { table: dated } : { table: sorted.table, outOfOrder: 0 }),
    })),
    queries: queries.map(resolveLateness),
    model,
    ...(usesArrivalOrder && { order, slack }),
    ...(hasNumericTimes && timeUnit && timeUnit !== "ms" && { timeUnit }),
    // Otherwise the last window would never be reported, nor the reorder buffer drained.
    end: (usesArrivalOrder && slack > 0) || queries.some(isTimeTriggered),
  };
}
