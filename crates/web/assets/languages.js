// The menu of languages.

import { create } from "./dom.js";

/** @typedef {import("./types.js").Language} Language */

export class LanguageMenu {
  /**
   * @param {HTMLSelectElement} select
   * @param {Language[]} languages
   */
  constructor(select, languages) {
    this.select = select;
    this.languages = languages;
    const options = (/** @type {boolean} */ installed) =>
      languages.filter((it) => it.installed === installed).map((it) => new Option(it.title, it.name));
    const missing = options(false);
    select.replaceChildren(...options(true));
    if (missing.length) select.append(create("optgroup", { label: "Not installed: counted, but not run" }, ...missing));
    if (languages.some((it) => it.name === "python" && it.installed)) select.value = "python";
  }

  get current() {
    const language = this.languages.find((it) => it.name === this.select.value);
    if (!language) throw new Error("there is no language to choose");
    return language;
  }

  /**
   * Selects the language with this name if there is one, and returns the selected language.
   * @param {string} name
   */
  choose(name) {
    if (this.languages.some((it) => it.name === name)) this.select.value = name;
    return this.current;
  }
}
