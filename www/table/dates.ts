// Dates as people and spreadsheets write them. `Date.parse` differs between browsers, takes local time and guesses.

import { MAX_VALUE_LENGTH } from "./numbers.js";

export const MS_PER_DAY = 86_400_000;

const MONTHS = "january february march april may june july august september october november december".split(" ");
/** The commonest form, which is read without the patterns below. */
const PLAIN_ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d{3})?Z?)?$/;
/** ISO 8601 may leave out its hyphens, its colons and its minutes. */
const SHORT_ISO = /^(\d{4})(-?)(\d\d)\2(\d\d)[t ](\d\d)(?::?(\d\d)(?::?(\d\d))?)?(?=$|[-+z.,])/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME_OF_DAY_PATTERN =
  /(?:^|t|,? (?:at )?|:)(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)? ?(?:z|utc?|gmt)?(?:([-+])(\d\d?):?(\d\d)?)?(?: utc)?(?= \d{4}$|$)/;
const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|[-/](0[1-9]|1[0-2]))$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<!\.\d\.|^\d\..*)\d\d)$/;
const NAMED_MONTH = [
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9})[-/., ]*(?<year>\d{4}|\d\d)$/,
  /^(?<month>[a-z]{3,9})[-/. ]+(?:(?<day>\d\d?)(?:st|nd|rd|th)?[-/, ]+)?(?<year>\d{4})$/,
  /^(?<year>\d{4})[-/ ](?<month>[a-z]{3,9})[-/ ](?<day>\d\d?)$/,
];

/** A zone's name, or anything in brackets, after a time of day. */
const ZONE_NAME =
  /(?<=:\d\d(?:[.,]\d+)?(?: ?[ap]m)?) ?(?:\(([^()]*)\)|\[([^[\]]*)\]|(?![ap]m\b)([a-z][a-z_/]+))(?= \d{4}$|$)/;
/** Hours from UTC, for the names that mean one thing. CST, IST and BST each mean several. */
const ZONES = new Map(
  Object.entries({
    wet: 0,
    west: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    hkt: 8,
    sgt: 8,
    jst: 9,
    kst: 9,
    aest: 10,
    aedt: 11,
    edt: -4,
    est: -5,
    mdt: -6,
    mst: -7,
    pdt: -7,
    pst: -8,
  }),
);

/** Patterns and their replacements, applied in order. They are strings so that the build can escape them to ASCII. */
const CHINESE_REPLACEMENTS = Object.entries({
  "\\(?(?:星期|周)[一二三四五六日天]\\)?": " ",
  " ?年 ?(\\d\\d?) ?月 ?(\\d\\d?) ?[日号]": "-$1-$2 ",
  " ?年 ?(\\d\\d?) ?月": "-$1-1 ",
  "[时点](?!\\d)": ":00",
  "[时点]|分(?=\\d)": ":",
  "[分秒]": "",
  "晚上 ?12:00(?::00)?": " 24:00",
  "(?:上午|凌晨) ?([\\d:.]+)": " $1 am",
  "(?:下午|晚上(?! ?12)) ?([\\d:.]+)": " $1 pm",
}).map(([pattern, replacement]) => [new RegExp(pattern, "g"), replacement] as const);

/** Rewrites `2024年3月13日 下午2点05分` as `2024-3-13 2:05 pm`. */
function normalizeChineseDate(text: string): string {
  return CHINESE_REPLACEMENTS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), text);
}

export function toUtcTimestamp(year: number, month: number, day: number, hour = 0, minute = 0, second = 0): number {
  // The calendar repeats every 400 years, and `Date.UTC` takes years below 100 as 19xx.
  const midnight = Date.UTC(year + 400, month - 1, day);
  const isValidDay = month >= 1 && month <= 12 && day >= 1 && (day < 29 || midnight < Date.UTC(year + 400, month, 1));
  const seconds = hour * 3600 + minute * 60 + second;
  const isValidTime = minute < 60 && second < 60 && seconds >= 0 && seconds <= 86_400;
  return isValidDay && isValidTime ? midnight - 146_097 * MS_PER_DAY + Math.round(seconds * 1000) : Number.NaN;
}

