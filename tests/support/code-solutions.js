// Solutions to the code figure's challenges, right and wrong.

const definePush = (...lines) => `function push(storage, value) {\n  ${lines.join("\n  ")}\n}`;
const defineGet = (slot) => `function get({ slots, width, head, length }, index) {\n  return slots[${slot}];\n}`;

const WRITE = "storage.slots[storage.head] = value;";
const ADVANCE = "storage.head = (storage.head + 1) % storage.width;";
const COUNT = "storage.length = Math.min(storage.length + 1, storage.width);";

const defineVector = (shift) =>
  definePush(
    "const { slots, width } = storage;",
    "if (storage.length === width) {",
    `  ${shift}`,
    "}",
    WRITE,
    COUNT,
    "storage.head = Math.min(storage.length, width - 1);",
  );

const defineQueue = (newWidth, sourceSlot) =>
  definePush(
    "const { slots, width, head } = storage;",
    "if (storage.length === width) {",
    `  storage.width = ${newWidth};`,
    "  storage.slots = new Array(storage.width);",
    `  for (let i = 0; i < width; i++) storage.slots[i] = slots[${sourceSlot}];`,
    "  storage.head = width;",
    "}",
    WRITE,
    ADVANCE,
    "storage.length++;",
  );

const defineDeque = (expire) => `function push(state, value) {
  state.deque ??= [];
  state.count = (state.count ?? 0) + 1;
  const { deque, count, width } = state;
  while (deque.length && deque.at(-1).value <= value) deque.pop();
  deque.push({ value, count });
  ${expire}
  return deque[0].value;
}`;

const SLIDE = "(state.values ??= []).push(value); if (state.values.length > state.width) state.values.shift();";

export const SOLUTIONS = {
  "vector-push": defineVector("for (let i = 1; i < width; i++) slots[i - 1] = slots[i];"),
  "ring-push": definePush(WRITE, ADVANCE, COUNT),
  "ring-get": defineGet("(head - length + index + width) % width"),
  "queue-push": defineQueue("2 * width", "(head + i) % width"),
  "window-max": defineDeque("if (deque[0].count <= count - width) deque.shift();"),
};

/** Right answers in other styles, as `[challenge, code]`. */
export const ALTERNATIVES = [
  ["vector-push", defineVector("slots.copyWithin(0, 1);")],
  ["vector-push", defineVector("slots.shift();")],
  ["vector-push", defineVector("storage.slots = [...slots.slice(1), null];")],
  [
    "ring-push",
    `const push = (s, x) => { s.slots[s.head++] = x; s.head %= s.width; if (s.length < s.width) s.length++; };`,
  ],
  ["queue-push", defineQueue("Math.ceil(1.5 * width)", "(head + i) % width")],
  [
    "queue-push",
    `function push(s, x) {
      if (s.length === s.width) {
        const slots = [...s.slots.slice(s.head), ...s.slots.slice(0, s.head)];
        Object.assign(s, { slots, head: s.width, width: 2 * s.width });
      }
      s.slots[s.head] = x; s.head = (s.head + 1) % s.width; s.length++;
    }`,
  ],
  [
    "window-max",
    `function push(s, x) {
      if (!s.values) Object.assign(s, { values: new Float64Array(s.width), indices: new Map(), front: 0, back: 0, count: 0 });
      if (s.front < s.back && s.indices.get(s.front) <= s.count - s.width) s.indices.delete(s.front++);
      while (s.front < s.back && s.values[(s.back - 1) % s.width] <= x) s.back--;
      s.values[s.back % s.width] = x;
      s.indices.set(s.back++, s.count++);
      return s.values[s.front % s.width];
    }`,
  ],
  [
    "window-max",
    `function push(s, x) {
      s.front ??= []; s.back ??= [];
      if (s.front.length + s.back.length === s.width) {
        if (!s.front.length) while (s.back.length) s.front.push(Math.max(s.back.pop(), s.front.at(-1) ?? -Infinity));
        s.front.pop();
      }
      s.backMax = s.back.length ? Math.max(s.backMax, x) : x;
      s.back.push(x);
      return Math.max(s.backMax, s.front.at(-1) ?? -Infinity);
    }`,
  ],
];

/** Wrong answers by hint, as `[challenge, code, failure code, width, input length]`. */
export const MISTAKES = {
  "invalid-index": ["ring-push", definePush("storage.slots[storage.Head] = value;"), "mismatch", 4, 1],
  "slots-append": ["vector-push", definePush("storage.slots.push(value);"), "mismatch", 4, 1],
  "undefined-field": ["window-max", "function push(state, value) { state.items.push(value); }", "exception", 3, 1],
  "no-wrap": ["ring-push", definePush(WRITE, "storage.head++;", COUNT), "mismatch", 2, 2],
  "advance-first": ["ring-push", definePush(ADVANCE, WRITE, COUNT), "mismatch", 4, 1],
  "length-past-width": ["ring-push", definePush(WRITE, ADVANCE, "storage.length++;"), "mismatch", 2, 3],
  "no-write": ["ring-push", definePush(), "mismatch", 4, 1],
  "not-assigned": ["ring-push", definePush("let { head } = storage;", WRITE, "head++;", COUNT), "mismatch", 4, 1],
  "no-prefix": ["ring-push", definePush("slots[0] = value;"), "exception", 4, 1],
  "ring-moves": [
    "ring-push",
    definePush("storage.slots = [...storage.slots];", WRITE, ADVANCE, COUNT),
    "too-slow",
    4,
    2,
  ],
  "negative-remainder": ["ring-get", defineGet("(head - length + index) % width"), "mismatch", 2, 2],
  "from-oldest": ["ring-get", defineGet("index"), "mismatch", 2, 3],
  "shift-direction": [
    "vector-push",
    defineVector("for (let i = width - 1; i > 0; i--) slots[i] = slots[i - 1];"),
    "mismatch",
    2,
    3,
  ],
  "shift-order": [
    "vector-push",
    defineVector("for (let i = width - 1; i > 0; i--) slots[i - 1] = slots[i];"),
    "mismatch",
    3,
    4,
  ],
  "no-shift": ["vector-push", defineVector(""), "mismatch", 2, 3],
  "vector-head": ["vector-push", definePush(WRITE, ADVANCE, COUNT), "mismatch", 2, 2],
  "no-doubling": ["queue-push", definePush(WRITE, ADVANCE, "storage.length++;"), "mismatch", 2, 3],
  "no-unwrap": ["queue-push", defineQueue("2 * width", "i"), "mismatch", 2, 5],
  "slow-growth": ["queue-push", defineQueue("width + 4", "(head + i) % width"), "too-slow"],
  "no-return": ["window-max", "function push() {}", "mismatch", 3, 1],
  "not-expired": ["window-max", defineDeque(""), "mismatch", 2, 3],
  "zero-start": [
    "window-max",
    `function push(state, value) { ${SLIDE} return Math.max(0, ...state.values); }`,
    "mismatch",
    3,
    1,
  ],
  rescan: ["window-max", `function push(state, value) { ${SLIDE} return Math.max(...state.values); }`, "too-slow"],
  "outside-state": [
    "window-max",
    `let values; function push(state, value) {
      if (!state.started) [values, state.started] = [[], true];
      values.push(value);
      return Math.max(...values.slice(-state.width));
    }`,
    "too-slow",
  ],
};
