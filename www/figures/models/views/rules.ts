// The transition table and the pseudocode, with what is in use highlighted.

import { nothing, type SVGTemplateResult, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { type Drawing, layoutColumns, stackDrawings, translate } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { Model } from "../../../lib/windows.js";
import { getVisibleModels, type RenderContext } from "./render-context.js";
import { computeTiming } from "./timing.js";

const LINE_HEIGHT = 22;
const CODE_WIDTH = 200;

type Rule = "filling" | "leave" | "survive" | "new";
type Action = "grow" | "evict" | "move" | "write" | "advance";

const TABLES: Record<Model, [Rule, condition: string, result: string][]> = {
  vector: [
    ["filling", "L < w", "<L+1, min(H+1, w-1), i>"],
    ["leave", "L = w, i = 0", "nil"],
    ["survive", "L = w, i > 0", "<w, w-1, i-1>"],
    ["new", "", "new"],
  ],
  circular: [
    ["filling", "L < w", "<L+1, (H+1) mod w, i>"],
    ["leave", "L = w, i = H", "nil"],
    ["survive", "L = w, i ≠ H", "<w, (H+1) mod w, i>"],
    ["new", "", "new"],
  ],
};

const CODE: Record<Model, [Action, indent: number, line: string][]> = {
  vector: [
    ["evict", 0, "if length == w:"],
    ["move", 1, "for i in 1 to w-1:"],
    ["move", 2, "a[i-1] = a[i]"],
    ["write", 0, "a[head] = x"],
    ["advance", 0, "length = min(length+1, w)"],
    ["advance", 0, "head = min(length, w-1)"],
  ],
  circular: [
    ["write", 0, "a[head] = x"],
    ["advance", 0, "length = min(length+1, w)"],
    ["advance", 0, "head = (head+1) mod w"],
  ],
};

const QUEUE_CODE: Record<Model, (typeof CODE)[Model]> = {
  vector: [
    ["write", 0, "add(x):"],
    ["grow", 1, "if length == w: double"],
    ["write", 1, "a[length++] = x"],
    ["evict", 0, "remove():"],
    ["move", 1, "move a[1…] down a slot"],
    ["evict", 1, "length--"],
  ],
  circular: [
    ["write", 0, "add(x):"],
    ["grow", 1, "if length == w: double"],
    ["write", 1, "a[head] = x; length++"],
    ["write", 1, "head = (head+1) mod w"],
    ["evict", 0, "remove():"],
    ["evict", 1, "length--"],
  ],
};

function renderListing(
  context: RenderContext,
  model: Model,
  title: string,
  width: number,
  lines: [boolean, (y: number) => unknown][],
): Drawing {
  const renderLine = ([isActive, draw]: (typeof lines)[number], index: number): SVGTemplateResult => {
    const top = (index + 1) * LINE_HEIGHT;
    const highlight = svg`<rect y=${top} width=${width} height=${LINE_HEIGHT} fill=${color[model]} fill-opacity="0.1" />
      <rect y=${top} width="3" height=${LINE_HEIGHT} fill=${color[model]} />`;
    return svg`<g class=${isActive ? "used" : nothing}>${isActive ? highlight : nothing}${draw(top + LINE_HEIGHT / 2)}</g>`;
  };
  const draw = () => [renderLabel(0, 8, title, { bold: true, fill: color[model] }), lines.map(renderLine)];
  const body = svg`${guard([model, title, width, context.minFontSize, lines.map(([isActive]) => isActive).join()], draw)}`;
  return { height: (lines.length + 1) * LINE_HEIGHT, body };
}

/** The rule for the slot that is pointed at, or else those that the last arrival used. */
function getActiveRules({ snapshot, hoverTarget }: RenderContext, model: Model): Partial<Record<Rule, boolean>> {
  const { before, write, evict } = snapshot[model];
  if (hoverTarget?.model !== model) {
    return {
      new: !!write,
      leave: !!evict,
      survive: !!evict && before.length > 1,
      filling: !evict && before.length > 0,
    };
  }
  if (!hoverTarget.transition) return { new: hoverTarget.slot === snapshot[model].after.head };
  const { from, to } = hoverTarget.transition;
  return { [!to ? "leave" : to.length > from.length ? "filling" : "survive"]: true };
}

function renderTransitionTable(context: RenderContext, model: Model, width: number): Drawing {
  const { messages } = context;
  const activeRules = getActiveRules(context, model);
  const style = { size: context.minFontSize || (width < 284 ? 11 : 12), mono: true };
  const rows = TABLES[model].map(([rule, condition, result]): [boolean, (y: number) => unknown] => [
    !!activeRules[rule],
    (y) => [renderLabel(9, y, condition || messages.arriving, style), renderLabel(style.size * 9.4, y, result, style)],
  ]);
  const renderLegend = (y: number) =>
    renderLabel(9, y, "P(i) = <L, H, i> = <length, head, i>", {
      ...style,
      size: context.minFontSize || 11,
      fill: color.muted,
    });
  const renderHeadings = (y: number) => [
    renderLabel(9, y, messages.condition, { size: style.size, bold: true }),
    renderLabel(style.size * 9.4, y, "f(P(i))", { ...style, bold: true }),
    svg`<path d="M0 ${y + LINE_HEIGHT / 2 - 1}h${width}" stroke=${color.line} />`,
  ];
  const { height, body } = renderListing(context, model, messages.table(messages[model]), width, [
    [false, renderLegend],
    [false, renderHeadings],
    ...rows,
  ]);
  return { height, body: svg`<g class="table ${model}">${body}</g>` };
}

/** In motion, the line that is running; at rest, every line that ran. */
function renderPseudocode(context: RenderContext, model: Model, width: number): Drawing {
  const { snapshot, progress, messages, minFontSize } = context;
  const change = snapshot[model];
  const time = computeTiming(change, progress);
  const isShifting = change.move && time.moved < change.move.count;
  const currentAction = time.written ? "advance" : !isShifting ? "write" : time.shift(0) > 0 ? "move" : "evict";
  const lines = (snapshot.queue ? QUEUE_CODE : CODE)[model].map(
    ([action, indent, line]): [boolean, (y: number) => unknown] => [
      !!change[action] && (progress === 1 || snapshot.queue || action === currentAction),
      (y) => renderLabel(9 + 14 * indent, y, line, { size: minFontSize || 12, mono: true }),
    ],
  );
  const { height, body } = renderListing(
    context,
    model,
    snapshot.queue ? messages[model] : messages.code,
    width,
    lines,
  );
  return { height, body: svg`<g class="code ${model}">${body}</g>` };
}

export function renderRules(context: RenderContext, width: number): Drawing {
  const [hasTable, hasCode] = [context.panels.has("table") && !context.snapshot.queue, context.panels.has("code")];
  const createColumnRenderer = (model: Model) => (availableWidth: number) => {
    if (!(hasTable && hasCode && availableWidth >= (context.minFontSize ? 560 : 500))) {
      return stackDrawings(
        [
          hasTable && renderTransitionTable(context, model, availableWidth),
          hasCode && renderPseudocode(context, model, availableWidth),
        ],
        10,
      );
    }
    const splitX = Math.min(availableWidth - CODE_WIDTH, availableWidth * 0.6);
    const [left, right] = [
      renderTransitionTable(context, model, splitX - 14),
      renderPseudocode(context, model, availableWidth - splitX),
    ];
    return { height: Math.max(left.height, right.height), body: svg`${left.body}${translate(splitX, 0, right.body)}` };
  };
  return layoutColumns(
    width,
    context.minFontSize ? 310 : 290,
    getVisibleModels(context.panels).map(createColumnRenderer),
  );
}
