// Model-translated.

import type { Detail } from "../../lib/errors.js";
import type { ErrorCatalogue } from "../errors.js";

/** Descriptions of the token classes that the parser can expect. Any other token is a keyword or a symbol. */
const TOKEN_DESCRIPTIONS: Readonly<Record<string, string>> = {
  end: "查询的结尾",
  column: "列名",
  stream: "数据流的名称",
  alias: "名称（关键字须加双引号）",
  number: "数字",
  text: "'文本'",
  function: "函数",
  operator: "运算符",
  window: "[窗口]",
  length: "时长，例如 10 或 5 MINUTES",
  unit: "NANOSECONDS 到 WEEKS 的单位",
  p: "p（0 到 1 之间的数）",
  low: "low（有限数）",
  high: "high（大于 low 的有限数）",
  bins: "bins（1 到 10000 的整数）",
};

function formatExpectedTokens(expected: Detail): string {
  const descriptions = (expected as string[]).map(
    (choice) => TOKEN_DESCRIPTIONS[choice] ?? (choice.length === 1 ? `"${choice}"` : choice.replace("_", " ")),
  );
  const lastDescription = descriptions.pop();
  return `这里应为：${descriptions.length > 0 ? `${descriptions.join("、")} 或 ` : ""}${lastDescription}`;
}

const formatList = (names: Detail): string => (names as string[]).join("、");

