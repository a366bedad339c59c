// Model-translated.

import type { ErrorCatalogue } from "../errors.js";

export const timeErrors: ErrorCatalogue = {
  "duration-range": ({ name, value }) => `${name} 必须是不小于 0 的有限时长，实际为 ${value}`,
  "duration-text": ({ name, value }) =>
    `${name} 必须是数字，或 "5m" 这样带单位（ns、us、ms、s、m、h、d 或 w）的文本，实际为 "${value}"`,
  "duration-not-whole": ({ name, value }) => `时间为 bigint 时，${name} 必须是小于 2^63 的整数，实际为 ${value}`,
  "duration-too-long": ({ name }) => `${name} 必须小于 2^63`,
  "unknown-closed": ({ value }) => `closed 必须是 "both"、"right" 或 "left"，实际为 "${value}"`,
  "unknown-time-unit": ({ value }) => `timeUnit 必须是 "s"、"ms"、"us" 或 "ns"，实际为 "${value}"`,
  "time-unit-needed": ({ name, time }) =>
    `${name} 带有单位，而时间 ${time} 的单位未知；请用 timeUnit 说明时间的单位："s"、"ms"、"us" 或 "ns"`,
  "mixed-times": ({ time, first }) => `时间要么都是 bigint，要么都不是；${first} 之后却出现了 ${time}`,
  "dates-with-time-unit": () => '只有 timeUnit 为 "ms" 时，日期才能与数字时间混用',
  "mixed-origin": ({ origin, time }) => `origin ${origin} 与时间 ${time} 要么都是 bigint，要么都不是`,
};
