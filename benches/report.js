// Turns measurements into Markdown. **Bold** is short of its target.

import { isMainInput, PEERS } from "./works/index.js";
import { MILLION, SHAPES, SIZES, WIDTHS } from "./works/sizes.js";

const formatInteger = (number) => number.toLocaleString("en");
export const formatNumber = (number) => number.toLocaleString("en", { maximumSignificantDigits: number < 1 ? 2 : 3 });
const missesTarget = (row) => row.ratio < row.target;
const boldIf = (isBold, text) => (isBold ? `**${text}**` : text);
const formatRatio = (row) => boldIf(missesTarget(row), `${formatNumber(row.ratio)}×${row.isCut ? "†" : ""}`);
const formatTargets = (rows) =>
  [...new Set(rows.flatMap(({ target }) => (target ? [`${formatNumber(target)}×`] : [])))].join(", ");

export function renderTable(headers, rows) {
  if (rows.length === 0) return "";
  return [headers, headers.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A table with a line for each title and peer that any of the rows has. */
function renderGroupedTable(rows, headers, getCells, getTitle = (row) => row.title) {
  const lines = Map.groupBy(rows, (row) => `${getTitle(row)} | ${PEERS[row.peer].title}`);
  return renderTable(
    ["Work", "Against", ...headers],
    Array.from(lines, ([key, groupRows]) => [key, ...getCells(groupRows)]),
  );
}

function formatByWidth(rows, format) {
  return WIDTHS.map((w) => rows.find((row) => row.w === w)).map((row) => (row ? format(row) : "–"));
}

const formatRatios = (rows) => (rows.length > 0 ? formatByWidth(rows, formatRatio).join(" / ") : "–");

export function formatProgressLine(row) {
  const times = `${formatNumber(row.ns)} : ${formatNumber(row.peerNs)} ns`.padStart(20);
  const result =
    `${times} ${formatNumber(row.ratio).padStart(7)}×${missesTarget(row) ? ` (below ${formatNumber(row.target)}×)` : ""}`.padEnd(
      44,
    );
  return `${result}${row.host} ${row.title}, ${PEERS[row.peer].title}, ${row.shape} n=${row.n} w=${row.w}`;
}

export function renderMainTable(rows) {
  const headers = ["Target", ...WIDTHS.map((w) => `w = ${formatInteger(w)}`)];
  const formatCell = (row) => `${formatRatio(row)} (${formatNumber(row.ns)} : ${formatNumber(row.peerNs)})`;
  return renderGroupedTable(rows.filter(isMainInput), headers, (groupRows) => [
    formatTargets(groupRows) || "–",
    ...formatByWidth(groupRows, formatCell),
  ]);
}

export function renderShapesTable(rows) {
  const getCells = (groupRows) => SHAPES.map((shape) => formatRatios(groupRows.filter((row) => row.shape === shape)));
  return renderGroupedTable(
    rows.filter((row) => row.shape !== "random"),
    SHAPES,
    getCells,
  );
}

export function renderSizesTable(rows) {
  const sizes = SIZES.filter((n) => n < MILLION);
  const getCells = (groupRows) => sizes.map((n) => formatRatios(groupRows.filter((row) => row.n === n)));
  return renderGroupedTable(
    rows.filter((row) => row.n < MILLION),
    sizes.map((n) => `${formatInteger(n)} values`),
    getCells,
  );
}

export function renderScalingTable(scalings) {
  const lines = scalings.map(({ title, baseline, tenfold }) => {
    const formatGrowth = (field, format) =>
      `${format(baseline[field])} → ${format(tenfold[field])} (${formatNumber(tenfold[field] / baseline[field])}×)`;
    const formatMegabytes = (bytes) => formatNumber(bytes / 1e6);
    const counts = [
      `${formatInteger(baseline.n)} → ${formatInteger(tenfold.n)}`,
      formatGrowth("output", formatInteger),
    ];
    return [title, ...counts, formatGrowth("ms", formatNumber), formatGrowth("bytes", formatMegabytes)];
  });
  return renderTable(["Work", "Rows in", "Rows out", "Time, ms", "Memory held, MB"], lines);
}

const HOSTS = ["Node", "Chromium"];
const formatByHost = (format) => (rows) => HOSTS.map((host) => rows.filter((row) => row.host === host)).map(format);
const getSummary = (row) => row.summary;

/** The least and the greatest ratio of each kind of work, on a million random values. */
export function renderSummaryTable(rows) {
  const formatRange = (groupRows) => {
    const extremes = [Math.min, Math.max].map(
      (selectExtreme) => `${formatNumber(selectExtreme(...groupRows.map((row) => row.ratio)))}×`,
    );
    return groupRows.length > 0 ? [...new Set(extremes)].join(" to ") : "–";
  };
  return renderGroupedTable(
    rows.filter((row) => isMainInput(row) && !row.isReference),
    HOSTS,
    formatByHost(formatRange),
    getSummary,
  );
}

/** Where a peer is faster by more than the noise, with the least ratio on each input. */
export function renderLossesTable(rows) {
  const formatInputs = (groupRows) => {
    const getInputName = ({ n, shape }) => (n === MILLION ? `a million ${shape}` : formatInteger(n));
    const getMinRatio = (name) =>
      Math.min(...groupRows.filter((row) => getInputName(row) === name).map((row) => row.ratio));
    return (
      [...new Set(groupRows.map(getInputName))]
        .map((name) => `${name}: ${formatNumber(getMinRatio(name))}×`)
        .join("; ") || "–"
    );
  };
  return renderGroupedTable(
    rows.filter((row) => row.ratio < 0.95 && !row.isReference),
    HOSTS,
    formatByHost(formatInputs),
  );
}
