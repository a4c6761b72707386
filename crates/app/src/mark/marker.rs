//! Grades every student's programs, and reports the best one for each student.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::candidates::{Candidate, HandInFiles};
use super::class::Class;
use super::grader::Grader;
use super::result::{Student, StudentResult};
use golf_model::node::FileNode;
use golf_model::submission::{Settings, Submission};
use golf_model::task::Task;

use crate::fault::Faults;
use golf_engine::Judge;
use golf_engine::entry::Entry;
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
    entries: Vec<Entry>,
    other_files: Vec<String>,
}

/// Identical programs, such as copies of the teacher's template, have the same key and are judged once.
fn program_key(entry: &Entry) -> (&str, &[u8]) {
    (&entry.language.name, &entry.submission.source)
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
        let entries = students.iter().flat_map(|files| &files.entries);
        let distinct: BTreeMap<_, _> = entries.map(|entry| (program_key(entry), entry)).collect();
        let grade = |&(key, entry): &(_, &Entry)| (key, self.grader.grade(entry));
        let host = &self.grader.judge.host;
        let graded = host.map("programs", &Vec::from_iter(distinct), grade);
        let graded = HashMap::<_, _>::from_iter(graded);
        let row = |files: &StudentFiles| {
            let grade = |entry| (entry, &graded[&program_key(entry)]);
            self.best(files, files.entries.iter().map(grade).collect(), faults)
        };
        students.iter().map(row).collect()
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
        let mut entries = Vec::new();
        for candidate in candidates {
            let path = candidate.path.clone();
            match self.entry(&student, candidate, fallback) {
                Ok(entry) if entries.len() < MAX_PROGRAMS => entries.push(entry),
                Ok(_) => other_files.push(format!(
                    "{path} is past the limit of {MAX_PROGRAMS} programs"
                )),
                Err(why) => other_files.push(format!("{why:#}")),
            }
        }
        StudentFiles {
            student,
            entries,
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

    fn entry(
        &self,
        student: &Student,
        candidate: Candidate,
        fallback: Option<&Arc<Language>>,
    ) -> Result<Entry> {
        let (path, language) = (candidate.path, candidate.language);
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
        let entry = Entry {
            language: judge.languages.for_task(language, task)?,
            submission: Submission::new(file, candidate.source, self.settings.clone()),
            task: task.clone(),
        };
        entry.scorer().size()?;
        Ok(entry)
    }

    /// Returns the result of the program with the most points, with a line about each other file.
    fn best(
        &self,
        files: &StudentFiles,
        grades: Vec<(&Entry, &Result<StudentResult>)>,
        faults: &mut Faults,
    ) -> StudentResult {
        let points = |grade: &Result<StudentResult>| grade.as_ref().ok().and_then(|row| row.points);
        let rank = |&at: &usize| Reverse(points(grades[at].1).unwrap_or(0));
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
                Ok(other) => {
                    other_files.push(format!("{file} would earn {}", other.points.unwrap_or(0)))
                }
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
