//! Accepted submissions, ranked within their task and language.

use std::collections::BTreeMap;

use serde::Serialize;

use super::changes::{History, Since};
use super::marks::{Bests, Mark, Slot};
use golf_engine::entry::Entry;
use golf_engine::found::Found;
use golf_engine::record::Record;
use golf_model::node::natural_order;
use golf_model::score::Measure;
use golf_model::submission::Verdict;
use golf_model::task::PublishedScore;

#[derive(Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub(crate) record: Record,
    /// Within the task and language. Equal scores share a rank.
    pub(crate) rank: usize,
    pub(crate) best: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) published: Option<PublishedScore>,
    /// The time for one input, where it was measured.
    #[serde(skip)]
    pub(crate) seconds: Option<f64>,
    #[serde(skip)]
    pub(crate) entry: Entry,
}

/// The sum of one language's best scores.
#[derive(Default, Serialize)]
pub(crate) struct Total {
    pub language: String,
    pub tasks: usize,
    pub score: usize,
    /// Score minus par, over the tasks that have a par.
    pub to_par: Option<i64>,
    pub has_uncounted: bool,
}

#[derive(Default)]
pub struct Board {
    pub(crate) by: Measure,
    /// By task; within it the language with the best score first; within that by rank.
    pub(crate) standings: Vec<Standing>,
    /// Rejected or skipped.
    pub(crate) left_out: Vec<Record>,
    /// Tasks that have no accepted submission.
    pub(crate) unanswered: Vec<String>,
    pub since: Option<Since>,
    pub(crate) history: History,
}

impl Board {
    pub(crate) fn new(by: Measure, tasks: &[String], judged: Vec<(Found, Record)>) -> Board {
        let mut board = Board {
            by,
            ..Board::default()
        };
        let mut slots = BTreeMap::<Slot, Vec<(Entry, Record)>>::new();
        for (found, record) in judged {
            match (record.verdict(), found.entry()) {
                (Some(Verdict::Accepted), Ok(entry)) => {
                    let rivals = slots.entry(Slot::of(&record)).or_default();
                    rivals.push((entry, record));
                }
                _ => board.left_out.push(record),
            }
        }
        let answered: std::collections::HashSet<_> = slots.keys().map(|slot| &slot.task).collect();
        let unanswered = tasks.iter().filter(|task| !answered.contains(task));
        board.unanswered = unanswered.cloned().collect();
        let mut slots: Vec<(Slot, Vec<Standing>)> = slots
            .into_iter()
            .map(|(slot, rivals)| (slot, ranked(by, rivals)))
            .collect();
        let best = |standings: &[Standing]| by.of(&standings[0].record.size);
        slots.sort_by(|a, b| natural_order(&a.0.task, &b.0.task).then(best(&a.1).cmp(&best(&b.1))));
        board.standings = slots.into_iter().flat_map(|(_, ranked)| ranked).collect();
        board
    }

    pub(crate) fn tasks(&self) -> impl Iterator<Item = &[Standing]> {
        self.standings
            .chunk_by(|a, b| a.record.task == b.record.task)
    }

    /// One standing for each task and language.
    pub(crate) fn leaders(&self) -> impl Iterator<Item = &Standing> {
        self.tasks().flat_map(leaders)
    }

    pub(crate) fn bests(&self) -> Bests {
        let best = |record| (Slot::of(record), Mark::of(record, self.by));
        self.leaders().map(|leader| best(&leader.record)).collect()
    }

    /// Par is in bytes, so it says nothing about characters.
    pub(crate) fn par(&self, standing: &Standing) -> Option<usize> {
        standing.record.par.filter(|_| self.by == Measure::Bytes)
    }

    pub(crate) fn published<'a>(&self, standing: &'a Standing) -> Option<&'a PublishedScore> {
        let published = standing.published.as_ref();
        published.filter(|_| self.by == Measure::Bytes)
    }

    pub(crate) fn totals(&self) -> Vec<Total> {
        let mut totals = BTreeMap::<String, Total>::new();
        for leader in self.leaders() {
            let (language, size) = (Slot::of(&leader.record).language, &leader.record.size);
            let total = totals.entry(language.clone()).or_default();
            total.language = language;
            total.tasks += 1;
            total.score += self.by.of(size);
            total.has_uncounted |= !size.uncounted.is_empty();
            if let Some(par) = self.par(leader) {
                *total.to_par.get_or_insert(0) += difference(size.score, par);
            }
        }
        let mut totals: Vec<Total> = totals.into_values().collect();
        totals.sort_by_key(|total| (std::cmp::Reverse(total.tasks), total.score));
        totals
    }
}

/// The first of each language, among one task's standings.
pub(crate) fn leaders(task: &[Standing]) -> impl Iterator<Item = &Standing> {
    task.chunk_by(|a, b| a.record.language == b.record.language)
        .map(|rivals| &rivals[0])
}

pub(crate) fn difference(score: usize, other: usize) -> i64 {
    score as i64 - other as i64
}

/// Among equals, one that is counted in full comes first.
fn ranked(by: Measure, mut rivals: Vec<(Entry, Record)>) -> Vec<Standing> {
    rivals.sort_by_key(|(_, record)| (by.of(&record.size), record.size.uncounted.len()));
    let scores: Vec<usize> = rivals.iter().map(|rival| by.of(&rival.1.size)).collect();
    let standing = |(entry, record): (Entry, Record)| {
        let rank = 1 + scores.partition_point(|&score| score < by.of(&record.size));
        Standing {
            published: entry.task.spec.published.clone(),
            best: rank == 1,
            seconds: None,
            rank,
            record,
            entry,
        }
    };
    rivals.into_iter().map(standing).collect()
}

/// A deliberately wrong program is a test of the task, not an answer to it.
pub(crate) fn competes(found: &Found) -> bool {
    let expect = found.submission.settings.expect;
    expect.is_none_or(|verdict| verdict == Verdict::Accepted)
}
