//! The input and the output of a packer.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::packers::LanguagePackers;
use golf_runner::RunContext;
use golf_runner::language::Language;
use golf_sandbox::CancelToken;

pub(crate) struct PackJob<'a> {
    pub host: &'a Arc<RunContext>,
    pub language: &'a Arc<Language>,
    pub packing: &'static LanguagePackers,
    /// Whether the result will be judged. If not, only changes that cannot affect behaviour are allowed.
    pub is_judged: bool,
    /// Whether the text must keep its own names and layout.
    pub verbatim: bool,
    /// The global names that other code uses. `None` means that it may use any of them.
    pub shared_names: Option<&'a [String]>,
    /// The size of the original in bytes, which a packed form has to get below.
    pub to_beat: usize,
    pub until: Instant,
    pub stop: &'a CancelToken,
}

impl PackJob<'_> {
    pub(crate) fn is_over(&self) -> bool {
        self.stop.is_cancelled() || Instant::now() >= self.until
    }
}

/// A packed program, and the text that it should unpack to.
pub(crate) struct Candidate {
    pub code: Vec<u8>,
    pub text_inside: Vec<u8>,
}

/// A packer's candidates, or the reason why it cannot encode the text.
pub(crate) type Candidates = Result<Vec<Candidate>>;
