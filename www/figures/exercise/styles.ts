import { css } from "lit";

export const styles = css`
  .top, .marks, .blanks { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; }
  .top { color: var(--_muted); }
  .top b { margin-right: auto; color: var(--_window); }
  .marks { gap: 5px; }
  .heading { margin-bottom: 4px; font-size: 1.45em; font-weight: 650; line-height: 1.25; }
  .instructions { max-width: 56em; color: var(--_muted); font-size: 1.07em; white-space: pre-line; }
  :is(.heading, .instructions) + .top { margin-top: 12px; padding-top: 12px; border-top: 1px solid var(--_line); }
  .marks button { width: 2.2em; min-height: 2.2em; padding: 0; border-radius: 50%; color: var(--_muted); font: 0.86em system-ui; }
  .marks [aria-current=true] { border-color: var(--_window); box-shadow: 0 0 0 1px var(--_background), 0 0 0 2px var(--_window); }
  .right { --_mark: var(--_enter); }
  .wrong { --_mark: var(--_error); }
  .marks .right, .marks .wrong { border-color: var(--_mark); background: var(--_mark); color: var(--_background); }
  #prompt { margin: 8px 0 16px; font-size: clamp(16px, 1.7cqw, 30px); font-weight: 550; }
  .story { color: var(--_muted); font-weight: 400; }
  .right ~ .caption { color: var(--_enter); }
  .wrong ~ .caption { padding-left: 10px; border-left: 3px solid var(--_error); }
  .open ~ .caption { font-weight: 600; }
  .answer label { color: var(--_ink); }
  .answer .fields { gap: 6px 10px; }
  .answer .fields:has(textarea) { flex: 1 1 26em; }
  .answer textarea { width: 100%; resize: vertical; }
  .answer [type=number] { width: calc(var(--_digits) * 1ch + 2.9em); }
  .answer label:not(.choice) { flex-wrap: wrap; }
  .choice { padding: 0.5em 0.72em; border-radius: 8px; background: var(--_surface); cursor: pointer; }
  .choice input { width: 1em; height: 1em; }
  .choice.right, .choice.wrong { box-shadow: inset 0 0 0 2px var(--_mark); }
  .choice.wrong { text-decoration: line-through; }
  .fit .controls > .answer { flex: 1 1 300px; }
  /* The inputs take a full row, and the buttons share a row with the figure's toolbar. */
  .frame:not(.fit) > .controls > .answer { display: contents; }
  .frame:not(.fit) .answer > * { flex: auto; margin-top: 10px; }
  .frame:not(.fit) .answer > [role=group] { flex-basis: 100%; }
  .controls > .print { flex: 0 1 auto; align-self: end; }
  .outcome { display: grid; gap: 10px; margin-top: 14px; padding: 0.8em 1em; border-radius: 10px; background: var(--_surface); }
  .controls:has(.floating) ~ .outcome { margin-bottom: 24px; }
  .outcome .fields { gap: 8px 10px; }
  .outcome p, .confirm b { flex: 1 1 14em; }
  .outcome p b { margin-right: 0.4em; font-size: 1.15em; }
  .outcome input { flex: 1; width: 13em; min-width: 0; }
  .outcome label { min-width: 0; white-space: nowrap; }
  .confirm { padding-bottom: 10px; border-bottom: 1px solid var(--_line); }
  .fit .outcome { margin: 0.3em var(--sw-corner, 0px) 0 0; padding-block: 0.4em; }
  .fit :is(.heading, .instructions) { display: inline; margin-right: 0.4em; font-size: 1em; }
  .fit div > .top { float: right; margin: 0 0 0 1em; padding: 0; border: 0; }
  .fit .marks { display: none; }
  .fit #prompt { margin: 0 0 0.4em; font-size: var(--_type); line-height: 1.25; }
  .frame.fit > .caption { min-height: 0; }
  .fit .choice { padding-block: 0.3em; }
  ol { padding-left: 24px; }
  li { margin-top: 24px; break-inside: avoid; }
  li .picture { max-width: 640px; margin: 10px 0; }
  ol ~ .picture, ol ~ .caption { display: none; }
  .rule { flex: 1; height: 2.5em; border-bottom: 1px solid; }
  @media print { .frame:has(ol) { border: none; break-inside: auto; } }
`;
