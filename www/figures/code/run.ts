import { CHALLENGES, type ChallengeName } from "./challenges.js";
import { MAX_CODE_LENGTH } from "./editor.js";
import { findExceptionHint } from "./hints.js";
import { type Failure, judgeCode, type Verdict } from "./judge.js";
import { buildWorkerScript, runInSandbox, SandboxError } from "./sandbox.js";

function toFailure({ reason, message, line }: SandboxError, code: string, functionName: string): Failure {
  if (reason === "timeout") return { code: "timeout" };
  if (reason !== "script") return { code: "exception", hint: reason === "reply" ? "interfered" : "blocked" };
  const lines = code.split("\n");
  // An error before the first line comes from looking up the function.
  const hint =
    line === 0 && message.includes(functionName) ? "no-function" : findExceptionHint(message, lines[line - 1]);
  return { code: "exception", message, line: Math.min(line, lines.length), hint };
}

/** Tests `code` in a sandbox under `parent`. Rejects only if `signal` is aborted. */
export async function runCode(
  challenge: ChallengeName,
  code: string,
  parent: ParentNode,
  signal: AbortSignal,
): Promise<Verdict> {
  const { functionName, example } = CHALLENGES[challenge];
  const createVerdict = (failure: Failure) => ({
    failure,
    testCase: example,
    frames: [],
    costSamples: [],
    testCount: 0,
  });
  if (code.length > MAX_CODE_LENGTH) return createVerdict({ code: "exception", hint: "too-long" });
  try {
    return await runInSandbox(parent, buildWorkerScript(code, functionName), signal, (execute) =>
      judgeCode(challenge, execute),
    );
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return createVerdict(toFailure(error, code, functionName));
  }
}
