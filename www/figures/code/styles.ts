import { css, unsafeCSS } from "lit";
import editorLayout from "prism-code-editor/layout.css" with { type: "text" };

export const styles = [
  unsafeCSS(editorLayout),
  css`
    .workspace { display: flex; flex-direction: column; gap: 10px; margin-bottom: 14px; }
    .task { font-size: 1.07em; }
    .editor { display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr); min-height: 0; overflow: hidden; border: 1px solid var(--_line); border-radius: 10px; font-variant-ligatures: none; }
    .editor:focus-within { border-color: var(--_window); box-shadow: 0 0 0 1px var(--_window); }
    .prism-code-editor {
      --pce-bg: var(--_background); --pce-cursor: var(--_ink); --pce-line-number: var(--_muted); --pce-selection: #8887f850;
      max-height: 25em; line-height: 1.55;
    }
    .editor textarea:focus-visible { outline: none; }
    .token.keyword { color: var(--_window); font-weight: 600; }
    .token.number, .token.string { color: var(--_result); }
    .token.function { color: var(--_circular); }
    .token.comment { color: var(--_muted); }
    [data-marker] { --_mark: var(--_window); background: color-mix(in srgb, var(--_mark) 13%, transparent); box-shadow: inset 3px 0 var(--_mark); }
    [data-marker=error] { --_mark: var(--_error); }
    .editor [data-marker]::after {
      content: attr(data-text); position: absolute; inset: 0 0.75em auto auto; z-index: 0; color: var(--_mark); font-weight: 600;
    }
    [role=status]:not(:has(*)) { margin-top: -10px; }
    .execute { min-width: 7.5em; }
    .verdict { padding: 0.5em 0.8em; border-left: 3px solid var(--_mark); border-radius: 0 8px 8px 0; background: var(--_surface); font-size: 1.07em; }
    .verdict b { color: var(--_mark); }
    .passed { --_mark: var(--_enter); }
    .failed { --_mark: var(--_error); }
    .outdated { --_mark: var(--_muted); color: var(--_muted); }
    .hint { margin-top: 0.25em; }
    .details { margin-top: 20px; }
    /* Safari on a phone zooms in on a field with smaller text. */
    @media (pointer: coarse) { .editor { font-size: max(1em, 16px); } .help { display: none; } }
    .fit .workspace { flex: 0 1 auto; min-height: 0; max-height: 55%; }
    .fit .prism-code-editor { max-height: none; }
    .fit .details { flex: 1 1 0; min-height: 0; margin: 0; }
    .fit .help { display: none; }
    @container (width > 640px) {
      .fit > .workspace { position: absolute; inset: 0.7em auto 0.2em 0.7em; width: 41%; max-height: none; }
      .fit > .workspace .editor { font-size: 0.85em; }
      .fit > .workspace:has(.editor) ~ :is(.picture, .caption, .controls) { width: 56%; margin-left: 44%; }
      .fit > .workspace:not(:has(.editor)) { position: static; width: auto; }
    }
  `,
];
