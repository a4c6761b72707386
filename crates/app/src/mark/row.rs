//! One student's result. These fields are the JSON contract: add to them, never rename one.

use serde::Serialize;

use golf_engine::record::Failure;
use golf_model::score::Size;
use golf_model::submission::Verdict;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Student {
    #[serde(rename = "student")]
    pub(crate) name: String,
    /// The platform's number for the student.
    pub(crate) id: Option<String>,
    pub(crate) late: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub(crate) student: Student,
    /// `None` if a fault of the judge leaves them unknown.
    pub(crate) points: Option<u32>,
    pub(crate) max_points: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<PartMark>,
    /// The program that counts, by its path within the hand-in.
    pub(crate) file: Option<String>,
    pub(crate) language: Option<String>,
    #[serde(flatten)]
    pub(crate) size: Option<Size>,
    /// `None` if nothing was run.
    pub verdict: Option<Verdict>,
    pub(crate) cases: Option<u64>,
    /// Why points are missing.
    pub(crate) message: Option<String>,
    /// What became of the other files.
    #[serde(rename = "other_files", skip_serializing_if = "Vec::is_empty")]
    pub(crate) others: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) slips: Vec<Slip>,
}

#[derive(Clone, Serialize)]
pub struct PartMark {
    pub(crate) name: String,
    pub(crate) points: u32,
    pub(crate) max_points: u32,
}

/// One way in which a program fails.
#[derive(Clone, Serialize)]
pub struct Slip {
    /// The part that it costs, if not all of them.
    pub(crate) part: Option<String>,
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
    pub(crate) failure: Option<Failure>,
    /// The input as the program got it, if that is as named values.
    pub(crate) values: Option<String>,
    /// An output that is as right as the expected one.
    pub(crate) also_right: Option<String>,
    pub(crate) hints: Vec<String>,
}
