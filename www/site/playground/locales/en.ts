import { formatCount } from "../../../draw/format.js";
import type { ErrorCatalogue } from "../../../i18n/errors.js";
import type { TableErrorCode } from "../../../table/error.js";

const rows = (count: number) => (count === 1 ? "1 row" : `${formatCount(count)} rows`);
const sorted = (count: number) =>
  `${rows(count)} ${count === 1 ? "was" : "were"} out of time order and ${count === 1 ? "has" : "have"} been sorted.`;

const formatLineCount = (count: number) => (count === 1 ? "1 line" : `${formatCount(count)} lines`);
const formatCellCount = (count: number) => (count > 1 ? ` The column has ${formatCount(count)} such cells.` : "");

const formatLineSuffix = (count: number) => (count > 1 ? ` There are ${formatCount(count)} faulty lines in all.` : "");

interface TableErrorContext {
  row: number;
  column: string;
  value: string;
  /** The number of lines with this error. */
  count: number;
  readings: number[];
}

/** The playground never passes the `types` option, so `table-types` cannot occur. */
const tableErrors: Record<Exclude<TableErrorCode, "table-types">, (place: TableErrorContext) => string> = {
  "table-empty": () => "There is no table: the text is empty.",
  "table-encoding": ({ value }) =>
    `This file is not ${value} text. Choose its encoding, or if it is a workbook, save it as CSV.`,
  "table-not-table": () => "This is not CSV, TSV or JSON text. Save it as CSV, or choose its encoding.",
  "table-quote": ({ value, count }) => `“${value}” has a quote that does not close its cell.${formatLineSuffix(count)}`,
  "table-long-row": ({ value, count }) =>
    `“${value}” has more cells than the table has columns. Put quotes around a cell that holds the separator.${formatLineSuffix(count)}`,
  "table-short-row": ({ value, count }) =>
    count
      ? `“${value}” has fewer cells than the table has columns.${formatLineSuffix(count)}`
      : `“${value}” lacks most of its cells, like many rows above it.`,
  "table-truncated-row": ({ value }) => `“${value}” looks cut off.`,
  "table-several-tables": ({ value, count }) =>
    `“${value}” starts another table. This text has ${formatCount(count)} tables, and a stream takes one.`,
  "table-json": ({ value, count }) => `“${value}” is not a valid JSON object.${formatLineSuffix(count)}`,
  "table-unclosed-array": () => "The JSON array has no closing ], so the text may be cut off.",
  "table-total-row": ({ value }) => `“${value}” looks like a row of totals, which would be counted as data.`,
  "table-note-row": ({ value }) => `Is “${value}” a note, or a row of data?`,
  "table-not-number": ({ value, column, count }) =>
    `“${value}” in column “${column}” is not a number like the others.${formatCellCount(count)}`,
  "table-not-time": ({ value, column, count }) =>
    `“${value}” in column “${column}” is not a date like the others.${formatCellCount(count)}`,
  "table-unknown-zone": ({ value, column }) =>
    `“${value}” in column “${column}” names a time zone whose offset is not certain. Write the offset, as in 14:30+08:00.`,
  "table-garbled": ({ value, column }) =>
    `“${value}” in column “${column}” has lost a character, as text does when it is saved in the wrong encoding. Different names may now look the same.`,
  "table-ambiguous-header": ({ value }) => `Does “${value}” name the columns, or is it data?`,
  "table-ambiguous-title": ({ value, count }) =>
    count > 1
      ? `“${value}” starts ${formatLineCount(count)} that stand above another header.`
      : `Is “${value}” a title, or does it name the columns?`,
  "table-ambiguous-comma": ({ value }) => `Is “${value}” one number or two cells?`,
  "table-ambiguous-number": ({ value, column, readings }) =>
    `“${value}” in column “${column}” may be ${readings.join(" or ")}. Which mark starts the decimals?`,
  "table-ambiguous-date": ({ value, column }) =>
    `“${value}” in column “${column}” can be read in two ways. Which comes first?`,
  "table-no-time-column": ({ column }) => `There is no column of numbers or times named “${column}”.`,
  "table-missing-time": ({ row, column, count }) =>
    `${count > 1 ? `${rows(count)} have` : count ? "This row has" : `Data row ${formatCount(row)} has`} no time in column “${column}”.`,
};

