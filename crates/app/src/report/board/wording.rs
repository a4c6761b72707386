//! The wording that the leaderboard's formats share.

use crate::board::{BestScore, Board, Category, Measure, Standing, difference};
use crate::board::{Change, Since};
use crate::report::{phrases, scores};
use golf_model::score::Size;
use golf_model::task::PublishedScore;

pub(crate) fn was_and_saved(board: &Board, standing: &Standing) -> Option<(usize, i64)> {
    let since = board.since.as_ref().filter(|_| standing.best)?;
    let was = since.then.get(&Category::of(&standing.record))?.score;
    Some((was, difference(was, board.by.of(&standing.record.size))))
}

pub(crate) fn unit(by: Measure) -> &'static str {
    match by {
        Measure::Bytes => "bytes",
        Measure::Chars => "chars",
    }
}

pub(crate) fn score(by: Measure, size: &Size) -> String {
    let score = by.of(size);
    scores::score(&Size {
        bytes: score - size.flag_bytes(),
        score,
        ..size.clone()
    })
}

pub(crate) fn starred(score: usize, has_uncounted: bool) -> String {
    format!("{score}{}", if has_uncounted { "*" } else { "" })
}

pub(crate) fn mark(mark: &BestScore) -> String {
    starred(mark.score, !mark.uncounted.is_empty())
}

/// As on a golf card: under par is negative.
pub(crate) fn signed(difference: i64) -> String {
    match difference {
        0 => "0".to_owned(),
        _ => format!("{difference:+}"),
    }
}

pub(crate) fn published(published: &PublishedScore) -> String {
    match &published.language {
        Some(language) => format!("{} in {language}", published.score),
        None => published.score.to_string(),
    }
}

pub(crate) fn since_summary(by: Measure, since: &Since) -> String {
    let moved = if since.saved < 0 { "added" } else { "saved" };
    let unit = match since.saved.abs() {
        1 => unit(by).trim_end_matches('s'),
        _ => unit(by),
    };
    let name = match since.commit.starts_with(&since.revision) {
        true => format!("{:.7}", since.commit),
        false => format!("{} ({:.7})", since.revision, since.commit),
    };
    let worse = match since.worse {
        0 => "no best score got worse".to_owned(),
        worse => format!("{} got worse", phrases::pluralize(worse, "best score")),
    };
    format!("{} {unit} {moved} since {name}; {worse}", since.saved.abs())
}

/// What is not on the board, and why.
pub fn omissions(board: &Board) -> Vec<String> {
    let mut lines = phrases::left_out(&board.left_out, "not on the board");
    if !board.unanswered.is_empty() {
        let tasks = phrases::abbreviated_list(&board.unanswered);
        lines.push(format!("no accepted submission for {tasks}"));
    }
    lines
}

/// A sentence about a change, if it is for the worse.
pub fn worsening(change: &Change) -> Option<String> {
    let (was, reason) = change.was.as_ref().zip(change.reason.as_ref())?;
    let now = change.now.as_ref().map_or("nothing".to_owned(), mark);
    let Category { task, language } = &change.category;
    Some(format!(
        "{task} in {language} went from {} to {now}: {reason}",
        mark(was)
    ))
}
