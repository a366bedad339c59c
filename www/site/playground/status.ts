// The running task and the notices that the page shows.

import type { Language } from "../../i18n/language.js";
import type { TaskOptions } from "../../tasks/worker.js";
import type { Messages } from "./locales/en.js";

/** A message that is formatted in the current language at render time. */
export type LocalizedString = (messages: Messages, language: Language) => string;

export interface Action {
  label: LocalizedString;
  run(): void;
}

export interface Notice {
  message: LocalizedString;
  isError?: boolean;
  /** The file that the notice concerns. Such a notice stays until the user acts on it or dismisses it. */
  file?: string;
  actions?: Action[];
  /** If set, the notice shows an encoding selector. */
  onEncoding?(encoding: string): void;
}

export interface Task {
  label: LocalizedString;
  progress: number | undefined;
  abortController: AbortController;
}

export class Status {
  task: Task | undefined;
  notices: Notice[] = [];
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly onChange: () => void) {}

  /** Shows `notice`, replacing any notice with the same `file`. */
  showNotice(notice: Notice): void {
    this.clearNotice(notice.file);
    this.notices.push(notice);
  }

  clearNotice(file?: string): void {
    this.notices = this.notices.filter((notice) => notice.file !== file);
    this.onChange();
  }

  /** Runs `execute` with a progress bar, after the queued tasks. Resolves to false if it throws or is aborted. */
  runTask(
    label: LocalizedString,
    execute: (taskOptions: TaskOptions) => Promise<void>,
    createNotice: (error: Error) => Notice,
  ): Promise<boolean> {
    const completion = this.#queue.then(async () => {
      const task: Task = { label, progress: undefined, abortController: new AbortController() };
      const { signal } = task.abortController;
      const onProgress = (progress: number) => {
        if (progress - (task.progress ?? -1) < 0.005) return;
        task.progress = progress;
        this.onChange();
      };
      this.task = task;
      this.clearNotice();
      try {
        await execute({ signal, onProgress });
        return true;
      } catch (error) {
        if (!signal.aborted) this.showNotice(createNotice(error as Error));
        return false;
      } finally {
        this.task = undefined;
        this.onChange();
      }
    });
    this.#queue = completion;
    return completion;
  }
}

/** Returns options for a subtask, whose progress from 0 to 1 is mapped to the range `from` to `to`. */
export function scaleProgress({ signal, onProgress }: TaskOptions, from: number, to: number): TaskOptions {
  return { signal, onProgress: (progress) => onProgress?.(from + progress * (to - from)) };
}
