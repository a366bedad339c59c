// Numbers as people and spreadsheets write them.

import type { Decimal } from "./options.js";

const MISSING_PATTERN =
  /^(?:|n\.?\/?a\.?|-?nan|nat|null|none|nil|<na>|\\n|[-\u2013\u2014]+|\*+|\.{1,3}|[?:]|#(?:n\/a|[a-z/0]+[!?]))$/i;

/** A fast check that lets most cells bypass the regular expressions. */
export const startsWithDigit = (text: string): boolean => text.charCodeAt(0) >= 48 && text.charCodeAt(0) <= 57;

export const isMissing = (cell: string): boolean => !startsWithDigit(cell) && MISSING_PATTERN.test(cell);

/** Nothing longer is a number or a date, which also bounds the time that the patterns take. */
export const MAX_VALUE_LENGTH = 400;

const PLAIN_PATTERNS = { ".": /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/, ",": /^-?(?:0|[1-9]\d{0,14})(?:,\d+)?$/ };
const createGroupedPattern = (decimalMark: string, groupSeparator: string) =>
  new RegExp(
    `^(\\d*|[1-9]\\d{0,2}([${groupSeparator} '\u2019])(?:\\d\\d\\2)*(?:\\d{3}\\2)*\\d{3})(?:[${decimalMark}](\\d*))?(e[-+]?\\d+)?$`,
    "i",
  );
const GROUPED_PATTERNS = { ".": createGroupedPattern(".", ","), ",": createGroupedPattern(",", ".") };
// A lone letter needs its space: 12A is a seat, 12 A a current. The escapes are ‰, 元, ° and μ.
const UNIT_PATTERN =
  /\p{Sc} ?(?=[-\d.])| ?(?:\p{Sc}|[%\u2030\u5143]|\u00b0[CF]?|[kmc\u03bcnhMG](?:[gmslLWVAB]|Wh|Hz|Pa)|Hz|Pa|ppm|min|sec|rpm|mph|dB|km\/h|m\/s|USD|EUR|GBP|CNY)(?=\)?$)| [gmshlLWVAK]$/u;

/** The currency sign or unit beside a number, or `""`. */
export const extractUnit = (cell: string): string => UNIT_PATTERN.exec(cell.normalize("NFKC"))?.[0].trim() ?? "";

/** Stands for digits that a number would not keep, as in `007` or a 19-digit id. */
export const IDENTIFIER = null;

/** `NaN` unless `cell` is a number with this decimal mark and this unit. */
export function readNumber(cell: string, decimal: Decimal, unit: string): number | typeof IDENTIFIER {
  if (!unit && PLAIN_PATTERNS[decimal].test(cell)) return Number(decimal === "." ? cell : cell.replace(",", "."));
  if (cell.length > MAX_VALUE_LENGTH || extractUnit(cell) !== unit) return Number.NaN;
  const signedText = cell
    .normalize("NFKC")
    .replace(/[\u2212\u2013]/g, "-")
    .replace(UNIT_PATTERN, "")
    .replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
  const sign = signedText[0] === "-" ? -1 : 1;
  const digits = signedText.replace(/^[-+]/, "");
  if (/^(?:inf|infinity|\u221e)$/i.test(digits)) return sign * Number.POSITIVE_INFINITY;
  const [, groups = "", , fraction, exponent = ""] = GROUPED_PATTERNS[decimal].exec(digits) ?? [];
  if (!groups && !fraction) return Number.NaN;
  const integerDigits = groups.replace(/\D/g, "");
  const value = Number(`${integerDigits}.${fraction ?? ""}${exponent}`);
  const isInteger = fraction === undefined && !exponent;
  return !Number.isFinite(value) || (isInteger && String(value) !== integerDigits) ? IDENTIFIER : sign * value;
}

/** Whether `cell` is a number under either decimal mark. */
export function isNumber(cell: string): boolean {
  if (cell.length > MAX_VALUE_LENGTH || !/[\p{Nd}\u221e]|inf/iu.test(cell)) return false;
  const unit = extractUnit(cell);
  return !Number.isNaN(readNumber(cell, ".", unit)) || !Number.isNaN(readNumber(cell, ",", unit));
}

/** Returns true for an IPv4 address, which would otherwise parse as a number with "." as group separator. */
export const isIpAddress = (cell: string): boolean => /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}$/.test(cell);
