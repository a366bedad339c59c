// Records the tuples that an engine dropped as late.

import { bisectLeft } from "d3-array";
import { findFirstIndex } from "./search.js";

/** An ascending list of tuple indices. It counts the entries that `retain` has removed from its start. */
class TupleList {
  readonly tuples: number[] = [];
  #removedCount = 0;

  /** A replay adds `tuple` again, which is ignored. */
  add(tuple: number): void {
    if (tuple > (this.tuples.at(-1) ?? -1)) this.tuples.push(tuple);
  }

  has(tuple: number): boolean {
    return this.tuples[bisectLeft(this.tuples, tuple)] === tuple;
  }

  countBefore(tuple: number): number {
    return this.#removedCount + bisectLeft(this.tuples, tuple);
  }

  /** Returns the index of the `rank`-th tuple that is not in the list. */
  findAbsent(rank: number): number {
    const tuple = rank + this.#removedCount;
    return tuple + findFirstIndex(this.tuples.length, (index) => (this.tuples[index] as number) - index > tuple);
  }

  retain(from: number, to: number): void {
    this.tuples.length = bisectLeft(this.tuples, to);
    this.#removedCount += this.tuples.splice(0, bisectLeft(this.tuples, from)).length;
  }
}

/** One query's rejection of a tuple. */
export interface Drop {
  /** An index into the input's `queries`. */
  query: number;
  /** The start and the end of the tuple's last window, if the query judges lateness by window. Otherwise empty. */
  window: number[];
}

/** Each method with an optional `query` index covers all queries if it is omitted. */
export class LateLog {
  readonly #droppedByAny = new TupleList();
  readonly #droppedByAll = new TupleList();
  readonly #droppedByQuery: TupleList[] = [];
  /** By tuple, the drops that have a window. */
  readonly #windowDrops = new Map<number, Drop[]>();

  #getList(query: number | undefined): TupleList {
    if (query === undefined) return this.#droppedByAny;
    this.#droppedByQuery[query] ??= new TupleList();
    return this.#droppedByQuery[query];
  }

  /** `isAccepted` is true if another query took `tuple`. */
  record(tuple: number, drops: Drop[], isAccepted: boolean): void {
    this.#droppedByAny.add(tuple);
    if (!isAccepted) this.#droppedByAll.add(tuple);
    for (const { query } of drops) this.#getList(query).add(tuple);
    if (drops.some(({ window }) => window.length > 0)) this.#windowDrops.set(tuple, drops);
  }

  has(tuple: number, query?: number): boolean {
    return this.#getList(query).has(tuple);
  }

  /** Counts the dropped tuples in the first `step` steps. A runner must already have taken those steps. */
  count(step: number, query?: number): number {
    return this.#getList(query).countBefore(step);
  }

  /** Lists the tuples dropped so far, in arrival order. */
  list(query?: number): readonly number[] {
    return this.#getList(query).tuples;
  }

  /** Returns the bounds of the expired window for which `query` dropped `tuple`, or an empty array. */
  getExpiredWindow(tuple: number, query: number): number[] {
    return this.#windowDrops.get(tuple)?.find((drop) => drop.query === query)?.window ?? [];
  }

  /** Converts the engine's `sequenceNumber`, which skips the tuples that no query took, to a timeline index. */
  toTupleIndex(sequenceNumber: number): number {
    return this.#droppedByAll.findAbsent(sequenceNumber);
  }

  /** Removes the records of the tuples that are before index `from`, or from index `to` on. */
  retain(from: number, to: number): void {
    for (const list of [this.#droppedByAny, this.#droppedByAll, ...this.#droppedByQuery]) list?.retain(from, to);
    for (const tuple of this.#windowDrops.keys()) if (tuple < from || tuple >= to) this.#windowDrops.delete(tuple);
  }
}
