import type { TemplateResult } from "lit";
import type { Language } from "../../i18n/language.js";
import type { TaskOptions } from "../../tasks/worker.js";
import type { EmbedDraft } from "./draft.js";

/** The argument that the dialog passes to each form. The dialog renders again after any `change` event. */
export interface FormContext {
  draft: EmbedDraft;
  /** The dialog's language, which may differ from `draft.language`. */
  language: Language;
  /** Runs `job`, which resolves to the status message to show. */
  runJob(job: (taskOptions: TaskOptions) => Promise<(language: Language) => string>): void;
}

/** Creates the form for picture exports, which only standalone.js and the ES module include. */
export type PicturesForm = (draft: EmbedDraft) => {
  render(context: FormContext): TemplateResult;
  renderPreview(): string;
};

declare module "../../element/registry.js" {
  interface RegistryEntries {
    pictures?: () => Promise<PicturesForm>;
  }
}
