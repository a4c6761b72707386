//! One pattern reads the triples, and a second one does the painting.
//!
//! Only the two ends of each obstacle are marked on a free map, as in `.<..>.<>`. Obstacles never
//! overlap, so each `<` belongs to the next `>`, and one replacement fills them all: `.####.##`.
//! An obstacle of one cell has room for only its `>`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The compiled regular expressions of this solution.
pub struct Patterns {
    triple: Regex,
    outline: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(compile);

/// Compiles what this solution searches for. It is public so that a benchmark can time the compilation.
pub fn compile() -> Patterns {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    Patterns {
        triple: pattern(r"\(([0-9]+), ([0-9]+), ([0-9]+)\)"),
        outline: pattern(r"(?:<\.*)?>"),
    }
}

pub(crate) fn draw(list: &str) -> String {
    let numbers = |triple: Captures| {
        let (_, digits) = triple.extract();
        digits.map(|digits| digits.parse().expect("a coordinate is a small number"))
    };
    let triples: Vec<[usize; 3]> = PATTERNS.triple.captures_iter(list).map(numbers).collect();
    let largest = |part: usize| triples.iter().map(|triple| triple[part]).max().unwrap_or(0);
    let (width, height) = (largest(1), largest(2));

    let mut map = (".".repeat(width) + "\n").repeat(height);
    for [x0, x1, y] in triples {
        for (x, mark) in [(x0, "<"), (x1, ">")] {
            let offset = (y - 1) * (width + 1) + x - 1;
            map.replace_range(offset..=offset, mark);
        }
    }
    let filled = |outline: &Captures| "#".repeat(outline[0].len());
    PATTERNS.outline.replace_all(&map, filled).into_owned()
}
