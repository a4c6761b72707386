//! Wrong ways to choose a position, each of which often agrees with counting holes.
//!
//! The generator looks for screens on which they disagree with it.

use super::loops::{fall, gaps, holes};
use super::screen::Shape;

/// What a position costs by some measure: a program that uses it picks the cheapest.
type Cost = fn(&Shape, usize) -> usize;

pub(crate) const WRONG_HEURISTICS: &[Cost] = &[
    // The piece lands lowest.
    |shape, left| shape.rows - fall(shape, left),
    // The fewest cells are covered before the fall.
    |shape, left| gaps(shape, left).sum(),
    // The fewest columns have a hole.
    |shape, left| {
        holes_by_column(shape, left)
            .filter(|&size| size > 0)
            .count()
    },
    // The largest hollow is smallest.
    |shape, left| holes_by_column(shape, left).max().unwrap_or(0),
    // Large hollows count for more.
    |shape, left| holes_by_column(shape, left).map(|size| size * size).sum(),
    // Holes are counted only a few cells deep.
    |shape, left| holes_by_column(shape, left).map(|size| size.min(3)).sum(),
    // The outlines step up and down most alike.
    |shape, left| {
        let steps = gaps(shape, left).zip(gaps(shape, left).skip(1));
        steps.map(|(a, b)| a.abs_diff(b)).sum()
    },
    // The first or the last column is forgotten.
    |shape, left| holes_by_column(shape, left).skip(1).sum(),
    |shape, left| {
        holes_by_column(shape, left)
            .take(shape.piece.len() - 1)
            .sum()
    },
    // Every empty cell lower than the top of the piece counts, covered or not.
    |shape, left| {
        let top = shape.rows - fall(shape, left);
        shape
            .floor
            .iter()
            .map(|&height| top.saturating_sub(height))
            .sum()
    },
    // Counts are compared as text, so by their first digit.
    |shape, left| match holes(shape, left) {
        count @ 0..10 => count * 10,
        count => count,
    },
];

/// The holes under each column of the piece.
fn holes_by_column(shape: &Shape, left: usize) -> impl Iterator<Item = usize> {
    let fall = fall(shape, left);
    gaps(shape, left).map(move |gap| gap - fall)
}
