//! Turns traced values into tables for the expression search, and turns its answers back into tokens.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::probe::Row;
use super::sites::Site;
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::parenthesize;
use crate::shrink::lex::lex_fragment;
use crate::shrink::token::Token;
use golf_expr::{Goal, Grammar, Table, ValueType, Variable};

/// More rows than this slow the search down and rarely rule out more expressions.
const MAX_ROWS: usize = 128;

/// Longer operand names would need a deeper search, and this length already discourages using a term twice.
const LONGEST_NAME: usize = 3;

/// The length that an answer for `table` must be under, in order to be shorter than the site.
pub(crate) fn length_to_beat(site: &Site, table: &Table) -> usize {
    let is_used = |&at: &usize| {
        table
            .variables
            .iter()
            .any(|variable| variable.name == name(site, at))
    };
    let hidden = |at: usize| site.operands[at].size.saturating_sub(LONGEST_NAME);
    site.size
        - (0..site.operands.len())
            .filter(is_used)
            .map(hidden)
            .min()
            .unwrap_or(0)
}

/// Returns an operand's name in a table. The name is as long as the operand, up to `LONGEST_NAME`.
fn name(site: &Site, operand: usize) -> String {
    format!(
        "{:_<1$}",
        char::from(b'a' + operand as u8),
        site.operands[operand].size.min(LONGEST_NAME)
    )
}

/// Returns a table for the site's truth value and one for its numeric value, where each applies.
pub(crate) fn tables(site: &Site, rows: &BTreeSet<Row>, grammar: &Grammar) -> Vec<Table> {
    let is_number = rows.iter().all(|row| row.result.is_some());
    let is_boolean =
        !is_number && grammar.truth == ValueType::Truth && rows.iter().any(|row| !row.truth);
    let truths =
        (site.is_condition || is_boolean).then(|| table(site, rows, |row| Goal::Truth(row.truth)));
    let values =
        is_number.then(|| table(site, rows, |row| row.result.map_or(Goal::Any, Goal::Number)));
    [truths, values].into_iter().flatten().flatten().collect()
}

/// Returns `None` if the integer operands do not determine the goal.
fn table(site: &Site, rows: &BTreeSet<Row>, goal: impl Fn(&Row) -> Goal) -> Option<Table> {
    let is_usable = |&at: &usize| {
        site.operands[at].size < site.size && rows.iter().all(|row| row.operands[at].is_some())
    };
    let operands: Vec<usize> = (0..site.operands.len()).filter(is_usable).collect();
    let mut goals: BTreeMap<Vec<i32>, Goal> = BTreeMap::new();
    for row in rows {
        let values = operands.iter().filter_map(|&at| row.operands[at]).collect();
        if *goals.entry(values).or_insert(goal(row)) != goal(row) {
            return None;
        }
    }
    // Rare goals expose wrong expressions, so the first row of each goal is added to the even sample.
    let (stride, mut seen) = (goals.len().div_ceil(MAX_ROWS), HashSet::new());
    let mut sample: Vec<_> = (goals.iter().enumerate())
        .filter(|&(at, (_, goal))| {
            (seen.len() < MAX_ROWS / 4 && seen.insert(goal)) | (at % stride == 0)
        })
        .collect();
    // Neighbouring rows are similar, so shuffling them lets the search reject an expression after fewer rows.
    sample.sort_by_key(|&(at, _)| (at as u32 + 1).wrapping_mul(0x9e37_79b9));
    let variable = |(place, &at): (usize, &usize)| Variable {
        name: name(site, at),
        values: sample
            .iter()
            .map(|(_, (values, _))| values[place])
            .collect(),
    };
    let goals: Vec<Goal> = sample.iter().map(|(_, (_, goal))| **goal).collect();
    Table::new(operands.iter().enumerate().map(variable).collect(), &goals).ok()
}

/// Converts an answer to tokens that can replace the site, with the real operands in place of their names.
pub(crate) fn replacement(dialect: Dialect, site: &Site, answer: &str) -> Option<Vec<Token>> {
    let mut tokens = lex_fragment(dialect, answer.as_bytes())?;
    tokens.pop_if(|last| last.is(";"));
    let own = |token: Token| match (0..site.operands.len()).find(|&at| token.is(&name(site, at))) {
        Some(at) => site.operands[at].tokens.clone(),
        None => vec![token],
    };
    Some(parenthesize(
        &tokens.into_iter().flat_map(own).collect::<Vec<_>>(),
    ))
}
