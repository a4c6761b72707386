//! Generated positions.
//!
//! A random board seldom puts a given letter behind a given screen, so most boards are built ray by
//! ray. A thousand cases hold, for both colours, every pair of screen and target letters in every
//! direction and the cannon on every point; and a capture at every spacing in every direction.

use super::super::shared::{CaseKind, Grid, SeededRng, Turn, scheduled};
use super::position::{BLACK, DIRECTIONS, HEIGHT, Point, Position, RED, WIDTH};
use super::ray_patterns::RAY_PATTERNS;

const MOST_MOVES: usize = WIDTH - 1 + HEIGHT - 1;

const CASE_KINDS: &[CaseKind<Position>] = &[
    (4, extreme),
    (5, every_point),
    (10, every_pair_of_letters),
    (6, every_spacing),
];

pub(crate) fn generate(dice: &mut SeededRng, index: u64) -> Position {
    scheduled(CASE_KINDS, dice, index)
}

/// One of the fourteen pieces.
fn piece(number: usize) -> char {
    [RED, BLACK][number % 2][number / 2 % 7]
}

fn any_piece(dice: &mut SeededRng) -> char {
    piece(dice.below(14))
}

fn scatter(dice: &mut SeededRng, position: &mut Position, points: &[Point], percent_filled: usize) {
    for &point in points {
        if dice.percent(percent_filled) {
            position.put(point, any_piece(dice));
        }
    }
}

/// A cannon whose row and column are empty, among any number of pieces that do not matter.
fn with_irrelevant_pieces(dice: &mut SeededRng, cannon: Point, red: bool) -> Position {
    let mut position = Position::alone(cannon, red);
    let (points, percent_filled) = (position.irrelevant_points(), dice.pick(&[0, 5, 20, 50, 90]));
    scatter(dice, &mut position, &points, percent_filled);
    position
}

/// Puts a screen and a target at these places of a ray, and perhaps more pieces behind them.
fn place_capture(
    dice: &mut SeededRng,
    position: &mut Position,
    ray: &[Point],
    shot: [(usize, char); 2],
) {
    for (place, piece) in shot {
        position.put(ray[place], piece);
    }
    let (behind, percent_filled) = (shot[1].0 + 1, dice.pick(&[0, 50, 100]));
    scatter(dice, position, &ray[behind..], percent_filled);
}

/// Every point for both colours, on boards from nearly empty to nearly full. One board in ten is
/// given a count of moves, and these walk through every count.
fn every_point(dice: &mut SeededRng, turn: Turn) -> Position {
    let [colour, x, y] = turn.sweep_all([2, WIDTH, HEIGHT]);
    let mut position = Position::alone((x, y), colour == 0);
    let (points, percent_filled) = (position.others(), dice.pick(&[10, 20, 30, 40, 60, 80]));
    scatter(dice, &mut position, &points, percent_filled);
    if turn.cycle(10) == 9 {
        limit_moves(
            dice,
            &mut position,
            turn.completed_cycles(10).sweep(MOST_MOVES + 1),
        );
    }
    position
}

/// Fills the cannon's row and column with friendly pieces, leaving exactly this many moves.
fn limit_moves(dice: &mut SeededRng, position: &mut Position, mut moves: usize) {
    let mut rays = DIRECTIONS.map(|direction| position.ray(direction));
    dice.shuffle(&mut rays);
    for point in rays.concat() {
        let piece = if moves > 0 {
            Grid::EMPTY
        } else {
            dice.pick(&position.friends())
        };
        position.put(point, piece);
        moves = moves.saturating_sub(1);
    }
}

/// Each direction walks through all pairs of a screen and a target, from a start of its own.
fn every_pair_of_letters(dice: &mut SeededRng, turn: Turn) -> Position {
    let [colour, screen, target] = turn.sweep_all([2, 14, 14]);
    let cannon = (dice.within(2..=WIDTH - 3), dice.within(2..=HEIGHT - 3));
    let mut position = with_irrelevant_pieces(dice, cannon, colour == 0);
    for (side, direction) in DIRECTIONS.into_iter().enumerate() {
        let ray = position.ray(direction);
        let far = dice.within(1..=ray.len() - 1);
        // Offsets that depend on the screen mix the colours, so captures do not come in a pattern.
        let target = piece(target + side * 4 + (screen >> side));
        let shot = [(dice.below(far), piece(screen + side * 5)), (far, target)];
        place_capture(dice, &mut position, &ray, shot);
    }
    position
}

/// A capture along the row and one along the column, with every choice of three places for the
/// cannon, the screen and the target.
fn every_spacing(dice: &mut SeededRng, turn: Turn) -> Position {
    let spacings = [WIDTH, HEIGHT].map(|len| spacing(turn, len));
    let red = dice.coin_flip();
    let mut position = with_irrelevant_pieces(dice, (spacings[0][0], spacings[1][0]), red);
    for (axis, [cannon, screen, target]) in spacings.into_iter().enumerate() {
        let forward = usize::from(target > cannon);
        let ray = position.ray(DIRECTIONS[2 * axis + forward]);
        let shot = [
            (cannon.abs_diff(screen) - 1, any_piece(dice)),
            (cannon.abs_diff(target) - 1, dice.pick(&position.enemies())),
        ];
        place_capture(dice, &mut position, &ray, shot);
        let opposite = position.ray(DIRECTIONS[2 * axis + 1 - forward]);
        scatter(dice, &mut position, &opposite, 30);
    }
    position
}

/// Sweeps through the triples of places in a line of `len` that run one way or the other.
fn spacing(turn: Turn, len: usize) -> [usize; 3] {
    let [backward, number] = turn.sweep_all([2, len * (len - 1) * (len - 2) / 6]);
    let mut triples =
        (0..len).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
    let [a, b, c] = triples.nth(number).expect("there are that many triples");
    [[a, b, c], [c, b, a]][backward]
}

/// One of `RAY_PATTERNS`, placed in the middle and in the corners, for each colour in turn.
fn extreme(dice: &mut SeededRng, turn: Turn) -> Position {
    let (number, completed_cycles) = (
        turn.cycle(RAY_PATTERNS.len()),
        turn.completed_cycles(RAY_PATTERNS.len()),
    );
    let (right, bottom) = (WIDTH - 1, HEIGHT - 1);
    let middle = (dice.within(3..=right - 3), dice.within(3..=bottom - 3));
    let (first, last) = ((0, 0), (right, bottom));
    let places = [
        middle,
        first,
        last,
        middle,
        first,
        last,
        (right, 0),
        (0, bottom),
    ];
    let cannon = places[completed_cycles.cycle(places.len())];
    let red = (number + completed_cycles.cycle(2)).is_multiple_of(2);
    RAY_PATTERNS[number].apply(dice, Position::alone(cannon, red))
}
