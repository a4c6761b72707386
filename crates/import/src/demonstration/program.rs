//! Proposes links for a whole program.
//!
//! A site runs a program once. To run it on every case, the language's `each_case` header hands over to a shell, with
//! the program's path in `$SELF`. The shell reads the link's input, which is a script that lists the cases.

use anyhow::Result;

use super::{Candidate, surround};
use crate::permalink::Permalink;
use golf_engine::Assessor;
use golf_engine::case::Case;
use golf_engine::entry::Entry;
use golf_model::convention_parts::ResultChannel;
use golf_runner::language::convention::RunInput;

/// Returns the options, each of which is one link for all the cases or one link for each.
pub(super) fn candidates(
    entry: &Entry,
    assessor: &Assessor,
    base: &Permalink,
    cases: &[Case],
) -> Result<Vec<Vec<Candidate>>> {
    let convention = &assessor.convention;
    let runs = cases.iter().map(|case| assessor.call(convention, case));
    let runs = runs.collect::<Result<Vec<_>>>()?;
    let mut base = base.clone();
    let [before, after] = &convention.wrapper.around;
    surround(&mut base, before, after);

    let mut options = Vec::new();
    let has_input = runs
        .iter()
        .any(|run| !run.stdin.is_empty() || !run.args.is_empty());
    let can_restart =
        has_input && !convention.prints_endlessly() && runs.iter().all(|run| run.source.is_none());
    if let Some(header) = entry
        .language
        .spec
        .each_case
        .as_ref()
        .filter(|_| can_restart)
    {
        let mut link = base.clone();
        surround(&mut link, header, "");
        keep_first_line(&mut link);
        link.input = script(entry, &link, convention.channel(), &runs).into();
        let labels = runs.iter().map(label).collect();
        options.push(vec![Candidate { link, labels }]);
    }
    let alone = |run: &RunInput| {
        let mut link = base.clone();
        keep_first_line(&mut link);
        (link.arguments, link.input) = (arguments(run), run.stdin.clone());
        link.code = run.source.clone().unwrap_or(link.code);
        Candidate {
            link,
            labels: Vec::new(),
        }
    };
    options.push(runs.iter().map(alone).collect());
    Ok(options)
}

/// A `#!` line has an effect only as the first line, so it is repeated above the header.
fn keep_first_line(link: &mut Permalink) {
    if link.code.starts_with(b"#!") && !link.header.is_empty() {
        let line = String::from_utf8_lossy(&link.code)
            .lines()
            .next()
            .map(str::to_owned);
        surround(link, &line.unwrap_or_default(), "");
    }
}

fn arguments(run: &RunInput) -> Vec<String> {
    run.args
        .iter()
        .map(|word| word.to_string_lossy().into())
        .collect()
}

/// The line that the script prints above a case's output.
fn label(run: &RunInput) -> String {
    let input = String::from_utf8_lossy(&run.stdin);
    format!(
        "{}{} ->\n",
        input.trim_end_matches('\n'),
        arguments(run).join(" ")
    )
}

pub(super) fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn script(entry: &Entry, link: &Permalink, channel: ResultChannel, runs: &[RunInput]) -> String {
    let on_site = entry.language.on_link_site();
    let word = |template: &String| match template.as_str() {
        "{file}" | "{exe}" => "\"$SELF\"".to_owned(),
        "{args}" => "\"$@\"".to_owned(),
        "{flags}" => Vec::from_iter(link.flags.iter().map(|it| quote(it))).join(" "),
        "{flag_letters}" => quote(&link.flags.concat().replace('-', "")),
        _ => template.split('|').next().unwrap_or_default().to_owned(),
    };
    let words = on_site.spec.run.iter().flatten().map(word);
    let command = Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ");
    let status = if channel == ResultChannel::ExitCode {
        " >&2; echo $?"
    } else {
        ""
    };
    let mut script = format!(
        "run() {{ input=$1; shift; printf '%s ->\\n' \"$(printf %b \"$input\")$*\"; printf %b \"$input\" | {command}{status}; echo; }}\n"
    );
    for run in runs {
        let input = String::from_utf8_lossy(&run.stdin)
            .replace('\\', r"\\")
            .replace('\n', r"\n");
        let words = [input].into_iter().chain(arguments(run));
        script += &format!(
            "run {}\n",
            Vec::from_iter(words.map(|it| quote(&it))).join(" ")
        );
    }
    script
}
