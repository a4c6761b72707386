//! Two submissions side by side: their scores, the edit, and where they differ.

use anstyle::Style;
use anyhow::Result;
use maud::{Markup, html};

use super::html::code;

use super::edit::{self, Edit};
use super::escape::visible;
use super::phrases::{not_counted, pluralize};
use super::table::{Table, or_blank};
use super::{failure, json, scores};
use crate::board::difference;
use crate::compare::{BehaviorComparison, Difference};
use crate::fault::Faults;
use golf_engine::record::Record;
use golf_model::submission::Verdict;

const BOLD: Style = Style::new().bold();

/// Everything that `golf compare` reports.
pub struct Comparison<'a> {
    /// The sizes and verdicts of A and B.
    pub records: [Record; 2],
    /// The sources of A and B.
    pub sources: [&'a [u8]; 2],
    /// The error says why they were not run.
    pub behavior: Result<BehaviorComparison, String>,
}

impl Comparison<'_> {
    fn edits(&self) -> Vec<Edit> {
        edit::edits(self.sources[0], self.sources[1])
    }

    fn saved(&self) -> i64 {
        difference(self.records[0].size.score, self.records[1].size.score)
    }

    /// Renders the report as JSON.
    pub fn json(&self, faults: &Faults) -> Result<String> {
        let behavior = self.behavior.as_ref().ok();
        let more = serde_json::json!({
            "saved": self.saved(),
            "edits": self.edits(),
            "agree": behavior.map(|behavior| behavior.difference.is_none()),
            "cases": behavior.map_or(0, |behavior| behavior.cases),
            "inferred": behavior.and_then(|behavior| behavior.inferred),
            "difference": behavior.and_then(|behavior| behavior.difference.as_ref()),
            "not_run": self.behavior.as_ref().err(),
        });
        json::document(&self.records, more, faults)
    }

    fn lead(&self) -> String {
        match self.saved() {
            0 => "The scores are equal".to_owned(),
            saved @ 1.. => format!("B is shorter by {saved}"),
            saved => format!("A is shorter by {}", -saved),
        }
    }

    /// Renders the report as a part of a page.
    pub fn markup(&self) -> Markup {
        let [a, b] = code::difference(self.sources[0], self.sources[1]);
        html! {
            section {
                h2 { (self.lead()) }
                (self.scores().markup())
                h3 { "A" } (a) h3 { "B" } (b)
                h3 { "Behaviour" }
                pre.prose { (anstream::adapter::strip_str(&self.outcome())) }
            }
        }
    }

    /// Renders the report for a terminal.
    pub fn text(&self) -> String {
        let lead = self.lead();
        let edit = match &self.edits()[..] {
            [] => format!("{BOLD}{lead}.{BOLD:#} The sources are the same.\n"),
            edits => format!(
                "{BOLD}{lead}.{BOLD:#} {} (- only in A, + only in B):\n{}",
                pluralize(edits.len(), "edit"),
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
                scores::score(size),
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
        let behavior = match &self.behavior {
            Ok(behavior) => behavior,
            Err(why) => {
                return format!(
                    "Not run, as {}.\n{}",
                    visible(why),
                    failures().collect::<String>()
                );
            }
        };
        let inputs = pluralize(behavior.cases as usize, "input");
        match (
            &behavior.difference,
            self.records.each_ref().map(Record::verdict),
        ) {
            (Some(difference), _) if behavior.inferred.is_some() => {
                format!("{}{}\n", differing(difference), super::agreement::CAVEAT)
            }
            (Some(difference), _) => differing(difference),
            (None, _) if behavior.inferred.is_some() => format!(
                "{BOLD}They agree{BOLD:#} on {inputs}, of which {} were inferred. Both pass the task's cases, but it has no generator, so they could share a mistake.\n",
                behavior.inferred.unwrap_or(0)
            ),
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
