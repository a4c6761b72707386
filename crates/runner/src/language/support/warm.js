// Starts Node once, then runs each case in a fresh V8 context. context.js stands in for Node there.
// It speaks the warm protocol of docs/sandbox.md.
"use strict";
const fs = require("fs");
const path = require("path");
const util = require("util");
const vm = require("vm");
const { asScript } = require("./script.js");

const CONTROL = 3;
const RUNS = 400;
// More than Node's loader uses, so that a program never has more stack here than in a fresh start.
const PADDING_FRAMES = 40;
const MODULE_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

const file = process.argv[2];
const folder = path.dirname(file);
const support = (name) => fs.readFileSync(path.join(__dirname, name), "utf8");
const furnish = new vm.Script(support("context.js"));
const addShell = new vm.Script(`(require) => {${support("shell.js")}}`);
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
    filled += fs.readSync(CONTROL, bytes, filled, length - filled) || process.exit();
  }
  return bytes.toString();
}

function write(descriptor, text, encoding) {
  const bytes = Buffer.from(text, encoding);
  for (let written = 0; written < bytes.length; ) written += fs.writeSync(descriptor, bytes, written);
  return bytes.length;
}

// Only strings and numbers cross into a context, so nothing of this one can be changed from there.
const host = {
  write,
  format: util.format,
  decode: (latin1, encoding) => Buffer.from(latin1, "latin1").toString(encoding),
  read: (name) => fs.readFileSync(name, "latin1"),
};

const padded = (frames, action) => (frames > 0 ? padded(frames - 1, action) : action());

function runCase(args) {
  const parsingContext = newContext();
  const facts = JSON.stringify({ argv: [process.execPath, file, ...args], folder, nodeGlobals, bufferMethods, lastMatch });
  const run = furnish.runInContext(parsingContext)(host, facts, addShell.runInContext(parsingContext));
  const text = fs.readFileSync(file, "utf8");
  const script = asScript(text, file);
  const program = script
    ? () => script.runInContext(parsingContext, { displayErrors: false })
    : vm.compileFunction(text, MODULE_PARAMETERS, { filename: file, parsingContext });
  return padded(PADDING_FRAMES, () => run(program, Boolean(script)));
}

fs.writeSync(CONTROL, `ready ${RUNS}\n`);
for (;;) {
  const args = receive(Number(receive(8))).split("\0").slice(0, -1);
  const earlier = process.cpuUsage();
  const status = runCase(args);
  const { user, system } = process.cpuUsage(earlier);
  fs.writeSync(CONTROL, status === undefined ? "cold\n" : `done ${(status & 255) << 8} 0 0 ${user + system}\n`);
}
