// The host's page.

import { request, send, setToken } from "../api.js";
import { pluralize } from "../counts.js";
import { create, element, find, showError } from "../dom.js";
import { keepLive, onAction, playersUrl, showNotices, takeTokenFromLink, updateHtml, updateMenu } from "./status.js";

/** Which submissions are listed. */
let filter = new URLSearchParams();

const refresh = keepLive(async (contest) => {
  // The token lasts only as long as the tab, as a host often lends their browser to the projector or to a player.
  sessionStorage.setItem("golf:host", takeTokenFromLink() ?? sessionStorage.getItem("golf:host") ?? "");
  setToken(sessionStorage.getItem("golf:host") ?? "");
  const overview = await request("GET", `host?${filter}`);
  element("#host-view").hidden = false;
  element("#end").hidden = contest.phase !== "running";
  element("#newest").hidden = !filter.size;
  const code = overview.join_code ? `with the code ${overview.join_code}` : "without a code";
  const facts = `Players join at ${playersUrl} ${code}. The queue has ${pluralize(contest.queued, "submission")}. To repeat a verdict, pass --seed ${overview.seed} to golf verify.`;
  if (element("#facts").textContent !== facts) element("#facts").textContent = facts;
  showError(element("#judge-errors"), overview.errors.join("\n"));
  showNotices(contest.announcements);
  updateMenu(find("#rejudge select", HTMLSelectElement), overview.tasks);
  updateHtml(element("#players"), overview.players);
  updateHtml(element("#attempts"), overview.attempts);
  return undefined;
});

/**
 * Runs one of the host's actions, and shows its result or its error.
 * @param {() => Promise<unknown>} action
 */
const act = (action) => action().then(refresh, (error) => showError(element("#action-error"), error));

/**
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  const reply = await request("POST", `host/${path}`, body);
  showError(element("#action-error"));
  return reply;
}

/** @param {string} path */
function remove(path) {
  const reason = prompt("Why is it removed? The player is shown your answer.");
  if (reason !== null) act(() => post(`${path}/removal`, { reason }));
}

/** @param {Record<string, string>} changes */
function list(changes) {
  filter = new URLSearchParams(changes);
  refresh();
  element("#attempts").scrollIntoView({ block: "nearest" });
}

onAction(element("#host-view"), {
  "remove-player": (id) => remove(`players/${id}`),
  "remove-submission": (id) => remove(`submissions/${id}`),
  "restore-player": (id) => act(() => post(`players/${id}/removal`, {})),
  "restore-submission": (id) => act(() => post(`submissions/${id}/removal`, {})),
  "attempts-of": (id) => list({ player: String(id) }),
  older: (id) => list({ ...Object.fromEntries(filter), below: String(id) }),
  "new-link": (id) =>
    confirm("The player's old link will stop working.") &&
    act(async () => {
      const field = find("#new-link input", HTMLInputElement);
      field.value = `${playersUrl}#token=${(await post(`players/${id}/link`, {})).token}`;
      element("#new-link").hidden = false;
      field.focus();
      field.select();
    }),
});
for (const name of ["announce", "rejudge"]) {
  const form = find(`#${name}`, HTMLFormElement);
  form.onsubmit = (event) => {
    event.preventDefault();
    act(() => post(name, Object.fromEntries(new FormData(form))).then(() => form.reset()));
  };
}
for (const button of document.querySelectorAll("button")) {
  const name = button.dataset.export;
  if (!name) continue;
  button.onclick = () =>
    act(async () => {
      const href = URL.createObjectURL(await (await send("GET", `host/export/${name}`)).blob());
      create("a", { href, download: name }).click();
      URL.revokeObjectURL(href);
    });
}
element("#newest").onclick = () => list({});
element("#end").onclick = () =>
  confirm("This shows everyone's sources, and cannot be undone.") && act(() => post("end", {}));
addEventListener("hashchange", refresh);
