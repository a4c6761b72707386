// Gives a source, flags and standard input to the Japt interpreter, which has no command line of its own.
const fs = require("fs");
const { isUtf8 } = require("buffer");

const [folder, file, ...flags] = process.argv.slice(2);
const source = fs.readFileSync(file);
const japt = require(`${folder}/src/japt-interpreter.js`);
const finish = (result) => japt.implicit_output && result !== undefined && process.stdout.write(`${result}`);
const fail = (error) => {
  throw error;
};
// Flags are part of the input, as they are on Japt's web page.
const input = `${fs.readFileSync(0, "utf8")}\n${flags.join("\n")}`;
japt.run(source.toString(isUtf8(source) ? "utf8" : "latin1"), input, false, null, finish, fail);
