//! Both solutions give the published answers, and agree on generated inputs.

use super::{ALL, Approach, Reference, published, reference};

/// Cannon's points may come in any order.
fn comparable(task: &str, output: &str) -> Vec<String> {
    if task != "cannon" {
        return vec![output.to_owned()];
    }
    let points = output.trim().trim_matches(['[', '(', ')', ']']);
    let mut points: Vec<_> = points.split("), (").map(str::to_owned).collect();
    points.sort();
    points
}

#[test]
fn both_approaches_give_the_published_answers() {
    for reference in ALL {
        let task = reference.task();
        for (input, answer) in published(task) {
            for approach in [Approach::Loops, Approach::Regex] {
                let output = reference.solve(&input, approach).unwrap();
                let (got, expected) = (comparable(task, &output), comparable(task, &answer));
                assert_eq!(got, expected, "{task} by {approach:?} on\n{input}");
            }
        }
    }
}

fn check_input(reference: &dyn Reference, input: &str) {
    let task = reference.task();
    let canonical = reference.normalize(input);
    assert_eq!(canonical.as_deref(), Ok(input), "{task} on\n{input}");
    let [loops, regex] = [Approach::Loops, Approach::Regex].map(|by| reference.solve(input, by));
    assert_eq!(loops, regex, "{task} on\n{input}");
}

fn check_generated(seed: u64, indices: impl Iterator<Item = u64> + Clone) {
    for &reference in ALL {
        for index in indices.clone() {
            check_input(reference, &reference.generate(seed, index));
        }
    }
}

#[test]
fn generated_inputs_are_valid_and_the_approaches_agree() {
    check_generated(1, 0..1000);
    check_generated(u64::MAX, u64::MAX - 50..=u64::MAX);
}

#[test]
#[ignore = "slow: cargo test --release -p golf-reference -- --ignored"]
fn the_approaches_agree_on_a_hundred_thousand_inputs_and_the_exhaustive_sets() {
    check_generated(2, 0..100_000);
    for &reference in ALL {
        for index in 0..reference.exhaustive_len() {
            check_input(reference, &reference.exhaustive(index).unwrap());
        }
    }
}

#[test]
fn a_sample_of_each_exhaustive_set_is_valid_and_the_approaches_agree() {
    for reference in ["obstacles-row", "cannon"].map(reference) {
        let len = reference.exhaustive_len();
        for index in (0..len).step_by(397).chain([len - 1]) {
            check_input(reference, &reference.exhaustive(index).unwrap());
        }
        assert_eq!(reference.exhaustive(len), None);
    }
}

#[test]
fn values_are_named_and_ordered_as_in_the_statements() {
    let names = |task| {
        let values = reference(task).values(&published(task)[0].0).unwrap();
        values.iter().map(|&(name, _)| name).collect::<Vec<_>>()
    };
    assert_eq!(names("figura"), ["R", "S", "screen"]);
    assert_eq!(names("cannon"), ["board", "x", "y"]);
    assert_eq!(names("obstacles-row"), ["ovire"]);
    assert_eq!(names("obstacles-list"), ["zemljevid"]);
    assert_eq!(names("obstacles-draw"), ["ovire"]);

    assert_eq!(names("obstacles-both"), ["zemljevid", "ovire"]);
}

#[test]
fn ovire_is_a_valid_map_that_gives_nothing_away() {
    let both = reference("obstacles-both");
    for input in (0..200).map(|index| both.generate(0, index)) {
        let answer = both.solve(&input, Approach::Loops).unwrap();
        let other = both.other_answer(&input).unwrap();
        let (list, drawn) = other.split_once('\n').unwrap();
        assert_eq!(answer.lines().next(), Some(list));
        assert_ne!(both.normalize(drawn).unwrap(), input);
        let list_of_drawn = reference("obstacles-list")
            .solve(drawn, Approach::Loops)
            .unwrap();
        let ovire = reference("obstacles-draw").values(&list_of_drawn).unwrap();
        assert_eq!(both.values(&input).unwrap()[1], ovire[0]);
    }
}

#[test]
fn figura_groups_inputs_by_whether_the_piece_can_slide() {
    let group = |input| reference("figura").group(input);
    assert_eq!(group("3 3\n###\n...\n###\n"), Some("full-width"));
    assert_eq!(group("4 3\n##.\n...\n#..\n###\n"), Some("narrower"));
    assert_eq!(group("3 3\n"), None);
}
