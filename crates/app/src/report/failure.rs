//! Shows one failure in full: the input, a diff, and the command that repeats it.

use anstyle::{AnsiColor, Style};
use similar::ChangeTag;

use super::edit::operations;
use super::escape::{visible, visible_lines};
use golf_engine::record::{Failure, Judgement, Record};
use golf_model::submission::Verdict;

const MAX_LINES: usize = 40;
const MAX_WIDTH: usize = 400;
const BOLD: Style = Style::new().bold();

pub(crate) fn render(record: &Record) -> Option<String> {
    let judgement = record.judgement.as_ref()?;
    if matches!(judgement.verdict, Verdict::Accepted | Verdict::Skipped) {
        return super::agreement::difference(record);
    }
    let red = AnsiColor::Red.on_default().bold();
    let (file, verdict) = (visible(&record.label()), judgement.verdict);
    let mut text = format!("{BOLD}{file}{BOLD:#}: {red}{verdict}{red:#}");
    if let Some(failure) = &judgement.failure {
        text += &format!(" on {}", visible(&failure.case));
    }
    Some(text + "\n" + &explanation(judgement))
}

/// The reason for a rejection and its failing case, indented.
pub(crate) fn explanation(judgement: &Judgement) -> String {
    let (mut text, verdict) = (String::new(), judgement.verdict);
    text += &indented(judgement.message.as_deref().unwrap_or_default(), "  ");
    if let Some(closest) = &judgement.convention {
        text += &indented(&format!("judged as {}", closest.words), "  ");
    }
    if let Some(failure) = &judgement.failure {
        let with_diff = matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        text += &details(failure, with_diff);
    }
    text
}

fn details(failure: &Failure, with_diff: bool) -> String {
    let mut text = block("input", &failure.input);
    if with_diff {
        text += &format!("  {BOLD}- expected, + got{BOLD:#}\n");
        text += &diff(&failure.expected, &failure.got);
    }
    text += &block("stderr", &failure.stderr);
    if failure.stderr.contains("Permission denied") || failure.stderr.contains("EACCES") {
        text += "  hint: the sandbox refused something; if the language needs it, add the path to `read` in golf.toml\n";
    }
    if let Some(command) = &failure.repeat {
        text += &format!("  {BOLD}repeat:{BOLD:#} {}\n", visible(command));
    }
    text
}

/// Returns the text indented under a title, or nothing if the text is empty.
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
    let [expected, got] =
        [expected, got].map(|text| Vec::from_iter(text.split_terminator('\n').map(str::as_bytes)));
    let mut lines = Vec::new();
    for group in similar::group_diff_ops(operations(&expected, &got), 10) {
        if group.first().is_some_and(|it| it.old_range().start > 0) {
            lines.push("    ...".to_owned());
        }
        for change in group
            .iter()
            .flat_map(|it| it.iter_changes(&expected[..], &got[..]))
        {
            let (sign, style) = match change.tag() {
                ChangeTag::Equal => (' ', Style::new()),
                ChangeTag::Delete => ('-', AnsiColor::Red.on_default()),
                ChangeTag::Insert => ('+', AnsiColor::Green.on_default()),
            };
            let line = clipped(&String::from_utf8_lossy(change.value()));
            lines.push(format!("  {style}{sign} {line}{style:#}"));
        }
    }
    limited(lines)
}
