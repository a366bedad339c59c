// The stream panel: the tuples on the time axis, with their windows.

import { range } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { ease } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import type { WindowView } from "../../../lib/engine/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import type { RenderContext } from "../render-context.js";
import { getResultExtent, isSession, type QuerySnapshot } from "../snapshot.js";
import { BAR_PITCH, renderWindowBracket } from "./bracket.js";
import { type LaneLayout, layOutLane, PARTITION_GAP, renderLaneLabel } from "./lane-layout.js";
import { renderEventTimeAxis } from "./time-axis.js";
import { type MembershipLookup, renderLaneTuples } from "./tuples.js";

const MAX_LINKS = 300;
const MAX_TICKS = 80;

interface StreamLaneLayout extends LaneLayout {
  /** The y coordinate of each window's line. */
  windowLineYs: number[];
}

/** The last lane of a join has its windows below it, so that no match link crosses their labels. */
function layOutLanes(context: RenderContext): { lanes: StreamLaneLayout[]; height: number } {
  const { lanes, statistics } = context.execution;
  const hasJoin = statistics.queries.some(({ windows }) => windows.length > 1);
  let y = 0;
  const laneLayouts = lanes.map((lane, index): StreamLaneLayout => {
    const count = lane.windows.length;
    const pitch = !lane.isLabelled ? PARTITION_GAP : count > 1 ? BAR_PITCH : 26;
    // A bar's line is at the middle of its row. A band's line is at the edge of the lane.
    const offsets = range(count).map((row) => (count > 1 ? (row + 0.5) * pitch : 0));
    if (index > 0 && lane.isLabelled) y += hasJoin ? 26 : 8;
    const isFlipped = hasJoin && index > 0 && index === lanes.length - 1 && !lane.isPartition;
    const laneLayout = layOutLane(context, lane, isFlipped ? y : y + count * pitch, isFlipped);
    y = laneLayout.bottom + (isFlipped ? count * pitch + 4 : 0);
    const windowLineYs = isFlipped
      ? offsets.map((offset) => laneLayout.bottom + offset)
      : offsets.map((offset) => laneLayout.top - offset).reverse();
    return { ...laneLayout, windowLineYs };
  });
  return { lanes: laneLayouts, height: y + 6 };
}

function createMembershipLookup({ execution, snapshot }: RenderContext, lane: LaneLayout): MembershipLookup {
  const [getCurrentMembership, getPreviousMembership] = (["windows", "before"] as const).map((snapshotKey) => {
    const windows = lane.windows.map(
      ({ query, window }) => snapshot.queries[query]?.[snapshotKey][window] as WindowView,
    );
    const currentMembers = new Set(
      windows.flatMap((window) =>
        window.retained.length > 0
          ? window.retained.flatMap(({ tuples }) => tuples)
          : execution.listTuples(window, isSession(window) ? window : getResultExtent(window)),
      ),
    );
    const nextMembers = new Set(windows.flatMap((window) => execution.listTuples(window, window)));
    const isPastWindowEnd = (tuple: number) =>
      windows.some(({ to }) => to !== null && execution.timeline.getTime(tuple) >= toTimestamp(to));
    return (tuple: number) =>
      currentMembers.has(tuple) ? "held" : nextMembers.has(tuple) || isPastWindowEnd(tuple) ? "waiting" : "gone";
  }) as [(tuple: number) => "held" | "waiting" | "gone", (tuple: number) => "held" | "waiting" | "gone"];
  // Filtered tuples are marked only if every query on this lane has a WHERE clause and a single, non-session window.
  const hasFilter = lane.windows.every(({ query }) => {
    const description = execution.statistics.queries[query]?.description;
    return description?.where && description.windows.length === 1 && description.windows[0]?.kind !== "session";
  });
  const matchingTuples = new Set(
    hasFilter ? lane.windows.flatMap(({ query }) => (snapshot.queries[query] as QuerySnapshot).matches.flat()) : [],
  );
  return (tuple, isBefore) => {
    const membership = (isBefore ? getPreviousMembership : getCurrentMembership)(tuple);
    const hasFilterResult = hasFilter && tuple >= snapshot.historyStart && getCurrentMembership(tuple) === "held";
    return membership === "held" && hasFilterResult && !matchingTuples.has(tuple) ? "filtered" : membership;
  };
}

