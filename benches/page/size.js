import { SIZES } from "../../tests/support/sizes.js";

export async function* measureSize() {
  for (const { name, limit, measure } of SIZES)
    yield [`${name}, gzipped`, (await measure()) / 1000, "KB", limit / 1000];
}
