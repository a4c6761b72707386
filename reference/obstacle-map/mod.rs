//! What the four obstacle tasks have in common: the map, its obstacles, and ways to make them.

pub(crate) mod maps;
pub(crate) mod parser;
pub(crate) mod rows;
pub(crate) mod scaled;

use std::fmt;

use super::shared::{Grid, InputValue};

/// The largest width and the largest height.
pub(crate) const LIMIT: usize = 99;

/// Columns `x0` to `x1` of row `y`. All count from 1, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Obstacle {
    pub(crate) x0: usize,
    pub(crate) x1: usize,
    pub(crate) y: usize,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x0, self.x1, self.y)
    }
}

pub(crate) fn to_field(obstacles: &[Obstacle]) -> InputValue {
    let triple = |&Obstacle { x0, x1, y }| [x0, x1, y].map(|n| InputValue::Int(n as i64)).to_vec();
    InputValue::List(
        obstacles
            .iter()
            .map(triple)
            .map(InputValue::Tuple)
            .collect(),
    )
}

pub(crate) fn reaches_last_row(map: &Grid) -> bool {
    (map.rows.last()).is_some_and(|row| row.contains(Grid::FILLED))
}

pub(crate) fn reaches_last_column(map: &Grid) -> bool {
    map.rows.iter().any(|row| row.ends_with(Grid::FILLED))
}
