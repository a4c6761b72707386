//! Judges the submissions, builds the accepted ones, and benchmarks each of their tasks.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::options::BenchOptions;
use super::program::TimedProgram;
use super::results::{BenchResults, Identity};
use super::task_benchmark;
use crate::discovery::{Discovered, DiscoveryOptions, judge_all};
use crate::fault::Faults;
use golf_engine::Judge;
use golf_engine::record::Record;
use golf_engine::reference::{Role, Solver};
use golf_model::submission::Verdict;
use golf_model::task::Task;
use golf_runner::CompileError;
use golf_runner::event::{Event, Step};

/// Judges the submissions, and returns each with its record. With the user's own inputs, a submission that has no
/// task takes the task of the others. If none has a task, a placeholder is added to `tasks`, and the records have no
/// verdict.
pub fn judged(
    judge: &Judge,
    tasks: &mut Vec<Arc<Task>>,
    mut all: Vec<Discovered>,
    choices: &DiscoveryOptions,
    options: &BenchOptions,
    faults: &mut Faults,
) -> Result<Vec<(Discovered, Record)>> {
    if options.user_inputs.is_empty() {
        return Ok(judge_all(judge, all, faults));
    }
    ensure!(
        tasks.len() < 2,
        "--input is for one task; name it, or the files to time"
    );
    if let Some(task) = tasks.first() {
        all.iter_mut()
            .for_each(|found| found.task = Some(task.clone()));
        return Ok(judge_all(judge, all, faults));
    }
    tasks.push(choices.apply_to(Task::placeholder().into())?);
    let counted = |mut found: Discovered| {
        let record = faults.ok_or_record_for(&found.submission.file, found.counted())?;
        found.task = tasks.first().cloned();
        Some((found, record))
    };
    Ok(all.into_iter().filter_map(counted).collect())
}

/// Times the tasks one after another. Submissions that the judge did not accept are listed as not timed.
pub fn run(
    judge: &Judge,
    tasks: &[Arc<Task>],
    judged: Vec<(Discovered, Record)>,
    options: &BenchOptions,
    faults: &mut Faults,
) -> BenchResults {
    let may_be_timed =
        |(_, record): &(_, Record)| record.verdict().is_none_or(|it| it == Verdict::Accepted);
    let (mut pending, rejected): (Vec<_>, Vec<_>) = judged.into_iter().partition(may_be_timed);
    let mut results = BenchResults {
        rejected: rejected.into_iter().map(|(_, record)| record).collect(),
        ..BenchResults::default()
    };
    let send = &judge.host.events;
    send(Event::ListStarted {
        count: tasks.len(),
        what: "tasks timed",
    });
    for task in tasks {
        judge.host.report(&task.name, Step::Timing);
        let is_for_task = |(found, _): &mut (Discovered, _)| {
            found.task.as_ref().is_some_and(|it| it.name == task.name)
        };
        let mut programs = Vec::new();
        for (found, mut record) in pending.extract_if(.., is_for_task) {
            match faults.ok_or_record_for(&found.submission.file, build(judge, &found, options)) {
                Some(Ok(program)) => programs.push((Identity::Submission(record.into()), program)),
                Some(Err(error)) => {
                    record.judgement = Some(error.into());
                    results.rejected.push(record);
                }
                None => {}
            }
        }
        let references = match options.with_references {
            true => faults.ok_or_record(references(judge, task)),
            false => Some(Vec::new()),
        };
        if let Some(references) = references {
            programs.extend(references);
            if !programs.is_empty() {
                let timed = task_benchmark::run(judge, task, programs, options, &mut results);
                faults.ok_or_record(timed);
            }
        }
        send(Event::ItemFinished);
    }
    send(Event::ListFinished);
    results
}

fn build(
    judge: &Judge,
    found: &Discovered,
    options: &BenchOptions,
) -> Result<Result<TimedProgram, CompileError>> {
    let entry = found.entry()?;
    let toolchain = entry.language.toolchain(&judge.host.cache);
    toolchain.map_err(|missing| anyhow!("{}: {missing}", entry.submission.file))?;
    let is_checked =
        options.user_inputs.is_empty() || judge.reference(&entry.task)?.has_role(Role::Solve);
    TimedProgram::submission(judge, &entry, is_checked)
}

fn references(judge: &Judge, task: &Arc<Task>) -> Result<Vec<(Identity, TimedProgram)>> {
    let reference = judge.reference(task)?;
    let program = |solver: Solver| {
        let language = solver.language.as_ref().map_or("rust", |it| &it.name);
        let identity = Identity::Reference {
            file: solver.name.clone(),
            task: task.name.clone(),
            language: language.to_owned(),
        };
        Ok((identity, TimedProgram::solver(task, &reference, solver)?))
    };
    reference.solvers().into_iter().map(program).collect()
}
