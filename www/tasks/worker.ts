// Runs each job in its own Worker. Terminating the Worker cancels the job immediately and frees all its memory.

import { attachErrorCode } from "../lib/errors.js";

export interface TaskOptions<Progress = number> {
  signal?: AbortSignal | undefined;
  /** Receives the job's progress, which is usually a fraction from 0 to 1. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface TransferOptions {
  /** The request's buffers to transfer to the Worker. They are detached in the caller. */
  transfer?: ArrayBuffer[] | undefined;
}

/** An error's own fields, such as `name`, `code` and `details`, which cloning the error itself would lose. */
type SerializedError = Pick<Error, "name" | "message">;

type WorkerMessage<Result, Progress> = { progress: Progress } | { result: Result } | { failure: SerializedError };

type ErrorClass = (new (...parameters: never) => Error) & { prototype: Error };

/**
 * Sends `request` to the script `source`, which calls `serveJob`. An error of one of `errorClasses` keeps its class.
 */
export async function runJob<Result, Progress = number>(
  source: string,
  request: unknown,
  { signal, onProgress, transfer = [] }: TaskOptions<Progress> & TransferOptions = {},
  errorClasses: readonly ErrorClass[] = [],
): Promise<Result> {
  signal?.throwIfAborted();
  // A page opened from file:// may start a Worker from a Blob, but not from a file.
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const cleanupController = new AbortController();
  cleanupController.signal.onabort = () => URL.revokeObjectURL(url);
  try {
    return await new Promise((resolve, reject) => {
      const worker = new Worker(url);
      const listenerOptions = { signal: cleanupController.signal };
      const handleMessage = ({ data }: MessageEvent<WorkerMessage<Result, Progress>>) => {
        if (signal?.aborted) return;
        if ("progress" in data) onProgress?.(data.progress);
        else if ("result" in data) resolve(data.result);
        else reject(deserializeError(data.failure, errorClasses));
      };
      const handleError = (event: Event) => {
        event.preventDefault();
        reject(
          attachErrorCode(
            new Error("the Worker could not start; the page must allow worker-src blob:"),
            "worker-refused",
          ),
        );
      };
      cleanupController.signal.addEventListener("abort", () => worker.terminate());
      signal?.addEventListener("abort", () => reject(signal.reason), listenerOptions);
      worker.addEventListener("message", handleMessage, listenerOptions);
      worker.addEventListener("error", handleError, listenerOptions);
      worker.postMessage(request, transfer);
    });
  } finally {
    cleanupController.abort();
  }
}

function deserializeError(failure: SerializedError, errorClasses: readonly ErrorClass[]): Error {
  const MatchingClass = [...errorClasses, TypeError, RangeError].find(({ name }) => name === failure.name) ?? Error;
  return Object.assign(Reflect.construct(Error, [], MatchingClass), failure);
}

/**
 * Handles requests inside the Worker. `getTransferables` returns the result's buffers to transfer instead of copying.
 */
export function serveJob<Request, Result, Progress = number>(
  handler: (request: Request, onProgress: (progress: Progress) => void) => Result | Promise<Result>,
  getTransferables: (result: Result) => ArrayBuffer[] = () => [],
): void {
  self.onmessage = async ({ data }) => {
    try {
      const result = await handler(data, (progress) => postMessage({ progress }));
      postMessage({ result }, { transfer: [...new Set(getTransferables(result))] });
    } catch (error) {
      const { name, message } = error as Error;
      postMessage({ failure: { ...(error as Error), name, message } });
    }
  };
}
