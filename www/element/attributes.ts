import { createLocalizedError } from "../i18n/errors.js";
import type { Language } from "../i18n/language.js";
import { formatValue } from "../lib/check.js";
import type { Details } from "../lib/errors.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

/** A language-independent string, or a function that returns the string for a language. */
type LocalizedString = string | ((language: Language) => string);

const DECIMAL_PATTERN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** `NaN` for anything but a plain decimal number. */
export function parseDecimal(text: string): number {
  return DECIMAL_PATTERN.test(text) ? Number(text) : Number.NaN;
}

function formatMessage(message: LocalizedString, language: Language): string {
  return typeof message === "string" ? message : message(language);
}

function selectMessage(selector: (messages: typeof en) => string): LocalizedString {
  return (language) => selector({ en, zh }[language]);
}

function createValidationError(
  ErrorClass: new (message: string) => Error,
  code: string,
  name: LocalizedString,
  expected: LocalizedString,
  details: Details & { value: string },
): Error {
  return createLocalizedError(ErrorClass, code, { name: formatMessage(name, "en"), ...details }, (language) =>
    ({ en, zh })[language].mustBe(formatMessage(name, language), formatMessage(expected, language), details.value),
  );
}

/** In `1,5 2,5` and `1,000; 2,000` the commas are part of the numbers. Splitting at them would give wrong values. */
function findNumberWithComma(list: string): string | undefined {
  const tokens = list.match(/[^\s;]+/g) ?? [];
  const tokensWithCommas = tokens.filter((token) => token.includes(","));
  const singleNumberPattern = /^[+-]?(\d[\d.]*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)$/;
  const numericTokens = tokensWithCommas.filter((token) => singleNumberPattern.test(token.replace(/,$/, "")));
  const isAmbiguous = tokens.length > 1 && numericTokens.length === tokensWithCommas.length;
  // List items are not zero-padded, so `1,000` alone is one number too.
  return isAmbiguous ? numericTokens[0] : numericTokens.find((token) => /,0\d/.test(token));
}

/** Splits a typed or pasted `list` into at most `limit` items. Errors refer to the list as `name`. */
export function splitList(name: LocalizedString, list: string, limit: number): string[] {
  // NFKC turns full-width digits and punctuation into ASCII; other compatibility forms, such as ², stay as they are.
  const normalizedList = list
    .replace(/[\uff01-\uff5e]/g, (fullWidthCharacter) => fullWidthCharacter.normalize("NFKC"))
    .replaceAll("−", "-");
  const unbracketedList = normalizedList.replace(/^\s*\[([^\]]*)\]\s*$/, "$1");
  const ambiguousNumber = findNumberWithComma(unbracketedList);
  if (ambiguousNumber) {
    const expected = selectMessage((messages) => messages.noInnerCommas);
    throw createValidationError(TypeError, "list-commas", name, expected, { value: formatValue(ambiguousNumber) });
  }
  const items = unbracketedList.match(/[^\s,;\u3001]+/g) ?? [];
  if (items.length <= limit) return items;
  const expected = selectMessage((messages) => messages.atMost(limit));
  throw createValidationError(RangeError, "list-length", name, expected, { limit, value: String(items.length) });
}

/** Parses a typed or pasted `list` of at most `limit` finite numbers. Errors refer to the list as `name`. */
export function parseNumbers(name: LocalizedString, list: string, limit: number): number[] {
  return splitList(name, list, limit).map((item) => {
    const value = parseDecimal(item);
    if (Number.isFinite(value)) return value;
    const expected = selectMessage((messages) => messages.numbers);
    throw createValidationError(TypeError, "list-numbers", name, expected, { value: formatValue(item) });
  });
}

/**
 * Typed access to attribute values. A method returns `undefined` if the attribute is absent, and throws if it is
 * invalid.
 */
export class Attributes {
  readonly #values: Readonly<Record<string, string | null | undefined>>;

  constructor(values: Readonly<Record<string, string | null | undefined>>) {
    this.#values = values;
  }

  readText(name: string): string | undefined {
    return this.#values[name] ?? undefined;
  }

  /** Creates a `bad-attribute` error: "`name` must be `expected`, got `value`". */
  createError(name: string, expected: LocalizedString, value = this.readText(name)): Error {
    return createValidationError(RangeError, "bad-attribute", name, expected, { value: formatValue(value) });
  }

  /** Reads a boolean attribute. `autoplay="false"` throws, since HTML would treat it as true. */
  readFlag(name: string): boolean {
    const rawValue = this.readText(name);
    if (!rawValue || rawValue === name || rawValue === "true") return rawValue !== undefined;
    const expected = selectMessage(({ flag: flagMessage }) => flagMessage);
    throw this.createError(name, expected);
  }

  readInteger(name: string, min: number, max: number): number | undefined {
    const expected = selectMessage((messages) => messages.wholeNumber(min, max));
    return this.#readNumeric(name, min, max, /^\s*-?\d+\s*$/, expected);
  }

  readNumber(name: string, min: number, max: number): number | undefined {
    const expected = selectMessage((messages) => messages.number(min, max));
    return this.#readNumeric(name, min, max, /\d/, expected);
  }

  readNumbers(name: string, limit: number): number[] | undefined {
    const rawValue = this.readText(name);
    return rawValue === undefined ? undefined : parseNumbers(name, rawValue, limit);
  }

  readChoice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const rawValue = this.readText(name);
    const matchedChoice = choices.find((candidate) => candidate === rawValue?.trim().toLowerCase());
    if (rawValue === undefined || matchedChoice) return matchedChoice;
    const expected = selectMessage(({ oneOf }) => oneOf(choices.join(", ")));
    throw this.createError(name, expected);
  }

  /** Reads `choices` separated by spaces or commas, or `none`, or `all`, which omits `excludedFromAll`. */
  readNames(
    name: string,
    choices: readonly string[],
    excludedFromAll: readonly string[] = [],
  ): Set<string> | undefined {
    const rawValue = this.readText(name)?.trim().toLowerCase();
    if (rawValue === undefined) return undefined;
    const allChoices = choices.filter((readChoice) => !excludedFromAll.includes(readChoice));
    const selectedNames =
      rawValue === "all" ? allChoices : rawValue === "none" ? [] : (rawValue.match(/[^\s,]+/g) ?? []);
    const unknownName = selectedNames.find((item) => !choices.includes(item));
    if (!unknownName) return new Set(selectedNames);
    const expected = selectMessage(({ someOf }) => someOf(choices.join(", ")));
    throw this.createError(name, expected, unknownName);
  }

  #readNumeric(name: string, min: number, max: number, pattern: RegExp, expected: LocalizedString): number | undefined {
    const rawValue = this.readText(name);
    if (rawValue === undefined) return undefined;
    const value = parseDecimal(rawValue.trim());
    if (!(pattern.test(rawValue) && value >= min && value <= max)) throw this.createError(name, expected);
    return value;
  }
}
