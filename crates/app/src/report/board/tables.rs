//! The leaderboard as tables.

use anstyle::{AnsiColor, Style};

use super::wording::{
    mark, omissions, published, score, signed, since_summary, starred, unit, was_and_saved,
};
use crate::board::{Board, Standing, difference};
use crate::board::{Change, Since};
use crate::report::phrases::not_counted;
use crate::report::sections::{Section, Sections};
use crate::report::table::{Cell, Table, or_blank};

pub(crate) fn sections(board: &Board) -> Sections {
    let since = board
        .since
        .as_ref()
        .map(|since| Section::Table(since_summary(board.by, since), changes(since)));
    let sections = [
        Section::Table(String::new(), standings(board)),
        Section::Table(String::new(), totals(board)),
        Section::Notes(omissions(board)),
    ];
    Sections(sections.into_iter().chain(since).collect())
}

fn standings(board: &Board) -> Table {
    let mut table = Table::new([
        "task",
        "language",
        "rank",
        "file",
        unit(board.by),
        "par",
        "to par",
        "published",
        "to published",
        "",
    ]);
    for task in board.tasks() {
        let least = task.iter().map(|it| board.by.of(&it.record.size)).min();
        for standing in task {
            let Standing { record, best, .. } = standing;
            let (par, known) = (board.par(standing), board.published(standing));
            let against = |other: Option<usize>| {
                other.map_or_else(Cell::default, |other| {
                    coloured(difference(record.size.score, other))
                })
            };
            let remarks = [
                best.then(|| match Some(board.by.of(&record.size)) == least {
                    true => "best overall".to_owned(),
                    false => "best".to_owned(),
                }),
                not_counted(&record.size.uncounted),
            ];
            table.push([
                Cell::from(or_blank(record.task.as_ref())),
                or_blank(record.language.as_ref()).into(),
                standing.rank.to_string().into(),
                short_name(standing).into(),
                Cell {
                    text: score(board.by, &record.size),
                    style: if *best {
                        Style::new().bold()
                    } else {
                        Style::new()
                    },
                },
                or_blank(par).into(),
                against(par),
                or_blank(known.filter(|_| *best).map(published)).into(),
                against(known.filter(|_| *best).map(|known| known.score)),
                remarks
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("; ")
                    .into(),
            ]);
        }
    }
    table
}

/// Without the `golfed/TASK/` that the row says already.
pub(crate) fn short_name(standing: &Standing) -> &str {
    let file = &standing.record.file;
    let folder = format!("golfed/{}/", or_blank(standing.record.task.as_ref()));
    file.split_once(&folder).map_or(file, |(_, name)| name)
}

fn coloured(difference: i64) -> Cell {
    let colour = match difference.signum() {
        -1 => Some(AnsiColor::Green.into()),
        1 => Some(AnsiColor::Red.into()),
        _ => None,
    };
    Cell {
        text: signed(difference),
        style: Style::new().fg_color(colour),
    }
}

fn totals(board: &Board) -> Table {
    let mut table = Table::new(["language", "tasks", "total", "to par"]);
    if board.tasks().nth(1).is_some() {
        for total in board.totals() {
            table.push([
                Cell::from(total.language),
                total.tasks.to_string().into(),
                starred(total.score, total.has_uncounted).into(),
                total.to_par.map(coloured).unwrap_or_default(),
            ]);
        }
    }
    table
}

fn changes(since: &Since) -> Table {
    let mut table = Table::new(["task", "language", "was", "now", "saved", ""]);
    for change in &since.changes {
        let colour = if change.worse {
            AnsiColor::Red
        } else {
            AnsiColor::Green
        };
        table.push([
            Cell::from(change.category.task.clone()),
            change.category.language.clone().into(),
            or_blank(change.was.as_ref().map(mark)).into(),
            or_blank(change.now.as_ref().map(mark)).into(),
            Cell {
                text: or_blank(change.saved),
                style: colour.on_default(),
            },
            remark(change).into(),
        ]);
    }
    table
}

pub(crate) fn remark(change: &Change) -> String {
    let marks = [&change.was, &change.now].into_iter().flatten();
    let mut remarks: Vec<String> = (change.reason.iter().map(|why| format!("worse: {why}")))
        .chain(change.was.is_none().then(|| "new".to_owned()))
        .chain(marks.filter_map(|mark| not_counted(&mark.uncounted)))
        .collect();
    remarks.dedup();
    remarks.join("; ")
}

pub(crate) fn spreadsheet(board: &Board) -> Table {
    let mut table = Table::new([
        "file",
        "task",
        "language",
        "bytes",
        "chars",
        "score",
        "verdict",
        "cases",
        "rank",
        "best",
        "par",
        "published",
        "published_language",
        "was",
        "saved",
        "uncounted",
    ]);
    for standing in &board.standings {
        let (record, known) = (&standing.record, standing.published.as_ref());
        let (was, saved) = was_and_saved(board, standing).unzip();
        table.push([
            record.file.clone(),
            or_blank(record.task.as_ref()),
            or_blank(record.language.as_ref()),
            record.size.bytes.to_string(),
            record.size.chars.to_string(),
            record.size.score.to_string(),
            or_blank(record.verdict()),
            or_blank(record.judgement.as_ref().map(|judgement| judgement.cases)),
            standing.rank.to_string(),
            standing.best.to_string(),
            or_blank(record.par),
            or_blank(known.map(|known| known.score)),
            or_blank(known.and_then(|known| known.language.as_ref())),
            or_blank(was),
            or_blank(saved),
            record.size.uncounted.join(", "),
        ]);
    }
    table
}
