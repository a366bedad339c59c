// The page's state. Every change goes through `applyChange` or `openWorkspace`, which update the undo history, storage and the URL.

import type { SlidingWindowElement } from "../../element/element.js";
import type { Language } from "../../i18n/language.js";
import { isAwaitingTimeUnit } from "./describe.js";
import { FigureController } from "./figure-controller.js";
import { resetAllowedLateness, resolveLateness } from "./lateness.js";
import {
  DEFAULT_SETTINGS,
  generateId,
  getTimeType,
  type HistoryEntry,
  type Snapshot,
  type Workspace,
} from "./state.js";
import { type Action, type LocalizedString, Status } from "./status.js";
import { WorkspaceStorage } from "./storage.js";
import { UndoHistory } from "./undo.js";
import { type NavigationState, UrlState } from "./url.js";

/** The debounce delay between the last keystroke and running the query. */
const TYPING_DEBOUNCE_MS = 300;
/** The interval at which the step is saved during playback. */
const STEP_SAVE_INTERVAL_MS = 400;

interface EditOptions {
  step?: number;
  /** Edits with the same key in quick succession are undone together. */
  coalesceKey?: string | undefined;
  isTyped?: boolean;
}

export class Playground {
  workspace: Workspace = { ...DEFAULT_SETTINGS, id: generateId(), isOwn: false, streams: [], queries: [] };
  language: Language = "en";
  /** The encoding for the next file. */
  encoding = "utf-8";
  /** The workspaces that were saved to, or opened from, a file. */
  readonly savedWorkspaces = new WeakSet<Workspace>();
  /** False until the first workspace has loaded. */
  hasStarted = false;
  readonly history = new UndoHistory();
  readonly figureController: FigureController;
  readonly status: Status;
  readonly storage: WorkspaceStorage;
  readonly urlState = new UrlState(this);
  #typingTimer: ReturnType<typeof setTimeout> | undefined;
  #stepSaveTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    figure: SlidingWindowElement,
    readonly scheduleRender: () => void,
    readonly switchLanguage: (language: Language) => void,
  ) {
    this.status = new Status(scheduleRender);
    this.storage = new WorkspaceStorage(scheduleRender, () => this.urlState.syncStorageKey());
    this.figureController = new FigureController(figure, {
      onChange: scheduleRender,
      // A task has its own progress bar.
      onProgress: () => this.status.task ?? scheduleRender(),
      onStep: () => {
        this.urlState.scheduleWrite();
        this.#stepSaveTimer ??= setTimeout(() => this.saveWorkspace(), STEP_SAVE_INTERVAL_MS);
      },
      onEdit: ({ streams, queries, model, slack }, { type }) => {
        this.applyChange(
          { streams, queries, model, slack },
          { coalesceKey: type === "setSlack" || type === "setQueries" ? type : undefined },
        );
        if (type === "setStream" && !this.workspace.example) this.announceChange((messages) => messages.dragged);
      },
    });
  }

  get historyEntry(): HistoryEntry {
    return { workspace: this.workspace, step: this.figureController.step };
  }

  get snapshot(): Snapshot {
    const { workspace } = this;
    // Format version 1 implies milliseconds, so `null`, which needs version 2, is written only while the prompt is
    // open.
    const isAwaitingUnit = workspace.queries.some((query) => isAwaitingTimeUnit(query, workspace));
    const timeUnit = workspace.timeUnit ?? (isAwaitingUnit ? null : "ms");
    const queries = workspace.queries.map(resolveLateness);
    return { ...workspace, queries, timeUnit, step: this.figureController.step, language: this.language };
  }

  get navigationState(): NavigationState {
    return { key: this.storage.getKey(this.workspace), example: this.workspace.example };
  }

  /** Whether leaving would lose changes that are not in storage, the URL or a file. */
  get isUnsaved(): boolean {
    const isInUrl = (workspace: Workspace) => workspace === this.workspace && !this.urlState.isTooLarge;
    return this.storage.unstoredWorkspaces.some(
      (workspace) => !isInUrl(workspace) && !this.savedWorkspaces.has(workspace),
    );
  }

  get isDeleted(): boolean {
    return this.storage.isDeleted(this.workspace);
  }

  applyChange(change: Partial<Workspace>, { step, coalesceKey, isTyped }: EditOptions = {}): void {
    this.history.recordChange(this.historyEntry, coalesceKey);
    // `slack`, `allowedLateness` and `timeUnit` describe the old times, so they do not carry over to times of another type.
    const [oldType, newType] = [this.workspace.streams, change.streams ?? this.workspace.streams].map(
      ([stream]) => stream && getTimeType(stream),
    );
    const timeSettings = oldType !== newType && { slack: 0, timeUnit: null };
    const workspace = { ...this.workspace, ...timeSettings, ...change, isOwn: true };
    if (timeSettings) workspace.queries = resetAllowedLateness(workspace.queries);
    this.#setWorkspace(workspace, step, isTyped);
  }

  /** Replaces the workspace. `isInUrl` is true if the URL already encodes it. */
  openWorkspace({ workspace, step }: HistoryEntry, isInUrl = false): void {
    if (this.hasStarted) this.history.recordChange(this.historyEntry);
    this.#setWorkspace(workspace, step, false, isInUrl);
  }

  /** Ends the typing debounce, so that the user's next action applies to the typed query. */
  finishTyping(): void {
    clearTimeout(this.#typingTimer);
    this.figureController.showContent(this.workspace);
  }

  undo(): void {
    this.#restoreEntry(this.history.undo(this.historyEntry));
  }

  redo(): void {
    this.#restoreEntry(this.history.redo(this.historyEntry));
  }

  /** Shows `message` as a notice with an Undo button. */
  announceChange(message: LocalizedString, ...extraActions: Action[]): void {
    this.status.showNotice({
      message,
      actions: [{ label: (messages) => messages.undo, run: () => this.undo() }, ...extraActions],
    });
  }

  /** Resolves once the workspace and its step are in storage. */
  async saveWorkspace(): Promise<void> {
    clearTimeout(this.#stepSaveTimer);
    this.#stepSaveTimer = undefined;
    await this.storage.save(this.historyEntry);
  }

  #restoreEntry(entry: HistoryEntry | undefined): void {
    if (!entry) return;
    // The current step stays, unless the streams change.
    this.#setWorkspace(entry.workspace, entry.workspace.streams === this.workspace.streams ? undefined : entry.step);
  }

  #setWorkspace(workspace: Workspace, step?: number, isTyped = false, isInUrl = false): void {
    if (workspace.id !== this.workspace.id) this.saveWorkspace();
    this.workspace = workspace;
    this.hasStarted = true;
    // The Undo button of an earlier notice would now undo this change.
    this.status.clearNotice();
    clearTimeout(this.#typingTimer);
    if (isTyped) this.#typingTimer = setTimeout(() => this.finishTyping(), TYPING_DEBOUNCE_MS);
    else this.figureController.showContent(workspace, step);
    this.urlState.resumeUpdates(isInUrl);
    this.saveWorkspace();
  }
}
