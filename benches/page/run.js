// npm run bench:page: measures the figures, the lesson and the playground in Chromium. A whole run writes results.md.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { run } from "../../scripts/run.js";
import { hardware } from "../document.js";
import { formatNumber, renderTable } from "../report.js";

const METHOD = `\`npm run bench:page\` writes this file. With \`-- --only frames\` it prints one part and writes nothing; the parts
are size, frames, load, seek, race, idle, memory, live and import. \`--skip-build\` uses the last build.

"Slowed" is Chromium's CPU throttling at four times. A frame is the 95th percentile of 300 frames in which something moved.
Main-thread time a frame is the thread's CPU time over the same run, pauses between steps included, divided by 300. A seek
is the 95th percentile of 100, each timed until the new picture is laid out. Sizes are gzip at level 9. A figure in bold misses its
target.

Chromium runs without a GPU, so its drawing, its throttling thread and any Worker compete with the page for the cores.`;

const { values: flags } = parseArgs({ options: { only: { type: "string" }, "skip-build": { type: "boolean" } } });
if (!flags["skip-build"]) run("node scripts/build.js");

// These need the build. Each export is a measurement, which yields [name, value, unit, limit, note].
const { browser } = await import("./harness.js");
const modules = await Promise.all(
  ["size", "lesson", "models", "query", "live", "import"].map((name) => import(`./${name}.js`)),
);

const rows = [];
try {
  for (const [id, measure] of modules.flatMap(Object.entries)) {
    if (flags.only && !flags.only.split(",").some((part) => id.toLowerCase().includes(part))) continue;
    for await (const [name, value, unit, limit, note = ""] of measure()) {
      const result = `${formatNumber(value)} ${unit}`;
      rows.push([name, value > limit ? `**${result}**` : result, limit === undefined ? "" : `${limit} ${unit}`, note]);
      console.log(rows.at(-1).join("  |  "));
    }
    for (const context of browser.contexts()) await context.close();
  }
} finally {
  await browser.close();
}
if (!flags.only) {
  const results = renderTable(["What", "Measured", "Target", "Note"], rows);
  const parts = ["# The page, measured", `Chromium ${browser.version()}; ${hardware}.`, results, METHOD];
  writeFileSync(new URL("results.md", import.meta.url), `${parts.join("\n\n")}\n`);
}
