//! Has each student's programs graded, and makes the student's row of the best.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::class::Class;
use super::grader::Grader;
use super::row::{Row, Student};
use super::work::{Candidate, Work};
use golf_model::node::Node;
use golf_model::submission::{Settings, Submission};
use golf_model::task::Task;

use crate::fault::Faults;
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_runner::language::Language;

const MOST_PROGRAMS: usize = 8;
/// In the message of a student with nothing usable.
const REASONS_TOLD: usize = 3;

pub struct Marker<'a> {
    grader: Grader<'a>,
    settings: Settings,
    /// The only one that is taken, if there is such a rule.
    language: Option<Arc<Language>>,
}

/// A student's programs, the likeliest first, and a sentence for each other file.
struct Folio {
    student: Student,
    entries: Vec<Entry>,
    others: Vec<String>,
}

/// Copies, such as those of the teacher's own files, are judged once.
fn identity(entry: &Entry) -> (&str, &[u8]) {
    (&entry.language.name, &entry.submission.source)
}

impl<'a> Marker<'a> {
    /// `settings` come from the command line. No file of a student's sets any.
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

    pub fn mark(&self, class: Class, faults: &mut Faults) -> Vec<Row> {
        let usual = self.language.clone().or_else(|| commonest_language(&class));
        let folio = |(student, work)| self.folio(student, work, usual.as_ref());
        let folios: Vec<Folio> = class.students.into_iter().map(folio).collect();
        let entries = folios.iter().flat_map(|folio| &folio.entries);
        let distinct: BTreeMap<_, _> = entries.map(|entry| (identity(entry), entry)).collect();
        let grade =
            |(identity, entry): &(_, &Entry)| (Clone::clone(identity), self.grader.grade(entry));
        let graded = self
            .grader
            .judge
            .host
            .map("programs", &Vec::from_iter(distinct), grade);
        let graded = HashMap::<_, _>::from_iter(graded);
        let row = |folio: &Folio| {
            let grades = folio.entries.iter().map(|it| (it, &graded[&identity(it)]));
            self.best(folio, grades.collect(), faults)
        };
        folios.iter().map(row).collect()
    }

    fn folio(&self, student: Student, work: Work, usual: Option<&Arc<Language>>) -> Folio {
        let (mut candidates, mut others) = (work.candidates, work.unusable);
        candidates.sort_by_cached_key(|candidate| self.doubts(candidate));
        let mut entries = Vec::new();
        for candidate in candidates {
            let path = candidate.path.clone();
            match self.entry(&student, candidate, usual) {
                Ok(entry) if entries.len() < MOST_PROGRAMS => entries.push(entry),
                Ok(_) => others.push(format!(
                    "{path} is past the limit of {MOST_PROGRAMS} programs"
                )),
                Err(why) => others.push(format!("{why:#}")),
            }
        }
        Folio {
            student,
            entries,
            others,
        }
    }

    /// The signs that a file is not the solution, the strongest first.
    fn doubts(&self, candidate: &Candidate) -> [bool; 4] {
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
        usual: Option<&Arc<Language>>,
    ) -> Result<Entry> {
        let Candidate {
            path,
            source,
            language,
        } = candidate;
        if let Some((own, wanted)) = language.as_ref().zip(self.language.as_ref()) {
            ensure!(
                own.name == wanted.name
                    || own
                        .extensions()
                        .iter()
                        .any(|it| wanted.extensions().contains(it)),
                "{path} is in {}, but the task is handed in in {}",
                own.title(),
                wanted.title()
            );
        }
        let language = self.language.clone().or(language).or(usual.cloned());
        // The judge remembers failing inputs by file, and many students' files have one name.
        let file = Node::Disk(format!("{}/{path}", student.name).into());
        let entry = Entry {
            language: language
                .with_context(|| format!("{path} is in no known language; pass --lang NAME"))?,
            submission: Submission::new(file, source, self.settings.clone()),
            task: self.grader.task.clone(),
        };
        entry.counting().size()?;
        Ok(entry)
    }

    fn best(&self, folio: &Folio, grades: Vec<(&Entry, &Result<Row>)>, faults: &mut Faults) -> Row {
        let points = |grade: &Result<Row>| grade.as_ref().ok().and_then(|row| row.points);
        let rank = |&at: &usize| Reverse(points(grades[at].1).unwrap_or(0));
        let chosen = (0..grades.len()).min_by_key(rank);
        let mut row = match chosen.map(|at| grades[at].1) {
            Some(Ok(row)) => row.clone(),
            Some(Err(error)) => Row {
                points: None,
                parts: Vec::new(),
                message: Some(format!("not marked: {error:#}")),
                ..self.grader.blank()
            },
            None => Row {
                message: Some(match &folio.others[..] {
                    [] => "nothing was handed in".into(),
                    reasons => format!(
                        "nothing usable: {}",
                        reasons[..reasons.len().min(REASONS_TOLD)].join("; ")
                    ),
                }),
                ..self.grader.blank()
            },
        };
        for (at, (entry, grade)) in grades.iter().enumerate() {
            let file = entry.submission.file.to_string()[folio.student.name.len() + 1..].to_owned();
            if let (Err(error), true) = (grade, row.points != Some(row.max_points)) {
                faults.add(error);
            }
            match grade {
                _ if Some(at) == chosen => row.file = Some(file),
                Ok(other) => row
                    .others
                    .push(format!("{file} would earn {}", other.points.unwrap_or(0))),
                Err(error) => row.others.push(format!("{file} was not marked: {error:#}")),
            }
        }
        let told = if chosen.is_some() { 0 } else { REASONS_TOLD };
        row.others.extend(folio.others.iter().skip(told).cloned());
        row.student = folio.student.clone();
        row
    }
}

/// What a text file is taken to be in, where no rule says.
fn commonest_language(class: &Class) -> Option<Arc<Language>> {
    let candidates = class.students.iter().flat_map(|(_, work)| &work.candidates);
    let mut counts = BTreeMap::new();
    for language in candidates.filter_map(|it| it.language.as_ref()) {
        counts.entry(&language.name).or_insert((0, language)).0 += 1;
    }
    let commonest = counts.into_values().max_by_key(|(count, _)| *count);
    commonest.map(|(_, language)| language.clone())
}
