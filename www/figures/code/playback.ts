// The run that the figure shows. Each step is one frame of the student's trace, and the model acts as a call ends.

import { AlgorithmTrace } from "../algorithm/trace.js";
import { Timeline } from "../models/timeline.js";
import { CHALLENGES, type ChallengeName, type TestCase } from "./challenges.js";
import type { Failure, Verdict } from "./judge.js";
import { type Frame, isFinalFrame } from "./protocol.js";
import { getInitialState, listArguments } from "./reference.js";

export interface PlaybackStep {
  frame: Frame;
  previousFrame: Frame;
  /** The second argument of the current call: `null` for a dequeue, and `undefined` at step 0. */
  argument: number | null | undefined;
  isCallStart: boolean;
  isCallEnd: boolean;
  /** Set at the step where the run failed. */
  failure: Failure | undefined;
}

export class Playback {
  readonly testCase: TestCase;
  /** Without a trace there is one step for each call, and only the model moves. */
  readonly hasTrace: boolean;
  /** The index is the step. */
  readonly frames: Frame[];
  readonly model: Timeline | AlgorithmTrace;
  readonly #args: (number | null)[];

  constructor(
    readonly challenge: ChallengeName,
    readonly verdict?: Verdict,
  ) {
    this.testCase = verdict?.testCase ?? CHALLENGES[challenge].example;
    const { width, values } = this.testCase;
    this.#args = listArguments(challenge, this.testCase);
    const initialFrame: Frame = {
      ...{ operation: "return", call: -1, line: 0, key: "", value: null, source: null, slots: [], head: 0, length: 0 },
      ...{ valueCount: 0, reads: 0, writes: 0, moves: 0, operations: 0 },
      fields: [{ name: "width", value: width, omittedCount: 0 }],
      ...getInitialState(challenge, this.testCase),
    };
    this.hasTrace = !!verdict?.frames.length;
    this.frames = [
      initialFrame,
      ...(verdict && this.hasTrace ? verdict.frames : this.#args.map((_, call) => ({ ...initialFrame, call }))),
    ];
    this.model =
      challenge === "window-max"
        ? new AlgorithmTrace("deque", width, values as number[])
        : new Timeline({ values, slotCount: width, queue: challenge === "queue-push", origin: "values", seed: 1 });
  }

  get lastStep(): number {
    return this.frames.length - 1;
  }

  getStep(step: number): PlaybackStep {
    const frame = this.frames[Math.min(step, this.lastStep)] as Frame;
    const previousFrame = this.frames[step - 1] ?? frame;
    const failure = this.verdict?.failure;
    return {
      frame,
      previousFrame,
      argument: this.#args[frame.call],
      isCallStart: frame.call !== previousFrame.call,
      isCallEnd: isFinalFrame(frame),
      failure: failure?.input && step === this.lastStep ? failure : undefined,
    };
  }

  /** The last operation of the failing call that wrote what differs, or that read a wrong result. */
  findDifferingAccess({ field, slot }: Failure): Frame | undefined {
    const { call } = this.frames.at(-1) as Frame;
    const key = field === "range" ? "head" : String(slot ?? field);
    return this.frames.findLast(
      (frame) => frame.call === call && (frame.operation === "read" ? field === "result" : frame.key === key),
    );
  }

  dispose(): void {
    this.model.dispose();
  }
}
