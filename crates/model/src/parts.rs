//! The parts of a convention that are one of a few words. `docs/forms.md` explains each.

use serde::{Deserialize, Serialize};

/// How the values are put together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Passed {
    Together,
    Curried,
    List,
    Zipped,
    Lines,
    Words,
    Literals,
    Commas,
}

/// Where the result is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    Returned,
    Several,
    Printed,
    Argument1,
    Argument2,
    Argument3,
    ExitCode,
}

impl Channel {
    pub const ARGUMENTS: [Channel; 3] =
        [Channel::Argument1, Channel::Argument2, Channel::Argument3];

    /// The index of the argument that holds the result.
    pub fn argument(self) -> Option<usize> {
        Channel::ARGUMENTS.iter().position(|&it| it == self)
    }
}

/// How the result is written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ResultAs {
    Value,
    Text,
    Lines,
    Words,
    Commas,
    Joined,
    Chars,
    Codes,
    Digits,
    Rows,
    Truthy,
    Swapped,
    Fixed,
}

impl ResultAs {
    /// Whether the result is spelled out in one text.
    pub fn is_text(self) -> bool {
        use ResultAs::{Commas, Joined, Lines, Text, Words};
        matches!(self, Text | Lines | Words | Commas | Joined)
    }

    pub fn decides(self) -> bool {
        matches!(self, ResultAs::Truthy | ResultAs::Swapped | ResultAs::Fixed)
    }
}

/// Which terms of a sequence are given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Terms {
    Nth,
    First,
    Endless,
}

/// A part as a settings file spells it.
pub fn spelled(part: impl Serialize) -> String {
    let word = serde_json::to_value(part).unwrap_or_default();
    word.as_str().unwrap_or_default().to_owned()
}
