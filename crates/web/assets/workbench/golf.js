// The main view: one draft in the editor, which is counted and judged as it is typed.

import { request } from "../api.js";
import { CaseList } from "../cases.js";
import { element, find, onShortcut, showError } from "../dom.js";
import { Editor } from "../editor.js";
import { JobPanel } from "../job_panel.js";
import { LanguageMenu } from "../languages.js";
import { OwnInput } from "../own_input.js";
import { Best } from "./best.js";
import { fileName, isEdited, NO_FILE, programOf } from "./draft.js";
import { FileSync } from "./file_sync.js";
import { Programs } from "./programs.js";
import { onSettingsChange, showSettings } from "./settings.js";
import { Tools } from "./tools.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("../types.js").TaskDetails} TaskDetails */

/** The program runs when no key has been pressed for this long. */
const TYPING_PAUSE_MS = 150;
/** @type {TaskDetails} */
const NO_DETAILS = { statement: "", cases: "", programs: [], errors: [] };

export class GolfView {
  /**
   * @param {import("../types.js").Language[]} languages
   * @param {import("../storage.js").Store} store
   */
  constructor(languages, store) {
    this.store = store;
    this.isOpen = false;
    /** The task that is open, or is being opened. */
    this.task = "";
    this.details = NO_DETAILS;
    this.timer = 0;
    this.languages = new LanguageMenu(find("#language", HTMLSelectElement), languages);
    this.programs = new Programs(store, "", []);
    this.draft = this.programs.fresh(this.languages.choose(store.get("language")));
    this.programMenu = find("#program", HTMLSelectElement);
    this.nameField = find("#file-name", HTMLInputElement);
    this.editor = new Editor(element("#source"), () => this.#onEdit());
    this.check = new JobPanel("#check-job");
    this.evidence = element("#evidence");
    this.cases = new CaseList();
    this.ownInput = new OwnInput(() => programOf(this.draft));
    this.sync = new FileSync(this);
    this.best = new Best(this);
    this.tools = new Tools(this);

    this.languages.select.onchange = () => this.#switchLanguage();
    this.programMenu.onchange = () =>
      this.#open(this.programs.at(this.programMenu.value) ?? this.programs.fresh(this.languages.current));
    this.nameField.onchange = () => this.#rename();
    element("#run").onclick = () => this.#run();
    element("#own-input").oninput = () => {
      store.set(`input:${this.draft.task}`, this.ownInput.values);
      if (!this.draft.task) this.#runSoon();
    };
    onSettingsChange(
      () => this.draft.settings,
      (settings) => {
        this.draft.settings = settings;
        this.#onEdit();
      },
    );
    onShortcut(element("#golf-view"), "Enter", () => this.#run());
    onShortcut(element("#golf-view"), "s", () => {
      this.#rename();
      this.sync.save();
    });
  }

  /** @param {string} task Empty for the scratch pad. */
  async openTask(task) {
    if (this.isOpen && task === this.task) return;
    [this.isOpen, this.task] = [true, task];
    const details = await this.#fetchDetails();
    if (task !== this.task) return;
    this.#showTask(details);
    this.ownInput.values = this.store.get(`input:${task}`) ?? { input: "", arguments: "" };
    find("#own-input", HTMLDetailsElement).open = !task || !this.ownInput.isEmpty;
    const language = this.languages.current;
    const own = this.programs.own();
    const last = this.programs.at(this.store.get(`path:${task}`));
    this.#open(last ?? own.find((it) => it.language === language.name) ?? own[0] ?? this.programs.fresh(language));
  }

  /** Reads the task again, and judges again if its cases have changed. */
  async reloadTask() {
    const [task, before] = [this.task, this.details.cases];
    const details = await this.#fetchDetails();
    if (task !== this.draft.task || task !== this.task || !details.cases) return;
    this.#showTask(details);
    this.#showPrograms();
    if (details.cases !== before) this.#run();
  }

  /**
   * Replaces the program, as an edit that can be undone.
   * @param {string} text
   * @param {import("../types.js").Settings} [settings]
   */
  replace(text, settings = this.draft.settings) {
    this.draft.settings = settings;
    showSettings(settings);
    this.editor.replace(text);
  }

  keepDraft() {
    this.sync.showState();
    this.programs.keep(this.draft);
    this.#showPrograms();
  }

  /** @returns {Promise<TaskDetails>} */
  async #fetchDetails() {
    if (!this.task) return NO_DETAILS;
    const reply = request("GET", `task?${new URLSearchParams({ name: this.task })}`);
    return reply.catch((error) => ({ ...NO_DETAILS, errors: [error.message] }));
  }

  /** @param {TaskDetails} details */
  #showTask(details) {
    if (details.statement !== this.details.statement) element("#statement").innerHTML = details.statement;
    if (details.cases !== this.details.cases) this.cases.reset(details.cases);
    if (details.errors.length) showError(element("#problem"), details.errors.join("\n"));
    this.details = details;
    this.programs = new Programs(this.store, this.task, details.programs);
  }

