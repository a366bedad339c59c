// Questions on which sessions the next tuples close.

import { cumsum, max, range } from "d3-array";
import { quoteName } from "../../../lib/language/index.js";
import { createScenarios, type ExerciseInput, hasData, listSteps } from "../input.js";
import type { Messages } from "../locales/en.js";
import { createDiagnoser, getFieldLabels, type PredictionQuestion } from "../question.js";
import { pickPreferred, pickRandom, type RandomInt, shuffle } from "../random.js";
import { createStream, Scenario } from "../scenario.js";

const ARRIVAL_COUNT = 5;

/** A visitor's page views. One pause equals the session gap, and one or two are longer. */
function createVisitsScenario(randomInt: RandomInt): Scenario {
  const gap = randomInt(2, 4);
  const pauses = [gap, ...shuffle(randomInt, [1, gap - 1, randomInt(0, 2) ? gap + 1 : 1])];
  pauses.splice(randomInt(2, 4), 0, gap + randomInt(1, 2));
  const t = [...cumsum([1, 1, gap + 2, randomInt(1, gap - 1), ...pauses])];
  const page = t.map(() => pickRandom(randomInt, ["home", "shop", "cart", "help"]));
  return new Scenario({
    streams: [createStream("views", { t, page })],
    queries: [{ text: `SELECT count(*) FROM views [SESSION ${gap}]` }],
  });
}

/** A scenario on the same stream whose query reports the size of each session, with the given `gap`. */
function createSizeScenario(scenario: Scenario, gap = scenario.getWindowLength("width")): Scenario {
  const { stream, partitionBy } = scenario.window;
  const keys = partitionBy.length > 0 ? `PARTITION BY ${partitionBy.map(quoteName).join(", ")} ` : "";
  return scenario.withQuery(`SELECT count(*) AS size FROM ${quoteName(stream)} [${keys}SESSION ${gap}]`);
}

/** The number of sessions that the next arrivals from `step` close, and the size of the largest. */
function summarizeClosedSessions(sizeScenario: Scenario, step: number): number[] {
  const reports = sizeScenario.arrivalResults.slice(step, step + ARRIVAL_COUNT).flatMap(({ reports }) => reports);
  return [reports.length, max(reports, ({ rows }) => rows[0]?.size as number) ?? 0];
}

export function generateSessionQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const isCustom = hasData(exerciseInput);
  const scenarios = isCustom
    ? createScenarios(exerciseInput, ({ buildQuery, formatDuration }) => [
        formatDuration && buildQuery("sum", `SESSION ${formatDuration(1)}`),
      ])
    : [createVisitsScenario(randomInt)];
  const steps = scenarios
    .filter(({ window }) => window.kind === "session")
    .flatMap((scenario) => {
      const sizeScenario = createSizeScenario(scenario);
      return listSteps([scenario], () => true).map(({ step }) => ({
        scenario,
        step,
        answer: summarizeClosedSessions(sizeScenario, step),
      }));
    })
    .filter(({ step, answer }) => step > 0 && answer[0]);
  const hasEnoughArrivals = ({ scenario, step }: (typeof steps)[number]) =>
    scenario.timeline.length - step >= ARRIVAL_COUNT;
  const selectedStep = isCustom
    ? pickPreferred(randomInt, steps, hasEnoughArrivals)
    : steps.findLast(hasEnoughArrivals);
  if (!selectedStep) return undefined;
  const { scenario, step, answer } = selectedStep;
  const [count = 0, maxSize = 0] = answer;
  const tuples = range(step, Math.min(step + ARRIVAL_COUNT, scenario.timeline.length));
  const formatKeys = (tuple: number) =>
    scenario.window.partitionBy.map((column) => scenario.formatCell(tuple, column)).join(", ");
  const describeArrival = (tuple: number) =>
    scenario.formatTupleTime(tuple) + (formatKeys(tuple) && ` (${formatKeys(tuple)})`);
  const arrivals = tuples.map(describeArrival);
  // The figure draws the open sessions on an axis, from which exact times cannot be read.
  const openTimes = isCustom ? scenario.getWindowTuples(step).map(describeArrival) : [];
  const createShorterGapScenario = () => createSizeScenario(scenario, scenario.getWindowLength("width") * (1 - 1e-6));
  return {
    ...scenario.createFigureState(step, ["windows"], tuples.length),
    story: isCustom ? undefined : "views",
    notes: [
      ...scenario.describeTimeUnit(),
      ...(isCustom ? [(messages: Messages) => messages.openSessions(openTimes)] : []),
    ],
    prompt: (messages) => messages.session(scenario.windowText, arrivals),
    fields: getFieldLabels("sessions", "largest"),
    answer,
    diagnose: (guess) =>
      createDiagnoser(
        { sessionEdge: summarizeClosedSessions(createShorterGapScenario(), step), sessionOpen: [count + 1, maxSize] },
        ([sessions]) => (sessions === count ? "sessionSize" : "sessionGap"),
      )(guess),
  };
}
