// Validation of the arguments of the element's methods.

import type { Language } from "../i18n/language.js";
import { checkList, checkNumber, checkOptions, createTypeError, formatValue } from "../lib/check.js";
import { attachErrorCode } from "../lib/errors.js";

export const MIN_WIDTH = 260;

export interface SVGOptions {
  /** The width to lay out for, without the margins; the screen's by default. */
  width?: number;
  /** If set, the figure is fitted to `width` by `height`, with presentation font sizes. */
  height?: number;
  theme?: "light" | "dark";
  /** The progress of the step's animation, from 0 to 1. */
  progress?: number;
  /** The panels to draw, in place of those on the screen. */
  panels?: readonly string[];
  lang?: Language;
}

export interface TagOptions {
  /** Whether to inline data that was loaded from `src`. */
  inline?: boolean;
}

function createArgumentError(name: string, expected: string, value: unknown): Error {
  const details = { name, value: formatValue(value) };
  return attachErrorCode(new RangeError(`${name} must be ${expected}, got ${details.value}`), "bad-argument", details);
}

export function checkStep(step: number): number {
  if (Math.trunc(checkNumber("step", step)) === step) return step;
  throw createArgumentError("step", "a whole number", step);
}

function checkRange(name: string, value: number | undefined, min: number, max: number): void {
  if (value === undefined || (checkNumber(name, value) >= min && value <= max)) return;
  throw createArgumentError(name, `from ${min} to ${max}`, value);
}

function checkChoice(name: string, value: unknown, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value as string)) return;
  throw createArgumentError(name, `one of ${choices.join(", ")}`, value);
}

export function checkSVGOptions(options: SVGOptions, panelNames: readonly string[]): void {
  checkOptions(options, ["width", "height", "theme", "progress", "panels", "lang"]);
  const { width, height, theme, progress, panels = [], lang } = options;
  checkRange("width", width, MIN_WIDTH, 4096);
  checkRange("height", height, 120, 4096);
  checkRange("progress", progress, 0, 1);
  checkChoice("theme", theme, ["light", "dark"]);
  checkChoice("lang", lang, ["en", "zh"]);
  for (const panel of Array.from(checkList("panels", panels))) checkChoice("panels", panel, panelNames);
}

export function readInlineOption(options: TagOptions): boolean {
  checkOptions(options, ["inline"]);
  const { inline = false } = options;
  if (typeof inline !== "boolean") throw createTypeError("inline", "true or false", inline);
  return inline;
}
