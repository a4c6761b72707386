// Runs inside each fresh context, and imitates the parts of Node that read input and print.
// If the program touches anything else, the server declines the case, and the program is judged in a real Node.
((host, environmentJson, addShell) => {
  "use strict";
  const environment = JSON.parse(environmentJson);
  const { defineProperty, hasOwn } = Object;
  const { apply } = Reflect;
  const STOP = Symbol("stop");
  let declined = false;
  let exitStatus;

  const decline = () => {
    declined = true;
    throw STOP;
  };
  const callHost = (name, ...values) => {
    try {
      return exitStatus === undefined ? apply(host[name], null, values) : undefined;
    } catch {
      return decline();
    }
  };
  // An imitation has only the given members, and can be called if it has a `call`. Anything else declines.
  const imitations = new WeakSet();
  const refusals = { __proto__: null };
  for (const trap of Object.getOwnPropertyNames(Reflect)) refusals[trap] = decline;
  const imitate = (members, { call, settable } = {}) => {
    for (const name of Object.keys(members)) {
      if (typeof members[name] === "function" && !imitations.has(members[name])) members[name] = imitate({}, { call: members[name] });
    }
    const imitation = new Proxy(call ?? members, {
      __proto__: refusals,
      get: (_, name) => (hasOwn(members, name) ? members[name] : decline()),
      set: (_, name, value) => (name === settable ? ((members[name] = value), true) : decline()),
      has: (_, name) => hasOwn(members, name) || decline(),
      apply,
    });
    imitations.add(imitation);
    return imitation;
  };
  const forbid = (owner, names) => {
    for (const name of names) defineProperty(owner, name, { get: decline, set: decline });
  };
  const setGlobal = (name, value, enumerable = false) =>
    defineProperty(globalThis, name, { value, enumerable, writable: true, configurable: true });

  let Bytes;
  const contents = (latin1, options) => {
    const encoding = typeof options === "object" ? options?.encoding : options;
    if (encoding) return callHost("decode", latin1, `${encoding}`);
    if (!Bytes) {
      Bytes = class Buffer extends Uint8Array {
        toString(encoding = "utf8", start) {
          const text = Array.from(this, (byte) => String.fromCharCode(byte)).join("");
          return start === undefined ? callHost("decode", text, `${encoding}`) : decline();
        }
      };
      const { toString } = Bytes.prototype;
      Bytes.prototype.toString = imitate({}, { call: toString });
      Bytes.prototype.constructor = imitate({ [Symbol.species]: Bytes });
      // In Node a small buffer is a slice of a shared one, so `buffer` and `byteOffset` are not imitated either.
      for (const { name, enumerable = false } of [...environment.bufferMethods, { name: "buffer" }, { name: "byteOffset" }]) {
        defineProperty(Bytes.prototype, name, hasOwn(Bytes.prototype, name) ? { enumerable } : { enumerable, get: decline });
      }
    }
    return Bytes.from(latin1, (character) => character.charCodeAt(0));
  };
  const writer = (descriptor) => (text, more) =>
    typeof text === "string" && more === undefined ? callHost("write", descriptor, text) : decline();
  const logger = (descriptor) => (...values) => void callHost("write", descriptor, `${callHost("format", ...values)}\n`);
  const stream = (descriptor) => imitate({ fd: descriptor, write: (text, more) => writer(descriptor)(text, more) >= 0 });

  // Events are delivered after the program's last line has run, as they are in Node.
  let pending;
  const emitter = (events, members, deliver) => {
    const listeners = { __proto__: null };
    const emit = (event, ...values) => listeners[event]?.forEach((listener) => apply(listener, self, values));
    const start = () => deliver(emit, listeners);
    const on = (event, listener) => {
      if (!events.includes(event) || typeof listener !== "function" || (pending && pending !== start)) decline();
      (listeners[event] ??= []).push(listener);
      pending = start;
      return self;
    };
    const self = imitate({ ...members, on });
    return self;
  };
  let stdinEncoding;
  let flowing = false;
  const setEncoding = (encoding) => ((stdinEncoding = encoding), stdin);
  const stdin = emitter(["data", "end"], { fd: 0, setEncoding, resume: () => ((flowing = true), stdin) }, (emit, listeners) => {
    const input = callHost("read", 0);
    // Node would deliver a longer input in pieces.
    if (input.length > 65536 || !(flowing || listeners.data)) decline();
    if (input) emit("data", contents(input, stdinEncoding));
    emit("end");
  });
  const createInterface = (options, output) => {
    if ((options === stdin ? output : options.input !== stdin || options.terminal) || pending) decline();
    return emitter(["line", "close"], {}, (emit) => {
      const input = contents(callHost("read", 0), "utf8");
      if (/[\r\u2028\u2029]/.test(input)) decline();
      for (const line of input.match(/[^\n]*\n|[^\n]+/g) ?? []) emit("line", line.replace("\n", ""));
      emit("close");
    });
  };

  const readable = (name) => name === 0 || name === "/dev/stdin" || `${name}`.startsWith(`${environment.folder}/`);
  const modules = {
    __proto__: null,
    readline: imitate({ createInterface }),
    fs: imitate({
      readFileSync: (name, options) => (readable(name) ? contents(callHost("read", name), options) : decline()),
      writeSync: (descriptor, text, more) => (descriptor === 1 || descriptor === 2 ? writer(descriptor)(text, more) : decline()),
    }),
  };
  const module = imitate({ exports: {} }, { settable: "exports" });
  const load = (name) => modules[`${name}`.replace(/^node:/, "")] ?? decline();
  const require = imitate({ main: module }, { call: load });
  const state = { argv: environment.argv, stdin, stdout: stream(1), stderr: stream(2), exitCode: undefined };
  state.exit = (status = state.exitCode ?? 0) => {
    exitStatus ??= Number.isInteger(status) ? status : decline();
    throw STOP;
  };

  const asyncGlobals = ["Promise", "Atomics", "WebAssembly", "WeakRef", "FinalizationRegistry"];
  for (const { name, enumerable = false, settable = true } of [...environment.nodeGlobals, ...asyncGlobals.map((name) => ({ name }))]) {
    const set = settable ? (value) => setGlobal(name, value, enumerable) : undefined;
    defineProperty(globalThis, name, { get: decline, set, enumerable, configurable: true });
  }
  // In Node, `RegExp.$1` and the similar properties also show matches made by Node's own code.
  forbid(RegExp, environment.lastMatch);
  // Node formats stack traces in its own way, and adds symbols that V8 lacks.
  forbid(Error, ["prepareStackTrace"]);
  forbid(Symbol, ["dispose", "asyncDispose"].filter((name) => !Symbol[name]));
  setGlobal("global", globalThis, true);
  setGlobal("process", imitate(state, { settable: "exitCode" }));
  setGlobal("console", imitate({ log: logger(1), info: logger(1), error: logger(2), warn: logger(2) }));
  addShell(require);
  // Reflection would show how the global object and the imitations are built.
  forbid(globalThis, ["Reflect"]);
  forbid(Object, ["getOwnPropertyDescriptor", "getOwnPropertyDescriptors", "getOwnPropertyNames", "getOwnPropertySymbols", "getPrototypeOf"]);
  forbid(Object.prototype, ["__lookupGetter__", "__lookupSetter__"]);
  const { toString } = Function.prototype;
  Function.prototype.toString = imitate({}, {
    call() {
      return imitations.has(this) ? decline() : apply(toString, this, []);
    },
  });

  // Returns the exit status, or undefined if the case was declined.
  return (program, isScript) => {
    if (isScript) {
      setGlobal("arguments", environment.argv.slice(2));
      setGlobal("require", require);
    }
    try {
      apply(program, module.exports, [module.exports, require, module, environment.argv[1], environment.folder]);
      const deliver = pending;
      deliver?.();
      if (pending !== deliver) decline();
      exitStatus ??= state.exitCode ?? 0;
    } catch (error) {
      // The judge looks for a failed allocation in the message.
      if (error instanceof RangeError) host.write(2, `${error.message}`);
      exitStatus ??= 1;
    }
    return declined ? undefined : exitStatus;
  };
});
