// The properties of the student's `state`, beside the deque of the algorithm figure.

import { nothing, svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { ease } from "../../../draw/motion.js";
import { color, getTupleColor } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { View } from "../../../element/figure.js";
import { en } from "../../algorithm/locales/en.js";
import { zh } from "../../algorithm/locales/zh.js";
import type { AlgorithmTrace } from "../../algorithm/trace.js";
import { createRenderContext } from "../../algorithm/views/context.js";
import { renderBox } from "../../algorithm/views/entries.js";
import { renderPanels } from "../../algorithm/views/panels.js";
import type { Frame, Scalar } from "../protocol.js";
import {
  CARD_GAP,
  CARD_PADDING,
  MIN_SIDE_BY_SIDE_WIDTH,
  renderCallStatus,
  renderCardFrame,
  renderVariables,
  type StepContext,
  truncateText,
} from "./card.js";

const ROW_HEIGHT = 78;
const VARIABLES_PER_ROW = 3;

type Field = Frame["fields"][number];

const filterLists = ({ fields }: Frame) => fields.filter(({ value }) => Array.isArray(value));
const filterVariables = ({ fields }: Frame) => fields.filter(({ value }) => !Array.isArray(value));

/** An array's items from `y` down. After a removal at the front they slide left, and a new item fades in. */
function renderList(
  { playback, previousFrame, frame, progress }: StepContext,
  { name, value, omittedCount }: Field,
  y: number,
  width: number,
) {
  const items = value as Scalar[];
  const previousItems = (filterLists(previousFrame).find((field) => field.name === name)?.value ?? []) as Scalar[];
  const pitch = items.length > 5 ? 44 : 54;
  const visibleCount = Math.floor((width - 2 * CARD_PADDING) / pitch);
  const hiddenCount = omittedCount + Math.max(0, items.length - visibleCount);
  const shiftCount = Number(frame.key === `${name}.shift`);
  const fraction = ease(progress);
  const arrivedValues = playback.testCase.values.slice(0, frame.call + 1).map(String);
  const renderItem = (item: Scalar, index: number) => {
    const isNew = previousItems[index + shiftCount] !== item;
    const center = { x: CARD_PADDING + (index + 0.5 + shiftCount * (1 - fraction)) * pitch - 2, y: y + 44 };
    // Of an object's values, one that is in the stream gives the tile its label and its tint.
    const parts = String(item ?? "").split(",");
    const [label = ""] = parts.splice(
      Math.max(
        0,
        parts.findIndex((part) => arrivedValues.includes(part)),
      ),
      1,
    );
    const tuple = arrivedValues.lastIndexOf(label);
    return svg`<g opacity=${isNew ? fraction : 1}>${renderBox(center, pitch - 6, 48, tuple < 0 ? color.background : getTupleColor(tuple), isNew ? color.enter : "none")}
      ${renderLabel(center.x, center.y - (parts.length ? 7 : 0), truncateText(label, 5), { size: label.length > 3 ? 12 : 20, anchor: "middle", bold: true })}
      ${parts.length ? renderLabel(center.x, center.y + 13, truncateText(parts.join(), 5), { anchor: "middle" }) : nothing}</g>`;
  };
  return svg`${renderLabel(CARD_PADDING, y + 8, truncateText(name, 20) + (items.length ? "" : " = []"), { mono: true, fill: color.muted })}
    ${hiddenCount ? renderLabel(width - CARD_PADDING, y + 8, `+${hiddenCount}`, { anchor: "end", fill: color.muted }) : nothing}
    ${items.slice(0, visibleCount).map(renderItem)}`;
}

function renderStudentCard(step: StepContext, width: number, height: number, listsTop: number) {
  const { frame, playback, argument, failure, messages } = step;
  const variables = filterVariables(frame).map(({ name, value }) => ({
    name: truncateText(name, 8),
    value: value as Scalar,
    fill: color.muted,
    stroke: frame.key === name && color.ink,
  }));
  const hasResult = playback.hasTrace && frame.operation === "return" && argument !== undefined;
  return svg`<g class="student">${renderCardFrame(width, height, messages.yours, color.ink)}
    ${hasResult ? renderLabel(width - CARD_PADDING, 21, `${messages.returned} ${truncateText(frame.value, 9)}`, { size: 17, anchor: "end", bold: true, fill: failure ? color.error : color.result }) : nothing}
    ${[0, 1].map((row) => renderVariables(CARD_PADDING, 52 + 30 * row, variables.slice(row * VARIABLES_PER_ROW, (row + 1) * VARIABLES_PER_ROW)))}
    ${filterLists(frame).map((field, index) => renderList(step, field, listsTop + index * ROW_HEIGHT, width))}${renderCallStatus(step, height)}</g>`;
}

export function renderState(step: StepContext, trace: AlgorithmTrace, view: View): Drawing {
  const { playback, frame, isCallEnd, progress, panels, language } = step;
  const isSideBySide = view.width >= MIN_SIDE_BY_SIDE_WIDTH;
  const width = isSideBySide ? (view.width - CARD_GAP) / 2 : view.width;
  const context = createRenderContext(
    trace,
    frame.call + Number(isCallEnd),
    isCallEnd ? progress : 1,
    { en, zh }[language],
  );
  const modelPanels = new Set(["stream", "structure"].filter((name) => panels.has(name)));
  const model = renderPanels(context, { ...view, width, height: undefined, panels: modelPanels }).main;
  if (!panels.has("structure")) return model;
  // The card has the height of the largest frame, so that it is the same at every step.
  const countMost = (filter: typeof filterLists) => Math.max(...playback.frames.map((frame) => filter(frame).length));
  const listsTop = countMost(filterVariables) > VARIABLES_PER_ROW ? 104 : 74;
  const height = Math.max(isSideBySide ? model.height : 0, listsTop + countMost(filterLists) * ROW_HEIGHT + 32);
  const spareHeight = height - listsTop - countMost(filterLists) * ROW_HEIGHT - 32;
  const [x, y] = isSideBySide ? [width + CARD_GAP, 0] : [0, height + CARD_GAP];
  return {
    height: Math.max(height, y + model.height),
    body: svg`${renderStudentCard(step, width, height, listsTop + spareHeight / 2)}${translate(x, y, model.body)}`,
  };
}
