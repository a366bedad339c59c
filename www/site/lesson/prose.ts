// The lesson's catalogues hold HTML. Each entry fills the element whose data-text names it, and a class gives a
// word the colour that it has in the figures.

/** A template tag that removes line breaks, which inside a Chinese sentence would render as spaces. */
export function joinLines(parts: TemplateStringsArray): string {
  return parts.join("").replace(/\n\s*/g, "");
}

/** Puts non-breaking spaces around arithmetic operators, so that a formula stays on one line. */
export function typeset(html: string): string {
  return html.replace(/\s+([−+×÷=:])\s+/g, "\u00a0$1\u00a0");
}
