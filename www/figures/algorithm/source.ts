// Reads the algorithm, window width and values. The input attributes are the models figure's, plus `generator="worst"`.

import { range } from "d3-array";
import { parseNumbers } from "../../element/attributes.js";
import type { Settings } from "../../element/figure.js";
import { readHistory } from "../../element/options.js";
import { createLocalizedError } from "../../i18n/errors.js";
import { MAX_SLOTS, MAX_VALUES, readNumbers } from "../models/source.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { ALGORITHMS, type Algorithm } from "./trace.js";
import { WORST_CASE_GENERATORS } from "./worst-case.js";

const DEFAULT_WIDTHS: Record<Algorithm, number> = { deque: 8, "two-stacks": 6, "two-heaps": 11, dgim: 16 };

export interface Source {
  algorithm: Algorithm;
  width: number;
  values: number[];
  /** A generator's name, `"values"` or `"input"`. */
  origin: string;
  seed: number;
  /** For a live figure, the number of steps that can be revisited. */
  history?: number;
}

export function isBit(value: unknown): boolean {
  return value === 0 || value === 1;
}

export function checkBits(values: number[]): number[] {
  const value = values.find((value) => !isBit(value));
  if (value === undefined) return values;
  throw createLocalizedError(RangeError, "not-a-bit", { value }, (language) => ({ en, zh })[language].notBit(value));
}

/** Parses `list` as numbers. For DGIM, the bits need no separators, as in `1011 0010`. */
export function parseValues(algorithm: Algorithm, name: Parameters<typeof parseNumbers>[0], list: string): number[] {
  if (algorithm !== "dgim") return parseNumbers(name, list, MAX_VALUES);
  const normalizedList = list.normalize("NFKC");
  return checkBits(
    parseNumbers(name, /^[01\s]+$/.test(normalizedList) ? [...normalizedList].join(" ") : list, MAX_VALUES),
  );
}

export function readSource(settings: Settings): Source {
  const { attributes } = settings;
  const algorithm = attributes.readChoice("algorithm", ALGORITHMS) ?? "deque";
  const width = attributes.readInteger("window-width", 1, MAX_SLOTS) ?? DEFAULT_WIDTHS[algorithm];
  const history = readHistory(attributes);
  if (history) return { algorithm, width, values: [], origin: "input", seed: 1, history };
  const list = attributes.readText("values");
  if (list !== undefined) {
    return { algorithm, width, values: parseValues(algorithm, "values", list), origin: "values", seed: 1 };
  }
  if (attributes.readText("generator")?.trim().toLowerCase() === "worst") {
    const count = attributes.readInteger("count", 0, MAX_VALUES) ?? Math.max(48, 4 * width);
    const values = range(count).map((index) => WORST_CASE_GENERATORS[algorithm](index, width));
    return { algorithm, width, values, origin: "worst", seed: 1 };
  }
  const { values, origin, seed } = readNumbers(settings, width);
  if (algorithm !== "dgim") return { algorithm, width, values, origin, seed };
  const bits = origin === "input" ? checkBits(values) : values.map((value) => Math.abs(value % 2));
  return { algorithm, width, values: bits, origin, seed };
}
