//! Parsers forgive how a file was saved, name the rule that an input breaks, and never panic.

use std::fs;

use super::super::shared::SeededRng;
use super::{ALL, Approach, in_repository, published, reference};

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    for reference in ALL {
        for (clean, _) in published(reference.task()) {
            for saved in [
                clean.replace('\n', "\r\n"),
                clean.replace('\n', " \t \n"),
                format!("\u{feff}{clean}"),
                format!("{clean}\n \r\n\n"),
                clean.trim_end().to_owned(),
            ] {
                assert_eq!(
                    reference.normalize(&saved).as_ref(),
                    Ok(&clean),
                    "{saved:?}"
                );
            }
        }
    }
}

#[test]
fn spacing_inside_a_line_is_made_canonical() {
    let draw = reference("obstacles-draw").normalize(" [ (3,4,2),( 1 , 1 , 1 ), ]");
    assert_eq!(draw.unwrap(), "[(3, 4, 2), (1, 1, 1)]\n");
    let figura = reference("figura").normalize(" 3\t 3\n###\n...\n###");
    assert_eq!(figura.unwrap(), "3 3\n###\n...\n###\n");
    let board = "C........\n".repeat(10);
    let cannon = reference("cannon").normalize(&format!("{board}(0,9)"));
    assert_eq!(cannon.unwrap(), format!("{board}(0, 9)\n"));
}

#[test]
fn cannon_reads_the_cases_as_the_question_prints_them() {
    let read = |path| fs::read_to_string(in_repository(path)).unwrap();
    let normalize = |path| reference("cannon").normalize(&read(path));
    let second = normalize("tests/fixtures/as-printed/cannon-2.in");
    assert_eq!(second, Ok(read("tasks/cannon/cases/2.in")));
    let third = normalize("tests/fixtures/as-printed/cannon-3.in").unwrap_err();
    assert_eq!(
        third.to_string(),
        "line 10: found nine rows where ten are needed"
    );
}

/// Checks that each input, with `/` for a newline, is refused on that line with those words.
fn check_refusals(task: &str, refusals: &[(&str, usize, &str)]) {
    for &(input, line, words) in refusals {
        let error = reference(task).normalize(&input.replace('/', "\n"));
        let error = error.expect_err(input);
        assert!(
            error.line == line && error.rule.contains(words),
            "{input}: {error}"
        );
    }
}

#[test]
fn figura_names_the_broken_rule() {
    check_refusals(
        "figura",
        &[
            ("", 1, "empty"),
            ("###/.../###", 1, "the size"),
            ("2 3/###/###", 1, "R must be a whole number from 3 to 10"),
            ("3 11", 1, "S must be"),
            ("4 3/###/.../###", 5, "three rows where four"),
            ("3 3/###/.../###/###", 5, "four rows where three"),
            ("3 3/###/../###", 3, "two cells where three"),
            ("3 3/###/.x./###", 3, "'x' in column 2"),
            ("3 3/###/.#./###", 4, "wholly empty row"),
            ("3 3/.../.../###", 2, "two or more adjacent"),
            ("3 3/.#./.../###", 2, "two or more adjacent"),
            ("3 3/#.#/.../###", 2, "two or more adjacent"),
            ("4 3/##./..#/.../###", 3, "column 3 is above"),
            ("5 3/###/.../#../.#./###", 4, "column 1 is below"),
            ("3 3/###/.../##.", 4, "bottom row must be full"),
            ("3 3/##./.../###", 2, "from column 1 as from column 2"),
        ],
    );
}

