// Converts Flink SQL to the query language. It rewrites tokens, and leaves checking the result to the query parser.

import { checkString } from "../../check.js";
import { type Coded, QueryError } from "../../errors.js";
import { describeQuery } from "../read.js";
import type { FlinkQuery, QueryDescription } from "../types.js";
import { isName, printTokens, rewriteExpression } from "./expressions.js";
import { parseSelect, type Select } from "./select.js";
import { parseTable, type Table } from "./table.js";
import {
  compilePattern,
  createError,
  createExpectedError,
  createName,
  createUnsupportedError,
  fillTemplate,
  findAtTopLevel,
  joinList,
  splitList,
  type Token,
  tokenize,
} from "./tokens.js";

const UNSUPPORTED_KEYWORDS =
  /^(JOIN|UNION|INTERSECT|EXCEPT|MATCH_RECOGNIZE|LATERAL|UNNEST|GROUPING|ROLLUP|CUBE|WINDOW_TIME|(TUMBLE|HOP|SESSION)_(ROW|PROC)TIME)$/;
/** The query parser's errors for these functions say what to write instead. */
const EXPLAINED_FUNCTIONS = /^(CUMULATE|ROW_NUMBER|RANK|DENSE_RANK|LAG|LEAD)$/;
const SCALAR_FUNCTIONS = /^(ABS|ROUND|SQRT|COALESCE)$/;

/** The last part of a dotted name, such as a table without its catalog and database. */
const getUnqualifiedName = ({ path, text }: Token) => path?.at(-1) ?? text;

/** Prints and checks a converted query. An error gets the span in the SQL of the token that caused it. */
function printQuery(tokens: Token[]): { text: string; description: QueryDescription } {
  const { text, tokenEnds } = printTokens(tokens);
  try {
    return { text, description: describeQuery(text) };
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    const token = tokens.at(tokenEnds.findIndex((end) => end > error.position)) as Token;
    throw createError(token, (error as Coded).code, error.message, { ...error.details, construct: token.text });
  }
}

function parseStatements(sql: string): { tables: Map<string, Table>; query: Token[] } {
  const matchCreate = compilePattern("CREATE TEMPORARY? TABLE IF? NOT? EXISTS? @name ( $body )");
  const tables = new Map<string, Table>();
  let query: Token[] | undefined;
  for (const statement of splitList(tokenize(sql), ";")) {
    const [first, second] = statement as [Token, Token?];
    const { name, body } = matchCreate(statement)?.captures ?? {};
    // Slides often omit the semicolon between a table and its query.
    const select = statement.slice(body || first.key === "INSERT" ? findAtTopLevel(statement, ["SELECT"]) : 0);
    if (body) tables.set(getUnqualifiedName(name?.[0] as Token), parseTable(body));
    if (body && select.length === 0) continue;
    if (select[0]?.key !== "SELECT")
      throw createUnsupportedError(first, first.key === "CREATE" ? `CREATE ${second?.key ?? ""}` : first.key);
    if (query) throw createUnsupportedError(first, "SELECT …; SELECT …");
    query = select;
  }
  if (!query) throw createExpectedError({ start: sql.length, end: sql.length }, "SELECT");
  return { tables, query };
}

function checkConstructs(query: Token[]): void {
  const groupIndex = findAtTopLevel(query, ["GROUP"]);
  const explained = query.find(({ key }, index) => EXPLAINED_FUNCTIONS.test(key) && query[index + 1]?.key === "(");
  if (explained) printQuery(fillTemplate("SELECT $explained ( )", explained, { explained: [explained] }));
  // `window_time` changes nothing as a key, since `window_end` determines it.
  const unsupported = query.find(
    ({ key }, index) => UNSUPPORTED_KEYWORDS.test(key) && (key !== "WINDOW_TIME" || index < groupIndex),
  );
  if (unsupported) throw createUnsupportedError(unsupported);
}

/** Removes the table's name from a column's, and replaces a computed time column with its stored field. */
function resolveColumn(token: Token, select: Select, table: Table | undefined): Token {
  const [prefix, ...rest] = token.path ?? [token.text];
  const isQualified =
    rest.length > 0 && (prefix === getUnqualifiedName(select.table) || prefix === select.tableAlias?.text);
  const column = isQualified ? createName(rest, token) : token;
  const [computed] = table?.computedColumns.get(column.text) ?? [];
  if (computed) throw createUnsupportedError(token, `${column.text} AS ${computed.text}…`);
  return column.text === table?.watermark?.column ? createName([table.watermark.field], token) : column;
}

/** Under OVER, a column outside the aggregates belongs to the newest tuple, so it becomes `last(column)`. */
function aggregateColumns(expression: Token[], partitionKeys: Set<string>): Token[] {
  let aggregateEnd = 0;
  return expression.flatMap((token, index) => {
    if (index < aggregateEnd || !isName(token)) return token;
    if (expression[index + 1]?.key !== "(")
      return partitionKeys.has(token.text) ? token : fillTemplate("last ( $column )", token, { column: [token] });
    if (!SCALAR_FUNCTIONS.test(token.key)) aggregateEnd = findAtTopLevel(expression, [], index + 2);
    return token;
  });
}

