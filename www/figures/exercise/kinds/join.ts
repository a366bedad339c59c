// Questions on which tuples of one stream an arrival on the other stream matches.

import { range } from "d3-array";
import { createScenarios, type ExerciseInput, hasData } from "../input.js";
import { findIndices, type PredictionQuestion } from "../question.js";
import { pickPreferred, type RandomInt, shuffle } from "../random.js";
import { createStream, Scenario } from "../scenario.js";

const MAX_CANDIDATES = 8;

/** A payment, and orders of the same item outside, on the edge of and inside the window, mixed with other orders. */
function createCafeScenario(randomInt: RandomInt): Scenario {
  const [item, ...otherItems] = shuffle(randomInt, ["tea", "jam", "pie", "bun"]) as [string, string, string, string];
  const [size, now] = [randomInt(4, 6), randomInt(10, 12)];
  const edge = now - size;
  const [matchingTime, ...otherTimes] = shuffle(randomInt, range(edge + 1, now)) as [number, number, number];
  const orders = [
    { t: edge - 3, item: otherItems[0] },
    { t: edge - randomInt(1, 2), item },
    { t: edge, item: randomInt(0, 2) ? item : otherItems[1] },
    { t: matchingTime, item },
    { t: otherTimes[0], item: otherItems[0] },
    { t: otherTimes[1], item: randomInt(0, 2) ? otherItems[2] : item },
  ].sort((a, b) => a.t - b.t);
  return new Scenario({
    streams: [
      createStream("orders", { t: orders.map(({ t }) => t), item: orders.map(({ item }) => item) }),
      createStream("payments", { t: [edge - 1, now], item: [otherItems[0], item] }),
    ],
    queries: [{ text: `SELECT o.item FROM orders [RANGE ${size}] AS o, payments [NOW] AS p WHERE o.item = p.item` }],
  });
}

/** The steps whose arrival has a match, each with the latest tuples of the other stream as `candidates`. */
function findMatchingSteps(scenario: Scenario) {
  const {
    timeline,
    description: { windows },
  } = scenario;
  if (windows.length !== 2 || timeline.streams.length !== 2 || windows[0]?.slide) return [];
  const matches: number[][] = [];
  const replaySteps = scenario.replay((engine) =>
    engine.observe((event) => event.type === "match" && matches.push(event.tuples)),
  );
  return Array.from(replaySteps, (_, step) => {
    const otherWindow = windows.findIndex(({ stream }) => stream !== scenario.getStream(step).name);
    const matchedTuples = matches
      .splice(0)
      .filter((pair) => pair.includes(step))
      .map((pair) => pair[otherWindow] as number);
    const earlierTuples = range(step).filter(
      (tuple) => timeline.getStreamIndex(tuple) !== timeline.getStreamIndex(step),
    );
    return { scenario, step, otherWindow, matchedTuples, candidates: earlierTuples.slice(-MAX_CANDIDATES) };
  }).filter(
    ({ matchedTuples, candidates }) =>
      matchedTuples.length > 0 && matchedTuples.every((tuple) => candidates.includes(tuple)),
  );
}

export function generateJoinQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const isCustom = hasData(exerciseInput);
  const steps = isCustom
    ? createScenarios(exerciseInput, () => []).flatMap(findMatchingSteps)
    : findMatchingSteps(createCafeScenario(randomInt)).slice(-1);
  const selectedStep = pickPreferred(
    randomInt,
    steps,
    ({ matchedTuples, candidates }) => candidates.length > matchedTuples.length,
  );
  if (!selectedStep) return undefined;
  const { scenario, step, otherWindow, matchedTuples, candidates } = selectedStep;
  const { windows } = scenario.description;
  const answer = findIndices(candidates, matchedTuples);
  const indicesInWindow = findIndices(candidates, scenario.getResultAfter(step).windowTuples[otherWindow] ?? []);
  const closedEdges = windows[otherWindow]?.kind === "range" && (scenario.query.closed ?? "both");
  return {
    ...scenario.createFigureState(step, ["query", "stream"]),
    story: isCustom ? undefined : "cafe",
    notes: scenario.describeTimeUnit(),
    prompt: (messages) =>
      messages.joinSentences(
        messages.join(scenario.describe(step), scenario.getStream(step).name, windows[otherWindow]?.stream as string),
        closedEdges && messages.edges[closedEdges],
      ),
    choices: candidates.map((tuple) => scenario.describe(tuple)),
    answer,
    diagnose(guess) {
      if (guess.some((index) => !indicesInWindow.includes(index))) return "joinExpired";
      return guess.some((index) => !answer.includes(index)) ? "joinCondition" : "joinEvery";
    },
  };
}
