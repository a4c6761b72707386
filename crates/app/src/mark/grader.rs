//! What one program earns: by the parts of its output, by the task's groups, or else all or nothing.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::row::{PartMark, Row, Slip};
use super::slips;
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::record::Judgement;
use golf_engine::reference::Role;
use golf_model::hand_in::{HandIn, Part, Scope};
use golf_model::submission::{Form, Verdict};
use golf_model::task::Task;
use golf_model::text::escape_invalid;
use golf_model::value::Dialect;
use golf_runner::language::convention;

pub(crate) struct Grader<'a> {
    pub judge: &'a Judge,
    pub task: Arc<Task>,
}

impl Grader<'_> {
    /// A row with no points.
    pub(crate) fn blank(&self) -> Row {
        let spec = &self.task.spec;
        let unearned = |part: &Part| PartMark {
            name: part.name.clone(),
            points: 0,
            max_points: part.points,
        };
        let parts: Vec<_> = spec.hand_in.parts.iter().map(unearned).collect();
        let of_parts = parts
            .iter()
            .map(|part| part.max_points)
            .reduce(u32::saturating_add);
        Row {
            points: Some(0),
            max_points: of_parts.or(spec.points(&|_| true)).unwrap_or(1),
            parts,
            ..Row::default()
        }
    }

    pub(crate) fn grade(&self, entry: &Entry) -> Result<Row> {
        let whole = self.judge.verify(entry)?;
        if let (Verdict::Skipped, Some(why)) = (whole.verdict, &whole.message) {
            bail!("{why}");
        }
        let mut row = Row {
            language: Some(entry.language.name.clone()),
            size: Some(entry.counting().size()?),
            verdict: Some(whole.verdict),
            cases: Some(whole.cases),
            points: whole.points.or(Some(0)),
            ..self.blank()
        };
        match whole.verdict {
            Verdict::Accepted => {
                row.points = whole.points.or(Some(row.max_points));
                (row.parts.iter_mut()).for_each(|part| part.points = part.max_points);
                return Ok(row);
            }
            // Passing a limit fails every part, and to try each would cost the limit again.
            Verdict::WrongAnswer | Verdict::RuntimeError if !row.parts.is_empty() => {
                self.grade_parts(entry, &mut row)?
            }
            _ => {}
        }
        // With no part right, the whole output says best what went wrong.
        if row.message.is_none() && (row.slips.is_empty() || row.slips.len() == row.parts.len()) {
            row.slips = vec![self.slip(entry, whole, None)?];
        }
        row.message = row.message.or(row.slips.first().map(summary));
        Ok(row)
    }

    fn grade_parts(&self, entry: &Entry, row: &mut Row) -> Result<()> {
        let (required, parts) = (self.task.spec.hand_in.required(), &mut row.parts);
        let can_leave_out =
            required < parts.len() && !self.judge.reference(&self.task)?.can(Role::Check);
        let plain = can_leave_out
            .then(|| self.within(Scope::Required, entry))
            .transpose()?;
        if let Some(plain) = plain.filter(|it| it.verdict == Verdict::Accepted) {
            (parts[..required].iter_mut()).for_each(|part| part.points = part.max_points);
            let names: Vec<&str> = parts[required..].iter().map(|part| &*part.name).collect();
            row.message = Some(format!("left out: {}", names.join(", ")));
            (row.verdict, row.cases) = (Some(plain.verdict), Some(plain.cases));
        } else {
            for (at, part) in parts.iter_mut().enumerate() {
                match self.within(Scope::Part(at), entry)? {
                    right if right.verdict == Verdict::Accepted => part.points = part.max_points,
                    wrong => row.slips.push(self.slip(entry, wrong, Some(at))?),
                }
            }
        }
        row.points = parts
            .iter()
            .map(|part| part.points)
            .reduce(u32::saturating_add);
        Ok(())
    }

    fn within(&self, scope: Scope, entry: &Entry) -> Result<Judgement> {
        let mut task = Task::clone(&self.task);
        task.spec.hand_in.scope = scope;
        match scope {
            Scope::Part(at) => {
                (task.spec.checker_args).push(task.spec.hand_in.parts[at].name.clone())
            }
            // A program that crashes before it prints an extra part has not left it out.
            _ => task.spec.contest = true,
        }
        let task = Arc::new(task);
        Ok(self.judge.verify(&Entry {
            task,
            ..entry.clone()
        })?)
    }

    fn slip(&self, entry: &Entry, judgement: Judgement, part: Option<usize>) -> Result<Slip> {
        let (hand_in, reference) = (&self.task.spec.hand_in, self.judge.reference(&self.task)?);
        let failure = judgement.failure.as_ref();
        let has_values = convention::form_of(&entry.submission, Some(&self.task)) != Form::Stdin;
        let input = failure
            .and_then(|it| it.raw_input.as_deref())
            .filter(|_| has_values);
        let dialect = entry.language.spec.literals.unwrap_or(Dialect::Json);
        let values = input
            .map(|input| reference.values(input))
            .transpose()?
            .map(|values| {
                let lines = values
                    .iter()
                    .map(|(name, value)| format!("{name} = {}\n", value.literal(dialect)));
                lines.collect()
            });
        let also_right = input.and_then(|input| reference.other_answer(input));
        let also_right = also_right.map(|it| escape_invalid(&it));
        let hints = failure.map(|failure| {
            let answers = [&failure.expected].into_iter().chain(&also_right);
            let compared = answers.flat_map(|answer| compared(hand_in, part, answer, &failure.got));
            slips::hints(
                entry,
                judgement.verdict,
                failure,
                &compared.collect::<Vec<_>>(),
            )
        });
        Ok(Slip {
            part: part.map(|at| hand_in.parts[at].name.clone()),
            also_right,
            hints: hints.unwrap_or_default(),
            values,
            verdict: judgement.verdict,
            message: judgement.message.unwrap_or_default(),
            failure: judgement.failure,
        })
    }
}

/// The stretches of a right output and the program's in which a slip could show.
fn compared(hand_in: &HandIn, part: Option<usize>, expected: &str, got: &str) -> Vec<[String; 2]> {
    let cut = |text: &str, parts| escape_invalid(hand_in.cut(text.as_bytes(), parts));
    let both = |parts: std::ops::Range<usize>| [cut(expected, parts.clone()), cut(got, parts)];
    let (required, is_wordy) = (hand_in.required(), |text: &str| {
        text.contains(char::is_alphabetic)
    });
    let plain = [cut(expected, 0..required), got.to_owned()];
    match part {
        // Whatever follows the required parts is taken for an extra one, a stray print too.
        Some(at) if at >= required && is_wordy(&cut(got, at..at + 1)) && !is_wordy(expected) => {
            vec![both(at..at + 1), plain]
        }
        Some(at) => vec![both(at..at + 1)],
        None if required > 0 => vec![plain, both(0..required)],
        None => vec![[expected.to_owned(), got.to_owned()]],
    }
}

fn summary(slip: &Slip) -> String {
    let crash = slip
        .failure
        .as_ref()
        .filter(|_| slip.verdict == Verdict::RuntimeError);
    let last_words = crash.and_then(|it| it.stderr.trim_end().lines().next_back());
    let mut line = slip.message.lines().next().unwrap_or_default().to_owned();
    line.extend(last_words.map(|words| format!(" ({words:.100})")));
    (slip.part.as_ref()).map_or(line.clone(), |part| format!("{part}: {line}"))
}
