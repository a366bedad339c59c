// The data that the views render. A tuple is identified by its index in the stream, which determines its colour.

import type { SVGTemplateResult } from "lit";
import type { ValueFormatter } from "../../../draw/value.js";
import type { Cost, Model, QueueEvent, Transition } from "../../../lib/windows.js";
import type { StreamLog } from "../../stream-log.js";
import type { en } from "../locales/en.js";
import type { Source, Value } from "../source.js";

export const MODELS = ["vector", "circular"] as const;

/** Wider windows are drawn as a strip. */
export const MAX_CELLS = 64;

export interface WindowState {
  width: number;
  head: number;
  length: number;
  cost: Cost;
  /** The tuple in each slot. */
  slots: (number | null)[];
  /** The tuples, oldest first. */
  order: number[];
  /** The slot of the oldest tuple. */
  oldest: number | undefined;
}

/** One step in one model, with its events by type. Step 0 has none. */
export type Change = { before: WindowState; after: WindowState } & { [Event in QueueEvent as Event["type"]]?: Event };

/** The width, and each model's moves so far. */
export type Sample = { step: number; width: number } & Record<Model, number>;

/** Its `slotCount` is the width after this step. */
export interface StepSnapshot extends Omit<Source, "values">, Record<Model, Change> {
  values: StreamLog<Value>;
  /** Formats the values that this step can show, and the cell size that they need. */
  formatter: ValueFormatter;
  minCellSize: number;
  step: number;
  /** At evenly spaced steps of the whole stream. */
  samples(): readonly Sample[];
}

export interface Point {
  x: number;
  y: number;
}

/** The hovered or focused slot, in the row or on the ring. */
export interface HoverTarget {
  model: Model;
  shape: "row" | "ring";
  slot: number;
}

/** Where a row or a ring has its slots. */
export interface SlotLayout {
  /** The side of a tuple's tile. */
  size: number;
  /** Path data round all the slots. */
  outline: string;
  getCenter(slot: number): Point;
  findSlot(point: Point): number;
}

export interface RenderContext {
  snapshot: StepSnapshot;
  progress: number;
  panels: ReadonlySet<string>;
  /** Whether the cards are those of the `contest` panel. */
  isComparison: boolean;
  /** 0, except under `fit`. */
  minFontSize: number;
  messages: typeof en;
  hoverTarget?: (HoverTarget & { transition: Transition | undefined }) | undefined;
  /** Renders the element that receives pointer and keyboard events. Absent in an export. */
  renderHitArea?: ((model: Model, shape: HoverTarget["shape"], slots: SlotLayout) => SVGTemplateResult) | undefined;
}

/** The models that the panels show, or both if they show neither. */
export function getVisibleModels(panels: ReadonlySet<string>): readonly Model[] {
  const cardModels = getCardModels(panels);
  return cardModels.length > 0 ? cardModels : MODELS;
}

/** The `contest` panel applies only if no detailed model panel is enabled. */
export function isComparisonView(panels: ReadonlySet<string>): boolean {
  return panels.has("contest") && !["vector", "ring", "array"].some((name) => panels.has(name));
}

export function getCardModels(panels: ReadonlySet<string>): readonly Model[] {
  if (isComparisonView(panels)) return MODELS;
  return MODELS.filter((model) => (model === "vector" ? panels.has(model) : panels.has("ring") || panels.has("array")));
}
