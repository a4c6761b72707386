// Node would keep a source that came on standard input here.
Object.defineProperty(process, "_eval", { get() {}, set() {} });
