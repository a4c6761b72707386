//! From an entry to its record: cache, build, remembered inputs, the sweep and the reduced failure.

use anyhow::{Context, Result};

use super::Judge;
use super::entry::Entry;
use super::jury::Role;
use super::pool::{self, Spare};
use super::record::{Failure, Judgement, Record};
use super::reduce::reduce;
use super::suite::{Case, Origin};
use super::sweep::{Miss, Sweep};
use super::tester::{Prepared, Tester};
use crate::cache::Key;
use crate::course::submission::{Form, Settings, Verdict};
use crate::course::text;
use crate::language::forms;
use crate::language::variables::Stray;

/// How many of a file's failing inputs are tried first on its next run.
const REMEMBERED_INPUTS: usize = 4;
/// The most of an input or an expected output that a record holds.
const TEXT_KEPT: usize = 128 << 10;
/// How far past the expected output's length a wrong one is kept.
const EXCESS_KEPT: usize = 4 << 10;

impl Judge<'_> {
    /// One result for each entry, in order. `on_case` and `on_record` mark progress, from any thread.
    pub fn verify_all(
        &self,
        entries: &[Entry],
        on_case: &(dyn Fn() + Sync),
        on_record: &(dyn Fn() + Sync),
    ) -> Vec<Result<Record>> {
        pool::map(self.jobs, entries, |entry, spare| {
            let record = self.record(entry, spare, on_case);
            on_record();
            record
        })
    }

    /// Judges one entry on every job.
    pub fn verify(&self, entry: &Entry) -> Result<Record> {
        self.record(entry, &Spare::new(self.jobs - 1), &|| {})
    }

    fn record(&self, entry: &Entry, spare: &Spare, on_case: &(dyn Fn() + Sync)) -> Result<Record> {
        let task = entry.task()?;
        let mut record = entry.counted()?;
        if let (Some(posted), None) = (&entry.posted, &entry.language) {
            record.judgement = Some(Judgement::new(
                Verdict::Skipped,
                0,
                Some(posted.unknown_language()),
            ));
            return Ok(record);
        }
        let language = entry.language()?;
        let toolchain = match language.toolchain(&self.cache) {
            Ok(toolchain) => toolchain,
            Err(missing) => {
                record.judgement = Some(Judgement::new(Verdict::Skipped, 0, Some(missing)));
                return Ok(record);
            }
        };
        let generated = self.generated_cases(task, Some(language));
        if !self.cache.is_enabled() {
            record.judgement = Some(
                self.judge(entry, generated, &mut Vec::new(), spare, on_case)?
                    .0,
            );
            return Ok(record);
        }
        let digest = self.jury(task)?.digest(self)?;
        let file = std::path::absolute(entry.submission.file.path())?;
        let memory = Key::new("failing inputs")
            .with(&*digest)
            .with(file.as_os_str().as_encoded_bytes());
        let known: Vec<String> = self
            .cache
            .get_json(&memory)
            .filter(|_| generated > 0)
            .unwrap_or_default();
        let settings = Settings {
            expect: None,
            task: None,
            lang: None,
            ..entry.submission.settings.clone()
        };
        let verdict = Key::new("verdict")
            .with(&*digest)
            .with(&toolchain.identity)
            .with(&entry.submission.source)
            .with_fields((
                settings,
                &self.options,
                &self.course.config.limits,
                generated,
            ));
        if let Some(judgement) = self
            .cache
            .get_json::<Judgement>(&verdict.clone().with_fields(&known))
        {
            record.judgement = Some(Judgement {
                cached: true,
                ..judgement
            });
            return Ok(record);
        }
        let mut remembered = known.clone();
        let (judgement, repeatable) =
            self.judge(entry, generated, &mut remembered, spare, on_case)?;
        if remembered != known {
            self.cache.put_json(&memory, &remembered);
        }
        if repeatable {
            // Under the inputs that the next run will remember, so that it finds this.
            self.cache
                .put_json(&verdict.with_fields(&remembered), &judgement);
        }
        record.judgement = Some(judgement);
        Ok(record)
    }

    /// Also says whether the judgement may be cached: running out of time may be the machine's doing.
    fn judge(
        &self,
        entry: &Entry,
        generated: u64,
        remembered: &mut Vec<String>,
        spare: &Spare,
        on_case: &(dyn Fn() + Sync),
    ) -> Result<(Judgement, bool)> {
        let task = entry.task()?;
        let suite = self.suite(task, generated)?;
        let groups = &task.spec.groups;
        let max_points = (!groups.is_empty()).then(|| {
            groups
                .iter()
                .fold(0, |sum: u32, group| sum.saturating_add(group.points))
        });
        let prepared = match Prepared::new(self, entry)? {
            Ok(prepared) => prepared,
            Err(error) => {
                let judgement = Judgement::new(Verdict::CompileError, 0, Some(error.message));
                return Ok((
                    Judgement {
                        points: max_points.map(|_| 0),
                        max_points,
                        ..judgement
                    },
                    !error.timed_out,
                ));
            }
        };
        let mut tester = Tester::new(self, &prepared);
        let name = || entry.submission.file.to_string();
        let earlier = first_remembered_miss(&mut tester, remembered).with_context(name)?;
        let sweep = Sweep {
            judge: self,
            prepared: &prepared,
            suite: &suite,
            spare,
            on_case,
        };
        let (findings, disagreed) = sweep.run(&mut tester, earlier).with_context(name)?;

        let earned = findings
            .groups_tried
            .iter()
            .filter(|&&group| !findings.misses.contains_key(&Some(group)));
        let points = max_points.map(|_| {
            earned.fold(0, |sum: u32, &group| {
                sum.saturating_add(groups[group].points)
            })
        });
        let repeatable = findings
            .misses
            .values()
            .all(|miss| miss.trial.verdict != Verdict::TimeLimit);
        let first = findings
            .misses
            .into_values()
            .min_by_key(|miss| (miss.cases, !matches!(miss.case.origin, Origin::Remembered)));
        let Some(mut miss) = first else {
            let fewer = suite.generated > 0 && generated < self.generated_cases(task, None);
            let remarks = [
                (
                    fewer,
                    format!(
                        "fewer cases, as {} starts slowly",
                        prepared.program.language.title()
                    ),
                ),
                (
                    self.options.exhaustive && suite.exhaustive == 0,
                    "this task has no exhaustive cases".into(),
                ),
                (
                    generated > 0 && suite.generated == 0 && suite.jury.can(Role::Solve),
                    format!(
                        "published cases only, as there is no reference/{}/generate.EXT",
                        task.name
                    ),
                ),
                (disagreed, "judged cold, as a warm run differed".into()),
            ];
            let remarks: Vec<String> = remarks
                .into_iter()
                .filter_map(|(holds, remark)| holds.then_some(remark))
                .collect();
            let message = (!remarks.is_empty()).then(|| remarks.join("; "));
            return Ok((
                Judgement {
                    points,
                    max_points,
                    ..Judgement::new(Verdict::Accepted, suite.len(), message)
                },
                true,
            ));
        };
        if generated > 0 && suite.jury.can(Role::Solve) {
            miss = reduce(&mut tester, miss)?;
            if let Some(input) = str::from_utf8(&miss.case.input)
                .ok()
                .filter(|input| input.len() <= TEXT_KEPT)
            {
                remembered.retain(|known| known != input);
                remembered.insert(0, input.to_owned());
                remembered.truncate(REMEMBERED_INPUTS);
            }
        }
        let message = miss
            .trial
            .message
            .clone()
            .map(|why| why + &likely_cause(entry, &miss.case));
        let judgement = Judgement::new(miss.trial.verdict, miss.cases, message);
        Ok((
            Judgement {
                points,
                max_points,
                failure: Some(Failure::new(&miss.case, &miss.trial)),
                ..judgement
            },
            repeatable,
        ))
    }
}

