/** The exports of a subcommand's module. */
export interface Command {
  usage: string;
  /** `args` follow the subcommand's name. If it throws, the message is printed and the exit code is 1. */
  run(args: string[]): Promise<void>;
}

/** An error in the arguments, which is printed with the usage. */
export class UsageError extends Error {}

/** Parses `text`, the value of option `name`, as an integer from `min` to `max`. */
export function parseIntegerOption(name: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`--${name} must be a whole number from ${min} to ${max}, got ${JSON.stringify(text)}`);
}

/** Returns `text`, the value of option `name`, if it is absent or one of `choices`. */
export function parseChoiceOption<Choice extends string>(
  name: string,
  text: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (text === undefined || choices.includes(text as Choice)) return text as Choice | undefined;
  throw new UsageError(`--${name} must be one of ${choices.join(", ")}, got ${JSON.stringify(text)}`);
}

/** Shows `fraction`, from 0 to 1, on one line of a terminal, and clears the line at 1. A log file gets nothing. */
export function showProgress(label: string, fraction: number): void {
  if (!process.stderr.isTTY) return;
  // The cursor returns to the start of the line, so that an error message overwrites the progress.
  process.stderr.write(`\x1b[K${fraction < 1 ? `${label} ${Math.floor(100 * fraction)}%` : ""}\r`);
}
