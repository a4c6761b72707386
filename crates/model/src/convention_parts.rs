//! The settings of an I/O convention that are a choice among a few words. `docs/reference/settings.md` explains each.

use serde::{Deserialize, Serialize};

/// How the values are passed to a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ArgumentStyle {
    /// As f(a, b)
    Together,
    /// As f(a)(b)
    Curried,
    /// In one list
    List,
    /// Zipped into one list of tuples
    Zipped,
    /// One line or argument for each value
    Lines,
    /// On one line, with spaces between
    Words,
    /// One literal for each value
    Literals,
    /// As literals with commas between
    Commas,
}

/// Where a program puts its result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ResultChannel {
    /// The function's return value
    Returned,
    /// All the values that the function returns
    Several,
    /// Standard output
    Printed,
    /// Left in the first argument
    Argument1,
    /// Left in the second argument
    Argument2,
    /// Left in the third argument
    Argument3,
    /// The exit code, where 0 is truthy
    ExitCode,
}

impl ResultChannel {
    /// The channels that are arguments, in order.
    pub const ARGUMENTS: [ResultChannel; 3] = [
        ResultChannel::Argument1,
        ResultChannel::Argument2,
        ResultChannel::Argument3,
    ];

    /// The index of the argument that holds the result.
    pub fn argument(self) -> Option<usize> {
        ResultChannel::ARGUMENTS.iter().position(|&it| it == self)
    }
}

/// How the result is written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ResultFormat {
    /// The value itself, or its literal
    Value,
    /// Text without quotes
    Text,
    /// One item on each line
    Lines,
    /// Items with spaces between
    Words,
    /// Items with commas between
    Commas,
    /// Items with nothing between
    Joined,
    /// Each string as a list of characters
    Chars,
    /// Each string as a list of code points
    Codes,
    /// Each number as a list of digits
    Digits,
    /// Each string as a list of lines
    Rows,
    /// Each index one higher than in the cases
    Plus1,
    /// Each index one lower than in the cases
    Minus1,
    /// Truthy for yes and falsy for no
    Truthy,
    /// Falsy for yes and truthy for no
    Swapped,
    /// The values of --yes and --no
    Fixed,
}

impl ResultFormat {
    /// Whether the whole result is written as one string.
    pub fn is_text(self) -> bool {
        use ResultFormat::{Commas, Joined, Lines, Text, Words};
        matches!(self, Text | Lines | Words | Commas | Joined)
    }

    /// Whether this is a format for a yes or no answer.
    pub fn is_decision(self) -> bool {
        matches!(
            self,
            ResultFormat::Truthy | ResultFormat::Swapped | ResultFormat::Fixed
        )
    }
}

/// Which terms of a sequence a program gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum SequenceTerms {
    /// The nth term
    Nth,
    /// The first n terms
    First,
    /// All terms, without end
    Endless,
}

/// The name of an enum variant as it is written in a settings file.
pub fn serialized_name(part: impl Serialize) -> String {
    let word = serde_json::to_value(part).unwrap_or_default();
    word.as_str().unwrap_or_default().to_owned()
}