function renderMatchLinks(
  { snapshot, axis, view, execution }: RenderContext,
  lanes: LaneLayout[],
): SVGTemplateResult[] {
  const halfChipHeight = execution.hasChips ? axis.chip.height / 2 : 0;
  return snapshot.queries.flatMap(({ matches, windows }, query) => {
    const lanesByWindow = windows.map((_, window) =>
      lanes.filter((lane) => lane.windows.some((id) => id.query === query && id.window === window)),
    );
    return (windows.length > 1 ? matches.slice(-MAX_LINKS) : []).flatMap((tuples) => {
      const endpoints = tuples.map((tuple, window) =>
        lanesByWindow[window]?.find((lane) => lane.hasTuple(tuple))?.positions.get(tuple),
      );
      const isNew = tuples.includes(snapshot.step - 1);
      return endpoints.slice(1).flatMap((to, index) => {
        const from = endpoints[index];
        if (!from || !to || Math.min(from.x, to.x) < axis.x.range[0]) return [];
        const [inset, middle] = [Math.sign(to.y - from.y) * halfChipHeight, (from.y + to.y) / 2];
        return svg`<path class="link" d="M${from.x} ${from.y + inset}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y - inset}"
          fill="none" stroke=${color.result} stroke-width=${isNew ? 3 : 2} opacity=${isNew ? ease(view.progress, 0.45) : 0.8} />`;
      });
    });
  });
}

/** The diamond that marks a report time, filled if `isEmitted`. */
export function renderReportMarker(x: number, y: number, isEmitted: boolean): SVGTemplateResult {
  return svg`<path class="tick ${isEmitted ? "made" : "due"}" d="M${x} ${y - 6}l6 6-6 6-6-6z" stroke=${color.result}
    stroke-width="1.5" stroke-linejoin="round" fill=${isEmitted ? color.result : color.background} />`;
}

/** A marker at each scheduled periodic report and each emitted session report. */
function renderReportTicks({ snapshot, axis: { x }, execution }: RenderContext, y: number): SVGTemplateResult[] {
  const [from, to] = x.domain;
  return snapshot.queries.flatMap(({ windows: [window], reports }, query) => {
    if (!window || !(window.slide || isSession(window))) return [];
    const { slide, kind } = window;
    const emittedTimes = reports.map(({ time }) => toTimestamp(time));
    const origin = execution.input.queries[query]?.origin ?? 0;
    const scheduledTimes =
      slide && kind === "time" && (to - from) / slide < MAX_TICKS
        ? range(Math.ceil((from - origin) / slide), (to - origin) / slide).map((k) => origin + k * slide)
        : emittedTimes.slice(-MAX_TICKS);
    return scheduledTimes
      .filter((time) => time >= Math.max(from, execution.timeline.spacing.earliestTime) && time <= to)
      .map((time) =>
        renderReportMarker(
          x(time),
          y,
          emittedTimes.some((other) => Math.abs(x(other) - x(time)) < 0.01),
        ),
      );
  });
}

export function renderStreamPanel(context: RenderContext): Drawing {
  const { lanes, height } = layOutLanes(context);
  const brackets = lanes.flatMap((lane) =>
    lane.windows.map((id, row) => renderWindowBracket(context, lane, id, lane.windowLineYs[row] as number)),
  );
  const separators = lanes.map(({ bottom, isPartition }, index) =>
    isPartition && index < lanes.length - 1
      ? svg`<path d="M0 ${bottom}H${context.view.width}" stroke=${color.line} stroke-opacity="0.5" />`
      : nothing,
  );
  const axisDrawing = renderEventTimeAxis(context);
  return {
    height: height + axisDrawing.height,
    body: svg`<g class="panel stream">${separators}${lanes.map((lane) => renderLaneLabel(context, lane))}${brackets.map(([background]) => background)}
      ${renderMatchLinks(context, lanes)}${brackets.map(([, foreground]) => foreground)}
      ${renderLaneTuples(context, lanes, (lane) => createMembershipLookup(context, lane))}
      ${translate(0, height, axisDrawing.body)}${renderReportTicks(context, height)}</g>`,
  };
}
