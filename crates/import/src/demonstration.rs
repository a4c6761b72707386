//! Builds the parts of a post that show how to run a submission: a description of its input and output convention, and
//! a permalink that runs it on the published cases.

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use crate::permalink::{Permalink, PermalinkSite};
use golf_engine::Judge;
use golf_engine::discovered::Discovered;
use golf_engine::entry::Entry;
use golf_model::config::CallSpec;
use golf_model::convention_parts::{ArgumentStyle, ResultChannel, SequenceTerms};
use golf_model::submission::Form;
use golf_model::task::Task;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::language::convention::{Convention, RunInput};
use golf_runner::language::returned::BATCH;
use golf_runner::language::{command, description};

/// No more cases are added to a link once they take this many bytes.
const MAX_CASE_BYTES: usize = 4 << 10;
/// A Stack Exchange post holds at most 65,536 characters, and the link must leave room for the rest.
const MAX_URL_LENGTH: usize = 30_000;
/// The case to use when a link can run only one, counting from 1. The first few cases are often trivial.
const SAMPLE_CASE: usize = 3;

/// The parts of a post that show how to run a submission.
#[derive(Default)]
pub struct Demonstration {
    /// A description of the submission's convention, if the task lets each submission choose one.
    pub convention_text: Option<String>,
    /// The permalink, if one was requested and could be built.
    pub link: Option<DemoLink>,
    /// The reason why a requested permalink is missing.
    pub warnings: Vec<String>,
}

/// A permalink that runs a submission on published cases.
pub struct DemoLink {
    /// The site that runs the program.
    pub site: PermalinkSite,
    /// The whole address, which contains the program.
    pub url: String,
    /// The number of published cases that the link runs, and the number that the task has.
    pub cases: (usize, usize),
}

/// Builds the demonstration of a submission. If the task is `free`, the settings of `found` must specify the
/// convention.
pub fn build(judge: &Judge, found: &Discovered, wants_link: bool) -> Result<Demonstration> {
    let mut demonstration = Demonstration::default();
    let Some(language) = found.language.clone() else {
        return Ok(demonstration);
    };
    let task = found
        .task
        .clone()
        .unwrap_or_else(|| Task::placeholder().into());
    let entry = Entry {
        submission: found.submission.clone(),
        task,
        language,
    };
    if entry.task.spec.free {
        demonstration.convention_text = Some(description::describe(&judge.convention(&entry)?));
    }
    match wants_link.then(|| link(judge, &entry)).transpose() {
        Ok(link) => demonstration.link = link,
        Err(error) => demonstration
            .warnings
            .push(format!("gets no link: {error:#}")),
    }
    Ok(demonstration)
}

fn link(judge: &Judge, entry: &Entry) -> Result<DemoLink> {
    let assessor = judge.assessor(entry)?;
    let (convention, reference) = (&assessor.convention, &assessor.reference);
    let mut link = link_without_cases(entry, convention)?;
    let published = match entry.task.has_only_cases() {
        true => 0,
        false => (entry.task.published_cases()?.iter())
            .filter(|case| !entry.task.is_secret(case))
            .count(),
    };
    let suite = (published > 0)
        .then(|| judge.planned_suite(&entry.task, Some(&entry.language)))
        .transpose()?;
    let cases = suite
        .iter()
        .flat_map(|suite| (0..suite.published()).map(|index| suite.case(index)))
        .filter(|case| !case.as_ref().is_ok_and(|it| it.is_secret));
    let mut count = 0;
    if let (Form::Function, Some(calls)) = (convention.form, &entry.language.spec.calls) {
        let (syntax, name) = name_function(entry, calls, &mut link)?;
        let dialect = entry.language.spec.literals.unwrap_or(LiteralSyntax::Json);
        for case in cases {
            if link.footer.len() > MAX_CASE_BYTES {
                break;
            }
            let input = case?.input;
            let arguments = convention.arguments(&input, reference.values(&input)?)?;
            add_line(
                &mut link.footer,
                &call(syntax, &name, &arguments, convention, dialect)?,
            );
            count += 1;
        }
    } else if convention.form != Form::Variables {
        let (mut calls, mut size) = (Vec::new(), 0);
        for case in cases {
            let case = case?;
            size += case.input.len();
            if size > MAX_CASE_BYTES && !calls.is_empty() {
                break;
            }
            calls.push(assessor.call(convention, &case)?);
        }
        count = match convention.form {
            _ if calls.is_empty() => 0,
            Form::Function => wrap_in_harness(convention, &calls, &mut link)?,
            _ => add_program_cases(entry, convention, &calls, &mut link),
        };
    }
    let url = link.url()?;
    ensure!(
        url.len() <= MAX_URL_LENGTH,
        "it would be too long for a post"
    );
    let published = if convention.terms == Some(SequenceTerms::Endless) {
        count
    } else {
        published
    };
    Ok(DemoLink {
        site: link.site,
        url,
        cases: (count, published),
    })
}

