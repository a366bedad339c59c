/** Lists the labels, in every figure of `page`, that overlap another label or overflow their figure. */
export function findLabelCollisions(page) {
  return page.$$eval("sliding-window", (figures) =>
    figures.flatMap((figure) => {
      const frame = figure.getBoundingClientRect();
      const labels = [...figure.shadowRoot.querySelectorAll("svg text")]
        .map((text) => ({ words: text.textContent.trim(), box: text.getBoundingClientRect() }))
        .filter(({ words: content, box }) => content && box.width > 0);
      // A line's box is taller than its letters.
      const overlaps = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.25 * (a.height + b.height);
      return labels.flatMap(({ words: content, box }, index) => [
        ...(box.left < frame.left || box.right > frame.right ? [`${figure.id}: "${content}" sticks out`] : []),
        ...labels
          .slice(0, index)
          .filter((other) => overlaps(box, other.box))
          .map((other) => `${figure.id}: "${content}" is on "${other.words}"`),
      ]);
    }),
  );
}
