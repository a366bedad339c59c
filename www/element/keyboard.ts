// Keyboard routing. Arrow keys step the figure whichever control was clicked, except in a field that has text or on a
// control that was focused with Tab.

import type { Player } from "./player.js";
import { handleKey } from "./player-controls.js";

const TEXT_FIELD_SELECTOR =
  "textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=button], [type=file])";
const ARROWS_BY_PAGE_KEY: Record<string, string> = { PageDown: "ArrowRight", PageUp: "ArrowLeft" };
const NAVIGATION_KEYS = /^(Arrow|Home|End)/;

/** Adds key listeners to `frame`. `getPlayer` returns `undefined` for a figure without a player. */
export function addKeyboardListeners(
  frame: HTMLElement,
  host: HTMLElement & { next(): void; previous(): void },
  getPlayer: () => Player | undefined,
): void {
  /** Whether the figure was clicked, and Tab has not moved the focus since. */
  let wasClicked = false;

  /** Returns false if the page cancels the event, to use the key itself. */
  const emitKeyEvent = (type: "arrow" | "space", detail: object) =>
    host.dispatchEvent(new CustomEvent(type, { detail, cancelable: true, bubbles: true, composed: true }));

  function dispatchKey(event: KeyboardEvent, key = event.key): void {
    const isHandledByPage = key.startsWith("Arrow") && !emitKeyEvent("arrow", { key });
    const player = getPlayer();
    // On a slide, a clicker also moves through a figure without a player, such as an exercise.
    if (!player && !isHandledByPage && frame.matches(".fit") && /^Arrow(Left|Right)$/.test(key)) {
      // The focused field is about to be replaced.
      frame.focus({ preventScroll: true });
      host[key === "ArrowLeft" ? "previous" : "next"]();
      event.preventDefault();
    }
    const hasNativeAction = (event.target as Element).matches("input, select") && NAVIGATION_KEYS.test(key);
    if (isHandledByPage || (player && handleKey(player, key)) || hasNativeAction) event.preventDefault();
  }

  const hasNoModifiers = (event: KeyboardEvent) => !(event.altKey || event.ctrlKey || event.metaKey);

  function handleTabKey({ key }: KeyboardEvent): void {
    if (key === "Tab") wasClicked = false;
  }

  function handleCapturePhase(event: KeyboardEvent): void {
    handleTabKey(event);
    if (!hasNoModifiers(event)) return;
    const { key, shiftKey } = event;
    const target = event.target as HTMLInputElement;
    const isTextField = target.matches(TEXT_FIELD_SELECTOR);
    // In an empty field, the left and right arrows have no caret to move.
    const isEmptyField = isTextField && target.value === "" && !target.validity.badInput;
    const isFigureKey = isTextField
      ? isEmptyField && /^Arrow(Left|Right)/.test(key)
      : wasClicked && NAVIGATION_KEYS.test(key);
    // In full screen there is no page to scroll, so a clicker's keys act as arrows.
    const clickerKey = frame.matches(".covering") && ARROWS_BY_PAGE_KEY[key];
    if (isFigureKey || clickerKey) dispatchKey(event, clickerKey || key);
    else if (key === " " && !isTextField && (wasClicked || target === frame) && !emitKeyEvent("space", { shiftKey }))
      event.preventDefault();
    if (isFigureKey || event.defaultPrevented) event.stopPropagation();
  }

  function handleBubblePhase(event: KeyboardEvent): void {
    if (!hasNoModifiers(event)) return;
    const { key } = event;
    const target = event.target as Element;
    const isHandledByTarget =
      target.matches(`${TEXT_FIELD_SELECTOR}, select`) ||
      (target.matches("[type=range], [type=radio]") && NAVIGATION_KEYS.test(key)) ||
      (target.matches("input, button, summary, [role=button]") && /^( |Enter)$/.test(key));
    if (!isHandledByTarget && !event.defaultPrevented) dispatchKey(event);
    // Books and slide decks navigate on these keys. Page Up and Page Down, which remotes send, still propagate.
    const isHandledByFigure = event.defaultPrevented || isHandledByTarget || key.startsWith("Arrow");
    if (isHandledByFigure && !/^(Page|Escape|Tab)/.test(key)) event.stopPropagation();
  }

  /** Focuses `frame` if the clicked element is not focusable, or was removed by the next render. */
  function restoreFocus(): void {
    const ownerDocument = frame.ownerDocument;
    requestAnimationFrame(
      () => ownerDocument.activeElement === ownerDocument.body && frame.focus({ preventScroll: true }),
    );
  }

  frame.addEventListener("keydown", handleCapturePhase, true);
  frame.addEventListener("keydown", handleBubblePhase);
  // When Tab enters the figure, `keydown` fires outside `frame` and only `keyup` fires inside.
  frame.addEventListener("keyup", handleTabKey, true);
  frame.addEventListener("pointerdown", () => (wasClicked = true), true);
  frame.addEventListener("pointerup", restoreFocus, true);
}
