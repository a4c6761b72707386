//! Looks through a task's cases for the one on which each program works longest.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::contender::Reading;
use super::field::{Field, Laps, Measure, QUICK, Race, middle};
use super::inputs::Inputs;
use super::plan::PATIENCE;
use super::results::Slowest;
use golf_engine::case::Case;
use golf_engine::suite::Suite;
use golf_model::text::escape_invalid;

/// One run can be slow by chance, so this many of the slowest are run again.
const SUSPECTS: usize = 3;
const INPUT_KEPT: usize = 4 << 10;

/// The worst that was seen of one contender.
pub(crate) struct Worst {
    pub slowest: Slowest,
    /// On its slowest input, or on the timed one that took the most memory.
    pub peak_memory: Option<u64>,
}

/// `None` for a contender that is rejected. `times` and `works` are the laps of the timed inputs.
pub(crate) fn find(
    field: &mut Field,
    inputs: &Inputs,
    [times, works]: [&[Laps]; 2],
) -> Result<Vec<Option<Worst>>> {
    let patience = PATIENCE * field.processes();
    let (mut among, mut suspects) = (inputs.cases.len() as u64, Vec::new());
    if let Some(suite) = &inputs.suite {
        let scanned;
        (scanned, suspects) = scan(field, suite, patience * 2 / 3)?;
        among = among.max(scanned);
    }
    let (owners, cases): (Vec<usize>, Vec<Case>) = suspects.into_iter().unzip();
    let again = field.race(&Race {
        cases: &cases,
        runs: &|at, index| owners[index] == at,
        measure: Measure::Work,
        rounds: [1, 5],
        patience: patience / 3,
    })?;
    let names = cases.iter().map(|case| case.origin.to_string());
    let names: Vec<String> = inputs.names.iter().cloned().chain(names).collect();
    let cases: Vec<&Case> = inputs.cases.iter().chain(&cases).collect();
    let mut found = Vec::new();
    for (at, contender) in field.contenders.iter_mut().enumerate() {
        let work = |rounds: &Vec<Reading>| middle(rounds.clone()).map(|it| it.work().max(0.0));
        let tried = works[at].0.iter().chain(&again[at].0).map(work).enumerate();
        let tried = tried.filter_map(|(index, work)| Some((index, work?)));
        let Some((index, work)) = tried.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            found.push(None);
            continue;
        };
        let slowest = Slowest {
            case: names[index].clone(),
            input: start_of(&cases[index].input),
            work,
            among,
        };
        let memory = |&index: &usize| times[at].0[index].last().map(|it| it.peak_memory);
        let hungriest = (0..inputs.cases.len()).max_by_key(memory);
        let mut peak_memory = contender.peak_memory(cases[index])?;
        if let Some(other) = hungriest.filter(|&other| other != index) {
            peak_memory = peak_memory.max(contender.peak_memory(cases[other])?);
        }
        found.push(contender.rejection.is_none().then_some(Worst {
            slowest,
            peak_memory,
        }));
    }
    Ok(found)
}

/// How many cases there was time for, and the slowest of them, each with the contender that it is slow for.
fn scan(field: &mut Field, suite: &Suite, patience: Duration) -> Result<(u64, Vec<(usize, Case)>)> {
    let (started, mut scanned) = (Instant::now(), 0);
    let mut slowest = vec![Vec::<(f64, u64)>::new(); field.contenders.len()];
    while scanned < suite.len() && started.elapsed() < patience {
        // From both ends: a generator puts its extremes first, and a folder of cases its largest last.
        let index = match scanned % 2 {
            0 => scanned / 2,
            _ => suite.len() - 1 - scanned / 2,
        };
        let case = suite.case(index)?;
        for (contender, slowest) in field.contenders.iter_mut().zip(&mut slowest) {
            slowest.extend(contender.run(&case, true)?.map(|it| (it.cost, index)));
            slowest.sort_by(|a, b| b.0.total_cmp(&a.0));
            slowest.truncate(SUSPECTS);
        }
        scanned += 1;
    }
    let mut suspects = Vec::new();
    for (at, slowest) in slowest.iter().enumerate() {
        let is_sure = slowest.first().is_some_and(|(cost, _)| *cost > QUICK);
        for &(_, index) in slowest.iter().take(if is_sure { 1 } else { SUSPECTS }) {
            suspects.push((at, suite.case(index)?));
        }
    }
    Ok((scanned, suspects))
}

fn start_of(input: &[u8]) -> String {
    match input.split_at_checked(INPUT_KEPT) {
        Some((start, rest)) if !rest.is_empty() => {
            format!("{}[... {} more bytes]", escape_invalid(start), rest.len())
        }
        _ => escape_invalid(input),
    }
}
