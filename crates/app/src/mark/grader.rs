//! Awards points to one program: by the parts of its output, by the task's groups, or else all or nothing.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::hints;
use super::result::{Mistake, PartMark, StudentResult};
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::record::Judgement;
use golf_engine::reference::Role;
use golf_model::hand_in::{HandIn, OutputPart, OutputScope};
use golf_model::points::Points;
use golf_model::submission::{Form, Verdict};
use golf_model::task::Task;
use golf_model::text::escape_invalid;
use golf_model::value::LiteralSyntax;
use golf_runner::language::convention;

pub(crate) struct Grader<'a> {
    pub judge: &'a Judge,
    pub task: Arc<Task>,
}

impl Grader<'_> {
    /// Returns a result with zero points.
    pub(crate) fn blank(&self) -> StudentResult {
        let spec = &self.task.spec;
        let unearned = |part: &OutputPart| PartMark {
            name: part.name.clone(),
            points: Points::ZERO,
            max_points: part.points,
        };
        let parts: Vec<_> = spec.hand_in.parts.iter().map(unearned).collect();
        let of_parts = Points::total(parts.iter().map(|it| it.max_points));
        StudentResult {
            points: Some(Points::ZERO),
            max_points: of_parts.or(spec.points(&|_| true)).unwrap_or(Points::ONE),
            parts,
            ..StudentResult::default()
        }
    }

    pub(crate) fn grade(&self, entry: &Entry) -> Result<StudentResult> {
        let whole = self.judge.verify(entry)?;
        if let (Verdict::Skipped, Some(why)) = (whole.verdict, &whole.message) {
            bail!("{why}");
        }
        let mut row = StudentResult {
            language: Some(entry.language.name.clone()),
            size: Some(entry.scorer().size()?),
            verdict: Some(whole.verdict),
            cases: Some(whole.cases),
            points: whole.points.or(Some(Points::ZERO)),
            ..self.blank()
        };
        match whole.verdict {
            Verdict::Accepted => {
                row.points = whole.points.or(Some(row.max_points));
                (row.parts.iter_mut()).for_each(|part| part.points = part.max_points);
                return Ok(row);
            }
            // Exceeding a limit fails every part, so the parts are not judged separately. Each would reach the limit
            // again.
            Verdict::WrongAnswer | Verdict::RuntimeError if !row.parts.is_empty() => {
                self.grade_parts(entry, &mut row)?
            }
            _ => {}
        }
        // If no part is right, the failure of the whole output explains the problem best.
        if row.message.is_none()
            && (row.mistakes.is_empty() || row.mistakes.len() == row.parts.len())
        {
            row.mistakes = vec![self.mistake(entry, whole, None)?];
        }
        row.message = row.message.or(row.mistakes.first().map(summary));
        Ok(row)
    }

    /// Judges each part of the output separately, unless the program only leaves out the optional parts.
    fn grade_parts(&self, entry: &Entry, row: &mut StudentResult) -> Result<()> {
        let required = self.task.spec.hand_in.required_parts();
        let parts = &mut row.parts;
        let can_leave_out =
            required < parts.len() && !self.judge.reference(&self.task)?.has_role(Role::Check);
        let plain = can_leave_out
            .then(|| self.judge_parts(OutputScope::Required, entry))
            .transpose()?;
        if let Some(plain) = plain.filter(|it| it.verdict == Verdict::Accepted) {
            (parts[..required].iter_mut()).for_each(|part| part.points = part.max_points);
            let names: Vec<&str> = parts[required..].iter().map(|part| &*part.name).collect();
            row.message = Some(format!("left out: {}", names.join(", ")));
            (row.verdict, row.cases) = (Some(plain.verdict), Some(plain.cases));
        } else {
            for (at, part) in parts.iter_mut().enumerate() {
                match self.judge_parts(OutputScope::Part(at), entry)? {
                    right if right.verdict == Verdict::Accepted => part.points = part.max_points,
                    wrong => row.mistakes.push(self.mistake(entry, wrong, Some(at))?),
                }
            }
        }
        row.points = Points::total(parts.iter().map(|it| it.points));
        Ok(())
    }

    /// Judges the program on the given parts of its output only.
    fn judge_parts(&self, scope: OutputScope, entry: &Entry) -> Result<Judgement> {
        let mut task = Task::clone(&self.task);
        task.spec.hand_in.scope = scope;
        match scope {
            OutputScope::Part(at) => {
                (task.spec.checker_args).push(task.spec.hand_in.parts[at].name.clone())
            }
            // A crash before an optional part does not count as leaving the part out.
            _ => task.spec.contest = true,
        }
        let mut entry = entry.clone();
        entry.task = Arc::new(task);
        Ok(self.judge.verify(&entry)?)
    }

    /// Describes a failed judgement for the student, with hints.
    fn mistake(&self, entry: &Entry, judgement: Judgement, part: Option<usize>) -> Result<Mistake> {
        let hand_in = &self.task.spec.hand_in;
        let reference = self.judge.reference(&self.task)?;
        let failure = judgement.failure.as_ref();
        let has_values = convention::form_of(&entry.submission, Some(&self.task)) != Form::Stdin;
        let input = failure.and_then(|it| it.raw_input.as_deref().filter(|_| has_values));
        let dialect = entry.language.spec.literals.unwrap_or(LiteralSyntax::Json);
        let values = input.map(|input| reference.values(input)).transpose()?;
        let values = values.map(|values| {
            let lines = values
                .iter()
                .map(|(name, it)| format!("{name} = {}\n", it.literal(dialect)));
            lines.collect()
        });
        let also_right = input.and_then(|input| reference.other_answer(input));
        let also_right = also_right.map(|it| escape_invalid(&it));
        let hints = failure.map(|failure| {
            let answers = [&failure.expected].into_iter().chain(&also_right);
            let output_pairs =
                answers.flat_map(|answer| output_pairs(hand_in, part, answer, &failure.got));
            hints::for_failure(
                entry,
                judgement.verdict,
                failure,
                &Vec::from_iter(output_pairs),
            )
        });
        Ok(Mistake {
            part: part.map(|at| hand_in.parts[at].name.clone()),
            is_function: convention::form_of(&entry.submission, Some(&self.task)) == Form::Function,
            also_right,
            hints: hints.unwrap_or_default(),
            values,
            verdict: judgement.verdict,
            message: judgement.message.unwrap_or_default(),
            failure: judgement.failure,
        })
    }
}

