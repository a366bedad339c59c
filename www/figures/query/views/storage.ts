// The storage panel: the slots of the buffers that back the windows.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, stackDrawings, translate } from "../../../draw/drawing.js";
import { formatCount } from "../../../draw/format.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel, renderParagraph } from "../../../draw/text.js";
import { ValueFormatter } from "../../../draw/value.js";
import type { StorageView } from "../../../lib/engine/types.js";
import { getValueFontSize } from "../axis.js";
import { formatValue, truncateText } from "../format.js";
import type { RenderContext } from "../render-context.js";
import { MAX_LISTED_SLOTS } from "../snapshot.js";
import { renderCell } from "./cell.js";
import { renderCard } from "./table.js";

const MAX_STORAGES = 6;
const ROW_HEIGHT = 72;
const SLOT_TOP = 23;
const SLOT_HEIGHT = 28;

const formatStorageName = ({ stream, key }: StorageView) =>
  [stream, ...key.map((value) => formatValue(value))].join(" · ");

function renderStorageRow(
  { execution, snapshot, view, messages }: RenderContext,
  storage: StorageView,
  availableWidth: number,
): SVGTemplateResult {
  const { width, head, length, oldest, slots } = storage;
  const previousStorage = snapshot.previousStorages.find(
    (other) => formatStorageName(other) === formatStorageName(storage),
  ) ?? { ...storage, slots: [] };
  const pitch = Math.min(
    Math.max(3.5, execution.labels.maxNumberWidth + 1) * getValueFontSize(view),
    availableWidth / Math.max(width, Math.min(execution.statistics.maxSlotCount, MAX_LISTED_SLOTS)),
  );
  const size = pitch > 30 ? getValueFontSize(view) : 11;
  const renderSlot = (slot: number, fill: string, stroke = "none", count = 1) =>
    svg`<rect x=${slot * pitch + pitch / 20} y=${SLOT_TOP} width=${pitch * (count - 0.1)} height=${SLOT_HEIGHT} rx=${clamp(pitch / 6, 0, 6)} fill=${fill} stroke=${stroke} stroke-width="1.5" />`;
  let cells: unknown;
  if (width > MAX_LISTED_SLOTS) {
    const firstSegmentLength = Math.min(length, width - oldest);
    cells = [
      renderSlot(0, color.surface, color.line, width),
      [
        [oldest, firstSegmentLength],
        [0, length - firstSegmentLength],
      ].map(([start = 0, count]) => (count ? renderSlot(start, execution.labels.getTint(0), "none", count) : nothing)),
    ];
  } else {
    const formatter = new ValueFormatter(slots.map((tuple) => tuple !== null && execution.labels.getValue(tuple)));
    const filledSlots = slots.map((tuple, slot) => {
      if (tuple === null) return nothing;
      const previousSlot = (previousStorage.slots as (number | null)[]).indexOf(tuple);
      const animatedSlot =
        previousSlot < 0
          ? slot
          : lerp(previousSlot, slot, ease(view.progress, (0.4 * slot) / width, 0.4 + (0.4 * slot) / width));
      return svg`<g class="slot" data-slot=${view.interactive ? slot : nothing} opacity=${previousSlot < 0 ? ease(view.progress, 0.5) : 1}>
        ${renderSlot(animatedSlot, execution.labels.getTint(tuple), previousSlot < 0 ? color.enter : previousSlot === slot ? "none" : color.vector)}
        ${pitch > 17 ? renderCell((animatedSlot + 0.5) * pitch, SLOT_TOP + SLOT_HEIGHT / 2, execution.labels.getValue(tuple), formatter, { width: pitch * 0.82, height: SLOT_HEIGHT, size, bold: true, anchor: "middle" }) : nothing}</g>`;
    });
    cells = [slots.map((_, slot) => renderSlot(slot, color.surface)), filledSlots];
  }
  const headX = (lerp(previousStorage.head, head, ease(view.progress, 0.5)) + 0.5) * pitch;
  const isLabelOnLeft = headX > availableWidth - 60;
  const pointersLabel = messages.pointers(formatCount(head), formatCount(length), formatCount(width));
  const name = truncateText(formatStorageName(storage), (availableWidth - estimateTextWidth(pointersLabel) - 4) / 1.12);
  return svg`<g class="storage">${renderLabel(2, 10, name, { bold: true })}
    ${renderLabel(estimateTextWidth(name) * 1.12 + 12, 10, pointersLabel, { fill: color.muted })}
    ${cells}<path class="head" d="M${headX} ${SLOT_TOP + SLOT_HEIGHT + 3}l5 9h-10z" fill=${color.enter} />
    ${renderLabel(headX + (isLabelOnLeft ? -9 : 9), SLOT_TOP + SLOT_HEIGHT + 9, "head", { bold: true, fill: color.enter, anchor: isLabelOnLeft ? "end" : "start" })}</g>`;
}

export function renderStoragePanel(context: RenderContext): Drawing {
  const { execution, snapshot, view, messages } = context;
  const model = execution.input.model ?? "circular";
  const { stats, previousStats } = snapshot;
  const count = clamp(execution.statistics.maxStorageCount, 1, MAX_STORAGES);
  const columnCount = clamp(
    Math.floor((view.width + 24) / (Math.max(230, execution.statistics.maxSlotCount * 34) + 24)),
    1,
    count,
  );
  const availableWidth = (view.width + 24) / columnCount - 24;
  const rows = snapshot.storages
    .slice(0, count)
    .map((storage, index) =>
      translate(
        (index % columnCount) * (availableWidth + 24),
        Math.floor(index / columnCount) * ROW_HEIGHT,
        renderStorageRow(context, storage, availableWidth),
      ),
    );
  const formatCounter = (name: "writes" | "moves") =>
    formatCount(Math.round(lerp(previousStats[name], stats[name], ease(view.progress, 0, 0.8))));
  const hiddenCount = stats.storages - Math.min(count, snapshot.storages.length);
  const resizeNote = model === "circular" && stats.moves > 0 ? messages.resizing : "";
  const cost = renderParagraph(
    0,
    0,
    view.width,
    messages.cost(formatCounter("writes"), formatCounter("moves")) +
      resizeNote +
      (hiddenCount > 0 ? ` · ${messages.more(formatCount(hiddenCount))}` : ""),
    { size: 14, bold: true, fill: color[model] },
  );
  const content = stackDrawings(
    [
      { body: svg`${rows}`, height: Math.ceil(count / columnCount) * ROW_HEIGHT },
      { ...cost, body: svg`<g class="cost">${cost.body}</g>` },
    ],
    2,
  );
  return renderCard(
    "storages",
    view.width,
    `${messages.storage} · ${messages[model]}`,
    { text: messages.stored(formatCount(stats.tuples)) },
    color[model],
    content,
  );
}