/// Creates a link with the source and flags but no cases. ATO is preferred, because its languages are newer.
fn link_without_cases(entry: &Entry, convention: &Convention) -> Result<Permalink> {
    let language = &entry.language;
    let id = |site: PermalinkSite| Some((site, site.ids(&language.spec).first()?.clone()));
    let (site, id) = id(PermalinkSite::Ato)
        .or(id(PermalinkSite::Tio))
        .with_context(|| format!("{} has no `tio` or `ato` id", language.title()))?;
    let settings = &entry.submission.settings;
    let flags = convention.wrapper.flags(settings.flags());
    let flags = shlex::split(&flags).context("the flags have an unclosed quote")?;
    let flags: Vec<String> = flags
        .iter()
        .map(|flag| {
            flag.trim_start_matches(command::COMPILER_FLAG_PREFIX)
                .to_owned()
        })
        .collect();
    Ok(Permalink {
        site,
        language: id,
        header: settings.header.clone().unwrap_or_default().into(),
        code: entry.submission.source.clone(),
        footer: settings.footer.clone().unwrap_or_default().into(),
        compiler_flags: match language.spec.build {
            Some(_) => flags.clone(),
            None => Vec::new(),
        },
        flags,
        ..Permalink::default()
    })
}

fn add_line(text: &mut Vec<u8>, line: &str) {
    if !text.is_empty() {
        text.push(b'\n');
    }
    text.extend(line.bytes());
}

/// Returns the call syntax and the name of the submitted function. An anonymous function is bound to a name.
fn name_function<'a>(
    entry: &Entry,
    calls: &'a [CallSpec],
    link: &mut Permalink,
) -> Result<(&'a CallSpec, String)> {
    let source = String::from_utf8_lossy(&entry.submission.source);
    let settings = &entry.submission.settings;
    let asked = settings.entry.as_ref().or(entry.task.spec.entry.as_ref());
    for syntax in calls {
        let pattern = Regex::new(&syntax.pattern)?;
        let found = pattern
            .captures_iter(&source)
            .filter_map(|found| found.get(1));
        let is_wanted =
            |text: &str| asked.is_none_or(|asked| syntax.bind.is_none() && asked == text);
        let found = found.filter(|found| is_wanted(found.as_str())).last();
        match (found, &syntax.bind) {
            (None, _) => {}
            (Some(name), None) => return Ok((syntax, name.as_str().to_owned())),
            (Some(function), Some(bind)) => {
                // A header can only bind a function at the start of the code. Otherwise the footer repeats the
                // function.
                match function.start() {
                    0 => add_line(&mut link.header, bind),
                    _ => add_line(&mut link.footer, &format!("{bind}\n{}", function.as_str())),
                }
                return Ok((
                    syntax,
                    bind.split('=').next().unwrap_or_default().to_owned(),
                ));
            }
        }
    }
    calls
        .last()
        .zip(asked.cloned())
        .context("its function has no name to call it by; give --entry")
}