/** Replaces the library's messages that name an option, for which the page has a control or nothing. */
const controlErrors: ErrorCatalogue = {
  "flink-closed-left": () => "Flink’s periodic windows leave out their end. Set “Edges included” to “Old only”.",
  "flink-closed-both": () => "Flink’s continuous windows hold both their edges. Set “Edges included” to “Both”.",
  "flink-continuous": () =>
    "Flink has a continuous window only for aggregates with no GROUP BY or PARTITION BY. Write [TUMBLE …], or add SLIDE and set “Edges included” to “Old only”.",
  "flink-lateness": () =>
    "Flink SQL reports each window once. Set “Allowed lateness” to 0 and “Report” to “Complete windows”, and wait for late rows with the slack.",
  "flink-no-time": () => "Flink needs a time for each tuple. Choose a “Time column”.",
  "flink-length": ({ value }) =>
    `Flink needs a slack and lengths of whole milliseconds, the lengths below 1000 days. Change the one of ${value} ms, or “Times are”.`,
  "memory-limit": () => "The windows hold more tuples than fit in memory. Make them shorter.",
  "state-too-large": () => "This query needs more memory than there is. Use a shorter window or fewer groups.",
};

export const en = {
  title: "Playground",
  lead: "Your data, your queries. The address holds all of it, so a link brings it back at this very step.",
  examplesLabel: "Examples",
  examples: {
    sensors: {
      title: "Sensors",
      about:
        "The lab overheats for a few minutes. Which query notices first? Edit one, drag a tuple, or drop in your own CSV or JSON file.",
    },
    trades: {
      title: "Trades",
      about: "Each trade is joined with the recent quotes for its symbol. Shrink a window and watch the matches go.",
    },
    traffic: {
      title: "Bursts",
      about:
        "Two bursts fall across the edges of the tumbling windows, which cut them in half. The sliding window sees them whole.",
    },
    late: {
      title: "Late data",
      about:
        "Card taps reach the server out of order. Drag the watermark: more slack counts more taps, but each report comes later. Allowed lateness corrects a report instead.",
    },
    sessions: {
      title: "Sessions",
      about: "A visit ends after three quiet minutes. Drag a click into a gap, and two visits become one.",
    },
    ranking: {
      title: "Top three",
      about: "The busiest pages and the error rate of the last ten seconds, with ORDER BY, LIMIT and CASE.",
    },
    year: {
      title: "A year",
      about: "A month’s mean smooths a year of days, and lags behind them. Try 7 DAYS, or press anywhere on the year.",
    },
  },
  open: "Open file",
  save: "Save file",
  copyLink: "Copy link",
  copied: "Link copied. It holds the data, the queries and this step.",
  copyByHand: "The link is in the address bar; copy it from there.",
  tooLargeForLink: "This data is too big for a link. Save it as a file, and open that here to get everything back.",
  noStream: "Choose an example, or add your own data.",
  mixedClocks:
    "The streams share one clock, so they must all have dates, all have plain numbers, or all count arrivals. Change a time column, or remove a stream.",
  openAlone: "Open it on its own",
  openStreamAlone: (name: string) => `Open ${name} on its own`,
  noQuery: "The figure appears as soon as a query runs.",

  queries: "Queries",
  query: (number: number) => `Query ${number}`,
  addQuery: "Add query",
  removeQuery: (number: number) => `Remove query ${number}`,
  downloadOf: (number: number) => `Download the results of query ${number} as CSV`,
  flinkOf: (number: number) => `Show query ${number} in Flink SQL`,
  flinkTitle: "The same query in Flink SQL",
  flinkAbout: (file: string) =>
    `For data that outgrows one computer, or work that must survive a restart. The table reads ${file}, which is your data with no header and with the columns and times that it has here.`,
  downloadFlinkCsv: (file: string) => `Download ${file}`,
  convertFlink: "Convert from Flink SQL",
  flinkOffset:
    "The playground’s windows start at time 0. Remove the window’s offset, which is its last INTERVAL, or make HOP’s size a multiple of its slide.",
  copySql: "Copy the SQL",
  sqlCopied: "Copied.",
  selectByHand: "The browser refused the clipboard. Select the SQL and copy it.",
  place: (line: number, column: number) => `Line ${line}, column ${column}`,
  bareLength: "These times are dates, so a length with no unit is in milliseconds. Write, say, 7 DAYS or 5 MINUTES.",
  edges: "Edges included",
  closed: { both: "Both: [τ−T, τ]", right: "New only: (τ−T, τ]", left: "Old only: [τ−T, τ)" },
  syntaxTitle: "What can I write?",
  syntax: {
    range: "The last five minutes. Leave out the unit where times are plain numbers.",
    rows: "The last ten tuples.",
    partition: "The last three tuples of each key.",
    slide: "Reports every 5, not on each arrival.",
    tumble: "Hours that do not overlap.",
    session: "Each key’s tuples, until it has been quiet for half an hour.",
    ends: "This instant only; everything so far.",
    aggregates: "Aggregates over the window.",
    functions: "Choices and functions, as in SQL.",
    clauses: "As in SQL, on what the window holds.",
    join: "A join of two windows.",
    changes: "Only the rows added, or removed, since the last report.",
  },

  streams: "Streams",
  streamName: "Name of the stream",
  removeStream: (name: string) => `Remove stream ${name}`,
  badName: "Each stream needs a name of its own.",
  rows,
  sorted,
  column: "Column",
  type: "Type",
  firstValue: "First value",
  types: { number: "number", time: "time", text: "text" },
  moreColumns: (count: number) => `and ${formatCount(count)} more`,
  timeColumn: "Time column",
  noTime: "None: count arrivals",
  timeUnit: "Times are",
  plainNumbers: "Plain numbers",
  timeUnits: { s: "Seconds", ms: "Milliseconds", us: "Microseconds", ns: "Nanoseconds" },
  dateUnits: { seconds: "Seconds since 1970", milliseconds: "Milliseconds since 1970", days: "Spreadsheet dates" },
  whatDoTimesCount: (column: string, first: string, length: string) =>
    `The times in “${column}” are plain numbers: ${first} … To measure ${length}, what do they count?`,
  countSomethingElse: "If it is something else, write the length with no unit.",
  order: "Rows arrive",
  orders: { time: "Sorted by time", arrival: "In the file’s order" },
  unsorted: (count: number) => `${rows(count)} ${count === 1 ? "is" : "are"} earlier than a row above.`,
  slack: "Slack",
  slackUnit: "Unit of the slack",
  slackUnits: { days: "days", hours: "hours", minutes: "minutes", seconds: "seconds", milliseconds: "milliseconds" },
  latenessRule: "Lateness",
  latenessRules: { window: "By window (Flink)", tuple: "By tuple (CQL)" },
  latenessAbout: {
    window: "A row counts until the watermark reaches its window’s end plus the allowed lateness.",
    tuple: "A row behind the watermark is dropped, even if its window is still open.",
  },
  onlyByTuple: (requirement: string) =>
    `A row behind the watermark is dropped, as in CQL. Flink’s rule needs ${requirement}.`,
  latenessRestrictions: {
    "lateness-needs-window": "one window with TUMBLE, SLIDE or SESSION",
    "lateness-needs-closed-left": "“Edges included” set to “Old only”",
    "lateness-needs-rstream": "a query with no ISTREAM or DSTREAM",
    "too-many-overlaps": "a RANGE of at most 100,000 times the SLIDE",
  } as Record<string, string>,
  allowedLateness: "Allowed lateness",
  allowedLatenessUnit: "Unit of the allowed lateness",
  emit: "Report",
  emitModes: { final: "Complete windows", changes: "Every change" },
  downloadDropped: "Download dropped rows",
  droppedCount: (count: number) => `This query drops ${count ? rows(count) : "no rows"}.`,
  leftOutLate: (count: number, isByWindow: boolean) =>
    `${rows(count)} came late and ${count === 1 ? "is" : "are"} not in these results. Raise the slack${isByWindow ? " or the allowed lateness" : ""}, or sort the rows by time.`,
  inUtc: "Times are shown in UTC, and a day starts at midnight UTC.",
  slackAbout: "The watermark trails the newest time by this much, so every report waits this long for stragglers.",
  changedByDragging: "Changed by dragging.",
  putBack: "Put the rows back",
  skippedLines: (count: number) => `${formatLineCount(count)} skipped`,
  moreLines: (count: number) => `and ${formatCount(count)} more`,
  skipReasons: {
    title: "above the header",
    comment: "a comment",
    header: "more of the header",
    rule: "a drawn line",
    note: "a note under the table",
    totals: "totals",
    truncated: "cut off",
    skip: "as you chose",
  },

  dropHere: "Drop a CSV, TSV or JSON file anywhere.",
  staysHere: "Up to 100 MB. Nothing leaves your browser.",
  dropNow: "Drop to open",
  chooseFile: "Choose a file",
  pasteTitle: "Paste or type rows",
  pasteLabel: "Rows of CSV, TSV or JSON",
  addStream: "Add as a stream",
  encoding: "Encoding",
  chooseEncoding: "Choose…",
  encodings: {
    "utf-8": "UTF-8",
    "utf-16le": "UTF-16 (Excel’s Unicode text)",
    "utf-16be": "UTF-16, big-endian",
    gb18030: "GBK, GB18030 (Simplified Chinese)",
    big5: "Big5 (Traditional Chinese)",
    shift_jis: "Shift JIS (Japanese)",
    "euc-kr": "EUC-KR (Korean)",
    "windows-1252": "Windows-1252 (Western)",
    "windows-1250": "Windows-1250 (Central European)",
    "windows-1251": "Windows-1251 (Cyrillic)",
    macintosh: "Mac Roman",
  },
  readAgain: "Read it differently",
  automatic: "Automatic",
  delimiter: "Between cells",
  delimiters: { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces" },
  askAgain: "Ask about odd cells and lines again",
  firstRow: "First row",
  isHeader: "Names the columns",
  isData: "Is data",
  numbers: "Numbers",
  decimalPoint: "Decimal point: 1,234.5",
  decimalComma: "Decimal comma: 1.234,5",
  dates: "Dates",
  dayFirst: "Day first: 31/12",
  monthFirst: "Month first: 12/31",
  oneNumber: "One number",
  twoCells: "Two cells",
  keepAsText: "Keep the column as text",
  treatAsMissing: (count: number): string => (count > 1 ? "Treat them as missing" : "Treat it as missing"),
  skipLines: (count: number) => (count > 1 ? `Skip these ${formatLineCount(count)}` : "Skip this line"),
  itIsHeader: "It names the columns",
  itIsData: "It is data",
  itIsTitle: "It is a title",
  readAnyway: "Read it anyway",
  readTableAt: (line: number) => `Read the table at line ${line}`,
  withoutTime: "Read it without a time column",

  reading: (name: string) => `Reading ${name || "the rows"}…`,
  sorting: "Sorting…",
  saving: "Saving…",
  running: "Running the query over every row…",
  cancel: "Cancel",
  dismiss: "Dismiss",
  undo: "Undo",
  redo: "Redo",
  close: "Close",
  imported: (count: number, outOfOrder: number, skipped: number) =>
    `Read ${rows(count)}${skipped ? `, and skipped ${formatLineCount(skipped)}` : ""}. ${outOfOrder ? sorted(outOfOrder) : ""}`,
  opened: "Opened the saved playground.",
  replacedByExample: "The example has taken the place of your work.",
  replacedByLink: "The link has taken the place of your work.",
  dragged: "Dragging has changed a time in your data. Your file is as it was.",
  kept: "Kept in this browser",
  notKept: "This browser would not keep your work. Use Save file.",
  earlierNotKept: "This browser would not keep your earlier work. Undo to return to it, then use Save file.",
  mayBeEvicted: "Browsers can clear stored work, so use Save file for a lasting copy.",
  earlierWork: (count: number) => `Your work (${formatCount(count)})`,
  yourWork: "Your work",
  keptAbout:
    "Your tables and queries are kept in this browser, and sent nowhere. On a shared computer, forget them before you leave.",
  onScreen: "on screen",
  forget: "Forget",
  forgetOne: (name: string) => `Forget ${name}`,
  forgetAll: "Forget all of it",
  forgotten: "Forgotten. What is on screen is kept again only if you change it.",
  keepAfterAll: "Keep it after all",
  queryRemoved: "Query removed.",
  streamRemoved: (name: string) => `Stream ${name} removed.`,

  failed: (message: string) => `That did not work: ${message}`,
  atLine: (line: number) => `Line ${line}: `,
  controlErrors,
  tableFaults: tableErrors,
  noRows: "That text has a header but no rows.",
  fileTooLarge: "This file is over the limit of 100 MB. Cut it down to the rows and columns that you need.",
  tooManyStreams: "The playground holds at most 16 streams. Remove one first.",
  tooManyResults: "The results come to more than 500 MB. Use an aggregate, SLIDE or ISTREAM to report less.",
  link: {
    newer: "This link was made by a newer release. Open it in an up-to-date copy of the playground.",
    damaged: "This link is cut off or damaged. Ask for it again, or for a saved file.",
    tooLarge: "This link holds more than a link may, so it was not opened.",
  },
  file: {
    newer: "This file was saved by a newer release. Open it in an up-to-date copy of the playground.",
    damaged: "This saved playground is cut off or damaged.",
    tooLarge:
      "The saved file would be over the limit of 100 MB. Keep your CSV files and the text of the queries instead.",
  },
};

export type Messages = typeof en;
