import { CircularWindow, Engine, QueryError, rolling } from "sliding-window-lab";
import { parseTable } from "sliding-window-lab/table";

/** Touches each part of the library. */
export function use() {
  const ring = new CircularWindow(3);
  ring.pushAll([7, 1, 4, 9]);
  const engine = new Engine();
  const query = engine.query("SELECT max(value) AS peak FROM s [RANGE 2]");
  engine.pushAll("s", parseTable("t,value\n1,8\n2,3\n4,5").rows);
  let refusal;
  try {
    engine.query("SELECT");
  } catch (error) {
    refusal = error instanceof QueryError && error;
  }
  return {
    slots: ring.slots(),
    means: [...rolling([1, 2, 6], { rows: 2, aggregate: "mean" })],
    peak: query.current().rows[0].peak,
    names: [ring, engine, query, refusal].map((object) => object.constructor.name),
  };
}
