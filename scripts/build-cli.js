// Builds dist/cli.js. Its libraries and fonts are copied in, so that the package depends only on the native rasterizer.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { root } from "./run.js";

const FONT_FAMILIES = { inter: "Inter", "roboto-mono": "RobotoMono", "noto-sans-sc": "NotoSansSC" };

/** Copies two weights of each family. Its package has nine, which for Chinese take 92 MB. */
function copyFonts() {
  for (const [name, family] of Object.entries(FONT_FAMILIES)) {
    const packageDirectory = join(root, "node_modules", "@expo-google-fonts", name);
    const copy = (source, target) => cpSync(join(packageDirectory, source), join(root, "dist", "fonts", target));
    for (const weight of ["400Regular", "700Bold"])
      copy(`${weight}/${family}_${weight}.ttf`, `${family}_${weight}.ttf`);
    copy("LICENSE_FONT", `${family}_LICENSE.txt`);
  }
}

export function buildCli() {
  copyFonts();
  // This dependency of fontkit reads its data from beside its code.
  cpSync(join(root, "node_modules", "unicode-properties", "data.trie"), join(root, "dist", "data.trie"));
  return bundle({
    entryPoints: { cli: "www/cli/main.ts" },
    outdir: "dist",
    chunkNames: "cli-[name]-[hash]",
    format: "esm",
    platform: "node",
    splitting: true,
    external: ["sharp"],
    // The CommonJS libraries call `require` for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  });
}
