//! Grades every student's programs, and reports the best one for each student.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::candidates::{Candidate, HandInFiles, file_name};
use super::class::Class;
use super::grader::Grader;
use super::program::Program;
use super::result::{Student, StudentResult};
use golf_model::node::FileNode;
use golf_model::submission::{Settings, Submission};
use golf_model::task::Task;

use super::hints::MISSING_MODULE;
use crate::fault::Faults;
use golf_engine::entry::Entry;
use golf_engine::{Event, Judge};
use golf_import::plan::pluralize;
use golf_runner::language::Language;

const MAX_PROGRAMS: usize = 8;
/// How many reasons are in the message for a student who has no usable program.
const MAX_REASONS: usize = 3;

/// Marks classes on one task.
pub struct Marker<'a> {
    grader: Grader<'a>,
    settings: Settings,
    /// The only language that is accepted, if the task or `--lang` requires one.
    language: Option<Arc<Language>>,
}

/// A student's programs, with the most likely solution first, and the reason why each other file is not judged.
struct StudentFiles {
    student: Student,
    programs: Vec<Program>,
    other_files: Vec<String>,
}

impl<'a> Marker<'a> {
    /// Fails if the task's cases cannot be prepared. `settings` come from the command line, never from a student's
    /// files.
    pub fn new(judge: &'a Judge, task: Arc<Task>, mut settings: Settings) -> Result<Marker<'a>> {
        let hand_in = &task.spec.hand_in;
        let by_task = hand_in.form.filter(|_| settings.entry.is_none());
        settings.form = settings.form.or(by_task);
        let name = settings.lang.as_ref().or(hand_in.lang.as_ref());
        let language = name.map(|name| judge.languages.named(name)).transpose()?;
        judge.suite(&task, language.as_deref())?;
        Ok(Marker {
            grader: Grader { judge, task },
            settings,
            language,
        })
    }

    /// Returns one result for each student, in the order of their names.
    pub fn mark(&self, class: Class, faults: &mut Faults) -> Vec<StudentResult> {
        let fallback = self.language.clone();
        let fallback = fallback.or_else(|| most_common_language(&class));
        let files = |(student, work)| self.student_files(student, work, fallback.as_ref());
        let students: Vec<StudentFiles> = class.students.into_iter().map(files).collect();
        let programs = students.iter().flat_map(|files| &files.programs);
        let distinct: BTreeMap<_, _> = programs.map(|it| (it.key(), it)).collect();
        let judge = self.grader.judge;
        let grade = |&(key, program): &(_, &Program)| {
            (
                key,
                program
                    .prepared(judge)
                    .and_then(|it| self.grader.grade(&it)),
            )
        };
        let graded = HashMap::<_, _>::from_iter(judge.host.map(
            "programs",
            &Vec::from_iter(distinct),
            grade,
        ));
        let row = |files: &StudentFiles| {
            let grades = files
                .programs
                .iter()
                .map(|it| (&it.entry, &graded[&it.key()]));
            self.best(files, grades.collect(), faults)
        };
        let rows = Vec::from_iter(students.iter().map(row));
        self.suggest_settings(&students, &rows);
        rows
    }

    /// Tells the teacher about the settings of `[hand_in]` that would change a result.
    fn suggest_settings(&self, students: &[StudentFiles], rows: &[StudentResult]) {
        let failed = || {
            students
                .iter()
                .zip(rows)
                .filter(|(_, row)| !row.mistakes.is_empty())
        };
        let lacks_module = |row: &StudentResult| {
            let mut failures = row.mistakes.iter().filter_map(|it| it.failure.as_ref());
            failures.any(|it| MISSING_MODULE.iter().any(|sign| it.stderr.contains(sign)))
        };
        let with_prompts =
            failed().filter(|(files, _)| files.programs.iter().any(Program::has_counted_prompt));
        let with_helpers = failed().filter(|(files, row)| {
            files.programs.len() > 1
                && lacks_module(row)
                && !self.grader.task.spec.hand_in.allow_helpers
        });
        for (count, what, key) in [
            (with_prompts.count(), "a prompt for input", "allow_prompts"),
            (
                with_helpers.count(),
                "an import of another file",
                "allow_helpers",
            ),
        ] {
            if count > 0 {
                let hand_ins = pluralize(count, "failing hand-in");
                (self.grader.judge.host.events)(Event::warning(format!(
                    "{what} is in {hand_ins}; `{key} = true` under [hand_in] in task.toml allows it"
                )));
            }
        }
    }

    fn student_files(
        &self,
        student: Student,
        work: HandInFiles,
        fallback: Option<&Arc<Language>>,
    ) -> StudentFiles {
        let mut candidates = work.candidates;
        let mut other_files = work.unusable;
        candidates.sort_by_cached_key(|candidate| self.unlikeliness(candidate));
        let mut programs = Vec::new();
        for candidate in &candidates {
            let path = &candidate.path;
            match self.program(&student, candidate, &candidates, fallback) {
                Ok(program) if programs.len() < MAX_PROGRAMS => programs.push(program),
                Ok(_) => other_files.push(format!(
                    "{path} is past the limit of {MAX_PROGRAMS} programs"
                )),
                Err(why) => other_files.push(format!("{why:#}")),
            }
        }
        StudentFiles {
            student,
            programs,
            other_files,
        }
    }

    /// Returns a sort key: the signs that a file is not the solution, strongest first.
    fn unlikeliness(&self, candidate: &Candidate) -> [bool; 4] {
        let source = String::from_utf8_lossy(&candidate.source);
        let path = candidate.path.to_lowercase();
        let is_tests = path
            .split(['/', '_', '-', ' '])
            .any(|word| word.starts_with("test"));
        let value = self.grader.task.spec.values.first().map_or("", |it| it);
        let sets_value = source.lines().any(|line| line.starts_with(value));
        let is_text = candidate.language.is_none();
        [is_tests, is_text, !source.contains(value), !sets_value]
    }

    fn program(
        &self,
        student: &Student,
        candidate: &Candidate,
        all: &[Candidate],
        fallback: Option<&Arc<Language>>,
    ) -> Result<Program> {
        let Candidate { path, language, .. } = candidate;
        if let Some((own, wanted)) = language.as_ref().zip(self.language.as_ref()) {
            let is_shared = |extension| wanted.extensions().contains(extension);
            ensure!(
                own.name == wanted.name || own.extensions().iter().any(is_shared),
                "{path} is in {}, but the task is handed in in {}",
                own.title(),
                wanted.title()
            );
        }
        let language = (self.language.as_ref().or(language.as_ref()).or(fallback))
            .with_context(|| format!("{path} is in no known language; pass --lang NAME"))?;
        let Grader { judge, task } = &self.grader;
        // The student's name is part of the path, because the judge remembers failing inputs by path.
        let file = FileNode::Disk(format!("{}/{path}", student.name).into());
        let mut submission = Submission::new(file, candidate.source.clone(), self.settings.clone());
        if task.spec.hand_in.allow_helpers {
            let others = all.iter().filter(|it| {
                it.path != *path
                    && it.cells.is_empty()
                    && Path::new(&it.path).parent() == Path::new(path).parent()
            });
            submission.helpers = others
                .map(|it| (file_name(&it.path).to_owned(), it.source.clone()))
                .collect();
        }
        let entry = Entry {
            language: judge.languages.for_task(language, task)?,
            submission,
            task: task.clone(),
        };
        entry.scorer().size()?;
        Ok(Program {
            entry,
            cells: candidate.cells.clone(),
        })
    }

    /// Returns the result of the program with the most points, with a line about each other file.
    fn best(
        &self,
        files: &StudentFiles,
        grades: Vec<(&Entry, &Result<StudentResult>)>,
        faults: &mut Faults,
    ) -> StudentResult {
        let points = |grade: &Result<StudentResult>| grade.as_ref().ok().and_then(|row| row.points);
        let rank = |&at: &usize| Reverse(points(grades[at].1).unwrap_or_default());
        let chosen = (0..grades.len()).min_by_key(rank);
        let mut row = match chosen.map(|at| grades[at].1) {
            Some(Ok(row)) => row.clone(),
            Some(Err(error)) => StudentResult {
                points: None,
                parts: Vec::new(),
                message: Some(format!("not marked: {error:#}")),
                ..self.grader.blank()
            },
            None => StudentResult {
                message: Some(match &files.other_files[..] {
                    [] => "nothing was handed in".into(),
                    reasons => format!(
                        "nothing usable: {}",
                        reasons[..reasons.len().min(MAX_REASONS)].join("; ")
                    ),
                }),
                ..self.grader.blank()
            },
        };
        let mut other_files = Vec::new();
        for (at, (entry, grade)) in grades.iter().enumerate() {
            let file = entry.submission.file.to_string()[files.student.name.len() + 1..].to_owned();
            if let (Err(error), true) = (grade, row.points != Some(row.max_points)) {
                faults.add(error);
            }
            match grade {
                _ if Some(at) == chosen => row.file = Some(file),
                Ok(other) => other_files.push(format!(
                    "{file} would earn {}",
                    other.points.unwrap_or_default()
                )),
                Err(error) => other_files.push(format!("{file} was not marked: {error:#}")),
            }
        }
        let already_shown = if chosen.is_some() { 0 } else { MAX_REASONS };
        other_files.extend(files.other_files.iter().skip(already_shown).cloned());
        row.other_files = other_files;
        row.student = files.student.clone();
        row
    }
}

/// Returns the language that the class uses most. It is assumed for a text file if no language is required.
fn most_common_language(class: &Class) -> Option<Arc<Language>> {
    let candidates = class.students.iter().flat_map(|(_, work)| &work.candidates);
    let mut counts = BTreeMap::new();
    for language in candidates.filter_map(|it| it.language.as_ref()) {
        counts.entry(&language.name).or_insert((0, language)).0 += 1;
    }
    let most_common = counts.into_values().max_by_key(|(count, _)| *count);
    most_common.map(|(_, language)| language.clone())
}
