import { extname } from "node:path";
import { parseArgs } from "node:util";
import { MIN_WIDTH } from "../element/arguments.js";
import { createRenderer, type Renderer } from "../render/renderer.js";
import { parseChoiceOption, parseIntegerOption, showProgress, UsageError } from "./command.js";
import { writeFiles } from "./files.js";
import { FORMATS } from "./formats.js";
import { loadTag, locateError, selectTag } from "./tags.js";

const MAX_STEP_COUNT = 1000;
/** The share of the progress that drawing the steps takes. Encoding takes the rest. */
const DRAWING_SHARE = 0.2;

export const usage = `Usage: sliding-window-lab render <file> --output <path> [options]

Draws a <sliding-window> tag of an HTML or Markdown file.

  --output, -o <path>  ring.pdf, ring.pptx, ring.gif, 'ring-{step}.svg' or 'ring-{step}.png'
  --id <id>            the id of the tag, if the file has several
  --steps <steps>      3, 0-6, 4- (to the last), 0,2,5-7 or all; by default the tag's step
  --width <pixels>     the width to lay out for; 960 by default
  --height <pixels>    fits the figure to this height, with text large enough for a slide
  --theme <theme>      light or dark
  --lang <language>    en or zh`;

/** Parses the value of `--steps`, and checks it against the figure's range. */
function parseSteps(text: string, { firstStep, lastStep }: Renderer): number[] {
  const ranges = (text === "all" ? `${firstStep}-` : text).split(",").map((item) => {
    const [, start, dash, end] = /^\s*(\d+)\s*(?:([-\u2013])\s*(\d*)\s*)?$/.exec(item) ?? [];
    if (!start) throw new RangeError(`--steps must be like 3, 0-6, 4-, 0,2,5-7 or all, got ${JSON.stringify(text)}`);
    const [from, to] = [Number(start), dash ? Number(end || lastStep) : Number(start)];
    if (firstStep <= from && from <= to && to <= lastStep) return { from, length: to - from + 1 };
    throw new RangeError(`--steps must be from ${firstStep} to ${lastStep}, the earlier one first, got ${item}`);
  });
  const stepCount = ranges.reduce((sum, { length }) => sum + length, 0);
  if (stepCount > MAX_STEP_COUNT)
    throw new RangeError(`--steps must select at most ${MAX_STEP_COUNT} steps, got ${stepCount}`);
  return ranges.flatMap(({ from, length }) => Array.from({ length }, (_, index) => from + index));
}

function parseOptions(args: string[]) {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      output: { ...text, short: "o" },
      id: text,
      steps: text,
      width: text,
      height: text,
      theme: text,
      lang: text,
    },
  });
  const { output, id, steps, width, height } = values;
  if (positionals.length !== 1) throw new UsageError(`render takes one input file, got ${positionals.length}`);
  const extension = extname(output ?? "").toLowerCase();
  const format = FORMATS.get(extension);
  if (!output || !format) {
    const extensions = [...FORMATS.keys()].join(", ");
    throw new UsageError(`--output must end in one of ${extensions}, got ${output ? `"${output}"` : "no --output"}`);
  }
  if (output.includes("{step}") && !format.hasFilePerStep)
    throw new UsageError(`--output cannot contain {step}, since one ${extension} file holds all the steps`);
  const pictureOptions = {
    width: width === undefined ? undefined : parseIntegerOption("width", width, MIN_WIDTH, 4096),
    height: height === undefined ? undefined : parseIntegerOption("height", height, 120, 4096),
    theme: parseChoiceOption("theme", values.theme, ["light", "dark"]),
    lang: parseChoiceOption("lang", values.lang, ["en", "zh"]),
  };
  return { input: positionals[0] as string, output, id, steps, extension, format, pictureOptions };
}

export async function run(args: string[]): Promise<void> {
  const { input, output, id, steps: stepsText, extension, format, pictureOptions } = parseOptions(args);
  const tag = selectTag(input, id);
  const language = pictureOptions.lang ?? tag.language;
  // A deck gets the presentation layout.
  const loadedFigure = await loadTag({ ...tag, language }, extension === ".pptx" ? { fit: "" } : {});
  const renderer = createRenderer(loadedFigure, { ...pictureOptions, lang: language });
  let steps: number[];
  try {
    steps = stepsText === undefined ? [renderer.initialStep] : parseSteps(stepsText, renderer);
  } catch (error) {
    throw locateError(tag, error as Error, "");
  }
  if (format.hasFilePerStep && steps.length > 1 && !output.includes("{step}"))
    throw new UsageError(`--output must contain {step} for ${steps.length} steps, as in 'ring-{step}${extension}'`);

  const pictures = steps.map((step, index) => {
    showProgress(output, (DRAWING_SHARE * index) / steps.length);
    return renderer.draw(step);
  });
  const onProgress = (fraction: number) => showProgress(output, DRAWING_SHARE + (0.99 - DRAWING_SHARE) * fraction);
  const contents = await format.write({ renderer, steps, pictures, onProgress });
  showProgress(output, 1);
  writeFiles(contents.map((content, index) => [output.replaceAll("{step}", String(steps[index])), content]));
}
