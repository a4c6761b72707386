// The boxes in which the user tries an input of their own.

import { element, find } from "./dom.js";
import { JobPanel } from "./job_panel.js";

export class OwnInput {
  /** @param {() => object} program Returns the program to run, as a request has it. */
  constructor(program) {
    this.program = program;
    this.input = find("#own-text", HTMLTextAreaElement);
    this.arguments = find("#own-arguments", HTMLInputElement);
    this.panel = new JobPanel("#own-job");
    element("#own-run").onclick = () => this.run();
  }

  get values() {
    return { input: this.input.value, arguments: this.arguments.value };
  }

  set values(values) {
    this.input.value = values.input;
    this.arguments.value = values.arguments;
  }

  get isEmpty() {
    return !this.input.value && !this.arguments.value;
  }

  run() {
    return this.panel.run("run", { ...this.program(), ...this.values });
  }
}
