//! Suggests which beginner's mistake caused a failure.

use std::sync::LazyLock;

use regex::Regex;

use golf_engine::entry::Entry;
use golf_engine::record::Failure;
use golf_model::submission::{Form, Verdict};
use golf_runner::language::convention;

pub(super) const MISSING_MODULE: &[&str] = &["ModuleNotFoundError", "Cannot find module"];
/// Phrases in an interpreter's error output, each with its hint.
const ERROR_HINTS: [(&[&str], &str); 5] = [
    (
        &["Non-UTF-8 code"],
        "The file has accented letters in an older encoding. Save it as UTF-8.",
    ),
    (
        &["(U+201C)", "(U+201D)", "(U+2018)", "(U+2019)", "U+00A0"],
        "A word processor or a web page has changed quotation marks or spaces. Write programs in a plain text editor.",
    ),
    (
        MISSING_MODULE,
        "The program is run without the packages that you installed, and without your other files unless the task allows them.",
    ),
    (
        &["FileNotFoundError", "No such file"],
        "The program is run in an empty folder, so it has no files to open.",
    ),
    (
        &["SyntaxError", "IndentationError", "TabError"],
        "The file is not a valid program as it stands. Run the very file that you hand in.",
    ),
];

/// Returns the hints for a failure. `output_pairs` holds the pairs of expected and actual output to examine.
pub(crate) fn for_failure(
    entry: &Entry,
    verdict: Verdict,
    failure: &Failure,
    output_pairs: &[[String; 2]],
) -> Vec<String> {
    let form = convention::form_of(&entry.submission, Some(&entry.task));
    let said = |sign: &&str| failure.stderr.contains(sign);
    let by_sign = ERROR_HINTS.iter().find(|(signs, _)| signs.iter().any(said));
    let general = match verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
            Some("Look for a loop that never ends on this input.")
        }
        _ if form == Form::Function && ["null", "None", "nil"].contains(&failure.got.trim()) => {
            Some(
                "The function returns nothing. Return the answer with `return`; printing it is not enough.",
            )
        }
        Verdict::WrongAnswer => output_pairs
            .iter()
            .find_map(|[expected, got]| output_hint(expected, got)),
        _ if !said(&"EOFError") => by_sign.map(|(_, hint)| *hint),
        _ if form == Form::Stdin => Some("The program reads more lines than the input has."),
        _ => Some(
            "Nothing is typed in when this task is marked, so the program must not read input.",
        ),
    };
    let variable_hint = (form == Form::Variables)
        .then(|| variable_hint(entry))
        .flatten();
    let shifted = (form == Form::Variables && said(&"line "))
        .then_some("Line numbers may be a little off, as the opening assignments were replaced.");
    let hints = general.into_iter().chain(shifted).map(str::to_owned);
    variable_hint.into_iter().chain(hints).collect()
}

/// Detects a program that never sees the case's data, because it uses another variable name or assigns the variable
/// again.
fn variable_hint(entry: &Entry) -> Option<String> {
    static DATA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^\W?(\w+) *(?::[^=\n]*)?= *(?:\[\s*[^\s\]]|["'(\d])"#).unwrap()
    });
    let (submission, task) = (&entry.submission, &entry.task);
    let names = submission.settings.takes.as_ref();
    let names = names.unwrap_or(&task.spec.values);
    let opening = convention::opening_of(submission, Some(task), &entry.language).ok()?;
    let assignments = opening.assignments();
    let opened = String::from_utf8_lossy(&assignments);
    let source = String::from_utf8_lossy(&submission.source);
    let set = DATA.captures_iter(&source).filter_map(|found| found.get(1));
    let set: Vec<&str> = set.map(|name| name.as_str()).collect();
    let first = names.first()?;
    if set.iter().filter(|name| *name == first).count() > 1 {
        return Some(format!(
            "The program sets `{first}` more than once, which can undo the test's data. Keep only the one at the top."
        ));
    }
    let wanted = names
        .iter()
        .find(|name| !words(&opened).contains(&name.as_str()))?;
    let own = set.iter().find(|own| names.iter().all(|it| it != *own))?;
    // The program may not need a value after the first, so only a similar name counts as a misspelling.
    let is_meant = wanted == first || strsim::jaro(&own.to_lowercase(), wanted) > 0.8;
    is_meant.then(|| {
        format!("The marker puts each test's data into `{wanted}`, but the program sets `{own}`. The variable must be named `{wanted}`.")
    })
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether each line of `expected` appears in `got`, in order, either alone or after a label.
fn contains_in_order(got: &str, expected: &str) -> bool {
    let mut lines = got.lines().map(str::trim);
    expected.lines().map(str::trim).all(|wanted| {
        let is_label = |text: &str| text.is_empty() || text.ends_with([' ', ':', '=']);
        lines.any(|line| line.strip_suffix(wanted).is_some_and(is_label))
    })
}

fn output_hint(expected: &str, got: &str) -> Option<&'static str> {
    let normalised = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let (wanted, given) = (words(expected), words(got));
    let has_more = given.len() > wanted.len() || got.lines().count() > expected.lines().count();
    let gap = |(a, b): (&&str, &&str)| match (a.parse::<i64>(), b.parse()) {
        (Ok(a), Ok(b)) => a.abs_diff(b),
        _ => 2 * u64::from(a != b),
    };
    let widest_gap = wanted.iter().zip(&given).map(gap).max();
    let widest_gap = widest_gap.filter(|_| wanted.len() == given.len());
    Some(match widest_gap {
        _ if got.trim().is_empty() => {
            "Nothing is printed. A result that is only computed or returned is not seen: print it."
        }
        _ if normalised(expected) == normalised(got) => {
            "Only spaces, line breaks or letter case differ. Print it exactly as shown."
        }
        _ if has_more && contains_in_order(got, expected) => {
            "The answer is there, but with extra output. Remove every extra print: labels, prompts and debugging."
        }
        Some(0) => {
            "The values are right, but not their brackets or punctuation. Print them exactly as shown."
        }
        Some(1) => {
            "Some numbers are off by one. Check where counting starts, and whether an end is included."
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_mistakes_in_output_get_different_hints() {
        for (got, hint) in [
            ("\n", Some("Nothing is printed")),
            ("[(1,2)]", Some("Only spaces")),
            ("Result: [(1, 2)]", Some("extra print")),
            ("---\n[(1, 2)]\n", Some("extra print")),
            ("[[1, 2]]", Some("brackets")),
            ("[(0, 2)]", Some("off by one")),
            ("[(1, 7)]", None),
            ("[[(1, 2)], 3]", None),
        ] {
            let given = super::output_hint("[(1, 2)]\n", got);
            assert_eq!(given.is_some(), hint.is_some(), "{got}: {given:?}");
            assert!(
                given.unwrap_or_default().contains(hint.unwrap_or_default()),
                "{got}: {given:?}"
            );
        }
    }
}
