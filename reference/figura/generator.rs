//! Generates screens.
//!
//! Each kind of case fixes one property, such as the size or the best position, and draws the rest at random until
//! the screen is valid and has that property. A thousand cases hold every size in both scoring groups, and every best
//! position of every width of piece on every width of screen.

use std::ops::RangeInclusive;

use super::super::shared::{CaseKind, SeededRng, Turn, scheduled};
use super::loops::{best_positions, fall, holes};
use super::outlines::{Frame, fitted, fitting_only_at, random_shape, spiked};
use super::screen::{LARGEST, SMALLEST, Shape};
use super::wrong_heuristics::WRONG_HEURISTICS;

const SIZES: usize = LARGEST - SMALLEST + 1;

/// With three rows the floor is flat, and a piece that can slide would tie with itself.
const ROWS_TO_SLIDE: RangeInclusive<usize> = SMALLEST + 1..=LARGEST;

const CASE_KINDS: &[CaseKind<Shape>] = &[
    (3, every_size_at_full_width),
    (2, extreme),
    (2, every_size),
    (4, every_best_position),
    (1, longest_slide),
    (1, already_in_place),
    (2, near_tie),
    (1, many_holes),
    (1, every_fall),
    (2, misleading),
    (1, largest),
];

pub(crate) fn generate(dice: &mut SeededRng, index: u64) -> Shape {
    scheduled(CASE_KINDS, dice, index)
}

/// Draws random shapes until one is valid and `wanted(shape, its best position)` is true.
fn search(
    dice: &mut SeededRng,
    roll: impl Fn(&mut SeededRng) -> Shape,
    wanted: impl Fn(&Shape, usize) -> bool,
) -> Option<Shape> {
    const TRIES: usize = 500;
    let is_wanted = |shape: &Shape| matches!(best_positions(shape)[..], [at] if wanted(shape, at));
    (0..TRIES).map(|_| roll(dice)).find(is_wanted)
}

/// A shape whose best position is `best`.
fn with_best_position(dice: &mut SeededRng, frame: Frame, best: usize) -> Shape {
    let roll = |dice: &mut SeededRng| match dice.below(8) {
        0 => fitted(dice, frame, best),
        _ => random_shape(dice, frame),
    };
    search(dice, roll, |_, at| at == best).unwrap_or_else(|| fitting_only_at(dice, frame, best))
}

/// Any valid shape in this frame.
fn any_valid_shape(dice: &mut SeededRng, frame: Frame) -> Shape {
    let best = dice.boundary_biased(0..=frame.slack());
    with_best_position(dice, frame, best)
}

/// A frame of at least that many rows and columns, in which the piece can slide.
fn frame_with_slack(dice: &mut SeededRng, least: usize) -> Frame {
    let (rows, columns) = (dice.within(least..=LARGEST), dice.within(least..=LARGEST));
    Frame::new(rows, columns, dice.within(2..=columns - 1))
}

fn every_size_at_full_width(dice: &mut SeededRng, turn: Turn) -> Shape {
    let [rows, columns] = turn.sweep_all([SIZES, SIZES]).map(|n| SMALLEST + n);
    random_shape(dice, Frame::new(rows, columns, columns))
}

fn every_size(dice: &mut SeededRng, turn: Turn) -> Shape {
    let [rows, columns] = turn.sweep_all([SIZES - 1, SIZES]);
    let (rows, columns) = (ROWS_TO_SLIDE.start() + rows, SMALLEST + columns);
    let frame = Frame::new(rows, columns, dice.boundary_biased(2..=columns - 1));
    any_valid_shape(dice, frame)
}

/// The extremes of the limits: each size at its minimum or maximum, with the deepest piece, the highest floor, the
/// longest fall or the most holes.
fn extreme(dice: &mut SeededRng, turn: Turn) -> Shape {
    let full_width = |rows, piece: &[usize], floor: &[usize]| Shape {
        rows,
        start: 0,
        piece: piece.to_vec(),
        floor: floor.to_vec(),
    };
    let tallest = LARGEST - 2;
    let columns =
        [LARGEST, SMALLEST, dice.within(4..=LARGEST - 1)][turn.completed_cycles(10).cycle(3)];
    let (flat, mut spike) = (vec![1; columns], vec![1; columns]);
    spike[dice.boundary_biased(0..=columns - 1)] = tallest;
    let block = vec![tallest; columns];
    let sliding = Frame::new(LARGEST, columns, dice.boundary_biased(2..=columns - 1));
    let best = dice.boundary_biased(0..=sliding.slack());
    match turn.cycle(10) {
        0 => full_width(SMALLEST, &flat, &flat),
        1 => full_width(LARGEST, &flat, &flat),
        2 => full_width(LARGEST, &spike, &flat),
        3 => full_width(LARGEST, &flat, &spike),
        4 => full_width(LARGEST, &block, &flat),
        5 => full_width(LARGEST, &flat, &block),
        6 => with_best_position(dice, sliding.split(tallest - 1, 2), best),
        7 => with_best_position(dice, sliding.split(1, tallest), best),
        8 => with_best_position(dice, sliding.split(1, 2), best),
        _ => with_best_position(dice, Frame::new(4, columns, sliding.width), best),
    }
}

/// Every width of screen and of piece, with every best position and every start.
fn every_best_position(dice: &mut SeededRng, turn: Turn) -> Shape {
    let choices: Vec<_> = (SMALLEST..=LARGEST)
        .flat_map(|columns| places(columns).map(move |place| (columns, place)))
        .collect();
    let (columns, (width, best)) = turn.among(&choices);
    let frame = Frame::new(dice.within(5..=LARGEST), columns, width);
    let positions = frame.slack() + 1;
    let start = (best + width + turn.completed_cycles(choices.len()).sweep(positions)) % positions;
    let shape = with_best_position(dice, frame, best);
    Shape { start, ..shape }
}

