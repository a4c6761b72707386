//! Every state of the cannon's row and of its column.
//!
//! A line's state says which of its other points are empty, friendly or hostile. For both colours,
//! the set has all 3^9 states of the column with the cannon at each of its ten places, and all 3^8
//! states of the row with the cannon at each of its nine. A board has a row as well as a column, so
//! the boards for the column states also cover each row state, about three times.

use super::super::shared::{Grid, SeededRng};
use super::position::{DIRECTIONS, HEIGHT, Position, WIDTH};

const COLUMN_STATES: u64 = 3_u64.pow(HEIGHT as u32 - 1);

pub(crate) const LEN: u64 = 2 * HEIGHT as u64 * COLUMN_STATES;

pub(crate) fn nth(index: u64) -> Position {
    let (red, number) = (index.is_multiple_of(2), index as usize / 2);
    let mut position = Position::alone((number % WIDTH, number % HEIGHT), red);
    // A state does not fix the letters of the pieces, so they vary too.
    let mut dice = SeededRng::new("cannon letters", 0, index);
    let [left, right, up, down] = DIRECTIONS.map(|direction| position.ray(direction));
    let (row, column) = ([left, right].concat(), [up, down].concat());
    for (line, mut state) in [(row, number / WIDTH), (column, number / HEIGHT)] {
        for point in line {
            let piece = match state % 3 {
                0 => Grid::EMPTY,
                1 => dice.pick(&position.friends()),
                _ => dice.pick(&position.enemies()),
            };
            position.put(point, piece);
            state /= 3;
        }
    }
    position
}
