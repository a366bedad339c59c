// The drag handles of tuples, window edges, the clock, the watermark and the overview.

import { least, range } from "d3-array";
import { nothing } from "lit";
import { clamp } from "../../draw/motion.js";
import type { Scale } from "../../draw/scale.js";
import type { FigureHost } from "../../element/figure.js";
import { type Box, DragController } from "./drag-controller.js";
import { createLatenessEdit, createMoveEdit, MAX_EDITABLE_ROWS, snapToStep, WindowWidth } from "./edits.js";
import type { QueryExecution } from "./execution.js";
import { formatDuration, formatQueryName, formatTime, joinWithDots } from "./format.js";
import type { WindowId } from "./lanes.js";
import type { QueryEdit } from "./reducer.js";
import type { StepView } from "./step-view.js";

/** A dragged clock snaps to an arrival within this distance. */
const SNAP_DISTANCE_PX = 5;
/** The minimum drag that adds one chip to a tuple window, so that tuples with equal times enter one by one. */
const MIN_CHIP_DRAG_PX = 16;

/** Returns a tuple window's size after its edge moves by `deltaX`. `xs` are the candidate tuples, newest first. */
function computeCountAfterDrag(xs: number[], count: number, deltaX: number, spacing: number): number {
  const snapXs: number[] = [];
  for (const x of xs) snapXs.push(Math.min(x, (snapXs.at(-1) ?? Infinity) - spacing));
  const [firstX = 0, lastX = 0] = [snapXs[0], snapXs.at(-1)];
  const pitch = (firstX - lastX) / (snapXs.length - 1) || 2 * MIN_CHIP_DRAG_PX;
  const targetX = (snapXs[count - 1] ?? lastX - (count - snapXs.length) * pitch) + deltaX;
  if (targetX < lastX) return snapXs.length + Math.round((lastX - targetX) / pitch);
  return 1 + (least(range(snapXs.length), (index) => Math.abs((snapXs[index] as number) - targetX)) ?? 0);
}

export class DragHandles extends DragController {
  /** The tuple that is the tab stop. */
  #selectedTuple = -1;
  #draggedClockTime: number | undefined;

  constructor(
    host: FigureHost,
    /** `onLoad` is called with the new run, just before it is drawn. */
    private readonly submitEdit: (edit: QueryEdit, onLoad?: (run: QueryExecution) => void) => void,
    onDrop: () => void,
  ) {
    super(host, onDrop);
  }

  /** The time under the dragged clock, if it is being dragged. */
  get draggedClockTime(): number | undefined {
    return this.getDragX("clock") === undefined ? undefined : this.#draggedClockTime;
  }

  /** The x of `tuple`, if it is being dragged. */
  getDraggedTupleX(tuple: number): number | undefined {
    return tuple === this.#selectedTuple ? this.getDragX("tuple") : undefined;
  }

