// The warm server for JavaScript. It starts Node once, and runs each case in a fresh V8 context, in which context.js
// imitates Node's input and output. The protocol is in docs/design.md.
"use strict";
const fs = require("fs");
const path = require("path");
const util = require("util");
const vm = require("vm");
const { asScript } = require("./script.js");

const CONTROL_FD = 3;
const MAX_CASES = 400;
const MODULE_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

const file = process.argv[2];
const folder = path.dirname(file);
const readSupportFile = (name) => fs.readFileSync(path.join(__dirname, name), "utf8");
const setUpContext = new vm.Script(readSupportFile("context.js"));
const addShell = new vm.Script(`(require) => {${readSupportFile("shell.js")}}`);
const newContext = () => vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? Object.create(null));
const plainGlobals = new Set(vm.runInContext("Object.getOwnPropertyNames(globalThis)", newContext()));
const describe = (owner) =>
  Object.entries(Object.getOwnPropertyDescriptors(owner)).map(([name, { enumerable, writable, set }]) => ({
    name,
    enumerable,
    settable: Boolean(writable || set),
  }));
const nodeGlobals = describe(globalThis).filter(({ name }) => !plainGlobals.has(name));
const bufferMethods = describe(Buffer.prototype);
const lastMatch = Object.getOwnPropertyNames(RegExp).filter((name) => typeof RegExp[name] === "string" && name !== "name");

function receive(length) {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length; ) {
    filled += fs.readSync(CONTROL_FD, bytes, filled, length - filled) || process.exit();
  }
  return bytes.toString();
}

function write(descriptor, text, encoding) {
  const bytes = Buffer.from(text, encoding);
  for (let written = 0; written < bytes.length; ) written += fs.writeSync(descriptor, bytes, written);
  return bytes.length;
}

// Only strings and numbers are passed into a case's context, so a program cannot change the server's objects.
const host = {
  write,
  format: util.format,
  decode: (latin1, encoding) => Buffer.from(latin1, "latin1").toString(encoding),
  read: (name) => fs.readFileSync(name, "latin1"),
};

function runCase(args) {
  const parsingContext = newContext();
  const environment = JSON.stringify({ argv: [process.execPath, file, ...args], folder, nodeGlobals, bufferMethods, lastMatch });
  const run = setUpContext.runInContext(parsingContext)(host, environment, addShell.runInContext(parsingContext));
  const text = fs.readFileSync(file, "utf8");
  const script = asScript(text, file);
  const program = script
    ? () => script.runInContext(parsingContext, { displayErrors: false })
    : vm.compileFunction(text, MODULE_PARAMETERS, { filename: file, parsingContext });
  return run(program, Boolean(script));
}

fs.writeSync(CONTROL_FD, `ready ${MAX_CASES}\n`);
for (;;) {
  const args = receive(Number(receive(8))).split("\0").slice(0, -1);
  const earlier = process.cpuUsage();
  const status = runCase(args);
  const { user, system } = process.cpuUsage(earlier);
  fs.writeSync(CONTROL_FD, status === undefined ? "cold\n" : `done ${(status & 255) << 8} 0 0 ${user + system}\n`);
}
