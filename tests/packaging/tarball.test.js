import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { inflateRawSync } from "node:zlib";
import { publint } from "publint";
import { importSource } from "../../scripts/import-source.js";
import { root } from "../../scripts/run.js";
import { listImportedFiles } from "../support/imported-files.js";
import { createProject, packTarball, runCommand } from "./project.js";

const { decompressLzma } = await importSource("www/lib/lzma.ts");
const tarball = packTarball();
const projectDirectory = createProject([tarball]);
const packageDirectory = join(projectDirectory, "node_modules", "sliding-window-lab");

async function readImportedSources(entry) {
  return (await listImportedFiles(projectDirectory, entry)).map((file) =>
    readFileSync(join(projectDirectory, file), "utf8"),
  );
}

test("publint reports no problems", async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer }, strict: true });
  // publint misdetects the string "global.IS_PAPA_WORKER" in Papa Parse as CommonJS.
  const isFalsePositive = ({ code, args }) =>
    code === "FILE_INVALID_FORMAT" && args.actualFilePath === "./dist/standalone.js";
  assert.deepEqual(
    messages.filter((message) => !isFalsePositive(message)),
    [],
  );
});

test("the types resolve for import, require and bundlers", () => {
  const attwPath = fileURLToPath(new URL("node_modules/.bin/attw", import.meta.url));
  const report = runCommand(projectDirectory, attwPath, [tarball, "--no-definitely-typed", "--format", "ascii"]);
  assert.match(report, /No problems found/);
});

test("the library imports no DOM code", async () => {
  const sources = await readImportedSources("sliding-window-lab");
  for (const source of sources) assert.doesNotMatch(source, /\b(document\.|customElements|HTMLElement)|"lit"/);
});

test("the table reader imports no WebAssembly", async () => {
  for (const source of await readImportedSources("sliding-window-lab/table"))
    assert.doesNotMatch(source, /WebAssembly\./);
});

/** An LZMA header starts with its properties byte, 3, and then the dictionary size, 1 MiB. */
function decompressBinary(bytes) {
  return bytes[0] === 3 && bytes.readUInt32LE(1) === 2 ** 20
    ? Buffer.from(decompressLzma(bytes))
    : inflateRawSync(bytes);
}

test("no shipped file or binary contains a path of the machine that built it", () => {
  const files = readdirSync(packageDirectory, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const contents = files.map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "latin1")]);
  const binaries = contents.flatMap(([name, text]) =>
    [...text.replaceAll("\\\n", "").matchAll(/"([A-Za-z\d+/]{10000,})=*"/g)].map(([, compressedBase64]) => [
      `the binary in ${name}`,
      decompressBinary(Buffer.from(compressedBase64, "base64")).toString("latin1"),
    ]),
  );
  assert.equal(new Set(binaries.map(([, bytes]) => bytes).filter((bytes) => bytes.startsWith("\0asm"))).size, 5);
  for (const [name, text] of [...contents, ...binaries]) {
    for (const path of [resolve(root), `${homedir()}/`, ".cargo/registry"]) {
      assert.ok(!text.includes(path), `${name} holds ${path}`);
    }
  }
});

test("the tarball has every file that its README links to, and no declaration files of the site", () => {
  const readme = readFileSync(join(packageDirectory, "README.md"), "utf8");
  const links = [...readme.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) => path);
  const files = readdirSync(packageDirectory, { recursive: true });
  assert.ok(links.length > 5);
  assert.deepEqual(
    links.filter((path) => !files.includes(path)),
    [],
  );
  assert.deepEqual(
    files.filter((path) => /types\/site/.test(path)),
    [],
  );
});

test("the licences of bundled libraries and linked crates are shipped", () => {
  const notices = readFileSync(join(packageDirectory, "dist", "licences.txt"), "utf8");
  for (const name of ["papaparse", "lit", "gifenc", "talc"]) assert.match(notices, RegExp(`== ${name} ==\\s+\\w`));
});
