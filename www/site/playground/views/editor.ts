// Syntax highlighting of a query, and the position of its error.

import { html } from "lit";
import type { Span } from "../../../lib/language/types.js";
import type { Messages } from "../locales/en.js";

/** The engine rejects a longer query. */
const MAX_HIGHLIGHT_LENGTH = 10_000;

/** Highlights `query`, and marks the tokens in `errorSpan`. */
export function highlightQuery(query: string, errorSpan: Span = [-1, -1]): unknown {
  if (query.length > MAX_HIGHLIGHT_LENGTH) return query;
  const [errorStart, errorEnd] = [errorSpan[0], Math.max(errorSpan[1], errorSpan[0] + 1)];
  const tokens = SlidingWindowLab.tokenizeQuery(query).map(({ kind, span, inWindow }) => {
    const tokenText = query.slice(...span);
    if (span[0] < errorEnd && span[1] > errorStart) return html`<mark>${tokenText}</mark>`;
    return html`<span class=${inWindow ? "window" : kind === "keyword" || kind === "comment" ? "keyword" : ""}>${tokenText}</span>`;
  });
  // The trailing space marks an error at the end of the text, and keeps an empty last line from collapsing.
  return [tokens, errorStart >= query.length ? html`<mark> </mark>` : " "];
}

export function formatPosition(messages: Messages, query: string, position: number): string {
  const lines = query.slice(0, position).split("\n");
  return messages.place(lines.length, [...(lines.at(-1) as string)].length + 1);
}
