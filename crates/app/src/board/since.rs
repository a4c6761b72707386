//! Compares the board with the best scores at a revision.

use std::collections::{BTreeSet, HashMap};

use super::best::{BestScore, BestScores, Category};
use super::changes::{Change, Since};
use super::standings::{Board, difference};
use golf_model::node::natural_order;
use golf_model::submission::Verdict;

pub(crate) fn since(board: &Board, revision: &str, commit: &str, then: BestScores) -> Since {
    let now = board.bests();
    let accepted = board.standings.iter().map(|standing| &standing.record);
    let verdicts: HashMap<&str, Option<Verdict>> = (accepted.chain(&board.left_out))
        .map(|record| (&record.file[..], record.verdict()))
        .collect();
    let reason = |was: &BestScore| match verdicts.get(&was.file[..]).copied().flatten() {
        Some(Verdict::Accepted) => format!("{} scores more", was.file),
        Some(verdict) => format!("{} is no longer accepted: {verdict}", was.file),
        None => format!("{} is gone from the board", was.file),
    };
    let change = |category: &Category| {
        let (was, now) = (then.get(category), now.get(category));
        let saved = (was.zip(now)).map(|(was, now)| difference(was.score, now.score));
        let worse = now.is_none() || saved.is_some_and(|saved| saved < 0);
        (saved != Some(0)).then(|| Change {
            category: category.clone(),
            reason: was.filter(|_| worse).map(reason),
            was: was.cloned(),
            now: now.cloned(),
            saved,
            worse,
        })
    };
    let categories: BTreeSet<&Category> = then.keys().chain(now.keys()).collect();
    let mut changes: Vec<Change> = categories.into_iter().filter_map(change).collect();
    changes.sort_by(|a, b| natural_order(&a.category.task, &b.category.task));
    Since {
        revision: revision.to_owned(),
        commit: commit.to_owned(),
        saved: changes.iter().filter_map(|change| change.saved).sum(),
        worse: changes.iter().filter(|change| change.worse).count(),
        changes,
        then,
    }
}
