//! One input, its right output, and where it came from.

use std::fmt;

use anyhow::{Context, Result};

use golf_model::value::Value;

#[derive(Clone, Debug)]
pub struct Case {
    pub input: Vec<u8>,
    /// `None` if nothing can say; then anything within the limits is accepted.
    pub expected: Option<Vec<u8>>,
    pub origin: Origin,
    /// An index into the task's groups.
    pub(crate) group: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Published(String),
    Generated { seed: u64, index: u64 },
    Exhaustive(u64),
    Scaled(u64),
    Remembered,
    Reduced(Box<Origin>),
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
        }
    }

    /// The expected output of a task whose results are JSON.
    pub(crate) fn result(&self) -> Result<Value> {
        Value::parse(&String::from_utf8_lossy(self.expected()))
            .context("the expected output is not JSON")
    }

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
            Origin::Exhaustive(index) => write!(f, "exhaustive case {}", index + 1),
            Origin::Scaled(size) => write!(f, "an input of size {size}"),
            Origin::Remembered => write!(f, "an input that failed before"),
            Origin::Reduced(origin) => write!(f, "an input reduced from {origin}"),
            Origin::User => write!(f, "your input"),
        }
    }
}
