// Rewrites Flink's expressions in the query language, and prints the result.

import { quoteName } from "../read.js";
import { compilePattern, fillTemplate, findAtTopLevel, type Token } from "./tokens.js";

const EPOCH_MILLISECONDS = "( EXTRACT ( EPOCH FROM $a ) * 1000 + EXTRACT ( MILLISECOND FROM $a ) )";
const TIMESTAMPED_VALUE = "( CAST ( $t AS STRING ) || CAST ( $a AS STRING ) ) FROM 24 ) AS $type )";

/** Patterns and their replacements, in the order in which they apply. */
const REWRITE_RULES = [
  // The forms that `toFlink` writes.
  ["- 720000 * INTERVAL '1' DAY", ""],
  [`( ${EPOCH_MILLISECONDS} - 62208000000000 )`, "$a"],
  [`( ${EPOCH_MILLISECONDS} / 1E3 )`, "$a"],
  [`( ${EPOCH_MILLISECONDS} * 1E3/1E6 )`, "$a"],
  [EPOCH_MILLISECONDS, "$a"],
  [`CAST ( SUBSTRING ( MIN ${TIMESTAMPED_VALUE}`, "first ( $a )"],
  [`CAST ( SUBSTRING ( MAX ${TIMESTAMPED_VALUE}`, "last ( $a )"],
  ["CAST ( $a AS DECIMAL ( 38 , 12 ) ) % NULLIF ( CAST ( $b AS DECIMAL ( 38 , 12 ) ) , 0 )", "$a % $b"],
  ["CASE WHEN $a <> 0 OR $b <> 0 THEN $a / $b END", "( $a / $b )"],
  ["CASE WHEN ABS ( $a ) < 1E308 THEN ROUND ( $b ) ELSE $a END", "round ( $b )"],
  ["CASE WHEN $a >= 0 THEN SQRT ( $a ) END", "sqrt ( $a )"],
  ["ROUND ( $a , CAST ( $b AS INT ) )", "round ( $a , $b )"],
  // Flink's own functions.
  ["CAST ( NULL AS $type )", "NULL"],
  ["CAST ( $a AS DOUBLE/FLOAT )", "( $a )"],
  ["CAST ( $a AS TIMESTAMP ( 3 ) )", "( $a )"],
  ["CAST ( $a AS DECIMAL ( @precision , @scale ) )", "round ( $a , $scale )"],
  ["TIMESTAMP/DATE 'a", "$a"],
  ["COUNT ( * ) FILTER ( WHERE $c )", "count ( CASE WHEN $c THEN 1 END )"],
  ["( DISTINCT $a ) FILTER ( WHERE $c )", "( DISTINCT CASE WHEN $c THEN $a END )"],
  ["( $a ) FILTER ( WHERE $c )", "( CASE WHEN $c THEN $a END )"],
  ["IF ( $c , $a , $b )", "CASE WHEN $c THEN $a ELSE $b END"],
  ["MOD ( $a , $b )", "( ( $a ) % ( $b ) )"],
  ["IFNULL (", "coalesce ("],
  ["VAR_SAMP (", "variance ("],
  ["STDDEV_SAMP (", "stddev ("],
  ["PERCENTILE (", "quantile ("],
  ["FIRST_VALUE (", "first ("],
  ["LAST_VALUE (", "last ("],
  ["TUMBLE_START/HOP_START/SESSION_START ( $a )", "window_start"],
  ["TUMBLE_END/HOP_END/SESSION_END ( $a )", "window_end"],
] as const;

/** Returns true if `token` is an identifier and no keyword of the query language. */
export function isName(token: Token | undefined): boolean {
  return token?.kind === "name" || (token?.kind === "word" && quoteName(token.text) === token.text);
}

/** Returns true if an operand can end with `token`. */
export function endsOperand(token: Token | undefined): boolean {
  return isName(token) || /^([)'\d.]|(END|NULL|TRUE|FALSE)$)/.test(token?.key ?? "");
}

/** Returns true if `tokens` is one literal, column, call or CASE, or is in parentheses. */
function isPrimary(tokens: Token[]): boolean {
  const openIndex = Number(isName(tokens[0]));
  const isOpening = ["(", "CASE"].includes(tokens[openIndex]?.key ?? "");
  return tokens.length === 1 || (isOpening && findAtTopLevel(tokens, [], openIndex + 1) === tokens.length - 1);
}

function removeRedundantParentheses(tokens: Token[]): void {
  const isDelimiter = (token: Token | undefined) => !token || /^([(),]|WHEN|THEN|ELSE|END)$/.test(token.key);
  for (let start = tokens.length - 1; start >= 0; start--) {
    const previous = tokens[start - 1];
    if (tokens[start]?.key !== "(" || isName(previous) || previous?.key === "IN") continue;
    const end = findAtTopLevel(tokens, [], start + 1);
    if (isPrimary(tokens.slice(start + 1, end)) || (isDelimiter(previous) && isDelimiter(tokens[end + 1]))) {
      tokens.splice(end, 1);
      tokens.splice(start, 1);
    }
  }
}

export function rewriteExpression(expression: Token[]): Token[] {
  const tokens = [...expression];
  for (const [pattern, template] of REWRITE_RULES) {
    const matchAt = compilePattern(pattern);
    // Right to left, so that a nested match is replaced before the one that contains it.
    for (let start = tokens.length - 1; start >= 0; start--) {
      const match = matchAt(tokens, start);
      if (match)
        tokens.splice(start, match.end - start, ...fillTemplate(template, tokens[start] as Token, match.captures));
    }
  }
  removeRedundantParentheses(tokens);
  return tokens;
}

/** Returns the text of `tokens` with a clause on each line, and each token's end index in that text. */
export function printTokens(tokens: Token[]): { text: string; tokenEnds: number[] } {
  let text = "";
  const tokenEnds = tokens.map((token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const followsSign = previous?.key === "-" && token.key !== "-" && !endsOperand(tokens[index - 2]);
    const isAttached =
      followsSign ||
      /^[([]?$/.test(previous?.key ?? "") ||
      /^[),\]]$/.test(token.key) ||
      (token.key === "(" && isName(previous));
    if (!isAttached) text += /^(FROM|WHERE|GROUP|HAVING)$/.test(token.key) ? "\n" : " ";
    if (token.kind === "name") text += quoteName(token.text);
    else text += next?.key === "(" && isName(token) ? token.text.toLowerCase() : token.text;
    return text.length;
  });
  return { text, tokenEnds };
}
