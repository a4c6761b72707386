//! Inputs past the tasks' limits.

use super::super::{ALL, Approach, Density};
use super::reference;

#[test]
fn a_scaled_input_is_solved_and_has_values_but_is_valid_only_within_the_limits() {
    for task in ALL {
        let grows = task.task().starts_with("obstacles-");
        assert_eq!(task.scaled(Density::Sparse, 4, 0).is_some(), grows);
        for shape in [Density::Crowded, Density::Sparse] {
            for (size, is_valid) in [(4, true), (64, true), (1 << 15, false)] {
                let Some(input) = task.scaled(shape, size, 0) else {
                    continue;
                };
                assert_eq!(task.normalize(&input).is_ok(), is_valid, "{}", task.task());
                let answer = task.solve(&input, Approach::Loops).unwrap();
                assert_eq!(answer, task.solve(&input, Approach::Regex).unwrap());
                assert!(!task.values(&input).unwrap().is_empty());
            }
        }
    }
}

#[test]
fn a_size_is_a_count_of_cells_and_a_shape_is_how_many_are_blocked() {
    for task in ["obstacles-row", "obstacles-list"].map(reference) {
        for (shape, blocked) in [
            (Density::Crowded, 16_000..17_000),
            (Density::Sparse, 15..60),
        ] {
            let input = task.scaled(shape, 1 << 15, 7).unwrap();
            assert_eq!(input.matches(['#', '.']).count(), 1 << 15);
            assert!(blocked.contains(&input.matches('#').count()), "{shape:?}");
        }
    }
}
