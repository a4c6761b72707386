//! How a class hands a task in, and the parts of its output that earn points.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::points::Points;
use super::submission::Form;

/// The `[hand_in]` table of `task.toml`. Only `golf mark` uses it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandIn {
    /// The form that the students' programs must have.
    pub form: Option<Form>,
    /// The language that the students must use.
    pub lang: Option<String>,
    /// Whether the prompt of Python's `input` is left out of the output.
    pub allow_prompts: bool,
    /// Whether a program is run together with the other files in its folder, so that it can import them.
    pub allow_helpers: bool,
    /// The consecutive parts of the output, with the required ones first.
    pub parts: Vec<OutputPart>,
    /// The parts that are being judged. `golf mark` sets it.
    #[serde(skip)]
    pub scope: OutputScope,
}

/// A run of output lines that earns points of its own.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutputPart {
    /// The name that reports show.
    pub name: String,
    /// The points for getting this part right.
    pub points: Points,
    /// The number of lines in the part. The last part has all the remaining lines.
    lines: Option<u32>,
    /// Whether a student may leave it out.
    #[serde(default)]
    pub(crate) extra: bool,
}

/// How much of the output is being judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OutputScope {
    /// All of the parts.
    #[default]
    Whole,
    /// The required parts, with nothing after them.
    Required,
    /// Only the part with this index.
    Part(usize),
}

impl HandIn {
    /// The number of parts that a student may not leave out.
    pub fn required_parts(&self) -> usize {
        self.parts.iter().take_while(|part| !part.extra).count()
    }

    /// Returns the lines of `output` that belong to the parts in this range.
    pub fn lines_of_parts<'a>(&self, output: &'a [u8], parts: Range<usize>) -> &'a [u8] {
        let offset = |parts: usize| {
            let lines = self.parts[..parts].iter().map(|part| part.lines);
            let lines = lines.map(|lines| lines.map_or(usize::MAX, |lines| lines as usize));
            let all = output.split_inclusive(|&byte| byte == b'\n');
            let before = all.take(lines.fold(0, usize::saturating_add));
            before.map(<[u8]>::len).sum::<usize>()
        };
        &output[offset(parts.start)..offset(parts.end)]
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (index, part) in self.parts.iter().enumerate() {
            let (name, is_last) = (&part.name, index + 1 == self.parts.len());
            ensure!(
                is_last || part.lines.is_some_and(|lines| lines > 0),
                "the part `{name}` needs `lines`, the number of lines of output that it is"
            );
            ensure!(
                !is_last || part.lines.is_none(),
                "the last part, `{name}`, is the rest of the output, so it has no `lines`"
            );
            ensure!(
                part.extra == (index >= self.required_parts().max(1)),
                "the part `{name}` is out of order: the required parts come first"
            );
            ensure!(
                self.parts[..index].iter().all(|other| other.name != *name),
                "two parts are named `{name}`"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_parts(keys: &[&str]) -> HandIn {
        let part = |(at, keys)| format!("[[parts]]\nname = 'p{at}'\npoints = 1\n{keys}\n");
        toml::from_str(&keys.iter().enumerate().map(part).collect::<String>()).unwrap()
    }

    #[test]
    fn an_output_is_cut_by_lines_however_short_it_is() {
        let hand_in = with_parts(&["lines = 1", "lines = 2", ""]);
        let cut = |output: &'static str| {
            [0..1, 1..2, 2..3].map(|it| hand_in.lines_of_parts(output.as_bytes(), it))
        };
        assert_eq!(
            cut("a\nb\nc\nd\ne"),
            ["a\n", "b\nc\n", "d\ne"].map(str::as_bytes)
        );
        assert_eq!(cut("a\nb"), ["a\n", "b", ""].map(str::as_bytes));
    }

    #[test]
    fn parts_that_cannot_be_told_apart_are_refused() {
        assert!(with_parts(&["lines = 1", "extra = true"]).check().is_ok());
        for (keys, cause) in [
            (&["", ""][..], "needs `lines`"),
            (&["lines = 1"], "rest of the output"),
            (&["extra = true"], "out of order"),
            (
                &["lines = 1", "lines = 1\nextra = true", ""],
                "out of order",
            ),
        ] {
            let error = with_parts(keys).check().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
