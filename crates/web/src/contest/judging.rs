//! The workers that take submissions from the queue and give them to the judge.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::Contest;
use crate::Workspace;
use golf_engine::discovered::Discovered;
use golf_engine::record::Judgement;
use golf_engine::{CancelToken, Disclosure, Job, JudgeError, Options};
use golf_model::submission::{Settings, Submission, Verdict};
use golf_model::task::Task;

/// The most characters of a message that are stored.
const MAX_MESSAGE: usize = 4000;

impl Contest {
    /// Looks the name up among the contest's tasks only, so that an error suggests no other task of the course.
    pub(super) fn task(&self, workspace: &Workspace, name: &str) -> Result<Arc<Task>> {
        let tasks = &self.config.tasks;
        let name = tasks.iter().find(|it| it.eq_ignore_ascii_case(name.trim()));
        workspace.course.task(
            name.with_context(|| format!("the tasks of this contest are {}", tasks.join(", ")))?,
        )
    }

    /// A player's program with the contest's settings. Players choose none, so they can add no uncounted text.
    pub(super) fn program(
        &self,
        workspace: &Workspace,
        task: &str,
        language: &str,
        source: Vec<u8>,
    ) -> Result<Discovered> {
        let (task, languages) = (self.task(workspace, task)?, &workspace.languages);
        let name_of = |written: &str| Some(languages.named(written.trim()).ok()?.name.clone());
        let (wanted, allowed) = (name_of(language), &self.config.languages);
        let lang = allowed
            .iter()
            .find(|it| wanted.is_some() && name_of(it) == wanted);
        let lang = lang
            .with_context(|| format!("the languages of this contest are {}", allowed.join(", ")))?;
        let settings = Settings {
            lang: Some(lang.clone()),
            form: self.config.form,
            ..Settings::default()
        };
        let submission =
            Submission::from_bytes(&languages.named(lang)?.file_name("main"), source, settings);
        Ok(Discovered {
            language: languages.for_submission(&submission, Some(&task), None)?,
            task: Some(task),
            posted: None,
            submission,
        })
    }
}

/// Takes the secret cases from the program's task, and returns the options for a job that generates none.
///
/// Hiding them from the report would not be enough. A function could remember a secret input and print it on a sample,
/// and the convention that the judge detects depends on every case.
pub(super) fn restrict_to_samples(found: &mut Discovered) -> Options {
    found.task = found
        .task
        .as_ref()
        .map(|task| task.without_secret_cases().into());
    Options {
        cases: Some(0),
        disclosure: Disclosure::Samples,
        cold_published: true,
        ..Options::default()
    }
}

/// Judges submissions until the process ends.
pub(super) fn work(contest: &Contest) {
    loop {
        let (item, cancel) = contest.queue.take();
        let result = catch_unwind(AssertUnwindSafe(|| judge(contest, item.id, &cancel)));
        let error = result
            .unwrap_or_else(|_| Err(anyhow!("golf has a bug; its terminal has the details")))
            .err();
        let error = error.filter(|_| !cancel.is_cancelled());
        contest
            .queue
            .finish(item, error.map(|it| format!("{it:#}")));
    }
}

fn judge(contest: &Contest, id: i64, cancel: &CancelToken) -> Result<()> {
    let database = &contest.database;
    let Some(attempt) = database
        .attempt(id)?
        .filter(|it| it.is_queued && it.removed.is_none())
    else {
        return Ok(());
    };
    let workspace = contest.loader.load()?;
    let mut found = contest.program(
        &workspace,
        &attempt.task,
        &attempt.language,
        database.source(id)?,
    )?;
    // The judge first tries the inputs on which a file failed before, so each submission needs its own name.
    found.submission.file = found.submission.file.with_path(
        found
            .language()?
            .file_name(&format!("submission-{id}"))
            .into(),
    );
    let verify = |found: &Discovered, options| -> Result<Judgement, JudgeError> {
        let job = Job {
            options,
            cancel: cancel.clone(),
            ..Job::default()
        };
        workspace.engine.start(&job).verify(&found.entry()?)
    };
    let options = Options {
        seed: database.seed,
        disclosure: Disclosure::Samples,
        cold_published: true,
        ..Options::default()
    };
    let (verdict, message) = match verify(&found, options) {
        Ok(it) if it.verdict == Verdict::Skipped => bail!(it.message.unwrap_or_default()),
        // No case has run, so the compiler's message can hold none.
        Ok(it) if it.verdict == Verdict::CompileError => (it.verdict, it.message),
        Ok(it) => (it.verdict, None),
        Err(JudgeError::InvalidSubmission(_)) => (Verdict::Skipped, None),
        Err(error) => return Err(error.into()),
    };
    let message = match verdict {
        // Another run up to the time limit would tell the player little.
        Verdict::Accepted | Verdict::CompileError | Verdict::TimeLimit => message,
        _ => {
            let options = restrict_to_samples(&mut found);
            explain(verify(&found, options))
        }
    };
    let message = message.map(|it| String::from_iter(it.chars().take(MAX_MESSAGE)));
    database.set_verdict(&attempt, verdict, message.as_deref(), (contest.clock)())
}

/// What the result on the samples says about a rejection.
fn explain(on_samples: Result<Judgement, JudgeError>) -> Option<String> {
    match on_samples {
        Ok(it) if it.verdict == Verdict::Accepted => {
            Some("it passes the samples, but not every hidden case".into())
        }
        Ok(Judgement {
            failure: Some(failure),
            message: Some(why),
            ..
        }) => Some(format!("on {}, {why}", failure.case)),
        Ok(other) => other.message,
        Err(JudgeError::InvalidSubmission(why)) => Some(why),
        Err(_) => None,
    }
}
