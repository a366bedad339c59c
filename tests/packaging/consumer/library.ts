import { CircularWindow, Engine, type Query, Rolling, rolling, type SlidingWindow } from "sliding-window-lab";
import { parseTable } from "sliding-window-lab/table";

export function use(): number[] {
  using ring: SlidingWindow = new CircularWindow(3);
  ring.pushAll(rolling([1, 2, 6, 8], { rows: 2, aggregate: "sum" }));
  using engine = new Engine({ model: "vector" });
  const query: Query<{ peak: number }> = engine.query("SELECT max(value) AS peak FROM s");
  engine.pushAll("s", parseTable("value\n8\n3").rows);
  return [...ring, ...query.current().rows.map(({ peak }) => peak)];
}

export function misuse(): void {
  // @ts-expect-error a width is a number
  new CircularWindow("3");
  // @ts-expect-error a quantile needs p
  new Rolling({ rows: 3, aggregate: "quantile" });
  // @ts-expect-error a range needs times
  rolling([1], { range: "5m", aggregate: "sum" });
}
