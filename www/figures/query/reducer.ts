// The typed edits of a query input, and their reducer. The playground applies them to its own content.

import type { Model } from "../../lib/windows.js";
import type { QueryInput, QuerySpec } from "./input.js";

interface EditableInput extends Omit<QueryInput, "streams" | "timeUnit"> {
  streams: readonly unknown[];
}

/** Each edit carries absolute values, so the last edit of a drag describes the whole drag. */
export type QueryEdit<Input extends EditableInput = QueryInput> =
  | { type: "setStream"; index: number; stream: Input["streams"][number] }
  | { type: "setQuery"; index: number; changes: Partial<QuerySpec> }
  | { type: "setQueries"; queries: readonly QuerySpec[] }
  | { type: "setModel"; model: Model }
  | { type: "setSlack"; slack: number }
  | { type: "restore"; input: Input };

/** An internal event that precedes `edit`. Its `detail` is the `QueryEdit[]` that produced the new input. */
export const EDITS_EVENT = "query-edits";

/** Returns the edited copy of `input`. Unchanged parts keep their identity. */
export function applyEdit<Input extends EditableInput>(input: Input, edit: QueryEdit<Input>): Input {
  switch (edit.type) {
    case "setStream":
      return { ...input, streams: input.streams.with(edit.index, edit.stream) };
    case "setQuery": {
      const query = { ...input.queries[edit.index], ...edit.changes } as QuerySpec;
      return { ...input, queries: input.queries.with(edit.index, query) };
    }
    case "restore":
      return edit.input;
    default: {
      const { type: _, ...changes } = edit;
      return { ...input, ...changes };
    }
  }
}
