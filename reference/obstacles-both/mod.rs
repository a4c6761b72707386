//! There and back: a map's list of obstacles, and then the map drawn from that list.
//!
//! Each approach is its `obstacles-list` solution followed by its `obstacles-draw` solution. Copying
//! the input would print the same map, but converting back is what the homework is about.

mod parser;

use super::obstacle_map::{self, maps, reaches_last_column, reaches_last_row};
use super::shared::{Dice, Field, Grid, InputError, Task, python_list, simpler_grids};
use super::{obstacles_draw, obstacles_list};

pub struct ObstaclesBoth;

impl Task for ObstaclesBoth {
    const NAME: &'static str = "obstacles-both";

    type Input = Grid;

    fn parse(lines: &[&str]) -> Result<Grid, InputError> {
        parser::parse(lines)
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

    fn case(dice: &mut Dice, index: u64) -> Grid {
        maps::generate_tight(dice, index)
    }

    fn fields(map: &Grid) -> Vec<(&'static str, Field)> {
        let obstacles = obstacle_map::to_field(&obstacles_list::loops::obstacles(map));
        vec![("zemljevid", map.to_field()), ("ovire", obstacles)]
    }

    fn reductions(map: Grid) -> impl Iterator<Item = Grid> {
        simpler_grids(map, block_corner_if_needed)
    }
}

/// Most cuts leave the last row or column free, which would make the smaller map invalid.
fn block_corner_if_needed(map: &mut Grid) {
    if !(reaches_last_row(map) && reaches_last_column(map)) {
        map.set(map.width() - 1, map.height() - 1, Grid::FILLED);
    }
}
