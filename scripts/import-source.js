import { bundle } from "./bundle.js";

/** Imports a TypeScript module of `www`. */
export async function importSource(path) {
  const { outputFiles } = await bundle({ entryPoints: [path], format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
