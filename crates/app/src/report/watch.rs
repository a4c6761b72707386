//! The messages of `golf verify --watch`: how each file's score changes from one save to the next.

use std::collections::HashMap;
use std::path::Path;

use anstyle::AnsiColor::{Green, Red};

use super::escape::{shell_word, visible};
use super::table::or_blank;
use super::{failure, scores};
use crate::backup::Backup;
use crate::board::difference;
use golf_engine::record::{Failure, Record};
use golf_model::score::Size;
use golf_model::submission::Verdict;

#[derive(Default)]
struct FileState {
    /// The size and verdict at the previous save.
    last: Option<(Size, Option<Verdict>)>,
    /// The size of the shortest accepted version.
    best: Option<Size>,
    backup: Option<Backup>,
}

/// Remembers the previous and the best score of each watched submission.
#[derive(Default)]
pub struct ScoreTracker(HashMap<String, FileState>);

impl ScoreTracker {
    /// Whether the submission is new, or has a different size or verdict than before.
    pub fn has_changed(&self, record: &Record) -> bool {
        let last = self.0.get(&record.label()).and_then(|it| it.last.as_ref());
        last.is_none_or(|(size, verdict)| *size != record.size || *verdict != record.verdict())
    }

    /// Remembers the record, and returns the lines that describe the change. It calls `save_copy` if this version is
    /// the best so far. If the user `is_editing` the file, the lines also say how to restore the best version.
    pub fn update(
        &mut self,
        record: &Record,
        save_copy: impl FnOnce() -> Option<Backup>,
        is_editing: bool,
    ) -> String {
        let state = self.0.entry(record.label()).or_default();
        let size = &record.size;
        let is_accepted = record.verdict() == Some(Verdict::Accepted);
        let comparison = match &state.best {
            best if is_accepted && best.as_ref().is_none_or(|best| size.score < best.score) => {
                state.best = Some(size.clone());
                state.backup = save_copy();
                ", the best so far".to_owned()
            }
            Some(best) if is_accepted && best.score == size.score => String::new(),
            Some(best) => format!("; the best so far is {}", scores::score(best)),
            None => String::new(),
        };
        let mut text = String::new();
        if let Some((before, _)) = state.last.replace((size.clone(), record.verdict())) {
            let (old, new) = (scores::score(&before), scores::score(size));
            let change = match difference(size.score, before.score) {
                0 => format!("still {new} bytes"),
                change => format!("{old} -> {new} bytes ({change:+})"),
            };
            let colour = if is_accepted { Green } else { Red };
            let style = colour.on_default().bold();
            let (file, verdict) = (visible(&record.label()), or_blank(record.verdict()));
            text = format!("{file}: {change}, {style}{verdict}{style:#}{comparison}\n");
        }
        text.extend(
            state
                .backup
                .as_ref()
                .filter(|_| is_editing)
                .map(restore_instructions),
        );
        text
    }
}

fn restore_instructions(backup: &Backup) -> String {
    let word = |path: &Path| shell_word(path.as_os_str().as_encoded_bytes());
    let copies = backup.originals.iter().zip(&backup.copies);
    let commands: Vec<_> = copies
        .map(|(to, from)| format!("cp {} {}", word(from), word(to)))
        .collect();
    let mut text = match commands.is_empty() {
        true => format!("  the best is kept in {}\n", word(&backup.copies[0])),
        false => format!("  to get the best back: {}\n", commands.join(" && ")),
    };
    if let Some(shorter) = &backup.shorter {
        text += &format!("  an earlier watch kept a shorter one: {}\n", word(shorter));
    }
    text
}

/// Shows what an accepted program wrote to stderr in one run.
pub fn stderr(record: &Record, run: &Failure) -> String {
    let (file, case) = (visible(&record.label()), visible(&run.case));
    format!("{file}, on {case}:\n") + &failure::block("stderr", &run.stderr)
}

/// Returns the lines that are shown once, when the watch starts.
pub fn banner() -> String {
    let folder = crate::backup::folder().map(|it| visible(&it.to_string_lossy()));
    let backup = folder.map(|it| format!("Each accepted best is kept under {it}.\n"));
    backup.unwrap_or_default() + "Watching for changes; Ctrl-C ends it.\n"
}
