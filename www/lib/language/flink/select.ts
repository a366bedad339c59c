// Parses a SELECT of Flink SQL into its clauses and its window.

import { endsOperand, isName } from "./expressions.js";
import {
  compilePattern,
  createError,
  createExpectedError,
  createUnsupportedError,
  findAtTopLevel,
  isIdentifier,
  matchAll,
  splitList,
  type Token,
} from "./tokens.js";
import { convertOver, convertTableFunction, convertWindowFunction, WINDOW_FUNCTIONS, type Window } from "./window.js";

export interface SelectItem {
  expression: Token[];
  alias?: Token | undefined;
}

export interface Select {
  items: SelectItem[];
  table: Token;
  tableAlias: Token | undefined;
  window: Window;
  /** Whether the window is an OVER, which gives a row for each tuple. */
  isOver: boolean;
  filter: Token[] | undefined;
  /** `undefined` if there is no GROUP BY. */
  groupKeys: Token[][] | undefined;
  having: Token[] | undefined;
}

type Clauses = Partial<Record<string, Token[]>>;

const CLAUSE_KEYWORDS = ["SELECT", "FROM", "WHERE", "GROUP", "HAVING", "WINDOW"];

function splitClauses(tokens: Token[]): Clauses {
  const clauses: Clauses = {};
  const boundaries = [...CLAUSE_KEYWORDS, "ORDER", "LIMIT", "FETCH", "OFFSET", "QUALIFY"];
  for (let start = 0; start < tokens.length;) {
    const keyword = tokens[start] as Token;
    const hasBy = tokens[start + 1]?.key === "BY";
    if (!CLAUSE_KEYWORDS.includes(keyword.key) || clauses[keyword.key])
      throw createUnsupportedError(keyword, hasBy ? `${keyword.key} BY` : keyword.key);
    const bodyStart = start + (hasBy ? 2 : 1);
    start = findAtTopLevel(tokens, boundaries, bodyStart);
    if (start === bodyStart) throw createExpectedError(keyword, `${keyword.key} …`);
    clauses[keyword.key] = tokens.slice(bodyStart, start);
  }
  return clauses;
}

/** Splits an item of SELECT or FROM from its alias, before which AS is optional. */
function splitAlias(tokens: Token[]): SelectItem {
  const [previous, alias] = [tokens.at(-2), tokens.at(-1)];
  if (previous?.key === "AS" && tokens.length > 2) return { expression: tokens.slice(0, -2), alias };
  return isName(alias) && endsOperand(previous) ? { expression: tokens.slice(0, -1), alias } : { expression: tokens };
}

/** Removes each OVER clause from `items`, and returns the window that they all have. */
function extractOver(items: SelectItem[], namedWindows: Token[] | undefined): Window | undefined {
  const matchInline = compilePattern("OVER ( $specification )");
  const definitions = splitList(namedWindows).map((tokens) => matchAll<"name" | "body">(tokens, "@name AS ( $body )"));
  const specificationsByName = new Map(definitions.map((definition) => [definition?.name[0].text, definition?.body]));
  const windows = new Map<Token[], Window>();
  let firstSignature: string | undefined;
  for (const { expression } of items) {
    for (let index = 0; index < expression.length; index++) {
      const over = expression[index] as Token;
      if (over.key !== "OVER") continue;
      const inline = matchInline(expression, index);
      const specification =
        inline?.captures.specification ?? specificationsByName.get(expression[index + 1]?.text) ?? [];
      expression.splice(index, inline ? inline.end - index : 2);
      if (windows.has(specification)) continue;
      const window = convertOver(over, specification);
      windows.set(specification, window);
      const signature = [window.time, ...window.partitionKeys.flat(), ...window.size].map(({ text }) => text).join();
      firstSignature ??= signature;
      if (signature !== firstSignature) throw createUnsupportedError(over, "OVER (…), OVER (…)");
    }
  }
  return [...windows.values()][0];
}

