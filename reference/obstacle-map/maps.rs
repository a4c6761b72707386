//! Generated maps, for the three tasks that have more than one row.
//!
//! A run opens with the extremes. After them most maps are small in at least one direction, which
//! keeps judging fast while every width and every height still gets its turn.

use super::super::shared::{CaseKind, Grid, SeededRng, Turn, scheduled};
use super::{LIMIT, reaches_last_column, reaches_last_row, rows};

type Picture = fn(usize, usize) -> bool;

const FULL: Picture = |_, _| true;
const EMPTY: Picture = |_, _| false;
const STRIPES: Picture = |x, _| x % 2 == 0;
const CHECKERS: Picture = |x, y| (x + y) % 2 == 0;

/// The width, height and contents of the first maps of every run.
const FIRST_CASES: &[(usize, usize, Picture)] = &[
    (1, 1, FULL),
    (1, 1, EMPTY),
    (2, 1, FULL),
    (1, 2, FULL),
    (2, 2, FULL),
    (3, 2, EMPTY),
    (3, 3, CHECKERS),
    (10, 10, |x, y| x == y),
    (11, 11, |x, y| x + y == 10),
    (LIMIT, 1, FULL),
    (LIMIT, 1, STRIPES),
    (1, LIMIT, FULL),
    (LIMIT, 1, EMPTY),
    (1, LIMIT, EMPTY),
    (1, LIMIT, CHECKERS),
    (LIMIT, LIMIT, EMPTY),
    (LIMIT, LIMIT, |x, y| x.min(y) == LIMIT - 1),
    (LIMIT, LIMIT, |x, y| x == y || x + y == LIMIT - 1),
    (LIMIT, LIMIT, |x, y| x + y == 0),
    (LIMIT, LIMIT, FULL),
    // 4,950 obstacles: the most that fit.
    (LIMIT, LIMIT, STRIPES),
];

const CASE_KINDS: &[CaseKind<Grid>] = &[
    (4, tiny),
    (10, arranged),
    (6, small),
    (4, around_ten),
    (5, every_width),
    (5, every_height),
    (3, at_a_limit),
    (2, medium),
    (1, large),
];

pub(crate) fn generate(dice: &mut SeededRng, index: u64) -> Grid {
    match index.checked_sub(FIRST_CASES.len() as u64) {
        Some(index) => scheduled(CASE_KINDS, dice, index),
        None => {
            let (width, height, picture) = FIRST_CASES[index as usize];
            Grid::drawn(width, height, picture)
        }
    }
}

/// A map with a `#` in its last row and in its last column, so that its obstacles give its size.
pub(crate) fn generate_tight(dice: &mut SeededRng, index: u64) -> Grid {
    let mut map = generate(dice, index);
    let (right, bottom) = (map.width() - 1, map.height() - 1);
    if !reaches_last_row(&map) {
        map.set(dice.boundary_biased(0..=right), bottom, Grid::FILLED);
    }
    if !reaches_last_column(&map) {
        map.set(right, dice.boundary_biased(0..=bottom), Grid::FILLED);
    }
    map
}

/// Rows in mixed patterns, with some empty, some full and some repeated.
fn mixed(dice: &mut SeededRng, width: usize, height: usize) -> Grid {
    built(dice, width, height, rows::any)
}

fn built(
    dice: &mut SeededRng,
    width: usize,
    height: usize,
    texture: fn(&mut SeededRng, usize) -> String,
) -> Grid {
    let mut rows: Vec<String> = Vec::with_capacity(height);
    for y in 0..height {
        rows.push(match dice.below(16) {
            0 => ".".repeat(width),
            1 => "#".repeat(width),
            2 if y > 0 => rows[dice.below(y)].clone(),
            _ => texture(dice, width),
        });
    }
    Grid { rows }
}

/// Every map of each of the smallest sizes, and some a little larger.
fn tiny(dice: &mut SeededRng, turn: Turn) -> Grid {
    const SIZES: [(usize, usize); 6] = [(2, 1), (1, 2), (3, 1), (1, 3), (2, 2), (1, 4)];
    let mut bits = turn.sweep(96);
    for (width, height) in SIZES {
        match bits.checked_sub(1 << (width * height)) {
            Some(rest) => bits = rest,
            None => return Grid::drawn(width, height, |x, y| bits >> (y * width + x) & 1 == 1),
        }
    }
    let (width, height) = (dice.within(2..=4), dice.within(2..=4));
    Grid::drawn(width, height, |_, _| dice.coin_flip())
}

/// May override the cell `(x, y)` of a map whose last column and row are `right` and `bottom`.
type Arrangement = fn(usize, usize, usize, usize) -> Option<bool>;

const ARRANGEMENTS: &[Arrangement] = &[
    // Empty rows: first, last, one in the middle, all but the outer two, all but the last.
    |_, y, _, _| (y == 0).then_some(false),
    |_, y, _, bottom| (y == bottom).then_some(false),
    |_, y, _, bottom| (y == bottom / 2).then_some(false),
    |_, y, _, bottom| (y != 0 && y != bottom).then_some(false),
    |_, y, _, bottom| (y != bottom).then_some(false),
    // Empty columns: first, last, one in the middle, all but the last.
    |x, _, _, _| (x == 0).then_some(false),
    |x, _, right, _| (x == right).then_some(false),
    |x, _, right, _| (x == right / 2).then_some(false),
    |x, _, right, _| (x != right).then_some(false),
    // Obstacles that would join across the end of a row.
    |x, _, right, _| (x == 0 || x == right).then_some(true),
    // Only the first row reaches the last column, and with an obstacle that starts first.
    |x, y, right, _| (y == 0 || x == right).then_some(y == 0),
    // The last row is short and the last column is reached by one cell in the middle.
    |x, y, right, bottom| match (x == right, y == bottom) {
        (true, _) => Some(y == bottom / 2),
        (_, true) => Some(x == 0),
        _ => None,
    },
    // Two full rows together, and a full row last.
    |_, y, _, _| (y < 2).then_some(true),
    |_, y, _, bottom| (y == bottom).then_some(true),
];

