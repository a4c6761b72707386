// The editor's undo history. A text area's own history forgets every change that a script makes.

/** @typedef {{text: string, caret: number}} Snapshot */

const MAX_STEPS = 500;
/** Keys of one kind that follow each other within this time are undone together. */
const GROUPING_MS = 700;

export class UndoHistory {
  /** @param {Snapshot} first */
  constructor(first) {
    this.steps = [first];
    this.position = 0;
    this.lastKind = "";
    this.lastTime = 0;
  }

  /**
   * @param {Snapshot} snapshot The state after the edit.
   * @param {string} kind The kind of key, or nothing for an edit that is a step of its own.
   */
  record(snapshot, kind) {
    const continues = kind !== "" && kind === this.lastKind && performance.now() - this.lastTime < GROUPING_MS;
    this.steps = [...this.steps.slice(0, this.position + (continues ? 0 : 1)), snapshot].slice(-MAX_STEPS);
    this.position = this.steps.length - 1;
    this.lastKind = kind;
    this.lastTime = performance.now();
  }

  /**
   * Returns the state to show, if there is one in that direction.
   * @param {-1 | 1} direction
   */
  move(direction) {
    const snapshot = this.steps[this.position + direction];
    if (snapshot) this.position += direction;
    this.lastKind = "";
    return snapshot;
  }
}
