//! No obstacle spans two rows, so solve `obstacles-row` for each row and add the row's number.

use super::super::obstacle_map::Obstacle;
use super::super::obstacles_row;
use super::super::shared::Grid;

/// The obstacles of the map, in reading order.
pub fn obstacles(map: &Grid) -> Vec<Obstacle> {
    let mut found = Vec::new();
    for (y, row) in (1..).zip(&map.rows) {
        for (x0, x1) in obstacles_row::loops::obstacles(row) {
            found.push(Obstacle { x0, x1, y });
        }
    }
    found
}
