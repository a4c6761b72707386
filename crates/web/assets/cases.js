// The list of public cases, which a job fills in one by one.

import { element } from "./dom.js";

export class CaseList {
  constructor() {
    this.list = element("#cases");
    this.tally = element("#cases-passed");
    this.unrun = "";
    this.passed = 0;
    this.failed = 0;
  }

  /** @param {string} [html] The cases of another task, without results. */
  reset(html = this.unrun) {
    this.unrun = html;
    this.list.innerHTML = html;
    this.tally.textContent = "";
  }

  /** Dims the results, which are those of an earlier program. */
  invalidate() {
    for (const row of this.list.querySelectorAll(".case:has(.badge)")) row.classList.add("stale");
    [this.passed, this.failed] = [0, 0];
    this.tally.textContent = "";
  }

  /** @param {{index: number, passed: boolean, html: string}} result */
  show(result) {
    const row = this.list.querySelector(`[data-index="${result.index}"]`);
    if (!row) return;
    row.innerHTML = result.html;
    row.classList.remove("stale");
    this[result.passed ? "passed" : "failed"] += 1;
    this.tally.textContent = ` · ${this.passed} passed${this.failed ? `, ${this.failed} failed` : ""}`;
  }
}
