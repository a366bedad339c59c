import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { root } from "../../scripts/run.js";

export const readProjectFile = (file) => readFileSync(join(root, file));

const getGzipSize = (bytes) => gzipSync(bytes, { level: 9 }).length;

/** What a user's bundler makes of a program that imports these names. */
export async function bundleExports(names) {
  const stdin = { contents: `export { ${names} } from "sliding-window-lab";`, resolveDir: root };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].text;
}

const createBundleMeasurer = (names) => async () => getGzipSize(await bundleExports(names));
const createScriptMeasurer = (name) => () => getGzipSize(readProjectFile(`dist/${name}`));

/** Each entry point, with the limit of its gzipped size in bytes. */
export const SIZES = [
  { name: "`CircularWindow` in a bundle", limit: 25_000, measure: createBundleMeasurer("CircularWindow") },
  { name: "`rolling` in a bundle", limit: 65_000, measure: createBundleMeasurer("rolling") },
  { name: "`standalone-models.js`", limit: 100_000, measure: createScriptMeasurer("standalone-models.js") },
  { name: "`standalone.js`", limit: 520_000, measure: createScriptMeasurer("standalone.js") },
];
