//! Random pieces and floors. A shape may have no single best position, and the generator then discards it.

use super::super::shared::SeededRng;
use super::screen::Shape;

/// The measurements of a screen, before its piece and floor have outlines.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    rows: usize,
    columns: usize,
    /// Of the piece.
    pub width: usize,
    /// The depth of the piece and the height of the floor, unless they are left to chance.
    split: Option<(usize, usize)>,
}

impl Frame {
    pub(crate) fn new(rows: usize, columns: usize, width: usize) -> Self {
        Self {
            rows,
            columns,
            width,
            split: None,
        }
    }

    pub(crate) fn split(self, depth: usize, height: usize) -> Self {
        let split = Some((depth, height));
        Self { split, ..self }
    }

    /// How far the piece can slide from one wall to the other.
    pub(crate) fn slack(self) -> usize {
        self.columns - self.width
    }

    /// Divides the rows between the piece and the floor. Usually only one row is left empty.
    fn depth_and_height(self, dice: &mut SeededRng) -> (usize, usize) {
        self.split.unwrap_or_else(|| {
            let lowest_floor = if self.slack() > 0 { 2 } else { 1 };
            let used = match dice.percent(60) {
                true => self.rows - 1,
                false => dice.within(lowest_floor + 1..=self.rows - 1),
            };
            let height = dice.within(lowest_floor..=used - 1);
            (used - height, height)
        })
    }

    fn shape(self, dice: &mut SeededRng, piece: Vec<usize>, floor: Vec<usize>) -> Shape {
        let (rows, start) = (self.rows, dice.boundary_biased(0..=self.slack()));
        Shape {
            rows,
            start,
            piece,
            floor,
        }
    }
}

/// The lengths of `count` columns, from 1 to `longest`, which at least one of them reaches.
fn outline(dice: &mut SeededRng, count: usize, longest: usize) -> Vec<usize> {
    let style = dice.below(8);
    let mut length = dice.within(1..=longest);
    let mut next = |dice: &mut SeededRng| {
        length = match style {
            0 => dice.pick(&[1, longest]),
            1 => (length + dice.below(3)).saturating_sub(1).clamp(1, longest),
            2 if dice.percent(70) => length,
            3 => dice.within(longest.div_ceil(2)..=longest),
            _ => dice.within(1..=longest),
        };
        length
    };
    let mut lengths: Vec<usize> = (0..count).map(|_| next(dice)).collect();
    if !lengths.contains(&longest) {
        lengths[dice.below(count)] = longest;
    }
    lengths
}

pub(crate) fn random_shape(dice: &mut SeededRng, frame: Frame) -> Shape {
    let (depth, height) = frame.depth_and_height(dice);
    let piece = outline(dice, frame.width, depth);
    let floor = outline(dice, frame.columns, height);
    frame.shape(dice, piece, floor)
}

/// The floor at `left` follows the piece's outline, as far as its height allows.
pub(crate) fn fitted(dice: &mut SeededRng, frame: Frame, left: usize) -> Shape {
    let mut shape = random_shape(dice, frame);
    let height = shape.floor.iter().copied().max().unwrap_or(1);
    for (floor, depth) in shape.floor[left..].iter_mut().zip(&shape.piece) {
        *floor = (height + 1).saturating_sub(*depth).max(1);
    }
    shape
}

/// A flat piece over a floor that is level only at `left`. It never ties.
pub(crate) fn fitting_only_at(dice: &mut SeededRng, frame: Frame, left: usize) -> Shape {
    let (depth, height) = frame.depth_and_height(dice);
    let right = left + frame.width - 1;
    let distance = |x: usize| left.saturating_sub(x) + x.saturating_sub(right);
    let floor = (0..frame.columns).map(|x| [1, height][distance(x) % 2]);
    frame.shape(dice, vec![depth; frame.width], floor.collect())
}

/// A spike on the piece, or spikes on the floor too close for the piece to pass between, keep
/// everything else far apart.
pub(crate) fn spiked(dice: &mut SeededRng, frame: Frame) -> Shape {
    let (mut piece, mut floor) = (vec![1; frame.width], vec![1; frame.columns]);
    floor[dice.boundary_biased(0..=frame.columns - 1)] = 2;
    if dice.coin_flip() {
        piece[dice.below(frame.width)] = frame.rows - 3;
    } else {
        for x in (dice.below(frame.width)..frame.columns).step_by(frame.width) {
            floor[x] = frame.rows - 2;
        }
    }
    for _ in 0..dice.below(3) {
        let x = dice.below(frame.columns);
        floor[x] = floor[x].max(2);
    }
    frame.shape(dice, piece, floor)
}
