//! Maps of any size, for timing. A shape is equally full at every size, so that only the size changes.

use super::super::shared::{Density, Grid, SeededRng};

/// The largest width and height of a scaled map. A list of one obstacle can ask for all of it.
pub(crate) const SCALED_LIMIT: usize = 1 << 13;

pub(crate) fn row(dice: &mut SeededRng, shape: Density, cells: usize) -> Grid {
    filled(dice, shape, cells, 1)
}

/// A square, or two side by side.
pub(crate) fn map(dice: &mut SeededRng, shape: Density, cells: usize) -> Grid {
    let height = 1 << (cells.ilog2() / 2);
    filled(dice, shape, cells / height, height)
}

/// The last cell is blocked, so that the obstacles give the size of the map.
fn filled(dice: &mut SeededRng, shape: Density, width: usize, height: usize) -> Grid {
    let one_in = match shape {
        Density::Crowded => 2,
        Density::Sparse => 1000,
    };
    Grid::drawn(width, height, |x, y| {
        (x + 1, y + 1) == (width, height) || dice.below(one_in) == 0
    })
}
