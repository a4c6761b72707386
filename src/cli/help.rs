//! Decides what each command's help shows: `-h` has the common flags and an example, and `--help` has every flag that
//! affects the command.

use clap::Command;

/// Flags that `-h` shows in every command that has them. The other shared flags are left to `--help`.
const COMMON: &[&str] = &[
    "task",
    "tests",
    "lang",
    "form",
    "entry",
    "flags",
    "cases",
    "seed",
    "time_limit",
    "verbose",
    "format",
    "output",
];

const CACHE: &[&str] = &["no_cache"];
const RUNNING: &[&str] = &["no_cache", "verbose"];
const COURSE: &[&str] = &["course"];
const EXPECTED_VERDICT: &[&str] = &["expect", "also_expect"];

/// For each command, an example, and the shared flags that have no effect on it.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str, &[&[&str]])] = &[
    ("serve", "golf serve --port 8080 --no-open", &[]),
    ("host", "golf host contest.toml --listen 0.0.0.0:8080", &[]),
    ("verify", "golf verify row.py --task obstacles-row", &[]),
    ("count", "golf count short.py answer.md", &[CACHE, EXPECTED_VERDICT, &["final_newline", "terms", "no"]]),
    ("board", "golf board --check --since origin/main", &[]),
    ("compare", "golf compare old.py new.py --task obstacles-row", &[EXPECTED_VERDICT]),
    ("bench", "golf bench regex.py loops.py --task obstacles-row --scale", &[]),
    ("run", "echo '.##.#' | golf run row.py --task obstacles-row", &[]),
    ("mark", "golf mark class.zip --task obstacles-row -o marks.csv --feedback pages", &[EXPECTED_VERDICT]),
    ("shrink", "golf shrink row.py --task obstacles-row -o short.py", &[EXPECTED_VERDICT]),
    ("pack", "golf pack row.py --task obstacles-row --by chars -o packed.py", &[EXPECTED_VERDICT]),
    ("expr", "golf expr n=69,87,78,83 --goal=1,-1,0,0", &[]),
    ("show", "golf show obstacles-row", &[RUNNING]),
    ("solve", "echo '.##.#' | golf solve obstacles-row", &[&["jobs"]]),
    ("cases", "golf cases obstacles-row --cases 20 -o cases", &[]),
    ("new", "golf new total", &[RUNNING]),
    ("import", "golf import challenge.md --task prime", &[RUNNING]),
    ("post", "golf post short.py --task obstacles-row -o answer.md", &[EXPECTED_VERDICT]),
    ("merge", "golf merge shard-1.json shard-2.json -o junit.xml", &[RUNNING]),
    ("doctor", "golf doctor python", &[]),
    ("install", "golf install python@3.14", &[]),
    ("trust", "golf trust .", &[RUNNING, COURSE]),
    ("completions", "source <(golf completions bash)", &[RUNNING, COURSE]),
    ("man", "golf man | man -l -", &[RUNNING, COURSE]),
];

/// Adds an example to each command, and hides its ignored flags from all help and its rare flags from `-h`.
pub(crate) fn arrange(golf: Command) -> Command {
    let globals = Vec::from_iter(golf.get_arguments().cloned());
    COMMANDS
        .iter()
        .fold(golf, |golf, (name, example, ignored)| {
            golf.mut_subcommand(name, |command| {
                let command = command.args(&globals);
                let is_long = command.get_arguments().count() > 2 * COMMON.len();
                let command = command.mut_args(|flag| {
                    let id = flag.get_id().as_str();
                    let is_ignored = ignored.iter().any(|ids| ids.contains(&id));
                    // A command's own flags are those without a heading.
                    let is_rare =
                        is_long && flag.get_help_heading().is_some() && !COMMON.contains(&id);
                    flag.hide(is_ignored).hide_short_help(is_rare)
                });
                command.after_help(format!("Example:\n  {example}"))
            })
        })
}
