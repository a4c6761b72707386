//! Judges a list of submissions, and collects the errors.

use std::path::PathBuf;

use golf_engine::Judge;
use golf_engine::discovered::{Discovered, records_of};
use golf_engine::record::Record;
use golf_model::submission::Verdict;

use crate::fault::{Fault, Faults};

/// Returns each submission with its record. A submission that could not be judged is recorded as a fault.
pub fn judge_all(
    judge: &Judge,
    all: Vec<Discovered>,
    faults: &mut Faults,
) -> Vec<(Discovered, Record)> {
    let records = records_of(judge, &all);
    let mut judged = Vec::new();
    for (found, record) in all.into_iter().zip(records) {
        let record = faults.ok_or_record_for(&found.submission.file, record);
        judged.extend(record.map(|record| (found, record)));
    }
    judged
}

/// Records a fault for each file in `named` that could not be run. A post with several answers is treated like a
/// folder, where some languages are expected to be missing.
pub fn fail_if_skipped(judged: &[(Discovered, Record)], named: &[PathBuf], faults: &mut Faults) {
    for in_file in judged.chunk_by(|a, b| a.1.file == b.1.file) {
        if let [(found, record)] = in_file
            && let Some(judgement) = &record.judgement
            && let (Verdict::Skipped, Some(why)) = (judgement.verdict, &judgement.message)
            && named.iter().any(|it| it == found.submission.file.path())
        {
            let file = &record.file;
            faults
                .0
                .push(Fault::in_file(file, format!("{file}: {why}")));
        }
    }
}
