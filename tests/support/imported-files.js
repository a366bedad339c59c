import { build } from "esbuild";

/** Lists every file that `entry` imports, without tree shaking, relative to `directory`. */
export async function listImportedFiles(directory, entry) {
  const options = {
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    external: ["node:*"],
  };
  return Object.keys((await build({ absWorkingDir: directory, ...options })).metafile.inputs);
}
