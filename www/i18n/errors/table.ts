// Model-translated.

import type { Details } from "../../lib/errors.js";

const MAX_QUOTE_LENGTH = 60;

function quoteValue(value: unknown): string {
  const text = String(value);
  return `“${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text}”`;
}

const formatLinePrefix = ({ line }: Details) => (line ? `第 ${line} 行：` : "");
const formatRow = (details: Details) => formatLinePrefix(details) + quoteValue(details.value);
const formatCell = (details: Details) =>
  `${formatLinePrefix(details)}${quoteValue(details.column)}列中的${quoteValue(details.value)}`;
const formatOccurrenceCount = ({ lines }: Details) =>
  Array.isArray(lines) && lines.length > 1 ? `（共有 ${lines.length} 处）` : "";

export const tableErrors: Readonly<Record<string, (details: Details) => string>> = {
  "table-empty": () => "没有表格：文本是空的",
  "table-encoding": ({ value }) => `此文件不是 ${value} 文本；请另存为 UTF-8 编码的 CSV`,
  "table-garbled": (details) => `${formatCell(details)}丢失了字符，多半是曾用错误的编码解码；请用原始文件重新导出`,
  "table-not-table": () => "这不是 CSV、TSV 或 JSON 文本；请另存为 UTF-8 编码的 CSV",
  "table-quote": (details) => `${formatRow(details)}中的引号没有在单元格末尾闭合；单元格内的引号要写成 ""`,
  "table-long-row": (details) =>
    `${formatRow(details)}有 ${details.cells} 个单元格，但表格只有 ${details.width} 列；含有分隔符的单元格要加引号`,
  "table-short-row": (details) =>
    `${formatRow(details)}只有 ${details.width} 个单元格中的 ${details.cells} 个${formatOccurrenceCount(details)}`,
  "table-truncated-row": (details) => `${formatRow(details)}像是被截断了；请补全或删除这一行`,
  "table-several-tables": (details) =>
    `${formatRow(details)}是另一个表格的表头：文本中有 ${(details.firstLines as number[]).length} 个表格；请只保留一个`,
  "table-json": (details) => `${formatRow(details)}不是有效的 JSON 对象${formatOccurrenceCount(details)}；请改正或删除`,
  "table-unclosed-array": (details) => `${formatLinePrefix(details)}JSON 数组缺少结尾的 ]，文本可能被截断了`,
  "table-total-row": (details) => `${formatRow(details)}是合计行，会被当作数据计算；请删除这一行`,
  "table-note-row": (details) => `${formatRow(details)}可能是注释，也可能是一行数据`,
  "table-not-number": (details) =>
    `${formatCell(details)}与其他值不同，不是数字${formatOccurrenceCount(details)}；请改正或清空该单元格`,
  "table-not-time": (details) =>
    `${formatCell(details)}与其他值不同，不是日期${formatOccurrenceCount(details)}；请写成 2024-03-01 14:30，或删除这一行`,
  "table-unknown-zone": (details) =>
    `${formatCell(details)}所写时区的时差无法确定；请写出时差，如 2024-03-01 14:30+08:00`,
  "table-ambiguous-comma": (details) => `${formatRow(details)}可能是一个数，也可能是两个单元格；请加上表头`,
  "table-ambiguous-header": (details) => `${formatRow(details)}可能是表头，也可能是一行数据`,
  "table-ambiguous-title": (details) => `${formatRow(details)}可能是标题，也可能是表头`,
  "table-ambiguous-number": (details) =>
    `${formatCell(details)}可能是 ${(details.readings as number[]).join(" 或 ")}；请去掉千位分隔符`,
  "table-ambiguous-date": (details) => `${formatCell(details)}看不出哪一部分是日；请把日期写成 2024-03-01`,
  "table-types": (details) =>
    `${formatLinePrefix(details)}types 列出了 ${details.width} 列，但表头有 ${details.cells} 列`,
  "table-no-time-column": ({ column }) => `没有名为${quoteValue(column)}的数字列或时间列`,
  "table-missing-time": (details) =>
    `${formatLinePrefix(details)}第 ${details.row} 条数据的${quoteValue(details.column)}列没有时间；请补上，或删除这一行`,
  "table-too-large": () => "表格超过了 100 MB 的上限；请只保留需要的行和列",
  "table-too-wide": (details) => `${formatLinePrefix(details)}表格最多只能有 ${details.most} 列`,
  "table-too-deep": (details) =>
    `${formatLinePrefix(details)}对象和数组最多嵌套 ${details.most} 层，路径最长 1000 个字符`,
  "table-too-sparse": (details) =>
    `${formatLinePrefix(details)}有值的单元格不足 1/${details.most}；请让各个对象使用相同的字段名`,
  "table-option": ({ name, value }) => `${name} 不能是 ${value}`,
};
