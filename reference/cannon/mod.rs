//! Where can the cannon go?
//!
//! Any order of points is right. Both solutions give the row from left to right and then the column
//! from top to bottom, so their outputs can be compared as text.

mod exhaustive;
mod generator;
mod loops;
mod parser;
pub(crate) mod position;
mod ray_patterns;
mod reduce;
pub mod regex;

use super::shared::{InputError, InputValue, Pair, SeededRng, Task, python_list};
use position::{Point, Position};

/// The reference of the `cannon` task.
pub struct Cannon;

impl Task for Cannon {
    const NAME: &'static str = "cannon";
    const EXHAUSTIVE_LEN: u64 = exhaustive::LEN;

    type Input = Position;

    fn parse(lines: &[&str]) -> Result<Position, InputError> {
        parser::parse(lines)
    }

    fn with_loops(position: &Position) -> String {
        printed(loops::moves(position))
    }

    fn with_regex(position: &Position) -> String {
        printed(regex::moves(position))
    }

    fn case(dice: &mut SeededRng, index: u64) -> Position {
        generator::generate(dice, index)
    }

    fn fields(position: &Position) -> Vec<(&'static str, InputValue)> {
        let (x, y) = position.cannon;
        vec![
            ("board", position.board.to_field()),
            ("x", InputValue::Int(x as i64)),
            ("y", InputValue::Int(y as i64)),
        ]
    }

    fn reductions(position: Position) -> impl Iterator<Item = Position> {
        reduce::simpler(position)
    }

    fn exhaustive_case(index: u64) -> Option<Position> {
        Some(exhaustive::nth(index))
    }
}

fn printed(moves: Vec<Point>) -> String {
    python_list(moves.into_iter().map(|(x, y)| Pair(x, y)))
}
