// Draws the copy of the source that lies under the editor's transparent text area. It must have exactly the same
// characters, or the caret would be in the wrong place.

import { byteOf } from "./bytes.js";
import { create } from "./dom.js";

/** A longer source gets no colours, so that typing stays quick. */
const MAX_COLOURED = 20000;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/.source;
const C_COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//.source;

/**
 * The patterns are only approximate, as golfed code defeats any simple lexer. They never match across a line by
 * accident, so a mistake stays small.
 * @type {Record<string, {comment: string, string: string}>}
 */
const SYNTAXES = {
  python: { comment: "#.*", string: `"""[^]*?"""|'''[^]*?'''|${STRING}` },
  javascript: { comment: C_COMMENT, string: `${STRING}|\`[^\`]*\`` },
  c: { comment: C_COMMENT, string: STRING },
  rust: { comment: C_COMMENT, string: /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'/.source },
  perl: { comment: "(?<=^|\\s)#.*", string: `(?<!\\$)(?:${STRING})` },
  ruby: { comment: "(?<=^|\\s)#.*", string: `(?<![$?])(?:${STRING})` },
};
const OTHER_SYNTAX = { comment: "(?!)", string: '"[^"\\n]*"' };

/**
 * @param {string} text
 * @param {string} syntax
 * @param {Set<string>} keywords
 */
export function highlight(text, syntax, keywords) {
  const { comment, string } = SYNTAXES[syntax] ?? OTHER_SYNTAX;
  const tokens = `(?<comment>${comment})|(?<string>${string})|(?<numeral>\\d+(?:\\.\\d+)?)|(?<word>[$@]?[A-Za-z_]\\w*)`;
  const drawn = document.createDocumentFragment();
  let end = 0;
  for (const match of text.length > MAX_COLOURED ? [] : text.matchAll(new RegExp(tokens, "g"))) {
    const kind = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name] !== undefined);
    if (kind === "word" && !keywords.has(match[0])) continue;
    appendVisible(drawn, text, end, match.index);
    end = match.index + match[0].length;
    appendVisible(drawn.appendChild(create("span", { className: kind })), text, match.index, end);
  }
  appendVisible(drawn, text, end, text.length);
  // Without this, a final empty line would have no height.
  drawn.append("\n");
  return drawn;
}

/**
 * Appends a part of the text, with marks on its tabs, trailing spaces, final newline and unprintable bytes.
 * @param {ParentNode} parent
 * @param {string} text
 * @param {number} start
 * @param {number} end
 */
function appendVisible(parent, text, start, end) {
  let done = start;
  for (const match of text.slice(start, end).matchAll(/[\t\ue000-\ue0ff]| +|\n$/g)) {
    const [found, at] = [match[0], start + match.index];
    const [next, byte] = [text[at + found.length], byteOf(found)];
    const isTrailing = next === undefined || next === "\n" || byteOf(next) === 13;
    if ((found[0] === " " && !isTrailing) || (found === "\n" && next !== undefined)) continue;
    const className = { "\t": "tab", " ": "trailing", "\n": "newline" }[found.charAt(0)] ?? "byte";
    const mark = create("span", { className }, found);
    if (byte !== undefined) mark.dataset.hex = [...byte.toString(16).padStart(2, "0").toUpperCase()].join("\n");
    parent.append(text.slice(done, at), mark);
    done = at + found.length;
  }
  parent.append(text.slice(done, end));
}
