// The code figure's tracer and judge, without the sandbox that runs them in a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Rolling } from "sliding-window-lab";
import { bundle } from "../../scripts/bundle.js";
import { ALTERNATIVES, MISTAKES, SOLUTIONS } from "../support/code-solutions.js";

const contents = ["challenges", "judge", "protocol", "reference", "tracer"]
  .map((name) => `export * from "./${name}.js";`)
  .join("");
const options = { stdin: { contents, resolveDir: "www/figures/code" }, platform: "node", format: "esm", write: false };
const source = `${(await bundle(options)).outputFiles[0].text}\n//# sourceURL=judge.js`;
const { CHALLENGES, judgeCode, listExpectations, parseReply, traceCases } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);

function judge(challenge, code) {
  const studentConsole = {};
  const studentFunction = new Function("console", `${code}\nreturn ${CHALLENGES[challenge].functionName}`)(
    studentConsole,
  );
  return judgeCode(challenge, async (request) =>
    parseReply(JSON.stringify(traceCases(studentFunction, request, () => 0, studentConsole)), request),
  );
}

for (const [index, [challenge, code]] of [...Object.entries(SOLUTIONS), ...ALTERNATIVES].entries()) {
  test(`right solution ${index} passes ${challenge}`, async () => {
    assert.equal((await judge(challenge, code)).failure, null);
  });
}

for (const [hint, [challenge, code, failureCode, width, inputLength]] of Object.entries(MISTAKES)) {
  test(`the mistake ${hint} gets its hint, on the shortest input`, async () => {
    const { failure } = await judge(challenge, code);
    assert.deepEqual(
      [failure.hint, failure.code, failure.input?.width, failure.input?.values.length],
      [hint, failureCode, width, inputLength],
    );
  });
}

test("a global array that keeps the values of earlier tests gets the hint outside-state", async () => {
  const code = `const items = [];
    function push(state, value) {
      if (items.push(value) > state.width) items.shift();
      return Math.max(...items);
    }`;
  assert.equal((await judge("window-max", code)).failure.hint, "outside-state");
});

test("a mask in place of the remainder fails at an odd width, and a bug at one width is found", async () => {
  const replaceRemainder = (text) => judge("ring-push", SOLUTIONS["ring-push"].replace("% storage.width", text));
  assert.equal((await replaceRemainder("& (storage.width - 1)")).failure.input.width, 3);
  assert.equal((await replaceRemainder("% Math.max(2, storage.width)")).failure.input.width, 1);
  assert.equal((await replaceRemainder("% Math.min(100, storage.width)")).failure.input.width, 128);
});

test("the vector's moves equal the model's at every width, and each read and write is a frame", async () => {
  const { costSamples, frames } = await judge("vector-push", SOLUTIONS["vector-push"]);
  for (const { size, costs } of costSamples) assert.deepEqual(costs, [size - 1, size - 1, 0]);
  assert.equal(
    frames
      .filter(({ call }) => call === 4)
      .map(({ operation, key }) => `${operation} ${key}`)
      .join(),
    "read 1,move 0,read 2,move 1,read 3,move 2,write 3,assign length,assign head,return ",
  );
});

test("a rescan only when the maximum leaves is too slow", async () => {
  const code = `function push(state, value) {
    const values = (state.values ??= []);
    values.push(value);
    if (values.length > state.width && values.shift() === state.max) state.max = Math.max(...values);
    return (state.max = Math.max(state.max ?? value, value));
  }`;
  assert.equal((await judge("window-max", code)).failure.code, "too-slow");
});

test("a segment tree, whose cost is logarithmic, is too slow", async () => {
  const code = `function push(state, value) {
    const { width } = state;
    state.tree ??= new Array(2 * width).fill(-Infinity);
    state.count = (state.count ?? 0) + 1;
    const { tree } = state;
    let node = width + (state.count % width);
    tree[node] = value;
    while ((node >>= 1)) tree[node] = Math.max(tree[2 * node], tree[2 * node + 1]);
    return tree[1];
  }`;
  assert.equal((await judge("window-max", code)).failure.code, "too-slow");
});

test("an exception, a loop over the storage and console.log are traced", async () => {
  const { failure, frames } = await judge(
    "ring-push",
    'function push(s) { console.log("at", s.slots); s.slot[0] = 1; }',
  );
  assert.match(failure.message, /^TypeError/);
  assert.deepEqual([failure.code, frames[0].value], ["exception", "at [null,null,null,null]"]);
  assert.equal(
    (await judge("ring-push", "function push(s) { while (s.width) s.slots.push(0); }")).failure.code,
    "timeout",
  );
});

test("the expected maxima are those of Rolling", () => {
  for (const testCase of CHALLENGES["window-max"].listTests()) {
    using rolling = new Rolling({ rows: testCase.width, aggregate: "max" });
    const expected = testCase.values.map((value) => ({ result: rolling.push(value) }));
    assert.deepEqual(listExpectations("window-max", testCase), expected);
  }
});

test("a malformed reply is rejected, and its fields are bounded", () => {
  const request = { cases: [{ args: [1] }] };
  const frame = { operation: "return", call: 0, slots: [], fields: [] };
  const parse = (traces) => parseReply(JSON.stringify(traces), request);
  const replies = [
    null,
    [],
    [[]],
    [[frame, frame]],
    [[{ ...frame, call: 1 }]],
    [[{ ...frame, operation: "x" }]],
    [[{ ...frame, slots: Array(3000) }]],
  ];
  for (const reply of replies) assert.throws(() => parse(reply), TypeError);
  const [[parsed]] = parse([[{ ...frame, value: "x".repeat(999), head: { strings: [] }, moves: -1, extra: 1 }]]);
  assert.deepEqual([parsed.value.length, parsed.head, parsed.moves, parsed.extra], [200, "", 0, undefined]);
});
