//! An obstacle is a match of `#+`: the `+` is greedy, so a match cannot be made longer.
//!
//! A match starts at an offset counted from 0 and ends just past its last cell. Counted from 1,
//! that is one more for the first column and the same number for the last.

use std::sync::LazyLock;

use regex::Regex;

static OBSTACLE: LazyLock<Regex> = LazyLock::new(compile);

/// Compiles what this solution searches for. It is public so that a benchmark can time the compilation.
pub fn compile() -> Regex {
    Regex::new("#+").expect("the pattern is valid")
}

/// The first and last column of each obstacle, counted from 1.
pub(crate) fn obstacles(row: &str) -> Vec<(usize, usize)> {
    let runs = OBSTACLE.find_iter(row);
    runs.map(|run| (run.start() + 1, run.end())).collect()
}
