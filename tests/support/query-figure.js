import assert from "node:assert/strict";
import { Engine } from "sliding-window-lab";

export const ROWS = [
  [1, "a", 3],
  [2, "b", 7],
  [4, "a", 4],
  [4, "c", 9],
  [6, "b", 2],
  [7, "a", 6],
  [9, "c", 5],
  [13, "a", 1],
].map(([t, key, value]) => ({ t, key, value }));

export const toCsv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");

/** Opens a page that has only the script, and puts a query figure of `ROWS` in it. */
export async function openFigure(session, t, attributes, contextOptions = {}) {
  const page = await session.open(t, "about:blank", { reducedMotion: "reduce", ...contextOptions });
  const body = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Query figure</title>
    <link rel="icon" href="data:,"><script src="standalone.js"></script><main><h1>Query figure</h1></main>`;
  await page.route("**/blank.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(`${session.url}blank.html`);
  await page.evaluate(
    async (attributes) => {
      globalThis.figure = document.createElement("sliding-window");
      for (const [name, value] of Object.entries(attributes)) if (value !== undefined) figure.setAttribute(name, value);
      document.querySelector("main").append(figure);
      await figure.ready;
    },
    { figure: "query", data: toCsv(ROWS), ...attributes },
  );
  return page;
}

export const setAttributes = (page, attributes) =>
  page.evaluate((attributes) => {
    for (const [name, value] of Object.entries(attributes)) figure.setAttribute(name, value);
    return figure.ready;
  }, attributes);

/** What is on the screen at a step, read from the SVG, with the element's state. */
export const readRenderedFigure = (page, step) =>
  page.evaluate(async (step) => {
    if (step !== undefined) figure.seek(step);
    await figure.ready;
    const selectAll = (selector, scope = figure.shadowRoot) => [...scope.querySelectorAll(selector)];
    const getTexts = (node) => selectAll("text", node).map((text) => text.textContent);
    const getBounds = (node) => node.getBoundingClientRect().toJSON();
    const getTupleIds = (selector) => selectAll(selector).map((node) => Number(node.dataset.tuple));
    return {
      state: figure.state,
      error: figure.error?.message,
      held: getTupleIds(".tuple.held"),
      filtered: getTupleIds(".tuple.filtered"),
      tuples: selectAll(".tuple").map((node) => ({
        tuple: Number(node.dataset.tuple),
        ...getBounds(node.querySelector("rect")),
      })),
      bands: selectAll(".band").map((band) => ({
        ...getBounds(band.firstElementChild),
        ends: selectAll("circle", band).map((end) => (end.getAttribute("fill").includes("window") ? "closed" : "open")),
      })),
      lanes: selectAll(".lane").flatMap(getTexts),
      links: selectAll(".link").map(getBounds),
      ticksMade: selectAll(".tick.made").length,
      points: selectAll(".series circle").map(getBounds),
      windowRows: selectAll(".window .row").map(getTexts),
      resultRows: selectAll(".result .row").map(getTexts),
      figures: selectAll(".result .figure").flatMap(getTexts),
      bars: selectAll(".bar").map((bar) => ({
        count: Number(getTexts(bar)[0]),
        name: getTexts(bar)[1],
        ...getBounds(bar.firstElementChild),
      })),
      reports: selectAll(".reports .row").map(getTexts),
      storages: selectAll(".storage").map((storage) => ({
        pointers: getTexts(storage)[1],
        slots: selectAll(".slot", storage).map((slot) => [Number(slot.dataset.slot), Number(slot.textContent)]),
      })),
      cost: selectAll(".cost").flatMap(getTexts).join(""),
      height: getBounds(figure).height,
    };
  }, step);

/** The same query on an engine in Node, which has taken the first `step` rows. */
export function runReferenceQuery(text, step, { rows = ROWS, model, closed } = {}) {
  const engine = new Engine({ model });
  const query = engine.query(text, { closed });
  const reports = [];
  query.subscribe((report) => reports.push(report));
  engine.pushAll("s", rows.slice(0, step));
  return { engine, query, reports, rows: query.current().rows, window: query.windows()[0] };
}

/** The text of each node of the picture that a selector finds. */
export const readTexts = (page, selector) =>
  page.evaluate(async (selector) => {
    await figure.ready;
    return [...figure.shadowRoot.querySelectorAll(selector)].map((node) =>
      node.textContent.trim().replace(/\s+/g, " "),
    );
  }, selector);

export const getCenter = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** A new element from the first one's tag must be in the same state. */
export async function assertEmbeddable(page) {
  const [state, copy] = await page.evaluate(async () => {
    document.body.insertAdjacentHTML("beforeend", figure.toHTML());
    const copy = document.body.lastElementChild;
    await copy.ready;
    if (copy.error) throw copy.error;
    const states = [figure.state, copy.state];
    copy.remove();
    return states;
  });
  assert.deepEqual(copy, state);
}
