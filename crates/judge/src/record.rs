//! The results of counting and judging. Their fields are the JSON contract: add fields, but never rename one.

use serde::{Deserialize, Serialize};

use crate::case_results::CaseResult;
use golf_model::points::Points;

use golf_model::score::Size;
use golf_model::score::claim::{ClaimedTotal, Unit};
use golf_model::submission::Verdict;
use golf_runner::CompileError;

/// One row of a report: a submission's size and, if it was judged, its verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The submission's path or name.
    pub file: String,
    /// The name of its task.
    pub task: Option<String>,
    /// The name of its language.
    pub language: Option<String>,
    /// Its lengths and its score.
    #[serde(flatten)]
    pub size: Size,
    /// How its input differs from the task's own form, if it does. Such a submission has no par.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The score to beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub par: Option<usize>,
    /// The score that a posted answer claims.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed: Option<ClaimedTotal>,
    /// Whether the claim is true. It is absent if the claim cannot be checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_holds: Option<bool>,
    /// Where in its post an answer is, and how it was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<AnswerSource>,
    /// The counted bytes, under `count --hex`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hex: Option<String>,
    /// The verdict that a deliberately wrong program should get.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<Verdict>,
    /// Other verdicts that are allowed in place of `expect`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_expect: Vec<Verdict>,
    /// How it compares with a trusted program on inferred inputs, if it was accepted and there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Agreement>,
    /// The result of each published case, under `verify --all`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub all_cases: Vec<CaseResult>,
    /// Absent if the submission was only counted.
    #[serde(flatten)]
    pub judgement: Option<Judgement>,
}

/// A verdict with its evidence. Only this crate can construct one, so every verdict has passed the same rules:
///
/// ```compile_fail,E0639
/// fn forge(real: golf_engine::record::Judgement) -> golf_engine::record::Judgement {
///     golf_engine::record::Judgement { cases: 0, ..real }
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The verdict on the whole suite.
    pub verdict: Verdict,
    /// How many cases the verdict rests on: all of them, or those up to the first that failed.
    pub cases: u64,
    /// The version of the compiler or interpreter that ran the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language_version: Option<String>,
    /// The points earned, if the task has scoring groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// The points that an accepted program earns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_points: Option<Points>,
    /// Why the verdict is not `accepted`, or what is special about it if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The case that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Present if the failing case passed when it was run again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaky: Option<PassRate>,
    /// The convention that fits, or else the closest one, if the judge had to choose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub convention: Option<DetectedConvention>,
    /// Whether the verdict came from the cache.
    #[serde(default)]
    pub cached: bool,
}

/// The result of comparing a program with a trusted one on inferred inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agreement {
    /// What was trusted: a file, or most of the other answers.
    pub with: String,
    /// How many inferred inputs were tried.
    pub inputs: u64,
    /// Whether the user asked for the comparison, so that a difference makes the exit code 1.
    #[serde(rename = "required")]
    pub is_required: bool,
    /// The program's rejection, when the trusted output is taken to be right.
    pub difference: Option<Judgement>,
}

/// How often a program passed one case.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PassRate {
    /// The runs that passed.
    pub passed: u64,
    /// All runs of the case.
    pub runs: u64,
}

/// The way of taking input and giving output that the judge detected.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DetectedConvention {
    /// A description for people.
    pub words: String,
    /// The keys of a settings file that select this convention.
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// A warning that the cases are too few to rule out a match by chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// One run on one case. In these texts, a byte that is not UTF-8 is written `\xNN`, and a very long text is cut.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    /// The case's input.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// The program's output, or the function's result.
    pub got: String,
    /// The program's standard error.
    pub stderr: String,
    /// Where the input came from.
    pub case: String,
    /// Whether the case may not be shown, so that the texts above are empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    /// A command that gives this failure again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<String>,
    /// The exact input, unless it is very long. It is not written to reports.
    #[serde(skip)]
    pub raw_input: Option<Vec<u8>>,
}

/// Where a posted answer is in its file, and how it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnswerSource {
    /// The answer's position in its file, from 1.
    pub number: usize,
    /// How many answers the file has.
    pub of: usize,
    /// Its line, or its id on the site.
    pub place: String,
    /// The language as the answer names it.
    pub language: String,
    /// What `claimed` is counted in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    /// Every choice that was made in reading it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Judgement {
    pub(crate) fn new(verdict: Verdict, cases: u64, message: Option<String>) -> Judgement {
        Judgement {
            verdict,
            cases,
            message,
            language_version: None,
            points: None,
            max_points: None,
            failure: None,
            flaky: None,
            convention: None,
            cached: false,
        }
    }
}

impl From<CompileError> for Judgement {
    fn from(error: CompileError) -> Judgement {
        Judgement::new(Verdict::CompileError, 0, Some(error.message))
    }
}

impl Record {
    /// The verdict, unless the submission was only counted.
    pub fn verdict(&self) -> Option<Verdict> {
        self.judgement.as_ref().map(|judgement| judgement.verdict)
    }

    /// False only if a posted claim was checked and found to be wrong.
    pub fn claim_holds(&self) -> bool {
        self.claim_holds != Some(false)
    }

    /// The file, and which of its answers if it holds several.
    pub fn label(&self) -> String {
        match self.answer.as_ref().filter(|answer| answer.of > 1) {
            Some(answer) => format!("{} #{} ({})", self.file, answer.number, answer.place),
            None => self.file.clone(),
        }
    }

    /// Whether it makes the exit code 1. A skipped submission neither passes nor fails.
    pub fn is_unexpected(&self) -> bool {
        let expected = self.expect.unwrap_or(Verdict::Accepted);
        let verdict = self
            .verdict()
            .filter(|&verdict| verdict != Verdict::Skipped);
        let differs = self
            .against
            .as_ref()
            .is_some_and(|it| it.is_required && it.difference.is_some());
        differs
            || !self.claim_holds()
            || verdict
                .is_some_and(|verdict| verdict != expected && !self.also_expect.contains(&verdict))
    }
}
