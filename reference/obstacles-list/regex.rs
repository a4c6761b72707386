//! Search the whole map for `#+` in one pass.
//!
//! The newline after each row keeps a match from running on into the next. Every line has the same
//! length, so dividing a match's offset by it gives the row, and the remainder gives the column.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::super::obstacle_map::Obstacle;
use super::super::shared::Grid;

static OBSTACLE: LazyLock<Regex> = LazyLock::new(compile);

/// Compiles what this solution searches for. It is public so that a benchmark can time the compilation.
pub fn compile() -> Regex {
    Regex::new("#+").expect("the pattern is valid")
}

pub(crate) fn obstacles(map: &Grid) -> Vec<Obstacle> {
    let line_len = map.width() + 1;
    let locate = |run: Match| Obstacle {
        x0: run.start() % line_len + 1,
        x1: run.end() % line_len,
        y: run.start() / line_len + 1,
    };
    let text = map.rows.join("\n");
    OBSTACLE.find_iter(&text).map(locate).collect()
}
