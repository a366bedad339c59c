import { css } from "lit";

export const dialogStyles = css`
  :host { all: initial; color-scheme: inherit; }
  dialog {
    width: min(100% - 16px, 1056px); max-width: none; max-height: calc(100% - 16px); padding: 16px 20px 20px;
    box-sizing: border-box; border: 1px solid var(--_line); border-radius: 14px; overscroll-behavior: contain;
  }
  dialog[open] { display: grid; grid-template-columns: minmax(0, 1.15fr) minmax(0, 1fr); grid-auto-rows: max-content; gap: 12px 28px; font-size: 15px; }
  ::backdrop { background: #10121899; }
  header { display: flex; grid-column: 1 / -1; align-items: center; justify-content: space-between; gap: 16px; }
  h2 { margin: 0; font-size: 1.28em; }
  .form, .look { display: flex; flex-direction: column; gap: 12px; }
  .form { min-height: 496px; }
  .look { grid-row: 2; }
  button, a { flex: none; align-self: start; }
  a { color: var(--_window); }
  img { width: 100%; height: 304px; border: 1px solid var(--_line); border-radius: 10px; background: var(--_surface); object-fit: contain; }
  label { color: inherit; }
  .fields { gap: 6px 14px; }
  .fields + .fields, li > button, textarea { margin-top: 6px; }
  fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
  legend { padding: 0 0 4px; font-weight: 600; }
  [type=checkbox] { flex: none; width: 16px; height: 24px; }
  [type=number] { width: 96px; }
  textarea.mono { display: block; width: 100%; background: var(--_surface); font-size: 13px; resize: vertical; }
  ol { display: grid; gap: 12px; margin: 0; padding-left: 22px; }
  ol:has(> :only-child) { padding: 0; list-style: none; }
  li > button { display: flex; }
  code { display: block; }
  .tabs { display: flex; gap: 2px; padding: 2px; border-radius: 10px; background: var(--_surface); }
  .tabs label { position: relative; flex: auto; justify-content: center; min-height: 36px; border: 1px solid transparent; border-radius: 8px; color: var(--_muted); white-space: nowrap; }
  .tabs input { position: absolute; inset: 0; width: 100%; height: 100%; border-radius: 8px; opacity: 0; cursor: pointer; }
  .tabs label:has(:checked) { border-color: var(--_window); background: var(--_background); color: var(--_ink); }
  .tabs label:has(:focus-visible) { outline: 2px solid var(--_window); }
  .status { display: flex; align-items: center; gap: 6px; min-height: 36px; color: var(--_enter); }
  progress { flex: 1; accent-color: var(--_window); }
  @media (width < 800px) {
    dialog[open] { grid-template-columns: minmax(0, 1fr); padding: 12px; }
    .form { min-height: 0; }
    .look { grid-row: auto; }
  }
`;
