import { CircularBuffer } from "mnemonist";

function pushEach(ring, values) {
  for (let row = 0; row < values.length; row++) ring.push(values[row]);
}

export function ringPush({ w, values }) {
  let ring;
  const getContents = () => ring.toArray();
  return () => {
    ring = new CircularBuffer(Float64Array, w);
    pushEach(ring, values);
    ring.peekLast();
    return getContents;
  };
}

export const ringPushAll = ringPush;

export function ringPushAt({ w, values, out }) {
  return () => {
    const ring = new CircularBuffer(Float64Array, w);
    for (let row = 0; row < values.length; row++) {
      ring.push(values[row]);
      out[row] = ring.get(0);
    }
    return out;
  };
}
