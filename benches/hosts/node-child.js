import { createCommands } from "../measure.js";

const commandsPromise = import(`../contenders/${process.argv[2]}.js`).then(createCommands);
process.on("message", async ({ command, task }) => process.send(await (await commandsPromise)[command](task)));
