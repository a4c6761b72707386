// The buttons that type a code page's symbols. They are one stop for the Tab key, and the arrow keys move among them.

import { create } from "./dom.js";

/**
 * @param {HTMLElement} toolbar
 * @param {string} symbols
 * @param {(symbol: string) => void} insert
 */
export function showPalette(toolbar, symbols, insert) {
  const keys = Array.from(symbols, (symbol, index) =>
    create("button", { type: "button", tabIndex: index ? -1 : 0, onclick: () => insert(symbol) }, symbol),
  );
  keys.forEach((key, index) => {
    // A click leaves the caret in the editor.
    key.onmousedown = (event) => event.preventDefault();
    key.onkeydown = (event) => {
      const inRow = keys.filter((other) => other.offsetTop === keys[0]?.offsetTop).length;
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -inRow, ArrowDown: inRow }[event.key];
      const next = step && keys[index + step];
      if (!next) return;
      event.preventDefault();
      [key.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    };
  });
  toolbar.replaceChildren(...keys);
  toolbar.hidden = !keys.length;
}
