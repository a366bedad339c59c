function pushEach(slots, values) {
  let length = 0;
  for (let row = 0; row < values.length; row++) {
    if (length < slots.length) length++;
    else slots.copyWithin(0, 1);
    slots[length - 1] = values[row];
  }
  return () => slots.subarray(0, length);
}

export function vectorPush({ w, values }) {
  return () => pushEach(new Float64Array(w), values);
}
