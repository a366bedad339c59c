import movingMedian from "moving-median";
import { createIncrementalJobs } from "./incremental.js";

export const { stream, batch } = createIncrementalJobs(({ w }) => movingMedian(w));

/** Caps the input length, because each push is O(w). The widest window never fills, which favours this peer. */
export const longest = ({ w }) => (w > 1024 ? 20_000 : w > 16 ? 50_000 : Infinity);
