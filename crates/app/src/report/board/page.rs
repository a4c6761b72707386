//! The leaderboard as one HTML page, with no scripts and nothing to fetch.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::charts::{Charts, SIZES_LAYOUTS};
use super::tables;
use super::wording::{mark, omissions, published, score, signed, since_summary, starred, unit};
use crate::board::Since;
use crate::board::{Board, Category, Standing, Total, difference};
use crate::fault::Faults;
use crate::report::escape::{visible, visible_lines};

use crate::report::html::svg::Look;
use crate::report::phrases::{duration, not_counted, pluralize};
use crate::report::table::or_blank;
use golf_model::text::escape_invalid;

/// The most of a source that the page shows.
const SOURCE_SHOWN: usize = 16 << 10;

/// The contents of the page, which the workbench shows too.
pub fn body(board: &Board, faults: &Faults) -> Markup {
    let totals = board.totals();
    let charts = Charts { board };
    html! {
        header {
            h1 { "Leaderboard" }
            p.quiet {
                (pluralize(board.standings.len(), "accepted submission")) " for "
                (pluralize(board.tasks().count(), "task")) ", in " (unit(board.by)) ". Shorter is better."
            }
            ul.totals aria-label="Totals of the best scores" { @for total in &totals { (tile(total)) } }
        }
        div {
            @if let Some(since) = &board.since { (changes(board, since)) }
            @if !board.standings.is_empty() { (overview(&charts)) }
            @for (number, task) in board.tasks().enumerate() { (card(&charts, number, task)) }
        }
        (footer(board, faults))
    }
}

/// The languages that have a score now, or had one in the history.
fn languages(board: &Board) -> BTreeSet<String> {
    let past = board
        .history
        .steps
        .keys()
        .map(|category| category.language.clone());
    board
        .totals()
        .into_iter()
        .map(|total| total.language)
        .chain(past)
        .collect()
}

fn language(name: &str) -> Markup {
    html! { span.language { (Look::of_language(name).swatch()) (visible(name)) } }
}

fn against(difference: i64) -> Markup {
    html! { span.under[difference < 0].over[difference > 0] { (signed(difference).replace('-', "−")) } }
}

fn tile(total: &Total) -> Markup {
    html! {
        li {
            (language(&total.language))
            strong { (starred(total.score, total.has_uncounted)) }
            span.quiet {
                (pluralize(total.tasks, "task"))
                @if let Some(to_par) = total.to_par { ", " (against(to_par)) " to par" }
            }
        }
    }
}

fn changes(board: &Board, since: &Since) -> Markup {
    html! {
        section {
            h2 { (visible(&since_summary(board.by, since))) }
            @if !since.changes.is_empty() {
                div.scroll { table {
                    thead { tr {
                        th { "Task" } th { "Language" } th.number { "Was" } th.number { "Now" } th.number { "Saved" } th { "Note" }
                    } }
                    tbody { @for change in &since.changes { tr {
                        td { (visible(&change.category.task)) }
                        td { (visible(&change.category.language)) }
                        td.number { (or_blank(change.was.as_ref().map(mark))) }
                        td.number { (or_blank(change.now.as_ref().map(mark))) }
                        td.number.over[change.worse].under[!change.worse] { (or_blank(change.saved)) }
                        td { (visible(&tables::remark(change))) }
                    } } }
                } }
            }
        }
    }
}

fn overview(charts: &Charts) -> Markup {
    let board = charts.board;
    html! {
        section {
            h2 { "Best sizes" }
            p.legend {
                @for name in languages(charts.board) { (language(&name)) }
                @if board.leaders().any(|leader| board.par(leader).is_some()) {
                    span.language { svg.swatch viewBox="0 0 14 14" aria-hidden="true" { path.par d="M0 7h12m0-4v8" {} } "par" }
                }
                @if board.leaders().any(|leader| board.published(leader).is_some()) {
                    span.language { svg.swatch viewBox="0 0 14 14" aria-hidden="true" { path.published d="M7 0v14" {} } "published" }
                }
            }
            div.scroll.tall tabindex="0" role="region" aria-label="Plot of sizes" {
                @for layout in &SIZES_LAYOUTS { (charts.sizes(layout)) }
            }
        }
    }
}

