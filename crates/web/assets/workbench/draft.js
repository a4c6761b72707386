// A program that is being edited, and how it relates to its file.

import { fromBase64, toBase64 } from "../bytes.js";

/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {{text: string, settings: Settings, version: string | null}} Original */

/**
 * @typedef {object} Draft
 * @property {string} task Empty on the scratch pad.
 * @property {string} path
 * @property {string} language
 * @property {string} text
 * @property {Settings} settings
 * @property {Original} original What the editing started from. Its version is `null` unless that is the file on disk.
 */

/** @type {Original} */
export const NO_FILE = { text: "", settings: {}, version: null };

/**
 * @param {import("../types.js").StoredFile} file
 * @returns {Original}
 */
export const originalOf = (file) => ({
  text: fromBase64(file.source_base64),
  settings: file.settings,
  version: file.version,
});

/**
 * @param {string} task
 * @param {import("../types.js").Listed} listed
 * @returns {Draft}
 */
export function draftOf(task, { path, record, file, is_built_in }) {
  const original = { ...originalOf(file), ...(is_built_in && { version: null }) };
  return { task, path, language: record.language, text: original.text, settings: original.settings, original };
}

/**
 * @param {{text: string, settings: Settings}} a
 * @param {{text: string, settings: Settings}} b
 */
export function isSame(a, b) {
  const sorted = (/** @type {Settings} */ settings) => JSON.stringify(Object.entries(settings).sort());
  return a.text === b.text && sorted(a.settings) === sorted(b.settings);
}

/** @param {Draft} draft */
export const isEdited = (draft) => !isSame(draft, draft.original);

/**
 * The draft as a request sends it.
 * @param {Omit<Draft, "original">} draft
 */
export function programOf({ task, path, language, text, settings }) {
  return { task: task || null, path, language, settings, source_base64: toBase64(text) };
}

/** @param {string} path */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);
