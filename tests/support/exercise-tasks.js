// Loads an exercise's questions in Node, with their figures.

import { bundle } from "../../scripts/bundle.js";

const contents = `export { Attributes } from "./element/attributes.ts";
  export { serializeSVG } from "./draw/svg.ts";
  export * from "./figures/exercise/exercise.ts";
  export * from "./figures/exercise/index.ts";
  export * from "./figures/exercise/locales/en.ts";
  export * from "./figures/exercise/seed.ts";
  export * from "./figures/exercise/task.ts";`;
const options = { stdin: { contents, resolveDir: "www" }, platform: "node", format: "esm", write: false };
const source = `${(await bundle({ ...options, minify: false })).outputFiles[0].text}\n//# sourceURL=exercise.js`;
const api = await import(`data:text/javascript,${encodeURIComponent(source)}`);
for (const binary of api.exercise.binaries) binary.start();

export const { en: messages, getNextSeed, toNumericSeed } = api;

const { signal } = new AbortController();

export const loadExercise = async (attributes) =>
  api.readExercise({ attributes: new api.Attributes(attributes), signal });

export async function loadTasks(attributes, seed) {
  const host = { step: 0, language: "en", refresh() {}, emit() {} };
  const questions = api.createQuestions(await loadExercise(attributes), seed);
  const tasks = questions.map((question) => new api.Task(question, host, signal));
  await Promise.all(tasks.map((task) => task.loadPromise));
  return tasks;
}

/** Returns the text of each label in the unanswered picture of `task`, on a phone. */
export function renderLabels(task) {
  const view = { step: 0, progress: 1, width: 336, language: "en", panels: new Set(), controls: new Set() };
  const style = { getColor: () => "black", fontFamily: "", monoFontFamily: "" };
  const svg = api.serializeSVG({ title: "", ...task.draw(view, false, messages) }, style);
  return [...svg.matchAll(/<text[^>]*>(.*?)<\/text>/gs)].map(([, content]) => content.replace(/<[^>]+>/g, ""));
}
