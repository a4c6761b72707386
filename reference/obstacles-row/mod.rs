//! Obstacles in a row: where does each run of `#` begin and end?

mod generator;
pub mod loops;
mod parser;
pub mod regex;

use super::obstacle_map::{LIMIT, rows, scaled};
use super::shared::{
    Density, Grid, InputError, InputValue, Pair, SeededRng, Task, python_list, simpler_grids,
};

/// The reference of the `obstacles-row` task.
pub struct ObstaclesRow;

impl Task for ObstaclesRow {
    const NAME: &'static str = "obstacles-row";
    const EXHAUSTIVE_LEN: u64 = rows::count_up_to(14);

    /// A map of one row.
    type Input = Grid;

    fn parse(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines, LIMIT)
    }

    fn with_loops(map: &Grid) -> String {
        printed(loops::obstacles(&map.rows[0]))
    }

    fn with_regex(map: &Grid) -> String {
        printed(regex::obstacles(&map.rows[0]))
    }

    fn case(dice: &mut SeededRng, index: u64) -> Grid {
        Grid::from_rows(&[&generator::generate(dice, index)])
    }

    fn parse_scaled(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines, usize::MAX)
    }

    fn scaled_case(dice: &mut SeededRng, shape: Density, size: usize) -> Option<Grid> {
        Some(scaled::row(dice, shape, size))
    }

    fn fields(map: &Grid) -> Vec<(&'static str, InputValue)> {
        vec![("ovire", InputValue::Text(map.rows[0].clone()))]
    }

    fn reductions(map: Grid) -> impl Iterator<Item = Grid> {
        simpler_grids(map, |_| ())
    }

    fn exhaustive_case(index: u64) -> Option<Grid> {
        Some(Grid::from_rows(&[&rows::nth(index)]))
    }
}

fn printed(obstacles: Vec<(usize, usize)>) -> String {
    python_list(obstacles.into_iter().map(|(x0, x1)| Pair(x0, x1)))
}