fn call(
    syntax: &CallSpec,
    name: &str,
    arguments: &[Value],
    convention: &Convention,
    dialect: LiteralSyntax,
) -> Result<String> {
    let literals: Vec<String> = arguments
        .iter()
        .map(|value| value.literal(dialect))
        .collect();
    let fill = |template: &str, name: &str, arguments: &str| {
        let word = |key: &str| match key {
            "name" => Some(name),
            "arguments" => Some(arguments),
            _ => None,
        };
        command::substitute(template, word)
            .to_string_lossy()
            .into_owned()
    };
    let called = match convention.passed {
        ArgumentStyle::Curried => literals.iter().fold(name.to_owned(), |name, literal| {
            fill(&syntax.call, &name, literal)
        }),
        _ => fill(&syntax.call, name, &literals.join(", ")),
    };
    Ok(match convention.channel() {
        // A function that prints has its return value ignored, and only needs its line ended.
        ResultChannel::Printed => format!("{called}{}", syntax.after_printing),
        ResultChannel::Returned | ResultChannel::Several
            if convention.terms != Some(SequenceTerms::Endless) =>
        {
            fill(&syntax.show, "", &called)
        }
        _ => bail!("a footer cannot show a result that is given in this way"),
    })
}

/// Gives the cases to a whole program, and returns how many the link runs. That is all of them if the language has a
/// header that restarts the program for each case, and otherwise one.
fn add_program_cases(
    entry: &Entry,
    convention: &Convention,
    calls: &[RunInput],
    link: &mut Permalink,
) -> usize {
    let language = &entry.language;
    let [before, after] = &convention.wrapper.around;
    link.header.splice(..0, before.trim_end().bytes());
    link.footer.extend(after.trim().bytes());
    let words = |call: &RunInput| {
        let words = call.args.iter().map(|word| word.to_string_lossy().into());
        words.collect::<Vec<String>>()
    };
    // A `#!` line works only as the first line, so no header may precede it.
    let can_repeat = calls.len() > 1
        && !convention.prints_endlessly()
        && convention.channel() == ResultChannel::Printed
        && !entry.submission.source.starts_with(b"#");
    let Some(header) = language.spec.each_case.as_ref().filter(|_| can_repeat) else {
        let call = &calls[calls.len().min(SAMPLE_CASE) - 1];
        (link.arguments, link.input) = (words(call), call.stdin.clone());
        return 1;
    };
    let case = |call: &RunInput| {
        let input = String::from_utf8_lossy(&call.stdin).into();
        let texts = [input].into_iter().chain(words(call));
        Value::List(texts.map(Value::Text).collect())
    };
    let cases = Value::List(calls.iter().map(case).collect());
    let cases = cases.literal(language.spec.literals.unwrap_or(LiteralSyntax::Json));
    let own = std::mem::replace(&mut link.header, header.replace("{cases}", &cases).into());
    if !own.is_empty() {
        add_line(&mut link.header, &String::from_utf8_lossy(&own));
    }
    calls.len()
}

/// Puts the judge's harness into the link, and returns how many cases the link runs. If the harness contains the
/// source in one piece, the text around the source becomes the header and footer. If the harness has moved the
/// source's imports, the whole harness becomes the link's code.
fn wrap_in_harness(
    convention: &Convention,
    calls: &[RunInput],
    link: &mut Permalink,
) -> Result<usize> {
    let [(_, main), (_, source)] = &convention.files[..] else {
        bail!("it has no harness");
    };
    let (main, source) = (str::from_utf8(main)?, str::from_utf8(source)?);
    match (main.split_once(&format!("\n{source}\n"))).or_else(|| main.split_once(source)) {
        Some((before, after)) => {
            link.header = [before.as_bytes(), &link.header].concat();
            add_line(&mut link.footer, after);
        }
        None => {
            ensure!(
                (source.split([';', '\n'])).all(|piece| main.contains(piece.trim())),
                "its language has no `calls` for a footer"
            );
            (link.header, link.code, link.footer) = (Vec::new(), main.into(), Vec::new());
        }
    }
    if !convention.takes_batches {
        link.input = calls[calls.len().min(SAMPLE_CASE) - 1].stdin.clone();
        return Ok(1);
    }
    let batch = calls
        .iter()
        .map(|it| [BATCH.as_bytes(), &it.stdin].concat());
    link.input = batch.flatten().collect();
    Ok(calls.len())
}
