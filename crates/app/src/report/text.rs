//! Renders records as text or Markdown: the failures in full, a table of results, and notes.

use anstyle::{AnsiColor, Style};

use super::phrases::not_counted;
use super::table::{Cell, Table, or_blank};
use super::{case_table, convention, escape, failure, scores};
use golf_engine::record::Record;
use golf_model::score::claim::Unit;
use golf_model::submission::Verdict;

/// A note that applies to more files than this is printed once for all of them.
const MAX_REPEATS: usize = 5;

pub(crate) fn render(records: &[Record]) -> String {
    let unexpected = records
        .iter()
        .filter(|it| it.is_unexpected() || it.against.is_some());
    let mut sections: Vec<_> = unexpected.filter_map(failure::render).collect();
    sections.extend(records.iter().filter_map(case_table::judged));
    sections.push(results(records).text() + &notes(records, escape::visible, ""));
    sections.extend(scores::table(records).map(|table| table.text()));
    sections.extend(summary(records));
    sections.join("\n")
}

pub(crate) fn markdown(records: &[Record]) -> String {
    let mut sections = vec![results(records).markdown()];
    sections.push(notes(records, escape::markdown, "- "));
    sections.extend(scores::table(records).map(|table| table.markdown()));
    sections.extend(summary(records));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn results(records: &[Record]) -> Table {
    let mut table = Table::new([
        "file", "task", "language", "bytes", "chars", "score", "claimed", "verdict", "cases",
        "points", "",
    ]);
    for record in records {
        let judgement = record.judgement.as_ref();
        let only_counted = |size: usize| or_blank(judgement.is_none().then_some(size));
        let needs_showing = |task: &&String| records.len() == 1 || !record.file.contains(*task);
        let cases = judgement.map(|it| it.cases).filter(|&cases| cases > 0);
        let points = judgement.and_then(|judgement| judgement.points.zip(judgement.max_points));
        let colour = match record.verdict() {
            Some(Verdict::Skipped) => AnsiColor::Yellow,
            _ if record.is_unexpected() => AnsiColor::Red,
            _ => AnsiColor::Green,
        };
        table.push([
            Cell::from(record.label()),
            or_blank(record.task.as_ref().filter(needs_showing)).into(),
            or_blank(record.language.as_ref()).into(),
            only_counted(record.size.bytes).into(),
            only_counted(record.size.chars).into(),
            scores::score(&record.size).into(),
            or_blank(record.claimed).into(),
            Cell {
                text: or_blank(record.verdict()),
                style: Style::new().fg_color(Some(colour.into())),
            },
            or_blank(cases).into(),
            or_blank(points.map(|(points, most)| format!("{points} of {most}"))).into(),
            remarks(record).into(),
        ]);
    }
    table
}

/// Returns the last cell of a record's row.
fn remarks(record: &Record) -> String {
    let mut remarks = Vec::new();
    let unit = record.answer.as_ref().and_then(|answer| answer.unit);
    if let Some(unit) = unit.filter(|&unit| unit != Unit::Bytes) {
        remarks.push(format!("claimed in {}", unit.plural()));
    }
    remarks.extend(record.claimed.map(|_| match record.claim_holds {
        Some(true) => "the claim holds".into(),
        Some(false) => "the claim does not hold".into(),
        None => "the claim cannot be checked".into(),
    }));
    if let Some(judgement) = &record.judgement {
        let verdict = judgement.verdict;
        if let Some(expect) = record.expect.filter(|&it| it != Verdict::Accepted) {
            remarks.push(
                match verdict == expect || record.also_expect.contains(&verdict) {
                    true => "as expected".into(),
                    false => format!("expected {expect}"),
                },
            );
        }
        if matches!(verdict, Verdict::Accepted | Verdict::Skipped) {
            remarks.extend(judgement.convention.as_ref().map(|it| it.words.clone()));
            remarks.extend(judgement.message.clone());
        }
    }
    remarks.extend(super::agreement::remark(record));
    if let Some(page) = &record.size.code_page {
        remarks.push(format!("in the {page} code page"));
    }
    remarks.extend(not_counted(&record.size.uncounted));
    if record.judgement.as_ref().is_some_and(|it| it.cached) {
        remarks.push("cached".into());
    }
    remarks.join("; ")
}

/// Returns the notes on sizes, posts and conventions, one on each line.
fn notes(records: &[Record], escape: fn(&str) -> String, bullet: &str) -> String {
    let mut files_by_note = std::collections::BTreeMap::<&str, Vec<&str>>::new();
    for record in records {
        for note in &record.size.notes {
            files_by_note.entry(note).or_default().push(&record.file);
        }
    }
    let mut lines = Vec::new();
    for (note, files) in files_by_note {
        if files.len() > MAX_REPEATS {
            let (first, more) = (files[0], files.len() - 1);
            lines.push(format!("note: {first}, like {more} more files, {note}"));
        } else {
            lines.extend(files.iter().map(|file| format!("note: {file} {note}")));
        }
    }
    for record in records {
        let notes = record.answer.iter().flat_map(|answer| &answer.notes);
        lines.extend(notes.map(|note| format!("note: {}: {note}", record.label())));
    }
    for record in records {
        if let Some(found) = convention::of(record) {
            let (label, flags) = (record.label(), convention::flags(found));
            lines.push(format!("note: {label}: to pin its convention: {flags}"));
            let warning = found.warning.as_ref();
            lines.extend(warning.map(|why| format!("warning: {label}: {why}")));
        }
    }
    let render = |line: &String| format!("{bullet}{}\n", escape(line));
    lines.iter().map(render).collect()
}

/// Counts each verdict, if there are several records.
fn summary(records: &[Record]) -> Option<String> {
    let mut verdicts: Vec<_> = records.iter().filter_map(Record::verdict).collect();
    verdicts.sort_by_key(|&verdict| verdict as u8);
    let count = |same: &[Verdict]| format!("{} {}", same.len(), same[0]);
    let counts: Vec<_> = verdicts.chunk_by(PartialEq::eq).map(count).collect();
    (records.len() > 1 && !counts.is_empty()).then(|| counts.join(", ") + "\n")
}
