//! Mark the cannon with `@`, and match one pattern against its row and against its column.
//!
//! From left to right the pattern reads: perhaps an enemy and a screen, empty points, the cannon,
//! empty points, perhaps a screen and an enemy. Its four groups cover exactly the points that the
//! cannon can reach. The leftmost match wins, so a capture on the left is never passed over.

use std::sync::LazyLock;

use regex::Regex;

use super::position::{Point, Position};

/// The compiled regular expressions of this solution.
pub struct Patterns {
    for_red: Regex,
    for_black: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(compile);

/// Compiles what this solution searches for. It is public so that a benchmark can time the compilation.
pub fn compile() -> Patterns {
    let against = |enemy: &str| {
        let screen = "[A-Za-z]";
        let pattern = format!(r"(?:({enemy})\.*{screen})?(\.*)@(\.*)(?:{screen}\.*({enemy}))?");
        Regex::new(&pattern).expect("the pattern is valid")
    };
    Patterns {
        for_red: against("[a-z]"),
        for_black: against("[A-Z]"),
    }
}

pub(crate) fn moves(position: &Position) -> Vec<Point> {
    let (x, y) = position.cannon;
    let along_row = reachable(position.board.rows[y].clone(), x);
    let along_column = reachable(position.board.column(x), y);
    (along_row.into_iter().map(|x| (x, y)))
        .chain(along_column.into_iter().map(|y| (x, y)))
        .collect()
}

/// The places in one line that the cannon at `place` can reach.
fn reachable(mut line: String, place: usize) -> Vec<usize> {
    let pattern = match &line[place..=place] {
        "C" => &PATTERNS.for_red,
        _ => &PATTERNS.for_black,
    };
    line.replace_range(place..=place, "@");
    let found = pattern.captures(&line).expect("the `@` alone is a match");
    let groups = found.iter().skip(1).flatten();
    groups.flat_map(|group| group.range()).collect()
}
