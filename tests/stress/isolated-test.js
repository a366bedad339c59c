import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

// Far above the duration of any case, so that only a hang reaches it.
const TIMEOUT_MS = 180_000;

/**
 * Returns a `test` function that runs each case in a child process with fresh wasm memory. A case fails if the process
 * times out, crashes or exceeds `maxMegabytes`. The child runs `file` again, with only the named case.
 */
export function createIsolatedTest(file) {
  return (name, maxMegabytes, body) => {
    if (process.env.CAPPED_CASE === name) {
      Promise.resolve(body()).then(() => console.log(process.resourceUsage().maxRSS / 1024));
    }
    if (process.env.CAPPED_CASE) return;
    test(name, () => {
      const flags = ["--expose-gc", `--max-old-space-size=${maxMegabytes}`, fileURLToPath(file)];
      const options = { env: { ...process.env, CAPPED_CASE: name }, encoding: "utf8", timeout: TIMEOUT_MS };
      const { status, signal, stdout, stderr } = spawnSync(process.execPath, flags, options);
      assert.equal(status, 0, `${signal ?? ""} ${stderr}`);
      assert.ok(Number.parseFloat(stdout) <= maxMegabytes, `it took ${stdout.trim()} MB`);
    });
  };
}
