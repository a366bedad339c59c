import type { FigureDefinition } from "../../element/figure.js";
import { ATTRIBUTES, ExerciseFigure } from "./figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { styles } from "./styles.js";
import { FIGURES } from "./task.js";

const figureDefinitions = Object.values(FIGURES);

export const exercise: FigureDefinition = {
  attributes: ATTRIBUTES,
  panels: [],
  controls: ["print"],
  defaultControls: [],
  hasPlayer: false,
  requiresCaption: true,
  styles: [FIGURES.query.styles ?? [], styles],
  binaries: figureDefinitions.flatMap(({ binaries = [] }) => binaries),
  errors: figureDefinitions.flatMap(({ errors = [] }) => errors),
  // An embed starts at the first question, without answers or the button that prints them.
  filterEmbedAttributes: ({ step, controls, sheet, ...otherAttributes }) =>
    sheet === undefined ? otherAttributes : { ...otherAttributes, sheet: "worksheet" },
  getStepName: (step, language) => ({ en, zh })[language].questionNumber(step + 1),
  create: (host) => new ExerciseFigure(host),
};
