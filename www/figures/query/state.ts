// The query figure's immutable state, and the reducer through which every change to it passes.

import type { Coded } from "../../lib/errors.js";
import type { WindowKind } from "./edits.js";
import type { QueryExecution } from "./execution.js";
import type { QueryInput, QueryInputError, QuerySpec } from "./input.js";
import type { QueryEdit } from "./reducer.js";
import type { HoverTarget } from "./render-context.js";
import type { StepSnapshot } from "./snapshot.js";
import type { WindowSpan } from "./spans.js";

export interface EditStatus {
  /** The text in the query editor, as typed. */
  draft?: string | undefined;
  /** From 0 to 1, while an edit of a large input loads. */
  progress?: number;
  /** The error of the last edit, and the input that failed to load. */
  failure?: { error: Error & Partial<QueryInputError & Coded>; input: QueryInput };
}

export interface QueryFigureState {
  /** The current input and its execution. */
  readonly run: QueryExecution;
  /** The input before any edit, and how it was read. Only a live figure has `history`. */
  readonly original: { input: QueryInput; isFromAttributes: boolean; needsDates: boolean; history: number | undefined };
  readonly editStatus: EditStatus;
  /** Edits that are applied but not yet emitted, because a drag is in progress. */
  readonly pendingEdits: readonly QueryEdit[];
  /** The first query as it last was under each window kind. */
  readonly queriesByKind: ReadonlyMap<WindowKind | undefined, QuerySpec>;
  /** The windows that the transition to a new kind starts from. */
  readonly morph?: { from: WindowSpan[]; step: number } | undefined;
  readonly hover?: { target: HoverTarget | undefined; step: number } | undefined;
  readonly fetchedSnapshot?: StepSnapshot | undefined;
  readonly pages: ReadonlyMap<string, number>;
  readonly isStorageOpen?: boolean;
}

export type QueryFigureAction =
  | { type: "load"; run: QueryExecution; original: QueryFigureState["original"] }
  | { type: "commitEdit"; run: QueryExecution; edit: QueryEdit; draft: string | undefined }
  | { type: "replaceRun"; run: QueryExecution }
  | { type: "cancelEditing" | "flushEdits" }
  | { type: "showStep"; step: number }
  | { type: "setPage"; table: string; page: number | undefined }
  | ({ type: "update" } & Partial<Omit<QueryFigureState, "run" | "original" | "pendingEdits" | "pages">>);

/** The fields that refer to one run's tuples and results. */
const RUN_RESET = { morph: undefined, hover: undefined, fetchedSnapshot: undefined };

const getEditTarget = (edit: QueryEdit) => `${edit.type} ${"index" in edit && edit.index}`;

export function reduceState(state: QueryFigureState, action: QueryFigureAction): QueryFigureState {
  switch (action.type) {
    case "load":
      return { ...state, ...RUN_RESET, run: action.run, original: action.original, pendingEdits: [], pages: new Map() };
    case "commitEdit": {
      const { run, edit, draft } = action;
      const otherEdits = state.pendingEdits.filter((other) => getEditTarget(other) !== getEditTarget(edit));
      return { ...state, ...RUN_RESET, run, editStatus: { draft }, pendingEdits: [...otherEdits, edit] };
    }
    case "replaceRun":
      return { ...state, ...RUN_RESET, run: action.run };
    case "cancelEditing":
      return { ...state, editStatus: {}, queriesByKind: new Map() };
    case "flushEdits":
      return { ...state, pendingEdits: [] };
    case "showStep": {
      // Any step ends a morph, and stepping back past a fetch undoes it.
      const { morph, fetchedSnapshot } = state;
      return {
        ...state,
        morph: morph?.step === action.step ? morph : undefined,
        fetchedSnapshot: fetchedSnapshot && fetchedSnapshot.step <= action.step ? fetchedSnapshot : undefined,
      };
    }
    case "setPage": {
      const pages = new Map(state.pages);
      if (action.page === undefined) pages.delete(action.table);
      else pages.set(action.table, action.page);
      return { ...state, pages };
    }
    case "update": {
      const { type: _, ...changes } = action;
      return { ...state, ...changes };
    }
  }
}
