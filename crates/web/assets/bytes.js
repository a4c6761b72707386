// Converts between a source's exact bytes and the text in the editor.
//
// A text area cannot hold a carriage return or a byte that is not UTF-8, and it does not show unprintable characters.
// The editor therefore has a placeholder for each such byte: the private-use character U+E000 plus the byte's value.
// A private-use character in the source itself counts as unprintable, so the conversion loses nothing.

const FIRST_PLACEHOLDER = 0xe000;
const UNPRINTABLE = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Co}\p{Z}]/gu;
/** One well-formed UTF-8 sequence, or else one byte, in a string that has a character for each byte. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|[\x80-\xff]/g;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {number} byte */
const placeholder = (byte) => String.fromCharCode(FIRST_PLACEHOLDER + byte);

/** @param {string} character */
const placeholders = (character) => Array.from(encoder.encode(character), placeholder).join("");

/**
 * The byte that a character of the editor's text stands for, if it is a placeholder.
 * @param {string} character
 */
export function byteOf(character) {
  const byte = character.charCodeAt(0) - FIRST_PLACEHOLDER;
  return byte >= 0 && byte < 256 ? byte : undefined;
}

/**
 * The editor's text for ordinary text.
 * @param {string} text
 */
export const fromPlainText = (text) => text.replace(UNPRINTABLE, placeholders);

/**
 * Replaces the unprintable characters that were typed into the editor's text.
 * @param {string} text
 */
export const normalize = (text) =>
  text.replace(UNPRINTABLE, (it) => (byteOf(it) === undefined ? placeholders(it) : it));

/**
 * The editor's text for these bytes.
 * @param {string} base64
 */
export function fromBase64(base64) {
  const decode = (/** @type {string} */ sequence) =>
    sequence.length === 1
      ? placeholder(sequence.charCodeAt(0))
      : fromPlainText(decoder.decode(Uint8Array.from(sequence, (it) => it.charCodeAt(0))));
  return normalize(atob(base64).replace(SEQUENCE, decode));
}

/** @param {string} text */
function toBytes(text) {
  return Array.from(text).flatMap((character) => byteOf(character) ?? Array.from(encoder.encode(character)));
}

/**
 * The exact bytes of the editor's text.
 * @param {string} text
 */
export const toBase64 = (text) => btoa(Array.from(toBytes(text), (byte) => String.fromCharCode(byte)).join(""));

/**
 * The editor's text as other programs can take it. A byte that is not UTF-8 is lost.
 * @param {string} text
 */
export const toPlainText = (text) => decoder.decode(Uint8Array.from(toBytes(text)));
