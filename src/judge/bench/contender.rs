//! Anything that can be timed on one case.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use crate::course::submission::Verdict;
use crate::course::task::Task;
use crate::judge::Judge;
use crate::judge::jury::Juror;
use crate::judge::program::Program;
use crate::judge::record::{Failure, Judgement};
use crate::judge::runner::Runner;
use crate::judge::suite::Case;
use crate::judge::tester::Tester;
use crate::language::Language;
use crate::language::forms::Call;
use crate::reference::{Approach, Reference};

pub enum Subject<'a> {
    Submission(Tester<'a>),
    BuiltIn(&'static dyn Reference, Approach),
    /// A course's own `solve`.
    Solver(Juror<'a>),
    /// A program that does nothing, for the cost of starting its language.
    Empty(Runner<'a>),
}

pub struct Contender<'a> {
    subject: Subject<'a>,
    /// The mean time for one input, in each round.
    pub rounds: Vec<f64>,
    /// Set by the first run that goes wrong, after which it runs no more.
    pub rejection: Option<Judgement>,
}

impl<'a> Contender<'a> {
    pub fn new(subject: Subject<'a>) -> Contender<'a> {
        Contender {
            subject,
            rounds: Vec::new(),
            rejection: None,
        }
    }

    /// `None` if the language has no empty program that builds.
    pub fn empty(judge: &'a Judge, language: &Arc<Language>, task: &Task) -> Result<Option<Self>> {
        let source = language.spec.empty.clone().unwrap_or_default();
        let files = vec![(language.file_name("main").into(), source.into_bytes())];
        let runner = |program| Runner::new(judge, Arc::new(program), judge.limits(task));
        let program = Program::build(judge, language, &files, "")?.ok();
        Ok(program.map(|program| Contender::new(Subject::Empty(runner(program)))))
    }

    /// Seconds for one run. A process is always a new one, as it would be for anyone who ran the program.
    pub fn run(&mut self, case: &Case) -> Result<f64> {
        if self.rejection.is_some() {
            return Ok(0.0);
        }
        let time = match &mut self.subject {
            Subject::Submission(tester) => {
                let trial = tester.cold(case)?;
                self.rejection = (!trial.is_accepted()).then(|| Judgement {
                    failure: Some(Failure::new(case, &trial)),
                    ..Judgement::new(trial.verdict, 1, trial.message.clone())
                });
                trial.outcome.time
            }
            Subject::BuiltIn(reference, approach) => {
                let input = String::from_utf8_lossy(&case.input);
                // The first call builds the regex, and refills the caches that other programs have used.
                reference.solve(&input, *approach)?;
                let started = Instant::now();
                std::hint::black_box(reference.solve(&input, *approach)?);
                started.elapsed()
            }
            Subject::Solver(juror) => {
                let outcome = juror.solve_cold(&case.input)?;
                let output = crate::course::text::clean(outcome.stdout)?;
                if let Some(why) = juror.objection(case, &output, 0)? {
                    let name = juror.jury.name_of(crate::judge::jury::Role::Solve);
                    anyhow::bail!("{name} is broken: on {}, {why}", case.origin);
                }
                outcome.time
            }
            Subject::Empty(runner) => {
                let outcome = runner.cold(&Call::default(), 1 << 20)?;
                self.rejection = (outcome.ending != crate::sandbox::Ending::Exited(0))
                    .then(|| Judgement::new(Verdict::RuntimeError, 1, None));
                outcome.time
            }
        };
        Ok(time.as_secs_f64())
    }
}
