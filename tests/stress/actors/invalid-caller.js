import { CircularWindow, Engine, Rolling, rolling, VectorWindow } from "sliding-window-lab";
import { parseTable } from "sliding-window-lab/table";
import { assertValidationError, generateArbitraryValue } from "./invalid-values.js";

const ROLLING_OPTION_NAMES = ["rows", "range", "aggregate", "p", "minCount", "closed", "times", "keys", "out"];
const KEYS = [
  "t",
  "value",
  "time",
  "slack",
  "closed",
  "origin",
  "model",
  "memoryLimit",
  "delimiter",
  "decimal",
  "dayFirst",
];

function listMembers(object) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return [];
  return [...Reflect.ownKeys(prototype).filter((key) => key !== "constructor"), ...listMembers(prototype)];
}

/** Calls random members with arbitrary arguments. Each call must return or throw a validation error. */
export function createInvalidCaller(random) {
  const engine = new Engine();
  const objects = [engine, engine, engine, engine.query("SELECT * FROM s [ROWS 2]"), new VectorWindow(3)];
  objects.push(new Rolling({ range: "5m", aggregate: "median" }));
  const generateArgument = () => generateArbitraryValue(random, KEYS);
  const generateOptions = () => ({
    aggregate: "sum",
    ...random.pick([{ rows: 2 }, { range: 2 }]),
    [random.pick(ROLLING_OPTION_NAMES)]: generateArgument(),
    ...(random.chance(0.3) && { times: generateArgument() }),
  });
  const callMember = () => {
    const object = random.pick(objects);
    const key = random.pick(listMembers(object));
    if (/dispose/.test(String(key)) && random.chance(0.8)) return;
    const member = object[key];
    return (
      typeof member === "function" &&
      member.call(object, random.chance(0.3) ? "s" : generateArgument(), generateArgument())
    );
  };
  const actions = [
    ...Array(6).fill(callMember),
    () => engine.push("s", { t: generateArgument(), value: generateArgument() }),
    () => engine.query("SELECT count(*) FROM s [RANGE 4 SLIDE 2]", { origin: generateArgument() }),
    () => new (random.pick([CircularWindow, VectorWindow, Engine, Rolling]))(generateArgument()),
    () => new Rolling(generateOptions()),
    () => rolling(random.chance(0.7) ? [1, 2, 3] : generateArgument(), generateOptions()),
    () => parseTable(random.chance(0.7) ? "a;b\n1,5;2" : generateArgument(), generateArgument()),
  ];
  return {
    act() {
      try {
        const result = random.pick(actions)();
        if (result?.dispose) objects.push(result);
      } catch (error) {
        assertValidationError(error);
      }
    },
    finish() {
      for (const object of objects) object.dispose();
    },
  };
}
