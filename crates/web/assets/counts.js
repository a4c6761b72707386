// The line above the editor: the score, and the scores to beat.

import { create, element, sentence } from "./dom.js";

/**
 * @param {number} count
 * @param {string} noun
 */
export const pluralize = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A score, with a star if some text runs but is not counted.
 * @param {import("./types.js").Size} size
 */
export const scoreOf = (size) => `${size.score}${size.uncounted ? "*" : ""}`;

/**
 * @param {HTMLElement} editor
 * @param {import("./types.js").Count | Error} count
 */
export function showCount(editor, count) {
  const [score, details] = [element(".score", editor), element(".details", editor)];
  const notes = [];
  if (count instanceof Error) {
    [score.textContent, details.textContent] = ["Not counted", ""];
    notes.push(sentence(count.message));
  } else {
    const size = count.record;
    score.textContent = `${scoreOf(size)} ${size.score === 1 ? "byte" : "bytes"}`;
    const flags = size.score > size.bytes && `${size.score - size.bytes} of them for flags`;
    const page = size.code_page && `in the ${size.code_page} code page`;
    details.textContent = [page, flags, pluralize(size.chars, "character")].filter(Boolean).join(" · ");
    if (size.uncounted) notes.push(`* Not counted: ${size.uncounted.join(", ")}`);
    notes.push(...(size.notes ?? []).map((note) => `The program ${note}`));
  }
  element(".notes", editor).replaceChildren(...notes.map((note) => create("li", {}, note)));
}

/**
 * Shows each goal that exists, and how far the score is from it.
 * @param {HTMLElement} editor
 * @param {number} score
 * @param {Record<string, number | null | undefined>} goals
 */
export function showGoals(editor, score, goals) {
  const shown = Object.entries(goals).flatMap(([name, goal]) => {
    if (typeof goal !== "number") return [];
    const [className, sign] = score < goal ? ["under", "−"] : ["over", "+"];
    const gap = score && score !== goal ? [" ", create("span", { className }, sign + Math.abs(score - goal))] : [];
    return [create("span", {}, `${name} ${goal}`, ...gap)];
  });
  element(".goals", editor).replaceChildren(...shown);
}
