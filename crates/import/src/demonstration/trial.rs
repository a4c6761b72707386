//! Runs a link as its site would, and compares what it prints with the results that the judge accepted.

use anyhow::Result;

use super::Candidate;
use crate::permalink::Permalink;
use golf_engine::case::Case;
use golf_engine::entry::Entry;
use golf_engine::policy::RunMode;
use golf_engine::{Judge, single_run};
use golf_model::convention_parts::ResultChannel;
use golf_runner::language::convention::{Convention, RunInput};
use golf_sandbox::Ending;

/// The submission's result on each case. It is `None` if there is no case, or the language is not installed.
pub(super) fn judged_results(
    judge: &Judge,
    entry: &Entry,
    cases: &[Case],
) -> Result<Option<Vec<String>>> {
    if cases.is_empty() || entry.language.toolchain(&judge.host.cache).is_err() {
        return Ok(None);
    }
    let Ok(mut tester) = judge.tester(entry)? else {
        return Ok(None);
    };
    let result = |case| {
        let trial = tester.test(case, RunMode::WarmFirst)?;
        Ok(String::from_utf8_lossy(&trial.outcome.stdout).into_owned())
    };
    cases.iter().map(result).collect::<Result<_>>().map(Some)
}

/// Runs the links, and describes the first way in which they fail to give `results`.
pub(super) fn first_failure(
    judge: &Judge,
    entry: &Entry,
    convention: &Convention,
    candidates: &[Candidate],
    results: &[String],
) -> Result<Option<String>> {
    let mut results = results.iter();
    for Candidate { link, labels } in candidates {
        let input = RunInput {
            args: link.arguments.iter().map(Into::into).collect(),
            ..RunInput::with_stdin(&link.input)
        };
        let (language, flags) = (
            entry.language.on_link_site(),
            crate::shell_words(&link.flags),
        );
        let outcome = match single_run::run_plainly(
            judge,
            entry,
            language,
            whole_source(link),
            &flags,
            &input,
        )? {
            Ok(outcome) => outcome,
            Err(error) => {
                return Ok(Some(format!(
                    "it does not compile: {}",
                    cause(&error.message)
                )));
            }
        };
        let printed = match (outcome.ending, convention.channel()) {
            (Ending::Exited(status), ResultChannel::ExitCode) if labels.is_empty() => {
                status.to_string()
            }
            _ => String::from_utf8_lossy(&convention.wrapper.normalize_output(outcome.stdout))
                .into_owned(),
        };
        let is_same = |(shown, result): (&str, &String)| match convention.prints_endlessly() {
            true => shown.chars().zip(result.chars()).all(|(a, b)| a == b) && !shown.is_empty(),
            false => words(shown) == words(result),
        };
        if !split(&printed, labels)
            .is_some_and(|parts| parts.into_iter().zip(&mut results).all(is_same))
        {
            return Ok(Some(
                match cause(&String::from_utf8_lossy(&outcome.stderr)) {
                    "" => "it gives another result".to_owned(),
                    cause => format!("it fails: {cause}"),
                },
            ));
        }
    }
    Ok(None)
}

/// The header, code and footer as the sites join them.
fn whole_source(link: &Permalink) -> Vec<u8> {
    let parts = [&link.header[..], &link.code, &link.footer];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(&b'\n')
}

/// The line of a diagnostic that is most likely to name the cause.
fn cause(message: &str) -> &str {
    let mut lines = message
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let named = lines
        .clone()
        .find(|line| line.to_lowercase().contains("error"));
    named.or(lines.next()).unwrap_or_default()
}

/// Returns the text that follows each label, or `None` if a label is missing.
fn split<'a>(mut printed: &'a str, labels: &[String]) -> Option<Vec<&'a str>> {
    let mut parts = Vec::new();
    for label in labels {
        let (before, after) = printed.split_once(label.as_str())?;
        parts.push(before);
        printed = after;
    }
    parts.push(printed);
    Some(parts.split_off(labels.len().min(1)))
}

/// Reduces a result to what is the same however a language prints it: its words and numbers, in any order, and its
/// symbols other than brackets, quotes and separators.
fn words(result: &str) -> Vec<String> {
    let plain = regex!(r"\\[nt]").replace_all(result, " ");
    let word = |found: regex::Match| match found.as_str().to_lowercase().as_str() {
        "true" => "1".to_owned(),
        "false" | "null" | "none" | "nil" | "undefined" => "0".to_owned(),
        text if text.contains('.') && text.len() > 1 => {
            format!("{}", text.parse::<f32>().unwrap_or_default())
        }
        text => text
            .trim_end_matches(|c| c == 'n' && text.starts_with(char::is_numeric))
            .to_owned(),
    };
    let found = regex!(r#"[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?|\w+|[^\s\[\](){}"',;:=>\\]"#)
        .find_iter(&plain);
    let mut words = Vec::from_iter(found.map(word));
    words.sort();
    // Several languages print false as nothing.
    if words.is_empty() {
        vec!["0".into()]
    } else {
        words
    }
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn only_the_spelling_of_a_result_may_differ() {
        for (shown, result) in [
            ("True\n", "true"),
            (" 1 2\n", "[1, 2]"),
            ("a\nb", r#""a\nb""#),
            ("2.0", "2"),
            ("", "false"),
        ] {
            assert_eq!(words(shown), words(result), "{shown}");
        }
        for (shown, result) in [
            ("<map object>", "[1]"),
            ("-1", "1"),
            ("", "\"#\""),
            ("0.5", "0.25"),
        ] {
            assert_ne!(words(shown), words(result), "{shown}");
        }
    }
}
