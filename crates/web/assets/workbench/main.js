// Starts the workbench, and shows the view and the task that the address names, as in `#golf/cannon`.

import { request, setToken } from "../api.js";
import { element, find, showError } from "../dom.js";
import { JobPanel } from "../job_panel.js";
import { Store } from "../storage.js";
import { setUpChallenge } from "./challenge.js";
import { CompareView } from "./compare.js";
import { GolfView } from "./golf.js";

const VIEWS = ["golf", "compare", "board", "challenge"];
const problem = element("#problem");
const taskMenu = find("#task", HTMLSelectElement);

// Whatever fails without a better place to say so, such as a full browser storage, is shown at the top.
addEventListener("error", (event) => showError(problem, event.error));
addEventListener("unhandledrejection", (event) => showError(problem, event.reason));
setToken(new URLSearchParams(location.search).get("token") ?? "");

/** @returns {Promise<import("../types.js").Course>} */
async function loadCourse() {
  /** @type {import("../types.js").Course} */
  const course = await request("GET", "course");
  const options = course.tasks.map(
    (task) => new Option(task.title ? `${task.name}: ${task.title}` : task.name, task.name),
  );
  const selected = taskMenu.value;
  taskMenu.replaceChildren(...options, new Option("Scratch pad, with no task", ""));
  taskMenu.value = selected;
  return course;
}

const course = await loadCourse();
const store = new Store(course.root);
const golf = new GolfView(course.languages, store);
const compare = new CompareView(course.languages, store, golf);
const board = new JobPanel("#board-job");
const byChars = find("#board-by-chars", HTMLInputElement);
const showBoard = () => board.run("board", { by_chars: byChars.checked });
let view = "golf";

async function route() {
  const [name = "", named] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const known = Array.from(taskMenu.options, (option) => option.value);
  const task = [named, store.get("task"), known[0]].find((it) => known.includes(it));
  const isFirst = !golf.isOpen;
  view = VIEWS.includes(name) ? name : "golf";
  taskMenu.value = task;
  store.set("task", task);
  document.title = `${task || "Scratch pad"} · golf`;
  document.body.classList.toggle("scratch", !task);
  showError(problem);
  for (const other of VIEWS) {
    const link = find(`nav a[href^="#${other}"]`, HTMLAnchorElement);
    link.setAttribute("href", `#${other}/${encodeURIComponent(task)}`);
    link.ariaCurrent = other === view ? "page" : null;
    element(`#${other}-view`).hidden = other !== view;
  }
  if (view === "board") showBoard();
  else board.cancel();
  await golf.openTask(task);
  if (view === "compare") compare.refresh();
  if (isFirst) golf.editor.area.focus({ preventScroll: true });
}

byChars.onchange = showBoard;
taskMenu.onchange = () => {
  location.hash = `${view === "compare" ? view : "golf"}/${encodeURIComponent(taskMenu.value)}`;
};
setUpChallenge(store, async (name) => {
  await loadCourse();
  location.hash = `golf/${encodeURIComponent(name)}`;
});
addEventListener("hashchange", route);
// Tasks and programs may have been added in another window.
addEventListener("focus", () =>
  loadCourse()
    .then(() => golf.reloadTask())
    .catch(() => {}),
);
await route();
