// The escapes are 时间, 时间戳, 時間, 时刻, 日期, 年 and 年份.
const TIME_NAME_PATTERN =
  /^(?:t|ts|time|timestamp|date|epoch|year|\u65f6\u95f4\u6233?|\u6642\u9593|\u65f6\u523b|\u65e5\u671f|\u5e74\u4efd?)(?:_[mun]?s| ?[(\uff08[].*)?$/i;

export const isTimeName = (name: string): boolean => TIME_NAME_PATTERN.test(name);

// The escapes are 秒, 毫秒, 微秒, 纳秒, 分钟, 小时, 天, µ and μ.
const UNIT_PATTERNS = Object.entries({
  s: /^(?:s|sec(?:ond)?s?|\u79d2)$/,
  ms: /^(?:ms|msecs?|millis(?:econds?)?|\u6beb\u79d2)$/,
  us: /^(?:[u\u00b5\u03bc]s(?:ecs?)?|micros(?:econds?)?|\u5fae\u79d2)$/,
  ns: /^(?:ns|nsecs?|nanos(?:econds?)?|\u7eb3\u79d2)$/,
  coarse: /^(?:min(?:ute)?s?|h|hrs?|hours?|d|days?|\u5206\u949f?|\u5c0f\u65f6|\u5929)$/,
});

type HeaderUnit = "s" | "ms" | "us" | "ns" | "coarse";

/** Returns the unit at the end of a column name such as `Time (s)`, `t_ms` or `timeUs`. Minutes and up are "coarse". */
export function getHeaderUnit(name: string): HeaderUnit | undefined {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const lastWord = words.at(-1) ?? "";
  // A column that is named only `s`, `day` or `hour` does not state a unit.
  if (words.length === 1 && !/^(?:ms|.*seconds|secs|millis|micros|nanos)$/.test(lastWord)) return undefined;
  return UNIT_PATTERNS.find(([, pattern]) => pattern.test(lastWord))?.[0] as HeaderUnit | undefined;
}

/** Returns unique, non-empty column names for `header`. */
export function createColumnNames(header: readonly string[]): string[] {
  const usedNames = new Set(header);
  const lastSuffix = new Map<string, number>();
  return header.map((headerCell, index) => {
    const baseName = headerCell || (header.length === 1 ? "value" : `column${index + 1}`);
    let suffix = lastSuffix.get(baseName) ?? 1;
    let name = baseName;
    if (!headerCell || lastSuffix.has(baseName)) while (usedNames.has(name)) name = `${baseName}_${++suffix}`;
    lastSuffix.set(baseName, suffix);
    usedNames.add(name);
    return name;
  });
}
