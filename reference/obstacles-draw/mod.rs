//! From a list of obstacles to the map.
//!
//! Reading the list is half of this task, so both solutions start from its text.

mod generator;
pub mod loops;
mod parser;
mod reduce;
pub mod regex;

use std::fmt;

use super::obstacle_map::scaled::{self, SCALED_LIMIT};
use super::obstacle_map::{self, LIMIT, Obstacle};
use super::obstacles_list;
use super::shared::{Density, InputError, InputValue, SeededRng, Task, python_list};

/// Obstacles in the order given, and the line that Python prints for them.
pub struct List {
    obstacles: Vec<Obstacle>,
    line: String,
}

impl List {
    /// Formats the obstacles, in the order given.
    pub fn new(obstacles: Vec<Obstacle>) -> Self {
        let line = python_list(&obstacles);
        Self { obstacles, line }
    }
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.line)
    }
}

/// The reference of the `obstacles-draw` task.
pub struct ObstaclesDraw;

impl Task for ObstaclesDraw {
    const NAME: &'static str = "obstacles-draw";

    type Input = List;

    fn parse(lines: &[&str]) -> Result<List, InputError> {
        parser::parse(lines, LIMIT).map(List::new)
    }

    fn with_loops(list: &List) -> String {
        loops::draw(&list.line)
    }

    fn with_regex(list: &List) -> String {
        regex::draw(&list.line)
    }

    fn case(dice: &mut SeededRng, index: u64) -> List {
        List::new(generator::generate(dice, index))
    }

    fn parse_scaled(lines: &[&str]) -> Result<List, InputError> {
        parser::parse(lines, SCALED_LIMIT).map(List::new)
    }

    fn scaled_case(dice: &mut SeededRng, shape: Density, size: usize) -> Option<List> {
        let mut obstacles = obstacles_list::loops::obstacles(&scaled::map(dice, shape, size));
        dice.shuffle(&mut obstacles);
        Some(List::new(obstacles))
    }

    fn fields(list: &List) -> Vec<(&'static str, InputValue)> {
        vec![("ovire", obstacle_map::to_field(&list.obstacles))]
    }

    fn reductions(list: List) -> impl Iterator<Item = List> {
        reduce::simpler(list.obstacles).map(List::new)
    }
}
