//! From submissions to a heat for each of their tasks.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::contender::Contender;
use super::heat::{self, Entrant};
use super::plan::Plan;
use super::results::{Bench, Identity, Kind};
use crate::fault::Faults;
use crate::gather::{Choices, Found, judge_all};
use golf_engine::Judge;
use golf_engine::record::Record;
use golf_engine::reference::{Role, Solver};
use golf_model::submission::Verdict;
use golf_model::task::Task;
use golf_runner::event::{Event, Step};

/// Each submission with its record. On inputs of the user's own, one with no task takes that of the others; if none
/// has one, `tasks` gains a stand-in, and the records have no verdict.
pub fn judged(
    judge: &Judge,
    tasks: &mut Vec<Arc<Task>>,
    mut all: Vec<Found>,
    choices: &Choices,
    plan: &Plan,
    faults: &mut Faults,
) -> Result<Vec<(Found, Record)>> {
    if plan.given.is_empty() {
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
    tasks.push(choices.adjust(Task::unnamed().into())?);
    let counted = |mut found: Found| {
        let record = faults.keep_for(&found.submission.file, found.counted())?;
        found.task = tasks.first().cloned();
        Some((found, record))
    };
    Ok(all.into_iter().filter_map(counted).collect())
}

/// Times the tasks one after another.
pub fn run(
    judge: &Judge,
    tasks: &[Arc<Task>],
    judged: Vec<(Found, Record)>,
    plan: &Plan,
    faults: &mut Faults,
) -> Bench {
    let is_sound =
        |(_, record): &(_, Record)| record.verdict().is_none_or(|it| it == Verdict::Accepted);
    let (mut sound, rejected): (Vec<_>, Vec<_>) = judged.into_iter().partition(is_sound);
    let mut bench = Bench {
        heats: Vec::new(),
        not_timed: rejected.into_iter().map(|(_, record)| record).collect(),
    };
    let tell = &judge.host.events;
    tell(Event::ListStarted {
        count: tasks.len(),
        what: "tasks timed",
    });
    for task in tasks {
        judge.host.report(&task.name, Step::Timing);
        let is_for_it = |(found, _): &mut (Found, _)| {
            found.task.as_ref().is_some_and(|it| it.name == task.name)
        };
        let mut entrants = Vec::new();
        for (found, record) in sound.extract_if(.., is_for_it) {
            let entrant = submission(judge, &found, record, plan, &mut bench.not_timed);
            entrants.extend(faults.keep_for(&found.submission.file, entrant).flatten());
        }
        let heat = references(judge, task).and_then(|references| {
            entrants.extend(references);
            match entrants.is_empty() {
                true => Ok(None),
                false => heat::run(judge, task, entrants, plan, &mut bench.not_timed),
            }
        });
        bench.heats.extend(faults.keep(heat).flatten());
        tell(Event::ItemFinished);
    }
    tell(Event::ListFinished);
    bench
}

/// `None` if it does not compile, and is added to `not_timed`.
fn submission(
    judge: &Judge,
    found: &Found,
    mut record: Record,
    plan: &Plan,
    not_timed: &mut Vec<Record>,
) -> Result<Option<Entrant>> {
    let entry = found.entry()?;
    let toolchain = entry.language.toolchain(&judge.host.cache);
    toolchain.map_err(|missing| anyhow!("{}: {missing}", record.file))?;
    let is_checked = plan.given.is_empty() || judge.reference(&entry.task)?.can(Role::Solve);
    match judge.tester(&judge.with_convention(&entry)?)? {
        Ok(tester) => Ok(Some(Entrant {
            identity: Identity::Submission(record.into()),
            kind: Kind::Submission,
            contender: Contender::submission(tester, &entry.language, is_checked),
        })),
        Err(error) => {
            record.judgement = Some(error.into());
            not_timed.push(record);
            Ok(None)
        }
    }
}

fn references(judge: &Judge, task: &Arc<Task>) -> Result<Vec<Entrant>> {
    let reference = judge.reference(task)?;
    let entrant = |solver: Solver| {
        let (kind, language) = match &solver.language {
            Some(language) => (Kind::Reference, language.name.clone()),
            None => (Kind::BuiltInReference, "rust".to_owned()),
        };
        let identity = Identity::Reference {
            file: solver.name.clone(),
            task: task.name.clone(),
            language,
        };
        Ok(Entrant {
            contender: Contender::solver(task, &reference, solver)?,
            identity,
            kind,
        })
    };
    reference.solvers().into_iter().map(entrant).collect()
}
