import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { renderSVG } from "sliding-window-lab/render";
import { root } from "../../scripts/run.js";

const directory = mkdtempSync(join(tmpdir(), "render-"));
after(() => rmSync(directory, { recursive: true }));

const QUERY = "SELECT sum(v) AS total FROM s [ROWS 3]";
mkdirSync(join(directory, "course"));
// Large enough that a browser would parse it in a Worker.
writeFileSync(
  join(directory, "course", "my data.csv"),
  `t,v\n${Array.from({ length: 12_000 }, (_, index) => `${index},${index}`).join("\n")}`,
);
writeFileSync(
  join(directory, "course", "notes.md"),
  `\ufeffWhen a <b, write \`<sliding-window id="ring">\`.

~~~html
<sliding-window id="ring"></sliding-window>
~~~

<!-- <sliding-window id="ring"></sliding-window> -->

<div lang="zh-CN"><sliding-window id="ring" window-width="4" values="3,1,4,1,5,9" step="2"></sliding-window></div>

> <sliding-window id="sum" figure="query" src="my data.csv" step="11999"
>   query="${QUERY.replace("total", "&#116;otal")}"></sliding-window>

<sliding-window id="bad-query" figure="query"
  query="SELECT FROM"></sliding-window>

<sliding-window id="bad-src" figure="query"
  src="absent.csv"></sliding-window>
`.replaceAll("\n", "\r\n"),
);

const render = (...args) =>
  promisify(execFile)(process.execPath, [join(root, "dist/cli.js"), "render", "course/notes.md", ...args], {
    cwd: directory,
  });
const readOutput = (path) => readFileSync(join(directory, path), "utf8");

test("render writes a file for each step, in the language of the tag's ancestor", async () => {
  await render("--id", "ring", "--steps", "0,5-", "--output", "svg/ring-{step}.svg");
  assert.deepEqual(readdirSync(join(directory, "svg")), ["ring-0.svg", "ring-5.svg", "ring-6.svg"]);
  const expected = await renderSVG({ "window-width": 4, values: "3,1,4,1,5,9" }, { step: 5, lang: "zh" });
  assert.ok(readOutput("svg/ring-5.svg").endsWith(expected));
});

test("render draws the tag's step, and reads src relative to the file", async () => {
  await render("--id", "sum", "--output", "sum.svg");
  assert.match(readOutput("sum.svg"), new RegExp(`total = ${11_996 + 11_997 + 11_998}`));
});

test("a failure names the file, the line and the attribute, and writes nothing", async () => {
  mkdirSync(join(directory, "failed", "1.svg"), { recursive: true });
  const cases = [
    [["--id", "bad-query"], /^course\/notes\.md:15: attribute query: /],
    [["--id", "bad-src"], /^course\/notes\.md:18: attribute src: .*"absent\.csv"/],
    [["--id", "ring", "--steps", "0-7"], /^course\/notes\.md:9: --steps must be from 0 to 6/],
    [["--id", "ring", "--steps", "0-2"], /^failed\/1\.svg: cannot write the file: it is a directory/],
    [[], /there are 4 <sliding-window> tags; choose one with --id\n {2}line 9: ring\n/],
  ];
  for (const [args, stderr] of cases) {
    await assert.rejects(render(...args, "--output", "failed/{step}.svg"), { code: 1, stderr });
  }
  assert.deepEqual(readdirSync(join(directory, "failed")), ["1.svg"]);
});
