import { waitForFigures } from "./figures.js";

export const PAGES = ["index", "storing", "choosing", "computing", "timing"];

export async function openLesson(session, t, url, options = {}) {
  const page = await session.open(t, url, { reducedMotion: "reduce", ...options });
  await waitForFigures(page);
  return page;
}

/** Advances the figure `name` by `steps` and returns its state. */
export function getLessonState(page, name, steps = 0) {
  return page.locator(`#${name}-figure`).evaluate(async (figure, steps) => {
    await figure.ready;
    figure.seek(figure.state.step + steps);
    return figure.state;
  }, steps);
}
