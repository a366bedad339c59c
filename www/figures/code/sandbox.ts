// Runs the student's code in a Worker inside a sandboxed iframe. The iframe's opaque origin denies access to the page
// and its storage. A Worker made from a Blob inherits the iframe's Content Security Policy, which allows no request.

import { type Frame, MAX_TEXT_LENGTH, parseReply, type TraceRequest } from "./protocol.js";
import tracerSource from "./tracer.worker.js?source";

/** With the time that the Worker takes to start, an endless loop is reported within 2 s. */
const REQUEST_TIMEOUT_MS = 1200;
const STARTUP_TIMEOUT_MS = 8000;
const MAX_REPLY_LENGTH = 2 ** 23;

/** The iframe inherits the page's policy too, so docs/element.md gives this script's hash. */
const RELAY_SCRIPT =
  "onmessage=({source,data,ports:[port]})=>{if(source!==parent)return;try{" +
  'const worker=new Worker(URL.createObjectURL(new Blob([data],{type:"text/javascript"})));' +
  "port.onmessage=({data})=>worker.postMessage(data);" +
  'worker.onmessage=({data})=>port.postMessage(typeof data==="string"?data:"");' +
  "worker.onerror=event=>{event.preventDefault();port.postMessage({message:event.message,line:event.lineno})}" +
  "}catch{port.postMessage({})}}";
const POLICY = "default-src 'none'; script-src 'unsafe-inline' blob:; worker-src blob:";
const FRAME_HTML = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${RELAY_SCRIPT}</script>`;
const LINE_OFFSET = tracerSource.split("\n").length;

/** Why the Worker gave no trace. */
export class SandboxError extends Error {
  constructor(
    readonly reason: "timeout" | "script" | "reply" | "load" | "blocked",
    message = "",
    readonly line = 0,
  ) {
    super(message);
  }
}

export function buildWorkerScript(code: string, functionName: string): string {
  return `((getStudentFunction,lineOffset)=>{${tracerSource}})(()=>${functionName},${LINE_OFFSET});\n${code}`;
}

export type Execute = (request: TraceRequest) => Promise<Frame[][]>;

/** Starts `script` in an iframe under `parent`, and calls `run`. Removing the iframe afterwards terminates the Worker. */
async function startSandbox<Result>(
  parent: ParentNode,
  script: string,
  signal: AbortSignal,
  run: (execute: Execute) => Promise<Result>,
): Promise<Result> {
  const { port1: port, port2: remotePort } = new MessageChannel();
  const iframe = document.createElement("iframe");
  let timer = 0;
  let onReply: ((reply: string) => void) | undefined;
  const receiveReply = (timeoutMs: number, timeoutError: SandboxError) =>
    new Promise<string>((resolve, reject) => {
      onReply = resolve;
      clearTimeout(timer);
      timer = window.setTimeout(reject, timeoutMs, timeoutError);
    });
  const execute: Execute = async (request) => {
    port.postMessage(request);
    const reply = await receiveReply(REQUEST_TIMEOUT_MS, new SandboxError("timeout"));
    try {
      return parseReply(reply, request);
    } catch {
      throw new SandboxError("reply");
    }
  };
  try {
    return await new Promise((resolve, reject) => {
      signal.onabort = () => reject(signal.reason);
      port.onmessage = ({ data }) => {
        if (typeof data !== "string") {
          const message = String(data.message ?? "")
            .replace(/^Uncaught /, "")
            .slice(0, MAX_TEXT_LENGTH);
          reject(new SandboxError(message ? "script" : "load", message, Math.max(0, data.line - LINE_OFFSET) || 0));
        } else if (onReply && data.length <= MAX_REPLY_LENGTH) onReply(data);
        else reject(new SandboxError("reply"));
        onReply = undefined;
      };
      iframe.setAttribute("sandbox", "allow-scripts");
      iframe.hidden = true;
      iframe.srcdoc = FRAME_HTML;
      iframe.onload = () => iframe.contentWindow?.postMessage(script, "*", [remotePort]);
      parent.append(iframe);
      receiveReply(STARTUP_TIMEOUT_MS, new SandboxError("blocked"))
        .then(() => run(execute))
        .then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    port.close();
    iframe.remove();
  }
}

/** Calls `run` with a sandbox for `script`. Throws a `SandboxError` if the script gives no valid reply. */
export async function runInSandbox<Result>(
  parent: ParentNode,
  script: string,
  signal: AbortSignal,
  run: (execute: Execute) => Promise<Result>,
): Promise<Result> {
  try {
    return await startSandbox(parent, script, signal, run);
  } catch (error) {
    if (!(error instanceof SandboxError && error.reason === "load")) throw error;
    // Firefox gives no details of a syntax error in a Worker's own script, but does for an imported one.
    const blob = `new Blob([${JSON.stringify(script)}],{type:"text/javascript"})`;
    return startSandbox(parent, `importScripts(URL.createObjectURL(${blob}))`, signal, run);
  }
}
