//! The standings, and the solutions that are shown after the end.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use maud::{Markup, html};

use super::time;
use crate::contest::database::{Attempt, Database, Selection};
use crate::contest::standings::Row;
use golf_app::report::html::code;

pub(crate) fn standings(tasks: &[String], rows: &[Row]) -> Markup {
    html! {
        @if rows.is_empty() { p.quiet { "No one is on this board yet." } } @else {
            table.standings {
                thead { tr { th { "Rank" } th { "Player" } th.number { "Points" } @for task in tasks { th.number.result { (task) } } } }
                tbody { @for row in rows {
                    tr data-player=(row.player.name) {
                        td { (row.rank) } td.name { bdi { (row.player.name) } } td.number { strong { (row.points) } }
                        @for (task, result) in tasks.iter().zip(&row.results) {
                            td.number.result data-label=(task) { @if let Some((attempt, points)) = result {
                                span.under[*points == 1000] { (attempt.score) " bytes" }
                                " " small.quiet { (attempt.language) " · " (points) }
                            } }
                        }
                    }
                } }
            }
        }
    }
}

/// Each player's best program in each language, shortest first, and each submission that set a record.
pub(crate) fn solutions(database: &Database, task: &str) -> Result<Markup> {
    let accepted = database.attempts(Selection::Accepted(task))?;
    let mut bests = Vec::from_iter(&accepted);
    bests.sort_by_key(|it| it.score);
    let mut seen = HashSet::new();
    bests.retain(|it| seen.insert((it.player, &it.language)));
    let mut shortest = HashMap::new();
    let is_record = |it: &&Attempt| {
        let known = shortest.entry(it.language.clone()).or_insert(u32::MAX);
        it.score < std::mem::replace(known, it.score.min(*known))
    };
    let records = Vec::from_iter(accepted.iter().filter(is_record));
    Ok(html! {
        @if accepted.is_empty() { p.quiet { "No one solved this task." } } @else {
            div.figures { @for it in bests {
                figure {
                    figcaption { (it.score) " bytes · " (it.language) " · " bdi { (it.player_name) } }
                    (code::block(database.source(it.id)?))
                }
            } }
            h3 { "History" }
            p.quiet { "Each of these was the shortest in its language when it arrived." }
            table.stacking {
                thead { tr { th { "Player" } th { "Time" } th { "Language" } th { "Program" } } }
                tbody { @for it in records { tr {
                    td.name { bdi { (it.player_name) } }
                    td data-label="Time" { (time(it.arrived_at)) }
                    td data-label="Language" { (it.language) }
                    td data-label="Program" {
                        details id={ "record-" (it.id) } { summary { (it.score) " bytes" } (code::block(database.source(it.id)?)) }
                    }
                } } }
            }
        }
    })
}
