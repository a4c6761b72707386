//! Sets two submissions side by side.

mod difference;

use anyhow::Result;

use crate::discovery::{Discovered, Discovery, records_of};
use crate::fault::Faults;
pub use difference::BehaviorComparison;
pub(crate) use difference::Difference;
use golf_engine::Judge;
use golf_engine::record::Record;
use golf_model::task::Task;

/// Their records, and the behavior or why there is none. `judge` is called only if they can be run.
pub fn compare(
    mut pair: [Discovered; 2],
    inputs: Vec<Vec<u8>>,
    discovery: &Discovery,
    judge: impl FnOnce() -> Result<Judge>,
    faults: &mut Faults,
) -> Result<([Record; 2], Result<BehaviorComparison, String>)> {
    // A draft from anywhere is for the same task as the submission that it is compared with.
    let task = pair.iter().find_map(|found| found.task.clone());
    for found in pair.iter_mut().filter(|found| found.task.is_none()) {
        if found.posted.is_none() {
            *found = discovery.resolve_with_task(found.submission.clone(), task.clone())?;
        }
        found.task.clone_from(&task);
    }
    let mut records = [pair[0].counted()?, pair[1].counted()?];
    if let Some(why) = obstacle(&pair) {
        return Ok((records, Err(why)));
    }
    let judge = judge()?;
    if task.is_some() {
        for (record, judged) in records.iter_mut().zip(records_of(&judge, &pair)) {
            *record = judged?;
        }
    }
    for found in &mut pair {
        found
            .task
            .get_or_insert(discovery.options.apply_to(Task::placeholder().into())?);
    }
    let entries = [pair[0].entry()?, pair[1].entry()?];
    if let Some(missing) = entries
        .iter()
        .find_map(|entry| entry.language.toolchain(&judge.host.cache).err())
    {
        faults.add(missing);
        return Ok((records, Err("a language is not installed".to_owned())));
    }
    let behavior = difference::find_difference(&judge, &entries, &records, inputs)?;
    Ok((records, behavior))
}

/// Why only the scores and the edit can be given.
fn obstacle(pair: &[Discovered; 2]) -> Option<String> {
    if let Some(found) = pair.iter().find(|found| found.language.is_none()) {
        return Some(format!(
            "{} has no known language; pass --lang NAME",
            found.submission.file
        ));
    }
    let [a, b] = pair.each_ref().map(|found| found.task.as_ref());
    let (a, b) = a.zip(b).filter(|(a, b)| a.name != b.name)?;
    Some(format!(
        "one is for {} and the other for {}; pass --task NAME",
        a.name, b.name
    ))
}
