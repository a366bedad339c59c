import { AdaptiveChunker, type Job } from "../tasks/slices.js";

/** A figure's Rust model, positioned at one step of its input. */
export interface Replayable<Self> {
  readonly step: number;
  /** Takes the steps up to and including `targetStep`, which is not before `step`. */
  advanceToStep(targetStep: number): void;
  /** Returns the approximate number of values that a clone stores. */
  estimateSize(): number;
  clone(): Self;
  dispose(): void;
}

/** The total size of all checkpoints above which every second one is dropped. */
const MAX_TOTAL_SIZE = 2 ** 19;
const CHECKPOINT_OVERHEAD = 512;
/** This many checkpoints are kept whatever their size. */
const MIN_CHECKPOINTS = 4;

/** Seeks a model to any step, from checkpoints that are about a millisecond of work apart. */
export class Replay<State extends Replayable<State>> {
  readonly #checkpoints: { state: State; size: number }[];
  /** The model at the last requested step. Playback requests the next step, so it continues from here. */
  #cursor: State | undefined;
  readonly #chunks = new AdaptiveChunker();
  #spacingMs = 0.6;
  #workMs = 0;
  /** A minimum distance in steps, so that the memory of a live figure does not vary with the machine's load. */
  minSpacingSteps = 0;

  /** Takes ownership of `frontier`, the model at step 0. It stays at the furthest step reached. */
  constructor(public frontier: State) {
    this.#checkpoints = [{ state: frontier.clone(), size: 0 }];
  }

  /** Advances `frontier` to `step` and adds checkpoints. Unlike `seek`, it can be interrupted. */
  *build(step: number): Job {
    const { frontier } = this;
    while (frontier.step < step) {
      this.#workMs += this.#chunks.runChunk(step - frontier.step, (count) =>
        frontier.advanceToStep(frontier.step + count),
      );
      const spacingSteps = frontier.step - (this.#checkpoints.at(-1)?.state.step ?? 0);
      if (this.#workMs >= this.#spacingMs && spacingSteps >= this.minSpacingSteps) yield* this.#addCheckpoint();
      yield;
    }
  }

  /** Returns the model at `step`. It is read-only, and valid until the next call. */
  seek(step: number): State {
    Array.from(this.build(step));
    const nearest = this.#checkpoints.findLast(({ state }) => state.step <= step)?.state as State;
    if (!this.#cursor || this.#cursor.step > step || this.#cursor.step < nearest.step) {
      this.#cursor?.dispose();
      this.#cursor = nearest.clone();
    }
    this.#cursor.advanceToStep(step);
    return this.#cursor;
  }

  /** Calls `callback` with a temporary, mutable copy of the model at `step`. */
  withCopy<Result>(step: number, callback: (state: State) => Result): Result {
    const copy = this.seek(step).clone();
    try {
      return callback(copy);
    } finally {
      copy.dispose();
    }
  }

  /** Frees the checkpoints that no seek to `step` or later needs, and returns the oldest remaining one. */
  dropBefore(step: number): State {
    const checkpoints = this.#checkpoints;
    const count = checkpoints.findLastIndex(({ state }) => state.step <= step);
    for (const { state } of checkpoints.splice(0, count)) state.dispose();
    // Cheap steps may never add up to `#spacingMs`, and the next call needs a checkpoint to cut at.
    if (checkpoints.length === 1) Array.from(this.#addCheckpoint());
    return checkpoints[0]?.state as State;
  }

  /** Undoes the steps after `step`, including one that threw. No seek may have passed `step`. */
  rollBack(step: number): void {
    const checkpoints = this.#checkpoints;
    const count = checkpoints.findLastIndex(({ state }) => state.step <= step) + 1;
    for (const { state } of checkpoints.splice(count)) state.dispose();
    this.frontier.dispose();
    this.frontier = checkpoints.at(-1)?.state.clone() as State;
    this.frontier.advanceToStep(step);
  }

  /** Like `dispose`, but it can be interrupted: freeing hundreds of large checkpoints is slow. */
  *disposeIncrementally(): Job {
    this.frontier.dispose();
    this.#cursor?.dispose();
    for (const { state } of this.#checkpoints) yield state.dispose();
  }

  dispose(): void {
    Array.from(this.disposeIncrementally());
  }

  *#addCheckpoint(): Job {
    const size = CHECKPOINT_OVERHEAD + this.frontier.estimateSize();
    const count = this.#checkpoints.push({ state: this.frontier.clone(), size });
    this.#workMs = 0;
    const totalSize = this.#checkpoints.reduce((total, { size }) => total + size, 0);
    if (count <= MIN_CHECKPOINTS || totalSize <= MAX_TOTAL_SIZE) return;
    this.#spacingMs *= 2;
    // Each removal shifts the rest down, so this drops every second checkpoint.
    for (let index = 1; index < this.#checkpoints.length; index++) {
      for (const { state } of this.#checkpoints.splice(index, 1)) yield state.dispose();
    }
  }
}