function readPlainIso(cell: string): number {
  const readTwoDigits = (index: number) =>
    index < cell.length ? cell.charCodeAt(index) * 10 + cell.charCodeAt(index + 1) - 528 : 0;
  const milliseconds = cell.length > 20 ? readTwoDigits(20) * 10 + cell.charCodeAt(22) - 48 : 0;
  return toUtcTimestamp(
    readTwoDigits(0) * 100 + readTwoDigits(2),
    readTwoDigits(5),
    readTwoDigits(8),
    readTwoDigits(11),
    readTwoDigits(14),
    readTwoDigits(17) + milliseconds / 1000,
  );
}

const expandYear = (year: string) => Number(year) + (year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900);

/** Returns the month number, from 1, of a month name or its prefix, or 0 if there is none. */
export const parseMonth = (name: string): number => MONTHS.findIndex((month) => month.startsWith(name)) + 1;

function parseDate(text: string, dayFirst: boolean): number {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return toUtcTimestamp(Number(parts[1]), Number(parts[3] ?? parts[5]), Number(parts[4] ?? 1));
  parts = YEAR_LAST.exec(text);
  if (parts)
    return toUtcTimestamp(
      expandYear(parts[4] as string),
      Number(parts[dayFirst ? 3 : 1]),
      Number(parts[dayFirst ? 1 : 3]),
    );
  for (const pattern of NAMED_MONTH) {
    const { year, month = "", day = 1 } = pattern.exec(text)?.groups ?? {};
    if (year) return toUtcTimestamp(expandYear(year), parseMonth(month), Number(day));
  }
  return Number.NaN;
}

function parseTimeMatch(parts: RegExpExecArray): number {
  const [, hours, minutes = 0, seconds = 0, fraction = "", meridiem, sign, zoneHours = 0, zoneMinutes = 0] = parts;
  let hour = Number(hours);
  if (meridiem && hour <= 12) hour = (hour % 12) + (meridiem === "p" ? 12 : 0);
  else if (meridiem === "a" || Number(zoneHours) > 23) return Number.NaN;
  const offset = toUtcTimestamp(1970, 1, 1, Number(zoneHours), Number(zoneMinutes));
  const milliseconds = Number(fraction.padEnd(3, "0").slice(0, 3));
  const microseconds = Number(fraction.padEnd(6, "0").slice(3, 6));
  return (
    toUtcTimestamp(1970, 1, 1, hour, Number(minutes), Number(seconds) + milliseconds / 1000) +
    (sign === "-" ? offset : -offset) +
    microseconds / 1000
  );
}

/** A cell in lower case and ASCII, with its zone as an offset where that is certain. */
function normalizeDateText(cell: string): string {
  const lowerCaseText = cell.normalize("NFKC").toLowerCase();
  return (
    (/[^ -~]/.test(lowerCaseText) ? normalizeChineseDate(lowerCaseText) : lowerCaseText)
      .replace(/\s+/g, " ")
      .trim()
      .replace(WEEKDAY, "")
      .replace(SHORT_ISO, (_, year, __, month, day, hour, minute = "00", second) => {
        return `${year}-${month}-${day} ${hour}:${minute}${second ? `:${second}` : ""}`;
      })
      // A zone name after an offset is redundant.
      .replace(/(?<=:\d\d.*[-+]\d\d:?\d\d) ?(?:\([^()]*\)|\[[^[\]]*\]|[a-z]{3,5})$/, "")
      .replace(ZONE_NAME, (match, ...groups: (string | undefined)[]) => {
        const name = groups.slice(0, 3).join("");
        const hours = ZONES.get(name);
        if (hours !== undefined) return hours < 0 ? ` ${hours}` : ` +${hours}`;
        return /^(?:utc?|gmt)?(?:[-+][\d:]+)?$/.test(name) ? ` ${name}` : match;
      })
  );
}

