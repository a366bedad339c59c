import type { Drawing } from "../../draw/drawing.js";
import type { AttributeValues, Figure, FigureHost, Settings, View } from "../../element/figure.js";
import { SLIDE_SIZE } from "../../element/fit.js";
import { readHistory } from "../../element/options.js";
import type { Language } from "../../i18n/language.js";
import { runSliced } from "../../tasks/slices.js";
import { shiftStep } from "../stream-log.js";
import { ATTRIBUTES_BY_FIELD, mapMaybePromise, needsDates, readInput, writeInput, writeStreams } from "./attributes.js";
import { createAxis } from "./axis.js";
import { describeDrift, describeFetch, describeStep } from "./caption.js";
import { type ControlActions, renderControls, renderHeader } from "./controls.js";
import { DragHandles } from "./drag-handles.js";
import { convertWindowKind, getWindowKind, type WindowKind } from "./edits.js";
import { QueryExecution } from "./execution.js";
import type { Progress, QueryInit, QueryInput, QuerySpec } from "./input.js";
import { LiveExecution } from "./live-execution.js";
import { flattenTuple, type LiveTuple } from "./live-tuples.js";
import { getMessages } from "./messages.js";
import { applyEdit, EDITS_EVENT, type QueryEdit } from "./reducer.js";
import type { InteractionState, RenderContext } from "./render-context.js";
import type { StepSnapshot } from "./snapshot.js";
import { listSpans } from "./spans.js";
import { type EditStatus, type QueryFigureAction, type QueryFigureState, reduceState } from "./state.js";
import { resolveInput } from "./streams.js";
import { renderPanels } from "./views/panels.js";

/** The first time slice of an input of up to `SMALL_INPUT_STEPS`, so that it loads synchronously on a busy machine. */
const SMALL_INPUT_SLICE_MS = 500;
const SMALL_INPUT_STEPS = 1000;
/** Above this, validating the input has already used up the first time slice. */
const LARGE_INPUT_STEPS = 200_000;

const INPUT_FIELDS = Object.keys(ATTRIBUTES_BY_FIELD) as (keyof QueryInput)[];

/** Calls `onError` whether `task` throws or its promise rejects. */
function catchError(task: () => void | Promise<void>, onError: (error: Error) => void): void | Promise<void> {
  try {
    return task()?.catch(onError);
  } catch (error) {
    onError(error as Error);
  }
}

export class QueryFigure implements Figure {
  /** Empty until the first `configure`, before which the element draws nothing. */
  #state = {} as QueryFigureState;
  #editAbortController: AbortController | undefined;
  readonly #sliderMaxima = new Map<string, number>();
  readonly #handles: DragHandles;

  constructor(private readonly host: FigureHost) {
    this.#handles = new DragHandles(host, this.#submitEdit.bind(this), this.#emitEdits.bind(this));
  }

  configure({ attributes, input, changedNames, signal }: Settings): void | Promise<void> {
    const { run, original } = this.#state;
    const history = readHistory(attributes);
    const isInputUnchanged = input === run?.input || !changedNames.has("input");
    if (input != null && run && isInputUnchanged && history === original.history) return;
    this.#cancelEditing();
    this.#sliderMaxima.clear();
    const emitProgress = (done: number) => this.host.emit("progress", { done } satisfies Progress);
    const source = { isFromAttributes: input == null, needsDates: needsDates(attributes), history };
    const loadInput = (originalInput: QueryInput, editedInput: QueryInput, startProgress: number) => {
      const load = (tuples: readonly LiveTuple[]) =>
        this.#loadRun(
          history ? new LiveExecution(editedInput, history, tuples) : new QueryExecution(editedInput),
          signal,
          (progress) => emitProgress(startProgress + progress * (1 - startProgress)),
          (run) => ({ type: "load", run, original: { ...source, input: originalInput } }),
        );
      const tuples = history && run instanceof LiveExecution ? run.timeline.listRetainedTuples() : [];
      // If the new settings reject the retained tuples, the figure starts empty.
      const result =
        tuples.length > 0
          ? catchError(
              () => load(tuples),
              () => load([]),
            )
          : load([]);
      return result?.then(() => emitProgress(1));
    };
    if (input != null) {
      const resolvedInput = resolveInput(input as QueryInit, !!history);
      return loadInput(resolvedInput, resolvedInput, 0);
    }

