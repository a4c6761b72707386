// What the browser keeps across a reload.

export class Store {
  /** @param {string} scope Keeps apart the values of different courses that are served on one port. */
  constructor(scope) {
    this.prefix = `golf:${scope}:`;
  }

  /**
   * @param {string} key
   * @returns {any} `null` if nothing is stored.
   */
  get(key) {
    return JSON.parse(localStorage.getItem(this.prefix + key) ?? "null");
  }

  /**
   * Throws if the browser's storage is full.
   * @param {string} key
   * @param {unknown} value `null` removes the key.
   */
  set(key, value) {
    if (value === null) localStorage.removeItem(this.prefix + key);
    else localStorage.setItem(this.prefix + key, JSON.stringify(value));
  }

  /** Removes every value of this scope. */
  clear() {
    for (const key of Object.keys(localStorage)) if (key.startsWith(this.prefix)) localStorage.removeItem(key);
  }

  /**
   * The values of all keys that begin with `start`.
   * @param {string} start
   */
  all(start) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix + start));
    return keys.sort().map((key) => this.get(key.slice(this.prefix.length)));
  }
}
