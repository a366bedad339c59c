// Seeded random choices. Embeds store seeds, so the sequence of random draws for a seed must never change.

import { randomLcg } from "d3-random";

/** Returns a seeded random integer from `low` to `high`, inclusive. */
export type RandomInt = (low: number, high: number) => number;

export function createRandomInt(seed: number): RandomInt {
  const random = randomLcg(seed);
  // Discard the first two outputs, which are nearly equal for adjacent seeds.
  random();
  random();
  return (low, high) => low + Math.floor(random() * (high - low + 1));
}

export function pickRandom<Item>(randomInt: RandomInt, items: ArrayLike<Item>): Item {
  return items[randomInt(0, items.length - 1)] as Item;
}

/** Selects from `items` round-robin, so that a question set uses every item before it repeats one. */
export function pickRoundRobin<Item>(round: number, items: readonly Item[]): Item {
  return items.at(round % items.length) as Item;
}

/** Picks a random item that satisfies `isPreferred`, or any item if none does. */
export function pickPreferred<Item>(
  randomInt: RandomInt,
  items: Item[],
  isPreferred: (item: Item) => unknown,
): Item | undefined {
  const preferredItems = items.filter(isPreferred);
  return pickRandom(randomInt, preferredItems.length > 0 ? preferredItems : items);
}

export function shuffle<Item>(randomInt: RandomInt, items: Iterable<Item>): Item[] {
  const remaining = [...items];
  return Array.from(
    { length: remaining.length },
    () => remaining.splice(randomInt(0, remaining.length - 1), 1)[0] as Item,
  );
}

/** Returns `count` timestamps that start at 1, with random gaps from `low` to `high`. */
export function generateTimestamps(randomInt: RandomInt, count: number, low: number, high: number): number[] {
  const times = [1];
  while (times.length < count) times.push((times.at(-1) as number) + randomInt(low, high));
  return times;
}
