// Makes Node run a source as a script, as V8's shell does, and not as a module. In a script, `this` is the global
// object, `var` adds to it, and `arguments` holds the command line. Global variables are slower, so this is done only
// for a source that could notice the difference.
"use strict";
const Module = require("module");
const vm = require("vm");

const MAY_NEED_SCRIPT = /\b(?:arguments|this|globalThis|eval|Function)\b/;
const IS_FOR_NODE = /\brequire\s*[(`.]|\bmodule\.|\b(?:exports|__dirname|__filename)\b|\bimport\s*\(/;

exports.asScript = (text, filename) => {
  try {
    return MAY_NEED_SCRIPT.test(text) && !IS_FOR_NODE.test(text) ? new vm.Script(text, { filename }) : undefined;
  } catch {
    // Only a module may have a top-level `return`. Node itself reports any other syntax error.
    return undefined;
  }
};

const compile = Module.prototype._compile;
Module.prototype._compile = function (text, filename) {
  const script = this.id === "." && exports.asScript(text, filename);
  if (!script) return compile.apply(this, arguments);
  // A packed program may still use `require` in the text that it passes to `eval`.
  const globals = { arguments: process.argv.slice(2), require: Module.createRequire(filename) };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  // This empty match hides the match of `asScript` from `RegExp.lastMatch`.
  /(?:)/.test("");
  script.runInThisContext();
};
