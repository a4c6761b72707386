// Calls the function in source.js twice, with the arguments on standard input.
(() => {
  const fs = require("fs");
  const mark = "\x1egolf\x1e";
  const { parse, stringify } = JSON;
  const input = fs.readFileSync(0, "utf8");
  const text = fs.readFileSync(`${__dirname}/source.js`, "utf8");
  // Built apart from this file, so that the source sees none of these names.
  const evaluate = new Function("require", "return eval(arguments[1])");
  const isExpression = () => {
    try {
      return Boolean(new Function(`return (${text}\n)`));
    } catch {
      return false;
    }
  };
  const name = "{entry}";
  const callee = evaluate(require, !name && isExpression() ? `(${text}\n)` : `${text}\n;${name}`);
  if (typeof callee !== "function") {
    throw new TypeError("the source gives no function; name the one that it defines with --entry");
  }
  const plain = (_, value) => {
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
    return typeof value === "object" && value?.[Symbol.iterator] ? [...value] : value;
  };
  for (let call = 0; call < 2; call++) {
    process.stdout.write(mark);
    const result = stringify(callee(...parse(input)), plain) ?? "null";
    process.stdout.write(`${mark}${result}\n`);
  }
})();
