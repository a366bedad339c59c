// Model-translated.

import type { Detail, Details } from "../../lib/errors.js";
import type { ErrorCatalogue } from "../errors.js";

const formatDetail = (value: Detail): string => (value instanceof Date ? value.toISOString() : String(value));

/** Adds `details.part` and `details.query` to the message of a tuple's type error. */
const withQueryContext =
  (formatMessage: (details: Details) => string) =>
  (details: Details): string =>
    `${details.part} ${formatMessage(details)}（查询：${details.query}）`;

/** Adds `details.query` to the message of a limit error that stopped a query. */
const withStoppedQueryContext =
  (formatCause: (details: Details) => string) =>
  (details: Details): string =>
    details.query === undefined
      ? formatCause(details)
      : `一个查询已停止，因为${formatCause(details)}：${details.query}`;

export const engineErrors: ErrorCatalogue = {
  late: ({ time, clock, order, start, end, closedBy }) => {
    let cause = `水位线已到 ${formatDetail(clock)}；设置数据流的 slack 可允许元组乱序到达`;
    if (closedBy) cause = `advanceTo 已关闭 ${formatDetail(clock)} 及之前的时间`;
    if (end !== undefined)
      cause = `它所在的窗口（${formatDetail(start)} 至 ${formatDetail(end)}）已关闭，水位线已到 ${formatDetail(clock)}；增大 allowedLateness 可让窗口保留更久`;
    return `时间为 ${formatDetail(time)} 的元组迟到了：${cause}${order ? "。这批元组按时间从新到旧排列，请先按时间排序或将其反转" : ""}`;
  },
  "unknown-emit": ({ value }) => `emit 必须是 "final" 或 "changes"，实际为 "${value}"`,
  "too-many-overlaps": ({ limit, count }) =>
    `设置 allowedLateness 后，一个元组最多属于 ${limit} 个窗口，而 RANGE / SLIDE 为 ${count}；请增大 SLIDE`,
  "reports-waiting": ({ limit }) =>
    `等待 for await 循环读取的报告超过 ${limit} 个；请在两次推入之间 await，或改用 subscribe`,
  "too-far-ahead": ({ time, newest }) =>
    `时间为 ${formatDetail(time)} 的元组比最新时间 ${formatDetail(newest)} 超前，且超过了 maxAhead；长时间没有数据后，请先调用 advanceTo`,
  ended: () => "引擎已结束，不再接收元组",
  "no-time": ({ stream, field, query }) =>
    `"${stream}" 的一个元组在字段 "${field}" 中没有时间，而这个查询需要时间：${query}`,
  "not-a-time": ({ name, value }) =>
    `${name} 必须是时间：数字、bigint、Date 或 ISO 8601 文本，实际为 ${formatDetail(value)}`,
  "time-not-finite": ({ name, value }) => `${name} 必须是有限的时间，实际为 ${value}`,
  "mixed-clocks": ({ stream }) =>
    `一个引擎只有一个水位线，所以 "${stream}" 不能把时间与 time 为 null 的数据流的到达计数混用；请另建一个引擎，或不改 time，并让这些元组不带时间字段`,
  "stream-settled": ({ name }) => `数据流 "${name}" 已声明过或已有元组，不能再改变它的 time 和 slack`,

  "needs-number": withQueryContext(({ value }) => `需要数字，实际为 ${formatDetail(value)}`),
  "needs-truth": withQueryContext(({ value }) => `需要真或假，实际为 ${formatDetail(value)}`),
  "loses-digits": withQueryContext(({ value }) => `需要数字，而 ${value}n 转为数字会丢失精度`),
  "cannot-compare": withQueryContext(
    ({ left, right, example }) =>
      `无法比较 ${formatDetail(left)} 与 ${formatDetail(right)}${example ? `；请改用同一类型的常量，例如 ${example}` : ""}`,
  ),
  "date-not-whole": withQueryContext(({ value }) => `含有日期 ${formatDetail(value)}，而没有哪个 bigint 时间能表示它`),
  "numbers-and-dates": withQueryContext(
    ({ value }) => `必须全是数字或全是日期才有最小值或最大值，实际为 ${formatDetail(value)}`,
  ),
  "bigint-range": ({ name, value }) => `${name} 必须在 -(2n ** 63n) 到 2n ** 63n - 1n 之间，实际为 ${value}`,
  "text-too-long": ({ name, value }) => `${name} 最多只能有 16777216 个字符，实际为 ${value}`,
  "half-character": ({ name, value }) => `${name} 不能含有不完整的字符，实际为 ${value}`,
  "column-length": ({ name, length, given }) => `列 "${name}" 必须与第一列一样有 ${length} 个值，实际有 ${given} 个`,

  "key-length": ({ expected, given }) =>
    `get 需要为 GROUP BY 的每一列给出一个值，共 ${expected} 个，实际为 ${given} 个`,
  "no-groups": () => "get 需要带有 GROUP BY 或聚合函数的查询；这个查询请用 current()",
  "unknown-query": ({ id }) => `没有编号为 ${id} 的查询`,
  "several-errors": ({ count }) => `出现了 ${count} 个错误`,

  "too-many-tuples": ({ stream, limit }) => `数据流 "${stream}" 最多只能存储 ${limit} 个元组`,
  "memory-limit": ({ limit }) => `存储的元组将超过 memoryLimit（${limit} 字节）`,
  "state-too-large": withStoppedQueryContext(({ limit }) => `它自身的状态对 memoryLimit（${limit} 字节）来说太大`),
  "result-too-large": withStoppedQueryContext(() => "它的结果将超过 1 GiB"),
  "too-many-rows": withStoppedQueryContext(({ limit }) => `一次报告将超过 ${limit} 行`),
  "too-many-reports": withStoppedQueryContext(({ limit }) => `一次到达或时间推进使它产生了超过 ${limit} 次报告`),
  "too-much-output": withStoppedQueryContext(({ limit }) => `一次到达或时间推进使它总共产生了超过 ${limit} 行`),
  "too-many-matches": withStoppedQueryContext(({ limit }) => `一个元组使它产生了超过 ${limit} 个连接结果`),
  "too-many-combinations": withStoppedQueryContext(({ limit }) => `它的连接为一个元组尝试了超过 ${limit} 种组合`),
};
