import { Engine } from "sliding-window-lab";

export const MODELS = ["circular", "vector"];

/** An engine with one query, and the list that its reports go to. */
export function createSubscribedQuery(text, options, engineOptions) {
  const engine = new Engine(engineOptions);
  const query = engine.query(text, options);
  const reports = [];
  query.subscribe((report) => reports.push(report));
  return { engine, query, reports };
}

/** The whole result of a query after some tuples on stream `s`. */
export function queryRows(text, tuples, options) {
  const { engine, query } = createSubscribedQuery(text, options);
  engine.pushAll("s", tuples);
  return query.current().rows;
}
