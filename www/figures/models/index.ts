import { css } from "lit";
import type { FigureDefinition } from "../../element/figure.js";
import { LIVE_ATTRIBUTES } from "../../element/options.js";
import { storageBinary } from "../../lib/binaries/storage.js";
import { fieldStyles } from "./fields.js";
import { ModelsFigure } from "./figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

const defaultPanels = [
  "stream",
  "vector",
  "ring",
  "array",
  "pointers",
  "counters",
  "logical",
  "chart",
  "table",
  "code",
];

export const models: FigureDefinition = {
  attributes: ["window-width", "values", "generator", "seed", "count", "mode", ...LIVE_ATTRIBUTES],
  panels: [...defaultPanels, "contest"],
  defaultPanels,
  excludedFromAll: ["contest"],
  slidePanels: ["contest", "vector", "ring", "pointers", "counters", "stream", "caption", "array"],
  panelNames: { en: en.panels, zh: zh.panels },
  controls: ["width", "generator", "value"],
  hasPlayer: true,
  binaries: [storageBinary],
  styles: [
    fieldStyles,
    css`
      .picture { pointer-events: none; }
      .probe { cursor: help; pointer-events: fill; }
      .probe:focus:not(:focus-visible) { outline: none; }
      .details { margin-top: 20px; }
      /* The slider has a fixed place beside Play, so that it stays still when Put back appears. */
      .frame > .controls:has(.beside) { display: flex !important; flex-wrap: nowrap; gap: 4px; margin-top: 10px; }
      .controls:has(.beside) > .player { display: contents; }
      .controls:has(.beside) .square { flex: none; }
      .controls:has(.beside) .tool { order: 1; }
      .controls > .beside { flex: 0 0 min(24em, 100% - 22em); margin: 0 0 0 0.5em; }
      @container (width > 60em) { .controls > .beside { margin-left: calc(50% - 15em); } }
      @container (width < 44em) {
        .controls > .beside { flex-basis: calc(100% - 12em); margin-left: 2px; }
        .controls:has(.beside) .tool span { position: absolute; width: 1px; overflow: hidden; clip-path: inset(50%); }
        .beside [type=number] { display: none; }
        .controls:has(.beside) .tool { width: 2.5em; padding: 0; }
      }
      .above { justify-content: center; margin-bottom: 10px; }
    `,
  ],
  create: (host) => new ModelsFigure(host),
};
