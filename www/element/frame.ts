// The shadow tree around a figure: its picture, caption and controls.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { View } from "./figure.js";
import type { FullScreenController } from "./full-screen.js";
import type { LoadedFigure } from "./loader.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import type { Player } from "./player.js";
import { PLAYER_CONTROLS, renderIcon, renderPlayerControls } from "./player-controls.js";

interface ToolbarHost extends HTMLElement {
  readonly edited: boolean;
  restore(): void;
  embed(): void;
}

function renderControls(
  element: ToolbarHost,
  { figure, options, definition }: LoadedFigure,
  view: View,
  player: Player,
  fullScreen: FullScreenController,
): TemplateResult {
  const messages = { en, zh }[view.language];
  const renderToolButton = (
    part: string,
    name: "restore" | "embed" | "fullScreen" | "leaveFullScreen",
    onClick: () => void,
  ) =>
    html`<button part=${part} class="${part} tool quiet" title=${messages[name]} @click=${onClick}
      >${renderIcon(name)}<span>${messages[name]}</span></button>`;
  const tools = [
    element.edited ? renderToolButton("restore", "restore", () => element.restore()) : nothing,
    options.embed ? renderToolButton("embed", "embed", () => element.embed()) : nothing,
    fullScreen.isAvailable
      ? renderToolButton("full-screen", fullScreen.isActive ? "leaveFullScreen" : "fullScreen", () =>
          fullScreen.toggle(),
        )
      : nothing,
  ];
  const hasPlayer = PLAYER_CONTROLS.some((name) => view.controls.has(name));
  // Without player controls, the toolbar floats over the picture under `fit` or `no-embed`.
  const isFloating = !hasPlayer && (!options.embed || (view.height !== undefined && definition.hasPlayer));
  const toolbar = html`<div class="tools ${isFloating ? "floating" : ""}">${tools}</div>`;
  const setSpeed = (speed: string) => element.setAttribute("speed", speed);
  return html`${hasPlayer ? html`<div part="player" class="player">${renderPlayerControls(player, view.controls, messages, setSpeed)}${tools}</div>` : nothing}
    ${figure.renderControls?.(view)}${hasPlayer ? nothing : toolbar}`;
}

const liveHeights = new WeakMap<LoadedFigure, { key: string; height: number }>();

/** Returns the first `height` drawn in this layout. A live picture that later needs more is scaled down to it. */
function getLiveHeight(loadedFigure: LoadedFigure, { width, language }: View, height: number): number {
  const key = [width, language, loadedFigure.figure.layoutKey].join();
  if (liveHeights.get(loadedFigure)?.key !== key) liveHeights.set(loadedFigure, { key, height });
  return liveHeights.get(loadedFigure)?.height as number;
}

/** While `revision` is unchanged, only the picture and the footer are rendered again. */
export function renderFigure(
  element: ToolbarHost,
  loadedFigure: LoadedFigure,
  view: View,
  player: Player,
  fullScreen: FullScreenController,
  revision: number,
): TemplateResult {
  const { figure } = loadedFigure;
  const animatedView = { ...view, ...player.frame };
  const { height, body } = figure.draw(animatedView);
  const liveHeight = player.isLive && !view.height ? getLiveHeight(loadedFigure, view, Math.ceil(height)) : 0;
  const renderPerRevision = (draw: () => unknown) => guard([revision], draw);
  return html`${renderPerRevision(() => figure.renderHeader?.(view))}
    <svg part="picture" class="picture" viewBox="0 0 ${view.width} ${Math.max(liveHeight, Math.ceil(height))}"
      .style=${liveHeight ? `aspect-ratio:${view.width}/${liveHeight}` : ""}>${body}</svg>
    <p part="caption" class=${view.panels.has("caption") ? "caption" : "unseen"}
      aria-live=${player.playing || player.isFollowing ? "off" : "polite"} aria-atomic="true">${renderPerRevision(() => figure.getCaption(view))}</p>
    <div part="controls" class="controls">${renderPerRevision(() => renderControls(element, loadedFigure, view, player, fullScreen))}</div>
    ${figure.renderFooter?.(animatedView)}<p class="exact" role="note" tabindex="0" hidden></p>`;
}

/** Converts client coordinates to the units of `picture`. Safari's `getScreenCTM` ignores ancestors' transforms. */
export function getPointerPosition(picture: SVGSVGElement, { clientX, clientY }: MouseEvent): { x: number; y: number } {
  const box = picture.getBoundingClientRect();
  const { width, height } = picture.viewBox.baseVal;
  const scale = Math.min(box.width / width, box.height / height);
  return {
    x: width / 2 + (clientX - box.x - box.width / 2) / scale,
    y: height / 2 + (clientY - box.y - box.height / 2) / scale,
  };
}
