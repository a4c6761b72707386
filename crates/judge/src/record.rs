//! What the judge yields. These fields are the JSON contract: add to them, never rename one.

use serde::{Deserialize, Serialize};

use golf_model::score::Size;
use golf_model::score::claim::{Total, Unit};
use golf_model::submission::Verdict;
use golf_runner::CompileError;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub file: String,
    pub task: Option<String>,
    pub language: Option<String>,
    #[serde(flatten)]
    pub size: Size,
    /// Set if it takes its input in another way than the task's own; then it has no par.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub par: Option<usize>,
    /// The score that a posted answer claims.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed: Option<Total>,
    /// Absent if the claim cannot be checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_holds: Option<bool>,
    /// Where in its post an answer is, and how it was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Source>,
    /// The counted bytes, under `count --hex`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hex: Option<String>,
    /// The verdict that a deliberately wrong program should get.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_expect: Vec<Verdict>,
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
    pub verdict: Verdict,
    /// How many cases the verdict rests on: all of them, or those up to the first that failed.
    pub cases: u64,
    /// Of the compiler or interpreter that gave the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language_version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_points: Option<u32>,
    /// Why the verdict is not `accepted`, or what is special about it if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// On a task with free input and output: the one that fits, or else the closest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub convention: Option<Described>,
    #[serde(default)]
    pub cached: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Described {
    pub words: String,
    /// The keys of a settings file that pin it.
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// Why the cases are too few to tell that it is no luck, if they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// In these texts a byte that is not UTF-8 is written `\xNN`, and a very long one is cut.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub input: String,
    pub expected: String,
    pub got: String,
    pub stderr: String,
    /// Where the input came from.
    pub case: String,
    /// A command that gives this failure again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<String>,
    /// The exact input, unless it is very long. No report holds it.
    #[serde(skip)]
    pub raw_input: Option<Vec<u8>>,
}

/// The `answer` field of a record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// It is answer `number` of the `of` in its file.
    pub number: usize,
    pub of: usize,
    pub place: String,
    /// As the answer writes it.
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
    pub fn verdict(&self) -> Option<Verdict> {
        self.judgement.as_ref().map(|judgement| judgement.verdict)
    }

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
        !self.claim_holds()
            || verdict
                .is_some_and(|verdict| verdict != expected && !self.also_expect.contains(&verdict))
    }
}
