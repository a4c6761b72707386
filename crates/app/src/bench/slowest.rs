//! Searches a task's cases for the one on which each program does the most work.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::inputs::Inputs;
use super::options::PHASE_BUDGET;
use super::results::Slowest;
use super::samples::Samples;
use super::scheduler::{SHORT_RUN, Schedule, Scheduler, TimingMode};
use golf_engine::case::Case;
use golf_engine::suite::Suite;
use golf_model::text::escape_invalid;

/// One run can be slow by chance, so this many of each program's slowest cases are run again.
const RERUN_CASES: usize = 3;
const MAX_INPUT_LENGTH: usize = 4 << 10;

/// The slowest input and the highest memory use that were found for one program.
#[derive(Default)]
pub(crate) struct WorstCase {
    pub slowest: Slowest,
    /// The higher of the peaks on the slowest input and on the timed input that used the most memory.
    pub peak_memory: Option<u64>,
}

/// Returns each program's worst case, or `None` for a program that failed. `cold` and `warm` are the samples that
/// were already taken on `inputs`.
pub(crate) fn find(
    scheduler: &mut Scheduler,
    inputs: &Inputs,
    [cold, warm]: [&[Samples]; 2],
) -> Result<Vec<Option<WorstCase>>> {
    let budget = PHASE_BUDGET * scheduler.processes();
    let (mut among, mut candidates) = (inputs.cases.len() as u64, Vec::new());
    if let Some(suite) = &inputs.suite {
        let scanned;
        (scanned, candidates) = scan(scheduler, suite, budget * 2 / 3)?;
        among = among.max(scanned);
    }
    let (owners, cases): (Vec<usize>, Vec<Case>) = candidates.into_iter().unzip();
    let rerun = scheduler.run(&Schedule {
        cases: &cases,
        runs: &|at, index| owners[index] == at,
        mode: TimingMode::Warm,
        rounds: [1, 5],
        budget: budget / 3,
    })?;
    let names = cases.iter().map(|case| case.origin.to_string());
    let names: Vec<String> = inputs.names.iter().cloned().chain(names).collect();
    let cases: Vec<&Case> = inputs.cases.iter().chain(&cases).collect();
    let mut found = Vec::new();
    for (at, program) in scheduler.programs.iter_mut().enumerate() {
        let Some((index, work)) = slowest_case(&warm[at], &rerun[at]) else {
            found.push(None);
            continue;
        };
        let slowest = Slowest {
            case: names[index].clone(),
            input: match cases[index].is_secret {
                true => "(secret)".to_owned(),
                false => truncated(&cases[index].input),
            },
            work,
            among,
        };
        let memory = |&index: &usize| cold[at].0[index].last().map(|it| it.peak_memory);
        let most_memory = (0..inputs.cases.len()).max_by_key(memory);
        let mut peak_memory = program.peak_memory(cases[index])?;
        if let Some(other) = most_memory.filter(|&other| other != index) {
            peak_memory = peak_memory.max(program.peak_memory(cases[other])?);
        }
        found.push(program.failure.is_none().then_some(WorstCase {
            slowest,
            peak_memory,
        }));
    }
    Ok(found)
}

/// The index and the work of the slowest case. The cases that were run again are numbered after the timed ones.
fn slowest_case(timed: &Samples, rerun: &Samples) -> Option<(usize, f64)> {
    let cases = timed.work_by_case().chain(rerun.work_by_case()).enumerate();
    let cases = cases.filter_map(|(index, work)| Some((index, work?)));
    cases.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Runs as many cases as the budget allows. Returns their number, and each program's slowest cases with the index of
/// that program.
fn scan(
    scheduler: &mut Scheduler,
    suite: &Suite,
    budget: Duration,
) -> Result<(u64, Vec<(usize, Case)>)> {
    let (started, mut scanned) = (Instant::now(), 0);
    let mut slowest = vec![Vec::<(f64, u64)>::new(); scheduler.programs.len()];
    while scanned < suite.len() && started.elapsed() < budget {
        // Cases are taken from both ends, as a generator puts its extremes first and a folder its largest last.
        let index = match scanned % 2 {
            0 => scanned / 2,
            _ => suite.len() - 1 - scanned / 2,
        };
        let case = suite.case(index)?;
        for (program, slowest) in scheduler.programs.iter_mut().zip(&mut slowest) {
            slowest.extend(program.run(&case, true)?.map(|it| (it.cost, index)));
            slowest.sort_by(|a, b| b.0.total_cmp(&a.0));
            slowest.truncate(RERUN_CASES);
        }
        scanned += 1;
    }
    let mut candidates = Vec::new();
    for (at, slowest) in slowest.iter().enumerate() {
        let is_long = slowest.first().is_some_and(|(cost, _)| *cost > SHORT_RUN);
        for &(_, index) in slowest.iter().take(if is_long { 1 } else { RERUN_CASES }) {
            candidates.push((at, suite.case(index)?));
        }
    }
    Ok((scanned, candidates))
}

fn truncated(input: &[u8]) -> String {
    match input.split_at_checked(MAX_INPUT_LENGTH) {
        Some((start, rest)) if !rest.is_empty() => {
            format!("{}[... {} more bytes]", escape_invalid(start), rest.len())
        }
        _ => escape_invalid(input),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slowest_case_is_the_one_with_the_greatest_median() {
        let timed = Samples::fake(&[&[2.0, 90.0, 2.0], &[5.0; 3]]);
        let slowest = |rerun: &[&[f64]]| slowest_case(&timed, &Samples::fake(rerun));
        assert_eq!(slowest(&[&[3.0]]), Some((1, 4.0)));
        assert_eq!(slowest(&[&[], &[7.0]]), Some((3, 6.0)));
    }
}
