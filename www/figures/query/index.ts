import { css } from "lit";
import type { FigureDefinition } from "../../element/figure.js";
import { LIVE_ATTRIBUTES } from "../../element/options.js";
import { engineBinary } from "../../lib/binaries/engine.js";
import { ATTRIBUTES_BY_FIELD } from "./attributes.js";
import { queryFigureErrors } from "./errors.js";
import { QueryFigure } from "./figure.js";

export const queryFigure: FigureDefinition = {
  attributes: [...new Set(Object.values(ATTRIBUTES_BY_FIELD).flat().concat(LIVE_ATTRIBUTES))],
  panels: [
    "query",
    "overview",
    "arrival",
    "windows",
    "stream",
    "formula",
    "drift",
    "chart",
    "window",
    "result",
    "reports",
    "storage",
  ],
  defaultPanels: ["query", "stream", "chart", "window", "result"],
  excludedFromAll: ["overview", "arrival", "windows", "formula", "drift", "kind", "width", "slack", "lateness"],
  slidePanels: [
    "arrival",
    "windows",
    "stream",
    "overview",
    "query",
    "result",
    "caption",
    "formula",
    "drift",
    "reports",
    "chart",
    "window",
    "storage",
  ],
  panelNames: { en: { formula: "Formula", drift: "Running total" }, zh: { formula: "公式", drift: "累计值" } },
  controls: ["drag", "storage", "model", "closed", "edit", "fetch", "kind", "width", "slack", "lateness"],
  defaultControls: ["drag", "storage"],
  hasPlayer: true,
  binaries: [engineBinary],
  errors: queryFigureErrors,
  styles: css`
    .picture, .grip { touch-action: pan-y pinch-zoom; }
    .grip { cursor: ew-resize; outline: none; }
    .tuple-grip { cursor: grab; }
    .overview-grip, .note-button { cursor: pointer; outline: none; }
    .grip:focus-visible, .note-button:focus-visible rect { stroke: var(--_window); stroke-width: 2.5px; }
    @media (hover: hover) {
      .tuple-grip:hover { stroke: var(--_window); stroke-width: 2.5px; }
      .note-button:hover rect { fill: var(--_surface); }
    }
    .overview .band, .overview .knob, .playhead { pointer-events: none; }
    .segments { display: flex; flex-wrap: wrap; gap: 2px; padding: 2px; border-radius: 0.7em; background: var(--_surface); }
    .segments button { min-height: 2.3em; border-color: transparent; background: none; color: var(--_muted); }
    .segments [aria-pressed=true] { border-color: var(--_window); background: var(--_background); color: var(--_ink); }
    .shapers { margin-bottom: 0.9em; }
    .slider { flex: 1 1 16em; gap: 0.7em; max-width: 34em; }
    .slider input { flex: 1; width: 0; }
    .slider b { flex: 0 0 6.5em; color: var(--_ink); white-space: nowrap; }
    .editor { display: grid; }
    .editor textarea { resize: vertical; }
    .sorted, .skipped { margin-top: 8px; }
    mark { background: none; color: inherit; font-weight: 700; border-bottom: 2px solid; }
    /* Room for the longest captions keeps the buttons under them still. */
    @container (width < 760px) { .frame:not(.fit):has(.arrival) .caption { min-height: 4.2em; } }
    @container (width < 420px) {
      .frame:not(.fit) .caption { min-height: 5.6em; }
      .frame:not(.fit):has(.arrival) .caption { min-height: 7em; }
    }
    @media print { .shapers { display: none; } }
  `,
  create: (host) => new QueryFigure(host),
};
