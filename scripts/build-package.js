import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildCli } from "./build-cli.js";
import { buildStandalone } from "./build-standalone.js";
import { bundle } from "./bundle.js";
import { root } from "./run.js";

const distDirectory = join(root, "dist");

/** `require` loads the same ES modules, so there is one copy. TypeScript and some tools want CommonJS files for it. */
function writeRequireEntries(names) {
  for (const name of names)
    writeFileSync(join(distDirectory, `${name}.cjs`), `module.exports = require("./${name}.js");\n`);
  if (!existsSync(join(distDirectory, "types"))) return;
  cpSync(join(distDirectory, "types"), join(distDirectory, "require-types"), { recursive: true });
  writeFileSync(join(distDirectory, "require-types", "package.json"), '{ "type": "commonjs" }\n');
}

export async function buildPackage() {
  const entryPoints = {
    index: "www/lib/index.ts",
    table: "www/table/index.ts",
    element: "www/entries/index.ts",
    render: "www/render/index.ts",
  };
  // A chunk for each binary lets a user's bundler drop those that the program never imports.
  const chunkEntryPoints = {
    "parts/windows": "www/lib/windows.ts",
    "parts/rolling": "www/lib/rolling/index.ts",
    "parts/engine": "www/lib/engine/engine.ts",
  };
  await Promise.all([
    bundle({
      entryPoints: { ...entryPoints, ...chunkEntryPoints },
      outdir: "dist",
      chunkNames: "parts/[name]-[hash]",
      format: "esm",
      splitting: true,
      // Lit is external, so that Node resolves Lit's server build.
      external: ["lit", "node:*"],
      // Node prints the whole line that an uncaught error came from.
      lineLimit: 400,
    }),
    buildStandalone(),
    buildCli(),
  ]);
  writeRequireEntries([...Object.keys(entryPoints), "standalone", "standalone-models"]);
}