fn card(charts: &Charts, number: usize, task: &[Standing]) -> Markup {
    let (board, name) = (charts.board, Category::of(&task[0].record).task);
    let title = task[0].entry.task.spec.title.as_ref();
    let columns = [
        task.iter().any(|standing| board.par(standing).is_some()),
        board.published(&task[0]).is_some(),
        task.iter().any(|standing| standing.seconds.is_some()),
    ];
    let [has_par, has_published, has_time] = columns;
    let figures = [
        ("History", charts.history(&name)),
        ("Size against run time", charts.speed(task)),
    ];
    html! {
        section.task id={ "task-" (number + 1) } {
            h2 { (visible(&name)) }
            p.quiet {
                @if let Some(title) = title { (visible(title)) }
                @if let Some(known) = board.published(&task[0]) {
                    @if title.is_some() { " · " } "Published: " (visible(&published(known)))
                }
            }
            div.scroll { table.stacking {
                thead { tr {
                    th.language-column { "Language" } th { "Submission" } th.number { (unit(board.by)) }
                    @if has_par { th.number { "Par" } th.number { "To par" } }
                    @if has_published { th.number { "To published" } }
                    @if has_time { th.number { "Run time" } }
                } }
                tbody { @for standing in task { (row(charts, standing, columns)) } }
            } }
            div.figures {
                @for (caption, chart) in figures {
                    @if let Some(chart) = chart { figure { figcaption { (caption) } (chart) } }
                }
            }
        }
    }
}

fn row(charts: &Charts, standing: &Standing, [has_par, _, has_time]: [bool; 3]) -> Markup {
    let (board, record) = (charts.board, &standing.record);
    let (source, par) = (&standing.entry.submission.source, board.par(standing));
    html! {
        tr.best[standing.best] {
            td { (language(&Category::of(record).language)) }
            td.wide { details {
                summary {
                    span.file { (visible(tables::short_name(standing))) } " "
                    @if standing.best { span.badge { "best" } } @else { span.quiet { "#" (standing.rank) } }
                    @if let Some(note) = not_counted(&record.size.uncounted) { " " span.quiet { (visible(&note)) } }
                }
                pre { code { (visible_lines(&escape_invalid(&source[..source.len().min(SOURCE_SHOWN)]))) } }
                p.quiet {
                    @if source.len() > SOURCE_SHOWN { "Only its start is shown. " }
                    @if let Some(judgement) = &record.judgement { "Accepted on " (pluralize(judgement.cases as usize, "case")) "." }
                }
            } }
            td.number.score data-label=(unit(board.by)) { (score(board.by, &record.size)) }
            @if has_par {
                td.number data-label="par" { (or_blank(par)) }
                td.number data-label="to par" { @if let Some(par) = par { (against(difference(record.size.score, par))) } }
            }
            @if let Some(known) = board.published(standing) {
                td.number data-label="to published" { (against(difference(record.size.score, known.score))) }
            }
            @if has_time { td.number data-label="run time" { (or_blank(standing.seconds.map(duration))) } }
        }
    }
}

fn footer(board: &Board, faults: &Faults) -> Markup {
    let history = &board.history;
    html! {
        footer { ul {
            @for line in omissions(board) { li { (visible(&line)) } }
            @for error in &faults.causes() { li.over { "error: " (visible(error)) } }
            li { "A score marked * leaves out text that runs with the program, such as a header or flags." }
            @if let Some(why) = &history.missing {
                li { "There is no history: " (visible(why)) }
            } @else if !history.commits.is_empty() {
                li { "The history covers " (pluralize(history.commits.len(), "commit")) ". An old file counts only if today's cases accept it." }
            }
            @if board.standings.iter().any(|standing| standing.seconds.is_some()) {
                li {
                    "Run times are rough: one new process on one input, start-up included, over a few inputs on the machine that made this page. "
                    "Hollow markers are not the best in their language. " code { "golf bench" } " measures with care."
                }
            }
        } }
    }
}
