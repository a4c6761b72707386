//! A rectangle of ASCII cells: a screen, a map or a board.

use std::fmt;

use super::InputValue;

/// `x` is the column and `y` the row, both from 0 at the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(crate) rows: Vec<String>,
}

impl Grid {
    pub(crate) const EMPTY: char = '.';
    pub(crate) const FILLED: char = '#';

    pub(crate) fn from_rows(rows: &[&str]) -> Self {
        let rows = rows.iter().map(|&row| row.to_owned()).collect();
        Self { rows }
    }

    /// Calls `cell(x, y)` in reading order.
    pub(crate) fn from_fn(
        width: usize,
        height: usize,
        mut cell: impl FnMut(usize, usize) -> char,
    ) -> Self {
        let row = |y| (0..width).map(|x| cell(x, y)).collect();
        let rows = (0..height).map(row).collect();
        Self { rows }
    }

    /// A grid of `#` where `filled(x, y)` holds, and `.` elsewhere.
    pub fn drawn(
        width: usize,
        height: usize,
        mut filled: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        Self::from_fn(width, height, |x, y| Self::cell(filled(x, y)))
    }

    pub(crate) fn cell(filled: bool) -> char {
        if filled { Self::FILLED } else { Self::EMPTY }
    }

    pub(crate) fn width(&self) -> usize {
        self.rows.first().map_or(0, String::len)
    }

    pub(crate) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn at(&self, x: usize, y: usize) -> char {
        char::from(self.rows[y].as_bytes()[x])
    }

    pub(crate) fn is_filled(&self, x: usize, y: usize) -> bool {
        self.at(x, y) != Self::EMPTY
    }

    pub(crate) fn set(&mut self, x: usize, y: usize, cell: char) {
        self.rows[y].replace_range(x..=x, cell.encode_utf8(&mut [0; 4]));
    }

    pub(crate) fn column(&self, x: usize) -> String {
        (0..self.height()).map(|y| self.at(x, y)).collect()
    }

    pub(crate) fn filled_count(&self) -> usize {
        let cells = self.rows.iter().flat_map(|row| row.chars());
        cells.filter(|&cell| cell != Self::EMPTY).count()
    }

    pub(crate) fn to_field(&self) -> InputValue {
        InputValue::List(self.rows.iter().cloned().map(InputValue::Text).collect())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
