// The race without its timings, which differ from run to run. The moves are counted, and so are always the same.

import { PRESENTATION_FONT_SIZES } from "../draw/text.js";
import type { Figure, FigureDefinition } from "../element/figure.js";
import { SLIDE_SIZE } from "../element/fit.js";
import { AXIS_HEIGHT, renderMovesChart } from "../figures/race/charts.js";
import { race } from "../figures/race/index.js";
import { WIDTHS } from "../figures/race/job.js";
import { en } from "../figures/race/locales/en.js";
import { zh } from "../figures/race/locales/zh.js";
import { CircularWindow, VectorWindow } from "../lib/windows.js";

const CAPTIONS = {
  en: "Once the window is full, an arrival moves w − 1 tuples in the vector and none in the ring.",
  zh: "窗口填满之后，每到达一个元组，向量模型要移动 w − 1 个元组，循环模型一个也不用移动。",
};

/** Counts the moves of one arrival at a full window of `width`. */
function countMoves(WindowClass: typeof VectorWindow | typeof CircularWindow, width: number) {
  const window = new WindowClass(width);
  for (let value = 0; value <= width; value++) window.push(value);
  const { moves } = window.cost;
  window.dispose();
  return { moves, arrivals: 1 };
}

function createCountedRace(): Figure {
  const results = WIDTHS.map((width) => ({
    width,
    vector: countMoves(VectorWindow, width),
    circular: countMoves(CircularWindow, width),
  }));
  return {
    lastStep: 0,
    configure() {},
    dispose() {},
    getState: (step) => ({ step }),
    // Its ten axis labels need the full width of a slide.
    getPreferredWidth: () => SLIDE_SIZE.units.width,
    getTitle: (language) => ({ en, zh })[language].moves,
    getCaption: ({ language }) => CAPTIONS[language],
    draw({ width, height, language }) {
      const bottom = height ? Math.max(185, height - AXIS_HEIGHT) : 310;
      const fontSize = height ? PRESENTATION_FONT_SIZES.label : 12;
      return renderMovesChart({ results, bottom, fontSize, messages: { en, zh }[language] }, width);
    },
  };
}

export const countedRace: FigureDefinition = { ...race, create: createCountedRace };
