//! Walk away from the cannon in each direction, counting the pieces passed.
//!
//! With none passed, an empty point is a move. With exactly one passed, the screen, an enemy is a
//! capture. Nothing else is a move.

use super::super::shared::Grid;
use super::position::{DIRECTIONS, Point, Position};

pub(crate) fn moves(position: &Position) -> Vec<Point> {
    let mut moves = Vec::new();
    for direction in DIRECTIONS {
        let mut passed = 0;
        for point in position.ray(direction) {
            let piece = position.at(point);
            if piece == Grid::EMPTY {
                if passed == 0 {
                    moves.push(point);
                }
            } else {
                if passed == 1 && position.enemies().contains(&piece) {
                    moves.push(point);
                }
                passed += 1;
            }
        }
    }
    let in_column = |x| x == position.cannon.0;
    moves.sort_by_key(|&(x, y)| (in_column(x), x, y));
    moves
}
