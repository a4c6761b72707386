//! Figura: slide a hanging piece to where its fall leaves the fewest holes.

mod generator;
pub mod loops;
mod outlines;
mod parser;
pub mod regex;
mod screen;
mod wrong_heuristics;

use super::shared::{InputError, InputValue, SeededRng, Task, simpler_grids};
use screen::Screen;

/// The reference of the `figura` task.
pub struct Figura;

impl Task for Figura {
    const NAME: &'static str = "figura";

    type Input = Screen;

    fn parse(lines: &[&str]) -> Result<Screen, InputError> {
        parser::parse(lines)
    }

    fn with_loops(screen: &Screen) -> String {
        loops::after_best_fall(&screen.shape()).to_string()
    }

    fn with_regex(screen: &Screen) -> String {
        regex::after_best_fall(&screen.0.to_string())
    }

    fn case(dice: &mut SeededRng, index: u64) -> Screen {
        generator::generate(dice, index).screen()
    }

    fn fields(Screen(grid): &Screen) -> Vec<(&'static str, InputValue)> {
        vec![
            ("R", InputValue::Int(grid.height() as i64)),
            ("S", InputValue::Int(grid.width() as i64)),
            ("screen", grid.to_field()),
        ]
    }

    fn reductions(screen: Screen) -> impl Iterator<Item = Screen> {
        simpler_grids(screen.0, |_| ()).map(Screen)
    }

    fn scoring_group(screen: &Screen) -> Option<&'static str> {
        let has_one_position = screen.shape().positions().len() == 1;
        Some(if has_one_position {
            "full-width"
        } else {
            "narrower"
        })
    }
}
