//! Judges the submissions that were found, and collects the errors.

use std::path::PathBuf;

use golf_engine::Judge;
use golf_engine::found::{Found, records_of};
use golf_engine::record::{Judgement, Record};
use golf_model::submission::Verdict;

use crate::fault::Faults;

/// Each with its record; those that could not be judged become faults.
pub fn judge_all(judge: &Judge, all: Vec<Found>, faults: &mut Faults) -> Vec<(Found, Record)> {
    let records = records_of(judge, &all);
    let keep = |(found, record): (Found, _)| {
        faults
            .keep_for(&found.submission.file, record)
            .map(|record| (found, record))
    };
    all.into_iter().zip(records).filter_map(keep).collect()
}

/// It is a fault if a file that was `named` could not be run. A page of answers is like a folder, though: some of its
/// languages may well be missing.
pub fn blame_skipped(judged: &[(Found, Record)], named: &[PathBuf], faults: &mut Faults) {
    for in_file in judged.chunk_by(|a, b| a.1.file == b.1.file) {
        if let [(found, record)] = in_file
            && let Some(Judgement {
                verdict: Verdict::Skipped,
                message: Some(why),
                ..
            }) = &record.judgement
            && named
                .iter()
                .any(|path| path == found.submission.file.path())
        {
            faults.blame(&record.file, why);
        }
    }
}
