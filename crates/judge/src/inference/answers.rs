//! Turns inferred inputs into cases, by running the trusted program on all cores until a deadline.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::unanswered;
use super::inputs::InputModel;
use super::trusted::{Trusted, unless_unusable};
use crate::Judge;
use crate::case::Case;
use crate::parallel_search::ParallelSearch;
use crate::reference::TaskReference;
use crate::schedule::HASH_SEEDS;
use golf_model::shared::lock;

/// This many inputs are tried even when the time is up.
pub(super) const MIN_INPUTS: u64 = 20;
/// A thread takes at most this many inputs at a time, so that the threads go through them roughly in order.
const MAX_CHUNK: usize = 128;

fn chunks_for<'a, T>(trusted: &Trusted, items: &'a [T]) -> Vec<&'a [T]> {
    items.chunks(trusted.max_prefix().min(MAX_CHUNK)).collect()
}

pub(super) struct AnswerCollector<'a> {
    reference: &'a dyn TaskReference,
    examples: &'a [Case],
    model: &'a InputModel,
    until: Instant,
    /// The time that is left for oversized inputs without an answer, each of which may run up to the limit.
    oversized_time: Mutex<Duration>,
    tried: AtomicU64,
}

impl<'a> AnswerCollector<'a> {
    pub(super) fn new(
        reference: &'a dyn TaskReference,
        examples: &'a [Case],
        model: &'a InputModel,
        time: Duration,
    ) -> Self {
        AnswerCollector {
            reference,
            examples,
            model,
            until: Instant::now() + time,
            oversized_time: Mutex::new(time / 3),
            tried: AtomicU64::new(0),
        }
    }

    /// Returns a case for each input that the task's validator accepts and the trusted program answers in time.
    pub(super) fn run(
        &self,
        judge: &Judge,
        trusted: &Trusted,
        inputs: &[String],
    ) -> Result<Vec<Case>> {
        let chunks = chunks_for(trusted, inputs);
        let answered = Mutex::new(Vec::new());
        let sweep = ParallelSearch {
            is_cancelled: &|_| self.is_over(),
            ..ParallelSearch::over(0..chunks.len() as u64)
        };
        sweep.run(&judge.host.pool, trusted, |trusted, index| {
            let cases = self.answer(trusted, chunks[index as usize])?;
            lock(&answered).extend(cases);
            Ok(None::<()>)
        })?;
        let mut answered = std::mem::take(&mut *lock(&answered));
        // The first failure is then a small one, and a program that is only slow fails last.
        answered.sort_by(|(first, a), (second, b)| {
            (a, first.input.len(), &first.input).cmp(&(b, second.input.len(), &second.input))
        });
        Ok(Vec::from_iter(answered.into_iter().map(|(case, _)| case)))
    }

    fn is_over(&self) -> bool {
        self.tried.load(Relaxed) >= MIN_INPUTS && Instant::now() >= self.until
    }

    /// Returns each answered case, and whether it is oversized.
    fn answer(&self, trusted: &mut Trusted, inputs: &[String]) -> Result<Vec<(Case, bool)>> {
        let (mut waiting, mut answered) = (Vec::new(), Vec::new());
        for text in inputs.iter().take_while(|_| !self.is_over()) {
            match unless_unusable(self.reference.validate(text.clone().into()))? {
                Some(Ok(input)) => waiting.push((
                    unanswered(self.examples, input),
                    self.model.is_oversized(text),
                )),
                _ => _ = self.tried.fetch_add(1, Relaxed),
            }
        }
        loop {
            let has_time = !lock(&self.oversized_time).is_zero();
            waiting.retain(|(_, is_oversized)| has_time || !is_oversized);
            if waiting.is_empty() || self.is_over() {
                return Ok(answered);
            }
            let (cases, started) = (
                Vec::from_iter(waiting.iter().map(|(case, _)| case)),
                Instant::now(),
            );
            let answers = trusted.answer_prefix(self.reference, &cases)?;
            self.tried.fetch_add(answers.len() as u64, Relaxed);
            for ((case, is_oversized), expected) in waiting.drain(..answers.len()).zip(answers) {
                if expected.is_some() {
                    answered.push((Case { expected, ..case }, is_oversized));
                } else if is_oversized {
                    let mut left = lock(&self.oversized_time);
                    *left = left.saturating_sub(started.elapsed());
                }
            }
        }
    }
}

/// Drops the cases on which the trusted program's output varies, as it does with the order of a set. One more run
/// shows whether there are any, and only then are the other hash seeds tried.
pub(super) fn repeatable(
    judge: &Judge,
    trusted: &Trusted,
    mut cases: Vec<Case>,
) -> Result<Vec<Case>> {
    let total = cases.len();
    for seed_index in 1..HASH_SEEDS {
        let varying = Mutex::new(HashSet::new());
        let chunks = chunks_for(trusted, &cases);
        let sweep = ParallelSearch::over(0..chunks.len() as u64);
        sweep.run(&judge.host.pool, trusted, |trusted, index| {
            let found = trusted.varying_cases(chunks[index as usize], seed_index)?;
            lock(&varying).extend(found.into_iter().map(|case| case.input.clone()));
            Ok(None::<()>)
        })?;
        cases.retain(|case| !lock(&varying).contains(&case.input));
        if cases.len() == total {
            break;
        }
    }
    Ok(cases)
}