/// On the largest screen: every width of piece with every best position, and every way to share
/// the rows between piece and floor.
fn largest(dice: &mut SeededRng, turn: Turn) -> Shape {
    let places: Vec<_> = places(LARGEST).collect();
    let splits: Vec<_> = (1..LARGEST)
        .flat_map(|depth| (2..LARGEST - depth).map(move |height| (depth, height)))
        .collect();
    let ((width, best), (depth, height)) = (turn.among(&places), turn.among(&splits));
    with_best_position(
        dice,
        Frame::new(LARGEST, LARGEST, width).split(depth, height),
        best,
    )
}

/// Each width of a piece that can slide, with each of its positions.
fn places(columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (2..columns).flat_map(move |width| (0..=columns - width).map(move |at| (width, at)))
}

/// From one wall to the other: every distance, both ways, and the longest first. Each slide ends
/// once in the longest fall, once with the deepest piece, and once in the shortest fall.
fn longest_slide(dice: &mut SeededRng, turn: Turn) -> Shape {
    let distance = LARGEST - 2 - turn.completed_cycles(2 * 3).cycle(LARGEST - 2);
    let (start, best) = [(0, distance), (distance, 0)][turn.cycle(2)];
    let largest = Frame::new(LARGEST, LARGEST, LARGEST - distance);
    let shape = match turn.completed_cycles(2).cycle(3) {
        0 => fitting_only_at(dice, largest.split(1, 2), best),
        1 => with_best_position(dice, largest.split(LARGEST - 3, 2), best),
        _ => {
            let width = dice.within(2..=largest.width);
            let frame = Frame::new(dice.within(ROWS_TO_SLIDE), width + distance, width);
            let is_short = |shape: &Shape, at| at == best && fall(shape, at) == 1;
            search(dice, |dice| random_shape(dice, frame), is_short)
                .unwrap_or_else(|| with_best_position(dice, frame, best))
        }
    };
    Shape { start, ..shape }
}

/// Every length of fall, the longest first, in both scoring groups.
fn every_fall(dice: &mut SeededRng, turn: Turn) -> Shape {
    let length = LARGEST - 2 - turn.completed_cycles(2).cycle(LARGEST - 2);
    let (rows, columns) = (
        dice.within((length + 2).max(4)..=LARGEST),
        dice.within(3..=7),
    );
    let frame = Frame::new(rows, columns, [2, columns][turn.cycle(2)]);
    let falls_that_far = |shape: &Shape, best| fall(shape, best) == length;
    search(dice, |dice| random_shape(dice, frame), falls_that_far)
        .unwrap_or_else(|| any_valid_shape(dice, frame))
}

/// The piece could slide, but should not: at the left wall, at the right one, and between them.
fn already_in_place(dice: &mut SeededRng, turn: Turn) -> Shape {
    let frame = frame_with_slack(dice, 5);
    let start = [0, frame.slack(), frame.slack().div_ceil(2)][turn.cycle(3)];
    let shape = with_best_position(dice, frame, start);
    Shape { start, ..shape }
}

/// The runner-up, on the left or on the right, leaves just one hole more.
fn near_tie(dice: &mut SeededRng, turn: Turn) -> Shape {
    let (on_left, fewest) = (
        turn.cycle(2) == 0,
        [0, 1, 3, 9][turn.completed_cycles(2).cycle(4)],
    );
    let is_close = |shape: &Shape, best: usize| {
        let holes_at_best = holes(shape, best);
        let is_runner_up = |at| (at < best) == on_left && holes(shape, at) == holes_at_best + 1;
        holes_at_best >= fewest && shape.positions().any(is_runner_up)
    };
    search_any_frame(dice, is_close)
}

/// Even the best position leaves many holes, up to 55, which is the most that it can.
fn many_holes(dice: &mut SeededRng, turn: Turn) -> Shape {
    let (fewest, widths) = match turn.cycle(5) {
        0 => (55, 9..=9),
        1 => (40, 8..=9),
        2 => (30, 7..=8),
        3 => (20, 5..=7),
        _ => (10, 3..=5),
    };
    let frame = Frame::new(LARGEST, LARGEST, dice.within(widths));
    let at_left_wall = turn.completed_cycles(5).cycle(2) == 1;
    let has_many =
        |shape: &Shape, best| (best == 0) == at_left_wall && holes(shape, best) >= fewest;
    search(dice, |dice| spiked(dice, frame), has_many)
        .unwrap_or_else(|| any_valid_shape(dice, frame))
}

/// A tempting but wrong measure of a good fit prefers another position.
fn misleading(dice: &mut SeededRng, turn: Turn) -> Shape {
    let cost = WRONG_HEURISTICS[turn.cycle(WRONG_HEURISTICS.len())];
    search_any_frame(dice, |shape, best| {
        let cost_at_best = cost(shape, best);
        shape.positions().any(|at| cost(shape, at) < cost_at_best)
    })
}

fn search_any_frame(dice: &mut SeededRng, wanted: impl Fn(&Shape, usize) -> bool) -> Shape {
    let roll = |dice: &mut SeededRng| {
        let frame = frame_with_slack(dice, 6);
        random_shape(dice, frame)
    };
    search(dice, roll, wanted).unwrap_or_else(|| {
        let frame = frame_with_slack(dice, 6);
        any_valid_shape(dice, frame)
    })
}
