// The project in ./consumer, set up outside the checkout.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/run.js";

/** What consumer/use.js returns. */
export const EXPECTED_USAGE_RESULT = {
  slots: [9, 1, 4],
  means: [1, 1.5, 4],
  peak: 5,
  names: ["CircularWindow", "Engine", "Query", "QueryError"],
};

export const PRINT_USAGE_SCRIPT = 'import("./use.js").then(({ use }) => console.log(JSON.stringify(use())))';

/** Runs `program` and returns its stdout. On failure, throws an error that includes stdout. */
export function runCommand(cwd, program, args, extraEnv = {}) {
  // Drops the `npm_*` variables that `npm test` sets, which a consumer would not have.
  const inheritedEnv = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|cache|userconfig)$)/.test(name),
  );
  const env = { ...Object.fromEntries(inheritedEnv), ...extraEnv };
  try {
    return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export const runNodeForJson = (cwd, ...args) => JSON.parse(runCommand(cwd, process.execPath, args));

export function createTempDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "consumer-")));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Packs the last build. `npm test` does so once, for all the tests. */
export function packTarball() {
  if (process.env.TARBALL) return process.env.TARBALL;
  const directory = createTempDirectory();
  const flags = ["--ignore-scripts", "--silent", "--pack-destination", directory];
  return join(directory, runCommand(root, "npm", ["pack", ...flags]).trim());
}

export function createProject(installArguments = [packTarball()], extraEnv = {}) {
  const projectDirectory = createTempDirectory();
  cpSync(new URL("consumer", import.meta.url), projectDirectory, { recursive: true });
  runCommand(
    projectDirectory,
    "npm",
    ["install", "--prefer-offline", "--no-audit", "--no-fund", ...installArguments],
    extraEnv,
  );
  return projectDirectory;
}