/// Returns the pairs of expected and actual output that the hints should examine.
fn output_pairs(
    hand_in: &HandIn,
    part: Option<usize>,
    expected: &str,
    got: &str,
) -> Vec<[String; 2]> {
    let cut = |text: &str, parts| escape_invalid(hand_in.lines_of_parts(text.as_bytes(), parts));
    let both = |parts: std::ops::Range<usize>| [cut(expected, parts.clone()), cut(got, parts)];
    let required = hand_in.required_parts();
    let has_letters = |text: &str| text.contains(char::is_alphabetic);
    let plain = [cut(expected, 0..required), got.to_owned()];
    match part {
        // Anything after the required parts is read as an optional part, but it may be a stray debugging print.
        Some(at)
            if at >= required && has_letters(&cut(got, at..at + 1)) && !has_letters(expected) =>
        {
            vec![both(at..at + 1), plain]
        }
        Some(at) => vec![both(at..at + 1)],
        None if required > 0 => vec![plain, both(0..required)],
        None => vec![[expected.to_owned(), got.to_owned()]],
    }
}

fn summary(mistake: &Mistake) -> String {
    let is_crash = mistake.verdict == Verdict::RuntimeError;
    let crash = mistake.failure.as_ref().filter(|_| is_crash);
    let last_line = crash.and_then(|it| it.stderr.trim_end().lines().next_back());
    let mut line = mistake
        .message
        .lines()
        .next()
        .unwrap_or_default()
        .to_owned();
    line.extend(last_line.map(|words| format!(" ({words:.100})")));
    (mistake.part.as_ref()).map_or(line.clone(), |part| format!("{part}: {line}"))
}
