//! Runs one candidate after another in the same warm interpreter, which saves starting one for each.

use std::time::Duration;

use anyhow::Result;

use super::subject::Subject;
use crate::shrink::dialect::Dialect;
use golf_engine::case::Case;
use golf_engine::policy::Care;
use golf_engine::tester::Tester;
use golf_engine::{Judge, Trial};
use golf_model::submission::Form;
use golf_runner::language::convention::Convention;

/// A server reads only its main file anew, and a function's is the harness. So this stands in for a named function
/// of Python, and loads each candidate from the scratch folder. The server imports ahead what a source mentions.
const LOADER: &str = "'re','math','itertools'\nexec(open('candidate','rb').read())";

pub(crate) struct Host {
    tester: Tester,
    has_loader: bool,
}

impl Host {
    /// `None` if candidates cannot share a server. The original has passed `case`.
    pub(crate) fn of(
        judge: &Judge,
        subject: &Subject,
        original: &Tester,
        case: &Case,
    ) -> Result<Option<Host>> {
        if !subject.original.language.swaps_source() || original.why_cold().is_some() {
            return Ok(None);
        }
        let has_loader = subject.form == Form::Function;
        if !has_loader {
            let tester = original.clone();
            return Ok(Some(Host { tester, has_loader }));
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
        let host = Host { tester, has_loader };
        let trial = host.test(
            &mut host.tester.clone(),
            &original.assessor.convention,
            case,
        )?;
        Ok(trial
            .is_some_and(|trial| trial.is_accepted())
            .then_some(host))
    }

    /// A server of its own, with this much time for a case. A loader's slow runs are made again cold, and so need
    /// `start_up` too.
    pub(crate) fn server(&self, limit: Duration, start_up: Duration) -> Tester {
        self.tester
            .hurried(limit + start_up * u32::from(self.has_loader))
    }

    /// `None` if the server cannot take this candidate.
    pub(crate) fn test(
        &self,
        server: &mut Tester,
        candidate: &Convention,
        case: &Case,
    ) -> Result<Option<Trial>> {
        let (true, Some((_, source))) = (self.has_loader, candidate.files.last()) else {
            return server.test_instead(candidate, case);
        };
        let mut call = server.assessor.call(candidate, case)?;
        call.files.push(("candidate".into(), source.clone()));
        server.test_with(&call, case, Care::Hint).map(Some)
    }
}
