//! What a post says of a submission beyond its code: its convention, and a link that runs it on the published cases.

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use crate::permalink::{Permalink, Site};
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::found::Found;
use golf_model::config::CallSpec;
use golf_model::parts::{Channel, Passed, Terms};
use golf_model::submission::Form;
use golf_model::task::Task;
use golf_model::value::{Dialect, Value};
use golf_runner::language::convention::{Call, Convention};
use golf_runner::language::returned::BATCH;
use golf_runner::language::{command, words};

/// A footer takes no more calls once it is this long.
const FOOTER_ROOM: usize = 4 << 10;
/// A post on the site has room for 65,536 characters.
const LONGEST_URL: usize = 30_000;
/// For a program that can be given only one case. The first few are often empty, and show little.
const TELLING_CASE: usize = 3;

#[derive(Default)]
pub struct Demonstration {
    /// Its convention in words, where the task leaves that free.
    pub words: Option<String>,
    pub link: Option<Link>,
    pub warnings: Vec<String>,
}

pub struct Link {
    pub site: Site,
    pub url: String,
    /// How many of the published cases it runs, and how many there are.
    pub cases: (usize, usize),
}

/// On a free task, the settings of `found` must fix its convention.
pub fn of(judge: &Judge, found: &Found, wants_link: bool) -> Result<Demonstration> {
    let mut shown = Demonstration::default();
    let Some(language) = found.language.clone() else {
        return Ok(shown);
    };
    let task = found.task.clone().unwrap_or_else(|| Task::unnamed().into());
    let entry = Entry {
        submission: found.submission.clone(),
        task,
        language,
    };
    if entry.task.spec.free {
        shown.words = Some(words::describe(&judge.convention(&entry)?));
    }
    match wants_link.then(|| link(judge, &entry)).transpose() {
        Ok(link) => shown.link = link,
        Err(error) => shown.warnings.push(format!("gets no link: {error:#}")),
    }
    Ok(shown)
}

fn link(judge: &Judge, entry: &Entry) -> Result<Link> {
    let assessor = judge.assessor(entry)?;
    let (convention, reference) = (&assessor.convention, &assessor.reference);
    let mut link = bare_link(entry, convention)?;
    let published = match entry.task.is_bare() {
        true => 0,
        false => entry.task.published_cases()?.len(),
    };
    let suite = (published > 0)
        .then(|| judge.planned_suite(&entry.task, Some(&entry.language)))
        .transpose()?;
    let cases = suite
        .iter()
        .flat_map(|suite| (0..suite.published()).map(|index| suite.case(index)));
    let mut count = 0;
    if let (Form::Function, Some(calls)) = (convention.form, &entry.language.spec.calls) {
        let (how, name) = name_function(entry, calls, &mut link)?;
        let dialect = entry.language.spec.literals.unwrap_or(Dialect::Json);
        for case in cases {
            if link.footer.len() > FOOTER_ROOM {
                break;
            }
            let input = case?.input;
            let arguments = convention.arguments(&input, reference.values(&input)?)?;
            add_line(
                &mut link.footer,
                &call(how, &name, &arguments, convention, dialect)?,
            );
            count += 1;
        }
    } else if convention.form != Form::Variables {
        let (mut calls, mut size) = (Vec::new(), 0);
        for case in cases {
            let case = case?;
            size += case.input.len();
            if size > FOOTER_ROOM && !calls.is_empty() {
                break;
            }
            calls.push(assessor.call(convention, &case)?);
        }
        count = match convention.form {
            _ if calls.is_empty() => 0,
            Form::Function => wrap_in_harness(convention, &calls, &mut link)?,
            _ => give_to_program(entry, convention, &calls, &mut link),
        };
    }
    let url = link.url()?;
    ensure!(url.len() <= LONGEST_URL, "it would be too long for a post");
    let published = if convention.terms == Some(Terms::Endless) {
        count
    } else {
        published
    };
    Ok(Link {
        site: link.site,
        url,
        cases: (count, published),
    })
}