/// A cause outside the program, as a clause to add to the failure's message.
fn likely_cause(entry: &Entry, case: &Case) -> String {
    let (submission, task) = (&entry.submission, entry.task.as_deref());
    let opening = entry
        .language
        .as_ref()
        .and_then(|language| forms::opening_of(submission, task, language).ok());
    let has_opening = opening.as_ref().is_some_and(|opening| !opening.is_empty());
    let stray = opening.and_then(|opening| opening.stray);
    let last_line = case
        .input
        .strip_suffix(b"\n")
        .and_then(|input| input.rsplit(|&byte| byte == b'\n').next());
    let ends_blank =
        case.input.len() > 1 && last_line.is_some_and(|line| line.trim_ascii().is_empty());
    match (forms::form_of(submission, task), stray) {
        (Form::Variables, Some(Stray { line, name })) => format!(
            "; line {line} sets `{name}` where the judge cannot replace it: \
             open the program with `{name} = ...` on a line of its own"
        ),
        (Form::Stdin, _)
            if has_opening && task.is_some_and(|task| !task.spec.values.is_empty()) =>
        {
            "; it opens with the task's values, so it may need --form variables".into()
        }
        _ if ends_blank => "; note that this input ends with a blank line".into(),
        _ => String::new(),
    }
}

fn first_remembered_miss(tester: &mut Tester, remembered: &[String]) -> Result<Option<Miss>> {
    for input in remembered {
        let expected = tester.juror.solve(input.as_bytes())?;
        let case = Case::new(
            &tester.juror.jury.task,
            input.clone().into_bytes(),
            expected,
            Origin::Remembered,
        );
        let trial = tester.cold(&case)?;
        if !trial.is_accepted() {
            return Ok(Some(Miss {
                cases: 1,
                case,
                trial,
            }));
        }
    }
    Ok(None)
}

impl Failure {
    pub fn new(case: &Case, trial: &super::tester::Trial) -> Failure {
        let kept = |bytes: &[u8], most: usize| match bytes.split_at_checked(most) {
            Some((start, rest)) if !rest.is_empty() => format!(
                "{}[... {} more bytes]",
                text::escape_invalid(start),
                rest.len()
            ),
            _ => text::escape_invalid(bytes),
        };
        Failure {
            input: kept(&case.input, TEXT_KEPT),
            expected: kept(&case.expected, TEXT_KEPT),
            got: kept(
                &trial.outcome.stdout,
                TEXT_KEPT.min(case.expected.len() + EXCESS_KEPT),
            ),
            stderr: text::escape_invalid(&trial.outcome.stderr),
            case: case.origin.to_string(),
            repeat: None,
        }
    }
}
