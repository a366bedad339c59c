const required = require("sliding-window-lab");
const { parseTable } = require("sliding-window-lab/table");

const ring = new required.CircularWindow(3);
ring.pushAll(parseTable("value\n7\n1\n4\n9").rows.map(({ value }) => value));
import("sliding-window-lab").then((imported) => {
  console.log(JSON.stringify({ slots: ring.slots(), isOneCopy: ring instanceof imported.CircularWindow }));
});
