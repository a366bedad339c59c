import { type CSSResult, type CSSResultGroup, css, unsafeCSS } from "lit";
import { buildPaletteRules } from "../draw/palette.js";
import { FONT_FAMILY, MONO_FONT_FAMILY } from "../draw/svg.js";

function getStyleSheets(styles: CSSResultGroup): CSSStyleSheet[] {
  return Array.isArray(styles) ? styles.flatMap(getStyleSheets) : [(styles as CSSResult).styleSheet as CSSStyleSheet];
}

/** Lit's own `adoptStyles` would not know the styles of a figure from another script. */
export function adoptSheets(root: ShadowRoot, styles: CSSResultGroup): void {
  const sheets = getStyleSheets(styles);
  if (sheets.at(-1) !== root.adoptedStyleSheets.at(-1)) root.adoptedStyleSheets = sheets;
}

// Isolated parts are not painted again while the picture moves.
// The frame resets everything that it would inherit. Sizes are in its own em, since hosts change rem.
export const styles = css`
  :host { display: block; min-width: 0; width: 100%; }
  :host([fit]) { position: relative; height: var(--sw-height, 100%); min-height: 0; aspect-ratio: 16 / 9; }
  :host([hidden]), [hidden] { display: none !important; }
  .frame {
    all: initial; visibility: inherit; pointer-events: inherit; direction: ltr;
    display: block; position: relative; box-sizing: border-box; container-type: inline-size; padding: 20px;
    border: 1px solid var(--_line); border-radius: var(--sw-radius, 14px);
  }
  ${unsafeCSS(buildPaletteRules(".themed", "[data-scheme=light]", "[data-scheme=dark]"))}
  .themed {
    background: var(--_background); color: var(--_ink);
    font: 14px/1.4 var(--sw-font, ${unsafeCSS(FONT_FAMILY)});
    font-variant-numeric: tabular-nums;
  }
  .frame.pad12 { padding: 12px; }
  [data-scheme=light] { color-scheme: light; }
  [data-scheme=dark] { color-scheme: dark; }
  .inherits { color-scheme: inherit; }
  .themed * { box-sizing: border-box; }
  :focus-visible, .frame:focus-visible { outline: 2px solid var(--_window); outline-offset: 2px; }
  .mono { font-family: var(--sw-font-mono, ${unsafeCSS(MONO_FONT_FAMILY)}); }
  .picture { display: block; width: 100%; overflow: visible; fill: var(--_ink); text-rendering: geometricPrecision; }
  .picture, .player { -webkit-user-select: none; user-select: none; }
  .details, .controls { isolation: isolate; }
  p { margin: 0; overflow-wrap: anywhere; }
  .caption { margin-top: 12px; min-height: 2.8em; font-size: clamp(15px, 1.5cqw, 28px); }
  .exact {
    position: absolute; top: 4px; left: 4px; z-index: 2; padding: 0.3em 0.6em; border-radius: 8px; white-space: pre-wrap;
    background: var(--_ink); color: var(--_background); pointer-events: none;
  }
  .exact:not(.pointed, :focus), .unseen, .full-screen span, .floating .embed span {
    position: absolute; width: 1px; height: 1px; overflow: hidden; white-space: nowrap; clip-path: inset(50%);
  }
  .note, .position { color: var(--_muted); font-size: 0.93em; }
  .loading { padding: 80px 0; text-align: center; }
  .problem { color: var(--_error); white-space: pre-wrap; }
  .controls, .player, .fields, .scrub, .tools, label { display: flex; align-items: center; gap: 0.43em; }
  .controls, .player, .fields { flex-wrap: wrap; }
  .controls { gap: 0 12px; }
  .controls > * { flex: 1 1 100%; min-width: 0; }
  .controls > :has(*) { margin-top: 10px; }
  .controls > .tools { flex: none; align-self: end; margin-left: auto; }
  .floating { position: absolute; right: calc(4px + var(--sw-corner, 0px)); bottom: 4px; }
  .floating .tool { background: var(--_background); }
  .fields { gap: 8px 16px; }
  label { color: var(--_muted); }
  .scrub { flex: 1 1 9em; margin: 0 6px; }
  .scrub input { flex: 1; width: 0; }
  .position { text-align: right; white-space: nowrap; }
  button, select, input, textarea { margin: 0; max-width: 100%; font: inherit; color: var(--_ink); accent-color: var(--_window); }
  button, select, textarea, input:not([type=range], [type=checkbox], [type=radio]) {
    min-height: var(--_row, 36px); padding: 0.28em 0.72em; border: 1px solid var(--_line); border-radius: 8px; background: var(--_background);
  }
  input[type=range] { height: var(--_row, 36px); }
  ::placeholder { color: var(--_muted); }
  button { display: inline-flex; align-items: center; justify-content: center; gap: 0.43em; cursor: pointer; touch-action: manipulation; }
  button:hover { background: var(--_surface); }
  button.primary { border-color: var(--_window); background: var(--_window); color: var(--_background); font-weight: 600; }
  button.quiet { border-color: transparent; color: var(--_muted); }
  button.square, button.full-screen { width: 2.7em; padding: 0; }
  button:disabled, button[aria-disabled=true] { opacity: 0.4; cursor: default; }
  button.restore { border-color: currentColor; color: var(--_window); white-space: nowrap; }
  .follow::before { content: ""; box-sizing: border-box; width: 0.65em; height: 0.65em; border: 1.5px solid var(--_muted); border-radius: 50%; }
  .follow[aria-pressed=true]::before { border-color: var(--_enter); background: var(--_enter); }
  .live > .caption { height: 0; overflow: hidden; }
  .live .scrub { flex-basis: 7em; min-width: 0; }
  .player > :not(.tool, .scrub) + .tool { margin-left: auto; }
  .icon { flex: none; width: 1.3em; height: 1.3em; fill: currentColor; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round; }
  .icon.reset, .tool .icon { fill: none; }
  @media (hover: hover) { .frame:not(:hover) .floating .quiet:not(.restore, :focus-visible) { opacity: 0; } }
  @container (width < 680px) { .live .player .embed span { position: absolute; width: 1px; overflow: hidden; clip-path: inset(50%); } }
  @container (width < 600px) { .caption { min-height: 4.2em; } }
  @media (width < 600px), (height < 500px) {
    /* A figure may be taller than a phone. Its main controls stay on screen while it is in the reading area. */
    .frame:not(.fit) > .controls { display: contents; }
    .frame:not(.fit) > .controls > :is(.player, :has(.run)) { bottom: 0; z-index: 1; margin: 4px 0 -6px; padding: 6px 0; background: var(--_background); }
    .read:not(.fit) > .controls > :is(.player, :has(.run)) { position: sticky; }
    .controls > .tools { justify-content: end; }
  }
  @container (width < 420px) {
    .caption { font-size: 14px; }
    .player { gap: 4px; }
    .scrub { order: -1; flex-basis: 100%; margin: 0; }
    .scrub ~ .follow { order: -1; width: 5em; padding: 0; }
    .live .scrub { flex-basis: calc(100% - 5.5em); }
    .player:has(.restore) .scrub { flex-basis: calc(100% - 8.5em); }
    .live .player:has(.restore) .scrub { flex-basis: calc(100% - 14em); }
    .scrub ~ .restore { order: -1; width: 7.5em; padding: 0; }
    .scrub ~ .restore + .tool { margin-left: auto; }
    .player > :is(.square, .embed, .full-screen) { width: 2.5em; padding: 0; }
    .player > select { flex: 1 1 3.4em; width: 0; max-width: 5.5em; padding: 0 2px; }
    .player .embed span { position: absolute; width: 1px; overflow: hidden; white-space: nowrap; clip-path: inset(50%); }
  }
  .frame.fit {
    --_row: 2.1em; position: absolute; inset: 0; display: flex; flex-direction: column; overflow: auto;
    padding: calc(var(--_type, 20px) * 0.55); font-size: max(var(--_type, 20px) * 0.8, min(var(--_type, 20px), 19px));
  }
  .fit > * { flex: none; }
  .fit > [part=picture] { flex: 1 1 0; min-height: 0; }
  .fit > .caption { margin-top: 0.4em; min-height: 2.6em; font-size: var(--_type); line-height: 1.3; }
  .fit > .controls { padding-right: var(--sw-corner, 0px); }
  .fit .controls > :has(*) { margin-top: 0.3em; }
  .fit .note, .fit .position { font-size: 1em; }
  @container (width < 36em) { .fit > .caption { min-height: 3.9em; } }
  .frame.covering { position: fixed; z-index: 2147483647; border: 0; border-radius: 0; outline: 0; }
  @media print { .controls { display: none !important; } .frame { break-inside: avoid; } }
`;
