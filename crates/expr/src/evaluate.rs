//! Evaluates many fillings of one context, a row at a time. Most fail the first row and are not evaluated further.

use super::answers::Answers;
use super::bank::Id;
use super::context::Context;
use super::table::Table;

/// How many fillings are evaluated at once.
pub(crate) const BATCH: usize = 2048;

/// Offers the whole expression for each of the bank's expressions in `ids` that meets the goal in this context.
pub(crate) fn offer_matching(table: &Table, context: Context, ids: &[Id], answers: &Answers) {
    let value = |row: usize, id: Id| context.bank.columns[row][id as usize];
    for batch in ids.chunks(BATCH) {
        for id in matching(table, context, batch.to_vec(), value) {
            answers.offer(context.write(context.bank.write(id)));
        }
    }
}

/// Returns the fillings that meet the goal. `value` gives a filling's value in a row.
pub(crate) fn matching(
    table: &Table,
    context: Context,
    mut fillings: Vec<u32>,
    value: impl Fn(usize, u32) -> i32,
) -> Vec<u32> {
    // A label is compared with the results of the earlier rows, which are kept here in the order of `fillings`.
    let has_labels = table.goals.iter().any(|goal| goal.label().is_some());
    let mut label_results: Vec<Vec<i32>> = Vec::new();
    for (row, goal) in table.goals.iter().enumerate() {
        if fillings.is_empty() {
            break;
        }
        let mut results: Vec<i32> = fillings.iter().map(|&it| value(row, it)).collect();
        context.compute(row, &mut results);
        if has_labels {
            label_results.push(results.clone());
        }
        let constraint = goal.constraint();
        let mut kept = 0;
        for (at, &result) in results.iter().enumerate() {
            if constraint.contains(result)
                && table.matches_labels(row, |row| label_results[row][at])
            {
                fillings[kept] = fillings[at];
                for results in &mut label_results {
                    results[kept] = results[at];
                }
                kept += 1;
            }
        }
        fillings.truncate(kept);
    }
    fillings
}
