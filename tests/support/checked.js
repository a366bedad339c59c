// With `node --import ./tests/support/checked.js`, a test gets the build of scripts/build-checked.js.

import { registerHooks } from "node:module";

const library = import.meta.resolve("../../www/lib/checked/library.js");

registerHooks({
  resolve: (specifier, context, next) => next(specifier === "sliding-window-lab" ? library : specifier, context),
});
