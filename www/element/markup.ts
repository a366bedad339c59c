/** Line breaks are escaped too, or Markdown would end a tag at a blank line. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&"<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `fallback` is shown where scripts cannot run. */
export function serializeTag(attributes: Record<string, string | null>, fallback = ""): string {
  const serializedAttributes = Object.entries(attributes).map(([name, value]) => {
    if (value === null) return "";
    return value ? ` ${name}="${escapeMarkup(value)}"` : ` ${name}`;
  });
  return `<sliding-window${serializedAttributes.join("")}>${escapeMarkup(fallback)}</sliding-window>`;
}
