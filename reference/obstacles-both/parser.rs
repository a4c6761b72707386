//! The input is a map whose obstacles reach its last row and its last column.

use super::super::obstacle_map::{self, reaches_last_column, reaches_last_row};
use super::super::shared::{Grid, InputError, input_error};

pub(crate) fn parse(lines: &[&str], limit: usize) -> Result<Grid, InputError> {
    let map = obstacle_map::parser::parse(lines, limit)?;
    if !reaches_last_row(&map) {
        return Err(input_error(map.height(), "the last row needs a '#'"));
    }
    if !reaches_last_column(&map) {
        let rule = "the last column needs a '#', but no row ends in one";
        return Err(input_error(map.height(), rule));
    }
    Ok(map)
}
