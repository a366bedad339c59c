// What the live figures share.

import type { FigureHost } from "../element/figure.js";

/** A list that grows at its end and is cut at its start, while each item keeps its index. */
export class StreamLog<Item> {
  /** The index of the oldest retained item. */
  start = 0;
  readonly #items: Item[];

  constructor(items: Iterable<Item> = []) {
    this.#items = [...items];
  }

  /** The count of all items, dropped ones included. */
  get length(): number {
    return this.start + this.#items.length;
  }

  get(index: number): Item | undefined {
    return this.#items[index - this.start];
  }

  /** Returns the retained items from index `from` up to `to`. */
  slice(from = 0, to = this.length): Item[] {
    return this.#items.slice(Math.max(0, from - this.start), Math.max(0, to - this.start));
  }

  append(item: Item): void {
    this.#items.push(item);
  }

  /** Takes time proportional to the retained items, so call it once for many appends. */
  dropBefore(index: number): void {
    this.start += this.#items.splice(0, index - this.start).length;
  }
}

/** A live figure frees old steps at most once in this many. */
export const TRIM_INTERVAL = 1024;

/** Keeps the player on the same tuple when replaying the retained tuples has changed their indices by `offset`. */
export function shiftStep(host: FigureHost, offset: number): void {
  if (offset === 0) return;
  const step = host.step + offset;
  host.refresh();
  host.seek(step);
}
