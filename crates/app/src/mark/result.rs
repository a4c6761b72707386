//! One student's result. The serialised field names are the JSON format of `golf mark`, so they must not change.

use serde::Serialize;

use super::platform_names::Platform;

use golf_engine::record::Failure;
use golf_model::points::Points;
use golf_model::score::Size;
use golf_model::submission::Verdict;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Student {
    #[serde(rename = "student")]
    pub(crate) name: String,
    /// The platform's number for the student.
    pub(crate) id: Option<String>,
    pub(crate) late: bool,
    #[serde(skip)]
    pub(crate) platform: Platform,
}

/// A student's points, the program that earned them, and what went wrong.
#[derive(Clone, Default, Serialize)]
pub struct StudentResult {
    #[serde(flatten)]
    pub(crate) student: Student,
    /// `None` if the points are unknown because of a fault.
    pub(crate) points: Option<Points>,
    pub(crate) max_points: Points,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<PartMark>,
    /// The path, within the hand-in, of the program that counts.
    pub(crate) file: Option<String>,
    pub(crate) language: Option<String>,
    #[serde(flatten)]
    pub(crate) size: Option<Size>,
    /// `None` if nothing was run.
    pub verdict: Option<Verdict>,
    pub(crate) cases: Option<u64>,
    /// Why points are missing.
    pub(crate) message: Option<String>,
    /// What happened to each of the student's other files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_files: Vec<String>,
    #[serde(rename = "slips", skip_serializing_if = "Vec::is_empty")]
    pub(crate) mistakes: Vec<Mistake>,
}

#[derive(Clone, Serialize)]
pub(crate) struct PartMark {
    pub(crate) name: String,
    pub(crate) points: Points,
    pub(crate) max_points: Points,
}

/// One way in which a program fails.
#[derive(Clone, Serialize)]
pub(crate) struct Mistake {
    /// The part of the output that is wrong. `None` means the whole output.
    pub(crate) part: Option<String>,
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
    pub(crate) failure: Option<Failure>,
    /// The input as `name = value` lines, if the program received it as values.
    pub(crate) values: Option<String>,
    /// Whether the program is a function, whose answer is what it returns.
    #[serde(skip)]
    pub(crate) is_function: bool,
    /// Another output that would have been accepted.
    pub(crate) also_right: Option<String>,
    pub(crate) hints: Vec<String>,
}
