//! Two submissions side by side: their scores, the edit, and where they differ.

use anstyle::Style;
use anyhow::Result;

use super::edit::{self, Edit};
use super::escape::visible;
use super::table::{Table, or_blank};
use super::words::{counted, not_counted};
use super::{bytes, failure, json};
use crate::board::difference;
use crate::duel::{Difference, Duel};
use crate::fault::Faults;
use golf_engine::record::Record;
use golf_model::submission::Verdict;

const BOLD: Style = Style::new().bold();

pub struct Comparison<'a> {
    pub records: [Record; 2],
    pub sources: [&'a [u8]; 2],
    /// The error says why they were not run.
    pub duel: Result<Duel, String>,
}

impl Comparison<'_> {
    fn edits(&self) -> Vec<Edit> {
        edit::edits(self.sources[0], self.sources[1])
    }

    fn saved(&self) -> i64 {
        difference(self.records[0].size.score, self.records[1].size.score)
    }

    pub fn json(&self, faults: &Faults) -> Result<String> {
        let duel = self.duel.as_ref().ok();
        let more = serde_json::json!({
            "saved": self.saved(),
            "edits": self.edits(),
            "agree": duel.map(|duel| duel.difference.is_none()),
            "cases": duel.map_or(0, |duel| duel.cases),
            "difference": duel.and_then(|duel| duel.difference.as_ref()),
            "not_run": self.duel.as_ref().err(),
        });
        json::document(&self.records, more, faults)
    }

    pub fn text(&self) -> String {
        let lead = match self.saved() {
            0 => "The scores are equal".to_owned(),
            saved @ 1.. => format!("B is shorter by {saved}"),
            saved => format!("A is shorter by {}", -saved),
        };
        let edit = match &self.edits()[..] {
            [] => format!("{BOLD}{lead}.{BOLD:#} The sources are the same.\n"),
            edits => format!(
                "{BOLD}{lead}.{BOLD:#} {} (- only in A, + only in B):\n{}",
                counted(edits.len(), "edit"),
                edit::render(self.sources[0], self.sources[1], edits)
            ),
        };
        [self.scores().text(), edit, self.outcome()].join("\n")
    }

    fn scores(&self) -> Table {
        let mut table = Table::new([
            "", "file", "language", "score", "chars", "verdict", "cases", "",
        ]);
        for (letter, record) in ["A", "B"].into_iter().zip(&self.records) {
            let (size, judgement) = (&record.size, record.judgement.as_ref());
            let uncounted = not_counted(&size.uncounted);
            table.push([
                letter.to_owned(),
                record.label(),
                or_blank(record.language.as_ref()),
                bytes::score(size),
                size.chars.to_string(),
                or_blank(record.verdict()),
                or_blank(
                    judgement
                        .map(|judgement| judgement.cases)
                        .filter(|&cases| cases > 0),
                ),
                uncounted
                    .into_iter()
                    .chain(size.notes.clone())
                    .collect::<Vec<_>>()
                    .join("; "),
            ]);
        }
        table
    }

    fn outcome(&self) -> String {
        let failures = || self.records.iter().filter_map(failure::render);
        let duel = match &self.duel {
            Ok(duel) => duel,
            Err(why) => {
                return format!(
                    "Not run, as {}.\n{}",
                    visible(why),
                    failures().collect::<String>()
                );
            }
        };
        let inputs = counted(duel.cases as usize, "input");
        match (
            &duel.difference,
            self.records.each_ref().map(Record::verdict),
        ) {
            (Some(difference), _) => differing(difference),
            (None, [Some(Verdict::Accepted), Some(Verdict::Accepted)]) => {
                format!("{BOLD}They agree{BOLD:#} on {inputs}, and both are right.\n")
            }
            (None, [None, None]) => format!(
                "{BOLD}They agree{BOLD:#} on {inputs}, which says little: they have no task. Pass --task NAME, --tests DIR or --input FILE.\n"
            ),
            (None, _) => format!(
                "{BOLD}They agree{BOLD:#} on {inputs}, but that does not make them right.\n{}",
                failures().next().unwrap_or_default()
            ),
        }
    }
}

fn differing(difference: &Difference) -> String {
    let right = match difference.right {
        Some("a") => "A is right",
        Some("b") => "B is right",
        Some(_) => "neither is right",
        None => "nothing says which is right",
    };
    let mut text = format!(
        "{BOLD}They differ{BOLD:#} on {}: {right}.\n",
        visible(&difference.case)
    );
    text += &failure::block("input", &difference.input);
    if difference.right == Some("neither") {
        text += &failure::block(
            "expected",
            difference.expected.as_deref().unwrap_or_default(),
        );
    }
    for (letter, answer) in [("A", &difference.a), ("B", &difference.b)] {
        let remarks = answer
            .verdict
            .iter()
            .map(Verdict::to_string)
            .chain(answer.message.clone());
        let title = std::iter::once(letter.to_owned())
            .chain(remarks)
            .collect::<Vec<_>>();
        let got = if answer.got.is_empty() {
            "(no output)"
        } else {
            &answer.got
        };
        text += &failure::block(&visible(&title.join(": ")), got);
        if answer.verdict != Some(Verdict::Accepted) {
            text += &failure::block(&format!("stderr of {letter}"), &answer.stderr);
        }
    }
    text
}
