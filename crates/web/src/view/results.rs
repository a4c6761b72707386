//! Renders verdicts and cases.

use anyhow::Result;
use maud::{Markup, html};

use golf_app::report::escape::visible;
use golf_app::report::html::code;
use golf_engine::case_results::CaseResult;
use golf_engine::record::{Failure, Judgement};
use golf_engine::single_run::Run;
use golf_import::plan::pluralize;
use golf_model::submission::Verdict;
use golf_model::task::Task;

/// A page shows at most this many bytes of an input or an output.
const MAX_SHOWN: usize = 16 << 10;

/// A final newline would only look like an empty line, so it is left out unless `keeps_newline` is set.
fn excerpt(text: &[u8], keeps_newline: bool) -> Vec<u8> {
    match text.split_at_checked(MAX_SHOWN) {
        Some((start, rest)) if !rest.is_empty() => [start, "…".as_bytes()].concat(),
        _ => (text.strip_suffix(b"\n").filter(|_| !keeps_newline))
            .unwrap_or(text)
            .into(),
    }
}

fn block(text: impl AsRef<[u8]>) -> Markup {
    code::block(excerpt(text.as_ref(), false))
}

fn column(title: &str, contents: Markup) -> Markup {
    html! { div class=(title.to_lowercase()) { h4 { (title) } (contents) } }
}

pub(crate) fn badge(verdict: Verdict) -> Markup {
    html! { span.badge.rejected[verdict != Verdict::Accepted] { (verdict.to_string().replace('-', " ")) } }
}

/// The columns for the two outputs, and standard error below them. The difference is marked if `is_wrong` is set.
fn outputs(expected: Option<&str>, got: &str, stderr: &str, is_wrong: bool) -> Markup {
    let blocks = match expected {
        Some(expected) if is_wrong => {
            let keeps_newline = expected.trim_end() == got.trim_end();
            let [got, expected] = [got, expected].map(|it| excerpt(it.as_bytes(), keeps_newline));
            let [got, expected] = code::difference(&got, &expected);
            (Some(expected), got)
        }
        _ => (expected.map(block), block(got)),
    };
    html! {
        @if let Some(expected) = blocks.0 { (column("Expected", expected)) }
        (column("Got", blocks.1))
        @if !stderr.is_empty() { (column("Stderr", block(stderr))) }
    }
}

fn texts(texts: &Failure, is_wrong: bool) -> Markup {
    html! {
        div.columns {
            (column("Input", block(&texts.input)))
            (outputs(Some(&texts.expected), &texts.got, &texts.stderr, is_wrong))
        }
    }
}

fn case_title(case: &str) -> String {
    visible(&case.replacen("published case", "Case", 1))
}

/// The public cases before any program has run on them.
pub(crate) fn unrun_cases(task: &Task) -> Result<Markup> {
    let all = task.published_cases()?;
    let public = all
        .iter()
        .enumerate()
        .filter(|(_, case)| !task.is_secret(case));
    let secret = all.len() - public.clone().count();
    Ok(html! {
        @for (index, case) in public {
            @let (input, expected) = case.read()?;
            article.case data-index=(index) {
                h3 { "Case " (visible(&case.name)) }
                div.columns { (column("Input", block(input))) (column("Expected", block(expected))) }
            }
        }
        @if all.is_empty() { p.quiet { "This task has no public cases." } }
        @if secret > 0 { p.quiet { "Not shown: " (pluralize(secret, "secret case")) "." } }
    })
}

/// The contents of a case's `article` after a run.
pub(crate) fn case(case: &CaseResult) -> Markup {
    html! {
        h3 { (case_title(&case.texts.case)) " " (badge(case.verdict)) }
        @if let Some(why) = &case.message { p.why { (visible(why)) } }
        (texts(&case.texts, case.verdict != Verdict::Accepted))
    }
}

/// The verdict in one line, followed by its reason.
pub(crate) fn verdict(judgement: &Judgement) -> Markup {
    html! {
        p.verdict data-verdict=(judgement.verdict) {
            (badge(judgement.verdict)) " "
            @match (&judgement.failure, judgement.verdict) {
                (Some(failure), _) => { "on " (visible(&failure.case)) }
                (_, Verdict::Accepted) => { "on " (pluralize(judgement.cases as usize, "case")) }
                _ => {}
            }
            @if let (Some(points), Some(most)) = (judgement.points, judgement.max_points) {
                span.quiet { " · " (points) " of " (most) " points" }
            }
        }
        @match (&judgement.message, judgement.verdict) {
            (Some(message), Verdict::CompileError) => (block(message)),
            (Some(message), _) => p.why { (visible(message)) },
            _ => {}
        }
    }
}

/// The failing input, unless it is among the public cases, and the convention that the judge found.
pub(crate) fn evidence(judgement: &Judgement) -> Markup {
    let failure = judgement.failure.as_ref();
    html! {
        @if let Some(failure) = failure.filter(|it| !it.secret && !it.case.starts_with("published")) {
            article.case.failing {
                h3 { "Smallest failing input" }
                p.quiet { "This is " (visible(&failure.case)) "." }
                (texts(failure, true))
            }
        }
        @if let Some(convention) = &judgement.convention {
            article.case.convention {
                h3 { "Convention" }
                p { "It was judged as " (visible(&convention.words)) "." }
                @if let Some(warning) = &convention.warning { p.why { (visible(warning)) } }
            }
        }
    }
}

/// The result of a run on the user's own input.
pub(crate) fn run(run: &Run) -> Markup {
    let judgement = run.record.judgement.as_ref();
    let verdict_is = |verdict| judgement.is_some_and(|it| it.verdict == verdict);
    html! {
        @if let Some(judgement) = judgement { (verdict(judgement)) }
        @if !verdict_is(Verdict::CompileError) {
            div.columns { (outputs(run.expected.as_deref(), &run.got, &run.stderr, !verdict_is(Verdict::Accepted))) }
        }
    }
}
