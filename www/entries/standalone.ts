// The classic script with every figure. It gives pages the library that the figures use.

// The element is defined first, so that it can show an error in a browser too old to run the later imports.
import { modelsApi, publishScript } from "./classic.js";

// Everything that the smaller script lacks.

import { registerParts } from "../element/registry.js";
import { ExerciseOption } from "../embed/exercise/option.js";
import { createPicturesForm } from "../embed/pictures/form.js";
import { algorithm } from "../figures/algorithm/index.js";
import { codeFigure } from "../figures/code/index.js";
import { exercise } from "../figures/exercise/index.js";
import { queryFigure } from "../figures/query/index.js";
import { queryReports, queryToFlink } from "../figures/query/reports.js";
import { Engine } from "../lib/engine/engine.js";
import * as language from "../lib/language/index.js";

const api = { ...modelsApi, ...language, Engine, queryReports, queryToFlink };

declare global {
  var SlidingWindowLab: typeof api;
}

registerParts({
  query: queryFigure,
  exercise,
  algorithm,
  code: codeFigure,
  pictures: async () => createPicturesForm,
  exerciseOption: async () => ExerciseOption,
});
publishScript("standalone.js", api);
