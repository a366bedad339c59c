/** Binary search for the first index below `length` that satisfies the monotonic `predicate`. */
export function findFirstIndex(length: number, predicate: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (predicate(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
