import { createEditor, type PrismEditor } from "prism-code-editor";
import {
  editHistory,
  editorCommands,
  indentSelectedLines,
  insertLineAndIndent,
  insertTab,
  toggleComment,
} from "prism-code-editor/commands";
import { insertText } from "prism-code-editor/utils";
import "prism-code-editor/languages/clike";
import { languages } from "prism-code-editor/prism";

export const MAX_CODE_LENGTH = 10_000;

/** Only the tokens that the styles colour. The library's JavaScript grammar is several times as large. */
languages.js = {
  comment: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g,
  string: /(["'`])(?:\\.|(?!\1)[^\\\n])*\1/g,
  keyword:
    /\b(?:break|case|class|const|continue|do|else|false|for|function|if|in|let|new|null|of|return|switch|this|throw|true|typeof|undefined|var|while)\b/,
  function: /\b\w+(?=\()/,
  number: /\b(?:\d[\d.]*|Infinity)\b/,
};

interface EditorListener {
  onChange(code: string): void;
  onRun(): void;
  onEscape(): void;
}

/** The line that the current step executes, and the text beside it. */
export interface LineMarker {
  line: number;
  text: string;
  isError: boolean;
}

/** Highlighting runs on the main thread, so it is skipped for code that is too long to run. */
const selectLanguage = (code: string) => (code.length > MAX_CODE_LENGTH ? "text" : "js");

export class CodeEditor {
  readonly #editor: PrismEditor;
  #markedLine: HTMLElement | undefined;
  #isRendering = false;

  constructor({ onChange, onRun, onEscape }: EditorListener) {
    const handleWith = (action: () => void) => () => {
      action();
      return true;
    };
    const commands = editorCommands({
      Tab(editor) {
        const [start, end] = editor.getSelection();
        return start === end ? insertTab(editor, start) : indentSelectedLines(editor);
      },
      "Shift+Tab": (editor) => indentSelectedLines(editor, true),
      Enter: (editor) => insertLineAndIndent(editor),
      "Mod+/": (editor) => toggleComment(editor),
      "Mod+Enter": handleWith(onRun),
    });
    this.#editor = createEditor(null, {}, commands, editHistory());
    this.#editor.keyCommandMap.Escape = handleWith(onEscape);
    this.#editor.on("update", (code) => this.#isRendering || onChange(code));
    const { textarea } = this.#editor;
    textarea.setAttribute("autocorrect", "off");
    textarea.setAttribute("aria-describedby", "editor-help");
    // During composition, Enter, Escape and Backspace belong to the input method. Safari reports only `keyCode`.
    const stopComposingKey = (event: KeyboardEvent) =>
      (event.isComposing || event.keyCode === 229) && event.stopPropagation();
    this.#editor.container.addEventListener("keydown", stopComposingKey, true);
  }

  /** Replaces the text as one edit, which Undo reverts. */
  replaceCode(code: string): void {
    insertText(this.#editor, code, 0, this.#editor.value.length, 0);
  }

  render(code: string, label: string, marker: LineMarker | undefined, wordWrap: boolean): HTMLElement {
    const editor = this.#editor;
    this.#isRendering = true;
    editor.setOptions({ value: code, language: selectLanguage(code), wordWrap });
    this.#isRendering = false;
    editor.textarea.ariaLabel = label;
    for (const name of ["data-marker", "data-text"]) this.#markedLine?.removeAttribute(name);
    this.#markedLine = marker?.line ? editor.lines[marker.line] : undefined;
    if (marker && this.#markedLine) {
      const { container } = editor;
      const characterCount = (code.split("\n")[marker.line - 1] ?? "").length + marker.text.length + 8;
      const hasSpace =
        characterCount * 0.61 * Number.parseFloat(getComputedStyle(container).fontSize) < container.clientWidth;
      Object.assign(this.#markedLine.dataset, {
        marker: marker.isError ? "error" : "current",
        text: hasSpace ? marker.text : "",
      });
      const offset = this.#markedLine.offsetTop - container.scrollTop;
      if (!editor.focused && (offset < 0 || offset > container.clientHeight - 40))
        container.scrollTop += offset - container.clientHeight / 2;
    }
    return editor.container;
  }
}
