//! Random rows, in the patterns that programs tend to get wrong.

use super::super::shared::{Grid, SeededRng};

/// A row in a randomly chosen pattern.
pub(crate) fn any(dice: &mut SeededRng, width: usize) -> String {
    match dice.below(10) {
        0 => noise(dice, width, 15),
        1 => noise(dice, width, 85),
        2 | 3 => noise(dice, width, 50),
        4 => runs(dice, width, 3, 1),
        5 => runs(dice, width, 1, 4),
        6 => runs(dice, width, 12, 12),
        7 => periodic(dice, width),
        _ => sparse(dice, width),
    }
}

/// A row with few obstacles, however wide it is.
pub(crate) fn sparse(dice: &mut SeededRng, width: usize) -> String {
    let (longest_run, longest_gap) = dice.pick(&[(width, width), (2, width), (width, 2)]);
    runs(dice, width, longest_run, longest_gap)
}

pub(crate) fn noise(dice: &mut SeededRng, width: usize, percent_blocked: usize) -> String {
    let cell = |_| Grid::cell(dice.percent(percent_blocked));
    (0..width).map(cell).collect()
}

/// Obstacles and gaps in turn, each of a random length up to its limit.
pub(crate) fn runs(
    dice: &mut SeededRng,
    width: usize,
    longest_run: usize,
    longest_gap: usize,
) -> String {
    let mut row = String::with_capacity(width);
    let mut blocked = dice.coin_flip();
    while row.len() < width {
        let longest = if blocked { longest_run } else { longest_gap };
        let length = dice.within(1..=longest).min(width - row.len());
        row.extend(std::iter::repeat_n(Grid::cell(blocked), length));
        blocked = !blocked;
    }
    row
}

/// The same obstacle over and over, which misleads a search for an obstacle's text.
fn periodic(dice: &mut SeededRng, width: usize) -> String {
    let run = dice.within(1..=4);
    let period = run + dice.within(1..=3);
    let phase = dice.below(period);
    let cell = |x| Grid::cell((x + phase) % period < run);
    (0..width).map(cell).collect()
}

/// Puts an obstacle of exactly `length` cells at `start`, counted from 0.
pub(crate) fn place_obstacle(row: &mut String, start: usize, length: usize) {
    overwrite(row, start, length, "#", ".");
}

/// Puts a gap of exactly `length` cells at `start`, counted from 0.
pub(crate) fn place_gap(row: &mut String, start: usize, length: usize) {
    overwrite(row, start, length, ".", "#");
}

fn overwrite(row: &mut String, start: usize, length: usize, cell: &str, border: &str) {
    let bordered = start.saturating_sub(1)..row.len().min(start + length + 1);
    row.replace_range(bordered.clone(), &border.repeat(bordered.len()));
    row.replace_range(start..start + length, &cell.repeat(length));
}

/// Row number `index` of all rows, shortest first: `.`, `#`, `..`, `.#`, `#.`, `##`, `...`
pub(crate) fn nth(index: u64) -> String {
    // In binary, index + 2 is a 1 followed by the row.
    let bits = index + 2;
    let cell = |bit| Grid::cell(bits >> bit & 1 == 1);
    (0..bits.ilog2()).rev().map(cell).collect()
}

/// How many rows have at most `width` cells.
pub(crate) const fn count_up_to(width: u32) -> u64 {
    (2 << width) - 2
}
