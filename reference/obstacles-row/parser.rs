//! The input is a map that has only one row.

use super::super::obstacle_map;
use super::super::shared::{Grid, InputError, counted, input_error};

pub(crate) fn parse(lines: &[&str], limit: usize) -> Result<Grid, InputError> {
    let map = obstacle_map::parser::parse(&lines[..1], limit)?;
    if lines.len() > 1 {
        let found = counted(lines.len(), "row");
        return Err(input_error(
            2,
            format!("found {found} where only one is allowed"),
        ));
    }
    Ok(map)
}
