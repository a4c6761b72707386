//! Taking the first simpler input that still fails reaches a small one in few tries.

use super::{ALL, Approach, reference};

/// Reduces as the judge does, and returns the result with the number of inputs tried.
fn reduced(task: &str, mut input: String, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let (reference, mut tries) = (reference(task), 0);
    assert!(fails(&input));
    loop {
        let next = (reference.simpler(&input))
            .filter_map(|candidate| reference.normalize(&candidate).ok())
            .inspect(|_| tries += 1)
            .find(|candidate| fails(candidate));
        match next {
            Some(simpler) => input = simpler,
            None => return (input, tries),
        }
        assert!(tries <= 600, "{task} is still at\n{input}");
    }
}

fn largest_map() -> String {
    format!("{}#\n", "#.".repeat(49)).repeat(99)
}

#[test]
fn every_reduction_terminates() {
    for reference in ALL {
        for index in 0..60 {
            let (input, tries) = reduced(reference.task(), reference.generate(5, index), |_| true);
            assert!(
                input.len() < 120 && tries < 100,
                "{tries} tries for\n{input}"
            );
        }
    }
}

#[test]
fn the_largest_map_reduces_to_a_minimal_failure() {
    let (map, _) = reduced("obstacles-list", largest_map(), |map| map.contains("#.#"));
    assert_eq!(map, "#.#\n");
    let (map, _) = reduced("obstacles-both", largest_map(), |map| {
        map.find('\n') == Some(99)
    });
    assert_eq!(map, ".".repeat(98) + "#\n");
    let (map, _) = reduced("obstacles-list", largest_map(), |map| {
        map.lines().count() > 64
    });
    assert_eq!(map, ".\n".repeat(65));
}

#[test]
fn the_longest_list_reduces_to_a_minimal_failure() {
    let list = reference("obstacles-list").solve(&largest_map(), Approach::Loops);
    let has_two = |list: &str| list.matches('(').count() >= 2;
    let (list, _) = reduced("obstacles-draw", list.unwrap(), has_two);
    assert_eq!(list, "[(1, 1, 1), (3, 3, 1)]\n");
}

#[test]
fn a_full_board_reduces_to_one_capture() {
    let board = "rrrrrrrrr\n".repeat(9) + "rrrrCrrrr\n(4, 9)\n";
    let moves = |board: &str| reference("cannon").solve(board, Approach::Loops).unwrap();
    let captures =
        |board: &str| moves(board).contains("(2, 9)") && !moves(board).contains("(3, 9)");
    let (board, _) = reduced("cannon", board, captures);
    assert_eq!(board, ".........\n".repeat(9) + "..ssC....\n(4, 9)\n");
}
