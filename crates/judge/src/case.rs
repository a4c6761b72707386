//! One input, its right output, and where it came from.

use std::fmt;

use anyhow::{Context, Result};

use crate::engine::Disclosure;
use golf_model::value::Value;

/// One input with its expected output.
#[derive(Clone, Debug)]
pub struct Case {
    /// The input, in the task's own format.
    pub input: Vec<u8>,
    /// The right output. If it is unknown, any run within the limits is accepted.
    pub expected: Option<Vec<u8>>,
    /// Where the input came from.
    pub origin: Origin,
    /// An index into the task's groups.
    pub(crate) group: Option<usize>,
    /// Whether it is under `cases/secret/`.
    pub is_secret: bool,
    /// Whether the newline at the end of `input` was added, because its file has none.
    pub(crate) has_added_newline: bool,
}

/// Where an input came from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The task's case with this name.
    Published(String),
    /// The task's generator.
    Generated {
        /// The seed of the suite.
        seed: u64,
        /// The position among the generated cases, from 0.
        index: u64,
    },
    /// Inference from the published cases.
    Inferred,
    /// The input with this index in the task's set of all small inputs.
    Exhaustive(u64),
    /// An input of this size, made for a benchmark.
    Scaled(u64),
    /// An input on which the same file failed before.
    Remembered,
    /// A smaller version of a failing input.
    Reduced(Box<Origin>),
    /// The user's own input.
    User,
}

impl Case {
    /// A case in no group.
    pub fn new(input: Vec<u8>, expected: Option<Vec<u8>>, origin: Origin) -> Case {
        Case {
            input,
            expected,
            origin,
            group: None,
            is_secret: false,
            has_added_newline: false,
        }
    }

    /// Whether the case, and everything that a program prints on it, must be left out of reports.
    pub fn is_hidden(&self, disclosure: Disclosure) -> bool {
        match (disclosure, &self.origin) {
            (Disclosure::Everything, _) => false,
            (Disclosure::NotSecret, _) | (_, Origin::Published(_) | Origin::User) => self.is_secret,
            (Disclosure::Samples, _) => true,
        }
    }

    /// The expected output of a task whose results are JSON.
    pub fn result(&self) -> Result<Value> {
        Value::parse(&String::from_utf8_lossy(self.expected()))
            .context("the expected output is not JSON")
    }

    /// The expected output, or nothing if it is unknown.
    pub(crate) fn expected(&self) -> &[u8] {
        self.expected.as_deref().unwrap_or_default()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::Published(name) => write!(f, "published case {name}"),
            Origin::Generated { seed, index } => {
                write!(f, "generated case {} of seed {seed}", index + 1)
            }
            Origin::Inferred => write!(f, "an inferred input"),
            Origin::Exhaustive(index) => write!(f, "exhaustive case {}", index + 1),
            Origin::Scaled(size) => write!(f, "an input of size {size}"),
            Origin::Remembered => write!(f, "an input that failed before"),
            Origin::Reduced(origin) => write!(f, "an input reduced from {origin}"),
            Origin::User => write!(f, "your input"),
        }
    }
}
