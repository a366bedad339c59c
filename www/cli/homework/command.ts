import { join } from "node:path";
import { parseArgs } from "node:util";
import { parseChoiceOption, showProgress, UsageError } from "../command.js";
import { readTextFile, writeFiles } from "../files.js";
import { resolvePackagePath } from "../package-path.js";
import { locateError } from "../tags.js";
import { type Assignment, createPaper, loadAssignment, type Paper } from "./assignment.js";
import { createHtmlKey, createHtmlPaper } from "./html.js";
import { createMoodleXml } from "./moodle.js";
import { readRoster } from "./roster.js";

export const usage = `Usage: sliding-window-lab homework <file> --roster <table> --output <directory> [options]

Makes a paper for each student from the exercise tag of an HTML or Markdown file.

  --roster <table>          a CSV file whose first column has each student's id, which is also the paper's seed
  --output, -o <directory>  gets ID.html or ID.pdf for each student, and the answer keys in keys/
  --format <format>         html (the default), pdf, or moodle for one file, moodle.xml
  --id <id>                 the id of the tag, if the file has several exercises`;

type OutputFile = readonly [path: string, content: string | Uint8Array];

/** Calls `callback` with the paper for each of `seeds`, and shows the progress. */
async function mapPapers<Result>(
  assignment: Assignment,
  seeds: string[],
  { isRevealed }: { isRevealed: boolean },
  callback: (paper: Paper) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const seed of seeds) {
    const paper = await createPaper(assignment, seed, isRevealed).catch((error) => {
      throw locateError(assignment.tag, error);
    });
    results.push(await callback(paper));
    showProgress("papers", results.length / seeds.length);
  }
  return results;
}

const FORMATS = {
  async html(assignment, seeds, directory) {
    const script = readTextFile(resolvePackagePath("dist/standalone.js"));
    const keys = await mapPapers(assignment, seeds, { isRevealed: true }, (paper) => createHtmlKey(assignment, paper));
    // Each paper holds the whole script, so they are created one at a time.
    return seeds.entries().flatMap(([index, seed]): OutputFile[] => [
      [join(directory, `${seed}.html`), createHtmlPaper(assignment, seed, script)],
      [join(directory, "keys", `${seed}.html`), keys[index] as string],
    ]);
  },

  async pdf(assignment, seeds, directory) {
    const { createPdfKey, createPdfPaper } = await import("./pdf.js");
    const files = await mapPapers(
      assignment,
      seeds,
      { isRevealed: false },
      async (paper): Promise<OutputFile[]> => [
        [join(directory, `${paper.seed}.pdf`), await createPdfPaper(assignment, paper)],
        [join(directory, "keys", `${paper.seed}.pdf`), await createPdfKey(assignment, paper)],
      ],
    );
    return files.flat();
  },

  async moodle(assignment, seeds, output) {
    const papers = await mapPapers(assignment, seeds, { isRevealed: false }, (paper) => paper);
    const { questions } = papers[0] as Paper;
    const writeNumbers = questions.flatMap(({ question }, index) => (question.kind === "write" ? index + 1 : []));
    const describeProblem = (consequence: string) =>
      locateError(assignment.tag, new Error(`Moodle cannot mark the kind "write", so ${consequence}`), "kinds");
    if (writeNumbers.length === questions.length) throw describeProblem("there is no question to export");
    if (writeNumbers.length > 0)
      console.error(`warning: ${describeProblem(`these questions are left out: ${writeNumbers.join(", ")}`).message}`);
    return [[/\.xml$/i.test(output) ? output : join(output, "moodle.xml"), createMoodleXml(assignment, papers)]];
  },
} satisfies Record<string, (assignment: Assignment, seeds: string[], output: string) => Promise<Iterable<OutputFile>>>;

export async function run(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { roster: text, output: { ...text, short: "o" }, format: text, id: text },
  });
  const { roster, output, id } = values;
  if (positionals.length !== 1) throw new UsageError(`homework takes one input file, got ${positionals.length}`);
  if (!roster || !output) throw new UsageError(`homework needs ${roster ? "--output" : "--roster"}`);
  const format = parseChoiceOption("format", values.format, Object.keys(FORMATS) as (keyof typeof FORMATS)[]) ?? "html";
  const assignment = await loadAssignment(positionals[0] as string, id);
  const seeds = readRoster(roster);
  writeFiles(await FORMATS[format](assignment, seeds, output));
  console.log(`${output}: homework for ${seeds.length} ${seeds.length === 1 ? "student" : "students"}`);
}
