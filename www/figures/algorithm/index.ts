import { css } from "lit";
import type { FigureDefinition } from "../../element/figure.js";
import { LIVE_ATTRIBUTES } from "../../element/options.js";
import { algorithmBinary } from "../../lib/binaries/algorithm.js";
import { fieldStyles } from "../models/fields.js";
import { AlgorithmFigure } from "./figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

export const algorithm: FigureDefinition = {
  attributes: ["algorithm", "window-width", "values", "generator", "seed", "count", ...LIVE_ATTRIBUTES],
  panels: ["stream", "structure", "code", "counters", "chart"],
  slidePanels: ["structure", "stream", "caption", "code", "counters", "chart"],
  panelNames: { en: en.panels, zh: zh.panels },
  controls: ["algorithm", "width", "generator", "worst", "value"],
  defaultControls: ["width", "worst", "value"],
  hasPlayer: true,
  styles: [
    fieldStyles,
    css`.picture { pointer-events: none; } .details { margin-top: 16px; } .controls > .note { margin-top: 8px; }`,
  ],
  binaries: [algorithmBinary],
  create: (host) => new AlgorithmFigure(host),
};
