import type { Attributes } from "./attributes.js";
import type { FigureDefinition } from "./figure.js";
import { PLAYER_CONTROLS } from "./player-controls.js";

const MAX_STEP = Number.MAX_SAFE_INTEGER;

export const THEMES = ["auto", "light", "dark"] as const;

/** The attributes that every figure has. */
export const COMMON_ATTRIBUTES =
  "figure step first-step last-step autoplay loop speed panels controls no-embed fit theme lang".split(" ");

/** The attributes that a figure lists if it implements `push`. */
export const LIVE_ATTRIBUTES = ["live", "history"];

/** Returns the number of steps that a live figure can revisit, or `undefined` if the figure is not live. */
export function readHistory(attributes: Attributes): number | undefined {
  return attributes.readFlag("live") ? (attributes.readInteger("history", 1, 100_000) ?? 10_000) : undefined;
}

export type Options = ReturnType<typeof readOptions>;

export function readOptions(attributes: Attributes, definition: FigureDefinition) {
  const playerControls = definition.hasPlayer ? PLAYER_CONTROLS : [];
  const firstStep = attributes.readInteger("first-step", 0, MAX_STEP) ?? 0;
  const controls = attributes.readNames(
    "controls",
    [...playerControls, ...definition.controls],
    definition.excludedFromAll,
  );
  const panels =
    attributes.readNames("panels", [...definition.panels, "caption"], definition.excludedFromAll) ??
    new Set([...(definition.defaultPanels ?? definition.panels), "caption"]);
  return {
    step: attributes.readInteger("step", 0, MAX_STEP) ?? 0,
    firstStep,
    lastStep: attributes.readInteger("last-step", firstStep, MAX_STEP) ?? MAX_STEP,
    autoplay: attributes.readFlag("autoplay"),
    loop: attributes.readFlag("loop"),
    fit: attributes.readFlag("fit"),
    live: definition.attributes.includes("live") && attributes.readFlag("live"),
    speed: attributes.readNumber("speed", 0.1, 1000) ?? 1,
    panels: definition.requiresCaption ? panels.add("caption") : panels,
    controls: controls ?? new Set([...playerControls, ...(definition.defaultControls ?? definition.controls)]),
    embed: !attributes.readFlag("no-embed") && controls?.size !== 0,
    theme: attributes.readChoice("theme", THEMES) ?? "auto",
  };
}
