#!/usr/bin/env node
// `npx sliding-window-lab` and `npm start`. The build bundles this file and its libraries into dist/cli.js.

/// <reference types="node" />
/// <reference lib="es2024.collection" />
/// <reference lib="es2024.string" />
/// <reference lib="es2025.iterator" />

import { type Command, UsageError } from "./command.js";

/** Each subcommand is imported on use, so that it loads only its own libraries. */
const SUBCOMMANDS: Record<string, { summary: string; load(): Promise<Command> }> = {
  render: { summary: "writes a figure as SVG, PNG, GIF, PDF or PowerPoint", load: () => import("./render.js") },
  homework: { summary: "makes a paper for each student from an exercise", load: () => import("./homework/command.js") },
  mark: { summary: "marks the answers that students saved", load: () => import("./mark.js") },
};

function listSubcommands(): string {
  const lines = Object.entries(SUBCOMMANDS).map(([name, { summary }]) => `  ${name.padEnd(10)}${summary}`);
  return `\n\nSubcommands, each with its own --help:\n${lines.join("\n")}`;
}

const args = process.argv.slice(2);
const subcommand = new Map(Object.entries(SUBCOMMANDS)).get(args[0] ?? "");
const command: Command = await (subcommand?.load() ?? import("./serve.js"));
const usage = command.usage + (subcommand ? "" : listSubcommands());

try {
  if (args.includes("--help") || args.includes("-h")) console.log(usage);
  else await command.run(subcommand ? args.slice(1) : args);
} catch (error) {
  const { message, code } = error as NodeJS.ErrnoException;
  const isUsageError = error instanceof UsageError || code?.startsWith("ERR_PARSE_ARGS");
  console.error(isUsageError ? `${message}\n\n${usage}` : message);
  process.exitCode = 1;
}
