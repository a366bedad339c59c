// The tokens of Flink SQL, and pattern matching on lists of them. Each token keeps its span in the SQL, so that an error
// in the converted query can point at its source.

import { attachErrorCode, type Details, QueryError } from "../../errors.js";

export interface Token {
  /** A `word` is unquoted. A `name` is in backticks, or is a dotted path. */
  kind: "word" | "name" | "text" | "other";
  /** The source text, or for a name, its parts without quotes and joined by dots. */
  text: string;
  /** What patterns compare: `text`, in upper case unless it is quoted. A name matches no keyword. */
  key: string;
  /** The parts of a name. */
  path?: string[];
  start: number;
  end: number;
}

export type Captures = Record<string, Token[]>;

const MAX_LENGTH = 100_000;
const MAX_DEPTH = 256;

/** Captures whitespace or a comment, a word, a name in backticks, or text. Anything else is a number or a symbol. */
const TOKEN_PATTERN =
  /(\s+|--.*|\/\*[\s\S]*?(?:\*\/|$))|([\p{L}_][\p{L}\p{M}\d_$]*)|`((?:[^`]|``)*)`|('(?:[^']|'')*')|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[<>!]=|<>|=>|\|\||./giu;

export function createError(token: Pick<Token, "start" | "end">, code: string, message: string, details: Details = {}) {
  return attachErrorCode(new QueryError(message, token.start), code, { ...details, end: token.end });
}

export function createUnsupportedError(token: Token, construct = token.key) {
  return createError(token, "from-flink-unsupported", `${construct} in Flink SQL cannot be converted`, { construct });
}

export function createExpectedError(token: Pick<Token, "start" | "end">, expected: string) {
  return createError(token, "from-flink-expected", `expected ${expected} here in the Flink SQL`, { expected });
}

/** The change in nesting depth at `token`. */
const getDepthChange = ({ key }: Token) => Number(key === "(" || key === "CASE") - Number(key === ")" || key === "END");

export const isIdentifier = (token: Token | undefined) => token?.kind === "word" || token?.kind === "name";

export function createName(path: string[], { start, end }: Pick<Token, "start" | "end">): Token {
  const text = path.join(".");
  return { kind: "name", text, key: `\`${text}`, path, start, end };
}

function* scanTokens(sql: string): Generator<Token> {
  for (const { 0: text, 1: trivia, 2: word, 3: name, 4: quoted, index: start } of sql.matchAll(TOKEN_PATTERN)) {
    const span = { start, end: start + text.length };
    if (name !== undefined) yield createName([name.replaceAll("``", "`")], span);
    else if (!trivia)
      yield { kind: word ? "word" : quoted ? "text" : "other", text, key: quoted ?? text.toUpperCase(), ...span };
  }
}

/** Splits `sql` into tokens, without whitespace and comments, and checks its length and nesting. */
export function tokenize(sql: string): Token[] {
  if (sql.length > MAX_LENGTH) {
    const span = { start: MAX_LENGTH, end: sql.length };
    throw createError(span, "query-too-long", `a query may have at most ${MAX_LENGTH} characters`, {
      most: MAX_LENGTH,
    });
  }
  const tokens: Token[] = [];
  let depth = 0;
  for (let token of scanTokens(sql)) {
    const prefix = tokens.at(-2);
    if (prefix && isIdentifier(prefix) && isIdentifier(token) && tokens.at(-1)?.key === ".") {
      tokens.length -= 2;
      token = createName([...(prefix.path ?? [prefix.text]), token.text], { start: prefix.start, end: token.end });
    }
    depth += getDepthChange(token);
    if (depth > MAX_DEPTH || (token.path?.length ?? 0) > MAX_DEPTH)
      throw createError(token, "too-deep", `a query may have at most ${MAX_DEPTH} levels of nesting`, {
        most: MAX_DEPTH,
      });
    if (depth < 0) throw createExpectedError(token, token.key === ")" ? "(" : "CASE");
    tokens.push(token);
  }
  if (depth > 0) throw createExpectedError({ start: sql.length, end: sql.length }, ") / END");
  return tokens;
}

/** Returns the first index from `start` of a token that is in `keys` and not nested, or else of the enclosing end. */
export function findAtTopLevel(tokens: Token[], keys: readonly string[], start = 0): number {
  let index = start;
  for (let depth = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (depth === 0 && keys.includes(token.key)) break;
    depth += getDepthChange(token);
    if (depth < 0) break;
  }
  return index;
}

/** Splits `tokens` at each `separator` that is not nested, and omits empty parts. */
export function splitList(tokens: Token[] = [], separator = ","): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length;) {
    const end = findAtTopLevel(tokens, [separator], start);
    if (end > start) parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}

/**
 * Compiles a pattern of space-separated parts into a function that matches at `start`, without backtracking.
 *
 * - `A/B` matches a token with either key, and `A?` is optional.
 * - `@a` captures one token, and `'a` one text literal.
 * - `$a` captures the tokens up to the next part. If `a` is already captured, it matches the same tokens again.
 */
export function compilePattern(pattern: string) {
  const parts = pattern.split(" ").map((part) => ({
    sigil: /^[$@'](?=[a-z]+$)/.exec(part)?.[0],
    name: part.slice(1),
    keys: part === "/" ? [part] : part.replace("?", "").split("/"),
    isOptional: part.endsWith("?"),
  }));
  return (tokens: Token[], start = 0): { captures: Captures; end: number } | undefined => {
    const captures: Captures = {};
    let index = start;
    for (const [partIndex, { sigil, name, keys, isOptional }] of parts.entries()) {
      const token = tokens[index];
      const previous = sigil && captures[name];
      if (previous) {
        if (previous.some(({ key }) => key !== tokens[index++]?.key)) return;
      } else if (sigil) {
        const end = sigil === "$" ? findAtTopLevel(tokens, parts[partIndex + 1]?.keys ?? [], index) : index + 1;
        if (!token || end === index || (sigil === "'" && token.kind !== "text")) return;
        captures[name] = tokens.slice(index, end);
        index = end;
      } else if (token && keys.includes(token.key)) index++;
      else if (!isOptional) return;
    }
    return { captures, end: index };
  };
}

/** Returns the captures if `pattern` matches all of `tokens`. */
export function matchAll<Name extends string>(tokens: Token[], pattern: string) {
  const match = compilePattern(pattern)(tokens);
  return match?.end === tokens.length ? (match.captures as Record<Name, [Token, ...Token[]]>) : undefined;
}

/** Returns the tokens of `template`, with each `$a` replaced by its capture. The other tokens get the span `source`. */
export function fillTemplate(template: string, source: Pick<Token, "start" | "end">, captures: Captures = {}): Token[] {
  const { start, end } = source;
  return (template.match(/\S+/g) ?? []).flatMap((part) =>
    part.startsWith("$")
      ? (captures[part.slice(1)] ?? [])
      : Array.from(scanTokens(part), (token) => ({ ...token, start, end })),
  );
}

/** Joins `parts` with commas. */
export function joinList(parts: Token[][]): Token[] {
  return parts.flatMap((part, index) => (index === 0 ? part : [...fillTemplate(",", part[0] as Token), ...part]));
}
