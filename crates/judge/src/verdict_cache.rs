//! Stores acceptances, and the inputs on which each file failed.
//!
//! A rejection is never stored. It is quick to find again, and it may be caused by luck or by the state of the
//! machine, such as a missing library.

use anyhow::Result;

use super::entry::Entry;
use super::judge::Judge;
use super::record::Judgement;
use super::suite::Suite;
use golf_model::submission::{Settings, Verdict};
use golf_runner::cache::{Cache, CacheKey};

/// The cache entries of one submission.
pub(crate) struct VerdictCache<'a> {
    cache: &'a Cache,
    inputs_key: CacheKey,
    verdict_key: CacheKey,
    /// The inputs on which the same file failed before, latest first.
    pub failing_inputs: Vec<String>,
}

impl<'a> VerdictCache<'a> {
    /// `toolchain` is the identity of the language's toolchain.
    pub(crate) fn open(
        judge: &'a Judge,
        entry: &Entry,
        suite: &Suite,
        toolchain: &str,
    ) -> Result<VerdictCache<'a>> {
        let (cache, submission) = (&judge.host.cache, &entry.submission);
        let key = |kind| anyhow::Ok(CacheKey::new(kind).with(&*suite.digest()?));
        let file = std::path::absolute(submission.file.path())?;
        let inputs_key = key("failing inputs")?.with(file.as_os_str().as_encoded_bytes());
        let settings = Settings {
            expect: None,
            task: None,
            lang: None,
            ..submission.settings.clone()
        };
        // An acceptance shows no case, so every command can share it.
        let mut options = judge.options.clone();
        options.disclosure = Default::default();
        let limits = &judge.course.config.limits;
        let verdict_key = key("verdict")?.with(toolchain).with(&submission.source);
        let failing_inputs = cache.get_json(&inputs_key).filter(|_| suite.uses_reference);
        Ok(VerdictCache {
            verdict_key: verdict_key.with_fields((
                &submission.helpers,
                settings,
                options,
                judge.host.is_confined,
                limits,
            )),
            failing_inputs: failing_inputs.unwrap_or_default(),
            inputs_key,
            cache,
        })
    }

    pub(crate) fn acceptance(&self) -> Option<Judgement> {
        self.cache
            .get_json(&self.verdict_key.clone().with_fields(&self.failing_inputs))
    }

    /// Stores a new judgement, with the file's failing inputs as they are after it.
    pub(crate) fn store(self, judgement: &Judgement, failing_inputs: &[String]) {
        if failing_inputs != self.failing_inputs {
            self.cache.put_json(&self.inputs_key, &failing_inputs);
        }
        let accepted = Some(judgement).filter(|it| it.verdict == Verdict::Accepted);
        if accepted.is_some() || self.acceptance().is_some() {
            // For a rejection this writes `null`, which withdraws an acceptance that has proved wrong.
            self.cache
                .put_json(&self.verdict_key.with_fields(failing_inputs), &accepted);
        }
    }
}
