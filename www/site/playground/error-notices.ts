// Converts errors to localized notices, with a button for each way to resolve them.

import { queryFigureErrors } from "../../figures/query/errors.js";
import { formatError } from "../../i18n/errors.js";
import type { Language } from "../../i18n/language.js";
import type { Coded } from "../../lib/errors.js";
import { TableError } from "../../table/error.js";
import type { TableOptions } from "../../table/options.js";
import { en, type Messages } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import type { TableSource } from "./state.js";
import type { Action, LocalizedString, Notice } from "./status.js";

const MAX_QUOTED_LENGTH = 60;
const MAX_LISTED_TABLES = 8;

export const createProblemNotice = (message: LocalizedString): Notice => ({ message, isError: true });

const MESSAGES = { en, zh };

/** Localizes any error of the library or the figure. A message that names an option is replaced to name the control. */
export function formatPageError(error: Error, language: Language): string {
  const { code = "", details = {} } = error as Error & Partial<Coded>;
  const { controlErrors } = MESSAGES[language];
  return controlErrors[code]?.(details) ?? formatError(error, language, ...queryFigureErrors);
}

/** Table errors have their own messages here, since the library's name options where the page has buttons. */
function formatTableError({ code, details }: TableError, messages: Messages): string {
  const { line, row = 0, column = "", value = "", lines = [], readings = [], firstLines } = details;
  const truncatedValue = value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value;
  const formatMessage = messages.tableFaults[code as keyof Messages["tableFaults"]];
  return (
    (line ? messages.atLine(line) : "") +
    formatMessage({ row, column, value: truncatedValue, count: (firstLines ?? lines).length, readings })
  );
}

export function createErrorNotice(error: Error, subject: "link" | "file" = "file"): Notice {
  const { code, details } = error as Error & Partial<Coded>;
  if (code === "saved-format")
    return createProblemNotice((messages) => messages[subject][details?.reason as keyof Messages["file"]]);
  if (code === "results-too-large") return createProblemNotice((messages) => messages.tooManyResults);
  if (code === "table-too-large") return createProblemNotice((messages) => messages.fileTooLarge);
  if (error.name === "TableError")
    return createProblemNotice((messages) => formatTableError(error as TableError, messages));
  return createProblemNotice((messages, language) => messages.failed(formatPageError(error, language)));
}

function getRecoveryActions(
  { code, details }: TableError,
  source: TableSource,
  retry: (source: TableSource) => void,
): Action[] {
  const {
    line = 0,
    lines = [line],
    column = "",
    values = [],
    firstLines = [],
    lastLines = [],
    lineCount = 0,
  } = details;
  const { options } = source;
  const createRetryAction = (label: LocalizedString, change: Partial<TableSource>) => ({
    label,
    run: () => retry({ ...source, ...change }),
  });
  const createOptionAction = (label: LocalizedString, change: TableOptions) =>
    createRetryAction(label, { options: { ...options, ...change } });
  const createSkipAction = (label: LocalizedString) =>
    createOptionAction(label, { skip: [...(options.skip ?? []), ...lines] });
  const createTextAction = (label: LocalizedString) =>
    createOptionAction(label, { text: [...(options.text ?? []), column] });
  // Rows that share a line, as in minified JSON, have no `lines` and cannot be skipped.
  const skipActions = details.lines ? [createSkipAction((messages) => messages.skipLines(lines.length))] : [];
  const createTableAction = (firstLine: number, index: number): Action => ({
    label: (messages) => messages.readTableAt(firstLine),
    run: () => {
      const isOutside = (line: number) => line < firstLine || line > (lastLines[index] as number);
      const otherLines = Array.from({ length: lineCount }, (_, lineIndex) => lineIndex + 1).filter(isOutside);
      retry({ ...source, options: { ...options, skip: [...(options.skip ?? []), ...otherLines] } });
    },
  });
  const textAction = createTextAction((messages) => messages.keepAsText);
  const missingAction = createOptionAction((messages) => messages.treatAsMissing(lines.length), {
    missing: [...(options.missing ?? []), ...values],
  });
  switch (code) {
    case "table-ambiguous-date":
      return [
        createOptionAction((messages) => messages.dayFirst, { dayFirst: true }),
        createOptionAction((messages) => messages.monthFirst, { dayFirst: false }),
      ];
    case "table-ambiguous-number":
      return [
        createOptionAction((messages) => messages.decimalPoint, { decimal: "." }),
        createOptionAction((messages) => messages.decimalComma, { decimal: "," }),
      ];
    case "table-ambiguous-comma":
      return [
        createOptionAction((messages) => messages.oneNumber, { decimal: "," }),
        createOptionAction((messages) => messages.twoCells, { delimiter: "," }),
      ];
    case "table-ambiguous-header":
      return [
        createOptionAction((messages) => messages.itIsHeader, { header: true }),
        createOptionAction((messages) => messages.itIsData, { header: false }),
      ];
    case "table-ambiguous-title":
      return [
        ...(lines.length > 1 ? skipActions : [createSkipAction((messages) => messages.itIsTitle)]),
        createOptionAction((messages) => messages.itIsHeader, { header: true }),
      ];
    case "table-total-row":
    case "table-note-row":
      return [...skipActions, createTextAction((messages) => messages.itIsData)];
    case "table-not-number":
      return [missingAction, ...skipActions, textAction];
    case "table-not-time":
      return [...skipActions, missingAction, textAction];
    case "table-unknown-zone":
      return [textAction];
    case "table-garbled":
      return [createTextAction((messages) => messages.readAnyway)];
    case "table-long-row":
    case "table-quote":
    case "table-json":
      return skipActions;
    case "table-short-row":
    case "table-truncated-row":
    case "table-unclosed-array":
      return details.option
        ? [...skipActions, createOptionAction((messages) => messages.readAnyway, { partialRows: true })]
        : [];
    case "table-several-tables":
      return firstLines.slice(0, MAX_LISTED_TABLES).map(createTableAction);
    case "table-missing-time":
      return [
        ...skipActions,
        createRetryAction((messages) => messages.withoutTime, { clock: { time: null, unit: null } }),
      ];
    default:
      return [];
  }
}

/** Like `createErrorNotice`, with actions that call `retry` to read `source` with other options. */
export function createFileErrorNotice(error: Error, source: TableSource, retry: (source: TableSource) => void): Notice {
  const notice = { ...createErrorNotice(error), file: source.label };
  if (!(error instanceof TableError)) return notice;
  if (error.code === "table-encoding" || error.code === "table-not-table") {
    return { ...notice, onEncoding: (encoding) => retry({ ...source, encoding }) };
  }
  return { ...notice, actions: getRecoveryActions(error, source, retry) };
}
