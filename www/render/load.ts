// Configures a figure in Node, with no element.

import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Attributes } from "../element/attributes.js";
import type { FigureDefinition, FigureHost } from "../element/figure.js";
import type { LoadedFigure } from "../element/loader.js";
import { readOptions } from "../element/options.js";
import { formatError } from "../i18n/errors.js";
import type { Language } from "../i18n/language.js";
import { attachErrorCode } from "../lib/errors.js";

const DEFINITION_LOADERS = {
  models: async () => (await import("../figures/models/index.js")).models,
  race: async () => (await import("./race.js")).countedRace,
  query: async () => (await import("../figures/query/index.js")).queryFigure,
  exercise: async () => (await import("../figures/exercise/index.js")).exercise,
  algorithm: async () => (await import("../figures/algorithm/index.js")).algorithm,
  code: async () => (await import("../figures/code/index.js")).codeFigure,
};

const FIGURE_NAMES = Object.keys(DEFINITION_LOADERS) as (keyof typeof DEFINITION_LOADERS)[];

/** Returns a `blob:` URL, which `fetch` can read, for the URL `src` relative to `baseDirectory`. */
async function createFileUrl(src: string, baseDirectory: string): Promise<string> {
  const url = new URL(src, pathToFileURL(`${resolve(baseDirectory)}/`));
  if (url.protocol === "data:") return src;
  const isFile = url.protocol === "file:" && (await stat(url).catch(() => undefined))?.isFile();
  if (isFile) return URL.createObjectURL(await openAsBlob(url));
  const message = `src must name a file relative to ${resolve(baseDirectory)}, got ${JSON.stringify(src)}`;
  throw attachErrorCode(new Error(message), "file-unreachable", { src });
}

/** A host for a figure that is only drawn, and so gets no user input. */
export function createStaticHost(definition: FigureDefinition, language: Language): FigureHost {
  const ignore = () => {};
  return {
    step: 0,
    language,
    refresh: ignore,
    emit: ignore,
    formatError: (error: Error) => formatError(error, language, ...(definition.errors ?? [])),
  } as Partial<FigureHost> as FigureHost;
}

/** Loads the figure that the attribute `values` describe. `src` is relative to `baseDirectory`. */
export async function loadFigure(
  values: Readonly<Record<string, string>>,
  baseDirectory: string,
  language: Language,
): Promise<LoadedFigure> {
  const definition = await DEFINITION_LOADERS[new Attributes(values).readChoice("figure", FIGURE_NAMES) ?? "models"]();
  const options = readOptions(new Attributes(values), definition);
  // With several streams, `src` has one file for each.
  const sources = values.stream?.includes(";") ? values.src?.split(";") : values.src === undefined ? [] : [values.src];
  const urls = await Promise.all((sources ?? []).map((src) => createFileUrl(src, baseDirectory)));
  for (const binary of definition.binaries ?? []) binary.start();
  const figure = definition.create(createStaticHost(definition, language));
  try {
    await figure.configure({
      attributes: new Attributes({ ...values, src: urls.join(";") || undefined }),
      input: undefined,
      changedNames: new Set([...definition.attributes, "input"]),
      signal: new AbortController().signal,
    });
    return { definition, figure, options };
  } catch (error) {
    figure.dispose();
    throw error;
  } finally {
    urls.forEach(URL.revokeObjectURL);
  }
}
