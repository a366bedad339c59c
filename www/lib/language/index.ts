export { joinQueries, renameStream, splitQueries } from "./edit.js";
export { fromFlink } from "./flink/index.js";
export { describeQuery, quoteName, tokenizeQuery } from "./read.js";
export type * from "./types.js";
