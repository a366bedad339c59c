import { css } from "lit";
import type { FigureDefinition } from "../../element/figure.js";
import { RaceFigure } from "./figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

export const race: FigureDefinition = {
  attributes: ["workload", "tuple"],
  panels: ["time", "moves", "method"],
  controls: ["run", "workload", "tuple"],
  slidePanels: ["time", "caption", "moves", "method"],
  hasPlayer: false,
  binaries: [],
  getEmbedNote: (language) => ({ en, zh })[language].embedNote,
  styles: css`
    .controls > .fields { flex-basis: 280px; }
    .run { min-width: 124px; }
    .choice { display: flex; padding: 2px; border-radius: 10px; background: var(--_surface); }
    .choice button { min-height: 32px; border-color: transparent; background: none; color: var(--_muted); }
    .choice [aria-pressed=true] { border-color: var(--_window); background: var(--_background); color: var(--_ink); }
    summary { margin-top: 10px; padding: 4px 0; color: var(--_muted); cursor: pointer; }
    table { width: 100%; margin-top: 8px; border-collapse: collapse; font-size: 0.93em; text-align: right; }
    th, td { padding: 3px 0 3px 4px; border-bottom: 1px solid var(--_line); }
    td .note { display: block; font-size: 0.85em; }
  `,
  create: (host) => new RaceFigure(host),
};
