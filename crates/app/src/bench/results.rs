//! What a run yields. The serialized fields are the JSON contract, and every time is in seconds for one input.

use serde::Serialize;

use super::figures::{Estimate, Sample};
use golf_engine::record::Record;
use golf_model::submission::Verdict;

#[derive(Default)]
pub struct Bench {
    pub heats: Vec<Heat>,
    pub(crate) not_timed: Vec<Record>,
}

/// The programs of one task.
pub struct Heat {
    pub(crate) task: Option<String>,
    /// By time, with the built-in references last. There is at least one.
    pub(crate) timings: Vec<Timing>,
    /// Every pair that can be compared, on the usual inputs and then in each shape. The two best come first.
    pub(crate) comparisons: Vec<Versus>,
    /// What is special about its inputs.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Submission,
    /// A course's own `solve`.
    Reference,
    /// Called inside the judge, with no process to start.
    BuiltInReference,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Identity {
    Submission(Box<Record>),
    Reference {
        file: String,
        task: String,
        language: String,
    },
}

#[derive(Serialize)]
pub struct Timing {
    #[serde(flatten)]
    pub(crate) identity: Identity,
    pub(crate) kind: Kind,
    pub(crate) inputs: usize,
    pub(crate) rounds: usize,
    #[serde(flatten)]
    pub(crate) time: Sample,
    /// To the task's fastest process; for a built-in reference, to the faster of the two.
    pub(crate) ratio: f64,
    /// The time of an empty program in the same language.
    pub(crate) start_up: Option<f64>,
    /// `None` if no empty program runs, so that start-up cannot be set apart.
    #[serde(flatten)]
    pub(crate) work: MaybeWork,
    /// To the task's least work.
    pub(crate) work_ratio: Option<f64>,
    pub(crate) work_inputs: usize,
    pub(crate) work_rounds: usize,
    pub(crate) warm: bool,
    /// How often a run calls the function, or else 1.
    pub(crate) calls: usize,
    /// The work on the median input.
    pub(crate) typical: f64,
    pub(crate) slowest: Slowest,
    /// In bytes, of a new process.
    pub(crate) peak_memory: Option<u64>,
    #[serde(flatten)]
    pub(crate) scaled: Option<Scaled>,
}

/// Unknown work is `null`, not absent.
#[derive(Clone, Copy)]
pub struct MaybeWork(pub Option<Estimate>);

#[derive(Serialize)]
pub struct Slowest {
    pub(crate) work: f64,
    /// Where the input came from.
    pub(crate) case: String,
    /// Cut if it is very long.
    pub(crate) input: String,
    /// How many inputs were tried.
    pub(crate) among: u64,
}

#[derive(Default, Serialize)]
pub struct Scaled {
    /// The greatest of any shape.
    pub(crate) growth: Option<f64>,
    pub(crate) shapes: Vec<Curve>,
    pub(crate) sizes: Vec<Point>,
}

/// One program on the inputs of one shape.
#[derive(Serialize)]
pub struct Curve {
    pub(crate) shape: &'static str,
    /// The work grows as the size to this power. `None` if too few sizes stand out from the noise.
    pub(crate) growth: Option<f64>,
    /// At the largest size.
    pub(crate) peak_memory: Option<u64>,
    /// `None` if it was right until the budget or the sizes ran out.
    pub(crate) ends: Option<Stop>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Point {
    pub(crate) shape: &'static str,
    pub(crate) size: u64,
    #[serde(flatten)]
    pub(crate) work: Estimate,
}

/// The size that a program could not do.
#[derive(Serialize)]
pub struct Stop {
    pub(crate) size: u64,
    /// `None` if it could not be given the input.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) message: String,
    /// Whether the input is within the task's limits, if a validator can say.
    pub(crate) valid: Option<bool>,
}

/// Two programs' work. If they cannot be told apart, `faster` is only the one with the lower figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Versus {
    pub(crate) task: Option<String>,
    /// `None` on the usual inputs.
    pub(crate) shape: Option<&'static str>,
    pub(crate) faster: String,
    pub(crate) slower: String,
    pub(crate) told_apart: bool,
    /// `None` if the lesser work may be nothing.
    pub(crate) ratio: Option<f64>,
    pub(crate) difference: f64,
    /// The largest that both reached, which the figures above are for.
    pub(crate) size: Option<u64>,
    /// It is faster at this size and at every larger one.
    pub(crate) from: Option<u64>,
    /// It is slower at some smaller size.
    pub(crate) overtakes: bool,
}

impl Bench {
    pub(crate) fn timings(&self) -> impl Iterator<Item = &Timing> {
        self.heats.iter().flat_map(|heat| &heat.timings)
    }

    /// Whether a program was rejected, or went wrong on a larger input that is valid.
    pub fn is_unexpected(&self) -> bool {
        let curves = self.timings().flat_map(Timing::curves);
        let mut stops = curves.filter_map(|curve| curve.ends.as_ref());
        self.not_timed.iter().any(Record::is_unexpected) || stops.any(Stop::is_a_bug)
    }
}

impl Stop {
    /// A time limit is not one, as it is shorter here than the task's.
    pub(crate) fn is_a_bug(&self) -> bool {
        self.valid == Some(true) && self.verdict.is_some_and(|it| it != Verdict::TimeLimit)
    }
}

impl Identity {
    pub(crate) fn label(&self) -> String {
        match self {
            Identity::Submission(record) => record.label(),
            Identity::Reference { file, .. } => file.clone(),
        }
    }
}

impl Timing {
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
