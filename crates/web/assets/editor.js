// The source editor: a text area that keeps exact bytes, with highlighting, undo and a palette.

import { fromBase64, fromPlainText, normalize, toPlainText } from "./bytes.js";
import { showCount } from "./counts.js";
import { element, find } from "./dom.js";
import { highlight } from "./highlight.js";
import { showPalette } from "./palette.js";
import { UndoHistory } from "./undo.js";

/** The clipboard type under which one editor passes exact bytes to another. */
const CLIPBOARD_TYPE = "application/x-golf-source";

export class Editor {
  /**
   * @param {HTMLElement} root
   * @param {() => void} onEdit
   */
  constructor(root, onEdit) {
    this.root = root;
    this.onEdit = onEdit;
    this.area = find("textarea", HTMLTextAreaElement, root);
    this.history = new UndoHistory({ text: "", caret: 0 });
    this.syntax = "";
    /** @type {Set<string>} */
    this.keywords = new Set();
    this.lastKey = "";
    this.countNumber = 0;

    this.area.addEventListener("input", (event) => this.#onInput(/** @type {InputEvent} */ (event)));
    this.area.addEventListener("keydown", (event) => this.#onKey(event));
    this.area.addEventListener("paste", (event) => this.#onPaste(event));
    this.area.addEventListener("copy", (event) => this.#onCopy(event));
    this.area.addEventListener("cut", (event) => this.#onCopy(event));
    this.area.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.#undo(event.inputType === "historyUndo" ? -1 : 1);
    });
    element(".undo", root).onclick = () => this.#undo(-1);
    element(".redo", root).onclick = () => this.#undo(1);
    const hex = find("input.byte", HTMLInputElement, root);
    hex.oninput = () => {
      if (!/^[\da-f]{2}$/i.test(hex.value)) return;
      this.insert(fromBase64(btoa(String.fromCharCode(Number.parseInt(hex.value, 16)))));
      hex.value = "";
    };
  }

  /** The text, with a placeholder for each unprintable byte. */
  get text() {
    return this.area.value;
  }

  /**
   * Shows another program, with an empty undo history.
   * @param {string} text
   * @param {import("./types.js").Language} language
   */
  open(text, language) {
    this.area.value = text;
    this.history = new UndoHistory({ text, caret: text.length });
    this.setLanguage(language);
  }

  /** @param {import("./types.js").Language} language */
  setLanguage(language) {
    this.syntax = language.syntax;
    this.keywords = new Set();
    showPalette(element(".palette", this.root), language.symbols, (symbol) => this.insert(fromPlainText(symbol)));
    this.#draw();
  }

  /**
   * Replaces the whole text, as an edit that can be undone.
   * @param {string} text
   */
  replace(text) {
    this.area.value = text;
    this.#edited("");
  }

  /**
   * Replaces the selection, as an edit that can be undone.
   * @param {string} text
   */
  insert(text) {
    this.area.setRangeText(text, this.area.selectionStart, this.area.selectionEnd, "end");
    this.#edited("");
  }

  /**
   * Shows the server's count, unless a later one has been asked for. Returns its record if it was shown.
   * @param {Promise<import("./types.js").Count>} reply
   */
  async count(reply) {
    const number = ++this.countNumber;
    const count = await reply.catch((/** @type {Error} */ error) => error);
    if (number !== this.countNumber) return undefined;
    showCount(this.root, count);
    if (count instanceof Error) return undefined;
    if (count.keywords.some((word) => !this.keywords.has(word))) {
      this.keywords = new Set([...this.keywords, ...count.keywords]);
      this.#draw();
    }
    return count.record;
  }

  #draw() {
    element(".highlight", this.root).replaceChildren(highlight(this.text, this.syntax, this.keywords));
  }

  /** @param {string} kind */
  #edited(kind) {
    this.history.record({ text: this.text, caret: this.area.selectionEnd }, kind);
    this.#draw();
    this.onEdit();
  }

  /** @param {-1 | 1} direction */
  #undo(direction) {
    const snapshot = this.history.move(direction);
    if (!snapshot) return;
    this.#show(snapshot.text, snapshot.caret);
    this.#draw();
    this.onEdit();
  }

  /**
   * @param {string} text
   * @param {number} caret
   */
  #show(text, caret) {
    this.area.value = text;
    this.area.setSelectionRange(caret, caret);
  }

  /** @param {InputEvent} event */
  #onInput(event) {
    const normal = normalize(this.text);
    if (normal !== this.text) this.#show(normal, normalize(this.text.slice(0, this.area.selectionEnd)).length);
    this.#edited(event.inputType);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [key, mayLeave] = [event.key.toLowerCase(), this.lastKey === "escape" || event.shiftKey];
    const hasModifier = (event.ctrlKey || event.metaKey) && !event.altKey;
    this.lastKey = key;
    if (key === "tab" && !mayLeave && !hasModifier) this.insert("\t");
    else if (hasModifier && (key === "z" || key === "y")) this.#undo(key === "y" || event.shiftKey ? 1 : -1);
    else return;
    event.preventDefault();
  }

  /** @param {ClipboardEvent} event */
  #onCopy(event) {
    const selected = this.text.slice(this.area.selectionStart, this.area.selectionEnd);
    if (!selected) return;
    event.preventDefault();
    event.clipboardData?.setData(CLIPBOARD_TYPE, selected);
    event.clipboardData?.setData("text/plain", toPlainText(selected));
    if (event.type === "cut") this.insert("");
  }

  /** @param {ClipboardEvent} event */
  #onPaste(event) {
    event.preventDefault();
    // The clipboard of Windows adds a carriage return to each line.
    const plain = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n") ?? "";
    this.insert(event.clipboardData?.getData(CLIPBOARD_TYPE) || fromPlainText(plain));
  }
}
