//! Runs one candidate after another in the same warm interpreter, which saves starting one for each.

use std::borrow::Borrow;
use std::time::Duration;

use anyhow::Result;

use super::subject::RewriteTarget;
use crate::shrink::dialect::Dialect;
use golf_engine::case::Case;
use golf_engine::tester::Tester;
use golf_engine::{Judge, Trial};
use golf_model::submission::Form;
use golf_runner::language::convention::Convention;

/// A server reloads only its main file, which for a function is the harness. This program therefore takes the place of
/// a named Python function, and loads each candidate from the scratch folder. It names some modules because the server
/// preloads those that a source mentions.
const LOADER: &str = "'re','math','itertools'\nexec(open('candidate','rb').read())";

pub(crate) struct SharedServer {
    tester: Tester,
    has_loader: bool,
}

impl SharedServer {
    /// Returns `None` if candidates cannot share a server. `case` is one that the original passes.
    pub(crate) fn new(
        judge: &Judge,
        subject: &RewriteTarget,
        original: &Tester,
        case: &Case,
    ) -> Result<Option<SharedServer>> {
        if !subject.original.language.swaps_source() || original.why_cold().is_some() {
            return Ok(None);
        }
        let has_loader = subject.form == Form::Function;
        if !has_loader {
            let tester = original.clone();
            return Ok(Some(SharedServer { tester, has_loader }));
        }
        let mut loader = subject.original.clone();
        let settings = &mut loader.submission.settings;
        let is_named = settings.entry.is_some() || loader.task.spec.entry.is_some();
        if subject.dialect() != Dialect::Python || !is_named {
            return Ok(None);
        }
        (settings.header, settings.footer) = (None, None);
        loader.submission.source = LOADER.into();
        let Ok(tester) = judge.tester(&loader)? else {
            return Ok(None);
        };
        let shared = SharedServer { tester, has_loader };
        let trials = shared.test_prefix(
            &mut shared.tester.clone(),
            &original.assessor.convention,
            &[case],
        )?;
        Ok(trials
            .is_some_and(|trials| trials[0].is_accepted())
            .then_some(shared))
    }

    /// Returns a new server with `limit` for each case. A slow run of the loader is repeated in a new process, so the
    /// loader gets `startup_time` too.
    pub(crate) fn start(&self, limit: Duration, startup_time: Duration) -> Tester {
        self.tester
            .with_time_limit(limit + startup_time * u32::from(self.has_loader))
    }

    /// Runs the first cases, as [`Tester::test_prefix`] does. Returns `None` if the server cannot run this candidate.
    pub(crate) fn test_prefix(
        &self,
        server: &mut Tester,
        candidate: &Convention,
        cases: &[impl Borrow<Case>],
    ) -> Result<Option<Vec<Trial>>> {
        let (true, Some((_, source))) = (self.has_loader, candidate.files.last()) else {
            let trial = server.test_other_source(candidate, cases[0].borrow())?;
            return Ok(trial.map(|trial| vec![trial]));
        };
        let files = vec![("candidate".into(), source.clone())];
        server.test_prefix_with_files(cases, files).map(Some)
    }
}
