import assert from "node:assert/strict";
import { test } from "node:test";
import { bundleExports, readProjectFile, SIZES } from "../support/sizes.js";

for (const { name, limit, measure } of SIZES) {
  test(`${name} is at most ${limit} bytes gzipped`, async () => {
    const size = await measure();
    assert.ok(size <= limit, `${size} bytes`);
  });
}

test("ready and memoryUsage cover the binaries that a bundle holds", async () => {
  async function measureReservedBytes(names) {
    const library = await import(
      `data:text/javascript,${encodeURIComponent(await bundleExports(`ready, memoryUsage, ${names}`))}`
    );
    assert.deepEqual(library.memoryUsage(), { live: 0, reserved: 0 });
    await library.ready();
    return library.memoryUsage().reserved;
  }
  const [storage, rolling] = [await measureReservedBytes("CircularWindow"), await measureReservedBytes("rolling")];
  assert.ok(storage > 0 && rolling > 0);
  assert.equal(await measureReservedBytes("CircularWindow, rolling"), storage + rolling);
});

for (const script of ["standalone.js", "standalone-models.js"]) {
  test(`${script} is ASCII, so a page's encoding cannot change it`, () => {
    assert.equal(/.{0,20}\P{ASCII}/u.exec(readProjectFile(`dist/${script}`).toString())?.[0], undefined);
  });
}
