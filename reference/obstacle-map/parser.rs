//! A map is rows of `#` and `.`, all of one width. `limit` is the largest width and height.

use super::super::shared::{Grid, InputError, check_cells, counted, input_error};

pub(crate) fn parse(lines: &[&str], limit: usize) -> Result<Grid, InputError> {
    for (line, row) in (1..).zip(lines) {
        if line > limit {
            let rule = format!("found {} rows where at most {limit} fit", lines.len());
            return Err(input_error(line, rule));
        }
        check_cells(line, row, "#.")?;
        let found = || counted(row.len(), "cell");
        if !(1..=limit).contains(&row.len()) {
            let rule = format!("found {} where a row has 1 to {limit}", found());
            return Err(input_error(line, rule));
        }
        if row.len() != lines[0].len() {
            let first = counted(lines[0].len(), "cell");
            let rule = format!("found {} where the first row has {first}", found());
            return Err(input_error(line, rule));
        }
    }
    Ok(Grid::from_rows(lines))
}
