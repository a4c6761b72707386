// The view in which a player writes, tries and submits a program.

import { request } from "../api.js";
import { fromBase64, toBase64 } from "../bytes.js";
import { CaseList } from "../cases.js";
import { showGoals } from "../counts.js";
import { element, find, onShortcut, showError } from "../dom.js";
import { Editor } from "../editor.js";
import { JobPanel } from "../job_panel.js";
import { LanguageMenu } from "../languages.js";
import { OwnInput } from "../own_input.js";
import { onAction, playersUrl, updateHtml, updateMenu } from "./status.js";

/** @typedef {{name: string, attempts: string, goals: Record<string, [number | null, number]>}} Me */

/** @type {Record<string, string>} */
const FORMS = {
  stdin: "Write a program that reads standard input and prints the answer.",
  args: "Write a program that takes command-line arguments and prints the answer.",
  function: "Write a function that takes the input as arguments and returns the answer.",
  free: "Write a program or a function, with any usual way of input and output.",
};

export class PlayView {
  /**
   * @param {import("../storage.js").Store} store
   * @param {() => void} refresh
   */
  constructor(store, refresh) {
    this.store = store;
    this.refresh = refresh;
    /** The player and the task that are open. */
    this.name = "";
    this.task = "";
    this.token = "";
    this.score = 0;
    /** The submission of the text that is in the editor, or 0. */
    this.submittedId = 0;
    /** The list shows the submissions below this id, or the newest if it is 0. */
    this.below = 0;
    /** @type {Me["goals"]} */
    this.goals = {};
    this.taskMenu = find("#task", HTMLSelectElement);
    this.languages = new LanguageMenu(find("#language", HTMLSelectElement), []);
    this.submitButton = find("#submit", HTMLButtonElement);
    this.editor = new Editor(element("#source"), () => this.#onEdit());
    this.check = new JobPanel("#check-job");
    this.cases = new CaseList();
    this.ownInput = new OwnInput(() => this.#program);

    this.taskMenu.onchange = refresh;
    this.languages.select.onchange = () => this.#openDraft(this.editor.text);
    this.submitButton.onclick = () => this.#submit();
    element("#run").onclick = () => this.#run();
    element("#own-run").addEventListener("click", () => this.check.root.matches(".busy") && this.check.cancel());
    element("#newest").onclick = () => this.#showPage(0);
    onShortcut(element("#play-view"), "Enter", () =>
      (document.activeElement?.closest("#own-input") ? element("#own-run") : element("#run")).click(),
    );
    onAction(element("#attempts"), { older: (id) => this.#showPage(id), load: (id) => this.#load(id) });
  }

  /**
   * @param {import("./status.js").Contest} contest
   * @param {Me} me
   * @param {string} token
   */
  async update(contest, me, token) {
    [this.goals, this.token] = [me.goals, token];
    element("#waiting").hidden = contest.phase !== "waiting";
    element("#playing").hidden = contest.phase === "waiting";
    if (contest.phase === "waiting") return;
    this.submitButton.disabled = contest.phase === "ended";
    updateHtml(element("#attempts"), me.attempts);
    this.#showSubmitted();
    updateMenu(this.taskMenu, contest.tasks);
    if (!this.task && contest.tasks.includes(this.store.get("task"))) this.taskMenu.value = this.store.get("task");
    if (this.taskMenu.value !== this.task || me.name !== this.name) await this.#openTask(me.name, this.taskMenu.value);
    this.#showGoals();
  }

  get #program() {
    return { task: this.task, language: this.languages.current.name, source_base64: toBase64(this.editor.text) };
  }

  get #draftKey() {
    return `draft:${this.name}:${this.task}:${this.languages.current.name}`;
  }

  /**
   * @param {string} name
   * @param {string} task
   */
  async #openTask(name, task) {
    const details = await request("GET", `task?${new URLSearchParams({ name: task })}`);
    [this.name, this.task, this.taskMenu.value] = [name, task, task];
    this.store.set("task", task);
    element("#statement").innerHTML = details.statement;
    element("#form").textContent = FORMS[details.form ?? "free"] ?? "";
    this.cases.reset(details.cases);
    this.languages = new LanguageMenu(this.languages.select, details.languages);
    this.languages.choose(this.store.get("language"));
    this.#openDraft("");
  }

  /** @param {string} fallback The text to show if there is no draft in this language. */
  #openDraft(fallback) {
    const language = this.languages.current;
    this.store.set("language", language.name);
    this.editor.open(this.store.get(this.#draftKey) || fallback, language);
    const url = `${playersUrl}api/submissions?${new URLSearchParams({ task: this.task, language: language.name })}`;
    element("#curl").textContent =
      `curl -H 'Authorization: Bearer ${this.token}' --data-binary @answer.${language.extension} '${url}'`;
    this.check.clear();
    this.ownInput.panel.clear();
    this.cases.reset();
    element("#evidence").replaceChildren();
    this.#onEdit();
  }

  async #onEdit() {
    this.check.cancel();
    this.cases.invalidate();
    this.submittedId = 0;
    this.#showSubmitted();
    const record = this.editor.count(request("POST", "count", this.#program));
    this.store.set(this.#draftKey, this.editor.text || null);
    this.score = (await record)?.score ?? this.score;
    this.#showGoals();
  }

  #showGoals() {
    const [own, shortest] = this.goals[`${this.task}/${this.languages.current.name}`] ?? [];
    showGoals(this.editor.root, this.score, {
      "your best": own,
      [`shortest in ${this.languages.current.title}`]: shortest,
    });
  }

  #run() {
    this.cases.invalidate();
    // The server runs one try at a time for each player.
    this.ownInput.panel.cancel();
    this.check.run("check", this.#program, {
      case: (result) => this.cases.show(result),
      result: ({ evidence }) => {
        element("#evidence").innerHTML = evidence;
        this.check.result.querySelector(".verdict")?.append(". This was only a try on the samples.");
      },
    });
  }

  async #submit() {
    const reply = await request("POST", "submissions", this.#program).catch((error) => error);
    showError(element("#submit-error"), reply instanceof Error && reply);
    if (reply instanceof Error) return;
    this.submittedId = reply.id;
    this.check.clear();
    this.#showPage(0);
  }

  /** Repeats the state of the latest submission beside the button, as the list may be out of sight. */
  #showSubmitted() {
    const row = document.querySelector(`.attempt:has(#load-${this.submittedId})`);
    const parts = Array.from(row?.querySelectorAll(".badge, .why") ?? [], (it) => `${it.outerHTML} `);
    updateHtml(element("#submitted"), row ? `Submission ${this.submittedId}: ${parts.join("")}` : "");
  }

  /** @param {number} below */
  #showPage(below) {
    this.below = below;
    element("#newest").hidden = !below;
    this.refresh();
  }

  /**
   * Puts one of the player's submissions in the editor, as an edit that can be undone.
   * @param {number} id
   */
  async #load(id) {
    try {
      const { task, language, file } = await request("GET", `submissions/${id}`);
      if (task !== this.task) await this.#openTask(this.name, task);
      this.languages.choose(language);
      this.#openDraft("");
      this.editor.replace(fromBase64(file.source_base64));
      this.editor.area.focus();
    } catch (error) {
      showError(element("#submit-error"), error);
    }
  }
}
