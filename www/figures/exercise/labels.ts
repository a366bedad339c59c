// The text of a question, which is formatted in the user's language at render time.

import { formatNumber } from "../../draw/format.js";
import type { Messages } from "./locales/en.js";

/** Returns a string in the user's language. */
export type LocalizedString = (messages: Messages) => string;

/** A plain string is data, which is not translated. */
export type Label = string | LocalizedString;

export function formatLabel(label: Label, messages: Messages): string {
  return typeof label === "string" ? label : label(messages);
}

/** Formats `value` with every digit but those of floating-point rounding error. */
export function formatExactNumber(value: number): string {
  return formatNumber(Number.isInteger(value) ? value : Number(value.toPrecision(15)), 24);
}
