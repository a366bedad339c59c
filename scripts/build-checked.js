// The library on binaries with overflow checks and debug assertions, which the fuzzers also run against.

import { bundle } from "./bundle.js";
import { run } from "./run.js";

const checkedBinariesPlugin = {
  name: "checked-binaries",
  setup(builder) {
    builder.onResolve({ filter: /\/generated\// }, ({ path, resolveDir, kind }) =>
      builder.resolve(path.replace("/generated/", "/checked/"), { resolveDir, kind }),
    );
  },
};

run("cargo xtask --checked storage rolling engine");
await bundle({
  entryPoints: ["www/lib/index.ts"],
  outfile: "www/lib/checked/library.js",
  format: "esm",
  minify: false,
  plugins: [checkedBinariesPlugin],
});
