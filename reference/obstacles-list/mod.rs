//! From a map to its list of obstacles.
//!
//! The input is any map, so the parser and the generator are those in `obstacle-map`.

pub mod loops;
pub mod regex;

use super::obstacle_map::scaled::{self, SCALED_LIMIT};
use super::obstacle_map::{LIMIT, maps, parser};
use super::shared::{
    Density, Grid, InputError, InputValue, SeededRng, Task, python_list, simpler_grids,
};

/// The reference of the `obstacles-list` task.
pub struct ObstaclesList;

impl Task for ObstaclesList {
    const NAME: &'static str = "obstacles-list";

    type Input = Grid;

    fn parse(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines, LIMIT)
    }

    fn with_loops(map: &Grid) -> String {
        python_list(loops::obstacles(map))
    }

    fn with_regex(map: &Grid) -> String {
        python_list(regex::obstacles(map))
    }

    fn case(dice: &mut SeededRng, index: u64) -> Grid {
        maps::generate(dice, index)
    }

    fn parse_scaled(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines, SCALED_LIMIT)
    }

    fn scaled_case(dice: &mut SeededRng, shape: Density, size: usize) -> Option<Grid> {
        Some(scaled::map(dice, shape, size))
    }

    fn fields(map: &Grid) -> Vec<(&'static str, InputValue)> {
        vec![("zemljevid", map.to_field())]
    }

    fn reductions(map: Grid) -> impl Iterator<Item = Grid> {
        simpler_grids(map, |_| ())
    }
}
