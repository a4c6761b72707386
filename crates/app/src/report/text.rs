//! Records for people: one table, then each failure in full.

use anstyle::{AnsiColor, Style};

use super::table::{Cell, Table, or_blank};
use super::{bytes, convention, escape, failure};
use golf_engine::record::Record;
use golf_model::score::claim::Unit;
use golf_model::submission::Verdict;

pub(crate) fn render(records: &[Record]) -> String {
    let failures = records
        .iter()
        .filter(|record| record.is_unexpected())
        .filter_map(failure::render);
    let sections = failures.chain([results(records).text() + &notes(records, escape::visible, "")]);
    let sections = sections
        .chain(bytes::table(records).map(|table| table.text()))
        .chain(summary(records));
    sections.collect::<Vec<_>>().join("\n")
}

pub(crate) fn markdown(records: &[Record]) -> String {
    let sections = [
        results(records).markdown(),
        notes(records, escape::markdown, "- "),
    ]
    .into_iter();
    let sections = sections
        .chain(bytes::table(records).map(|table| table.markdown()))
        .chain(summary(records));
    sections
        .filter(|section| !section.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn results(records: &[Record]) -> Table {
    let mut table = Table::new([
        "file", "task", "language", "bytes", "chars", "score", "claimed", "verdict", "cases",
        "points", "",
    ]);
    for record in records {
        let judgement = record.judgement.as_ref();
        let only_counted = |size: usize| or_blank(judgement.is_none().then_some(size));
        let shows_task = record
            .task
            .as_ref()
            .filter(|task| !record.file.contains(task.as_str()));
        let points = judgement.and_then(|judgement| judgement.points.zip(judgement.max_points));
        let colour = match record.verdict() {
            Some(Verdict::Skipped) => AnsiColor::Yellow,
            _ if record.is_unexpected() => AnsiColor::Red,
            _ => AnsiColor::Green,
        };
        table.push([
            Cell::from(record.label()),
            or_blank(shows_task.or(record.task.as_ref().filter(|_| records.len() == 1))).into(),
            or_blank(record.language.as_ref()).into(),
            only_counted(record.size.bytes).into(),
            only_counted(record.size.chars).into(),
            bytes::score(&record.size).into(),
            or_blank(record.claimed).into(),
            Cell {
                text: or_blank(record.verdict()),
                style: Style::new().fg_color(Some(colour.into())),
            },
            or_blank(
                judgement
                    .map(|judgement| judgement.cases)
                    .filter(|&cases| cases > 0),
            )
            .into(),
            or_blank(points.map(|(points, most)| format!("{points} of {most}"))).into(),
            remarks(record).into(),
        ]);
    }
    table
}

fn remarks(record: &Record) -> String {
    let judgement = record.judgement.as_ref();
    let brief = judgement
        .filter(|judgement| matches!(judgement.verdict, Verdict::Accepted | Verdict::Skipped));
    let expected = record
        .expect
        .filter(|&expect| expect != Verdict::Accepted && judgement.is_some());
    let unit = record.answer.as_ref().and_then(|answer| answer.unit);
    let remarks = [
        unit.filter(|&unit| unit != Unit::Bytes)
            .map(|unit| format!("claimed in {}", unit.plural())),
        record.claimed.map(|_| {
            match record.claim_holds {
                Some(true) => "the claim holds",
                Some(false) => "the claim does not hold",
                None => "the claim cannot be checked",
            }
            .to_owned()
        }),
        expected.map(|expect| {
            if record
                .verdict()
                .is_some_and(|verdict| verdict == expect || record.also_expect.contains(&verdict))
            {
                "as expected".into()
            } else {
                format!("expected {expect}")
            }
        }),
        brief.and_then(|judgement| Some(judgement.convention.as_ref()?.words.clone())),
        brief.and_then(|judgement| judgement.message.clone()),
        record
            .size
            .code_page
            .as_ref()
            .map(|page| format!("in the {page} code page")),
        (!record.size.uncounted.is_empty())
            .then(|| format!("*not counted: {}", record.size.uncounted.join(", "))),
        judgement
            .filter(|judgement| judgement.cached)
            .map(|_| "cached".to_owned()),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// The same note on many files, such as a whole class's final newlines, is given once.
fn notes(records: &[Record], escape: fn(&str) -> String, bullet: &str) -> String {
    let mut files_by_note = std::collections::BTreeMap::<&str, Vec<&str>>::new();
    for record in records {
        for note in &record.size.notes {
            files_by_note.entry(note).or_default().push(&record.file);
        }
    }
    let lines = files_by_note
        .into_iter()
        .flat_map(|(note, files)| match files[..] {
            [first, _, _, _, _, _, ..] => vec![format!(
                "note: {first}, like {} more files, {note}",
                files.len() - 1
            )],
            _ => files
                .iter()
                .map(|file| format!("note: {file} {note}"))
                .collect(),
        });
    let on_answers = records.iter().flat_map(|record| {
        let notes = record.answer.iter().flat_map(|answer| &answer.notes);
        notes.map(|note| format!("note: {}: {note}", record.label()))
    });
    let on_conventions = records.iter().flat_map(|record| {
        let (label, found) = (record.label(), convention::of(record));
        let warning = found.and_then(|found| found.warning.as_ref());
        let pin = found.map(convention::flags);
        let pin = pin.map(|flags| format!("note: {label}: to pin its convention: {flags}"));
        pin.into_iter()
            .chain(warning.map(|why| format!("warning: {label}: {why}")))
    });
    lines
        .chain(on_answers)
        .chain(on_conventions)
        .map(|line| format!("{bullet}{}\n", escape(&line)))
        .collect()
}

fn summary(records: &[Record]) -> Option<String> {
    let mut counts: Vec<(Verdict, usize)> = Vec::new();
    for verdict in records.iter().filter_map(Record::verdict) {
        match counts.iter_mut().find(|(known, _)| *known == verdict) {
            Some((_, count)) => *count += 1,
            None => counts.push((verdict, 1)),
        }
    }
    counts.sort_by_key(|&(verdict, _)| verdict as u8);
    let counts: Vec<String> = counts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"))
        .collect();
    (records.len() > 1 && !counts.is_empty()).then(|| counts.join(", ") + "\n")
}
