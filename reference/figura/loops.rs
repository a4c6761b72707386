//! Nothing needs to be simulated: the lengths of the columns say how far the piece falls.
//!
//! Under each column of the piece is a gap down to the floor. The piece falls by the smallest gap,
//! and what is left of the others is the holes. Try every position and draw the best.

use super::super::shared::Grid;
use super::screen::Shape;

/// The empty cells under each column of the piece, once it has slid to `left`.
pub(crate) fn gaps(shape: &Shape, left: usize) -> impl Iterator<Item = usize> {
    let columns = shape.piece.iter().zip(&shape.floor[left..]);
    columns.map(|(depth, height)| shape.rows - depth - height)
}

pub(crate) fn fall(shape: &Shape, left: usize) -> usize {
    gaps(shape, left).min().unwrap_or(0)
}

pub(crate) fn holes(shape: &Shape, left: usize) -> usize {
    let fall = fall(shape, left);
    gaps(shape, left).map(|gap| gap - fall).sum()
}

/// The positions that leave the fewest holes. A valid input has exactly one.
pub(crate) fn best_positions(shape: &Shape) -> Vec<usize> {
    let (mut best, mut fewest) = (Vec::new(), usize::MAX);
    for left in shape.positions() {
        let holes = holes(shape, left);
        if holes < fewest {
            best.clear();
            fewest = holes;
        }
        if holes == fewest {
            best.push(left);
        }
    }
    best
}

pub(crate) fn after_best_fall(shape: &Shape) -> Grid {
    let left = best_positions(shape)[0];
    shape.drawn(left, fall(shape, left))
}
