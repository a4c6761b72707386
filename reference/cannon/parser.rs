//! The input is ten rows of nine points, and then `(x, y)`, where a cannon must stand.

use super::super::shared::{Grid, InputError, check_cells, counted, input_error, number, quoted};
use super::position::{HEIGHT, Point, Position, WIDTH};

const POINTS: &str = ".ACEGHRSaceghrs";

pub(crate) fn parse(lines: &[&str]) -> Result<Position, InputError> {
    let row_count = lines.iter().take_while(|line| !is_point(line)).count();
    for (line, row) in (1..=HEIGHT).zip(&lines[..row_count]) {
        check_row(line, row)?;
    }
    let has_extra_row = row_count > HEIGHT && check_row(HEIGHT + 1, lines[HEIGHT]).is_ok();
    if row_count < HEIGHT || has_extra_row {
        let rule = format!("found {} where ten are needed", counted(row_count, "row"));
        return Err(input_error(row_count.min(HEIGHT) + 1, rule));
    }

    let line = HEIGHT + 1;
    let Some(text) = lines.get(HEIGHT) else {
        return Err(input_error(line, "the cannon's point (x, y) is missing"));
    };
    let (board, cannon) = (Grid::from_rows(&lines[..HEIGHT]), point(line, text)?);
    let position = Position { board, cannon };
    let piece = position.at(cannon);
    if !matches!(piece, 'C' | 'c') {
        let rule = format!("found {piece:?} at {cannon:?} where a cannon, 'C' or 'c', is needed");
        return Err(input_error(line, rule));
    }
    if lines.len() > line {
        return Err(input_error(
            line + 1,
            "nothing may follow the cannon's point",
        ));
    }
    Ok(position)
}

fn is_point(line: &str) -> bool {
    line.trim_start().starts_with('(')
}

fn check_row(line: usize, row: &str) -> Result<(), InputError> {
    check_cells(line, row, POINTS)?;
    if row.len() != WIDTH {
        let found = counted(row.len(), "point");
        return Err(input_error(
            line,
            format!("found {found} where nine are needed"),
        ));
    }
    Ok(())
}

fn point(line: usize, text: &str) -> Result<Point, InputError> {
    let inside = (text.trim_start().strip_prefix('(')).and_then(|rest| rest.strip_suffix(')'));
    let Some((x, y)) = inside.and_then(|inside| inside.split_once(',')) else {
        let found = quoted(text);
        let rule = format!("found {found} where the cannon's point (x, y) is needed");
        return Err(input_error(line, rule));
    };
    let x = number(line, "x", x, 0..=WIDTH - 1)?;
    Ok((x, number(line, "y", y, 0..=HEIGHT - 1)?))
}
