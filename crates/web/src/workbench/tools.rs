//! The routes for `shrink`, `pack`, `expr` and `post`. A search logs its progress, and ends with `proposal` events.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::Program;
use crate::Workspace;
use crate::http::Payload;
use crate::http::jobs::JobStream;
use crate::program::Source;
use golf_app::report::html::code;
use golf_app::report::{
    expr as expr_report, pack as pack_report, post as post_report, shrink as shrink_report,
};
use golf_engine::discovered::Discovered;
use golf_engine::record::Record;
use golf_engine::{Judge, Options};
use golf_expr::{GoalSyntax, Grammar, SearchLimits, Table};
use golf_model::score::Measure;
use golf_model::submission::Verdict;
use golf_model::toml_file::LimitValue;
use golf_optimize::pack::attempt::{self, PackSettings};
use golf_optimize::shrink::search::ShrinkEvent;
use golf_optimize::shrink::shrinker::Shrinker;

/// The defaults of `golf expr`.
const EXPR_MAX_LITERAL: i32 = 999;
const EXPR_MEMORY: usize = 1 << 30;

#[derive(Deserialize)]
pub(super) struct SearchRequest {
    #[serde(flatten)]
    program: Program,
    /// The most seconds for the search.
    budget: LimitValue,
    #[serde(default)]
    by_chars: bool,
    #[serde(default)]
    cases_only: bool,
}

impl SearchRequest {
    fn measure(&self) -> Measure {
        if self.by_chars {
            Measure::Chars
        } else {
            Measure::Bytes
        }
    }
}

/// Judges the program as strictly as one that will be published, unless it has no task. Fails if it is rejected.
/// If its language is not installed, that is only logged.
fn accepted(
    workspace: &Workspace,
    program: &Program,
    stream: &JobStream,
) -> Result<(Judge, Discovered, Record)> {
    let job = stream.job(Options {
        cold_published: true,
        ..Options::default()
    });
    let (judge, found) = (
        workspace.engine.start(&job),
        program.resolve(workspace, &job.events)?,
    );
    let (found, record) = match found.task {
        Some(_) => found.resolved(&judge)?,
        None => (found.clone(), found.counted()?),
    };
    if let Some(judgement) = &record.judgement {
        let why = judgement.message.as_deref().unwrap_or_default();
        match judgement.verdict {
            Verdict::Accepted => {}
            Verdict::Skipped => stream.log([format!("It was not judged: {why}")]),
            verdict => bail!("this needs an accepted program, and the verdict is {verdict}: {why}"),
        }
    }
    Ok((judge, found, record))
}

fn propose(stream: &JobStream, label: String, source: &[u8]) {
    let html = code::block(source).into_string();
    stream.send(
        "proposal",
        json!({ "label": label, "html": html, "file": Source::of(source) }),
    );
}

pub(super) async fn shrink(State(app): App, Payload(request): Payload<SearchRequest>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let workspace = app.loader.load()?;
        let (judge, found, record) = accepted(&workspace, &request.program, stream)?;
        let judgement = record
            .judgement
            .filter(|it| it.verdict == Verdict::Accepted)
            .context("shrinking needs a task and an installed language, to judge each candidate")?;
        let entry = found.entry()?;
        let shrinker = Shrinker::new(&entry, &workspace.course, &workspace.languages, &[])?;
        let show = |event| match event {
            ShrinkEvent::Tried(count) => stream.counter(&format!("Tried {count} candidates")),
            ShrinkEvent::Confirming => stream.progress("Confirming"),
            _ => stream.log(shrink_report::log_lines(&event)),
        };
        let budget = Duration::from_secs_f64(request.budget.0);
        let shrunk = (shrinker
            .by(request.measure())
            .cases_only(request.cases_only))
        .run(&judge, judgement, budget, false, &stream.stop, &show)?;
        stream.log(shrink_report::summary(&shrunk));
        stream.log(shrink_report::overfit_warning(&shrunk));
        let (from, to) = (shrunk.original_score, shrunk.by.of(&shrunk.record.size));
        if to < from {
            propose(stream, format!("From {from} to {to}"), &shrunk.bytes);
        }
        Ok(())
    })
}

pub(super) async fn pack(State(app): App, Payload(request): Payload<SearchRequest>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (judge, found, record) = accepted(&app.loader.load()?, &request.program, stream)?;
        stream.progress("Packing");
        let settings = PackSettings {
            budget: Duration::from_secs_f64(request.budget.0),
            verbatim: false,
            cases_only: request.cases_only,
            stop: stream.stop.clone(),
            by: request.measure(),
        };
        let packed = attempt::pack(&judge, &found, record, &settings)?;
        stream.log(pack_report::summary(&packed));
        if packed.packer.is_some() {
            propose(
                stream,
                format!("From {} to {}", packed.original_score, packed.packed_score),
                &packed.bytes,
            );
        }
        Ok(())
    })
}

#[derive(Deserialize)]
pub(super) struct ExprRequest {
    language: String,
    /// Each is `NAME=VALUES`.
    variables: Vec<String>,
    goal: String,
    #[serde(default)]
    truthy: bool,
    budget: LimitValue,
}

pub(super) async fn expr(State(app): App, Payload(request): Payload<ExprRequest>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let workspace = app.loader.load()?;
        let language = workspace.languages.named(&request.language)?;
        let title = language.title();
        let grammar =
            Grammar::named(&language.name).with_context(|| expr_report::unknown_language(title))?;
        let syntax = if request.truthy {
            GoalSyntax::Truths
        } else {
            GoalSyntax::Values
        };
        let table = Table::read(&request.variables, Some(&request.goal), syntax)?;
        table.check_goal_types(grammar)?;
        stream.progress("Searching");
        let deadline = Instant::now() + Duration::from_secs_f64(request.budget.0);
        let limits = SearchLimits {
            max_length: usize::MAX,
            max_literal: EXPR_MAX_LITERAL,
            memory: EXPR_MEMORY,
            is_over: &|| Instant::now() >= deadline || stream.stop.is_cancelled(),
        };
        let show = |found: &str| stream.log([format!("{:>6}  {found}", found.len())]);
        let outcome = golf_expr::search(&table, grammar, &limits, &show);
        let host = workspace.engine.start(&stream.job(Options::default())).host;
        let checked = golf_optimize::expr_check::check(
            &host,
            &language,
            &table,
            outcome.expressions.clone(),
        )?;
        stream.log(expr_report::warnings(&checked, title)?);
        stream.log([expr_report::summary(&outcome, &checked, title)]);
        for answer in checked
            .answers
            .chunk_by(|a, b| a.length == b.length)
            .next()
            .unwrap_or_default()
        {
            propose(
                stream,
                format!("Length {}", answer.length),
                answer.expression.as_bytes(),
            );
        }
        Ok(())
    })
}

/// Streams the answer as Markdown that is ready to paste.
pub(super) async fn post(State(app): App, Payload(program): Payload<Program>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (judge, found, record) = accepted(&app.loader.load()?, &program, stream)?;
        let shown = golf_import::demonstration::build(&judge, &found, true)?;
        stream.log(
            record
                .size
                .notes
                .iter()
                .chain(&shown.warnings)
                .map(|note| format!("The program {note}")),
        );
        stream.send(
            "post",
            json!({ "markdown": post_report::render(&found, None, &shown)? }),
        );
        Ok(())
    })
}

#[derive(Deserialize)]
pub(super) struct JobId {
    id: u64,
}

pub(super) async fn stop(State(app): App, Payload(job): Payload<JobId>) -> Json<Value> {
    app.jobs.stop(job.id);
    Json(json!({}))
}
