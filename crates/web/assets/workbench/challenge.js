// The view that reads a pasted challenge, lets the user correct its cases, and saves it as a task.

import { request } from "../api.js";
import { button, create, element, find, sentence, showError } from "../dom.js";

/** @typedef {{name: string, settings: string, statement: string, cases: string[][], notes: string[]}} TaskDraft */

/**
 * @param {import("../storage.js").Store} store
 * @param {(name: string) => Promise<void>} onSaved
 */
export function setUpChallenge(store, onSaved) {
  const pasted = find("#pasted", HTMLTextAreaElement);
  const name = find("#draft-name", HTMLInputElement);
  const settings = find("#draft-settings", HTMLTextAreaElement);
  const [rows, section] = [element("#draft-cases"), element("#draft")];
  /** @type {TaskDraft | null} */
  let draft = null;

  function keep() {
    const cases = Array.from(rows.children, (row) =>
      Array.from(row.querySelectorAll("textarea"), (cell) => cell.value),
    );
    draft &&= { ...draft, name: name.value.trim(), settings: settings.value, cases };
    store.set("challenge", { pasted: pasted.value, draft });
  }

  /** @param {string[]} sides */
  function addRow(sides) {
    const cells = ["Input", "Expected output"].map((ariaLabel, side) => {
      const value = sides[side] ?? "";
      return create("td", {}, create("textarea", { value, ariaLabel, rows: 1, spellcheck: false }));
    });
    const remove = button("Remove", () => {
      (row.nextElementSibling?.querySelector("button") ?? element("#add-case")).focus();
      row.remove();
      keep();
    });
    const row = create("tr", {}, create("td", {}), ...cells, create("td", {}, remove));
    return rows.appendChild(row);
  }

  /** @param {TaskDraft | null} shown */
  function show(shown) {
    draft = shown;
    section.hidden = !draft;
    name.value = draft?.name ?? "";
    settings.value = draft?.settings ?? "";
    element("#draft-notes").replaceChildren(...(draft?.notes ?? []).map((note) => create("li", {}, sentence(note))));
    rows.replaceChildren();
    draft?.cases.forEach(addRow);
    showError(element("#save-error"));
    keep();
  }

  /**
   * @param {string} notice Where an error is shown.
   * @param {() => Promise<void>} action
   */
  const reporting = (notice, action) => () =>
    action().then(
      () => showError(element(notice)),
      (error) => showError(element(notice), error),
    );

  element("#challenge-view").oninput = keep;
  element("#add-case").onclick = () => addRow([]).querySelector("textarea")?.focus();
  element("#read-challenge").onclick = reporting("#read-error", async () => {
    show(await request("POST", "challenge", { text: pasted.value }));
  });
  element("#save-task").onclick = reporting("#save-error", async () => {
    keep();
    const saved = await request("PUT", "challenge", draft ?? {});
    pasted.value = "";
    show(null);
    await onSaved(saved.name);
  });
  const kept = store.get("challenge");
  pasted.value = kept?.pasted ?? "";
  show(kept?.draft ?? null);
}
