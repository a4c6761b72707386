//! Checks the arithmetic against wide integers, inversion against the arithmetic, and the search against known answers.

use proptest::prelude::*;

use super::arithmetic::{Arithmetic, Function, Side, UNDEFINED};
use super::bank::{Bank, Id};
use super::constraint::Constraint;
use super::grammar::{Classes, Grammar, ValueType};
use super::grow::grow;
use super::invert::invert;
use super::search::{SearchLimits, SearchResult, SearchStatus, search};
use super::table::{Goal, GoalSyntax, Table};

fn value() -> impl Strategy<Value = i32> {
    prop_oneof![4 => -9..10, 2 => -70..200, 1 => -70_000..70_000, 1 => -i32::MAX..=i32::MAX]
}

fn table(variable: &str, goal: &str) -> Table {
    Table::read(&[variable.to_owned()], Some(goal), GoalSyntax::Values).unwrap()
}

fn solve(
    table: &Table,
    grammar: &'static Grammar,
    max_length: usize,
    memory: usize,
) -> SearchResult {
    let limits = SearchLimits {
        max_length,
        max_literal: 9,
        memory,
        is_over: &|| false,
    };
    search(table, grammar, &limits, &|_| {})
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, ..Default::default() })]

    #[test]
    fn arithmetic_is_exact_or_undefined(a in value(), b in value()) {
        let (x, y) = (i128::from(a), i128::from(b));
        let floor = x.checked_div_euclid(y).map(|_| (x * y.signum()).div_euclid(y.abs()));
        for (function, expected) in [
            (Function::Add, Some(x + y)),
            (Function::Subtract, Some(x - y)),
            (Function::Multiply, Some(x * y)),
            (Function::FloorDivide, floor),
            (Function::FloorModulo, floor.map(|quotient| x - quotient * y)),
            (Function::TruncDivide, x.checked_div(y)),
            (Function::TruncModulo, x.checked_rem(y)),
            (Function::ExactDivide, x.checked_div(y).filter(|quotient| quotient * y == x)),
            (Function::Power, u32::try_from(b).ok().and_then(|b| x.checked_pow(b))),
            (Function::ShiftLeft, Some(if b < 0 { x >> (-y).min(64) } else { x << y.min(64) })),
        ] {
            let expected = expected.and_then(|it| i32::try_from(it).ok()).unwrap_or(UNDEFINED);
            let (arithmetic, mut values) = (Arithmetic::unbounded(function), [a; 19]);
            arithmetic.apply_to_all(Side::Left, b, &mut values);
            prop_assert_eq!(values, [expected; 19], "{:?}", function);
            prop_assert_eq!(arithmetic.apply(Side::Right, a, b), expected, "{:?}", function);
        }
    }

    #[test]
    fn inversion_loses_no_value(hole in value(), known in value(), other in value(), slack in 0..9i64) {
        for operator in Grammar::all().iter().flat_map(|grammar| &grammar.operators) {
            for side in [Side::Left, Side::Right] {
                let result = operator.arithmetic.apply(side, known, hole);
                let wide = i64::from(result);
                let constraints = [
                    Some(Constraint::exactly(result)),
                    Some(Constraint::ANY),
                    Some(Constraint::Not(other)),
                    Constraint::between(wide - slack, wide + i64::from(other).abs()),
                    Constraint::between(wide - i64::from(other).abs(), wide + slack),
                    Constraint::bits(other, result),
                    Constraint::residue(slack + 2, wide),
                ];
                for constraint in constraints.into_iter().flatten().filter(|constraint| result != UNDEFINED && constraint.contains(result)) {
                    let inverted = invert(&operator.arithmetic, side, known, constraint);
                    prop_assert!(inverted.is_some_and(|it| it.contains(hole)), "{:?} {:?} {:?}: {:?}", operator.arithmetic, side, constraint, inverted);
                }
            }
        }
    }
}

/// The search's own bank is shallower than this one, so the walk has to find the rest of each expression.
#[test]
fn whatever_a_deeper_bank_holds_is_found_at_no_greater_length() {
    let rows = table("n=3,14,-5,9,26", "0,0,0,0,0");
    for grammar in Grammar::all() {
        let (mut bank, length) = (Bank::new(grammar, rows.rows(), 1 << 28), 7);
        (0..length).for_each(|_| assert!(grow(&mut bank, &rows, 9, &|| false)));
        let ids: Vec<Id> = bank
            .spans(length, Classes::of(ValueType::Number))
            .flatten()
            .collect();
        for &id in ids.iter().step_by(ids.len() / 8) {
            let goals: Vec<Goal> = bank
                .columns
                .iter()
                .map(|column| Goal::Number(column[id as usize]))
                .collect();
            let planted = Table::new(rows.variables.clone(), &goals).unwrap();
            // So little memory stops the bank at length 3 or 4.
            let found = solve(&planted, grammar, length, 60 << 10).expressions;
            assert!(
                !found.is_empty(),
                "{}: {}",
                grammar.name,
                bank.write(id).text
            );
        }
    }
}

#[test]
fn a_full_bank_ends_the_search_and_says_so() {
    let outcome = solve(
        &table("n=1..8", "93,-7,512,4,77,1000,-36,5"),
        Grammar::named("c").unwrap(),
        20,
        2 << 10,
    );
    assert_eq!(outcome.status, SearchStatus::OutOfMemory);
    assert!(outcome.coverage[0].length < 8, "{:?}", outcome.coverage);
}

#[test]
fn tokens_that_would_merge_get_a_space() {
    let write = |language, left: &str, operator, right: &str| {
        let atom = |text: &str| super::grammar::Rendered::atom(text.to_owned());
        Grammar::named(language)
            .unwrap()
            .infix(operator)
            .unwrap()
            .write(Some(atom(left)), atom(right))
            .text
    };
    assert_eq!(write("c", "n", "-", "-n"), "n- -n");
    assert_eq!(write("python", "n", "-", "-n"), "n--n");
    assert_eq!(write("rust", "n", "<", "-1"), "n< -1");
    assert_eq!(write("python", "10", "or", "-n"), "10or-n");
    assert_eq!(write("python", "0", "or", "n"), "0 or n");
    assert_eq!(write("python", "x1", "and", "2"), "x1 and 2");
}

#[test]
fn lists_are_read_as_people_write_them() {
    let plain = table("n=1,2,3,-16", "1,0,_,true");
    assert_eq!(table(" $n = [1, 2, 3, -0x10,] ", "(1 0 ? TRUE)"), plain);
    assert_eq!(table("n=1..3,-16,1", "1,0,_,t,1"), plain);
}
