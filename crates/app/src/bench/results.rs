//! The results of a benchmark. The serialized fields are the JSON contract. Every time is in seconds for one input.

use serde::Serialize;

use super::program::RunFailure;
use super::statistics::{Estimate, TimeSummary};
use golf_engine::record::Record;
use golf_model::submission::Verdict;

/// The results of `golf bench` on all tasks.
#[derive(Default)]
pub struct BenchResults {
    pub(crate) tasks: Vec<TaskBenchmark>,
    /// The submissions that were not timed because the judge rejected or skipped them.
    pub(crate) rejected: Vec<Record>,
    pub(crate) crashed: Vec<Crash>,
}

/// A submission that was not timed because it crashed on an input that has no expected output.
#[derive(Serialize)]
pub(crate) struct Crash {
    #[serde(flatten)]
    pub record: Record,
    pub reason: String,
}

/// The results of one task's programs.
pub(crate) struct TaskBenchmark {
    pub task: Option<String>,
    /// Sorted by time, with the built-in references last. There is at least one.
    pub timings: Vec<Timing>,
    /// Every comparable pair, on the task's own inputs and then on each shape. The two best programs come first.
    pub comparisons: Vec<PairComparison>,
    /// Remarks about the inputs.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ProgramKind {
    Submission,
    /// A course's own `solve` program.
    Reference,
    /// A solver that is called in the judge's own process.
    BuiltInReference,
}

/// The fields that say which program was timed.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Identity {
    Submission(Box<Record>),
    Reference {
        file: String,
        task: String,
        language: String,
    },
}

/// The figures of one program.
#[derive(Serialize)]
pub(crate) struct Timing {
    #[serde(flatten)]
    pub identity: Identity,
    pub kind: ProgramKind,
    pub inputs: usize,
    pub rounds: usize,
    #[serde(flatten)]
    pub time: TimeSummary,
    /// The time divided by that of the task's fastest process. Built-in references are compared with each other.
    pub ratio: f64,
    /// The time of an empty program in the same language.
    pub start_up: Option<f64>,
    /// Unknown if no empty program ran, as the start-up cannot then be subtracted.
    #[serde(flatten)]
    pub work: MaybeWork,
    /// The work divided by the least work of any of the task's programs.
    pub work_ratio: Option<f64>,
    pub work_inputs: usize,
    pub work_rounds: usize,
    pub warm: bool,
    /// How many times a run calls the function, or 1 for a whole program.
    pub calls: usize,
    /// The work on the median input.
    pub typical: f64,
    pub slowest: Slowest,
    /// The peak of a new process, in bytes.
    pub peak_memory: Option<u64>,
    #[serde(flatten)]
    pub scaled: Option<ScalingResults>,
}

/// Serializes unknown work as `null` fields instead of leaving the fields out.
#[derive(Clone, Copy)]
pub(crate) struct MaybeWork(pub Option<Estimate>);

#[derive(Default, Serialize)]
pub(crate) struct Slowest {
    pub work: f64,
    /// Where the input came from.
    pub case: String,
    /// The text of the input, truncated if it is very long.
    pub input: String,
    /// How many inputs were tried.
    pub among: u64,
}

#[derive(Default, Serialize)]
pub(crate) struct ScalingResults {
    /// The greatest exponent of any shape.
    pub growth: Option<f64>,
    pub shapes: Vec<Curve>,
    pub sizes: Vec<Point>,
}

/// The results of one program on the inputs of one shape.
#[derive(Serialize)]
pub(crate) struct Curve {
    pub shape: &'static str,
    /// The work grows as the size to this power. `None` if too few sizes stand out from the noise.
    pub growth: Option<f64>,
    /// The peak at the largest size, in bytes.
    pub peak_memory: Option<u64>,
    /// `None` if the program passed every size that it was given.
    pub ends: Option<SizeFailure>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Point {
    pub shape: &'static str,
    pub size: u64,
    #[serde(flatten)]
    pub work: Estimate,
}

/// The first size that a program failed.
#[derive(Serialize)]
pub(crate) struct SizeFailure {
    pub size: u64,
    /// The judge's verdict, or `None` if the input could not be passed to the program.
    pub verdict: Option<Verdict>,
    pub message: String,
    /// Whether the input is within the task's limits, if a validator can say.
    pub valid: Option<bool>,
}

/// Compares the work of two programs. Unless `told_apart` is set, `faster` only has the lower estimate.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct PairComparison {
    pub task: Option<String>,
    /// `None` for the task's own inputs.
    pub shape: Option<&'static str>,
    pub faster: String,
    pub slower: String,
    pub told_apart: bool,
    /// `None` if the faster program's work may be zero.
    pub ratio: Option<f64>,
    pub difference: f64,
    /// The largest size that both programs reached. The figures above are for this size.
    pub size: Option<u64>,
    /// The faster program wins at this size and at every larger one.
    pub from: Option<u64>,
    /// Whether the faster program loses at smaller sizes.
    pub overtakes: bool,
}

impl BenchResults {
    pub(crate) fn timings(&self) -> impl Iterator<Item = &Timing> {
        self.tasks.iter().flat_map(|benchmark| &benchmark.timings)
    }

    pub(crate) fn add_failure(&mut self, mut record: Record, failure: &RunFailure) {
        match failure {
            RunFailure::Rejected(judgement) => {
                record.judgement = Some(*judgement.clone());
                self.rejected.push(record);
            }
            RunFailure::Crashed(reason) => {
                let reason = reason.clone();
                self.crashed.push(Crash { record, reason });
            }
        }
    }

    /// Whether no program was timed.
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Whether the exit code is 1: a program was rejected, crashed, or failed on a larger input that is valid.
    pub fn is_unexpected(&self) -> bool {
        let curves = self.timings().flat_map(Timing::curves);
        let mut stops = curves.filter_map(|curve| curve.ends.as_ref());
        let is_rejected = self.rejected.iter().any(Record::is_unexpected);
        is_rejected || !self.crashed.is_empty() || stops.any(SizeFailure::is_a_bug)
    }
}

impl SizeFailure {
    /// Whether the program is wrong on a valid input. A timeout does not count, as the limit here is below the
    /// task's.
    pub(crate) fn is_a_bug(&self) -> bool {
        self.valid == Some(true) && self.verdict.is_some_and(|it| it != Verdict::TimeLimit)
    }
}

impl Identity {
    pub(crate) fn task(&self) -> Option<String> {
        match self {
            Identity::Submission(record) => record.task.clone(),
            Identity::Reference { task, .. } => Some(task.clone()),
        }
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Identity::Submission(record) => record.label(),
            Identity::Reference { file, .. } => file.clone(),
        }
    }
}

impl Timing {
    pub(crate) fn is_built_in(&self) -> bool {
        self.kind == ProgramKind::BuiltInReference
    }

    pub(crate) fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.scaled.iter().flat_map(|scaled| &scaled.shapes)
    }

    pub(crate) fn points(&self, shape: &str) -> impl Iterator<Item = &Point> {
        let points = self.scaled.iter().flat_map(|scaled| &scaled.sizes);
        points.filter(move |point| point.shape == shape)
    }
}

impl Serialize for MaybeWork {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Some(work) => work.serialize(serializer),
            None => serializer.collect_map(["work", "work_low", "work_high"].map(|it| (it, ()))),
        }
    }
}
