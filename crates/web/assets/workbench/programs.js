// The programs of one task: its files, the built-in examples, and the unsaved drafts that the browser keeps.

import { scoreOf } from "../counts.js";
import { create } from "../dom.js";
import { draftOf, fileName, isEdited, NO_FILE } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */

export class Programs {
  /**
   * @param {import("../storage.js").Store} store
   * @param {string} task
   * @param {import("../types.js").Listed[]} listed
   */
  constructor(store, task, listed) {
    this.store = store;
    this.task = task;
    this.listed = listed;
  }

  /** @returns {Draft[]} */
  #unsaved() {
    return this.store.all(`draft:${this.task}:`);
  }

  /** The user's own programs. An unsaved draft takes the place of its file. */
  own() {
    const unsaved = this.#unsaved();
    const files = this.listed.filter((it) => !it.is_built_in && !unsaved.some((draft) => draft.path === it.path));
    return [...unsaved, ...files.map((it) => draftOf(this.task, it))];
  }

  /** @param {string} path */
  at(path) {
    const listed = this.listed.find((it) => it.path === path);
    return this.#unsaved().find((it) => it.path === path) ?? (listed && draftOf(this.task, listed));
  }

  /**
   * An empty draft with a name that is free.
   * @param {import("../types.js").Language} language
   * @returns {Draft}
   */
  fresh(language) {
    for (let number = 1; ; number++) {
      const path = `${this.task ? `golfed/${this.task}/mine` : "scratch"}${number > 1 ? number : ""}.${language.extension}`;
      if (!this.at(path))
        return { task: this.task, path, language: language.name, text: "", settings: {}, original: NO_FILE };
    }
  }

  /**
   * Stores the draft in the browser, for as long as it differs from what it started from.
   * @param {Draft} draft
   */
  keep(draft) {
    this.store.set(`draft:${draft.task}:${draft.path}`, isEdited(draft) ? draft : null);
  }

  /** @param {Draft} draft */
  forget(draft) {
    this.store.set(`draft:${draft.task}:${draft.path}`, null);
  }

  /**
   * The entries of a menu, whose values are paths.
   * @param {Draft} current It is listed even if it is still empty.
   */
  menu(current) {
    const label = (/** @type {string} */ path) => {
      const listed = this.listed.find((it) => it.path === path);
      const isUnsaved = !listed || this.#unsaved().some((it) => it.path === path);
      return `${fileName(path)} (${isUnsaved ? "not saved" : scoreOf(listed.record)})`;
    };
    const own = new Set(this.own().map((it) => it.path));
    const builtIn = this.listed.map((it) => it.path).filter((path) => !own.has(path));
    if (!builtIn.includes(current.path)) own.add(current.path);
    const groups = Object.entries({ Yours: [...own].sort(), "Built in": builtIn }).filter(([, paths]) => paths.length);
    return groups.map(([title, paths]) =>
      create("optgroup", { label: title }, ...paths.map((it) => new Option(label(it), it))),
    );
  }
}
