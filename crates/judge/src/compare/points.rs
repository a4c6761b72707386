//! Compares sets of points on a small grid, written in any format, such as `[(6, 7), (7, 7)]` or `67 77`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use regex::Regex;

type Point = [u32; 2];

pub(crate) fn compare(
    grid: [u8; 2],
    expected: &[u8],
    got: &[u8],
    base: u8,
) -> Result<Option<String>> {
    let expected =
        parse(grid, expected, 0).map_err(|why| anyhow!("in the expected output, {why}"))?;
    let got = match parse(grid, got, base) {
        Ok(got) => got,
        Err(why) => return Ok(Some(why)),
    };
    let listed = |points: Vec<&Point>, problem: &str| {
        let in_base = |point: &&Point| show(point.map(|at| at + u32::from(base)));
        let shown: Vec<String> = points.iter().map(in_base).collect();
        (!shown.is_empty()).then(|| format!("{problem} {}", shown.join(", ")))
    };
    let problems = [
        listed(expected.difference(&got).collect(), "it misses"),
        listed(got.difference(&expected).collect(), "it should not list"),
    ];
    let problems: Vec<String> = problems.into_iter().flatten().collect();
    Ok((!problems.is_empty()).then(|| problems.join(", and ")))
}

fn show([x, y]: Point) -> String {
    format!("({x}, {y})")
}

/// Parses points that count from `base`, and returns them counted from 0.
fn parse(grid: [u8; 2], text: &[u8], base: u8) -> Result<BTreeSet<Point>, String> {
    let text = str::from_utf8(text).map_err(|_| "the output is not UTF-8")?;
    let text = text.replace("\r\n", "\n");
    let is_control = |&c: &char| c.is_control() && c != '\n' && c != '\t';
    if let Some(control) = text.chars().find(is_control).map(char::escape_default) {
        return Err(format!("the output holds the control character {control}"));
    }
    if let Some(part) = non_ascii_number(&text).map(str::escape_default) {
        return Err(format!("`{part}` has a sign or a digit that is not ASCII"));
    }
    let mut coordinates: Vec<u32> = Vec::new();
    let mut chunks = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .peekable();
    let mut follows_digits = false;
    while let Some(chunk) = chunks.next() {
        if chunk[0].is_ascii_digit() {
            split_run(chunk, grid, base, &mut coordinates)?;
            follows_digits = true;
        } else if chunk.ends_with(b"-")
            && chunks.peek().is_some()
            && !(follows_digits && chunk.len() == 1)
        {
            // A dash is a minus sign unless it stands between two digits, as in `6-7`.
            return Err("a coordinate is negative".into());
        }
    }
    let (pairs, leftover) = coordinates.as_chunks::<2>();
    if let [digit] = leftover {
        return Err(format!("the digit {digit} is left over"));
    }
    let mut points = BTreeSet::new();
    for &point in pairs {
        let from_zero = point.map(|at| at.wrapping_sub(base.into()));
        if from_zero[0] >= grid[0].into() || from_zero[1] >= grid[1].into() {
            return Err(format!("{} is off the board", show(point)));
        }
        if !points.insert(from_zero) {
            return Err(format!("{} is repeated", show(point)));
        }
    }
    Ok(points)
}

/// Finds a digit or a minus sign that is not ASCII, which the parser would otherwise take for a separator.
fn non_ascii_number(text: &str) -> Option<&str> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[\p{N}--0-9]|[\p{Dash}¯˗➖±∓--\-]\p{Cf}*[0-9]|-\p{Cf}+[0-9]").unwrap()
    });
    PATTERN.find(text).map(|found| found.as_str())
}

/// A run of digits is one coordinate, or whole points with nothing between their coordinates.
fn split_run(
    run: &[u8],
    grid: [u8; 2],
    base: u8,
    coordinates: &mut Vec<u32>,
) -> Result<(), String> {
    let number = || String::from_utf8_lossy(&run[..run.len().min(20)]).into_owned();
    let mid_point = coordinates.len() % 2 == 1;
    // On a larger grid `111` could be read in two ways, so there every coordinate stands alone.
    if mid_point || grid.iter().any(|&side| side > 10) {
        let too_large = |_| format!("{} is off the board", number());
        coordinates.push(number().parse().map_err(too_large)?);
        return Ok(());
    }
    let (before, mut rest) = (coordinates.len(), run);
    while let [digit, after @ ..] = rest {
        // Counting from 1, no coordinate starts with 0, so `10` is always ten.
        let ten = base == 1 && rest.starts_with(b"10");
        coordinates.push(if ten { 10 } else { u32::from(digit - b'0') });
        rest = &after[usize::from(ten)..];
    }
    match coordinates.len() - before {
        count if count > 1 && count % 2 == 1 => {
            Err(format!("a digit of {} is left over", number()))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn is_right(expected: &str, got: &str, base: u8) -> bool {
        compare([9, 10], expected.as_bytes(), got.as_bytes(), base)
            .unwrap()
            .is_none()
    }

    #[test]
    fn near_misses_are_wrong() {
        for got in [
            "67 67 17",
            "67 17 7",
            "67",
            "67 17 99",
            "6 7 -1 7",
            "671 7",
            "6 71 7",
            "67\x0017",
            "67\r17",
            "-67 17",
            "−6 −7 −1 −7",
            "67 –17",
            "67 ¯17",
            "67 －17",
            "67 -\u{200b}17",
            "67 17 ٣٣",
            "67 17²",
        ] {
            assert!(!is_right("[(6, 7), (1, 7)]", got, 0), "{got:?}");
        }
    }

    proptest! {
        #[test]
        fn every_format_means_the_same(
            points in prop::collection::btree_set((0..9u8, 0..10u8), 0..17),
            within in "|, | |-|→",
            between in "|\n|\r\n| |\\), \\(",
            base in 0..2u8,
        ) {
            prop_assume!(within.is_empty() || !between.is_empty());
            let expected = format!("{points:?}");
            let shown: Vec<String> = points.iter().rev().map(|(x, y)| format!("{}{within}{}", x + base, y + base)).collect();
            prop_assert!(is_right(&expected, &shown.join(&between), base));
            if let [_, rest @ ..] = &shown[..] {
                prop_assert!(!is_right(&expected, &rest.join(&between), base));
            }
        }
    }
}