/// Small maps with a feature forced on them: one of `ARRANGEMENTS`, or a row repeated.
fn arranged(dice: &mut SeededRng, turn: Turn) -> Grid {
    let (width, height) = (dice.within(3..=12), dice.within(3..=8));
    let mut map = mixed(dice, width, height);
    let mut repeated = rows::any(dice, width);
    rows::place_obstacle(&mut repeated, dice.below(width), 1);
    match turn.cycle(ARRANGEMENTS.len() + 3) {
        0 => map.rows.fill(repeated),
        1 => map.rows[1..3].fill(repeated),
        2 => (map.rows[0], map.rows[height - 1]) = (repeated.clone(), repeated),
        other => {
            let rule = ARRANGEMENTS[other - 3];
            let cell = |x, y| rule(x, y, width - 1, height - 1).unwrap_or(map.is_filled(x, y));
            return Grid::drawn(width, height, cell);
        }
    }
    map
}

/// Every size up to 12 by 12.
fn small(dice: &mut SeededRng, turn: Turn) -> Grid {
    let [width, height] = turn.sweep_all([12, 12]);
    mixed(dice, width + 1, height + 1)
}

/// Where coordinates gain a digit, and sorting them as text goes wrong.
fn around_ten(dice: &mut SeededRng, turn: Turn) -> Grid {
    let [width, height] = turn.sweep_all([5, 5]).map(|extra| 9 + extra);
    let percent_blocked = dice.pick(&[3, 10, 30, 50, 80]);
    Grid::drawn(width, height, |_, _| dice.percent(percent_blocked))
}

/// Every width, and with it every `x0`, every `x1` and every length of an obstacle.
fn every_width(dice: &mut SeededRng, turn: Turn) -> Grid {
    let (width, height) = (1 + turn.sweep(LIMIT), dice.within(3..=4));
    let mut map = mixed(dice, width, height);
    rows::place_obstacle(&mut map.rows[0], width - 1, 1);
    rows::place_obstacle(&mut map.rows[1], 0, width);
    dice.shuffle(&mut map.rows);
    map
}

/// Every height, and with it every `y`.
fn every_height(dice: &mut SeededRng, turn: Turn) -> Grid {
    let (width, height) = (dice.within(1..=4), 1 + turn.sweep(LIMIT));
    let mut map = mixed(dice, width, height);
    map.set(dice.below(width), height - 1, Grid::FILLED);
    map
}

/// As wide or as tall as a map can be, or one short of it, and thin the other way.
fn at_a_limit(dice: &mut SeededRng, turn: Turn) -> Grid {
    let long = [LIMIT, LIMIT, LIMIT - 1][turn.completed_cycles(2).cycle(3)];
    let short = [2, 1, 3, 5, 11][turn.completed_cycles(2).cycle(5)];
    let (width, height) = [(long, short), (short, long)][turn.cycle(2)];
    if turn.completed_cycles(2).cycle(4) == 3 {
        // Nothing but the two ends, with the longest possible stretch of nothing between them.
        return Grid::drawn(width, height, |x, y| {
            (x, y) == (width - 1, 0) || (x, y) == (0, height - 1)
        });
    }
    let mut map = mixed(dice, width, height);
    map.set(
        width - 1,
        dice.boundary_biased(0..=height - 1),
        Grid::FILLED,
    );
    map
}

fn medium(dice: &mut SeededRng, turn: Turn) -> Grid {
    let width = 14 + turn.sweep(27);
    let height = [dice.within(5..=25), width][turn.cycle(5) / 4];
    built(dice, width, height, rows::sparse)
}

/// Large both ways. One in twelve is crowded; the others have few obstacles and are quick to judge.
fn large(dice: &mut SeededRng, turn: Turn) -> Grid {
    let (width, height) = match turn.cycle(4) {
        0 => (LIMIT, LIMIT),
        1 => (dice.within(40..=LIMIT), dice.within(40..=LIMIT)),
        2 => (LIMIT, dice.boundary_biased(40..=LIMIT - 1)),
        _ => (dice.boundary_biased(40..=LIMIT - 1), LIMIT),
    };
    match (turn.cycle(12), turn.cycle(3)) {
        (0, _) => mixed(dice, width, height),
        (_, 1) => built(dice, width, height, rows::sparse),
        _ => {
            let mut map = Grid::drawn(width, height, EMPTY);
            for _ in 0..dice.within(1..=12) {
                let start = dice.boundary_biased(0..=width - 1);
                let length = dice.boundary_biased(1..=width - start);
                rows::place_obstacle(
                    &mut map.rows[dice.boundary_biased(0..=height - 1)],
                    start,
                    length,
                );
            }
            map
        }
    }
}
