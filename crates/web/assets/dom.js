// Typed access to the page's elements.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} at ${selector}`);
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 */
export const element = (selector, root) => find(selector, HTMLElement, root);

/**
 * A string among the children is inserted as text, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function create(tag, properties, ...children) {
  const created = document.createElement(tag);
  Object.assign(created, properties);
  created.append(...children);
  return created;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export const button = (label, action) => create("button", { type: "button", onclick: action }, label);

/**
 * Shows an error in `notice`, or hides the notice if there is none.
 * @param {HTMLElement} notice
 * @param {unknown} [error]
 */
export function showError(notice, error) {
  notice.hidden = !error;
  notice.textContent = sentence(error instanceof Error ? error.message : String(error ?? ""));
}

/**
 * The server's messages start in lower case, as they do on the command line. A file name keeps its case.
 * @param {string} message
 */
export const sentence = (message) => message.replace(/^[a-z](?=[a-z]*[ ,;])/, (first) => first.toUpperCase());

/**
 * Calls `action` when the key is pressed with Ctrl or Cmd, while `view` is shown.
 * @param {HTMLElement} view
 * @param {string} key
 * @param {() => unknown} action
 */
export function onShortcut(view, key, action) {
  document.addEventListener("keydown", (event) => {
    if (view.hidden || event.key !== key || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    action();
  });
}
