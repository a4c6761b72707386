//! Generated rows: the extremes first, then a walk through every number that a row can have.
//!
//! A thousand cases hold every row of up to six cells and every width, first column, last column,
//! obstacle length, gap length and count of obstacles.

use super::super::obstacle_map::{LIMIT, rows};
use super::super::shared::{CaseKind, Grid, SeededRng, Turn, scheduled};

const MOST_OBSTACLES: usize = LIMIT.div_ceil(2);

type Picture = fn(usize) -> bool;

/// The width of each opening row, and which of its columns (from 1) are blocked.
const FIRST_CASES: &[(usize, Picture)] = &[
    (1, |_| true),
    (1, |_| false),
    (2, |x| x == 2),
    (2, |x| x == 1),
    (2, |_| true),
    (3, |x| x != 2),
    (5, |_| false),
    (10, |x| x >= 9),
    (11, |x| x >= 10),
    (LIMIT, |_| true),
    (LIMIT, |_| false),
    (LIMIT, |x| x == LIMIT),
    (LIMIT, |x| x == 1),
    (LIMIT, |x| x == 1 || x == LIMIT),
    (LIMIT, |x| x != 1 && x != LIMIT),
    (LIMIT, |x| x != 1),
    (LIMIT, |x| x != LIMIT),
    (LIMIT, |x| x % 2 == 1),
    (LIMIT, |x| x % 2 == 0),
    (LIMIT - 1, |x| x % 2 == 0),
];

const CASE_KINDS: &[CaseKind<String>] = &[
    (3, every_short_row),
    (2, short),
    (4, every_width),
    (2, every_first_column),
    (2, every_last_column),
    (2, every_length),
    (2, every_gap),
    (1, every_count),
    (1, widest),
];

pub(crate) fn generate(dice: &mut SeededRng, index: u64) -> String {
    match index.checked_sub(FIRST_CASES.len() as u64) {
        Some(index) => scheduled(CASE_KINDS, dice, index),
        None => {
            let (width, blocked) = FIRST_CASES[index as usize];
            (1..=width).map(blocked).map(Grid::cell).collect()
        }
    }
}

/// All rows, shortest first.
fn every_short_row(_: &mut SeededRng, turn: Turn) -> String {
    rows::nth(turn.cycle(rows::count_up_to(14) as usize) as u64)
}

fn short(dice: &mut SeededRng, turn: Turn) -> String {
    rows::noise(dice, 8 + turn.sweep(13), 50)
}

/// Every width, once ending in an obstacle and once in a free cell.
fn every_width(dice: &mut SeededRng, turn: Turn) -> String {
    let [before_last, last] = turn.sweep_all([LIMIT, 2]);
    rows::any(dice, before_last) + ["#", "."][last]
}

fn every_first_column(dice: &mut SeededRng, turn: Turn) -> String {
    let start = turn.sweep(LIMIT);
    let length = dice.boundary_biased(1..=LIMIT - start);
    around(dice, start, length)
}

fn every_last_column(dice: &mut SeededRng, turn: Turn) -> String {
    let end = 1 + turn.sweep(LIMIT);
    let length = dice.boundary_biased(1..=end);
    around(dice, end - length, length)
}

fn every_length(dice: &mut SeededRng, turn: Turn) -> String {
    let length = 1 + turn.sweep(LIMIT);
    let start = dice.boundary_biased(0..=LIMIT - length);
    around(dice, start, length)
}

/// Every distance between two obstacles.
fn every_gap(dice: &mut SeededRng, turn: Turn) -> String {
    let length = 1 + turn.sweep(LIMIT - 2);
    let start = dice.boundary_biased(1..=LIMIT - 1 - length);
    let width = dice.boundary_biased(start + length + 1..=LIMIT);
    let mut row = rows::any(dice, width);
    rows::place_gap(&mut row, start, length);
    row
}

/// A random row that has this obstacle.
fn around(dice: &mut SeededRng, start: usize, length: usize) -> String {
    let width = dice.boundary_biased(start + length..=LIMIT);
    let mut row = rows::any(dice, width);
    rows::place_obstacle(&mut row, start, length);
    row
}

/// The tightest row with that many obstacles, stretched by doubling cells at random.
fn every_count(dice: &mut SeededRng, turn: Turn) -> String {
    let mut row = "#.".repeat(turn.sweep(MOST_OBSTACLES)) + "#";
    for _ in 0..dice.within(0..=LIMIT - row.len()) {
        let at = dice.below(row.len());
        row.insert(at, char::from(row.as_bytes()[at]));
    }
    row
}

/// The widest rows, with every ending of four cells.
fn widest(dice: &mut SeededRng, turn: Turn) -> String {
    let ending = rows::nth(rows::count_up_to(3) + turn.sweep(16) as u64);
    rows::any(dice, LIMIT - ending.len()) + &ending
}
