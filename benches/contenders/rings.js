// What people write by hand: a ring and a running total for each key. Rings grow as they fill.

import { splitKeys, toBatches } from "../data.js";

function computeKeyedMeans(values, keys, w) {
  const out = new Float64Array(values.length);
  const rings = new Map();
  for (let row = 0; row < values.length; row++) {
    let ring = rings.get(keys[row]);
    if (ring === undefined) {
      ring = { slots: [], head: 0, sum: 0 };
      rings.set(keys[row], ring);
    }
    if (ring.slots.length === w) ring.sum -= ring.slots[ring.head];
    ring.slots[ring.head] = values[row];
    ring.head = ring.head + 1 === w ? 0 : ring.head + 1;
    ring.sum += values[row];
    out[row] = ring.sum / ring.slots.length;
  }
  return out;
}

export function keyed({ values, keys, w }) {
  return () => computeKeyedMeans(values, splitKeys(keys), w);
}

/** One ring of the last `width` objects, and a running total for each key in it. */
class MeansByKey {
  slots = [];
  head = 0;
  groups = new Map();

  constructor(width) {
    this.width = width;
  }

  push(row) {
    const oldest = this.slots[this.head];
    if (oldest) {
      const group = this.groups.get(oldest.key);
      group.sum -= oldest.value;
      if (--group.count === 0) this.groups.delete(oldest.key);
    }
    this.slots[this.head] = row;
    this.head = this.head + 1 === this.width ? 0 : this.head + 1;
    let group = this.groups.get(row.key);
    if (!group) {
      group = { sum: 0, count: 0 };
      this.groups.set(row.key, group);
    }
    group.sum += row.value;
    group.count++;
  }

  getRow(key) {
    const { sum, count } = this.groups.get(key);
    return { key, mean: sum / count };
  }

  listRows() {
    const rows = [];
    for (const [key, { sum, count }] of this.groups) rows.push({ key, mean: sum / count });
    return rows;
  }
}

export function liveBatches(task) {
  const batches = toBatches(task, 100);
  return () => {
    const means = new MeansByKey(task.w);
    return batches.map((batch) => {
      for (const row of batch) means.push(row);
      return means.listRows().reduce((sum, { mean }) => sum + mean, 0);
    });
  };
}

export function liveRows(task) {
  const rows = toBatches(task, 1).flat();
  return () => {
    const means = new MeansByKey(task.w);
    return rows.map((row) => {
      means.push(row);
      return means.getRow(row.key).mean;
    });
  };
}
