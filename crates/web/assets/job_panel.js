// Runs one job at a time on the server, and shows its progress, its log and its result.

import { events, request } from "./api.js";
import { create, element, showError } from "./dom.js";

/** @typedef {Record<string, (data: any) => void>} Handlers */

export class JobPanel {
  /** @param {string} selector */
  constructor(selector) {
    this.root = element(selector);
    this.status = element(".status", this.root);
    this.log = element(".log", this.root);
    this.result = element(".result", this.root);
    this.stop = element(".stop", this.root);
    this.controller = new AbortController();
  }

  /**
   * Cancels the running job. The last result stays, but is dimmed.
   * @param {string} [status]
   */
  cancel(status = "") {
    this.controller.abort();
    this.#setBusy(false, status);
    this.result.classList.add("stale");
  }

  /** @param {string} [status] */
  clear(status) {
    this.cancel(status);
    this.result.replaceChildren();
    this.log.replaceChildren();
    this.log.hidden = true;
  }

  /**
   * @param {string} path
   * @param {object} body
   * @param {Handlers} [handlers] They are called for the events of their names.
   * @param {boolean} [isSearch] Whether the stop button keeps the best result so far.
   */
  async run(path, body, handlers = {}, isSearch = false) {
    this.cancel();
    this.log.replaceChildren();
    this.log.hidden = true;
    this.controller = new AbortController();
    const { signal } = this.controller;
    this.#setBusy(true, "Running");
    this.stop.onclick = () => this.cancel("Stopped");
    try {
      for await (const { name, data } of events(path, body, signal)) {
        if (name === "started" && isSearch) this.stop.onclick = () => this.#stopSearch(data.id);
        if (name === "progress") this.status.textContent = data.text;
        if (name === "log") this.#addToLog(data.text);
        if (name === "result") this.showHtml(data.html);
        handlers[name]?.(data);
      }
    } catch (error) {
      if (signal.aborted) return;
      const notice = create("p", { className: "notice error", role: "alert" });
      showError(notice, error);
      this.showHtml("");
      this.result.append(notice);
    }
    if (!signal.aborted) this.#setBusy(false, "");
  }

  /** @param {string} html Markup from the server, whose templates have escaped users' text. */
  showHtml(html) {
    this.result.innerHTML = html;
    this.result.classList.remove("stale");
  }

  /** @param {number} id */
  #stopSearch(id) {
    this.status.textContent = "Stopping";
    request("POST", "stop", { id }).catch(() => this.cancel("Stopped"));
  }

  /** @param {string} line */
  #addToLog(line) {
    this.log.hidden = false;
    this.log.append(`${line}\n`);
    this.log.scrollTop = this.log.scrollHeight;
  }

  /**
   * @param {boolean} isBusy
   * @param {string} status
   */
  #setBusy(isBusy, status) {
    this.root.classList.toggle("busy", isBusy);
    this.stop.hidden = !isBusy;
    this.status.textContent = status;
  }
}
