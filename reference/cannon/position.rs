//! The task's types: a board, its pieces, and the cannon that is to move.

use std::fmt;

use super::super::shared::{Grid, Pair};

pub(crate) const WIDTH: usize = 9;
pub(crate) const HEIGHT: usize = 10;

/// Column and row, from 0.
pub(crate) type Point = (usize, usize);

/// A step along the row and a step along the column.
pub(crate) type Direction = (isize, isize);

/// Left, right, up, down.
pub(crate) const DIRECTIONS: [Direction; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub(crate) const RED: [char; 7] = ['A', 'C', 'E', 'G', 'H', 'R', 'S'];
pub(crate) const BLACK: [char; 7] = ['a', 'c', 'e', 'g', 'h', 'r', 's'];

#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    pub(crate) board: Grid,
    pub(crate) cannon: Point,
}

impl Position {
    /// A cannon on an otherwise empty board.
    pub(crate) fn alone(cannon: Point, red: bool) -> Self {
        let mut board = Grid::drawn(WIDTH, HEIGHT, |_, _| false);
        board.set(cannon.0, cannon.1, if red { 'C' } else { 'c' });
        Self { board, cannon }
    }

    pub(crate) fn at(&self, (x, y): Point) -> char {
        self.board.at(x, y)
    }

    pub(crate) fn put(&mut self, (x, y): Point, piece: char) {
        self.board.set(x, y, piece);
    }

    pub(crate) fn is_red(&self) -> bool {
        self.at(self.cannon) == 'C'
    }

    pub(crate) fn friends(&self) -> [char; 7] {
        if self.is_red() { RED } else { BLACK }
    }

    pub(crate) fn enemies(&self) -> [char; 7] {
        if self.is_red() { BLACK } else { RED }
    }

    /// The points from the cannon to the edge of the board, nearest first.
    pub(crate) fn ray(&self, (dx, dy): Direction) -> Vec<Point> {
        let step = |&(x, y): &Point| {
            let (x, y) = (x.checked_add_signed(dx)?, y.checked_add_signed(dy)?);
            (x < WIDTH && y < HEIGHT).then_some((x, y))
        };
        std::iter::successors(step(&self.cannon), step).collect()
    }

    /// Every point but the cannon's, in reading order.
    pub(crate) fn others(&self) -> Vec<Point> {
        let points = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
        points.filter(|&point| point != self.cannon).collect()
    }

    /// The points in neither the cannon's row nor its column. Nothing on them matters.
    pub(crate) fn irrelevant_points(&self) -> Vec<Point> {
        let mut points = self.others();
        points.retain(|&(x, y)| x != self.cannon.0 && y != self.cannon.1);
        points
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}{}", self.board, Pair(self.cannon.0, self.cannon.1))
    }
}
