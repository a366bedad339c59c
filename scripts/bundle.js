import { dirname, relative, resolve } from "node:path";
import { build } from "esbuild";
import { root } from "./run.js";

/** `import source from "./job.worker.js?source"` gives that module bundled into one string. */
const inlineSourcePlugin = {
  name: "inline-source",
  setup(builder) {
    builder.onResolve({ filter: /\?source$/ }, ({ path, importer }) => ({
      path: relative(root, resolve(dirname(importer), path.replace(/\.js\?source$/, ".ts"))),
      namespace: "source",
    }));
    builder.onLoad({ filter: /./, namespace: "source" }, async ({ path }) => {
      const { outputFiles } = await bundle({ entryPoints: [path], format: "iife", write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

/** The names of the npm packages that `bundle` calls have loaded so far. */
export const bundledPackages = new Set();

const recordPackagesPlugin = {
  name: "note-packages",
  setup(builder) {
    builder.onLoad({ filter: /node_modules/ }, ({ path }) => {
      bundledPackages.add(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path.replaceAll("\\", "/"))[1]);
    });
  },
};

export function bundle({ plugins = [], ...options }) {
  return build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    target: "es2022",
    logLevel: "warning",
    // wasm-bindgen lists a module once for each function imported from it.
    logOverride: { "duplicate-object-key": "silent" },
    plugins: [recordPackagesPlugin, ...plugins, inlineSourcePlugin],
    ...options,
  });
}
