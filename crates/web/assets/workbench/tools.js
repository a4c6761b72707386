// The buttons for `shrink`, `pack`, `expr` and `post`.

import { fromBase64 } from "../bytes.js";
import { button, create, element, find } from "../dom.js";
import { JobPanel } from "../job_panel.js";
import { programOf } from "./draft.js";

export class Tools {
  /** @param {import("./golf.js").GolfView} view */
  constructor(view) {
    this.view = view;
    this.panel = new JobPanel("#tool-job");
    for (const name of ["shrink", "pack"]) {
      element(`#${name}`).onclick = () => {
        const isOn = (/** @type {string} */ box) => find(box, HTMLInputElement).checked;
        const body = { ...programOf(view.draft), by_chars: isOn("#by-chars"), cases_only: isOn("#cases-only") };
        this.#search(name, body, "Apply", (text) => view.replace(text));
      };
    }
    const form = find("#expr-form", HTMLFormElement);
    form.onsubmit = (event) => {
      event.preventDefault();
      const fields = new FormData(form);
      const variables = String(fields.get("variables"))
        .trim()
        .split(/[\s;]+(?=\w+\s*=)/);
      const body = { language: view.draft.language, variables, goal: fields.get("goal"), truthy: fields.has("truthy") };
      this.#search("expr", body, "Insert at the cursor", (text) => view.editor.insert(text));
    };
    element("#post").onclick = () => {
      this.clear();
      this.panel.run("post", programOf(view.draft), { post: ({ markdown }) => this.#copy(markdown) });
    };
  }

  clear() {
    this.panel.clear();
    this.panel.showHtml("");
  }

  /**
   * @param {string} path
   * @param {object} body
   * @param {string} action The label of the button beside each result.
   * @param {(text: string) => void} apply
   */
  #search(path, body, action, apply) {
    /** @param {{label: string, html: string, file: {source_base64: string}}} offer */
    const proposal = ({ label, html, file }) => {
      const use = button(action, () => {
        apply(fromBase64(file.source_base64));
        this.view.editor.area.focus();
      });
      const heading = create("div", { className: "row" }, create("strong", {}, label), use);
      this.panel.result.classList.remove("stale");
      this.panel.result.append(create("div", { className: "offer" }, heading, create("div", { innerHTML: html })));
    };
    this.clear();
    this.panel.run(path, { ...body, budget: Number(find("#budget", HTMLInputElement).value) }, { proposal }, true);
  }

  /** @param {string} markdown */
  async #copy(markdown) {
    const box = create("textarea", { value: markdown, readOnly: true, rows: 8, ariaLabel: "The post" });
    const note = create("p", { role: "status" });
    this.panel.showHtml("");
    this.panel.result.append(note, box);
    try {
      await navigator.clipboard.writeText(markdown);
      note.textContent = "The post is on your clipboard.";
    } catch {
      // A browser allows this only shortly after the click, and judging may have taken longer.
      note.textContent = "Press Ctrl+C to copy the post.";
      box.focus();
      box.select();
    }
  }
}
