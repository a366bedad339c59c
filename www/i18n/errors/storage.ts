// Model-translated.

import type { ErrorCatalogue } from "../errors.js";

export const storageErrors: ErrorCatalogue = {
  "unknown-model": ({ name }) => `model 必须是 "circular" 或 "vector"，实际为 "${name}"`,
  "fractional-index": ({ value }) => `index 必须是整数，实际为 ${value}`,
};

export const rollingErrors: ErrorCatalogue = {
  "unknown-aggregate": ({ value, known }) => `aggregate 必须是 ${known} 之一，实际为 "${value}"`,
  "rows-or-range": ({ rows, range }) => `rows 和 range 必须恰好给出一个，实际为 rows: ${rows}，range: ${range}`,
  "option-out-of-place": ({ name, partner, value }) => `${name} 只能与 ${partner} 一起使用，实际为 ${value}`,
  "p-range": ({ value }) => `p 必须在 0 到 1 之间，实际为 ${value}`,
  "times-needed": () => "使用 range 时必须给出时间",
  "not-a-time": ({ name, value }) => `${name} 不是有效的时间：${value}`,
  "late-value": ({ time, clock }) => `时间 ${time} 早于上一个时间 ${clock}`,
  "no-such-field": ({ name, field, known }) => `${name} 为 "${field}"，但没有哪一行有这个字段；第一行的字段有 ${known}`,
  "wrong-length": ({ name, length, value }) => `${name} 的长度必须与 values 相同，即 ${length}，实际为 ${value}`,
  "too-many-values": ({ length }) => `内存不足，无法处理 ${length} 个值：请分批传入`,
};
