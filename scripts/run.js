import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a command line with the project's tools on PATH, and exits if it fails. */
export function run(command, cwd = root) {
  const PATH = join(root, "node_modules", ".bin") + delimiter + process.env.PATH;
  const { status } = spawnSync(command, { cwd, shell: true, stdio: "inherit", env: { ...process.env, PATH } });
  if (status !== 0) {
    console.error(`\nFailed: ${command}`);
    process.exit(status ?? 1);
  }
}

/** Runs `npm ci` in `directory`, unless node_modules is newer than the lockfile. */
export function install(directory = root) {
  const installedLockPath = join(directory, "node_modules", ".package-lock.json");
  const lockfileModifiedMs = statSync(join(directory, "package-lock.json")).mtimeMs;
  if (!existsSync(installedLockPath) || statSync(installedLockPath).mtimeMs < lockfileModifiedMs) {
    run("npm ci --include=dev --ignore-scripts", directory);
  }
}
