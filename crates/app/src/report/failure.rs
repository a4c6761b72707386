//! One failure in full: the input, a diff, and the command that repeats it.

use anstyle::{AnsiColor, Style};
use similar::ChangeTag;

use super::edit::operations;
use super::escape::{visible, visible_lines};
use golf_engine::record::{Failure, Record};
use golf_model::submission::Verdict;

const MAX_LINES: usize = 40;
const MAX_WIDTH: usize = 400;
const BOLD: Style = Style::new().bold();

pub(crate) fn render(record: &Record) -> Option<String> {
    let judgement = record.judgement.as_ref()?;
    if matches!(judgement.verdict, Verdict::Accepted | Verdict::Skipped) {
        return None;
    }
    let red = AnsiColor::Red.on_default().bold();
    let case = judgement
        .failure
        .as_ref()
        .map(|failure| format!(" on {}", visible(&failure.case)));
    let mut text = format!(
        "{BOLD}{}{BOLD:#}: {red}{}{red:#}{}\n",
        visible(&record.label()),
        judgement.verdict,
        case.unwrap_or_default()
    );
    text += &indented(judgement.message.as_deref().unwrap_or_default(), "  ");
    if let Some(closest) = &judgement.convention {
        text += &indented(&format!("judged as {}", closest.words), "  ");
    }
    if let Some(failure) = &judgement.failure {
        text += &details(
            failure,
            matches!(
                judgement.verdict,
                Verdict::WrongAnswer | Verdict::RuntimeError
            ),
        );
    }
    Some(text)
}

fn details(failure: &Failure, with_diff: bool) -> String {
    let mut text = block("input", &failure.input);
    if with_diff {
        text += &format!(
            "  {BOLD}- expected, + got{BOLD:#}\n{}",
            diff(&failure.expected, &failure.got)
        );
    }
    text += &block("stderr", &failure.stderr);
    if ["Permission denied", "EACCES"]
        .iter()
        .any(|sign| failure.stderr.contains(sign))
    {
        text += "  hint: the sandbox refused something; if the language needs it, add the path to `read` in golf.toml\n";
    }
    if let Some(command) = &failure.repeat {
        text += &format!("  {BOLD}repeat:{BOLD:#} {}\n", visible(command));
    }
    text
}

/// Nothing, if there is no text.
pub(crate) fn block(title: &str, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("  {BOLD}{title}{BOLD:#}\n{}", indented(text, "    "))
    }
}

fn indented(text: &str, indent: &str) -> String {
    let lines = text
        .split_terminator('\n')
        .map(|line| format!("{indent}{}", clipped(line)).trim_end().to_owned());
    limited(lines.collect())
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(MAX_WIDTH) {
        Some((end, _)) => format!(
            "{}[... {} more bytes]",
            visible_lines(&line[..end]),
            line.len() - end
        ),
        None => visible_lines(line),
    }
}

fn limited(mut lines: Vec<String>) -> String {
    if lines.len() > MAX_LINES {
        let more = lines.drain(MAX_LINES..).count();
        lines.push(format!(
            "    [... {more} more lines; --format json has them]"
        ));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub(crate) fn diff(expected: &str, got: &str) -> String {
    let [expected, got] = [expected, got].map(|text| {
        text.split_terminator('\n')
            .map(str::as_bytes)
            .collect::<Vec<_>>()
    });
    let mut lines = Vec::new();
    for group in similar::group_diff_ops(operations(&expected, &got), 10) {
        if group
            .first()
            .is_some_and(|first| first.old_range().start > 0)
        {
            lines.push("    ...".to_owned());
        }
        for change in group
            .iter()
            .flat_map(|operation| operation.iter_changes(&expected[..], &got[..]))
        {
            let (sign, style) = match change.tag() {
                ChangeTag::Equal => (' ', Style::new()),
                ChangeTag::Delete => ('-', AnsiColor::Red.on_default()),
                ChangeTag::Insert => ('+', AnsiColor::Green.on_default()),
            };
            lines.push(format!(
                "  {style}{sign} {}{style:#}",
                clipped(&String::from_utf8_lossy(change.value()))
            ));
        }
    }
    limited(lines)
}
