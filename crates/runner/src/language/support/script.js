// Node runs a file as a function, and V8's shell runs it as a script: there `this` is the global object, `var` adds
// to it, and `arguments` holds the command line. Globals are slower, so only a source that could tell gets that.
"use strict";
const Module = require("module");
const vm = require("vm");

const COULD_TELL = /\b(?:arguments|this|globalThis|eval|Function)\b/;
const IS_FOR_NODE = /\brequire\s*[(`.]|\bmodule\.|\b(?:exports|__dirname|__filename)\b|\bimport\s*\(/;

exports.asScript = (text, filename) => {
  try {
    return COULD_TELL.test(text) && !IS_FOR_NODE.test(text) ? new vm.Script(text, { filename }) : undefined;
  } catch {
    // Only Node allows a `return` at the top. Any other mistake it reports itself.
    return undefined;
  }
};

const compile = Module.prototype._compile;
Module.prototype._compile = function (text, filename) {
  const script = this.id === "." && exports.asScript(text, filename);
  if (!script) return compile.apply(this, arguments);
  // Text that is unpacked into `eval` may still want `require`.
  const globals = { arguments: process.argv.slice(2), require: Module.createRequire(filename) };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  // The test above is not to show in `RegExp.lastMatch`.
  /(?:)/.test("");
  script.runInThisContext();
};
