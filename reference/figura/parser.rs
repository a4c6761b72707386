//! The input is `R S` and a screen: a piece at the top, an empty row, and a floor.
//!
//! The first empty row tells the two apart. Above it every `#` must hang from another, and below it
//! every `#` must stand on another. Last comes the promise that one position is the best.

use super::super::shared::{
    Grid, InputError, check_cells, counted, in_words, input_error, number, quoted,
};
use super::loops;
use super::screen::{LARGEST, SMALLEST, Screen};

pub(crate) fn parse(lines: &[&str]) -> Result<Screen, InputError> {
    let grid = cells(lines)?;
    let Some(empty_row) = grid.rows.iter().position(|row| !row.contains('#')) else {
        let rule = "a wholly empty row must lie between the piece and the floor";
        return Err(input_error(lines.len(), rule));
    };
    check_piece(&grid, empty_row)?;
    check_floor(&grid, empty_row)?;
    let screen = Screen(grid);
    if let [first, second, ..] = loops::best_positions(&screen.shape())[..] {
        let (first, second) = (first + 1, second + 1);
        let rule = format!(
            "exactly one position must leave the fewest holes, \
             but the piece leaves as few from column {first} as from column {second}"
        );
        return Err(input_error(line_of(0), rule));
    }
    Ok(screen)
}

fn line_of(y: usize) -> usize {
    y + 2
}

fn cells(lines: &[&str]) -> Result<Grid, InputError> {
    let mut words = lines[0].split_whitespace();
    let [Some(height), Some(width), None] = [(); 3].map(|()| words.next()) else {
        let found = quoted(lines[0]);
        return Err(input_error(
            1,
            format!("found {found} where the size, R S, is needed"),
        ));
    };
    let height = number(1, "R", height, SMALLEST..=LARGEST)?;
    let width = number(1, "S", width, SMALLEST..=LARGEST)?;
    let miscount = |line, found, noun, needed| {
        let (found, needed) = (counted(found, noun), in_words(needed));
        input_error(line, format!("found {found} where {needed} are needed"))
    };
    let rows = &lines[1..];
    for (y, row) in rows.iter().enumerate().take(height) {
        check_cells(line_of(y), row, "#.")?;
        if row.len() != width {
            return Err(miscount(line_of(y), row.len(), "cell", width));
        }
    }
    if rows.len() != height {
        let line = line_of(rows.len().min(height));
        return Err(miscount(line, rows.len(), "row", height));
    }
    Ok(Grid::from_rows(rows))
}

fn check_piece(grid: &Grid, empty_row: usize) -> Result<(), InputError> {
    let top = grid.rows[0].trim_matches(Grid::EMPTY);
    if top.len() < 2 || top.contains(Grid::EMPTY) {
        let rule = "the piece must hang from the first row in two or more adjacent columns";
        return Err(input_error(line_of(0), rule));
    }
    let rule = "is above the empty row, so it must hang from the top with no gap";
    (1..empty_row).try_for_each(|y| check_held(grid, y, y - 1, rule))
}

fn check_floor(grid: &Grid, empty_row: usize) -> Result<(), InputError> {
    let bottom = grid.height() - 1;
    if grid.rows[bottom].contains(Grid::EMPTY) {
        return Err(input_error(line_of(bottom), "the bottom row must be full"));
    }
    let rule = "is below the empty row, so it must stand on the bottom with no gap";
    (empty_row..bottom).try_for_each(|y| check_held(grid, y, y + 1, rule))
}

/// Checks that every `#` in row `y` has one next to it in row `holder`.
fn check_held(grid: &Grid, y: usize, holder: usize, rule: &str) -> Result<(), InputError> {
    match (0..grid.width()).find(|&x| grid.is_filled(x, y) && !grid.is_filled(x, holder)) {
        Some(x) => Err(input_error(
            line_of(y),
            format!("the '#' in column {} {rule}", x + 1),
        )),
        None => Ok(()),
    }
}
