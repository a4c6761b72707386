// The user's best score for the open task and language, and the copies of earlier bests.

import { request } from "../api.js";
import { fromBase64, toPlainText } from "../bytes.js";
import { scoreOf, showGoals } from "../counts.js";
import { button, create, element } from "../dom.js";
import { isEdited, programOf } from "./draft.js";

/** @typedef {import("../types.js").ProgramRecord} ProgramRecord */
/** @typedef {import("./draft.js").Draft} Draft */

export class Best {
  /** @param {import("./golf.js").GolfView} view */
  constructor(view) {
    this.view = view;
    /** The task, language and variant that `score` is for. */
    this.category = "";
    /** @type {number | null} */
    this.score = null;
    /** @type {import("../types.js").Copy[]} */
    this.copies = [];
    /** @type {ProgramRecord | undefined} */
    this.record = undefined;
    this.requestNumber = 0;
  }

  /**
   * Shows the goals for a program that was just counted.
   * @param {Draft} draft
   * @param {ProgramRecord} record
   */
  onCount(draft, record) {
    const category = JSON.stringify([draft.task, record.language, record.variant]);
    this.record = record;
    if (category !== this.category) {
      [this.category, this.score, this.copies] = [category, null, []];
      this.requestNumber++;
      this.#showCopies();
      if (draft.task) this.#update({ ...draft, text: "" });
    }
    this.#showGoals();
  }

  /**
   * Has the server keep a copy of a program that was just judged, if it is a new best.
   * @param {Draft} draft
   * @param {ProgramRecord} record
   */
  onVerdict(draft, record) {
    this.onCount(draft, record);
    const isBuiltIn = draft.original.version === null && !isEdited(draft);
    if (record.verdict === "accepted" && !isBuiltIn && record.score < (this.score ?? Infinity)) this.#update(draft);
  }

  /** @param {Draft} draft */
  async #update(draft) {
    const number = ++this.requestNumber;
    const reply = await request("POST", "best", programOf(draft)).catch((error) => error);
    if (number !== this.requestNumber) return;
    if (reply instanceof Error)
      return element("#copies").replaceChildren(`Your best could not be kept: ${reply.message}`);
    [this.score, this.copies] = [reply.best, reply.copies];
    this.#showCopies();
    this.#showGoals();
  }

  #showGoals() {
    showGoals(this.view.editor.root, this.record?.score ?? 0, { par: this.record?.par, "your best": this.score });
  }

  #showCopies() {
    const rows = this.copies.map(({ record, file }) => {
      const text = fromBase64(file.source_base64);
      const restore = button("Bring back", () => this.view.replace(text, file.settings));
      const heading = create("div", { className: "row" }, create("strong", {}, `${scoreOf(record)} bytes`), restore);
      return create("div", { className: "offer" }, heading, create("pre", {}, toPlainText(text)));
    });
    const none = create("p", { className: "quiet" }, "Each new best is kept here, even if you never save it.");
    element("#copies").replaceChildren(...(rows.length ? rows : [none]));
  }
}
