import { fileURLToPath } from "node:url";

/** Resolves `path`, such as `dist/standalone.js`, against the package's root. Every chunk of the CLI is in dist/. */
export function resolvePackagePath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
