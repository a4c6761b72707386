//! Play the game on the text of the screen, one replacement for each step.
//!
//! The piece is repainted as `o`. Replacing `(o+)\.` by `.$1` moves all of it one cell to the
//! right. With rows and columns swapped the very same replacement moves it down, `o#` means that it
//! has landed, and `o\.+` finds the holes.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The compiled regular expressions of this solution.
pub struct Patterns {
    piece_rows: Regex,
    at_left_wall: Regex,
    at_right_wall: Regex,
    room_behind: Regex,
    room_ahead: Regex,
    landed: Regex,
    holes: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(compile);

/// Compiles what this solution searches for. It is public so that a benchmark can time the compilation.
pub fn compile() -> Patterns {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    Patterns {
        piece_rows: pattern(r"\A(?:\.*#[#.]*\n)+"),
        at_left_wall: pattern(r"\Ao"),
        at_right_wall: pattern(r"o\n"),
        room_behind: pattern(r"\.(o+)"),
        room_ahead: pattern(r"(o+)\."),
        landed: pattern("o#"),
        holes: pattern(r"o\.+"),
    }
}

pub(crate) fn after_best_fall(screen: &str) -> String {
    let repaint = |rows: &Captures| rows[0].replace('#', "o");
    let mut screen = PATTERNS.piece_rows.replace(screen, repaint).into_owned();
    while !PATTERNS.at_left_wall.is_match(&screen) {
        screen = PATTERNS
            .room_behind
            .replace_all(&screen, "$1.")
            .into_owned();
    }
    let slide = |screen: &String| {
        let has_room = !PATTERNS.at_right_wall.is_match(screen);
        has_room.then(|| advanced(screen))
    };
    let best = std::iter::successors(Some(screen), slide)
        .map(|screen| fallen(transposed(&screen)))
        .min_by_key(|columns| holes(columns))
        .expect("there is a first position");
    transposed(&best).replace('o', "#")
}

/// The piece moved one cell towards the end of each line.
fn advanced(lines: &str) -> String {
    PATTERNS.room_ahead.replace_all(lines, ".$1").into_owned()
}

fn fallen(mut columns: String) -> String {
    while !PATTERNS.landed.is_match(&columns) {
        columns = advanced(&columns);
    }
    columns
}

fn holes(columns: &str) -> usize {
    let runs = PATTERNS.holes.find_iter(columns);
    runs.map(|run| run.len() - "o".len()).sum()
}

fn transposed(text: &str) -> String {
    let width = text.find('\n').unwrap_or(0);
    let column = |x| text.bytes().skip(x).step_by(width + 1).map(char::from);
    (0..width).flat_map(|x| column(x).chain(['\n'])).collect()
}
