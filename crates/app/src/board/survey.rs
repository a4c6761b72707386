//! Makes a board: judges today's submissions, and looks up whatever else was asked for.

use anyhow::Result;

use super::changes::History;
use super::past::{Past, Revision};
use super::standings::{Board, competes};
use crate::bench::rough_times;
use crate::fault::Faults;
use crate::gather::{Found, Gatherer, Roster, judge_all};
use golf_engine::Judge;
use golf_model::node::Node;
use golf_model::score::Measure;
use golf_model::submission::{Submission, Verdict};
use golf_runner::event::Event;

pub struct Survey<'a> {
    pub gatherer: &'a Gatherer<'a>,
    pub roster: &'a Roster<'a>,
    /// The one folder of submissions, whose past is read.
    pub folder: Option<Node>,
    pub by: Measure,
    pub since: Option<Revision>,
    /// How many commits the history goes back.
    pub history: usize,
    pub with_times: bool,
}

impl Survey<'_> {
    pub fn board(self, judge: &Judge, mut found: Vec<Found>, faults: &mut Faults) -> Result<Board> {
        found.retain(competes);
        let judged = judge_all(judge, found, faults);
        let looks_back = self.since.is_some() || self.history > 0;
        let today =
            judged
                .iter()
                .filter(|_| looks_back)
                .map(|(Found { submission, .. }, record)| {
                    (
                        submission.file.path().to_owned(),
                        (submission.clone(), record.verdict()),
                    )
                });
        let today = today.collect();
        let mut board = Board::new(self.by, &self.roster.tasks, judged);
        let complete = &|old: Submission| {
            self.roster
                .admit(old.file.clone().path(), self.gatherer.complete(old))
        };
        let past = Past {
            judge,
            folder: self.folder.as_ref(),
            board: &board,
            today,
            complete,
        };
        let (since, doubts) = self
            .since
            .map(|revision| past.since(revision))
            .transpose()?
            .unzip();
        for doubt in doubts.iter().flatten() {
            (judge.host.events)(Event::warning(format!(
                "an old file is not compared: {doubt}"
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
        (task.len(), rough_times(judge, &entries))
    });
    let times = (timed.into_iter())
        .flat_map(|(count, times)| faults.keep(times).unwrap_or(vec![None; count]));
    for (standing, seconds) in board.standings.iter_mut().zip(times) {
        standing.seconds = seconds;
    }
}
