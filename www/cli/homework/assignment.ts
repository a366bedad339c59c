// The exercise of a lecturer's file, and its paper for each seed.

import { translate } from "../../draw/drawing.js";
import { serializeSVG } from "../../draw/svg.js";
import { Attributes } from "../../element/attributes.js";
import type { View } from "../../element/figure.js";
import { createQuestions, type Exercise, readExercise } from "../../figures/exercise/exercise.js";
import { ATTRIBUTES } from "../../figures/exercise/figure.js";
import { exercise as definition } from "../../figures/exercise/index.js";
import { en, type Messages } from "../../figures/exercise/locales/en.js";
import { zh } from "../../figures/exercise/locales/zh.js";
import { PAPER_WIDTH } from "../../figures/exercise/sheet.js";
import { Task } from "../../figures/exercise/task.js";
import { LANGUAGE_TAGS } from "../../i18n/language.js";
import { createStaticHost } from "../../render/load.js";
import { createDefaultStyle } from "../../render/style.js";
import { loadTag, selectTag, type Tag } from "../tags.js";

/** Some drawings extend slightly beyond their box. */
const PICTURE_MARGIN = 8;

export interface Assignment {
  tag: Tag;
  exercise: Exercise;
  /** The attributes that define the exercise, with the data inline. */
  attributes: Record<string, string>;
  messages: Messages;
}

/** A question in the forms that a static document needs. */
export interface PaperQuestion {
  question: Task["question"];
  text: string;
  /** A blank for each field, or a box for each choice. Empty for a written query. */
  blanks: string[];
  solution: string;
  /** The figure as an SVG document. */
  picture: string;
}

export interface Paper {
  seed: string;
  questions: PaperQuestion[];
}

export async function loadAssignment(path: string, id: string | undefined): Promise<Assignment> {
  const tag = selectTag(path, id, "exercise");
  const { figure } = await loadTag(tag);
  const values = { ...tag.attributes, ...figure.getAttributes?.(true) };
  figure.dispose();
  const attributes = Object.fromEntries(
    ATTRIBUTES.flatMap((name) => (values[name] == null || name === "sheet" ? [] : [[name, values[name]]])),
  );
  const exercise = await readExercise({ attributes: new Attributes(attributes), signal: new AbortController().signal });
  return { tag, exercise, attributes, messages: { en, zh }[tag.language] };
}

/** With `isRevealed`, each picture shows the state after the arrivals, and so the answer. */
export async function createPaper(assignment: Assignment, seed: string, isRevealed: boolean): Promise<Paper> {
  const { exercise, messages } = assignment;
  const { language } = assignment.tag;
  const names = new Set<string>();
  const view: View = {
    step: 0,
    progress: 1,
    width: PAPER_WIDTH,
    language,
    panels: names,
    controls: names,
    interactive: false,
  };
  const style = createDefaultStyle("light");
  const questions: PaperQuestion[] = [];
  for (const question of createQuestions(exercise, seed)) {
    const task = new Task(question, createStaticHost(definition, language), new AbortController().signal);
    await task.loadPromise;
    const { height, body } = task.draw(view, isRevealed, messages);
    const svgDocument = {
      width: PAPER_WIDTH + 2 * PICTURE_MARGIN,
      height: Math.ceil(height) + 2 * PICTURE_MARGIN,
      title: messages.picture,
      languageTag: LANGUAGE_TAGS[language],
      body: translate(PICTURE_MARGIN, PICTURE_MARGIN, body),
    };
    questions.push({
      question,
      text: task.formatText(messages),
      blanks: task.formatBlanks(messages),
      solution: task.formatSolution(view, messages),
      picture: serializeSVG(svgDocument, style),
    });
    task.figure.dispose();
  }
  return { seed, questions };
}
