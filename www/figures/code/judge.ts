// Tests the student's function: on small inputs first, and then at growing sizes to measure its cost.

import { least } from "d3-array";
import { CHALLENGES, type ChallengeName, type TestCase } from "./challenges.js";
import { type Difference, findFailingCall } from "./compare.js";
import { findExceptionHint, findHint, type Hint } from "./hints.js";
import type { Frame } from "./protocol.js";
import { countReferenceCosts, getFirstMeasuredCall, getInitialState, listArguments } from "./reference.js";
import type { Execute } from "./sandbox.js";

/** Doubling takes under 2 moves a push. The margin admits other growth factors, and copying twice. */
const MAX_QUEUE_MOVES = 6;
/** From the smallest width to the largest, a constant cost stays within this factor and a logarithmic one does not. */
const MAX_COST_GROWTH = 1.4;
const MAX_TRACED_CALLS = 24;

export interface Failure extends Partial<Difference> {
  code: "mismatch" | "exception" | "timeout" | "too-slow";
  hint?: Hint | undefined;
  /** The input that fails. */
  input?: TestCase;
  line?: number;
  /** The exception, as the browser words it. */
  message?: string;
}

/** The mean cost of a call at `size`: the student's, and then that of the slow and the fast reference. */
export interface CostSample {
  size: number;
  costs: number[];
}

export interface Verdict {
  failure: Failure | null;
  /** The run that is shown. It has no frames if the code gave no trace. */
  testCase: TestCase;
  frames: Frame[];
  costSamples: CostSample[];
  testCount: number;
}

function measureCosts(challenge: ChallengeName, testCase: TestCase, frames: Frame[]): number[] {
  const counter = challenge === "window-max" ? "operations" : challenge === "ring-get" ? "reads" : "moves";
  const firstCall = getFirstMeasuredCall(challenge, testCase);
  const callCount = listArguments(challenge, testCase)
    .slice(firstCall)
    .filter((argument) => argument !== null).length;
  const cost = (frames.at(-1)?.[counter] ?? 0) - (frames[firstCall - 1]?.[counter] ?? 0);
  return [cost, ...countReferenceCosts(challenge, testCase)].map((total) => total / callCount);
}

function checkCost(challenge: ChallengeName, samples: CostSample[]): Failure | null {
  const costs = samples.map(({ costs }) => costs[0] as number);
  if (challenge === "queue-push" && Math.max(...costs) > MAX_QUEUE_MOVES)
    return { code: "too-slow", hint: "slow-growth" };
  if (challenge === "window-max" && Math.max(...costs) > MAX_COST_GROWTH * (costs[0] as number) + 1)
    return { code: "too-slow", hint: "rescan" };
  return null;
}

export async function judgeCode(challenge: ChallengeName, execute: Execute): Promise<Verdict> {
  const { example, listTests, costSizes, listCostTests } = CHALLENGES[challenge];
  let testCount = 0;

  async function runCases(testCases: TestCase[], traceFrom?: number) {
    const cases = testCases.map((testCase) => ({
      initial: getInitialState(challenge, testCase),
      args: listArguments(challenge, testCase),
    }));
    return (await execute({ cases, traceFrom })).map((frames, index) => {
      const testCase = testCases[index] as TestCase;
      return { testCase, frames, failingCall: findFailingCall(challenge, testCase, frames) };
    });
  }
  type CaseResult = Awaited<ReturnType<typeof runCases>>[number];

  function trimInput({ testCase, failingCall }: CaseResult): TestCase {
    const length = challenge === "ring-get" || !failingCall ? undefined : failingCall.frame.call + 1;
    return { ...testCase, values: testCase.values.slice(0, length) };
  }

  /** Traces the shortest failing input of `results`, if there is one. */
  async function reportFailure(results: CaseResult[]): Promise<Verdict | undefined> {
    // One slot is both the first and the last, which hides the cause, so width 1 is shown only if no other fails.
    const shortest = least(
      results.filter(({ failingCall }) => failingCall),
      (result) => (result.testCase.width === 1 ? 1000 : 0) + trimInput(result).values.length,
    );
    if (!shortest?.failingCall) return undefined;
    const { call, slots } = shortest.failingCall.frame;
    const [traced] = await runCases(
      [trimInput(shortest)],
      slots.length > 32 ? call : Math.max(0, call - MAX_TRACED_CALLS),
    );
    // Code that depends on global state or on chance may not fail a second time.
    const result = traced?.failingCall ? traced : shortest;
    const { frame, difference } = result.failingCall ?? shortest.failingCall;
    const [input, frames] = [trimInput(result), result.frames.slice(0, result.frames.indexOf(frame) + 1)];
    const failure: Failure = difference
      ? {
          code: difference.field === "moves" ? "too-slow" : "mismatch",
          ...difference,
          hint: findHint(challenge, input, frames, difference),
        }
      : frame.operation === "limit"
        ? { code: "timeout", line: frame.line }
        : {
            code: "exception",
            line: frame.line,
            message: String(frame.value),
            hint: findExceptionHint(String(frame.value)),
          };
    return { failure: { ...failure, input }, testCase: input, frames, costSamples: [], testCount };
  }

  const testResults = await runCases(listTests());
  testCount += testResults.length;
  const failingVerdict = await reportFailure(testResults);
  if (failingVerdict) return failingVerdict;

  const costSamples: CostSample[] = [];
  let isStateComplete = true;
  for (const size of costSizes) {
    const results = await runCases(listCostTests(size));
    testCount += results.length;
    const failingVerdict = await reportFailure(results);
    if (failingVerdict) return failingVerdict;
    const caseCosts = results.map(({ testCase, frames }) => measureCosts(challenge, testCase, frames));
    costSamples.push({
      size,
      costs: [0, 1, 2].map((index) => Math.max(...caseCosts.map((costs) => costs[index] as number))),
    });
    // On a falling input every value is needed later. If `state` lacks them, their accesses were not counted.
    if (challenge === "window-max")
      isStateComplete = results.some(({ frames }) => (frames.at(-1)?.valueCount ?? 0) > size / 2);
    // Slow code could reach the timeout at the next size, and three samples already show the trend.
    if (costSamples.length >= 3 && checkCost(challenge, costSamples)) break;
  }
  const exampleResults = await runCases([example], 0);
  const failure: Failure | null = isStateComplete
    ? checkCost(challenge, costSamples)
    : { code: "too-slow", hint: "outside-state" };
  return (
    (await reportFailure(exampleResults)) ?? {
      failure,
      testCase: example,
      frames: exampleResults[0]?.frames ?? [],
      costSamples: isStateComplete ? costSamples : [],
      testCount,
    }
  );
}
