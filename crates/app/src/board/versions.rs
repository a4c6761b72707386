//! Every version that the submissions have had.
//!
//! A snapshot lists the versions in one commit by their indexes, shortest first.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::best::{BestScore, BestScores, Category};
use super::git::Id;
use crate::discovery::{Discovered, records_of};
use golf_engine::Judge;
use golf_model::submission::Verdict;

/// One version of one file.
pub(crate) struct Version {
    pub entry: Discovered,
    pub category: Category,
    pub score: BestScore,
    pub accepted: Option<bool>,
    pub is_unchanged: bool,
}

#[derive(Default)]
pub(crate) struct Versions {
    pub all: Vec<Version>,
    pub by_contents: HashMap<(PathBuf, Id, Option<Id>), Option<usize>>,
    /// Why an old file could not be judged.
    pub warnings: BTreeSet<String>,
}

impl Versions {
    pub(crate) fn add(&mut self, version: Result<Option<Version>>) -> Option<usize> {
        let version = version.unwrap_or_else(|error| {
            self.warnings.insert(format!("{error:#}"));
            None
        });
        self.all.push(version?);
        Some(self.all.len() - 1)
    }

    /// Judges the shortest version of each category, and the next shortest whenever one is rejected.
    pub(crate) fn judge_shortest(&mut self, snapshots: &[Vec<usize>], judge: &Judge) {
        loop {
            let open: BTreeSet<usize> = (snapshots.iter())
                .flat_map(|snapshot| self.shortest_candidates(snapshot))
                .filter(|&index| self.all[index].accepted.is_none())
                .collect();
            if open.is_empty() {
                return;
            }
            let entry = |&index: &usize| self.all[index].entry.clone();
            let records = records_of(judge, &open.iter().map(entry).collect::<Vec<_>>());
            for (index, record) in open.into_iter().zip(records) {
                let judgement = record.and_then(|record| record.judgement.context("not judged"));
                let version = &mut self.all[index];
                version.accepted =
                    Some((judgement.as_ref()).is_ok_and(|it| it.verdict == Verdict::Accepted));
                self.warnings.extend(match judgement {
                    Ok(judgement) if judgement.verdict == Verdict::Skipped => judgement
                        .message
                        .map(|why| format!("{}: {why}", version.score.file)),
                    Ok(_) => None,
                    Err(error) => Some(format!("{error:#}")),
                });
            }
        }
    }

    /// For each task and language, the shortest version that is not known to be wrong.
    fn shortest_candidates(&self, snapshot: &[usize]) -> Vec<usize> {
        let mut taken = HashSet::new();
        let leads = |&index: &usize| {
            let version = &self.all[index];
            version.accepted != Some(false) && taken.insert(&version.category)
        };
        snapshot.iter().copied().filter(leads).collect()
    }

    pub(crate) fn bests(&self, snapshot: &[usize]) -> BestScores {
        let best = |index: usize| {
            (
                self.all[index].category.clone(),
                self.all[index].score.clone(),
            )
        };
        self.shortest_candidates(snapshot)
            .into_iter()
            .map(best)
            .collect()
    }
}
