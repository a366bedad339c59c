// Questions on the next report of a periodic window.

import type { Closed } from "../../../lib/time.js";
import { createScenarios, type ExerciseInput, hasData, listSteps } from "../input.js";
import { createDiagnoser, getFieldLabels, type PredictionQuestion } from "../question.js";
import { pickPreferred, type RandomInt } from "../random.js";
import { MAX_CHOICES, type Scenario } from "../scenario.js";
import { getResultCells, getResultValues } from "./cells.js";
import { createLetteredScenario, sampleTimestamps } from "./letters.js";

const MAX_FIELDS = 4;

function computeAnswer(scenario: Scenario, step: number): Pick<PredictionQuestion, "answer" | "diagnose"> {
  const getValuesAfter = (variant: Scenario, tuple = step) =>
    getResultValues(variant, variant.getResultAfter(tuple).rows);
  const evaluateWithWindow = (window: string, closed?: Closed) => getValuesAfter(scenario.withWindow(window, closed));
  const { window, windowText, timeline, query } = scenario;
  const [size, slide] = [scenario.getWindowLength("width"), scenario.getWindowLength("slide")];
  const reportDelay = timeline.getTime(step) - Number(scenario.getResultAfter(step).reports[0]?.time);
  const getTimeMistakes = () => ({
    afterReport: evaluateWithWindow(`RANGE ${size + reportDelay}`),
    continuous: evaluateWithWindow(`RANGE ${size}`),
    ...(window.kind === "tumble" ? { openNewEdge: evaluateWithWindow(`RANGE ${size} SLIDE ${size}`, "both") } : {}),
    ...(window.kind === "range" &&
      (query.closed ?? "both") === "both" && {
        closedEdge: evaluateWithWindow(windowText, "right"),
        closedNewEdge: evaluateWithWindow(windowText, "left"),
      }),
    slideIsNotRange: evaluateWithWindow(`RANGE ${slide} SLIDE ${slide}`, "right"),
  });
  const isTimeBased = window.kind !== "rows" && window.width;
  return {
    answer: getValuesAfter(scenario),
    diagnose: (guess) =>
      createDiagnoser({ ...(isTimeBased && getTimeMistakes()), lastReport: getValuesAfter(scenario, step - 1) }, () =>
        isTimeBased ? "due" : "recount",
      )(guess),
  };
}

function generateLetteredQuestion(randomInt: RandomInt): PredictionQuestion {
  const slide = randomInt(3, 4);
  const [size, reportTime] = [slide + randomInt(1, 2), slide === 3 ? 9 : 8];
  const now = reportTime + randomInt(1, 2);
  const times = [
    ...sampleTimestamps(randomInt, reportTime, [1, reportTime - size, reportTime - slide + 1, reportTime]),
    now,
  ];
  const query = `SELECT sum(value) FROM s [RANGE ${size} SLIDE ${slide}]`;
  const { scenario, step, figureState } = createLetteredScenario(randomInt, times, { query, value: "value" });
  return {
    ...figureState,
    ...computeAnswer(scenario, step),
    prompt: (messages) => messages.periodic(scenario.windowText, now),
    fields: getFieldLabels("sum"),
  };
}

export function generatePeriodicQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  if (!hasData(exerciseInput)) return generateLetteredQuestion(randomInt);
  const scenarios = createScenarios(exerciseInput, ({ buildQuery, formatDuration }) =>
    [2, 3].map((n) => formatDuration && buildQuery("sum", `RANGE ${formatDuration(n + 1)} SLIDE ${formatDuration(n)}`)),
  );
  const steps = listSteps(scenarios, ({ description, window }) => description.windows.length === 1 && window.slide)
    .filter(({ scenario, step }) => scenario.getWindowTuples(step).length <= MAX_CHOICES)
    .map(({ scenario, step }) => ({
      scenario,
      step,
      cells: getResultCells(scenario, scenario.getResultAfter(step).rows),
    }))
    .filter(
      ({ scenario, step, cells }) =>
        scenario.getResultAfter(step).reports.length === 1 && cells.length > 0 && cells.length <= MAX_FIELDS,
    );
  const selectedStep = pickPreferred(randomInt, steps, ({ step }) => step >= 4);
  if (!selectedStep) return undefined;
  const { scenario, step, cells } = selectedStep;
  const { kind, closed } = scenario.window;
  const closedEdges = kind === "range" ? (scenario.query.closed ?? closed) : closed;
  return {
    ...scenario.createFigureState(step, ["query", "stream"]),
    ...computeAnswer(scenario, step),
    prompt: (messages) =>
      messages.joinSentences(messages.nextReport(scenario.describe(step)), closedEdges && messages.edges[closedEdges]),
    recap: scenario.describeRecentTuples(step),
    notes: [...scenario.describeTimeUnit(), ...scenario.describeSchedule(step)],
    fields: cells.map(({ name }) => name),
  };
}
