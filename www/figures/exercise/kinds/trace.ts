// Questions on the result after each of the next few arrivals.

import { range } from "d3-array";
import { createScenarios, type ExerciseInput, hasData, listSteps } from "../input.js";
import { formatExactNumber, type LocalizedString } from "../labels.js";
import { createDiagnoser, dropRoundingError, type Hint, matchesAnswer, type PredictionQuestion } from "../question.js";
import { generateTimestamps, pickPreferred, pickRoundRobin, type RandomInt } from "../random.js";
import { createStream, MAX_CHOICES, Scenario } from "../scenario.js";
import { createFigureState, withTrace } from "./algorithm.js";
import { getResultValues } from "./cells.js";

const ARRIVAL_COUNT = 3;

/** Returns a function that gives the hint for the first incorrect value of a guess. */
function createTraceDiagnoser(answer: number[]): (guess: number[]) => Hint {
  const hints = ["traceFirst", "traceSecond", "traceThird"] as const;
  return (guess) =>
    hints.find((_, index) => !matchesAnswer(answer.slice(0, index + 1), guess.slice(0, index + 1))) ?? "traceFirst";
}

function createFieldLabels(labels: string[]): LocalizedString[] {
  return labels.map((label) => (messages) => messages.after(label));
}

function generateAlgorithmTraceQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
  round: number,
): PredictionQuestion | undefined {
  return withTrace(
    randomInt,
    exerciseInput,
    round,
    ["deque", "two-stacks", "two-heaps"],
    (algorithmTrace, isCustom) => {
      const step = pickPreferred(
        randomInt,
        range(1, algorithmTrace.values.length - ARRIVAL_COUNT + 1),
        (step) => step >= algorithmTrace.width,
      );
      if (step === undefined) return undefined;
      const tuples = range(step, step + ARRIVAL_COUNT);
      const labels = tuples.map((tuple) => formatExactNumber(algorithmTrace.values.get(tuple) as number));
      const magnitude = Math.max(...algorithmTrace.values.slice().map(Math.abs));
      const answer = tuples.map((tuple) => dropRoundingError(algorithmTrace.getResult(tuple + 1) as number, magnitude));
      return {
        ...createFigureState(algorithmTrace, step, ARRIVAL_COUNT),
        story: isCustom ? undefined : algorithmTrace.algorithm,
        prompt: (messages) => messages.trace(labels, messages.results[algorithmTrace.algorithm]),
        fields: createFieldLabels(labels),
        answer,
        diagnose: createTraceDiagnoser(answer),
      };
    },
  );
}

function createDefaultScenario(randomInt: RandomInt, round: number) {
  const t = generateTimestamps(randomInt, 9, 1, 3);
  const [story, stream, text] = pickRoundRobin(round, [
    [
      "thermometer",
      createStream("thermometer", { t, celsius: t.map((_, index) => 27 - index + randomInt(-4, 2)) }),
      `SELECT max(celsius) FROM thermometer [RANGE ${randomInt(3, 5)}]`,
    ],
    [
      "traffic",
      createStream("traffic", { t, kb: t.map(() => randomInt(1, 12)) }),
      `SELECT sum(kb) FROM traffic [RANGE ${randomInt(3, 5)}]`,
    ],
    [
      "calls",
      createStream("calls", { t, minutes: t.map(() => randomInt(1, 9)) }),
      `SELECT count(*) FROM calls [ROWS ${randomInt(3, 4)}] WHERE minutes > 4`,
    ],
  ] as const);
  return { story, scenario: new Scenario({ streams: [stream], queries: [{ text }] }) };
}

/** The result after each of the next arrivals from `step`, or an empty array if any result is not a single number. */
function getResults(scenario: Scenario, step: number): number[] {
  const results = range(step, step + ARRIVAL_COUNT).map((tuple) =>
    getResultValues(scenario, scenario.getResultAfter(tuple).rows),
  );
  return results.every(({ length }) => length === 1) ? results.flat() : [];
}

export function generateTraceQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
  round: number,
): PredictionQuestion | undefined {
  const { algorithm, input, values, width } = exerciseInput;
  if (algorithm || (width && !input && !values)) return generateAlgorithmTraceQuestion(randomInt, exerciseInput, round);
  const defaultSetup = hasData(exerciseInput) ? undefined : createDefaultScenario(randomInt, round);
  const scenarios = defaultSetup
    ? [defaultSetup.scenario]
    : createScenarios(exerciseInput, ({ buildQuery, formatDuration, width }) =>
        ["max", "sum"].map((aggregate) =>
          buildQuery(aggregate, formatDuration && !width ? `RANGE ${formatDuration(3)}` : `ROWS ${width ?? 3}`),
        ),
      );
  const steps = listSteps(scenarios, ({ window }) => window.kind !== "session")
    .map(({ scenario, step }) => ({ scenario, step, answer: getResults(scenario, step) }))
    .filter(({ scenario, step, answer }) => answer.length > 0 && scenario.getWindowTuples(step).length <= MAX_CHOICES);
  const selectedStep = pickPreferred(randomInt, steps, ({ step, answer }) => step >= 4 && new Set(answer).size > 1);
  if (!selectedStep) return undefined;
  const { scenario, step, answer } = selectedStep;
  const { window, windowText, query } = scenario;
  const tuples = range(step, step + ARRIVAL_COUNT);
  const labels = tuples.map((tuple) => scenario.describeWithStream(tuple));
  const closedEdges =
    window.kind === "range" ? window.width && (query.closed ?? "both") : window.slide && window.closed;
  const getKnownMistakes = () => ({
    ...(closedEdges === "both" && { closedEdge: getResults(scenario.withWindow(windowText, "right"), step) }),
    ...(window.span && !window.slide && { neverLeaves: getResults(scenario.withWindow("ROWS UNBOUNDED"), step) }),
  });
  return {
    ...scenario.createFigureState(step, ["query", "stream"], ARRIVAL_COUNT),
    story: defaultSetup?.story,
    recap: scenario.describeRecentTuples(step, ARRIVAL_COUNT),
    notes: [...scenario.describeTimeUnit(), ...scenario.describeSchedule(step)],
    prompt: (messages) =>
      messages.joinSentences(
        messages.trace(labels, messages.results.query),
        window.slide && messages.latestReport,
        closedEdges && messages.edges[closedEdges],
      ),
    fields: createFieldLabels(labels),
    answer,
    diagnose: (guess) => createDiagnoser(getKnownMistakes(), createTraceDiagnoser(answer))(guess),
  };
}
