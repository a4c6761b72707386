//! Builds a board: judges the current submissions, and adds the history and the times if they were requested.

use anyhow::Result;

use super::changes::History;
use super::past::{HistoryReader, Revision};
use super::standings::{Board, competes};
use crate::bench::quick_times;
use crate::discovery::{Discovered, Discovery, Targets, judge_all};
use crate::fault::Faults;
use golf_engine::Judge;
use golf_model::node::FileNode;
use golf_model::score::Measure;
use golf_model::submission::{Submission, Verdict};
use golf_runner::event::Event;

/// The options of a board.
pub struct BoardBuilder<'a> {
    /// Finds the task and language of an old file.
    pub discovery: &'a Discovery<'a>,
    /// The tasks and files that the board includes.
    pub targets: &'a Targets<'a>,
    /// The folder whose git history is read. It is `None` if the submissions come from several folders.
    pub folder: Option<FileNode>,
    /// Whether to rank by bytes or by characters.
    pub by: Measure,
    /// The revision to compare with.
    pub since: Option<Revision>,
    /// How many commits the history goes back.
    pub history: usize,
    /// Whether to time each accepted submission.
    pub with_times: bool,
}

impl BoardBuilder<'_> {
    /// Judges the submissions and ranks them.
    pub fn board(
        self,
        judge: &Judge,
        mut found: Vec<Discovered>,
        faults: &mut Faults,
    ) -> Result<Board> {
        found.retain(competes);
        let judged = judge_all(judge, found, faults);
        let needs_history = self.since.is_some() || self.history > 0;
        let today = judged.iter().filter(|_| needs_history).map(
            |(Discovered { submission, .. }, record)| {
                (
                    submission.file.path().to_owned(),
                    (submission.clone(), record.verdict()),
                )
            },
        );
        let today = today.collect();
        let mut board = Board::new(self.by, &self.targets.tasks, judged);
        let complete = &|old: Submission| {
            self.targets
                .filter(old.file.clone().path(), self.discovery.resolve(old))
        };
        let past = HistoryReader {
            judge,
            folder: self.folder.as_ref(),
            board: &board,
            today,
            complete,
        };
        let (since, warnings) = self
            .since
            .map(|revision| past.since(revision))
            .transpose()?
            .unzip();
        for warning in warnings.iter().flatten() {
            (judge.host.events)(Event::warning(format!(
                "an old file is not compared: {warning}"
            )));
        }
        if self.history > 0 {
            board.history = past.history(self.history).unwrap_or_else(History::missing);
        }
        board.since = since;
        if self.with_times {
            add_times(judge, &mut board, faults);
        }
        let all_skipped = board
            .left_out
            .iter()
            .all(|record| record.verdict() == Some(Verdict::Skipped));
        if board.standings.is_empty() && !board.left_out.is_empty() && all_skipped {
            faults.add("nothing was judged, as no submission's language is installed");
        }
        Ok(board)
    }
}

fn add_times(judge: &Judge, board: &mut Board, faults: &mut Faults) {
    let tasks: Vec<_> = board.tasks().collect();
    let timed = judge.host.map("tasks timed", &tasks, |task| {
        let entries: Vec<_> = task.iter().map(|standing| &standing.entry).collect();
        (task.len(), quick_times(judge, &entries))
    });
    let times = (timed.into_iter())
        .flat_map(|(count, times)| faults.ok_or_record(times).unwrap_or(vec![None; count]));
    for (standing, seconds) in board.standings.iter_mut().zip(times) {
        standing.seconds = seconds;
    }
}
