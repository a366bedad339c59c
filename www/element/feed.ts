import { createLocalizedError } from "../i18n/errors.js";
import { checkString, isList } from "../lib/check.js";
import { LimitError } from "../lib/errors.js";
import type { LoadedFigure } from "./loader.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

const MAX_QUEUED_ITEMS = 100_000;

function createPushError(ErrorClass: new (message: string) => Error, code: keyof typeof en.pushErrors): Error {
  return createLocalizedError(ErrorClass, code, {}, (language) => ({ en, zh })[language].pushErrors[code]);
}

/** Passes the arguments of `push` to a live figure, and queues them while it loads. */
export class Feed {
  #queue: [items: unknown[], stream: string | undefined][] = [];
  #queuedItemCount = 0;

  push(loadedFigure: LoadedFigure | undefined, isLive: boolean, data: unknown, stream: string | undefined): void {
    if (stream !== undefined) checkString("stream", stream);
    if (!(loadedFigure?.options.live ?? isLive)) throw createPushError(TypeError, "not-live");
    const items = isList(data) ? Array.from(data) : [data];
    if (loadedFigure) loadedFigure.figure.push?.(items, stream);
    else this.#enqueue(items, stream);
  }

  #enqueue(items: unknown[], stream: string | undefined): void {
    if (this.#queuedItemCount + items.length > MAX_QUEUED_ITEMS) throw createPushError(LimitError, "push-queue-full");
    this.#queue.push([structuredClone(items), stream]);
    this.#queuedItemCount += items.length;
  }

  /** The callers of queued pushes have returned, so their errors are reported as uncaught. */
  flush(loadedFigure: LoadedFigure): void {
    this.#queuedItemCount = 0;
    for (const [items, stream] of this.#queue.splice(0)) {
      try {
        this.push(loadedFigure, true, items, stream);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
