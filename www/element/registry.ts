// What the entries add to the element: the figures and the Embed dialog.

import type { EmbedSource } from "./embed-request.js";
import type { FigureDefinition } from "./figure.js";

/** The values of the `figure` attribute. */
export const FIGURE_NAMES = ["models", "race", "query", "exercise", "algorithm", "code"] as const;

export type FigureName = (typeof FIGURE_NAMES)[number];

/** A classic script registers definitions. The ES module registers functions that import them on first use. */
export type FigureSource = FigureDefinition | (() => Promise<FigureDefinition>);

export interface RegistryEntries extends Partial<Record<FigureName, FigureSource>> {
  /** Loads the function that opens the Embed dialog. */
  loadEmbedDialog?: () => Promise<(embedSource: EmbedSource) => Promise<void>>;
}

const globalScope = globalThis as { [key: symbol]: (EventTarget & { parts: RegistryEntries }) | undefined };
const REGISTRY_KEY = Symbol.for("sliding-window-lab.parts");
globalScope[REGISTRY_KEY] ??= Object.assign(new EventTarget(), { parts: {} });

/** Shared by all scripts on a page, since only the first defines the element. Dispatches `change` on registration. */
export const registry = globalScope[REGISTRY_KEY];

export function registerParts(parts: RegistryEntries): void {
  registry.parts = { ...parts, ...registry.parts };
  registry.dispatchEvent(new Event("change"));
}
