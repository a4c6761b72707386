// Defines the globals that golfed JavaScript expects: those of V8's shell, and a browser's `alert` and `prompt`.
(() => {
  let lines;
  const write = (...values) => void process.stdout.write(values.map(String).join(" "));
  const print = (...values) => write(`${values.map(String).join(" ")}\n`);
  const readline = () => {
    lines ??= require("fs").readFileSync(0, "utf8").match(/[^\n]*\n|[^\n]+/g) ?? [];
    return lines.shift()?.replace("\n", "");
  };
  const quit = (status) => process.exit(status);
  for (const [name, value] of Object.entries({ write, print, readline, quit, alert: print, prompt: readline })) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
})();
