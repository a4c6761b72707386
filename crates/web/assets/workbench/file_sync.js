// Keeps the open draft in step with its file: saves it, shows another editor's changes, and asks about conflicts.

import { ApiError, request } from "../api.js";
import { element, showError } from "../dom.js";
import { isEdited, isSame, NO_FILE, originalOf, programOf } from "./draft.js";

const POLL_MS = 1000;

export class FileSync {
  /** @param {import("./golf.js").GolfView} view */
  constructor(view) {
    this.view = view;
    this.banner = element("#conflict");
    /** Changes with each save and each draft, so that a reply from before then is ignored. */
    this.epoch = 0;
    this.isSaving = false;
    /** @type {unknown} Why the file could not be read the last time. */
    this.readError = undefined;
    element("#save").onclick = () => this.save();
    setInterval(() => document.hidden || this.poll(), POLL_MS);
  }

  /** Starts on another draft. */
  restart() {
    this.epoch++;
    this.banner.hidden = true;
    this.showState();
    this.poll();
  }

  showState() {
    const { draft } = this.view;
    const [hasFile, hasChanges] = [draft.original.version !== null, isEdited(draft)];
    element("#save-state").textContent =
      hasFile && !hasChanges ? `Saved in ${draft.path}` : hasChanges ? "Not saved" : "";
  }

  async poll() {
    const { draft } = this.view;
    if (!draft.task || this.isSaving) return;
    const epoch = this.epoch;
    const file = await request("GET", `file?${new URLSearchParams({ task: draft.task, path: draft.path })}`).catch(
      (error) => error,
    );
    if (epoch !== this.epoch) return;
    const error = file instanceof Error ? file : undefined;
    if (error || this.readError) showError(element("#problem"), error);
    this.readError = error;
    if (error) return;
    const onDisk = file ? originalOf(file) : NO_FILE;
    if (onDisk.version === draft.original.version) this.banner.hidden = true;
    // The text of a deleted file stays in the editor, as an unsaved draft.
    else if (!file || isSame(draft, onDisk)) this.#rebase(onDisk);
    else if (!isEdited(draft)) this.#load(onDisk);
    else await this.#showConflict(onDisk);
  }

  /** @param {string | null} [replaces] The version of the file that may be overwritten. */
  async save(replaces = this.view.draft.original.version) {
    const { draft } = this.view;
    if (!draft.task || this.isSaving) return;
    const sent = { ...draft };
    this.epoch++;
    this.isSaving = true;
    const file = await request("PUT", "file", { ...programOf(draft), replaces }).catch((error) => error);
    this.isSaving = false;
    if (file instanceof ApiError && file.status === 409) return this.poll();
    showError(element("#problem"), file instanceof Error && `${draft.path} was not saved: ${file.message}`);
    if (file instanceof Error || draft !== this.view.draft) return;
    // The server adds the language to the settings if the extension does not give it.
    if (draft.settings === sent.settings) draft.settings = file.settings;
    this.#rebase(originalOf(file));
    await this.view.reloadTask();
  }

  /** @param {import("./draft.js").Original} original */
  #rebase(original) {
    this.banner.hidden = true;
    this.view.draft.original = original;
    this.view.keepDraft();
  }

  /** @param {import("./draft.js").Original} original */
  #load(original) {
    this.#rebase(original);
    this.view.replace(original.text, original.settings);
    this.view.reloadTask();
  }

  /** @param {import("./draft.js").Original} onDisk */
  async #showConflict(onDisk) {
    const [draft, epoch] = [this.view.draft, this.epoch];
    const blocks = await request("POST", "diff", { a: programOf({ ...draft, ...onDisk }), b: programOf(draft) });
    if (epoch !== this.epoch) return;
    for (const [index, side] of [onDisk, draft].entries()) {
      const shown = element(index ? "#conflict-mine" : "#conflict-theirs");
      shown.innerHTML = blocks[index];
      if (!isSame({ ...onDisk, text: draft.text }, draft)) shown.append(`Settings: ${JSON.stringify(side.settings)}`);
    }
    element("#take-theirs").onclick = () => this.#load(onDisk);
    element("#keep-mine").onclick = () => this.save(onDisk.version);
    this.banner.hidden = false;
  }
}
