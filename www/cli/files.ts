import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMessage } from "node:util";

function describeSystemError({ errno, message }: NodeJS.ErrnoException): string {
  return errno ? getSystemErrorMessage(errno) : message;
}

/** Reads the file at `path` as UTF-8. An error names `path`. */
export function readTextFile(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const cause =
      error instanceof TypeError
        ? 'it is not UTF-8 text; save it as UTF-8, which a spreadsheet calls "CSV UTF-8"'
        : describeSystemError(error as Error);
    throw new Error(`${path}: cannot read the file: ${cause}`);
  }
}

/** Writes every `[path, content]` of `files` or none, and creates the directories that they need. */
export function writeFiles(files: Iterable<readonly [string, string | Uint8Array]>): void {
  const paths: string[] = [];
  const getTemporaryPath = (path: string) => `${path}.${process.pid}.tmp`;
  const createdPaths: string[] = [];
  // With a listener, Ctrl+C cannot interrupt this synchronous function.
  const deferInterrupt = () => {};
  process.on("SIGINT", deferInterrupt);
  let currentPath = "";
  try {
    for (const [path, content] of files) {
      currentPath = path;
      paths.push(path);
      const createdDirectory = mkdirSync(dirname(path), { recursive: true });
      if (createdDirectory) createdPaths.push(createdDirectory);
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error("it is a directory");
      createdPaths.push(getTemporaryPath(path));
      writeFileSync(getTemporaryPath(path), content);
    }
    for (const path of paths) {
      currentPath = path;
      renameSync(getTemporaryPath(path), path);
    }
  } catch (error) {
    for (const path of createdPaths) rmSync(path, { recursive: true, force: true });
    throw new Error(`${currentPath}: cannot write the file: ${describeSystemError(error as Error)}`);
  } finally {
    process.off("SIGINT", deferInterrupt);
  }
}
