import { existsSync, globSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ANSWERS_FORMAT, ANSWERS_VERSION, type AnswersFile } from "../figures/exercise/answers-file.js";
import { createQuestions, type Exercise } from "../figures/exercise/exercise.js";
import { findMistake, isCompleteGuess } from "../figures/exercise/marking.js";
import { normalizeSeed, parseSeed } from "../figures/exercise/seed.js";
import { escapeFormulas, formatCsvLine } from "../table/write.js";
import { showProgress, UsageError } from "./command.js";
import { readTextFile, writeFiles } from "./files.js";
import { loadAssignment } from "./homework/assignment.js";
import { readRoster } from "./homework/roster.js";

/** Thirty queries of the maximum length take less than this. */
const MAX_FILE_BYTES = 1e6;

export const usage = `Usage: sliding-window-lab mark <file> <answers.json>... [options]

Marks the files that students saved from the exercise tag of an HTML or Markdown file. A directory stands for the
JSON files in it.

  --output, -o <path>  the CSV file to write; by default, standard output
  --roster <table>     accepts one file for each id of the roster, and lists the students who have none
  --id <id>            the id of the tag, if the file has several exercises`;

interface MarkedFile {
  path: string;
  name: string;
  seed: string;
  /** 1 or 0 for each question. */
  marks: number[];
}

/** Expands a directory, and a wildcard that the shell has left, as those of Windows do. */
function expandPath(path: string): string[] {
  if (!existsSync(path)) {
    const matches = globSync(path).sort();
    return matches.length > 0 ? matches : [path];
  }
  if (!statSync(path).isDirectory()) return [path];
  // Moodle and other course sites unpack each student's upload into a directory of its own.
  // The glob skips dotfiles, such as the `._NAME.json` that macOS adds to a zip archive.
  const names = globSync("**/*.[jJ][sS][oO][nN]", { cwd: path });
  return names.sort().map((name) => join(path, name));
}

function readAnswersFile(path: string): AnswersFile {
  const createError = (cause: string) => new Error(`${path}: damaged: ${cause}`);
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES)
    throw createError("it is larger than 1 MB");
  const text = readTextFile(path);
  let file: Partial<AnswersFile> | null;
  try {
    file = JSON.parse(text);
  } catch {
    throw createError("it is not valid JSON");
  }
  if (file?.format !== ANSWERS_FORMAT) throw createError(`format must be "${ANSWERS_FORMAT}"`);
  if (typeof file.version === "number" && file.version > ANSWERS_VERSION)
    throw new Error(`${path}: version ${file.version} needs a newer sliding-window-lab`);
  const validityByField = {
    version: file.version === ANSWERS_VERSION,
    name: typeof file.name === "string" && !!file.name.trim(),
    seed: typeof file.seed === "string",
    exercise: typeof file.exercise?.id === "string",
    answers: Array.isArray(file.answers),
  };
  const [invalidField] = Object.entries(validityByField).find(([, isValid]) => !isValid) ?? [];
  if (invalidField) throw createError(`the field "${invalidField}" is missing or invalid`);
  return file as AnswersFile;
}

function markFile(path: string, exercise: Exercise): MarkedFile {
  const file = readAnswersFile(path);
  const { id, heading } = file.exercise;
  if (id !== exercise.id) {
    const difference =
      heading === exercise.heading
        ? "its kinds, count, data or query differ"
        : `its heading is ${JSON.stringify(heading)}, not ${JSON.stringify(exercise.heading)}`;
    throw new Error(`${path}: for another exercise: ${difference}`);
  }
  if (file.answers.length !== exercise.count)
    throw new Error(`${path}: damaged: it has ${file.answers.length} answers for ${exercise.count} questions`);
  const seed = normalizeSeed(file.seed);
  const marks = createQuestions(exercise, seed).map((question, index) => {
    const answer = file.answers[index];
    if (answer === null) return 0;
    if (!isCompleteGuess(question, answer))
      throw new Error(`${path}: damaged: answer ${index + 1} does not fit its question`);
    return findMistake(question, answer) ? 0 : 1;
  });
  return { path, name: file.name.trim(), seed, marks };
}

function formatMarks(files: MarkedFile[], questionCount: number): string {
  const header = [
    "name",
    "seed",
    "score",
    "total",
    ...Array.from({ length: questionCount }, (_, index) => `q${index + 1}`),
  ];
  const rows = files.map(({ name, seed, marks }) => {
    const score = marks.reduce((sum, mark) => sum + mark, 0);
    return [escapeFormulas(name), escapeFormulas(seed), score, questionCount, ...marks];
  });
  return [header, ...rows].map((cells) => `${formatCsvLine(cells)}\n`).join("");
}

export async function run(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { output: { ...text, short: "o" }, roster: text, id: text },
  });
  const [input, ...patterns] = positionals;
  const paths = patterns.flatMap(expandPath);
  if (!input || paths.length === 0) throw new UsageError("mark takes an input file and at least one answers file");
  const { exercise, attributes } = await loadAssignment(input, values.id);
  const rosterIds = values.roster === undefined ? undefined : readRoster(values.roster);

  const filesByKey = new Map<string, MarkedFile>();
  const problems: string[] = [];
  for (const [index, path] of paths.entries()) {
    try {
      const file = markFile(path, exercise);
      if (rosterIds && !rosterIds.includes(file.seed))
        throw new Error(`${path}: the seed ${JSON.stringify(file.seed)} is not on the roster`);
      // Without a roster, a whole class may share one seed.
      const student = rosterIds ? "" : file.name.normalize("NFKC").replace(/\s+/g, " ").toLowerCase();
      const key = JSON.stringify([student, parseSeed(file.seed)]);
      const earlierFile = filesByKey.get(key);
      if (earlierFile)
        throw new Error(`${path}: duplicate: it has the ${rosterIds ? "" : "name and "}seed of ${earlierFile.path}`);
      filesByKey.set(key, file);
    } catch (error) {
      problems.push((error as Error).message);
    }
    showProgress("marks", (index + 1) / paths.length);
  }

  const files = [...filesByKey.values()];
  const csv = formatMarks(files, exercise.count);
  // Without a byte order mark, Excel reads non-ASCII names in the system's legacy encoding.
  if (values.output) writeFiles([[values.output, (/\P{ASCII}/u.test(csv) ? "\ufeff" : "") + csv]]);
  else process.stdout.write(csv);

  const filesBySeed = Map.groupBy(files, ({ seed }) => seed);
  for (const [seed, group] of filesBySeed) {
    if (group.length > 1 && seed !== normalizeSeed(attributes.seed ?? "1"))
      console.error(
        `warning: the seed ${JSON.stringify(seed)} is in several files: ${group.map(({ path }) => path).join(", ")}`,
      );
  }
  const missingIds = rosterIds?.filter((id) => !filesBySeed.has(id)) ?? [];
  if (missingIds.length > 0) console.error(`warning: no answers were marked for ${missingIds.join(", ")}`);
  if (problems.length > 0) throw new Error(`${problems.join("\n")}\nMarked ${files.length} of ${paths.length} files.`);
}
