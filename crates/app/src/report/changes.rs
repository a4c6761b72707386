//! How each file's score moves from one save to the next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;

use super::escape::{shell_word, visible};
use super::table::or_blank;
use super::{bytes, failure};
use crate::board::difference;
use crate::keep::Kept;
use golf_engine::record::{Failure, Record};
use golf_model::score::Size;
use golf_model::submission::Verdict;

struct Seen {
    size: Size,
    verdict: Option<Verdict>,
    /// The shortest that was accepted.
    best: Option<Size>,
    kept: Option<Kept>,
}

#[derive(Default)]
pub struct Tally(HashMap<String, Seen>);

impl Tally {
    pub fn has_changed(&self, record: &Record) -> bool {
        let seen = self.0.get(&record.label());
        seen.is_none_or(|seen| seen.size != record.size || seen.verdict != record.verdict())
    }

    /// Remembers the record, has it kept if it is the best, and gives the lines about it.
    pub fn note(
        &mut self,
        record: &Record,
        keep: impl FnOnce() -> Option<Kept>,
        is_at_hand: bool,
    ) -> String {
        let (change, is_best) = self.change(record);
        let seen = self.0.get_mut(&record.label());
        let kept = seen.and_then(|seen| {
            if is_best {
                seen.kept = keep();
            }
            seen.kept.as_ref().filter(|_| is_at_hand)
        });
        change.unwrap_or_default() + &kept.map(way_back).unwrap_or_default()
    }

    /// A line if its file was seen before, and whether it is the best so far.
    fn change(&mut self, record: &Record) -> (Option<String>, bool) {
        let (before, size) = (self.0.remove(&record.label()), &record.size);
        let is_accepted = record.verdict() == Some(Verdict::Accepted);
        let record_to_beat = before.as_ref().and_then(|before| before.best.as_ref());
        let is_best = is_accepted && record_to_beat.is_none_or(|best| size.score < best.score);
        let seen = Seen {
            size: size.clone(),
            verdict: record.verdict(),
            best: if is_best { Some(size) } else { record_to_beat }.cloned(),
            kept: before.as_ref().and_then(|before| before.kept.clone()),
        };
        self.0.insert(record.label(), seen);
        let standing = match record_to_beat {
            _ if is_best => ", the best so far".to_owned(),
            Some(best) if is_accepted && best.score == size.score => String::new(),
            Some(best) => format!("; the best so far is {}", bytes::score(best)),
            None => String::new(),
        };
        let Some(Seen { size: was, .. }) = &before else {
            return (None, is_best);
        };
        let change = match difference(size.score, was.score) {
            0 => format!("still {} bytes", bytes::score(size)),
            change => format!(
                "{} -> {} bytes ({change:+})",
                bytes::score(was),
                bytes::score(size)
            ),
        };
        let colour = if is_accepted {
            AnsiColor::Green
        } else {
            AnsiColor::Red
        };
        let (style, verdict) = (colour.on_default().bold(), or_blank(record.verdict()));
        let line = format!(
            "{}: {change}, {style}{verdict}{style:#}{standing}\n",
            visible(&record.label())
        );
        (Some(line), is_best)
    }
}

fn way_back(kept: &Kept) -> String {
    let word = |path: &Path| shell_word(path.as_os_str().as_encoded_bytes());
    let copies = kept.originals.iter().zip(&kept.copies);
    let commands: Vec<_> = copies
        .map(|(to, from)| format!("cp {} {}", word(from), word(to)))
        .collect();
    let mut text = match commands.is_empty() {
        true => format!("  the best is kept in {}\n", word(&kept.copies[0])),
        false => format!("  to get the best back: {}\n", commands.join(" && ")),
    };
    if let Some(shorter) = &kept.shorter {
        text += &format!("  an earlier watch kept a shorter one: {}\n", word(shorter));
    }
    text
}

/// What an accepted program wrote to stderr in one run.
pub fn stderr(record: &Record, run: &Failure) -> String {
    let (file, case) = (visible(&record.label()), visible(&run.case));
    format!(
        "{file}, on {case}:\n{}",
        failure::block("stderr", &run.stderr)
    )
}

pub fn opening(kept_in: Option<PathBuf>) -> String {
    let kept = kept_in.map(|it| {
        format!(
            "Each accepted best is kept under {}.\n",
            visible(&it.to_string_lossy())
        )
    });
    kept.unwrap_or_default() + "Watching for changes; Ctrl-C ends it.\n"
}
