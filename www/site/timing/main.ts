import { html, render } from "lit";
import { getFigure, startLesson } from "../lesson/start.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

const comparingFigure = getFigure("comparing");

/** Renders the figure's second query and its current slack as Flink SQL. */
async function renderFlinkSql(): Promise<void> {
  await comparingFigure.ready;
  if (comparingFigure.error) return;
  const { query = "", slack = 0 } = comparingFigure.toAttributes();
  const engine = new SlidingWindowLab.Engine({ timeUnit: "s" });
  engine.stream("clicks", { slack: Number(slack) });
  // The SQL comments are removed, since they are in English only.
  const lines = engine
    .query(query.split(";").at(-1) as string, { allowedLateness: 0 })
    .toFlink()
    .replace(/^--.*\n+/gm, "")
    .trim()
    .split("\n");
  engine.dispose();
  const highlightLine = (line: string) => (/WATERMARK|TUMBLE/.test(line) ? html`<b class="window">${line}</b>` : line);
  render(
    lines.map((line) => [highlightLine(line), "\n"]),
    document.getElementById("flink-sql") as HTMLElement,
  );
}

startLesson({ en, zh });
comparingFigure.addEventListener("edit", renderFlinkSql);
renderFlinkSql();
