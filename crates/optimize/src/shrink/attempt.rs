//! One run of `golf shrink`, from an accepted entry to a shorter one and what it rests on.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::judged::{Audits, Evidence, Subject};
use super::oracle::Oracle;
use super::rules::{self, Rule};
use super::search::{self, Ending, Event, Settings};
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::record::Record;
use golf_model::node::{DOCUMENT_LIMIT, Node};
use golf_model::score::Measure;
use golf_model::submission::Verdict;
use golf_model::{Course, text, toml_file};
use golf_runner::language::Languages;

/// Past this a source is not being golfed, and the passes would eat the budget.
const MAX_SOURCE: usize = 64 << 10;

pub struct Attempt<'a> {
    subject: Subject<'a>,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
pub struct Shrunk {
    #[serde(flatten)]
    pub record: Record,
    pub by: Measure,
    pub original_score: usize,
    /// Set if the result is self-extracting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) packer: Option<&'static str>,
    pub(crate) source: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    pub candidates: usize,
    pub ending: Ending,
    pub evidence: Evidence,
    #[serde(skip)]
    is_thorough: bool,
}

impl Shrunk {
    pub fn may_only_fit_its_cases(&self) -> bool {
        !self.is_thorough && self.by.of(&self.record.size) < self.original_score
    }
}

impl<'a> Attempt<'a> {
    /// The rules are the built-in ones, then the course's, then those of each of `rule_files`.
    pub fn new(
        entry: &'a Entry,
        course: &Course,
        languages: &Languages,
        rule_files: &[PathBuf],
    ) -> Result<Attempt<'a>> {
        #[derive(Deserialize)]
        struct RulesFile {
            shrink: toml::Table,
        }
        let file = &entry.submission.file;
        ensure!(
            entry.submission.source.len() <= MAX_SOURCE,
            "{file}: shrink takes sources of up to {} KiB",
            MAX_SOURCE >> 10
        );
        let subject = Subject::new(entry).with_context(|| file.to_string())?;
        let mut tables = vec![(
            Node::Disk(course.config.file()),
            course.config.shrink.clone(),
        )];
        for file in rule_files.iter().cloned().map(Node::Disk) {
            let RulesFile { shrink } = toml_file::read(&file)?;
            tables.push((file, shrink));
        }
        let dialect = subject.dialect();
        let mut rules = rules::built_in(dialect);
        for (file, table) in &tables {
            for key in table.keys() {
                let named = languages
                    .named(key)
                    .with_context(|| format!("{file}: [[shrink.{key}]]"))?;
                if named.name == entry.language.name || named.name == dialect.name() {
                    rules.extend(
                        rules::read(table, key, dialect).map_err(|error| located(file, error))?,
                    );
                }
            }
        }
        Ok(Attempt { subject, rules })
    }

    pub fn by(mut self, measure: Measure) -> Self {
        self.subject.by = measure;
        self
    }

    /// `exhaustive` asks for every exhaustive case, however long that takes.
    pub fn run(
        self,
        judge: &Judge,
        budget: Duration,
        exhaustive: bool,
        stop: &golf_sandbox::CancelToken,
        on_event: &(dyn Fn(Event) + Sync),
    ) -> Result<Shrunk> {
        let (subject, start) = (&self.subject, Instant::now());
        let search_judge = judge.for_search(judge.options.clone());
        let original = judge
            .tester(subject.original)?
            .map_err(|error| anyhow!(error.message))?;
        let oracle = Audits::new(&search_judge, subject, &original, exhaustive, stop)?;
        let settings = Settings {
            dialect: subject.dialect(),
            reserved: subject.reserved_names(),
            budget: budget.saturating_sub(start.elapsed()),
            rules: self.rules,
        };
        let original_score = subject.by.of(&subject.original.counting().size()?);
        let outcome = search::shrink(&subject.code, original_score, &oracle, &settings, on_event)?;
        let (result, evidence) = (
            subject.with(&outcome.source),
            oracle.evidence(&outcome.source),
        );
        let judgement = judge.verify(&result)?;
        ensure!(
            judgement.verdict == Verdict::Accepted,
            "the result got {}",
            judgement.verdict
        );
        Ok(Shrunk {
            record: Record {
                judgement: Some(judgement),
                ..result.counting().record()?
            },
            source: text::escape_invalid(&result.submission.source),
            bytes: result.submission.source,
            candidates: outcome.tried,
            ending: outcome.ending,
            by: subject.by,
            packer: None,
            original_score,
            evidence,
            is_thorough: oracle.is_thorough(),
        })
    }
}

fn located(file: &Node, error: rules::RuleError) -> anyhow::Error {
    let line = text::read(file, DOCUMENT_LIMIT)
        .ok()
        .and_then(|text| error.line_in(&text));
    anyhow!(
        "{file}: {}{error}",
        line.map(|line| format!("line {line}: "))
            .unwrap_or_default()
    )
}
