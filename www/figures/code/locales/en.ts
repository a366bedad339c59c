import type { Difference } from "../compare.js";
import type { Scalar } from "../protocol.js";

export const en = {
  title: (challenge: string) => `Write it yourself: ${challenge}`,
  tasks: {
    "vector-push":
      "Write push for the vector. The oldest value is always in slot 0, and leaves when the vector is full.",
    "ring-push": "Write push for the ring. A full ring overwrites its oldest value, and nothing moves.",
    "ring-get": "Write get for the ring. Index 0 is the oldest value, and length − 1 the newest.",
    "queue-push": "Write push for a queue in a ring. Nothing may be overwritten, so a full ring doubles first.",
    "window-max": "Return the maximum of the last width values, at a cost that does not grow with width.",
  },
  comments: {
    storage: "storage has slots, width, head and length.",
    head: "head is the slot to write next.",
    queue: "The oldest value is length slots before head.",
    state: "state starts as { width }. Keep your data in it.",
    body: "Your code here",
  },
  panels: { task: "Task", editor: "Code", structure: "Yours and the model", chart: "Cost" },
  editor: "Your code",
  run: "Run",
  running: "Running…",
  help: "Ctrl or ⌘ + Enter runs. Esc leaves the editor.",
  notSaved: "This page cannot save your code. Copy it before you leave.",
  stale: "Before your last edit:",
  hint: "Hint:",
  yours: "Your code",
  notRun: "not run yet",
  returned: "returns",
  nothing: "nothing",
  idle: "Write the function and press Run. Until then, you can step through the model.",
  noTrace: "This run left no trace to show, but you can step through the model.",
  start: "Each step is one operation of your code. After each call, it is compared with the model.",
  modelOnly: (call: string) => `This is what the model does for ${call}.`,
  dequeues: "The oldest value is removed, which makes length one less. That is done for you.",
  matches: (call: string) => `${call} has finished, and agrees with the model.`,
  returns: (call: string, value: string) => `${call} returns ${value}, as the model does.`,
  fails: (call: string) => `${call} goes wrong.`,
  line: (line: number) => `Line ${line}: `,
  sentences: (parts: string[]) => parts.join(" "),
  operations: {
    read: (value: string, slot: string) => `reads ${value} from slot ${slot}.`,
    write: (value: string, slot: string) => `writes ${value} to slot ${slot}.`,
    move: (value: string, slot: string, source: Scalar) =>
      `moves ${value} ${source === null ? "" : `from slot ${source} `}to slot ${slot}.`,
    resize: (count: string) => `slots becomes an array of ${count}.`,
    log: (text: string) => `prints ${text}`,
  },
  passed: (count: number) => `Correct on all ${count} tests.`,
  input: (width: number, values: string) => `Fails at width ${width} on the input ${values}.`,
  timeout: "The code did not finish, and was stopped. Does every loop end?",
  tooSlow: "The results are right, but the cost of a call grows with the size.",
  notChecked: "The code could not be checked.",
  differences: {
    slot: (actual: string, expected: string, { slot }: Difference) =>
      `Slot ${slot} holds ${actual}, and should hold ${expected}.`,
    order: (actual: string, expected: string, { slot, index }: Difference) =>
      `By head and length, index ${index} of the queue is in slot ${slot}. That holds ${actual}, and should hold ${expected}.`,
    head: (actual: string, expected: string) => `head is ${actual}, and should be ${expected}.`,
    length: (actual: string, expected: string) => `length is ${actual}, and should be ${expected}.`,
    width: (actual: string, expected: string) => `width is ${actual}, and should be ${expected}.`,
    range: (actual: string, last: string) => `head is ${actual}, and should be a slot from 0 to ${last}.`,
    growth: (actual: string, length: string) => `width is ${actual}, which does not suit a length of ${length}.`,
    result: (actual: string, expected: string) => `It returns ${actual}, and should return ${expected}.`,
    moves: (count: string) => `The slots are right, but the count of moves is ${count}, and should be 0.`,
  },
  hints: {
    "no-wrap": "An index ran past the last slot. Wrap it round to 0 with % width.",
    "invalid-index": "An index is not an integer. Check each field's spelling, since a missing field is undefined.",
    "slots-append": "slots already has width slots, and push adds another. Assign to a slot: storage.slots[…] = value.",
    "undefined-field":
      "A field or an element is undefined. Check its spelling, and create your own before use: state.items ??= [].",
    "advance-first": "head advanced before the value was written. Write at head first, and then advance.",
    "length-past-width": "length has passed width. When the window is full, one value leaves for each that arrives.",
    "negative-remainder":
      "An index is negative. In JavaScript -1 % 4 is -1, not 3, so add width before you take the remainder.",
    "shift-direction":
      "The values move the wrong way. The oldest, in slot 0, leaves, so each value moves to a lower slot.",
    "shift-order": "The loop runs the wrong way, and overwrites a value before copying it. Start from slot 0.",
    "no-shift": "The vector is full. Move each value down one slot to free the last.",
    "vector-head": "In the vector, head is the first empty slot, and stays on the last slot once it is full.",
    "no-doubling": "The ring was full. Double both the array and width before you write.",
    "no-unwrap":
      "Doubling must unwrap the ring. Copy the values, oldest first, to slots 0, 1, 2…, and set head to length.",
    "no-write": "The value was never written. Put it in storage.slots.",
    "ring-moves": "A ring leaves each value where it was written. Change one slot, and let head travel.",
    "from-oldest": "The oldest value is length slots before head. Count index from there.",
    "no-return": "The function gives undefined. Does it return a value?",
    "not-expired": "That value has left the window. Keep each value's position, so that you know when it expires.",
    "zero-start": "All the values may be negative, so 0 is no safe start for a maximum.",
    "slow-growth": "Adding a fixed number of slots copies the queue too often. Multiply width by 2.",
    rescan:
      "A value with a larger one after it can never be the maximum again. Discard it, and the maximum is at the front.",
    "outside-state":
      "Keep the values in arrays or objects in state. Other variables carry over between tests, and their operations cannot be counted.",
    "not-assigned": "The field was never assigned. Changing a local copy does not change storage.",
    "no-prefix": "It is a field of the first parameter, so write that parameter's name and a dot before it.",
    "full-width": "This line has full-width punctuation. Switch your input method to English.",
    "no-function": "Keep the name of the function as the skeleton has it.",
    "too-long": "The code may have at most 10,000 characters.",
    blocked: "This page's Content Security Policy must allow the code figure's script and worker-src blob:.",
    interfered: "The code interfered with the test. It should only define the function.",
  },
  chart: {
    moves: "Moves per push",
    reads: "Slots read per get",
    operations: "Operations per push, worst input",
    width: "width",
    length: "length of the queue",
    rescan: "Rescan",
    deque: "Monotonic deque",
  },
};

export type Messages = typeof en;
