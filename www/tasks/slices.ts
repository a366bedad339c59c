/** Long work that yields wherever it may be interrupted. */
export type Job<T = void> = Generator<void, T, void>;

export const SLICE_MS = 8;

/** Resolves in a new task. Unlike a timer, it is not slowed in a background tab. */
export function waitForNextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/**
 * Runs `job` in time slices, and calls `onPause` between them. If it finishes within the first `sliceMs`, the call is
 * synchronous: it returns no promise, and throws the job's error directly.
 */
export function runSliced(
  job: Job,
  signal: AbortSignal,
  onPause: () => void,
  sliceMs = SLICE_MS,
): Promise<void> | void {
  if (runSlice(job, sliceMs)) return;
  return (async () => {
    try {
      do {
        onPause();
        await waitForNextTask();
        signal.throwIfAborted();
      } while (!runSlice(job, SLICE_MS));
      // The caller's continuation runs in a separate task.
      await waitForNextTask();
    } finally {
      job.return();
    }
  })();
}

function runSlice(job: Job, durationMs: number): boolean {
  const deadline = performance.now() + durationMs;
  do if (job.next().done) return true;
  while (performance.now() < deadline);
  return false;
}

const CHUNK_MS = 0.4;
const MAX_CHUNK_SIZE = 4096;

/** A step can take nanoseconds or milliseconds, so each chunk's step count adapts to the previous chunk's duration. */
export class AdaptiveChunker {
  #size = 4;

  /** Calls `runSteps` with a count of at most `limit`, and returns the elapsed milliseconds. */
  runChunk(limit: number, runSteps: (count: number) => void): number {
    const count = Math.min(this.#size, limit);
    const start = performance.now();
    runSteps(count);
    const elapsedMs = performance.now() - start;
    if (elapsedMs > 2 * CHUNK_MS) this.#size = Math.ceil(count / 2);
    else if (elapsedMs < CHUNK_MS && count === this.#size) this.#size = Math.min(2 * count, MAX_CHUNK_SIZE);
    return elapsedMs;
  }
}
