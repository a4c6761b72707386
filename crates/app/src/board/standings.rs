//! Accepted submissions, ranked within their task and language.

use std::collections::BTreeMap;

use serde::Serialize;

use super::best::{BestScore, BestScores, Category};
use super::changes::{History, Since};
use golf_engine::discovered::Discovered;
use golf_engine::entry::Entry;
use golf_engine::record::Record;
use golf_model::node::natural_order;
use golf_model::score::Measure;
use golf_model::submission::Verdict;
use golf_model::task::PublishedScore;

/// An accepted submission with its rank.
#[derive(Serialize)]
pub(crate) struct Standing {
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

/// The ranked submissions of a course.
#[derive(Default)]
pub struct Board {
    pub(crate) by: Measure,
    /// Sorted by task, then by each language's best score, then by rank.
    pub(crate) standings: Vec<Standing>,
    /// The submissions that were rejected or skipped.
    pub(crate) left_out: Vec<Record>,
    /// Tasks that have no accepted submission.
    pub(crate) unanswered: Vec<String>,
    /// The changes since a revision, if one was given.
    pub since: Option<Since>,
    pub(crate) history: History,
}

impl Board {
    pub(crate) fn new(by: Measure, tasks: &[String], judged: Vec<(Discovered, Record)>) -> Board {
        let mut board = Board {
            by,
            ..Board::default()
        };
        let mut categories = BTreeMap::<Category, Vec<(Entry, Record)>>::new();
        for (found, record) in judged {
            match (record.verdict(), found.entry()) {
                (Some(Verdict::Accepted), Ok(entry)) => {
                    let competitors = categories.entry(Category::of(&record)).or_default();
                    competitors.push((entry, record));
                }
                _ => board.left_out.push(record),
            }
        }
        let answered: std::collections::HashSet<_> =
            categories.keys().map(|category| &category.task).collect();
        let unanswered = tasks.iter().filter(|task| !answered.contains(task));
        board.unanswered = unanswered.cloned().collect();
        let mut categories: Vec<(Category, Vec<Standing>)> = categories
            .into_iter()
            .map(|(category, competitors)| (category, ranked(by, competitors)))
            .collect();
        let best = |standings: &[Standing]| by.of(&standings[0].record.size);
        categories
            .sort_by(|a, b| natural_order(&a.0.task, &b.0.task).then(best(&a.1).cmp(&best(&b.1))));
        board.standings = categories
            .into_iter()
            .flat_map(|(_, ranked)| ranked)
            .collect();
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

    pub(crate) fn bests(&self) -> BestScores {
        let best = |record| (Category::of(record), BestScore::of(record, self.by));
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
            let (language, size) = (Category::of(&leader.record).language, &leader.record.size);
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
        .map(|competitors| &competitors[0])
}

pub(crate) fn difference(score: usize, other: usize) -> i64 {
    score as i64 - other as i64
}

/// Sorts and ranks one category. Among equal scores, a submission with no uncounted text comes first.
fn ranked(by: Measure, mut competitors: Vec<(Entry, Record)>) -> Vec<Standing> {
    competitors.sort_by_key(|(_, record)| (by.of(&record.size), record.size.uncounted.len()));
    let scores: Vec<usize> = competitors
        .iter()
        .map(|entry| by.of(&entry.1.size))
        .collect();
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
    competitors.into_iter().map(standing).collect()
}

/// A deliberately wrong program is a test of the task, not an answer to it.
pub(crate) fn competes(found: &Discovered) -> bool {
    let expect = found.submission.settings.expect;
    expect.is_none_or(|verdict| verdict == Verdict::Accepted)
}
