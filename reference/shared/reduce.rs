//! Helpers that propose simpler versions of a failing input.
//!
//! The judge takes the first proposal that still fails and starts again, so every way to drop a half comes before any
//! way to drop a quarter.

use std::iter;
use std::ops::Range;

use super::Grid;

/// 2, 4, 8, ... until that many parts of `len` things hold one thing each.
pub(crate) fn divisions(len: usize) -> impl Iterator<Item = usize> {
    (1..=len.next_power_of_two().ilog2()).map(|power| 1 << power)
}

/// `0..len` cut into at most `parts` stretches. None of them is empty, and none is the whole.
pub(crate) fn cuts(len: usize, parts: usize) -> impl Iterator<Item = Range<usize>> {
    (0..parts)
        .map(move |part| part * len / parts..(part + 1) * len / parts)
        .filter(move |cut| !cut.is_empty() && cut.len() < len)
}

enum Edit {
    DropRows(Range<usize>),
    DropColumns(Range<usize>),
    Clear(Range<usize>, Range<usize>),
}

/// Grids with fewer cells, or as many cells and fewer of them filled, even after `repair`.
pub(crate) fn simpler_grids(grid: Grid, repair: fn(&mut Grid)) -> impl Iterator<Item = Grid> {
    let (width, height) = (grid.width(), grid.height());
    let bands = divisions(width.max(height)).flat_map(move |parts| {
        let (rows, columns) = (|| cuts(height, parts), || cuts(width, parts));
        (rows().map(Edit::DropRows))
            .chain(columns().map(Edit::DropColumns))
            .chain(rows().map(move |rows| Edit::Clear(0..width, rows)))
            .chain(columns().map(move |columns| Edit::Clear(columns, 0..height)))
    });
    let filled: Vec<_> = (0..height)
        .flat_map(|y| (0..width).map(move |x| (x, y)))
        .filter(|&(x, y)| grid.is_filled(x, y))
        .collect();
    let size = (width * height, filled.len());
    let cells = (filled.into_iter()).map(|(x, y)| Edit::Clear(x..x + 1, y..y + 1));
    iter::once(Edit::Clear(0..width, 0..height))
        .chain(bands)
        .chain(cells)
        .filter_map(move |edit| {
            let mut simpler = edited(grid.clone(), edit);
            repair(&mut simpler);
            let area = simpler.width() * simpler.height();
            ((area, simpler.filled_count()) < size).then_some(simpler)
        })
}

fn edited(mut grid: Grid, edit: Edit) -> Grid {
    match edit {
        Edit::DropRows(rows) => drop(grid.rows.drain(rows)),
        Edit::DropColumns(columns) => {
            for row in &mut grid.rows {
                row.replace_range(columns.clone(), "");
            }
        }
        Edit::Clear(columns, rows) => {
            for row in &mut grid.rows[rows] {
                row.replace_range(columns.clone(), &".".repeat(columns.len()));
            }
        }
    }
    grid
}
