import { fileURLToPath } from "node:url";
import { bundle } from "../../scripts/bundle.js";
import { launchChromium } from "../../tests/support/browser.js";
import { serve } from "../../www/cli/server.ts";

const benchDirectory = fileURLToPath(new URL("..", import.meta.url));
// The package exports only Node's build under this name.
const alias = {
  "@duckdb/duckdb-wasm/blocking": "./benches/node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs",
};

async function bundleContender(name) {
  const contents = `
    import { createCommands } from "./measure.js";
    import * as contender from "./contenders/${name}.js";
    globalThis.commands = createCommands(contender);`;
  const { outputFiles } = await bundle({
    stdin: { contents, resolveDir: benchDirectory },
    alias,
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].text;
}

/** Chromium gives each context a renderer process of its own. */
export async function openChromium() {
  const browser = await launchChromium();
  const { server, url } = await serve(benchDirectory);
  return {
    name: "Chromium",
    version: browser.version(),
    async start(name) {
      const page = await browser.newPage();
      await page.goto(`${url}hosts/blank.html`);
      await page.addScriptTag({ content: await bundleContender(name) });
      return {
        sendCommand: (command, task) =>
          page.evaluate(
            ([command, task]) => globalThis.commands[command](task),
            [command, { ...task, modules: `${url}node_modules` }],
          ),
        stop: () => page.close(),
      };
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
