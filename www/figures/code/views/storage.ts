// The stream, and the student's storage beside the model's.

import { nothing, svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import { en } from "../../models/locales/en.js";
import { zh } from "../../models/locales/zh.js";
import type { Timeline } from "../../models/timeline.js";
import { renderArrivingTuple } from "../../models/views/overlay.js";
import type { RenderContext } from "../../models/views/render-context.js";
import { renderStream } from "../../models/views/stream.js";
import { computeTiming } from "../../models/views/timing.js";
import { isIndex } from "../compare.js";
import { getModel } from "../reference.js";
import { CARD_GAP, CARD_PADDING, MIN_SIDE_BY_SIDE_WIDTH, renderCardFrame, type StepContext } from "./card.js";
import { type CardBox, layoutSlots, POINTER_PANELS, renderHeader, renderSlotOutline, renderSlots } from "./slots.js";
import { createStudentCard } from "./student-storage.js";

function createModelCard(step: StepContext, context: RenderContext, box: CardBox) {
  const { playback, failure, isCallEnd, argument } = step;
  const model = getModel(playback.challenge);
  const change = context.snapshot[model];
  const slots = layoutSlots(context, box, change.after.width);
  if (change.grow) slots.row.previousRow = layoutSlots(context, box, change.before.width).row;
  const time = computeTiming(change, context.progress);
  const state = time.advance < 0.5 ? change.before : change.after;
  const cost = time.written
    ? change.after.cost
    : { ...change.before.cost, moves: change.before.cost.moves + time.moved };
  const index = playback.challenge === "ring-get" && isCallEnd ? argument : failure?.index;
  const tuple = index == null ? undefined : change.after.order[index];
  const markedSlot = tuple === undefined ? failure?.slot : change.after.slots.indexOf(tuple);
  const result = tuple === undefined || playback.challenge !== "ring-get" ? undefined : playback.testCase.values[tuple];
  const card = {
    model,
    x: 0,
    y: 0,
    width: box.width,
    height: 0,
    ring: slots.ring,
    row: slots.ring ? undefined : slots.row,
  };
  const render = (
    height: number,
  ) => svg`<g class="model">${renderCardFrame(box.width, height, context.messages[model], color[model])}
    ${renderHeader({ ...step, failure: undefined }, context, box.width, { ...state, ...cost }, result, failure?.field)}
    ${renderSlots(step, context, slots)}${renderArrivingTuple(context, card, undefined)}
    ${isIndex(markedSlot, state.width) && context.progress === 1 ? renderSlotOutline(slots, markedSlot, color.ink) : nothing}
    ${slots.ring ? renderLabel(CARD_PADDING, height - 16, `▲ ${context.messages.oldest}`, { fill: color.leave, bold: true }) : nothing}</g>`;
  return { height: slots.height, render };
}

export function renderStorage(step: StepContext, timeline: Timeline, width: number): Drawing {
  const { playback, frame, isCallStart, isCallEnd, progress, panels, minFontSize, language } = step;
  const isGet = playback.challenge === "ring-get";
  const createContext = (callCount: number, isAnimated: boolean): RenderContext => {
    const snapshot = timeline.getSnapshot(isGet ? playback.testCase.values.length : callCount);
    // The last push before a `get` is no part of the run, so its events are left out.
    const { after } = snapshot.circular;
    return {
      snapshot: isGet ? { ...snapshot, circular: { before: after, after } } : snapshot,
      progress: isAnimated && !isGet ? progress : 1,
      panels: POINTER_PANELS,
      isComparison: false,
      minFontSize,
      messages: { en, zh }[language],
    };
  };
  const stream = panels.has("stream") ? renderStream(createContext(frame.call + 1, isCallStart), width) : undefined;
  const top = stream ? stream.height + CARD_GAP : 0;
  if (!panels.has("structure")) return stream ?? { height: 0, body: svg`` };

  const isSideBySide = width >= MIN_SIDE_BY_SIDE_WIDTH;
  const box = {
    width: isSideBySide ? (width - CARD_GAP) / 2 : width,
    hasRing: isSideBySide && panels.has("ring") && playback.challenge !== "vector-push",
  };
  const context = createContext(frame.call + Number(isCallEnd), isCallEnd);
  const [student, model] = [createStudentCard(step, context, box), createModelCard(step, context, box)];
  const height = Math.max(student.height, model.height);
  const [x, y] = isSideBySide ? [box.width + CARD_GAP, top] : [0, top + height + CARD_GAP];
  return {
    height: y + height,
    body: svg`${stream?.body}${translate(0, top, student.render(height))}${translate(x, y, model.render(height))}`,
  };
}
