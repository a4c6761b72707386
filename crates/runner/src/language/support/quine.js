// Hides `process._eval`, where Node keeps a source that it read from standard input, so that a quine cannot read it.
Object.defineProperty(process, "_eval", { get() {}, set() {} });
