import { parseArgs } from "node:util";
import { parseIntegerOption } from "./command.js";
import { resolvePackagePath } from "./package-path.js";
import { serve } from "./server.js";

/** Fixed, because a browser keeps the playground's saved work separately for each port. */
const DEFAULT_PORT = 7953;

export const usage = `Usage: sliding-window-lab [--port <number>]

Serves the lesson and the playground to this machine only, on port ${DEFAULT_PORT} by default. Port 0 picks a free one.`;

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { port: { type: "string", short: "p", default: `${DEFAULT_PORT}` } } });
  const port = parseIntegerOption("port", values.port, 0, 65535);
  const { url } = await serve(resolvePackagePath("site"), port).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(
      `port ${port} is already in use. If sliding-window-lab is running, it is at http://localhost:${port}/.
Otherwise choose another port with --port. The browser keeps saved work separately for each port.`,
    );
  });
  console.log(`sliding-window-lab is at ${url}`);
}
