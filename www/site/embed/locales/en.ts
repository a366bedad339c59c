export const en = {
  newer: "This figure was made by a newer release of sliding-window-lab. Update this site to show it.",
  damaged: "This figure's address is cut off or damaged. A whole one starts with #v1 and ends with &end.",
  tooLong: "This figure's address is over 100,000 characters long. Embed it as an HTML file instead.",
  refused: (name: string) => `This figure's address sets ${name}, which an address may not set.`,
};
