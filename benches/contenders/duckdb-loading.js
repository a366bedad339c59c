import { query as prepareQuery } from "./duckdb.js";

export const query = (task) => prepareQuery(task, true);
