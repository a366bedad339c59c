// Where the models figure gets its stream.

import { randomLcg } from "d3-random";
import { parseDecimal, splitList } from "../../element/attributes.js";
import type { AttributeValues, Settings } from "../../element/figure.js";
import { readHistory } from "../../element/options.js";
import { createLocalizedError } from "../../i18n/errors.js";
import { checkList, createTypeError, formatValue } from "../../lib/check.js";
import type { StreamLog } from "../stream-log.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

export const MAX_VALUES = 100_000;
export const MAX_SLOTS = 4096;
export const MAX_SEED = 2 ** 32 - 1;
const MAX_LABEL_LENGTH = 8;

/** In a queue, this value removes the oldest. */
export const DEQUEUE_TOKEN = "-";

// Stored tags name these, so what each gives for a seed must never change.
const GENERATORS = {
  random: (random: number) => 1 + Math.floor(random * 99),
  counter: (_: number, index: number) => index + 1,
  walk: (random: number, _: number, previousValue: number) => previousValue + Math.floor(random * 11) - 5,
  wave: (random: number, index: number) => Math.round(47 + 40 * Math.sin(index / 3) + random * 6),
  thermometer: (random: number, index: number) => Math.round(14 + 4 * Math.sin(index / 5) + random * 14),
};

export type Generator = keyof typeof GENERATORS;
export const GENERATOR_NAMES = Object.keys(GENERATORS) as Generator[];

/** A number, or a short label. */
export type Value = number | string;

export interface Stream<Item extends Value = Value> {
  values: Item[];
  origin: Generator | "values" | "input";
  seed: number;
  /** For a live figure, the number of steps that can be revisited. */
  history?: number | undefined;
}

export interface Source extends Stream {
  /** The width; a queue starts with it. */
  slotCount: number;
  queue: boolean;
}

function createRangeError(code: keyof typeof en.errors, limit: number, value: string | number): Error {
  return createLocalizedError(RangeError, code, { limit, value }, (language) =>
    ({ en, zh })[language].errors[code](limit, value),
  );
}

function generateValues(generator: Generator, seed: number, length: number): number[] {
  const random = randomLcg(seed);
  // Neighbouring seeds start with nearly the same number.
  random();
  let previousValue = 50;
  return Array.from({ length }, (_, index) => {
    previousValue = GENERATORS[generator](random(), index, previousValue);
    return previousValue;
  });
}

function checkInput(input: unknown): number[] {
  const list = checkList("input", input);
  if (list.length > MAX_VALUES) throw createRangeError("input-length", MAX_VALUES, list.length);
  return Array.from(list, (value, index) => {
    if (!Number.isFinite(value)) throw createTypeError(`input[${index}]`, "a finite number", value);
    return value as number;
  });
}

/** Reads numbers, labels and, for a queue, removals. */
export function parseValues(name: Parameters<typeof splitList>[0], list: string, limit: number, queue: boolean) {
  return splitList(name, list, limit).map((item): Value => {
    const number = parseDecimal(item);
    if (Number.isFinite(number)) return number;
    // A localized `name` is that of a text field, whose user cannot set `mode`.
    if (item === DEQUEUE_TOKEN && !queue)
      throw createRangeError(typeof name === "string" ? "removal-needs-queue" : "removal-in-window", 0, item);
    if (!Number.isNaN(number) || [...item].length > MAX_LABEL_LENGTH)
      throw createRangeError("bad-value", MAX_LABEL_LENGTH, formatValue(item));
    return item;
  });
}

/** Validates the arguments of `push` as the items of a `values` attribute, which is where Embed writes them. */
export function checkPushedValues(items: readonly unknown[], allowsLabels: boolean, queue = false): Value[] {
  return items.map((item, index) => {
    if (Number.isFinite(item)) return item as number;
    const name = items.length > 1 ? `data[${index}]` : "data";
    const values = allowsLabels && typeof item === "string" ? parseValues(name, item, MAX_VALUES, queue) : [];
    if (values.length === 1) return values[0] as Value;
    throw createTypeError(name, allowsLabels ? "a finite number or one label" : "a finite number", item);
  });
}

/**
 * Returns the attributes that show a live figure's `step` from its retained `values`. They start at a multiple of
 * `width`, so that each value keeps its slot.
 */
export function writeLiveValues(values: StreamLog<Value>, step: number, width: number): AttributeValues {
  const start = Math.ceil(Math.max(values.start, step - MAX_VALUES / 2) / width) * width;
  return { values: values.slice(start, start + MAX_VALUES).join(), step: String(step - start) };
}

/** Throws if the queue's length would exceed `MAX_SLOTS`. */
export function checkQueue(values: readonly Value[], initialLength = 0): void {
  let length = initialLength;
  for (const [index, value] of values.entries()) {
    length = Math.max(0, length + (value === DEQUEUE_TOKEN ? -1 : 1));
    if (length > MAX_SLOTS) throw createRangeError("queue-length", MAX_SLOTS, index + 1);
  }
}

function readStream<Item extends Value>({ attributes, input }: Settings, length: number, values: Item[] | undefined) {
  const history = readHistory(attributes);
  if (history) return { origin: "input", seed: 1, values: [], history } as Stream<Item>;
  const seed = attributes.readInteger("seed", 0, MAX_SEED) ?? 1;
  const count = attributes.readInteger("count", 0, MAX_VALUES) ?? length;
  const generator = attributes.readChoice("generator", GENERATOR_NAMES);
  const origin = values ? "values" : input != null && !generator ? "input" : (generator ?? "random");
  if (origin === "values") return { origin, seed, values } as Stream<Item>;
  return {
    origin,
    seed,
    values: origin === "input" ? checkInput(input) : generateValues(origin, seed, count),
  } as Stream<number>;
}

function getDefaultLength(width: number): number {
  return Math.max(48, 4 * width);
}

/** A stream of numbers for a window of `width`. */
export function readNumbers(settings: Settings, width: number): Stream<number> {
  return readStream(settings, getDefaultLength(width), settings.attributes.readNumbers("values", MAX_VALUES));
}

export function readSource(settings: Settings): Source {
  const { attributes } = settings;
  const slotCount = attributes.readInteger("window-width", 1, MAX_SLOTS) ?? 6;
  const queue = attributes.readChoice("mode", ["window", "queue"]) === "queue";
  const list = attributes.readText("values");
  const length = Math.min(getDefaultLength(slotCount), queue ? MAX_SLOTS : MAX_VALUES);
  const stream = readStream(
    settings,
    length,
    list === undefined ? list : parseValues("values", list, MAX_VALUES, queue),
  );
  if (queue) checkQueue(stream.values);
  return { ...stream, slotCount, queue };
}