function parseNormalizedDate(text: string, dayFirst: boolean): number {
  const timeMatch = TIME_OF_DAY_PATTERN.exec(text);
  if (!timeMatch) return parseDate(text, dayFirst);
  const [date, timeOfDay] = [parseDate(text.replace(timeMatch[0], ""), dayFirst), parseTimeMatch(timeMatch)];
  // From 2^43 ms, which is the year 2248, a number cannot hold microseconds.
  return date + (Math.abs(date) < 2 ** 43 ? timeOfDay : Math.floor(timeOfDay));
}

/** Milliseconds since 1970, with microseconds as the fraction, or `NaN`. A time with no offset is UTC. */
export function readTime(cell: string, dayFirst: boolean): number {
  if (PLAIN_ISO.test(cell)) return readPlainIso(cell);
  // `toISOString` writes a year before 0 or after 9999 with a sign and six digits.
  if (/^[-+]\d{6}-\d\d-\d\dT[\d:.]{12}Z$/.test(cell)) return Date.parse(cell);
  return cell.length > MAX_VALUE_LENGTH ? Number.NaN : parseNormalizedDate(normalizeDateText(cell), dayFirst);
}

/** Milliseconds since midnight for a time of day with no date, or `NaN`. */
export function readTimeOfDay(cell: string): number {
  if (cell.length > MAX_VALUE_LENGTH) return Number.NaN;
  const timeMatch = TIME_OF_DAY_PATTERN.exec(
    /^\d\d:\d\d(?::\d\d)?$/.test(cell)
      ? cell
      : normalizeDateText(cell).replace(/^(\d\d?)\.(\d\d)\.(\d\d)$/, "$1:$2:$3"),
  );
  // With one digit after the colon it is a score or a ratio.
  return timeMatch?.index === 0 && timeMatch[2]?.length !== 1 && timeMatch[0] === timeMatch.input
    ? parseTimeMatch(timeMatch)
    : Number.NaN;
}

const isParsable = (text: string) =>
  !Number.isNaN(parseNormalizedDate(text, true)) || !Number.isNaN(parseNormalizedDate(text, false));

/** Whether `cell` is a date and a time, but for a zone's name whose offset is not certain. */
export function hasUnknownZone(cell: string): boolean {
  const text = cell.length > MAX_VALUE_LENGTH ? "" : normalizeDateText(cell);
  return !isParsable(text) && isParsable(text.replace(ZONE_NAME, ""));
}

/** Whether `cell` is a date, or starts so much like one that it must be meant as one. */
export function isDate(cell: string): boolean {
  if (
    /^(?:[12]\d{3}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2[12]\d{3})(?:$|[T ]\d\d?:[\d:.,]*\S*(?: \S+){0,2}$)/.test(cell)
  )
    return true;
  return (
    cell.length <= MAX_VALUE_LENGTH &&
    /\p{Nd}{2}/u.test(cell) &&
    (isParsable(normalizeDateText(cell)) || hasUnknownZone(cell))
  );
}

/** Whether `cell` could also be year, month and day in two digits each. */
export const mayStartWithYear = (cell: string): boolean => /^\d\d\D\d\d?\D(?:[0-2]\d|3[01])(?!\d)/.test(cell);

/** A spreadsheet counts days from the end of 1899. */
export const fromSerialDay = (days: number): number => Math.round((days - 25_569) * MS_PER_DAY);

/** The date that a number such as 20240301 or 202403011430 spells, or `NaN`. */
export function fromDigits(value: number): number {
  const [, ...parts] = /^([12]\d{3})(\d\d)(\d\d)(?:(\d\d)(\d\d)?(\d\d)?)?$/.exec(String(value)) ?? [];
  const [year = Number.NaN, month = 0, day = 0, ...timeParts] = parts.map((part) => Number(part ?? 0));
  return toUtcTimestamp(year, month, day, ...timeParts);
}
