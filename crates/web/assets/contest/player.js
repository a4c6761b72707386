// The players' page: joining, and the choice between its views.

import { ApiError, request, setToken } from "../api.js";
import { element, find, showError } from "../dom.js";
import { Store } from "../storage.js";
import { PlayView } from "./play.js";
import { keepLive, playersUrl, showNotices, takeTokenFromLink, updateHtml, updateMenu } from "./status.js";

/** @typedef {import("./status.js").Contest} Contest */

const VIEWS = ["play", "standings", "solutions", "you"];
/** The page refreshes this often while one of the player's submissions is queued. */
const WAITING_REFRESH_MS = 500;

const store = new Store(`contest${location.pathname}`);
const standingsTask = find("#standings-task", HTMLSelectElement);
const standingsLanguage = find("#standings-language", HTMLSelectElement);
const solutionsTask = find("#solutions-task", HTMLSelectElement);
const joinForm = find("#join", HTMLFormElement);
const play = new PlayView(store, () => refresh());
let name = "";

/** Returns the player's own data, or `null` if no one is signed in. */
async function fetchPlayer() {
  const linked = takeTokenFromLink();
  if (linked) store.set("token", linked);
  const token = store.get("token");
  setToken(token ?? "");
  find("#private-link", HTMLInputElement).value = `${playersUrl}#token=${token}`;
  if (!token) return null;
  return request("GET", play.below ? `me?below=${play.below}` : "me").catch((error) => {
    if (!(error instanceof ApiError && [401, 403].includes(error.status))) throw error;
    showError(
      element("#join-error"),
      error.status === 401 ? "your link no longer works; join, or ask the host for a new link" : error,
    );
    return null;
  });
}

/**
 * Shows the view that the address names, or the form to join if that view needs a player.
 * @param {Contest} contest
 * @param {boolean} hasJoined
 */
function showView(contest, hasJoined) {
  const isAvailable = (/** @type {string} */ view) =>
    VIEWS.includes(view) && (view !== "solutions" || contest.phase === "ended") && (view !== "you" || hasJoined);
  const named = location.hash.slice(1);
  const view = isAvailable(named) ? named : contest.phase === "ended" && !hasJoined ? "standings" : "play";
  const shown = view === "play" && !hasJoined ? "join" : view;
  for (const other of VIEWS) {
    const link = element(`nav a[href="#${other}"]`);
    [link.hidden, link.ariaCurrent] = [!isAvailable(other), other === view ? "page" : null];
  }
  for (const other of [...VIEWS, "join"]) element(`#${other}-view`).hidden = other !== shown;
  element("#code-field").hidden = !contest.needs_code;
  return shown;
}

/** @param {Contest} contest */
async function showStandings(contest) {
  updateMenu(standingsTask, contest.tasks, "All");
  updateMenu(standingsLanguage, contest.used_languages, "All");
  const query = new URLSearchParams({ html: "", task: standingsTask.value, language: standingsLanguage.value });
  updateHtml(element("#standings"), (await request("GET", `standings?${query}`)).html);
  for (const row of element("#standings").querySelectorAll("tr"))
    row.classList.toggle("you", row.dataset.player === name);
  element("#find-me").hidden = !document.querySelector("tr.you");
}

/** @param {Contest} contest */
async function showSolutions(contest) {
  updateMenu(solutionsTask, contest.tasks);
  updateHtml(
    element("#solutions"),
    (await request("GET", `solutions?${new URLSearchParams({ name: solutionsTask.value })}`)).html,
  );
}

const refresh = keepLive(async (contest) => {
  const me = await fetchPlayer();
  name = me?.name ?? "";
  element("#player-name").textContent = name;
  showNotices([...contest.announcements, ...(me?.notices ?? [])]);
  const view = showView(contest, Boolean(me));
  if (view === "play") await play.update(contest, me, store.get("token"));
  if (view === "standings") await showStandings(contest);
  if (view === "solutions") await showSolutions(contest);
  return me?.is_waiting ? WAITING_REFRESH_MS : undefined;
});

joinForm.onsubmit = async (event) => {
  event.preventDefault();
  const joined = await request("POST", "join", Object.fromEntries(new FormData(joinForm))).catch((error) => error);
  showError(element("#join-error"), joined instanceof Error && joined);
  if (joined instanceof Error) return;
  store.set("token", joined.token);
  refresh();
};
element("#sign-out").onclick = () => {
  if (!confirm("Your drafts are removed from this browser, and you will need your private link to come back.")) return;
  store.clear();
  location.replace(playersUrl);
};
element("#find-me").onclick = () => document.querySelector("tr.you")?.scrollIntoView({ block: "center" });
for (const menu of [standingsTask, standingsLanguage, solutionsTask]) menu.onchange = refresh;
addEventListener("hashchange", refresh);
