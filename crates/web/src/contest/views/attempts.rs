//! The lists of submissions and of players. A button's `data-action` names what the page's script does with its id.

use anyhow::Result;
use maud::{Markup, html};

use super::time;
use crate::contest::database::{Attempt, Database, Player, Selection};
use crate::view::results::badge;
use golf_app::report::html::code;

const PAGE_SIZE: u32 = 25;

/// Selects a page of the latest submissions below an id. One more is selected, to show whether there is a further page.
pub(crate) fn page(player: Option<i64>, below: Option<i64>) -> Selection<'static> {
    Selection::Latest {
        player,
        below: below.unwrap_or(i64::MAX),
        count: PAGE_SIZE + 1,
    }
}

fn action(name: &str, id: i64, label: &str) -> Markup {
    html! { button type="button" id={ (name) "-" (id) } data-action=(name) data-id=(id) { (label) } }
}

fn list(attempts: &[Attempt], mut row: impl FnMut(&Attempt) -> Result<Markup>) -> Result<Markup> {
    let shown = &attempts[..attempts.len().min(PAGE_SIZE as usize)];
    Ok(html! {
        @if shown.is_empty() { p.quiet { "There are no submissions yet." } }
        @for attempt in shown { article.attempt { (row(attempt)?) } }
        @if let Some(last) = shown.last().filter(|_| shown.len() < attempts.len()) { (action("older", last.id, "Older")) }
    })
}

/// The line that says what a submission is, with `more` at its end, and the reason for its state below.
fn summary(attempt: &Attempt, more: Markup) -> Markup {
    html! {
        div.row {
            @match attempt.verdict {
                _ if attempt.removed.is_some() => span.badge.rejected { "removed" },
                Some(verdict) if !attempt.is_queued => (badge(verdict)),
                _ => span.badge.waiting { "queued" },
            }
            strong { (attempt.score) " bytes" }
            span { (attempt.task) " · " (attempt.language) }
            span.quiet { "#" (attempt.id) " · " (time(attempt.arrived_at)) }
            (more)
        }
        @if let Some(why) = attempt.removed.as_ref().or(attempt.message.as_ref()) { div.why { (code::block(why)) } }
    }
}

pub(crate) fn for_player(attempts: &[Attempt], bests: &[Attempt]) -> Result<Markup> {
    list(attempts, |attempt| {
        Ok(summary(
            attempt,
            html! {
                @if bests.iter().any(|it| it.id == attempt.id) { span.badge { "your best" } }
                (action("load", attempt.id, "Load"))
            },
        ))
    })
}

pub(crate) fn for_host(database: &Database, attempts: &[Attempt]) -> Result<Markup> {
    list(attempts, |attempt| {
        Ok(html! {
            (summary(attempt, html! {
                strong { bdi { (attempt.player_name) } }
                @if attempt.removed.is_some() { (action("restore-submission", attempt.id, "Restore")) }
                @else { (action("remove-submission", attempt.id, "Remove")) }
            }))
            details id={ "source-" (attempt.id) } { summary { "Source" } (code::block(database.source(attempt.id)?)) }
        })
    })
}

pub(crate) fn players(players: &[Player]) -> Markup {
    html! {
        @if players.is_empty() { p.quiet { "No one has joined yet." } }
        @for player in players {
            article.attempt { div.row {
                strong.name { bdi { (player.name) } }
                (action("attempts-of", player.id, "Submissions"))
                (action("new-link", player.id, "New link"))
                @match &player.removed {
                    Some(why) => { (action("restore-player", player.id, "Restore")) span.quiet { "Removed: " (why) } }
                    None => (action("remove-player", player.id, "Remove")),
                }
            } }
        }
    }
}