  /** Returns a function that renders the handle of one of `visibleTuples`, centred on the origin. */
  createTupleRenderer(
    context: StepView,
    visibleTuples: number[],
    width: number,
    height: number,
  ): (tuple: number, x: number) => unknown {
    const { execution, snapshot, axis, messages } = context;
    const { timeline } = execution;
    if (timeline.isLive || timeline.length > MAX_EDITABLE_ROWS) return () => nothing;
    const tabStop = visibleTuples.includes(this.#selectedTuple)
      ? this.#selectedTuple
      : least(visibleTuples, (tuple) => Math.abs(tuple + 1 - snapshot.step));
    return (tuple, x) => {
      const time = timeline.getTime(tuple);
      const snapStep = timeline.streams[timeline.getStreamIndex(tuple)]?.time === null ? 1 : axis.snapStep;
      const [minTime, maxTime] = [axis.visibleDomain[0] + snapStep / 2, axis.visibleDomain[1] - snapStep / 2];
      const moveTo = this.#createTupleMover(context, tuple);
      return this.renderHandle(axis.x, {
        kind: "tuple",
        x,
        box: [-width / 2, -height / 2, width, height],
        label: messages.tupleGrip(execution.labels.formatLabel(tuple)),
        value: time,
        valueText: formatTime(time, timeline.showsDates),
        onDragStart: () => this.#selectTuple(tuple),
        onDrag: (targetX) => moveTo(snapToStep(clamp(axis.x.invert(targetX), minTime, maxTime), snapStep)),
        onNudge: (direction) => moveTo(snapToStep(time + direction * snapStep, snapStep), true),
        onSelect: (direction) =>
          visibleTuples.includes(tuple + direction) && this.#selectTuple(tuple + direction, true),
        isTabStop: tuple === tabStop,
      });
    };
  }

  /** Renders the handle of a window's old edge, at `x` on `scale`. `getTupleXs` is for tuple windows, newest first. */
  renderEdgeHandle(
    context: StepView,
    id: WindowId,
    name: string,
    scale: Scale,
    x: number,
    box: Box,
    getTupleXs?: () => number[],
  ): unknown {
    const { execution, snapshot, messages } = context;
    const { input, timeline } = execution;
    const window = execution.statistics.queries[id.query]?.description.windows[id.window];
    if (!window?.width) return nothing;
    const { amount, span } = window.width;
    const visibleSpan = scale.domain[1] - scale.domain[0];
    const queryText = input.queries[id.query]?.text ?? "";
    let lastText = queryText;
    const resizeWindow = (getAmount: (unit: number, snapStep: number) => number) => {
      const width = new WindowWidth(queryText, timeline, id.window);
      const snapStep = width.getSnapStep(
        Math.min(visibleSpan, context.axis.x.domain[1] - context.axis.x.domain[0]),
        context.axis.snapStep,
      );
      const text = width.formatQuery(getAmount(width.unit, snapStep), snapStep);
      if (text !== lastText) this.submitEdit({ type: "setQuery", index: id.query, changes: { text } });
      lastText = text;
    };
    const onDrag = (targetX: number) => {
      const time = scale.invert(targetX) - scale.invert(x);
      if (window.kind !== "rows") resizeWindow((unit) => amount - time / unit);
      else if (getTupleXs)
        resizeWindow(() =>
          computeCountAfterDrag(getTupleXs(), amount, targetX - x, execution.hasChips ? MIN_CHIP_DRAG_PX : 0),
        );
      else resizeWindow(() => amount - (time / visibleSpan) * timeline.length);
    };
    return this.renderHandle(scale, {
      kind: "edge",
      id: name,
      x,
      box,
      label: joinWithDots(formatQueryName(id.query, snapshot.queries.length), messages.edgeGrip(window.alias)),
      value: amount,
      valueText: queryText.slice(...span),
      onDrag,
      onNudge: (direction) => resizeWindow((_, snapStep) => amount - direction * snapStep),
    });
  }

  /** The clock can be dragged between arrivals, and returns to the previous arrival on release. */
  renderClockHandle({ execution, snapshot, messages, axis }: StepView, x: number, box: Box): unknown {
    const { timeline } = execution;
    const onDrag = (targetX: number) => {
      const step = Math.max(1, timeline.findStep(axis.x.invert(targetX + SNAP_DISTANCE_PX)));
      const arrivalTime = timeline.getMaxTime(step);
      const isNear = targetX - axis.x(arrivalTime) <= SNAP_DISTANCE_PX;
      this.#draggedClockTime = isNear
        ? arrivalTime
        : Math.max(arrivalTime, snapToStep(axis.x.invert(targetX), axis.snapStep / (timeline.hasDates ? 1 : 10)));
      this.host.seek(step);
    };
    return this.renderHandle(axis.x, {
      kind: "clock",
      x,
      box,
      label: messages.clockGrip,
      value: snapshot.eventTime,
      valueText: formatTime(snapshot.eventTime, timeline.showsDates),
      onDrag,
      onNudge: (direction) => this.host.seek(Math.max(1, snapshot.step + direction)),
    });
  }

  /** Dragging the watermark to the left increases the slack. */
  renderWatermarkHandle(context: StepView, x: number, box: Box): unknown {
    const handle = { id: "watermark", label: context.messages.watermarkGrip, x, box };
    return this.#renderLagHandle(context, handle, context.execution.statistics.slack, (slack) => ({
      type: "setSlack",
      slack,
    }));
  }

  /** Dragging the expiry line to the left increases `lateness`. */
  renderLatenessHandle(context: StepView, lateness: number, x: number, box: Box): unknown {
    const handle = { id: "lateness", label: context.messages.latenessGrip, x, box };
    return this.#renderLagHandle(context, handle, lateness, (nextLateness) =>
      createLatenessEdit(context.execution.input, nextLateness),
    );
  }

  /** Renders the handle of a line that trails another by the duration `lag`. */
  #renderLagHandle(
    { execution, axis }: StepView,
    handle: { id: string; label: string; x: number; box: Box },
    lag: number,
    createEdit: (lag: number) => QueryEdit,
  ): unknown {
    let lastLag = lag;
    const setLag = (requestedLag: number) => {
      const nextLag = Math.max(0, snapToStep(requestedLag, axis.snapStep));
      if (nextLag !== lastLag) this.submitEdit(createEdit(nextLag));
      lastLag = nextLag;
    };
    return this.renderHandle(axis.x, {
      ...handle,
      kind: "watermark",
      value: lag,
      valueText: formatDuration(lag, execution.timeline.showsDates),
      onDrag: (targetX) => setLag(lag + axis.x.invert(handle.x) - axis.x.invert(targetX)),
      onNudge: (direction) => setLag(lag - direction * axis.snapStep),
    });
  }

  #createTupleMover(
    { execution: { timeline }, snapshot }: StepView,
    tuple: number,
  ): (time: number, shouldRefocus?: boolean) => void {
    let lastTime = timeline.getTime(tuple);
    return (time, shouldRefocus = false) => {
      if (time === lastTime) return;
      lastTime = time;
      const [edit, row] = createMoveEdit(timeline, tuple, time);
      this.submitEdit(edit, (nextRun) => {
        const movedTuple = nextRun.timeline.getTupleIndex(timeline.getStreamIndex(tuple), row);
        // Shift the step so that the newest arrived tuple stays the same.
        const newestTuple = snapshot.step - 1;
        const stepOffset =
          tuple < newestTuple
            ? -Number(movedTuple >= newestTuple)
            : tuple > newestTuple
              ? Number(movedTuple <= newestTuple)
              : 0;
        this.host.seek(snapshot.step + stepOffset);
        this.#selectTuple(movedTuple, shouldRefocus);
      });
    };
  }

  #selectTuple(tuple: number, shouldRefocus = false): void {
    this.#selectedTuple = tuple;
    const panel = this.host.root.querySelector(".tuple-grip:focus")?.closest(".panel");
    this.host.refresh();
    // Lit renders in a microtask, so this one runs after it and before any key event.
    if (shouldRefocus) queueMicrotask(() => panel?.querySelector<SVGElement>('.tuple-grip[tabindex="0"]')?.focus());
  }

  /** Renders a handle over the whole overview. A press seeks to the time under the pointer. */
  renderOverviewHandle({ execution, snapshot, messages }: StepView, scale: Scale, box: Box): unknown {
    const { timeline } = execution;
    const currentTime = timeline.getMaxTime(snapshot.step);
    return this.renderHandle(scale, {
      kind: "overview",
      box,
      label: messages.overviewGrip,
      value: currentTime,
      valueText: formatTime(currentTime, timeline.showsDates),
      onDrag: (targetX) =>
        this.host.seek(
          targetX >= scale.range[1] ? timeline.stepCount : Math.max(1, timeline.findStep(scale.invert(targetX))),
        ),
      onNudge: (direction) => this.host.seek(snapshot.step + direction * Math.ceil(timeline.stepCount / 100)),
    });
  }
}