  #showPrograms() {
    this.programMenu.replaceChildren(...this.programs.menu(this.draft), new Option("New program", ""));
    this.programMenu.value = this.draft.path;
  }

  /** @param {Draft} draft */
  #open(draft) {
    this.draft = draft;
    this.editor.open(draft.text, this.languages.choose(draft.language));
    showSettings(draft.settings);
    this.tools.clear();
    this.#clearResults();
    this.#onNewPath();
    this.#count();
    this.#run();
  }

  #onNewPath() {
    const { task, path, language } = this.draft;
    this.nameField.value = fileName(path);
    this.store.set(`path:${task}`, path);
    this.store.set("language", language);
    this.keepDraft();
    this.sync.restart();
  }

  /** Opens the user's program in the chosen language. If there is none, what they have just pasted comes along. */
  #switchLanguage() {
    const [old, language] = [this.draft, this.languages.current];
    const existing = this.programs.own().find((it) => it.language === language.name);
    const text = old.original.version === null && isEdited(old) ? old.text : "";
    this.#open(existing ?? { ...this.programs.fresh(language), text });
  }

  /** Makes the draft that of another file. The old file stays as it is. */
  #rename() {
    const [old, name] = [this.draft, this.nameField.value.trim().replaceAll("/", "-")];
    const extension = `.${this.languages.current.extension}`;
    const path = `golfed/${old.task}/${name.endsWith(extension) ? name : name + extension}`;
    const isTaken = this.programs.own().some((it) => it.path === path);
    if (isTaken && path !== old.path)
      showError(element("#problem"), `you have a program named ${fileName(path)} already`);
    if (name && name !== fileName(old.path) && !isTaken) {
      this.programs.forget(old);
      this.draft = { ...old, path, original: NO_FILE };
    }
    this.#onNewPath();
  }

  #onEdit() {
    this.draft.text = this.editor.text;
    this.#count();
    this.#runSoon();
    this.keepDraft();
  }

  async #count() {
    const record = await this.editor.count(request("POST", "count", programOf(this.draft)));
    if (record) this.best.onCount(this.draft, record);
  }

  #runSoon() {
    this.#cancel();
    this.timer = window.setTimeout(() => this.#run(), TYPING_PAUSE_MS);
  }

  #cancel() {
    clearTimeout(this.timer);
    this.check.cancel();
    this.ownInput.panel.cancel();
    this.cases.invalidate();
    this.evidence.classList.add("stale");
  }

  #clearResults() {
    this.check.clear();
    this.ownInput.panel.clear();
    this.cases.reset();
    this.evidence.replaceChildren();
  }

  #run() {
    this.#cancel();
    const draft = { ...this.draft };
    if (!draft.text) return this.#clearResults();
    if (!draft.task || !this.ownInput.isEmpty) this.ownInput.run();
    if (!draft.task) return;
    this.check.run("check", programOf(draft), {
      case: (result) => this.cases.show(result),
      result: ({ record, evidence }) => {
        this.evidence.innerHTML = evidence;
        this.evidence.classList.remove("stale");
        this.best.onVerdict(draft, record);
      },
    });
  }
}