/** Turns `SELECT a, b FROM (SELECT a, b, … AS c …) WHERE c`, which `toFlink` writes for HAVING, into one SELECT. */
function flattenSubquery(keyword: Token, clauses: Clauses, subquery: Token[]): Select {
  const inner = parseSelect(subquery);
  const getName = ({ expression, alias }: SelectItem) => (alias ?? expression.at(-1))?.text;
  const outerItems = splitList(clauses.SELECT);
  const names = new Set(outerItems.map(([name]) => name?.text));
  const items = inner.items.filter((item) => names.has(getName(item)));
  const condition =
    clauses.WHERE?.length === 1 && inner.items.find(({ alias }) => alias?.text === clauses.WHERE?.[0]?.text);
  const isProjection = outerItems.flat().length === items.length && Object.keys(clauses).length === 3;
  if (!condition || !isProjection || !inner.isOver || inner.having)
    throw createUnsupportedError(keyword, "FROM (SELECT …)");
  return { ...inner, items, having: condition.expression };
}

export function parseSelect(tokens: Token[]): Select {
  const keyword = tokens[0] as Token;
  const clauses = splitClauses(tokens);
  const [sourceTokens, secondSource] = splitList(clauses.FROM);
  if (!clauses.SELECT || !sourceTokens) throw createExpectedError(keyword, "SELECT … FROM …");
  if (secondSource) throw createUnsupportedError(secondSource[0] as Token, "JOIN");
  const { expression: source, alias: tableAlias } = splitAlias(sourceTokens);
  const subquery = matchAll<"query">(source, "( $query )")?.query;
  if (subquery) return flattenSubquery(subquery[0], clauses, subquery);

  const items = splitList(clauses.SELECT).map(splitAlias);
  const groupKeys = clauses.GROUP && splitList(clauses.GROUP);
  const overWindow = extractOver(items, clauses.WINDOW);
  const select = { items, tableAlias, isOver: !!overWindow, filter: clauses.WHERE, groupKeys, having: clauses.HAVING };
  if (overWindow && (groupKeys || source.length > 1))
    throw createUnsupportedError(overWindow.time, groupKeys ? "OVER … GROUP BY" : "OVER … FROM TABLE(…)");

  const matchCall = (call: Token[]) =>
    WINDOW_FUNCTIONS.split("/").includes(call[0]?.key ?? "") && matchAll<"name" | "list">(call, "@name ( $list )");
  const tableFunction = matchCall(matchAll<"call">(source, "TABLE ( $call )")?.call ?? source);
  if (tableFunction) {
    const hasKey = (name: string) => groupKeys?.some(([key]) => (key?.path?.at(-1) ?? key?.text) === name) ?? true;
    if (!hasKey("window_start") || !hasKey("window_end"))
      throw createExpectedError(clauses.GROUP?.[0] as Token, "GROUP BY window_start, window_end");
    return { ...select, ...convertTableFunction(tableFunction.name[0], tableFunction.list) };
  }

  const table = source[0] as Token;
  if (source.length > 1 || !isIdentifier(table))
    throw createUnsupportedError(source[table.key === "TABLE" ? 2 : 1] ?? table);
  if (overWindow) return { ...select, table, window: overWindow };
  const groupWindow = groupKeys?.map(matchCall).find(Boolean);
  if (!groupKeys || !groupWindow)
    throw createError(
      table,
      "from-flink-no-window",
      "this Flink query has no window; it needs TUMBLE, HOP, SESSION or OVER",
    );
  const [time, ...lengths] = splitList(groupWindow.list);
  if (time?.length !== 1) throw createUnsupportedError(time?.[0] ?? groupWindow.name[0]);
  const otherKeys = groupKeys.filter(([name]) => name !== groupWindow.name[0]);
  const window = convertWindowFunction(groupWindow.name[0], time[0] as Token, lengths, otherKeys);
  return { ...select, table, window, groupKeys: otherKeys };
}
