//! Builds the parts of a post that show how to run a submission: a description of its input and output convention, and
//! permalinks that run it on the public cases.
//!
//! `program` and `function` propose links, most natural first. `trial` runs each with the site's own command line, and
//! the first that gives the same results as the judge is used.

mod function;
mod literal;
mod program;
mod trial;

use anyhow::{Context, Result, bail};
use regex::bytes::Regex;

use crate::permalink::{Permalink, PermalinkSite};
use golf_engine::Judge;
use golf_engine::case::Case;
use golf_engine::discovered::Discovered;
use golf_engine::entry::Entry;
use golf_model::convention_parts::SequenceTerms;
use golf_model::submission::Form;
use golf_model::task::Task;
use golf_runner::language::convention::Convention;
use golf_runner::language::{command, description};

/// No more cases are added once their inputs take this many bytes.
const MAX_CASE_BYTES: usize = 16 << 10;
/// A Stack Exchange post holds at most 65,536 characters, and the links must leave room for the rest.
const MAX_URL_BYTES: usize = 30_000;

/// The parts of a post that show how to run a submission.
#[derive(Default)]
pub struct Demonstration {
    /// A description of the submission's convention, if the task lets each submission choose one.
    pub convention_text: Option<String>,
    /// The permalinks, if they were requested and could be built.
    pub links: Option<DemoLinks>,
    /// Why the requested permalinks are missing or unchecked.
    pub warnings: Vec<String>,
}

/// Permalinks that together run a submission on public cases.
pub struct DemoLinks {
    /// The site that runs the program.
    pub site: PermalinkSite,
    /// One address for all the cases or, if the language cannot start a program again, one for each case.
    pub urls: Vec<String>,
    /// The number of public cases that the links run, and the number that the task has.
    pub cases: (usize, usize),
}

/// A link that may run the submission, and how to find each case's result in its output.
struct Candidate {
    link: Permalink,
    /// The text that precedes each result. If there is none, the whole output is the result of one case.
    labels: Vec<String>,
}

/// Builds the demonstration of a submission. If the task is `free`, the settings of `found` must specify the
/// convention.
pub fn build(judge: &Judge, found: &Discovered, wants_link: bool) -> Result<Demonstration> {
    let mut demonstration = Demonstration::default();
    let Some(language) = found.language.clone() else {
        return Ok(demonstration);
    };
    let task = found.task.clone();
    let entry = Entry {
        submission: found.submission.clone(),
        task: task.unwrap_or_else(|| Task::placeholder().into()),
        language,
    };
    if entry.task.spec.free {
        demonstration.convention_text = Some(description::describe(&judge.convention(&entry)?));
    }
    match wants_link.then(|| links(judge, &entry, &mut demonstration.warnings)) {
        Some(Ok(links)) => demonstration.links = Some(links),
        Some(Err(error)) => (demonstration.warnings).push(format!("gets no link: {error:#}")),
        None => {}
    }
    Ok(demonstration)
}

fn links(judge: &Judge, entry: &Entry, warnings: &mut Vec<String>) -> Result<DemoLinks> {
    let assessor = judge.assessor(entry)?;
    let convention = &assessor.convention;
    let base = link_without_cases(entry, convention)?;
    let (cases, public) = public_cases(judge, entry, convention)?;
    let options = match convention.form {
        _ if cases.is_empty() => vec![vec![Candidate {
            link: base.clone(),
            labels: Vec::new(),
        }]],
        Form::Function => function::candidates(entry, &assessor, &base, &cases)?,
        _ => program::candidates(entry, &assessor, &base, &cases)?,
    };
    let results = trial::judged_results(judge, entry, &cases)?;
    let mut problem = None;
    for option in options {
        let failure = match &results {
            Some(results) => trial::first_failure(judge, entry, convention, &option, results)?,
            None => None,
        };
        if failure.is_some() {
            problem = problem.or(failure);
            continue;
        }
        let (mut urls, mut run) = (Vec::<String>::new(), 0);
        for Candidate { link, labels } in &option {
            let url = link.url()?;
            if urls.iter().map(String::len).sum::<usize>() + url.len() > MAX_URL_BYTES {
                break;
            }
            urls.push(url);
            run += labels.len().max(1).min(cases.len());
        }
        if urls.is_empty() {
            bail!("it would be too long for a post");
        }
        warnings.extend(
            results
                .is_none()
                .then(|| "has a link that golf could not try".into()),
        );
        let (site, cases) = (base.site, (run, public));
        return Ok(DemoLinks { site, urls, cases });
    }
    let problem = problem.context("golf cannot write calls of this function")?;
    bail!("with the site's command line, {problem}")
}

/// Returns the public cases that fit in a link, and how many public cases there are.
fn public_cases(
    judge: &Judge,
    entry: &Entry,
    convention: &Convention,
) -> Result<(Vec<Case>, usize)> {
    if entry.task.published_cases()?.is_empty() {
        return Ok((Vec::new(), 0));
    }
    let suite = judge.planned_suite(&entry.task, Some(&entry.language))?;
    let cases = (0..suite.published()).map(|index| suite.case(index));
    let mut cases = cases.collect::<Result<Vec<_>>>()?;
    cases.retain(|case| !case.is_secret);
    if convention.terms == Some(SequenceTerms::Endless) {
        cases.truncate(1);
    }
    let (public, mut size) = (cases.len(), 0);
    cases.retain(|case| {
        let is_first = size == 0;
        size += case.input.len();
        is_first || size <= MAX_CASE_BYTES
    });
    Ok((cases, public))
}

/// Creates a link with the source and flags but no cases. ATO is preferred, because its languages are newer.
fn link_without_cases(entry: &Entry, convention: &Convention) -> Result<Permalink> {
    let (spec, settings) = (&entry.language.spec, &entry.submission.settings);
    let id = |site: PermalinkSite| Some((site, site.ids(spec).first()?.clone()));
    let (site, language) = id(PermalinkSite::Ato)
        .or(id(PermalinkSite::Tio))
        .with_context(|| format!("{} has no `tio` or `ato` id", entry.language.title()))?;
    let on_site = spec.link.clone().unwrap_or_default();
    let own = shlex::split(&convention.wrapper.flags(settings.flags()));
    let own = own.context("the flags have an unclosed quote")?;
    let own = own.iter().map(|flag| {
        flag.trim_start_matches(command::COMPILER_FLAG_PREFIX)
            .to_owned()
    });
    let flags = Vec::from_iter(on_site.flags.into_iter().chain(own));
    let mut link = Permalink {
        site,
        language,
        code: entry.submission.source.clone(),
        compiler_flags: spec
            .build
            .as_ref()
            .map(|_| flags.clone())
            .unwrap_or_default(),
        flags,
        ..Permalink::default()
    };
    for (pattern, text) in &on_site.headers {
        if Regex::new(pattern)?.is_match(&link.code) {
            add_line(&mut link.header, text);
        }
    }
    add_line(
        &mut link.header,
        settings.header.as_deref().unwrap_or_default(),
    );
    add_line(
        &mut link.footer,
        settings.footer.as_deref().unwrap_or_default(),
    );
    Ok(link)
}

fn add_line(text: &mut Vec<u8>, line: &str) {
    if !text.is_empty() && !line.is_empty() {
        text.push(b'\n');
    }
    text.extend(line.bytes());
}

/// Puts `before` above the link's header and `after` below its footer.
fn surround(link: &mut Permalink, before: &str, after: &str) {
    let inner = std::mem::replace(&mut link.header, before.trim_end().into());
    add_line(&mut link.header, &String::from_utf8_lossy(&inner));
    add_line(&mut link.footer, after.trim());
}
