// Calls the function in source.js with the arguments on standard input: twice, or once for each case of a batch.
(() => {
  const fs = require("fs");
  const mark = "\x1egolf\x1e";
  const { parse, stringify } = JSON;
  const input = fs.readFileSync(0, "utf8");
  const text = fs.readFileSync(`${__dirname}/source.js`, "utf8");
  // `new Function` does not capture this scope, so the source sees none of the harness's names.
  const evaluate = new Function("require", "return eval(arguments[1])");
  const isExpression = () => {
    try {
      return Boolean(new Function(`return (${text}\n)`));
    } catch {
      return false;
    }
  };
  const name = "{entry}";
  const isBatch = input.startsWith("{batch}");
  const isStrict = process.argv[2] === "strict";
  const givenGlobals = new Set(isStrict ? Object.getOwnPropertyNames(globalThis) : []);
  const callee = evaluate(require, !name && isExpression() ? `(${text}\n)` : `${text}\n;${name}`);
  if (typeof callee !== "function") {
    throw new TypeError("the source gives no function; name the one that it defines with --entry");
  }
  // An integer that a Number would change, or print with other digits, is given as a BigInt.
  const fitsInNumber = (digits) => `${Number(digits)}` === digits && BigInt(Number(digits)) === BigInt(digits);
  const tag = `${mark}${Math.random()}`;
  let inString = false;
  const tagged = input.replace(/\\.|"|[-+.\deE]{16,}/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || !/^-?\d+$/.test(token) || fitsInNumber(token) ? token : stringify({ [tag]: token });
  });
  const revive = tagged === input ? undefined : (_, value) => (value?.[tag] ? BigInt(value[tag]) : value);
  // A value that JSON cannot express is written as the name of its type, which matches no expected value.
  const literal = (value) => {
    if (typeof value === "string") return stringify(value);
    if (Number.isSafeInteger(value)) return `${value}`;
    if (Number.isInteger(value) && Math.abs(value) < 1e21) return `${BigInt(value)}`;
    if (value === null || ["number", "bigint", "boolean"].includes(typeof value)) return `${value}`;
    if (typeof value !== "object") return typeof value;
    if ([Number, Boolean, String].some((box) => value instanceof box)) return literal(value.valueOf());
    if (value[Symbol.iterator]) {
      const items = [...value];
      return `[${items.every(Number.isSafeInteger) ? items : items.map(literal)}]`;
    }
    if (typeof value.toJSON === "function") return literal(value.toJSON() ?? undefined);
    const kind = {}.toString.call(value);
    if (kind !== "[object Object]") return kind;
    return `{${Object.entries(value).map(([key, item]) => `${stringify(key)}:${literal(item)}`)}}`;
  };
  // Returns a function that says, after each call, whether no call so far has used state from an earlier one. Golfed
  // code sets globals freely, so each global is watched for a read that comes before the current call's write.
  const monitorState = () => {
    const ownGlobals = () => Object.keys(globalThis).filter((key) => !givenGlobals.has(key));
    const functions = [...new Set([callee, ...ownGlobals().map((key) => globalThis[key])])];
    // A source that consists only of functions has no variables of its own in which to keep state.
    const rest = functions.reduce((rest, one) => (typeof one === "function" ? rest.replace(`${one}`, "") : "?"), text);
    // `typeof` and `delete` are listed because they can test for a global before it exists and is watched.
    const unsafeNames = /\b(prototype|__proto__|require|process|this|arguments|random|typeof|delete|catch|finally|Error|Date|RegExp|Function|global\w*)\b/;
    let isFresh = /^([\s;,()]|(const\s+)?[\w$]+\s*=)*$/.test(rest) && !unsafeNames.test(text);
    const named = isFresh ? [...new Set(text.match(/\w+/g))].filter((word) => givenGlobals.has(word)) : [];
    const owners = [...functions, ...named.map((word) => Object(globalThis[word]))];
    const kept = [...ownGlobals(), ...named];
    const state = () => [...kept.map((key) => globalThis[key]), ...owners.map((one) => Reflect.ownKeys(one).length)];
    const before = isFresh ? state() : [];
    kept.forEach((key) => givenGlobals.add(key));
    let call = 0;
    return () => {
      isFresh &&= state().every((value, at) => Object.is(value, before[at]));
      for (const key of isFresh ? ownGlobals() : []) {
        let [value, written] = [globalThis[key], call];
        const get = () => ((isFresh &&= written === call), value);
        Object.defineProperty(globalThis, key, { get, set: (to) => void ((value = to), (written = call)) });
        givenGlobals.add(key);
      }
      call++;
      return isFresh;
    };
  };
  const isFresh = isStrict ? monitorState() : () => false;
  const [isCurried, isLeft] = ["{if curried}yes{end}", "{if left}yes{end}"];
  const count = Number("{if endless}{item count}{end}");
  function* first(items) {
    for (let taken = 0, item; taken < count && !(item = items.next()).done; taken++) yield item.value;
  }
  const callOnce = (call) => {
    process.stdout.write(mark);
    const given = parse(call, revive);
    let value = isCurried ? given.reduce((next, one) => next(one), callee) : callee(...given);
    if (isCurried && typeof value === "function") value = value();
    const result = literal(count && value?.next ? first(value) : (value ?? null));
    process.stdout.write(`${mark}${result}\n${isLeft && `left ${literal(given)}\n`}${isFresh() ? "fresh\n" : ""}`);
  };
  const callAll = () => {
    for (const call of isBatch ? tagged.split("{batch}").slice(1) : [tagged, tagged]) callOnce(call);
  };
  // Earlier calls get a function optimised, which makes its frames several times smaller than in a fresh process.
  // So a strict batch first fills all but a twelfth of the stack, with calls that have many arguments.
  const withLittleStack = (action) => {
    const padding = Array(1000);
    let depth = 0;
    const descend = (goal) => (++depth === goal ? action() : Reflect.apply(descend, null, ((padding[0] = goal), padding)));
    try {
      descend(Infinity);
    } catch {
      const goal = Math.floor((depth * 11) / 12);
      depth = 0;
      // The first use of the stream loads modules, which needs more stack than is left below.
      process.stdout.write("");
      descend(goal);
    }
  };
  if (isStrict) withLittleStack(callAll);
  else callAll();
})();