/// On ATO, whose languages are newer, if that has the language.
fn bare_link(
    Entry {
        submission,
        language,
        ..
    }: &Entry,
    convention: &Convention,
) -> Result<Permalink> {
    let id = |site: Site| Some((site, site.ids(&language.spec).first()?.clone()));
    let (site, id) = id(Site::Ato)
        .or(id(Site::Tio))
        .with_context(|| format!("{} has no `tio` or `ato` id", language.title()))?;
    let settings = &submission.settings;
    let flags = convention.customs.flags(settings.flags());
    let flags = shlex::split(&flags).context("the flags have an unclosed quote")?;
    let flags: Vec<String> = flags
        .iter()
        .map(|flag| flag.trim_start_matches(command::FOR_COMPILER).to_owned())
        .collect();
    Ok(Permalink {
        site,
        language: id,
        header: settings.header.clone().unwrap_or_default().into(),
        code: submission.source.clone(),
        footer: settings.footer.clone().unwrap_or_default().into(),
        compiler_flags: language
            .spec
            .build
            .as_ref()
            .map_or(Vec::new(), |_| flags.clone()),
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

/// How the function is called, and by what name. One that has no name is given one.
fn name_function<'a>(
    entry: &Entry,
    calls: &'a [CallSpec],
    link: &mut Permalink,
) -> Result<(&'a CallSpec, String)> {
    let source = String::from_utf8_lossy(&entry.submission.source);
    let asked = entry
        .submission
        .settings
        .entry
        .as_ref()
        .or(entry.task.spec.entry.as_ref());
    for how in calls {
        let pattern = Regex::new(&how.pattern)?;
        let found = pattern
            .captures_iter(&source)
            .filter_map(|found| found.get(1));
        let is_wanted = |text: &str| asked.is_none_or(|asked| how.bind.is_none() && asked == text);
        match (
            found.filter(|found| is_wanted(found.as_str())).last(),
            &how.bind,
        ) {
            (None, _) => {}
            (Some(name), None) => return Ok((how, name.as_str().to_owned())),
            (Some(function), Some(bind)) => {
                // A header cannot reach past other statements, so then the footer repeats the function.
                match function.start() {
                    0 => add_line(&mut link.header, bind),
                    _ => add_line(&mut link.footer, &format!("{bind}\n{}", function.as_str())),
                }
                return Ok((how, bind.split('=').next().unwrap_or_default().to_owned()));
            }
        }
    }
    calls
        .last()
        .zip(asked.cloned())
        .context("its function has no name to call it by; give --entry")
}

fn call(
    how: &CallSpec,
    name: &str,
    arguments: &[Value],
    convention: &Convention,
    dialect: Dialect,
) -> Result<String> {
    let literals: Vec<String> = arguments
        .iter()
        .map(|value| value.literal(dialect))
        .collect();
    let fill = |template: &str, name: &str, arguments: &str| {
        let word = |key: &str| {
            ["name", "arguments"]
                .iter()
                .zip([name, arguments])
                .find(|(known, _)| **known == key)
                .map(|(_, word)| word.to_owned())
        };
        command::substitute(template, word)
            .to_string_lossy()
            .into_owned()
    };
    let called = match convention.passed {
        Passed::Curried => literals.iter().fold(name.to_owned(), |name, literal| {
            fill(&how.call, &name, literal)
        }),
        _ => fill(&how.call, name, &literals.join(", ")),
    };
    Ok(match convention.channel() {
        // What a function returns besides is no part of its output, but the line that it ends is wanted.
        Channel::Printed => format!("{called}{}", how.after_printing),
        Channel::Returned | Channel::Several if convention.terms != Some(Terms::Endless) => {
            fill(&how.show, "", &called)
        }
        _ => bail!("a footer cannot show a result that is given in this way"),
    })
}

/// Says how many of the calls it gets: all, where a header can start it anew for each.
fn give_to_program(
    Entry {
        language,
        submission,
        ..
    }: &Entry,
    convention: &Convention,
    calls: &[Call],
    link: &mut Permalink,
) -> usize {
    let [before, after] = &convention.customs.around;
    link.header.splice(..0, before.trim_end().bytes());
    link.footer.extend(after.trim().bytes());
    let words = |call: &Call| {
        let words = call.args.iter().map(|word| word.to_string_lossy().into());
        words.collect::<Vec<String>>()
    };
    // A `#!` line works only as the first.
    let can_repeat = calls.len() > 1
        && !convention.is_stopped()
        && convention.channel() == Channel::Printed
        && !submission.source.starts_with(b"#");
    let Some(header) = language.spec.each_case.as_ref().filter(|_| can_repeat) else {
        let call = &calls[calls.len().min(TELLING_CASE) - 1];
        (link.arguments, link.input) = (words(call), call.stdin.clone());
        return 1;
    };
    let case = |call: &Call| {
        let input = String::from_utf8_lossy(&call.stdin).into();
        let texts = [input].into_iter().chain(words(call));
        Value::List(texts.map(Value::Text).collect())
    };
    let cases = Value::List(calls.iter().map(case).collect());
    let cases = cases.literal(language.spec.literals.unwrap_or(Dialect::Json));
    let own = std::mem::replace(&mut link.header, header.replace("{cases}", &cases).into());
    if !own.is_empty() {
        add_line(&mut link.header, &String::from_utf8_lossy(&own));
    }
    calls.len()
}

/// The halves of a harness that has the source inside it make a header and a footer. One that has it in pieces,
/// with its imports apart, is the link's code. Says how many of the calls it gets.
fn wrap_in_harness(convention: &Convention, calls: &[Call], link: &mut Permalink) -> Result<usize> {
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
        link.input = calls[calls.len().min(TELLING_CASE) - 1].stdin.clone();
        return Ok(1);
    }
    let batch = calls
        .iter()
        .map(|it| [BATCH.as_bytes(), &it.stdin].concat());
    link.input = batch.flatten().collect();
    Ok(calls.len())
}
