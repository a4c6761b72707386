//! Adds to the records of `golf verify` how each accepted program compares with others on inferred inputs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::discovery::{Discovered, Discovery};
use crate::fault::Faults;
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::inference::{agreement, vote};
use golf_engine::record::{Agreement, Record};
use golf_model::submission::{Submission, Verdict};
use golf_model::task::InputKind;

fn is_accepted(record: &Record) -> bool {
    record.verdict() == Some(Verdict::Accepted)
}

/// Compares each accepted program with `trusted`, which is taken as an answer to that program's task.
pub fn with_trusted(
    judge: &Judge,
    discovery: &Discovery,
    trusted: &Submission,
    judged: &mut [(Discovered, Record)],
    faults: &mut Faults,
) {
    for (found, record) in judged.iter_mut().filter(|(_, record)| is_accepted(record)) {
        let compare = || -> Result<Agreement> {
            let trusted = discovery
                .resolve_with_task(trusted.clone(), found.task.clone())?
                .called_by_its_footer()
                .entry()?;
            let (judgement, name) = (judge.verify(&trusted)?, &trusted.submission.file);
            let (verdict, why) = (judgement.verdict, judgement.message.unwrap_or_default());
            ensure!(
                verdict == Verdict::Accepted,
                "{name} cannot be trusted, as its own verdict is {verdict}: {why}"
            );
            let agreement =
                agreement::with_program(judge, &as_judged(judge, found, record)?, &trusted)?;
            let is_needed =
                trusted.task.spec.input != InputKind::None && judge.options.cases != Some(0);
            ensure!(
                agreement.inputs > 0 || agreement.difference.is_some() || !is_needed,
                "{} was not compared with {name}, as no input could be inferred for both",
                found.submission.file
            );
            Ok(Agreement {
                is_required: true,
                ..agreement
            })
        };
        record.against = faults.ok_or_record_for(&found.submission.file, compare());
    }
}

/// On a task that has no generator, compares each accepted program with the task's `solve`. If there is none, the
/// answers of a post are compared with each other.
pub fn with_available(judge: &Judge, judged: &mut [(Discovered, Record)], faults: &mut Faults) {
    let is_in_post = |record: &Record| record.answer.as_ref().is_some_and(|it| it.of > 1);
    // This spares the many tasks of a large course from being read again.
    let has_programs = |found: &Discovered| {
        found
            .task
            .as_ref()
            .is_some_and(|it| it.has_reference_programs())
    };
    let mut accepted = Vec::from_iter(judged.iter_mut().filter(|(found, record)| {
        is_accepted(record)
            && record.expect.is_none()
            && (is_in_post(record) || has_programs(found))
    }));
    let results = judge.host.pool.map(&accepted, |(found, record)| {
        let entry = as_judged(judge, found, record)?;
        let agreement = agreement::with_solver(judge, &entry)?;
        let suite = judge.planned_suite(&entry.task, Some(&entry.language))?;
        let has_vote = agreement.is_none() && suite.generated == 0 && is_in_post(record);
        Ok((
            agreement,
            has_vote
                .then(|| judge.with_convention(&entry))
                .transpose()?,
        ))
    });
    let mut posts: BTreeMap<_, (Vec<Entry>, Vec<&mut Record>)> = BTreeMap::new();
    for ((found, record), result) in accepted
        .iter_mut()
        .map(|it| (&it.0, &mut it.1))
        .zip(results)
    {
        let (agreement, voter) = faults
            .ok_or_record_for(&found.submission.file, result)
            .unwrap_or_default();
        record.against = agreement;
        if let Some(entry) = voter {
            let (entries, records) = posts
                .entry((record.file.clone(), record.task.clone()))
                .or_default();
            entries.push(entry);
            records.push(record);
        }
    }
    for (entries, records) in posts.into_values() {
        let disagreements = faults
            .ok_or_record(vote::outliers(judge, &entries))
            .unwrap_or_default();
        records
            .into_iter()
            .zip(disagreements)
            .for_each(|(record, disagreement)| record.against = disagreement);
    }
}

/// The entry in the language that it was accepted in, which for a post may be another version of the one it names.
fn as_judged(judge: &Judge, found: &Discovered, record: &Record) -> Result<Entry> {
    let mut entry = found.entry()?;
    if let Some(name) = record
        .language
        .as_ref()
        .filter(|&name| *name != entry.language.name)
    {
        entry.language = judge.languages.named(name)?;
    }
    Ok(entry)
}
