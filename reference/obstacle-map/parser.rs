//! A map is 1 to 99 rows of `#` and `.`, all of one width from 1 to 99.

use super::super::shared::{Grid, InputError, broken, check_cells, counted};
use super::LIMIT;

pub fn parse(lines: &[&str]) -> Result<Grid, InputError> {
    for (line, row) in (1..).zip(lines) {
        if line > LIMIT {
            let rule = format!("found {} rows where at most {LIMIT} fit", lines.len());
            return Err(broken(line, rule));
        }
        check_cells(line, row, "#.")?;
        let found = || counted(row.len(), "cell");
        if !(1..=LIMIT).contains(&row.len()) {
            let rule = format!("found {} where a row has 1 to {LIMIT}", found());
            return Err(broken(line, rule));
        }
        if row.len() != lines[0].len() {
            let first = counted(lines[0].len(), "cell");
            let rule = format!("found {} where the first row has {first}", found());
            return Err(broken(line, rule));
        }
    }
    Ok(Grid::from_rows(lines))
}
