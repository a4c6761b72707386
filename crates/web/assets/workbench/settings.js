// The form for a submission's common settings. Its other settings are kept as its file has them.

import { element, find } from "../dom.js";

/** @typedef {import("../types.js").Settings} Settings */

const form = find("#settings-form", HTMLFormElement);
const fields = /** @type {HTMLInputElement[]} */ (Array.from(form.elements));

/** @param {Settings} settings */
export function showSettings(settings) {
  for (const field of fields) field.value = String(settings[field.name] ?? "");
  showSummary(settings);
}

/** @param {Settings} settings */
function showSummary(settings) {
  const keys = Object.keys(settings);
  element("#settings-in-use").textContent = keys.length ? ` · ${keys.join(", ")}` : "";
}

/**
 * @param {() => Settings} current
 * @param {(settings: Settings) => void} onChange
 */
export function onSettingsChange(current, onChange) {
  form.onsubmit = (event) => event.preventDefault();
  for (const field of fields) {
    field.oninput = () => {
      const settings = { ...current(), [field.name]: field.value };
      if (!field.value) delete settings[field.name];
      showSummary(settings);
      onChange(settings);
    };
  }
}
