// What the two classic scripts share: the element, the models and race figures, and the global.

import { reportToParent } from "../embed/embed-file.js";
import { revealPlugin } from "../embed/reveal.js";
import { loadedScripts, type ScriptName } from "../embed/scripts.js";
import { models } from "../figures/models/index.js";
import { race } from "../figures/race/index.js";
import { LateTupleError, LimitError, QueryError } from "../lib/errors.js";
import { memoryUsage, ready } from "../lib/wasm.js";
import { CircularWindow, VectorWindow } from "../lib/windows.js";
import { defineElement } from "./define.js";

/** The build wraps the whole script in this function, since a page opened from file:// cannot fetch its own script. */
declare function standaloneScript(): void;

export const modelsApi = {
  CircularWindow,
  VectorWindow,
  LateTupleError,
  LimitError,
  QueryError,
  memoryUsage,
  ready,
  revealPlugin,
  reportToParent,
  /** The text of the script itself. */
  source: (): string => `(${standaloneScript})();`,
};

export function publishScript(name: ScriptName, api: typeof modelsApi): void {
  const globalScope = globalThis as { SlidingWindowLab?: object };
  // In either load order, the global is the API with more members.
  if (Object.keys(api).length > Object.keys(globalScope.SlidingWindowLab ?? {}).length)
    globalScope.SlidingWindowLab = api;
  loadedScripts[name] ??= api.source;
}

defineElement({ models, race });
