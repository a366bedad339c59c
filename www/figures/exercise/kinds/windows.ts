// Questions on which tuples a window contains. The engine computes the answer and the result of each common mistake.

import { range as count } from "d3-array";
import { createScenarios, type ExerciseInput, hasData, listSteps } from "../input.js";
import { createDiagnoser, findIndices, type PredictionQuestion } from "../question.js";
import { pickPreferred, type RandomInt } from "../random.js";
import { type FigureState, MAX_CHOICES, type Scenario } from "../scenario.js";
import { createLetteredScenario, sampleTimestamps } from "./letters.js";

interface QuestionSetup {
  scenario: Scenario;
  step: number;
  figureState: FigureState;
  /** The tuples offered as choices. */
  tuples: number[];
  choices: string[];
}

/** Picks a step of the lecturer's data with at most `MAX_CHOICES` candidate tuples, preferably one with an eviction. */
function chooseCustomSetup(
  randomInt: RandomInt,
  scenarios: Scenario[],
  isSuitable: (scenario: Scenario) => unknown,
): QuestionSetup | undefined {
  const hasSingleSlidingWindow = ({ description, window }: Scenario) =>
    description.windows.length === 1 && window.width && !window.slide;
  const steps = listSteps(scenarios, (scenario) => hasSingleSlidingWindow(scenario) && isSuitable(scenario)).flatMap(
    ({ scenario, step }) => {
      const [before = [], after = []] = [
        scenario.getResultAfter(step - 1).windowTuples[0],
        scenario.getResultAfter(step).windowTuples[0],
      ];
      const recentTuples = count(Math.max(0, step - before.length - 1), step + 1);
      const tuples = [...new Set([...before, ...after, ...recentTuples])].sort((a, b) => a - b);
      const hasEviction = before.some((tuple) => !after.includes(tuple));
      return step > 0 && after.length > 0 && tuples.length <= MAX_CHOICES
        ? { scenario, step, tuples, hasEviction }
        : [];
    },
  );
  const selectedStep = pickPreferred(randomInt, steps, ({ hasEviction }) => hasEviction);
  if (!selectedStep) return undefined;
  const { scenario, step, tuples } = selectedStep;
  const choices = tuples.map((tuple) => scenario.describe(tuple));
  return { ...selectedStep, choices, figureState: scenario.createFigureState(step, ["stream"]) };
}

function createRangeSetup(randomInt: RandomInt): QuestionSetup {
  const [size, now] = [randomInt(3, 5), randomInt(9, 11)];
  const closed = randomInt(0, 1) ? "both" : "right";
  // Include one tuple on the window's left edge and one just outside it.
  const times = [...sampleTimestamps(randomInt, now - 2, [2, now - size - 1, now - size, now - 2]), now];
  const setup = createLetteredScenario(randomInt, times, {
    query: `SELECT name FROM s [RANGE ${size}]`,
    value: "name",
    closed,
  });
  const tuples = count(times.length);
  return { ...setup, tuples, choices: tuples.map((tuple) => setup.scenario.describe(tuple)) };
}

export function generateRangeQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const getCustomScenarios = () =>
    createScenarios(exerciseInput, ({ buildQuery, formatDuration }) =>
      [2, 3, 4].map((n) => formatDuration && buildQuery("sum", `RANGE ${formatDuration(n)}`)),
    );
  const setup = hasData(exerciseInput)
    ? chooseCustomSetup(randomInt, getCustomScenarios(), ({ window }) => window.kind === "range")
    : createRangeSetup(randomInt);
  if (!setup) return undefined;
  const { scenario, step, figureState, tuples, choices } = setup;
  const {
    windowText,
    query: { closed = "both" },
  } = scenario;
  const evaluateWithWindow = (window: string, closedEdges = closed) =>
    findIndices(tuples, scenario.computeWindowTuples(window, step, closedEdges));
  const answer = evaluateWithWindow(windowText);
  const evaluateWithRows = (size: number) =>
    Number.isInteger(size) && size > 0 && size < 1000 ? evaluateWithWindow(`ROWS ${size}`) : [];
  return {
    ...figureState,
    notes: scenario.describeTimeUnit(),
    prompt: (messages) =>
      messages.range(windowText, closed, scenario.formatLabel(step), scenario.formatTupleTime(step)),
    choices,
    answer,
    diagnose: (guess) =>
      createDiagnoser(
        {
          [closed === "right" ? "openEdge" : "closedEdge"]: evaluateWithWindow(
            windowText,
            closed === "right" ? "both" : "right",
          ),
          ...(closed === "left"
            ? { openNewEdge: evaluateWithWindow(windowText, "both") }
            : { newcomer: answer.slice(0, -1) }),
          fixedCount: evaluateWithRows(scenario.getResultAfter(step - 1).windowTuples[0]?.length ?? 0),
          rangeIsNotRows: evaluateWithRows(scenario.window.width?.amount ?? 0),
        },
        () => (guess.some((index) => !answer.includes(index)) ? "expired" : "missed"),
      )(guess),
  };
}

function createPartitionSetup(randomInt: RandomInt): QuestionSetup {
  const [frequentKey, rareKey] = randomInt(0, 1) ? (["x", "y"] as const) : (["y", "x"] as const);
  // The rare key keeps an old tuple in its partition, which an unpartitioned window would have evicted.
  const rareKeyIndices = [randomInt(0, 1), 2, randomInt(3, 7)];
  const tuples = count(randomInt(7, 8));
  const keys = tuples.map((tuple) => (rareKeyIndices.includes(tuple) ? rareKey : frequentKey));
  const query = "SELECT name FROM s [PARTITION BY key ROWS 2]";
  const setup = createLetteredScenario(randomInt, count(1, tuples.length + 1), { query, value: "name", keys });
  return { ...setup, tuples, choices: tuples.map((tuple) => setup.scenario.formatLabel(tuple)) };
}

export function generatePartitionQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const getCustomScenarios = () =>
    createScenarios(exerciseInput, ({ buildQuery, key, width = 2 }) => [
      key && buildQuery("sum", `PARTITION BY ${key} ROWS ${width}`),
    ]);
  const isSuitable = ({ window }: Scenario) => window.kind === "rows" && window.partitionBy.length > 0;
  const setup = hasData(exerciseInput)
    ? chooseCustomSetup(randomInt, getCustomScenarios(), isSuitable)
    : createPartitionSetup(randomInt);
  if (!setup) return undefined;
  const { scenario, step, figureState, tuples, choices } = setup;
  const evaluateWithWindow = (window: string) => findIndices(tuples, scenario.computeWindowTuples(window, step));
  const [answer, rowCount] = [evaluateWithWindow(scenario.windowText), scenario.getWindowLength("width")];
  const formatKey = (tuple: number) =>
    scenario.window.partitionBy.map((column) => scenario.formatCell(tuple, column)).join(", ");
  const keyCount = new Set(tuples.map(formatKey)).size;
  return {
    ...figureState,
    prompt: (messages) => messages.partition(scenario.windowText, scenario.formatLabel(step), formatKey(step)),
    choices,
    answer,
    diagnose: (guess) =>
      createDiagnoser(
        {
          lastThenGrouped: evaluateWithWindow(`ROWS ${rowCount}`),
          sharedRoom: evaluateWithWindow(`ROWS ${keyCount * rowCount}`),
        },
        () =>
          !guess.includes(tuples.length - 1) ? "newcomer" : guess.length > answer.length ? "keyFull" : "otherKeys",
      )(guess),
  };
}
