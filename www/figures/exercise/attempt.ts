// A student's progress through one question set, and its copy in Web Storage.

import type { Exercise } from "./exercise.js";
import type { Task, TaskRecord } from "./task.js";

export type StorageName = "localStorage" | "sessionStorage";

/** The stored form of an attempt; see docs/formats.md. */
export interface AttemptRecord {
  name: string;
  saved: boolean;
  questions: TaskRecord[];
}

/** One JSON value in Web Storage. Without storage, as in Node or a sandboxed iframe, it reads as undefined. */
export class StoredValue<Value> {
  constructor(
    private readonly storageName: StorageName,
    private readonly key: string,
  ) {}

  read(): Value | undefined {
    return this.#useStorage((storage) => JSON.parse(storage.getItem(this.key) ?? "null") ?? undefined);
  }

  /** Removes the entry if `value` is undefined. */
  write(value: Value | undefined): void {
    this.#useStorage((storage) =>
      value === undefined ? storage.removeItem(this.key) : storage.setItem(this.key, JSON.stringify(value)),
    );
  }

  #useStorage<Result>(callback: (storage: Storage) => Result): Result | undefined {
    try {
      return callback(window[this.storageName]);
    } catch {
      return undefined;
    }
  }
}

export function openAttemptRecord(storageName: StorageName, { id }: Exercise, seed: string) {
  return new StoredValue<AttemptRecord>(storageName, `sliding-window-lab/attempt/1/${id}/${seed}`);
}

/** The seed that New questions has led to from `seed` in this tab. */
export function openSuccessorSeed({ id }: Exercise, seed: string) {
  return new StoredValue<string>("sessionStorage", `sliding-window-lab/seed/1/${id}/${seed}`);
}

export class Attempt {
  name = "";
  /** Whether an answers file was saved after the latest first answer. */
  isSaved = false;

  constructor(
    readonly exercise: Exercise,
    readonly seed: string,
    readonly tasks: Task[],
    private readonly storedRecord?: StoredValue<AttemptRecord>,
  ) {}

  get score(): number {
    return this.tasks.filter((task) => task.isCorrect).length;
  }

  get answeredCount(): number {
    return this.tasks.filter((task) => task.isAnswered).length;
  }

  toRecord(): AttemptRecord {
    return { name: this.name, saved: this.isSaved, questions: this.tasks.map((task) => task.toRecord()) };
  }

  load(record = this.storedRecord?.read()): void {
    this.name = String(record?.name ?? "");
    this.isSaved = record?.saved === true;
    this.#mergeAnswers(record);
  }

  /** Calls `mutate` and stores the result. A first answer that another tab has stored meanwhile stays the first. */
  update(mutate: () => void): void {
    this.#mergeAnswers(this.storedRecord?.read());
    const { answeredCount } = this;
    mutate();
    if (this.answeredCount > answeredCount) this.isSaved = false;
    this.storedRecord?.write(this.toRecord());
  }

  erase(): void {
    this.storedRecord?.write(undefined);
  }

  #mergeAnswers(record: AttemptRecord | undefined): void {
    for (const [index, task] of this.tasks.entries()) {
      const taskRecord = record?.questions?.[index];
      if (taskRecord && !task.isAnswered) task.restore(taskRecord);
    }
  }
}
