// The smaller classic script, with the models and race figures.

import { modelsApi, publishScript } from "./classic.js";

publishScript("standalone-models.js", modelsApi);
