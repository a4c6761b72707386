// What every page of a contest has: the countdown, the notices, and a refresh that keeps the page live.

import { request } from "../api.js";
import { create, element, showError } from "../dom.js";

/** @typedef {{id: number, text: string, sent_at: string}} Notice */
/**
 * @typedef {object} Contest
 * @property {"waiting" | "running" | "ended"} phase
 * @property {string} now
 * @property {string | null} start
 * @property {string | null} end
 * @property {boolean} needs_code
 * @property {string[]} tasks
 * @property {string[]} used_languages
 * @property {Notice[]} announcements
 * @property {number} queued
 */

const REFRESH_MS = 2000;
const NOTICES_SHOWN = 3;

/**
 * Calls `update` with the state of the contest, now and then every few seconds while the page is visible. Returns a
 * function that makes the next call happen at once.
 * @param {(contest: Contest) => Promise<number | undefined>} update May return a shorter wait, in milliseconds.
 */
export function keepLive(update) {
  let [timer, ticker, isUpdating, isWanted] = [0, 0, false, false];
  async function refresh() {
    isWanted = isUpdating;
    if (isUpdating) return;
    clearTimeout(timer);
    isUpdating = true;
    let wait;
    try {
      /** @type {Contest} */
      const contest = await request("GET", "contest");
      // The countdown goes by the server's clock, which is the one that decides.
      const offset = Date.parse(contest.now) - Date.now();
      const tick = () => {
        element("#countdown").textContent = countdown(contest, Date.now() + offset);
      };
      clearInterval(ticker);
      ticker = window.setInterval(tick, 500);
      tick();
      wait = await update(contest);
      showError(element("#problem"));
    } catch (error) {
      showError(element("#problem"), error);
    }
    isUpdating = false;
    timer = window.setTimeout(() => document.hidden || refresh(), isWanted ? 0 : (wait ?? REFRESH_MS));
  }
  document.addEventListener("visibilitychange", refresh);
  refresh();
  return refresh;
}

/**
 * @param {Contest} contest
 * @param {number} now
 */
function countdown({ phase, start, end, queued }, now) {
  if (phase === "ended") return queued ? `Ended, with ${queued} still to judge` : "Ended";
  const target = phase === "waiting" ? start : end;
  if (!target) return "Running";
  const seconds = Math.max(0, Math.ceil((Date.parse(target) - now) / 1000));
  const days = Math.floor(seconds / 86400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return `${phase === "waiting" ? "Starts" : "Ends"} in ${days ? `${days} d ` : ""}${clock}`;
}

/** @param {Notice[]} notices */
export function showNotices(notices) {
  const [box, key] = [element("#notices"), notices.map((it) => it.id).join()];
  if (box.dataset.key === key) return;
  box.dataset.key = key;
  const shown = notices
    .toSorted((a, b) => b.id - a.id)
    .map((it) =>
      create(
        "p",
        { className: "notice" },
        create("small", { className: "quiet" }, localTime(it.sent_at)),
        " ",
        it.text,
      ),
    );
  const older = shown.splice(NOTICES_SHOWN);
  box.replaceChildren(...shown);
  if (older.length) box.append(create("details", {}, create("summary", {}, "Earlier messages"), ...older));
}

/** @param {string} time */
const localTime = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

/** @type {WeakMap<HTMLElement, string>} */
const shownHtml = new WeakMap();

/**
 * Shows markup from the server. The focus and the open `details` stay as they were.
 * @param {HTMLElement} box
 * @param {string} html
 */
export function updateHtml(box, html) {
  if (shownHtml.get(box) === html) return;
  shownHtml.set(box, html);
  const open = Array.from(box.querySelectorAll("details[open]"), (it) => it.id);
  const focused = box.contains(document.activeElement) && document.activeElement?.closest("[id]")?.id;
  box.innerHTML = html;
  for (const time of box.querySelectorAll("time")) time.textContent = localTime(time.dateTime);
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  if (focused)
    /** @type {HTMLElement | null} */ (box.querySelector(`button#${focused}, #${focused} > summary`))?.focus();
}

/**
 * Fills a menu, and keeps its selection.
 * @param {HTMLSelectElement} menu
 * @param {string[]} names
 * @param {string} [all] The label of a first entry that has an empty value.
 */
export function updateMenu(menu, names, all) {
  const options = [...(all ? [new Option(all, "")] : []), ...names.map((name) => new Option(name, name))];
  const [selected, values] = [menu.value, options.map((it) => it.value)];
  if (values.join("/") === Array.from(menu.options, (it) => it.value).join("/") && menu.length) return;
  menu.replaceChildren(...options);
  if (values.includes(selected)) menu.value = selected;
}

/**
 * Calls the action that a clicked button in `box` names, with the button's id.
 * @param {HTMLElement} box
 * @param {Record<string, (id: number) => unknown>} actions
 */
export function onAction(box, actions) {
  box.addEventListener("click", (event) => {
    const { action = "", id } = event.target instanceof HTMLElement ? event.target.dataset : {};
    actions[action]?.(Number(id));
  });
}

/** Takes the token out of a private link, so that it is not on the screen or in a copied address. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname);
  return token;
}

/** The address of the players' page, as this browser reaches it. */
export const playersUrl = new URL(".", location.href).href;
