//! What a packer is asked, and what it offers.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::packers::Packing;
use golf_runner::Host;
use golf_runner::language::Language;
use golf_sandbox::CancelToken;

pub(crate) struct Job<'a> {
    pub host: &'a Arc<Host>,
    pub language: &'a Arc<Language>,
    pub packing: &'static Packing,
    /// If not, only what is sure to change nothing may be done to the text.
    pub is_judged: bool,
    /// Whether the text must keep its own names and layout.
    pub verbatim: bool,
    /// The global names that something else uses; absent if that may be any of them.
    pub shared_names: Option<&'a [String]>,
    /// A packed form is of no use unless it has fewer bytes than this.
    pub to_beat: usize,
    pub until: Instant,
    pub stop: &'a CancelToken,
}

impl Job<'_> {
    pub(crate) fn is_over(&self) -> bool {
        self.stop.is_cancelled() || Instant::now() >= self.until
    }
}

/// A packed program, and the text that it should unpack to.
pub(crate) struct Offer {
    pub code: Vec<u8>,
    pub holds: Vec<u8>,
}

/// Or why a packer cannot hold the text.
pub(crate) type Offers = Result<Vec<Offer>>;
