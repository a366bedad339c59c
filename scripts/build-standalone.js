import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { minify } from "oxc-minify";
import { bundle } from "./bundle.js";
import { root } from "./run.js";

const TABLE_WORKER_MODULES = {
  // Injected, so that it is evaluated first. In the Worker, the throw skips the page's modules, which need a DOM.
  start: 'if (isTableWorker) { require("./www/table/load.worker.ts"); throw "started"; }',
  source: `export default "try{(" + standaloneScript + ")(true)}catch(error){if(error!=='started')throw error}";`,
};

/**
 * The page and the table Worker both need the table parser. So that standalone.js holds it once, the Worker runs the
 * script's own text, with `isTableWorker` set.
 */
const tableWorkerPlugin = {
  name: "table-worker",
  setup(builder) {
    const namespace = "table-worker";
    builder.onResolve({ filter: /^table-worker-start$/ }, () => ({ path: "start", namespace }));
    builder.onResolve({ filter: /\/load\.worker\.js\?source$/ }, () => ({ path: "source", namespace }));
    builder.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: TABLE_WORKER_MODULES[path],
      resolveDir: root,
    }));
  },
};

/** Uses the binary `hostName` in place of `name`, whose code it also holds; see xtask/src/main.rs. */
const createSharedBinaryPlugin = (name, hostName) => ({
  name: `shared-binary-${name}`,
  setup(builder) {
    builder.onResolve({ filter: new RegExp(`/generated/${name}\\.js$`) }, ({ path, resolveDir, kind }) =>
      builder.resolve(path.replace(`${name}.js`, `${hostName}.js`), { resolveDir, kind }),
    );
    builder.onLoad({ filter: new RegExp(`binaries[/\\\\]${name}\\.ts$`) }, () => ({
      contents: `export { ${hostName}Binary as ${name}Binary } from "./${hostName}.js";`,
    }));
  },
});

async function buildScript(name, { plugins = [], ...entryOptions }) {
  const { outputFiles } = await bundle({
    ...entryOptions,
    plugins: [createSharedBinaryPlugin("storage", "race"), ...plugins],
    format: "iife",
    write: false,
    supported: {
      // Only ASCII reads the same in a page of any encoding, and esbuild cannot escape within a tagged template.
      "template-literal": false,
      // Safari 15 to 16.3 must be able to read the script, so that the element can tell them that they are too old.
      "class-static-blocks": false,
      "regexp-lookbehind-assertions": false,
    },
    // The function lets the script read its own text; see www/entries/classic.ts.
    banner: { js: '(function standaloneScript(isTableWorker){"use strict";' },
    footer: { js: "})();" },
  });
  // Oxc's output is 3% smaller than esbuild's after gzip.
  const { code, errors } = await minify(name, outputFiles[0].text, {
    compress: { target: "safari15" },
    codegen: { asciiOnly: true },
  });
  if (errors.length > 0) throw new Error(`Oxc could not minify ${name}: ${errors[0].message}`);
  mkdirSync(join(root, "dist"), { recursive: true });
  writeFileSync(join(root, "dist", name), code);
}

export function buildStandalone() {
  return Promise.all([
    buildScript("standalone.js", {
      entryPoints: ["www/entries/standalone.ts"],
      inject: ["table-worker-start"],
      plugins: [tableWorkerPlugin, createSharedBinaryPlugin("algorithm", "engine")],
    }),
    buildScript("standalone-models.js", { entryPoints: ["www/entries/standalone-models.ts"] }),
  ]);
}
