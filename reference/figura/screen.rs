//! The task's types: the screen as cells, and the same screen as the lengths of its columns.

use std::fmt;
use std::ops::Range;

use super::super::shared::Grid;

/// The least and the most rows, and the same for columns.
pub(crate) const SMALLEST: usize = 3;
pub(crate) const LARGEST: usize = 10;

pub struct Screen(pub Grid);

/// Neither the piece nor the floor has a gap in any column, so a length describes each column.
pub(crate) struct Shape {
    pub rows: usize,
    /// The leftmost column of the piece before it slides.
    pub start: usize,
    /// How far down each column of the piece hangs.
    pub piece: Vec<usize>,
    /// How high the floor stands in each column of the screen.
    pub floor: Vec<usize>,
}

impl Screen {
    pub(crate) fn shape(&self) -> Shape {
        let Self(grid) = self;
        let (rows, columns) = (grid.height(), 0..grid.width());
        let hanging = |x| (0..rows).take_while(|&y| grid.is_filled(x, y)).count();
        let standing = |x| {
            (0..rows)
                .rev()
                .take_while(|&y| grid.is_filled(x, y))
                .count()
        };
        Shape {
            rows,
            start: columns.clone().take_while(|&x| hanging(x) == 0).count(),
            piece: columns.clone().map(hanging).filter(|&n| n > 0).collect(),
            floor: columns.map(standing).collect(),
        }
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}\n{}", self.0.height(), self.0.width(), self.0)
    }
}

impl Shape {
    /// The columns where the piece's left side can be.
    pub(crate) fn positions(&self) -> Range<usize> {
        0..self.floor.len() - self.piece.len() + 1
    }

    pub(crate) fn screen(&self) -> Screen {
        Screen(self.drawn(self.start, 0))
    }

    /// The floor, and the piece with its top left cell in column `left` of row `top`.
    pub(crate) fn drawn(&self, left: usize, top: usize) -> Grid {
        Grid::drawn(self.floor.len(), self.rows, |x, y| {
            let depth = x.checked_sub(left).and_then(|x| self.piece.get(x));
            let in_piece = depth.is_some_and(|depth| (top..top + depth).contains(&y));
            in_piece || y >= self.rows - self.floor[x]
        })
    }
}
