// Token-based edits of a query's text, which also work on invalid queries.

import { checkList, checkString } from "../check.js";
import { quoteName, tokenizeQuery } from "./read.js";
import type { Token } from "./types.js";

const isBlank = ({ kind }: Token): boolean => kind === "space" || kind === "comment";

function isOneOf(token: Token | undefined, ...texts: string[]): boolean {
  return (token?.kind === "keyword" || token?.kind === "symbol") && texts.includes(token.value.toLowerCase());
}

/** The queries between semicolons. A part with nothing but comments is not one. */
export function splitQueries(text: string): string[] {
  const queries: string[] = [];
  let [start, isEmpty] = [0, true];
  for (const token of tokenizeQuery(text)) {
    if (isOneOf(token, ";")) {
      if (!isEmpty) queries.push(text.slice(start, token.span[0]).trim());
      [start, isEmpty] = [token.span[1], true];
    } else isEmpty &&= isBlank(token);
  }
  return isEmpty ? queries : [...queries, text.slice(start).trim()];
}

/** The reverse of `splitQueries`. */
export function joinQueries(queries: readonly string[]): string {
  const texts = Array.from(checkList("queries", queries), (text, index) => checkString(`queries[${index}]`, text));
  // A trailing line comment would include the semicolon.
  const getSeparator = (text: string) => (tokenizeQuery(text).at(-1)?.kind === "comment" ? "\n;\n" : ";\n");
  return texts.map((text, index) => (index < texts.length - 1 ? text + getSeparator(text) : text)).join("");
}

/** The query with another name for one of its streams, in FROM and before its columns. */
export function renameStream(text: string, from: string, to: string): string {
  const tokens = tokenizeQuery(text).filter((token) => !isBlank(token) && !token.inWindow);
  const renamedTokens = new Set<Token>();
  let [isInFrom, isAlias, depth] = [false, false, 0];
  const isStreamName = (token: Token | undefined) => token?.kind === "name" && token.value === from;
  tokens.forEach((token, index) => {
    const next = tokens[index + 1];
    isInFrom = isOneOf(token, "from") || (isInFrom && !isOneOf(token, "where", "group", "having", "order", ";"));
    depth = isOneOf(token, "from") ? 0 : depth + Number(isOneOf(token, "(")) - Number(isOneOf(token, ")"));
    if (!isInFrom || depth > 0 || !isStreamName(next)) return;
    if (isOneOf(token, "from", "join", ",")) renamedTokens.add(next as Token);
    else isAlias ||= isOneOf(token, "as") || token.kind === "name";
  });
  if (renamedTokens.size === 0) return text;
  const quotedName = quoteName(to);
  return tokens
    .filter(
      (token, index) =>
        renamedTokens.has(token) || (!isAlias && isStreamName(token) && isOneOf(tokens[index + 1], ".")),
    )
    .reduceRight((result, { span: [start, end] }) => result.slice(0, start) + quotedName + result.slice(end), text);
}
