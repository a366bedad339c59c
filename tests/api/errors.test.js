import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CircularWindow } from "sliding-window-lab";
import { importSource } from "../../scripts/import-source.js";
import { root } from "../../scripts/run.js";

const { formatError } = await importSource("www/i18n/errors.ts");

function listFiles(directory, extension) {
  const files = readdirSync(join(root, directory), { recursive: true });
  return files.filter((file) => file.endsWith(extension)).map((file) => `${directory}/${file}`);
}

test("an error has a code and plain details, which each locale formats", () => {
  assert.throws(
    () => new CircularWindow(2.5),
    (error) => {
      assert.equal(error.code, "whole-number");
      assert.deepEqual(error.details, { name: "width", low: 1, high: 2 ** 24, value: 2.5 });
      assert.equal(formatError(error, "en"), "width must be a whole number from 1 to 16777216, got 2.5");
      assert.equal(formatError(error, "zh"), "width 必须是 1 到 16777216 之间的整数，实际为 2.5");
      return true;
    },
  );
});

test("every code that Rust returns has a Chinese message", async () => {
  const modules = await Promise.all(listFiles("www/i18n/errors", ".ts").map(importSource));
  const translatedCodes = modules.flatMap(Object.values).flatMap(Object.keys);
  const sources = listFiles("src", ".rs").map((file) => readFileSync(join(root, file), "utf8"));
  const codes = sources.join("").match(/(?<=error!\(\s*\w+(?: \{[^}]*\})?,\s*")[\w-]+/g);
  assert.ok(codes.length > 30);
  assert.deepEqual(
    codes.filter((code) => !translatedCodes.includes(code)),
    [],
  );
});
