// Seeds are text. Tags and answers files store them, so the mapping to numbers must never change.

import { MAX_SEED } from "../models/source.js";

/** Returns the 32-bit FNV-1a hash of `text` in UTF-8. */
export function hashText(text: string): number {
  return new TextEncoder().encode(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
}

/** Returns the integer from 0 to `MAX_SEED` that `seed` spells, or else `seed` itself. */
export function parseSeed(seed: string): number | string {
  return /^(\d+|-0+)$/.test(seed) && Number(seed) <= MAX_SEED ? Math.abs(Number(seed)) : seed;
}

export function normalizeSeed(seed: string): string {
  return seed.trim().normalize();
}

/** Returns the initial state of the random number generator for `seed`. */
export function toNumericSeed(seed: string): number {
  const value = parseSeed(seed);
  return typeof value === "number" ? value : hashText(value);
}

/** Returns the successor of `seed`: `8` after `7`, `quiz+1` after `quiz`, and `quiz+2` after that. */
export function getNextSeed(seed: string): string {
  const value = parseSeed(seed);
  if (typeof value === "number") return String((value + 1) % (MAX_SEED + 1));
  const [, prefix = seed, counter = 0] = /^(.*)\+(\d{1,9})$/s.exec(seed) ?? [];
  return `${prefix}+${Number(counter) + 1}`;
}
