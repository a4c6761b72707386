//! Tries many fillings in one context, a row at a time. Most fail the first row and are never computed again.

use super::answers::Answers;
use super::context::Context;
use super::filters::retain;
use super::table::Table;

/// How many fillings are worth sifting at once.
pub(crate) const BATCH: usize = 2048;

/// Buffers that one thread keeps.
#[derive(Default)]
pub(crate) struct Sieve {
    values: Vec<i32>,
    /// For a goal of labels: the earlier rows' results, in the order of the fillings that are left.
    results: Vec<Vec<i32>>,
}

impl Sieve {
    /// Offers the whole expression for each of these expressions in the bank that meets the goal.
    pub(crate) fn offer(
        &mut self,
        table: &Table,
        context: Context,
        fillings: &mut Vec<u32>,
        answers: &Answers,
    ) {
        self.sift(table, context, false, fillings);
        for &id in fillings.iter() {
            answers.offer(context.write(context.bank.write(id)));
        }
    }

    /// Keeps the fillings that meet the goal. They are ids in the bank, or else literals.
    pub(crate) fn sift(
        &mut self,
        table: &Table,
        context: Context,
        are_literals: bool,
        fillings: &mut Vec<u32>,
    ) {
        for (row, goal) in table.goals.iter().enumerate() {
            if fillings.is_empty() {
                return;
            }
            let column = &context.bank.columns[row];
            self.values.clear();
            match are_literals {
                true => self
                    .values
                    .extend(fillings.iter().map(|&literal| literal as i32)),
                false => self
                    .values
                    .extend(fillings.iter().map(|&id| column[id as usize])),
            }
            context.compute(row, &mut self.values);
            match goal.label() {
                Some(_) => self.keep_labelled(table, row, fillings),
                None => retain(goal.want(), &self.values, fillings),
            }
        }
    }

    fn keep_labelled(&mut self, table: &Table, row: usize, fillings: &mut Vec<u32>) {
        self.results.resize(table.rows(), Vec::new());
        self.results[row].clone_from(&self.values);
        let (want, mut count) = (table.goals[row].want(), 0);
        for at in 0..fillings.len() {
            if want.has(self.values[at]) && table.keeps_labels(row, |row| self.results[row][at]) {
                fillings[count] = fillings[at];
                self.results[..=row]
                    .iter_mut()
                    .for_each(|results| results[count] = results[at]);
                count += 1;
            }
        }
        fillings.truncate(count);
    }
}