export const queryErrors: ErrorCatalogue = {
  expected: ({ expected, found }) => `${formatExpectedTokens(expected)}；实际是 "${found}"`,
  "expected-more": ({ expected }) => `${formatExpectedTokens(expected)}；但查询已经结束`,
  "expected-count": ({ low, high }) => `这里应为 ${low} 到 ${high} 的整数`,
  "name-with-space": ({ expected, found, name }) =>
    `${formatExpectedTokens(expected)}；实际是 "${found}"。含空格的名称须加双引号，如 "${name}"；文本须加单引号`,
  "unclosed-quote": ({ found }) => `${found} 缺少闭合的引号`,
  "wrong-character": ({ ascii, found }) => `请把 ${found} 改为半角的 ${ascii}`,
  "length-digits": () => "这里应为不超过 19 位数字的有限时长",
  "zero-length": () => "这里应为大于 0 的时长",
  "unknown-function": ({ name, known }) =>
    `没有名为 "${name}" 的函数；可用的函数有 ${formatList(known)}。带括号的列名要写在双引号里，如 "temp (C)"`,
  "query-too-long": ({ most }) => `查询最多 ${most} 个字符`,
  "too-deep": ({ most }) => `查询最多嵌套 ${most} 层`,
  "too-many-windows": ({ most }) => `查询最多有 ${most} 个窗口`,

  "no-over": () =>
    "这里没有 OVER；窗口写在数据流之后，如 SELECT avg(x) FROM s [ROWS 3]；按键分别计算则写 SELECT k, avg(x) FROM s [PARTITION BY k ROWS 3] GROUP BY k",
  "no-distinct": () =>
    "DISTINCT 只能用于 count(DISTINCT x)；要去掉重复的行，请按这些列分组，如 SELECT k FROM s GROUP BY k",
  "no-window-function": () =>
    '这里没有 TUMBLE(…) 或 HOP；请把窗口写在数据流之后，如 FROM s [TUMBLE 5 MINUTES]、[SESSION 5 MINUTES]；HOP 则写 [RANGE 5 MINUTES SLIDE 1 MINUTE]，并把 closed 设为 "left"。每次报告的时间就是窗口的结束时间',
  "no-lag": () => "这里没有 lag() 或 lead()；两行的窗口里就有前后两个值，如 SELECT last(x) - first(x) FROM s [ROWS 2]",
  "no-rank": () => "这里没有 ROW_NUMBER 或 RANK；要取每个窗口的前几行，请在查询末尾写 ORDER BY x DESC LIMIT 3",
  "no-time-bucket": () => "这里没有 date_trunc() 或 time_bucket()；要按时间分组，请写 FROM s [TUMBLE 5 MINUTES]",
  "no-cumulate": () => "这里没有 CUMULATE；从不清零的累计可写 FROM s [RANGE UNBOUNDED SLIDE 1 MINUTE]",
  "no-with-ties": () =>
    "这里没有 WITH TIES；LIMIT 最多保留所写的行数，请增大它，或在 ORDER BY 中再加一个键来区分并列的行",
  "no-offset": () => "这里没有 OFFSET；请增大 LIMIT，再跳过每次报告的前几行",
  "no-group-expression": () => "GROUP BY 之后只能是列名；要按时间分组，请写 FROM s [TUMBLE 5 MINUTES]",
  "no-now": () =>
    "这里没有 now()，因为只有元组和 advanceTo 会推动水位线；要取最近五分钟，请写 FROM s [RANGE 5 MINUTES]",
  "no-interval": () => "这里没有 INTERVAL；窗口直接写时长，如 [RANGE 5 MINUTES]，日期则按毫秒加减",
  "no-top": () => "这里没有 TOP 或 FETCH；请在查询末尾写 ORDER BY x DESC LIMIT 3",
  "no-nulls-order": () => "这里没有 NULLS FIRST 或 LAST；缺失值排在最后，写 ORDER BY x IS NOT NULL, x 可使其排在最前",
  "no-months": () => "月和年没有固定的长度；请写天数，如 30 DAYS，或按存有月份的列分组",
  "ambiguous-unit": () => "M 既可能指分钟，也可能指月；一分钟请写 1 MINUTE，约一个月请写 30 DAYS",
  "no-conditional": () => "这里没有 FILTER 或 IF；请用 CASE，如 sum(CASE WHEN x > 0 THEN 1 ELSE 0 END)",
  "no-outer-join": () => "这里只有带 ON 的内连接，如 FROM a [RANGE 5] JOIN b [RANGE 5] ON a.id = b.id",
  "no-subquery": () =>
    "一个查询只有一个 SELECT，没有子查询、WITH 或 UNION；可以订阅一个查询，把它的行推入供另一个查询读取的数据流",
  "no-like": () => "这里没有 LIKE；请用 =、<、BETWEEN 或 IN ('a', 'b') 比较文本",
  "partitioned-range": () =>
    "时间窗口加不加 PARTITION BY，所含的元组都一样；要按键分别计算，请写 SELECT k, avg(x) FROM s [RANGE 5] GROUP BY k",
  "window-after-alias": () => "窗口写在别名之前，如 FROM s [RANGE 5] AS a",
  "window-without-brackets": () => "窗口须写在方括号中，如 FROM s [RANGE 5]",

  "grouped-star": () => "* 不能分组，请写出列名和聚合函数",
  "aggregate-in-where": () => "WHERE 和 ON 中不能使用聚合函数，请改用 HAVING",
  "nested-aggregate": () => "聚合函数不能嵌套",
  "ungrouped-column": ({ name }) => `"${name}" 必须出现在 GROUP BY 或聚合函数中`,
  "ungrouped-text": ({ name }) => `"${name}" 必须出现在 GROUP BY 或聚合函数中；如果它是文本，请写成 '${name}'`,
  "ambiguous-column": ({ name, example }) => `在连接中，"${name}" 前须加窗口名，如 ${example}.${name}`,
  "unknown-window": ({ name, example }) => `FROM 中没有 "${name}"，可用的名称如 "${example}"`,
  "unknown-stream": ({ name, known }) => `没有名为 "${name}" 的数据流；现有的数据流是 ${formatList(known)}`,
  "unknown-column": ({ stream, name, known }) => `"${stream}" 没有名为 "${name}" 的列；它的列是 ${formatList(known)}`,
  "unquoted-text": ({ stream, name, known }) =>
    `"${stream}" 没有名为 "${name}" 的列；如果它是文本，请加单引号，写成 '${name}'。现有的列是 ${formatList(known)}`,
  "duplicate-column": ({ name }) => `有两列都叫 "${name}"，请用 AS 区分`,
  "duplicate-window": ({ name }) => `有两个窗口都叫 "${name}"，请用 AS 区分`,
  "different-slides": () => "连接的各个窗口须有相同的 SLIDE，或都没有",
  "session-in-join": () => "会话窗口不能参与连接，因为每个会话都单独报告；请改用 RANGE 窗口",
  "session-changes": () => "每个会话只报告一次，没有变化可言；请去掉 ISTREAM 或 DSTREAM",
  "select-name-in-where": ({ name, expression, field }) =>
    `WHERE 先于 SELECT 执行，那时 ${name} 还没有定义；请改写为 ${expression}，若指同名的字段则写 ${field}`,
  "aggregate-name-in-where": ({ name, field }) =>
    `WHERE 先于 SELECT 执行，那时 ${name} 还没有定义；请在 HAVING 中判断，若指同名的字段则写 ${field}`,
  "order-by-constant": () => "ORDER BY 之后应为列名、表达式，或 SELECT 所列某一列的序号",
  "not-a-condition": ({ part }) => `这里需要 true 或 false，而 ${part} 都不是；请拿它与某个值比较`,
  "not-a-number": ({ part }) => `这里需要数字，而 ${part} 不是数字`,
  "not-comparable": ({ left, right }) => `${left} 和 ${right} 的类型不同，无法比较`,
  "flink-join": () => "导出的 Flink SQL 不支持窗口的连接；请导出只读一个数据流的查询",
  "flink-changes": () => "导出的 Flink SQL 不支持 ISTREAM 或 DSTREAM；请去掉它",
  "flink-order": () => "导出的 Flink SQL 不支持 ORDER BY 或 LIMIT；请去掉它们",
  "flink-no-time": () => "导出的 Flink SQL 要求每个元组都有时间；请为数据流指定时间字段",
  "flink-slide": () => "导出的 Flink SQL 只支持有界 RANGE 之后的 SLIDE；请改用这样的窗口，或去掉 SLIDE",
  "flink-closed-left": () => 'Flink 的周期窗口不含其结束时间；请把 closed 设为 "left"',
  "flink-closed-both": () => 'Flink 的连续窗口两端都包含；请把 closed 设为 "both"',
  "flink-multiple": () => "导出的 Flink SQL 要求 RANGE 是 SLIDE 的整数倍；请修改其中之一",
  "flink-continuous": () =>
    '导出的 Flink SQL 中，连续窗口只能用于没有 GROUP BY 和 PARTITION BY 的聚合；请写 [TUMBLE …]，或写 SLIDE 并把 closed 设为 "left"',
  "flink-length": ({ value }) =>
    `导出的 Flink SQL 要求 origin、slack 和各时长都是整毫秒，且时长小于 1000 天；请修改 ${value} 毫秒的那一项，或设置 timeUnit`,
  "flink-aggregate": ({ name }) =>
    `导出的 Flink SQL 不支持 ${name}；请用 GROUP BY 或 sum(CASE WHEN … THEN 1 ELSE 0 END) 计数`,
  "flink-ends": () => "导出的 Flink SQL 中，first 和 last 只能用于列或算式；请把其余部分移到它们外面",
  "flink-name": ({ name }) => `Flink 自己有名为 ${name} 的列；请给你的列换个名称`,
  "flink-type": ({ name, value }) =>
    `${name} 的类型必须是 Flink 的类型，如 STRING、BIGINT 或 TIMESTAMP(3)，实际为 "${value}"`,
  "flink-lateness": () =>
    'Flink SQL 的每个窗口只报告一次，没有允许延迟；请把 allowedLateness 设为 0、emit 设为 "final"，并用 slack 等待迟到的元组',
  "from-flink-unsupported": ({ construct }) => `无法转换 Flink SQL 中的 ${construct}`,
  "from-flink-expected": ({ expected }) => `Flink SQL 的这个位置应为 ${expected}`,
  "from-flink-no-window": () => "这个 Flink 查询没有窗口；它需要 TUMBLE、HOP、SESSION 或 OVER",
  "from-flink-filter": ({ construct }) =>
    `Flink 先执行 WHERE 再划分 ${construct} 窗口，而这里的窗口包含所有元组；请去掉 WHERE，改为先过滤数据`,
  "flink-too-long": () => "这个查询的 Flink SQL 太长；请简化查询",

  "no-window-bounds": ({ name, field }) =>
    `${name} 需要 TUMBLE、SESSION 或一个带 SLIDE 的 RANGE；若指同名字段，请写 ${field}`,
  "window-bound-too-early": ({ name, field }) =>
    `${name} 不能用在 WHERE 或 ON 中；请改用 HAVING，若指同名字段，请写 ${field}`,
  "lateness-needs-window": ({ name }) =>
    `${name} 需要一个 TUMBLE、SESSION 或带 SLIDE 的有界 RANGE，且不能有连接；其他窗口请设置数据流的 slack`,
  "lateness-needs-closed-left": ({ name }) => `${name} 需要不含终点的窗口；请把 closed 设为 "left"，或改用 TUMBLE`,
  "lateness-needs-rstream": ({ name }) => `${name} 需要 RSTREAM，因为每个窗口单独输出；请去掉 ISTREAM 或 DSTREAM`,
  "report-empty-needs-slide": () => "reportEmpty 需要 TUMBLE 或带 SLIDE 的 RANGE",
  "closed-without-range": ({ closed }) => `closed "${closed}" 需要 RANGE 窗口，而这个查询没有`,
  "origin-not-count": ({ origin }) => `对于 ROWS 窗口，origin 必须是整数个元组，实际为 ${origin}`,
};
