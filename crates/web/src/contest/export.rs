//! The files that the host can download: two tables as CSV, and the whole contest as one page.

use anyhow::{Result, bail};
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use maud::html;

use super::auth::Host;
use super::database::Selection;
use super::{App, Contest, views};
use crate::http::{ApiResult, blocking};
use crate::view::statement;
use golf_app::report::html::page;
use golf_app::report::table::{Table, or_blank};
use golf_model::text::escape_invalid;

pub(super) async fn download(
    State(contest): App,
    _: Host,
    Path(name): Path<String>,
) -> ApiResult<impl IntoResponse> {
    let contents = blocking(move || Ok(render(&contest, &name)?)).await?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], contents))
}

fn render(contest: &Contest, name: &str) -> Result<String> {
    match name {
        "standings.csv" => standings(contest),
        "submissions.csv" => submissions(contest),
        "archive.html" => archive(contest),
        _ => bail!("the exports are standings.csv, submissions.csv and archive.html"),
    }
}

fn standings(contest: &Contest) -> Result<String> {
    let (tasks, scores) = (&contest.config.tasks, contest.database.scores()?);
    let for_tasks = tasks
        .iter()
        .flat_map(|task| ["points", "score", "language"].map(|it| format!("{task} {it}")));
    let mut table = Table::new(
        ["rank", "player", "points"]
            .map(String::from)
            .into_iter()
            .chain(for_tasks),
    );
    for row in scores.standings(tasks, None, contest.config.scoring) {
        let results = row.results.iter().flat_map(|result| {
            result
                .map(|(it, points)| {
                    [
                        points.to_string(),
                        it.score.to_string(),
                        it.language.clone(),
                    ]
                })
                .unwrap_or_default()
        });
        table.push(
            [
                row.rank.to_string(),
                row.player.name.clone(),
                row.points.to_string(),
            ]
            .into_iter()
            .chain(results),
        );
    }
    table.csv()
}

fn submissions(contest: &Contest) -> Result<String> {
    let mut table = Table::new([
        "id", "arrived", "player", "task", "language", "score", "verdict", "removed", "source",
    ]);
    for it in contest.database.attempts(Selection::All)? {
        table.push([
            it.id.to_string(),
            it.arrived_at.to_string(),
            it.player_name,
            it.task,
            it.language,
            it.score.to_string(),
            or_blank(it.verdict),
            or_blank(it.removed),
            escape_invalid(&contest.database.source(it.id)?),
        ]);
    }
    table.csv()
}

/// A page with no script and nothing to fetch.
fn archive(contest: &Contest) -> Result<String> {
    let (config, scores) = (&contest.config, contest.database.scores()?);
    let workspace = contest.loader.load()?;
    let rows = scores.standings(&config.tasks, None, config.scoring);
    let body = html! {
        h1 { (config.title) }
        @if let Some(end) = contest.end()? { p.quiet { "End: " (views::time(end)) } }
        section { h2 { "Standings" } (views::results::standings(&config.tasks, &rows)) }
        @for name in &config.tasks {
            @let task = workspace.course.task(name)?;
            section {
                h2 { (name) }
                details { summary { "Statement" } (statement::statement(&task)?) }
                (views::results::solutions(&contest.database, name)?)
            }
        }
    };
    Ok(page(&config.title, body))
}
