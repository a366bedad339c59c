import type { DragHandles } from "./drag-handles.js";
import type { WindowSpan } from "./spans.js";
import type { StepView } from "./step-view.js";

/** The hovered item in the windows panel: a tuple, or a window identified by its query and its end. */
export type HoverTarget = { tuple: number } | { query: number; end: number };

/** The hover and pagination state, which affects no result. */
export interface InteractionState {
  hoverTarget: HoverTarget | undefined;
  setHoverTarget(target: HoverTarget | undefined): void;
  /** The page that each opened table shows, from 0 for its last rows. */
  pages: ReadonlyMap<string, number>;
  setPage(table: string, page: number | undefined): void;
}

/** A transition between window kinds: the previous windows, and its progress from 0 to 1. */
export interface KindTransition {
  from: WindowSpan[];
  progress: number;
}

/** What every panel draws from. */
export interface RenderContext extends StepView {
  /** Undefined if dragging is disabled. */
  handles: DragHandles | undefined;
  /** This and `interaction` are undefined in an export. */
  seekHandles: DragHandles | undefined;
  interaction: InteractionState | undefined;
  morph: KindTransition | undefined;
  formatError(error: Error): string;
}
