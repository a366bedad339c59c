// Undo and redo stacks. Workspaces are immutable, so entries share unchanged data.

import type { HistoryEntry } from "./state.js";

const MAX_ENTRIES = 500;
/** Changes with the same `coalesceKey` within this interval form one undo step. */
const COALESCE_INTERVAL_MS = 1500;

export class UndoHistory {
  #undoStack: HistoryEntry[] = [];
  #redoStack: HistoryEntry[] = [];
  #coalescing: { key: string; deadline: number } | undefined;

  get canUndo(): boolean {
    return this.#undoStack.length > 0;
  }

  get canRedo(): boolean {
    return this.#redoStack.length > 0;
  }

  /**
   * Pushes `previousEntry` on the undo stack, unless the change coalesces with the last one, and clears the redo stack.
   */
  recordChange(previousEntry: HistoryEntry, coalesceKey?: string): void {
    const now = performance.now();
    const isCoalesced =
      coalesceKey !== undefined && coalesceKey === this.#coalescing?.key && now < this.#coalescing.deadline;
    this.#coalescing =
      coalesceKey === undefined ? undefined : { key: coalesceKey, deadline: now + COALESCE_INTERVAL_MS };
    if (!isCoalesced) this.#undoStack = [...this.#undoStack.slice(1 - MAX_ENTRIES), previousEntry];
    this.#redoStack = [];
  }

  /** Inserts `entry` at the bottom of the undo stack. */
  prependEntry(entry: HistoryEntry): void {
    this.#undoStack.unshift(entry);
  }

  undo(currentEntry: HistoryEntry): HistoryEntry | undefined {
    return this.#moveEntry(this.#undoStack, this.#redoStack, currentEntry);
  }

  redo(currentEntry: HistoryEntry): HistoryEntry | undefined {
    return this.#moveEntry(this.#redoStack, this.#undoStack, currentEntry);
  }

  #moveEntry(
    sourceStack: HistoryEntry[],
    targetStack: HistoryEntry[],
    currentEntry: HistoryEntry,
  ): HistoryEntry | undefined {
    this.#coalescing = undefined;
    if (sourceStack.length > 0) targetStack.push(currentEntry);
    return sourceStack.pop();
  }
}
