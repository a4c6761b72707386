//! Sets up and runs one `golf shrink`: it loads the rules, runs the search and builds the result's record.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::judge_oracle::{Evidence, FEW_CASES, JudgeOracle, RewriteTarget, Specification};
use super::oracle::Oracle;
use super::rules::{self, Rule};
use super::search::{self, SearchSettings, ShrinkEvent, StopReason};
use crate::inferred;
use golf_engine::entry::Entry;
use golf_engine::record::{Judgement, Record};
use golf_engine::{Judge, Options};
use golf_model::node::{DOCUMENT_LIMIT, FileNode};
use golf_model::score::Measure;

use golf_model::{Course, text, toml_file};
use golf_runner::language::Languages;

/// On a larger source, the passes alone would use up the budget.
const MAX_SOURCE: usize = 64 << 10;

/// One search for a shorter version of an accepted entry.
pub struct Shrinker<'a> {
    subject: RewriteTarget<'a>,
    rules: Vec<Rule>,
    is_cases_only: bool,
}

/// The result of a search, as `--format json` prints it.
#[derive(Serialize)]
pub struct ShrinkResult {
    /// The size of the result, and the judgement that accepted it.
    #[serde(flatten)]
    pub record: Record,
    /// What the scores count.
    pub by: Measure,
    /// The score before shrinking.
    pub original_score: usize,
    /// The packer's name, if the result is self-extracting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) packer: Option<&'static str>,
    pub(crate) source: String,
    /// The exact source of the result.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// How many candidates were tested.
    pub candidates: usize,
    /// Why the search stopped.
    pub ending: StopReason,
    /// The cases that the result has passed.
    pub evidence: Evidence,
    #[serde(skip)]
    is_thorough: bool,
}

impl ShrinkResult {
    /// Whether the program was changed although the task has too few cases to catch a wrong edit.
    pub fn may_overfit(&self) -> bool {
        !self.is_thorough && self.by.of(&self.record.size) < self.original_score
    }
}

impl<'a> Shrinker<'a> {
    /// Loads the built-in rules, then the course's, then those in each of `rule_files`.
    pub fn new(
        entry: &'a Entry,
        course: &Course,
        languages: &Languages,
        rule_files: &[PathBuf],
    ) -> Result<Shrinker<'a>> {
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
        let subject = RewriteTarget::new(entry).with_context(|| file.to_string())?;
        let mut tables = vec![(
            FileNode::Disk(course.config.file()),
            course.config.shrink.clone(),
        )];
        for file in rule_files.iter().cloned().map(FileNode::Disk) {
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
                        rules::read(table, key, dialect)
                            .map_err(|error| with_location(file, error))?,
                    );
                }
            }
        }
        Ok(Shrinker {
            subject,
            rules,
            is_cases_only: false,
        })
    }

    /// Sets whether the task's cases are its whole specification, so that no input is inferred.
    pub fn cases_only(mut self, is_cases_only: bool) -> Self {
        self.is_cases_only = is_cases_only;
        self
    }

    /// Sets what the scores count.
    pub fn by(mut self, measure: Measure) -> Self {
        self.subject.by = measure;
        self
    }

    /// Runs the search. `judgement` is the one that accepted the original. With `exhaustive`, the result is confirmed
    /// on every exhaustive case, however long that takes.
    pub fn run(
        self,
        judge: &Judge,
        judgement: Judgement,
        budget: Duration,
        exhaustive: bool,
        stop: &golf_sandbox::CancelToken,
        on_event: &(dyn Fn(ShrinkEvent) + Sync),
    ) -> Result<ShrinkResult> {
        let start = Instant::now();
        let subject = &self.subject;
        // The search only needs to know which case failed, and reducing its input can take longer than the budget.
        let judge = &judge.for_search(Options {
            skip_analysis: true,
            ..judge.options.clone()
        });
        let effort = inferred::usual_effort(judge, subject.original, budget / 20);
        // An exhaustive set that the user asked for comes first, as the task's generator does.
        let has_exhaustive =
            exhaustive && judge.reference(&subject.original.task)?.exhaustive_len()? > 0;
        let with_inferred = match self.is_cases_only || has_exhaustive {
            true => None,
            false => inferred::judge_for(judge, subject.original, b"", effort)?,
        };
        let specification = match (self.is_cases_only, &with_inferred) {
            (true, _) => Specification::Cases,
            (_, Some(_)) => Specification::Original(judge),
            _ => Specification::Task,
        };

        let original = judge
            .tester(subject.original)?
            .map_err(|error| anyhow!(error.message))?;
        let oracle = JudgeOracle::new(
            with_inferred.as_ref().unwrap_or(judge),
            subject,
            original,
            judgement,
            specification,
            exhaustive,
            stop,
        )?;
        let settings = SearchSettings {
            dialect: subject.dialect(),
            reserved: subject.reserved_names(),
            budget: budget.saturating_sub(start.elapsed()),
            rules: self.rules,
        };
        let original_score = subject.by.of(&subject.original.scorer().size()?);
        let outcome = search::shrink(&subject.code, original_score, &oracle, &settings, on_event)?;
        let result = subject.with_code(&outcome.source);
        let (judgement, evidence) = oracle.result(&outcome.source)?;
        Ok(ShrinkResult {
            record: Record {
                judgement: Some(judgement),
                ..result.scorer().record()?
            },
            source: text::escape_invalid(&result.submission.source),
            bytes: result.submission.source,
            candidates: outcome.tried,
            ending: outcome.ending,
            by: subject.by,
            packer: None,
            original_score,
            is_thorough: oracle.is_thorough() || evidence.inferred >= FEW_CASES,
            evidence,
        })
    }
}

fn with_location(file: &FileNode, error: rules::RuleError) -> anyhow::Error {
    let line = text::read(file, DOCUMENT_LIMIT)
        .ok()
        .and_then(|text| error.line_in(&text));
    anyhow!(
        "{file}: {}{error}",
        line.map(|line| format!("line {line}: "))
            .unwrap_or_default()
    )
}
