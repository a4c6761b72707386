// The view that compares and times two programs of the open task.

import { request } from "../api.js";
import { fromBase64 } from "../bytes.js";
import { scoreOf } from "../counts.js";
import { create, element, find, onShortcut } from "../dom.js";
import { Editor } from "../editor.js";
import { JobPanel } from "../job_panel.js";
import { LanguageMenu } from "../languages.js";
import { fileName, programOf } from "./draft.js";

/** @typedef {import("./golf.js").GolfView} GolfView */
/** @typedef {import("../types.js").Language} Language */
/** @typedef {Omit<import("./draft.js").Draft, "original">} Program */

/** One of the two programs. It is a copy, so editing it changes no file and no draft. */
class Side {
  /**
   * @param {string} letter
   * @param {Language[]} languages
   * @param {GolfView} golf
   * @param {import("../storage.js").Store} store
   */
  constructor(letter, languages, golf, store) {
    this.letter = letter;
    this.golf = golf;
    this.store = store;
    this.menu = find(`#pick-${letter}`, HTMLSelectElement);
    this.languages = new LanguageMenu(find(`#language-${letter}`, HTMLSelectElement), languages);
    this.editor = new Editor(element(`#source-${letter}`), () => this.#onEdit());
    /** @type {Program} */
    this.program = golf.draft;
    this.menu.onchange = () => this.#show(this.#picked(this.menu.value));
    this.languages.select.onchange = () => {
      this.editor.setLanguage(this.languages.current);
      this.program = { ...this.program, settings: {} };
      this.#onEdit();
    };
  }

  /** @param {string} usual The entry of the menu to show, unless the user has typed a program here. */
  refresh(usual) {
    const { programs, draft, best } = this.golf;
    const copies = best.copies.map((copy, index) => new Option(`${scoreOf(copy.record)} bytes`, `:${index}`));
    const earlier = copies.length ? [create("optgroup", { label: "Earlier bests" }, ...copies)] : [];
    const picked = this.program.task === draft.task && this.menu.value;
    this.menu.replaceChildren(new Option("Typed here", ""), ...programs.menu(draft), ...earlier);
    const typed = this.store.get(`compare:${draft.task}:${this.letter}`);
    this.menu.value = typed ? "" : picked || usual;
    this.#show(typed ?? this.#picked(this.menu.value));
  }

  /**
   * @param {string} value
   * @returns {Program}
   */
  #picked(value) {
    const { programs, draft, best } = this.golf;
    const copy = value.startsWith(":") && best.copies[Number(value.slice(1))];
    if (!copy) return programs.at(value) ?? { ...draft, text: "", settings: {} };
    const path = `earlier-${copy.record.score}.${this.golf.languages.current.extension}`;
    return { ...draft, path, text: fromBase64(copy.file.source_base64), settings: copy.file.settings };
  }

  /** @param {Program} program */
  #show(program) {
    this.program = program;
    this.editor.open(program.text, this.languages.choose(program.language));
    this.#changed();
  }

  #onEdit() {
    this.menu.value = "";
    this.program = { ...this.program, text: this.editor.text, language: this.languages.current.name };
    this.#changed();
  }

  #changed() {
    const isTyped = !this.menu.value && this.program.text;
    this.store.set(`compare:${this.program.task}:${this.letter}`, isTyped ? this.program : null);
    this.editor.count(request("POST", "count", this.request));
  }

  get request() {
    const name = this.menu.value
      ? fileName(this.program.path)
      : `${this.letter.toUpperCase()}.${this.languages.current.extension}`;
    return programOf({ ...this.program, path: name });
  }
}

export class CompareView {
  /**
   * @param {Language[]} languages
   * @param {import("../storage.js").Store} store
   * @param {GolfView} golf
   */
  constructor(languages, store, golf) {
    this.golf = golf;
    this.a = new Side("a", languages, golf, store);
    this.b = new Side("b", languages, golf, store);
    this.panel = new JobPanel("#compare-job");
    for (const name of ["compare", "bench"]) element(`#${name}`).onclick = () => this.#run(name);
    onShortcut(element("#compare-view"), "Enter", () => this.#run("compare"));
  }

  /** Starts with the open draft as B, and the earlier best that differs from it as A. */
  refresh() {
    const { draft, best } = this.golf;
    const earlier = best.copies.findIndex((copy) => fromBase64(copy.file.source_base64) !== draft.text);
    if (this.a.program.task !== draft.task) this.panel.clear();
    this.a.refresh(earlier < 0 ? "" : `:${earlier}`);
    this.b.refresh(draft.path);
  }

  /** @param {string} path */
  #run(path) {
    const input = find("#compare-input", HTMLTextAreaElement).value;
    this.panel.run(path, {
      a: this.a.request,
      b: this.b.request,
      input,
      scale: find("#scale", HTMLInputElement).checked,
    });
  }
}
