import type { FigureDefinition } from "../../element/figure.js";
import { algorithmBinary } from "../../lib/binaries/algorithm.js";
import { storageBinary } from "../../lib/binaries/storage.js";
import { CodeFigure } from "./figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { styles } from "./styles.js";

export const codeFigure: FigureDefinition = {
  attributes: ["challenge", "code"],
  panels: ["task", "editor", "stream", "structure", "ring", "chart"],
  slidePanels: ["editor", "structure", "ring", "caption", "stream"],
  panelNames: { en: en.panels, zh: zh.panels },
  controls: ["run"],
  hasPlayer: true,
  binaries: [storageBinary, algorithmBinary],
  styles,
  // A step is part of a run, and an embed has not run yet.
  filterEmbedAttributes: ({ step, autoplay, "last-step": _, ...otherAttributes }) => otherAttributes,
  create: (host) => new CodeFigure(host),
};