    // The user's edits to a field survive unless that field's own attributes change.
    const retainedFields = INPUT_FIELDS.filter(
      (field) =>
        original?.isFromAttributes &&
        (field !== "streams" || (!history && original.needsDates === source.needsDates)) &&
        // The unit may come from the header of a new table.
        field !== "timeUnit" &&
        ![...ATTRIBUTES_BY_FIELD[field], "input"].some((name) => changedNames.has(name)),
    );
    const taskOptions = { signal, onProgress: (progress: number) => emitProgress(progress / 2) };
    const retainedStreams = retainedFields.includes("streams") ? original.input.streams : undefined;
    const result = readInput(attributes, taskOptions, retainedStreams);
    return mapMaybePromise(result, (parsedInput) => {
      signal.throwIfAborted();
      const mergeInput = (previous: QueryInput) => ({
        ...parsedInput,
        ...Object.fromEntries(retainedFields.map((field) => [field, previous[field]])),
      });
      return loadInput(mergeInput(original?.input), mergeInput(run?.input), result instanceof Promise ? 0.5 : 0);
    }) as void | Promise<void>;
  }

  get lastStep(): number {
    return this.#state.run.timeline.stepCount;
  }

  get firstStep(): number {
    return this.#state.run.firstStep;
  }

  get layoutKey(): string {
    const { run, pages } = this.#state;
    return JSON.stringify([run.input.queries, run.input.slack !== undefined, ...pages.keys()]);
  }

  push(items: readonly unknown[], streamName: string | undefined): void {
    const run = this.#state.run as LiveExecution;
    const stream = streamName ?? (run.input.streams[0]?.name as string);
    const tuples = items.map((item, index) => ({
      stream,
      fields: flattenTuple(items.length > 1 ? `data[${index}]` : "data", item),
    }));
    // The first tuple determines the time column, which the engine needs before any tuple.
    if (run.timeline.length === 0 && tuples.length > 0) {
      const nextRun = new LiveExecution(run.input, run.history, tuples);
      this.#loadRun(
        nextRun,
        new AbortController().signal,
        () => {},
        (run) => ({ type: "replaceRun", run }),
      );
    } else run.append(tuples);
  }

  get edited(): boolean {
    const { run, original, editStatus } = this.#state;
    const serializeOptions = (input: QueryInput) => JSON.stringify({ ...input, streams: undefined });
    const isModified =
      run.input.streams !== original.input.streams || serializeOptions(run.input) !== serializeOptions(original.input);
    return isModified || !!editStatus.failure;
  }

  restore(): void {
    this.#cancelEditing();
    this.#submitEdit({ type: "restore", input: this.#state.original.input });
  }

  getState(step: number) {
    const { timeline, input } = this.#state.run;
    const { queries, storages, eventTime, stats: engineStats } = this.#state.run.getSnapshot(step);
    // `bytes` includes the checkpoints, so it does not describe this step.
    const { bytes: _, ...stats } = engineStats;
    return structuredClone({
      step,
      time: step > 0 ? timeline.toEngineTime(eventTime) : null,
      model: input.model ?? "circular",
      refused: timeline.lateTuples.count(step),
      queries: queries.map(({ current: { error, ...current }, reports, windows }, index) => ({
        text: input.queries[index]?.text,
        refused: timeline.lateTuples.count(step, index),
        current: error ? { ...current, fault: error.message } : current,
        reports: reports
          .filter((report) => report.step === step)
          .map(({ step: _step, extent: _extent, revision: _revision, ...report }) => report),
        windows,
      })),
      storages,
      stats,
    });
  }

  draw(view: View): Drawing {
    this.#dispatchAction({ type: "showStep", step: this.host.step });
    const { run, fetchedSnapshot, pages } = this.#state;
    const { interactive, controls } = view;
    const handles = interactive && controls.has("drag") ? this.#handles : undefined;
    const from = interactive && this.#state.morph?.from;
    const morph = from && view.progress < 1 ? { from, progress: view.progress } : undefined;
    // Only one thing moves at a time: the drag, the change of window kind, or else the step.
    const frameView = handles?.isDragging
      ? { ...view, step: this.host.step, progress: 1 }
      : morph
        ? { ...view, progress: 1 }
        : view;
    const snapshot = this.#getSnapshot(frameView);
    const interaction = interactive ? this.#createInteractionState() : undefined;
    const createContext = (panelView: View): RenderContext => ({
      execution: run,
      snapshot,
      view: panelView,
      axis: createAxis(run, panelView, handles?.frozenDomain),
      messages: getMessages(view.language),
      hidesFutureSteps: view.panels.has("unspoiled"),
      handles,
      seekHandles: interactive ? this.#handles : undefined,
      interaction,
      morph,
      formatError: (error) => this.host.formatError(error),
    });
    const fetchedQueries = fetchedSnapshot && fetchedSnapshot.step <= frameView.step ? fetchedSnapshot.queries : [];
    const fetchedResults = controls.has("fetch")
      ? fetchedQueries.map(({ current }) => ({ result: current, step: (fetchedSnapshot as StepSnapshot).step }))
      : undefined;
    const hasOpenedTable = interactive && pages.size > 0;
    return renderPanels(frameView, run, {
      createContext,
      fetchedResults,
      hasExpandedTable: hasOpenedTable,
      redraw: () => this.host.refresh(),
    });
  }

  /** A window of four columns needs half of a slide's full width. */
  getPreferredWidth({ panels }: View): number {
    const hasWideTable = this.#state.run.timeline.streams.some(({ table }) => table.columns.length >= 4);
    return hasWideTable && panels.has("window") ? SLIDE_SIZE.units.width : 0;
  }

  getTitle(language: Language): string {
    return getMessages(language).title(this.#state.run.input.queries[0]?.text.slice(0, 200) ?? "");
  }

  getCaption({ step, language, panels }: View): string {
    const { run, fetchedSnapshot } = this.#state;
    const [snapshot, messages] = [run.getSnapshot(step), getMessages(language)];
    const sentences = [
      describeStep(run, snapshot, messages, (error) => this.host.formatError(error)),
      panels.has("drift") && describeDrift(run, snapshot, messages),
      fetchedSnapshot && fetchedSnapshot.step <= step && describeFetch(run, fetchedSnapshot, messages),
    ];
    return sentences.filter(Boolean).join(messages.space);
  }

  renderHeader(view: View) {
    return renderHeader({ ...this.#state, sliderMaxima: this.#sliderMaxima }, this.#createActions(view), view);
  }

  renderControls(view: View) {
    return renderControls(this.#state, this.#createActions(view), view);
  }

  getAttributes(inline = false): AttributeValues {
    const { run, original } = this.#state;
    const values = writeInput(run.input, original.isFromAttributes ? original.input : undefined);
    if (run instanceof LiveExecution) return { ...values, ...run.writeAttributes(this.host.step) };
    return { ...values, ...(inline && writeStreams(run.input.streams, Infinity)) };
  }

  dispose(): void {
    this.#cancelEditing();
    this.#state.run?.dispose();
  }

  /** While the user drags the clock between two arrivals, the engine is advanced to that time. */
  #getSnapshot({ step, interactive }: View): StepSnapshot {
    const { timeline } = this.#state.run;
    const time = interactive ? this.#handles.draggedClockTime : undefined;
    const hasEventTimes = timeline.streams.every((stream) => stream.time !== null) && !timeline.hasWatermark;
    const isBetweenArrivals =
      time !== undefined && hasEventTimes && !timeline.isEndStep(step) && time > timeline.getMaxTime(step);
    return this.#state.run.getSnapshot(step, isBetweenArrivals ? time : undefined);
  }

  #dispatchAction(action: QueryFigureAction): void {
    this.#state = reduceState(this.#state, action);
  }

  #dispatchAndRefresh(action: QueryFigureAction): void {
    this.#dispatchAction(action);
    this.host.refresh();
  }

  #createInteractionState(): InteractionState {
    const { host } = this;
    const { hover, pages } = this.#state;
    return {
      hoverTarget: hover?.step === host.step ? hover.target : undefined,
      setHoverTarget: (target) => this.#dispatchAndRefresh({ type: "update", hover: { target, step: host.step } }),
      pages,
      setPage: (table, page) => {
        const focusedButton = host.root.querySelector(".note-button:focus");
        this.#dispatchAndRefresh({ type: "setPage", table, page });
        // Lit renders in a microtask, and may remove the button that was pressed.
        const restoreFocus = () =>
          host.root.querySelector<SVGElement>(`[data-table="${table}"] .note-button`)?.focus({ preventScroll: true });
        if (focusedButton) queueMicrotask(() => focusedButton.isConnected || restoreFocus());
      },
    };
  }

  #createActions({ panels }: View): ControlActions {
    return {
      submitEdit: (edit, draft) => this.#submitEdit(edit, undefined, draft),
      changeKind: (kind) => this.#changeKind(kind),
      showStorage: (isStorageOpen) => {
        this.#dispatchAction({ type: "update", isStorageOpen });
        const names = [...panels].filter((panel) => panel !== "storage").concat(isStorageOpen ? "storage" : []);
        this.host.setAttributes({ panels: names.join(" ") || "none" });
      },
      fetchResult: () =>
        this.#dispatchAndRefresh({ type: "update", fetchedSnapshot: this.#state.run.getSnapshot(this.host.step) }),
      formatError: (error) => this.host.formatError(error),
    };
  }

  #changeKind(kind: WindowKind): void {
    const { run, queriesByKind } = this.#state;
    const { input, statistics, timeline } = run;
    const [spec, window] = [input.queries[0] as QuerySpec, statistics.queries[0]?.description.windows[0]];
    const currentKind = window && getWindowKind(window);
    if (kind === currentKind) return;
    // Returning to a kind restores its query, unless the query has been edited since.
    const history = new Map(queriesByKind.get(currentKind)?.text === spec.text ? queriesByKind : []);
    const changes = history.get(kind) ?? convertWindowKind(history.values().next().value ?? spec, kind);
    this.#dispatchAction({ type: "update", queriesByKind: history.set(currentKind, spec).set(kind, changes) });
    const { step } = this.host;
    const from = listSpans(run, run.getSnapshot(step), 0, [
      timeline.spacing.earliestTime,
      timeline.getMaxTime(timeline.stepCount),
    ]);
    this.host.pause();
    this.#submitEdit({ type: "setQuery", index: 0, changes }, () => {
      this.#dispatchAction({ type: "update", morph: { from, step } });
      this.host.replay();
    });
  }

  #cancelEditing(): void {
    this.#editAbortController?.abort();
    this.#handles.cancelDrag();
    this.#dispatchAction({ type: "cancelEditing" });
  }

  /** Builds `run`, then dispatches `createAction(run)`. On an error or an abort, the previous run stays. */
  #loadRun(
    run: QueryExecution,
    signal: AbortSignal,
    onProgress: (progress: number) => void,
    createAction: (run: QueryExecution) => QueryFigureAction,
  ): void | Promise<void> {
    const { stepCount } = run.timeline;
    const firstSliceMs =
      stepCount <= SMALL_INPUT_STEPS ? SMALL_INPUT_SLICE_MS : stepCount > LARGE_INPUT_STEPS ? 0 : undefined;
    const buildRun = () => runSliced(run.build(this.host.step), signal, () => onProgress(run.progress), firstSliceMs);
    const commitRun = () => {
      signal.throwIfAborted();
      const previousRun = this.#state.run;
      previousRun?.dispose();
      this.#dispatchAction(createAction(run));
      if (run.timeline.isLive && previousRun?.timeline.start > 0)
        shiftStep(this.host, run.timeline.length - previousRun.timeline.length);
    };
    const discardRun = (error: Error) => {
      run.dispose();
      throw error;
    };
    return catchError(() => mapMaybePromise(buildRun(), commitRun), discardRun);
  }

  #submitEdit(edit: QueryEdit, onLoad?: (run: QueryExecution) => void, draft?: string): void {
    this.#editAbortController?.abort();
    this.#editAbortController = new AbortController();
    const { signal } = this.#editAbortController;
    const input = applyEdit(this.#state.run.input, edit);
    const showStatus = (status: EditStatus) => {
      if (!signal.aborted) this.#dispatchAndRefresh({ type: "update", editStatus: { draft, ...status } });
    };
    const createAction = (run: QueryExecution) => ({ type: "commitEdit", run, edit, draft }) as const;
    const { run: previousRun } = this.#state;
    const createRun = () =>
      previousRun instanceof LiveExecution
        ? new LiveExecution(input, previousRun.history, previousRun.timeline.listRetainedTuples())
        : new QueryExecution(input);
    const loadEdit = () => this.#loadRun(createRun(), signal, (progress) => showStatus({ progress }), createAction);
    const finishEdit = () => {
      this.host.refresh();
      onLoad?.(this.#state.run);
      if (!this.#handles.isDragging) this.#emitEdits();
    };
    const showError = (error: Error) => showStatus({ failure: { error, input } });
    catchError(() => mapMaybePromise(loadEdit(), finishEdit), showError);
  }

  #emitEdits(): void {
    const { run, pendingEdits } = this.#state;
    this.#dispatchAndRefresh({ type: "flushEdits" });
    if (pendingEdits.length === 0) return;
    this.host.emit(EDITS_EVENT, pendingEdits);
    this.host.emit("edit", run.input);
  }
}
