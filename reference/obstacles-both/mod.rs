//! A round trip: print a map's list of obstacles, and then the map drawn from that list.
//!
//! Each approach is its `obstacles-list` solution followed by its `obstacles-draw` solution. Copying the input would
//! print the same map, but the point of the homework is to convert back.

mod parser;

use super::obstacle_map::scaled::{self, SCALED_LIMIT};
use super::obstacle_map::{self, LIMIT, maps, reaches_last_column, reaches_last_row};
use super::shared::{
    Density, Grid, InputError, InputValue, SeededRng, Task, python_list, simpler_grids,
};
use super::{obstacles_draw, obstacles_list};

/// The reference of the `obstacles-both` task.
pub struct ObstaclesBoth;

impl Task for ObstaclesBoth {
    const NAME: &'static str = "obstacles-both";

    type Input = Grid;

    fn parse(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines, LIMIT)
    }

    fn with_loops(map: &Grid) -> String {
        let list = python_list(obstacles_list::loops::obstacles(map));
        let map = obstacles_draw::loops::draw(&list);
        list + &map
    }

    fn with_regex(map: &Grid) -> String {
        let list = python_list(obstacles_list::regex::obstacles(map));
        let map = obstacles_draw::regex::draw(&list);
        list + &map
    }

    fn case(dice: &mut SeededRng, index: u64) -> Grid {
        maps::generate_tight(dice, index)
    }

    fn parse_scaled(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines, SCALED_LIMIT)
    }

    fn scaled_case(dice: &mut SeededRng, shape: Density, size: usize) -> Option<Grid> {
        Some(scaled::map(dice, shape, size))
    }

    fn fields(map: &Grid) -> Vec<(&'static str, InputValue)> {
        let obstacles = obstacle_map::to_field(&obstacles_list::loops::obstacles(&other_map(map)));
        vec![("zemljevid", map.to_field()), ("ovire", obstacles)]
    }

    fn other_output(map: &Grid) -> Option<String> {
        Some(python_list(obstacles_list::loops::obstacles(map)) + &other_map(map).to_string())
    }

    fn reductions(map: Grid) -> impl Iterator<Item = Grid> {
        simpler_grids(map, block_corner_if_needed)
    }
}

/// The map whose obstacles are passed as the value `ovire`. It is derived from `map`, so that a failure can be
/// repeated, and is about as large, so that a small failure stays small.
fn other_map(map: &Grid) -> Grid {
    let hash = blake3::hash(map.to_string().as_bytes());
    let seed = u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]));
    let mut dice = SeededRng::new(ObstaclesBoth::NAME, seed, 0);
    let mut near =
        |size: usize| dice.within(size.saturating_sub(2).max(1)..=LIMIT.clamp(size, size + 2));
    let (mut width, height) = (near(map.width()), near(map.height()));
    if (width, height) == (map.width(), map.height()) {
        width = if width > 1 { width - 1 } else { 2 };
    }
    let densities: Vec<usize> = (0..height)
        .map(|_| dice.pick(&[0, 10, 50, 50, 90]))
        .collect();
    let mut other = Grid::from_fn(width, height, |_, y| Grid::cell(dice.percent(densities[y])));
    block_corner_if_needed(&mut other);
    other
}

/// Most cuts leave the last row or column free, which would make the smaller map invalid.
fn block_corner_if_needed(map: &mut Grid) {
    if !(reaches_last_row(map) && reaches_last_column(map)) {
        map.set(map.width() - 1, map.height() - 1, Grid::FILLED);
    }
}