/** Flink applies WHERE before it forms ROWS and SESSION windows. That changes them unless it keeps whole partitions. */
function checkFilter(filter: Token[], partitionKeys: Set<string>, { window, groupKeys }: Select): void {
  if (window.kind !== "ROWS" && !(window.kind === "SESSION" && groupKeys)) return;
  const column = filter.find(
    (token, index) => isName(token) && filter[index + 1]?.key !== "(" && !partitionKeys.has(token.text),
  );
  if (!column) return;
  throw createError(
    column,
    "from-flink-filter",
    `Flink applies WHERE before it forms a ${window.kind} window, and here a window holds every tuple; remove WHERE, and filter the data first`,
    { construct: window.kind },
  );
}

function buildQuery(select: Select, table: Table | undefined): Token[] {
  const { window, isOver } = select;
  const convert = (expression: Token[]) =>
    rewriteExpression(expression).map((token, index, tokens) =>
      isName(token) && tokens[index + 1]?.key !== "(" ? resolveColumn(token, select, table) : token,
    );
  const partitionKeys = window.partitionKeys.map(convert);
  const keyNames = new Set(partitionKeys.flat().map(({ text }) => text));
  const convertResult = (expression: Token[]) =>
    isOver ? aggregateColumns(convert(expression), keyNames) : convert(expression);

  const items = select.items.map(({ expression, alias }) => {
    const value = convertResult(expression);
    // A bare column keeps its name even if it is converted. For a path, that is the last part.
    const nameToken = alias ?? (expression.length === 1 && isName(expression[0]) ? expression[0] : undefined);
    const name = nameToken && createName([getUnqualifiedName(nameToken)], nameToken);
    const defaultName = value.length === 1 ? value[0]?.text : printTokens(value).text;
    return name && name.text !== defaultName ? fillTemplate("$value AS $name", name, { value, name: [name] }) : value;
  });
  const filter = select.filter && convert(select.filter);
  if (filter) checkFilter(filter, keyNames, select);
  let groupKeys = isOver ? partitionKeys : (select.groupKeys ?? []).map(convert);
  groupKeys = groupKeys.filter(([key]) => !/^window_(start|end|time)$/.test(key?.text ?? ""));
  let having = select.having && convertResult(select.having);
  if (select.groupKeys && groupKeys.length === 0) {
    groupKeys = [fillTemplate("window_start , window_end", select.table)];
    // Flink gives no row for a window in which no tuple passes WHERE.
    if (filter)
      having = fillTemplate(`count ( * ) > 0 ${having ? "AND ( $having )" : ""}`, select.table, {
        having: having ?? [],
      });
  }

  const isPartitioned = partitionKeys.length > 0;
  const template = [
    // Flink gives only the row of the tuple that arrived.
    isOver && (isPartitioned || filter) ? "SELECT ISTREAM" : "SELECT",
    "$items FROM $stream [",
    isPartitioned && (window.kind === "ROWS" || window.kind === "SESSION") && "PARTITION BY $partitionKeys",
    "$size ]",
    filter && "WHERE $filter",
    groupKeys.length > 0 && "GROUP BY $groupKeys",
    having && "HAVING $having",
  ];
  return fillTemplate(template.filter(Boolean).join(" "), select.table, {
    items: joinList(items),
    stream: [createName([getUnqualifiedName(select.table)], select.table)],
    partitionKeys: joinList(partitionKeys),
    size: window.size,
    filter: filter ?? [],
    groupKeys: joinList(groupKeys),
    having: having ?? [],
  });
}

/** Converts a Flink SQL query, after any CREATE TABLE statements. Throws a `QueryError` for what has no equivalent. */
export function fromFlink(sql: string): FlinkQuery {
  const { tables, query } = parseStatements(checkString("sql", sql));
  checkConstructs(query);
  const select = parseSelect(query);
  const table = tables.get(getUnqualifiedName(select.table));
  const time = resolveColumn(select.window.time, select, table).text;
  const { text, description } = printQuery(buildQuery(select, table));
  if (description.isGrouped && !select.isOver && !select.groupKeys)
    throw createExpectedError(query[0] as Token, "GROUP BY window_start, window_end");

  const streams = [...tables].flatMap(([name, { watermark }]) => {
    if (!watermark) return [];
    // Flink closes a window 1 ms sooner than this engine does for the same delay, and a session 2 ms sooner.
    const slack = Math.max(0, watermark.delayMilliseconds - (select.window.kind === "SESSION" ? 2 : 1));
    return [[name, { time: watermark.field, slack: slack % 1000 === 0 ? `${slack / 1000}s` : `${slack}ms` }] as const];
  });
  const timeUnit = table?.watermark?.timeUnit;
  return {
    text,
    options: select.window.options,
    streams: Object.fromEntries(streams),
    time,
    ...(timeUnit && { timeUnit }),
  };
}