#[test]
fn the_obstacle_tasks_name_the_broken_rule() {
    let (too_wide, too_tall) = ("#".repeat(100), "#/".repeat(100));
    for task in ["obstacles-row", "obstacles-list", "obstacles-both"] {
        let refusals = [
            (too_wide.as_str(), 1, "100 cells"),
            ("/#", 1, "no cells"),
            (" #", 1, "' ' in column 1"),
            ("#\u{1b}[2J", 1, r"'\u{1b}' in column 2"),
        ];
        check_refusals(task, &refusals);
    }
    check_refusals("obstacles-row", &[("#/#", 2, "two rows")]);
    check_refusals(
        "obstacles-list",
        &[
            (&too_tall, 100, "100 rows"),
            ("##/#", 2, "the first row has two"),
        ],
    );
    check_refusals(
        "obstacles-both",
        &[(".#/..", 2, "last row"), ("#./#.", 2, "last column")],
    );
    check_refusals(
        "obstacles-draw",
        &[
            ("[]", 1, "at least one"),
            ("(1, 1, 1)", 1, "'[' is needed"),
            ("[(1, 1, 1)", 1, "no closing ']'"),
            ("[(1, 1, 1", 1, "no closing ')'"),
            ("[(1, 1, 1) (3, 3, 1)]", 1, "',' is needed"),
            ("[(1, 1, 1)] x", 1, "after the end"),
            ("[(1, 1, 1),/(3, 3, 1)]", 2, "first line"),
            ("[(1, 1)]", 1, "x0, x1, y"),
            ("[(0, 1, 1)]", 1, "x0 must be"),
            ("[(1, 100, 1)]", 1, "x1 must be"),
            ("[(1, 1, 99999999999999999999999)]", 1, "y must be"),
            ("[(2, 1, 1)]", 1, "ends before it begins"),
            ("[(3, 4, 1), (1, 2, 1)]", 1, "must not touch"),
            ("[(1, 9, 1), (1, 1, 2), (4, 4, 1)]", 1, "must not overlap"),
        ],
    );
}

#[test]
fn cannon_names_the_broken_rule() {
    let board = "C......../".repeat(10);
    check_refusals(
        "cannon",
        &[
            ("C......./", 1, "eight points where nine"),
            ("C...K..../", 1, "'K' in column 5"),
            (&board, 11, "is missing"),
            (&format!("{board}........./(0, 0)"), 11, "eleven rows"),
            (&format!("{board}0 0"), 11, "(x, y) is needed"),
            (&format!("{board}(9, 0)"), 11, "x must be"),
            (&format!("{board}(0, 10)"), 11, "y must be"),
            (&format!("{board}(1, 0)"), 11, "'.' at (1, 0)"),
            (&format!("{board}(0, 0)/x"), 12, "nothing may follow"),
        ],
    );
}

fn damaged(dice: &mut SeededRng, input: &str) -> String {
    let alphabet: Vec<char> = "##..\n\n Cc019(),[]-\r\0é\u{feff}\u{a0}".chars().collect();
    let mut text: Vec<char> = input.chars().collect();
    for _ in 0..dice.within(1..=3) {
        let start = dice.within(0..=text.len());
        let end = text
            .len()
            .min(start + dice.pick(&[0, 1, 1, 1, 1, 10, 1000]));
        let replacement = dice.percent(80).then(|| dice.pick(&alphabet));
        text.splice(start..end, replacement);
    }
    text.into_iter().collect()
}

#[test]
fn damaged_inputs_are_refused_or_solved_alike() {
    for reference in ALL {
        let (mut solved, mut refused) = (0, 0);
        for index in 0..1500 {
            let input = reference.generate(3, 20 + index);
            if input.len() > 400 {
                continue;
            }
            let input = damaged(&mut SeededRng::new("damage", 3, index), &input);
            let loops = reference.solve(&input, Approach::Loops);
            assert_eq!(loops, reference.solve(&input, Approach::Regex), "{input:?}");
            match loops {
                Ok(_) => solved += 1,
                Err(error) => {
                    assert!((1..=input.lines().count() + 1).contains(&error.line));
                    assert!(!error.rule.contains(char::is_control), "{error:?}");
                    refused += 1;
                }
            }
        }
        assert!(solved > 0 && refused > 0, "{}", reference.task());
    }
}
