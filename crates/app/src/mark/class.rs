//! Sorts the files of a download from Moodle, Canvas or GitHub Classroom by student.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::labels::{self, Label};
use super::row::Student;
use super::shelf::{Item, Kind, Shelf, is_litter};
use super::work::{self, Work};
use crate::gather::kinds;
use golf_model::node::natural_order;
use golf_runner::language::Languages;

const MOST_WRAPPERS: usize = 8;

pub struct Class {
    pub(crate) students: Vec<(Student, Work)>,
    /// What the teacher should look at, such as a file that is no student's.
    pub doubts: Vec<String>,
    /// The students' files, if the class is a folder.
    pub files: Vec<PathBuf>,
}

impl Class {
    /// `pages` is the folder for feedback, which an earlier run may have left among the hand-ins.
    pub fn read(path: &Path, pages: Option<&Path>, languages: &Languages) -> Result<Class> {
        let opened = Shelf::open(path).with_context(|| format!("cannot mark {}", path.display()));
        let (mut shelf, mut items) = opened?;
        if let Some(pages) = pages.and_then(|pages| within(pages, path)) {
            let is_inside = |item: &Item| Path::new(&item.path).starts_with(&pages);
            let is_page = |item: &Item| item.kind == Kind::Folder || item.path.ends_with(".md");
            ensure!(
                items.iter().all(|item| !is_inside(item) || is_page(item)),
                "--feedback needs a folder of its own, and this one holds hand-ins"
            );
            items.retain(|item| !is_inside(item));
        }
        let (students, mut doubts) = by_student(items, path.is_file(), languages);
        let theirs = students.iter().flat_map(|(_, items)| items);
        let theirs = theirs.filter(|item| item.kind == Kind::File);
        let files = theirs
            .filter_map(|item| Some(shelf.path_of(item)?.to_owned()))
            .collect();
        ensure!(!students.is_empty(), "{} holds no hand-ins", path.display());
        let read =
            |(student, items): (_, Vec<_>)| (student, Work::read(&mut shelf, &items, languages));
        let students: Vec<_> = students.into_iter().map(read).collect();
        let crowds = students.iter().filter(|(student, work)| {
            let paths = work.candidates.iter().map(|it| &it.path);
            let may_be_all = students.len() == 1 && student.id.is_none() && paths.len() > 1;
            may_be_all || labels::people(paths.flat_map(|path| path.split('/'))) > 1
        });
        let crowd = |(Student { name, .. }, _): &(Student, Work)| {
            format!(
                "{name} is marked as one student; if it holds a class, mark that folder or zip itself"
            )
        };
        doubts.extend(crowds.map(crowd));
        Ok(Class {
            doubts,
            students,
            files,
        })
    }
}

fn within(inner: &Path, outer: &Path) -> Option<PathBuf> {
    let (inner, outer) = (inner.canonicalize().ok()?, outer.canonicalize().ok()?);
    Some(inner.strip_prefix(outer).ok()?.to_owned())
}

/// A file or folder at one level of the download.
#[derive(Default)]
struct Top {
    /// With their paths below it, which is empty for itself.
    items: Vec<Item>,
    is_folder: bool,
}

type Level = BTreeMap<String, Top>;

fn level(items: &[Item]) -> Level {
    let mut tops = Level::new();
    for item in items.iter().filter(|item| !item.path.is_empty()) {
        let (name, below) = item.path.split_once('/').unwrap_or((&item.path, ""));
        let top = tops.entry(name.to_owned()).or_default();
        top.is_folder |= item.kind == Kind::Folder || !below.is_empty();
        let path = below.to_owned();
        top.items.push(Item { path, ..*item });
    }
    tops
}

fn is_hidden(name: &str) -> bool {
    is_litter(name) && (name.starts_with("._") || labels::read(name).is_none())
}

fn is_teachers(name: &str, top: &Top) -> bool {
    let is_paperwork = kinds::is_data(&work::extension(name)) || kinds::is_boilerplate(name);
    !top.is_folder && labels::read(name).is_none() && (is_paperwork || name == "index.html")
}

fn hand_ins(level: &Level) -> Vec<(&String, &Top)> {
    let is_one = |(name, top): &(&String, &Top)| !is_hidden(name) && !is_teachers(name, top);
    level.iter().filter(is_one).collect()
}

fn is_repository(top: &Top) -> bool {
    (top.items.iter()).any(|item| item.path.split('/').next() == Some(".git"))
}

/// Where a folder stands in the download.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    /// It has no hand-in beside it, nor has any folder around it.
    is_alone: bool,
    is_packed: bool,
}

impl Place {
    fn among(self, hand_ins: usize) -> Place {
        Place {
            depth: self.depth + 1,
            is_alone: self.is_alone && hand_ins == 1,
            ..self
        }
    }

    /// Whether the folder here wraps the class or a section of it, and is no student's.
    fn holds_students(self, name: &str, folder: &Top) -> bool {
        let is_students = labels::read(name).is_some() || !self.is_alone && is_repository(folder);
        if !folder.is_folder || self.depth > MOST_WRAPPERS || is_students {
            return false;
        }
        let inside = level(&folder.items);
        let inside = hand_ins(&inside);
        let names = || inside.iter().map(|(name, _)| name.as_str());
        let people = labels::people(names());
        if people > 1 || names().any(labels::is_moodles) {
            return true;
        }
        let repositories = inside.iter().filter(|(_, top)| is_repository(top)).count();
        // Zipping a folder wraps its files in it.
        let may_be_students =
            self.is_packed && self.depth == 1 || inside.iter().any(|(_, top)| top.is_folder);
        let is_class = self.is_alone && (people > 0 || inside.len() > 1 && may_be_students);
        let below = self.among(inside.len());
        let is_further_down = || (inside.iter()).any(|(name, top)| below.holds_students(name, top));
        repositories > 1 || !is_repository(folder) && (is_class || is_further_down())
    }
}

type Students = Vec<(Student, Vec<Item>)>;

struct Sorter<'a> {
    languages: &'a Languages,
    /// By name, and by id or else section.
    students: BTreeMap<(String, String), (Student, Vec<Item>)>,
    doubts: Vec<String>,
}

impl Sorter<'_> {
    /// `section` is the path of the folder that holds the items.
    fn sort(&mut self, items: &[Item], section: &str, place: Place) {
        let level = level(items);
        let place = place.among(hand_ins(&level).len());
        let shown = || level.iter().filter(|(name, _)| !is_hidden(name));
        let by_platform = !labels::only_look_like_canvas(shown().map(|(name, _)| name.as_str()));
        for (name, top) in shown() {
            if is_teachers(name, top) {
                self.doubts
                    .push(format!("passing over {section}{name}: it is no student's"));
            } else if place.holds_students(name, top) {
                let doubt =
                    format!("{section}{name} is taken for a section of the class, not a student");
                self.doubts.extend((!place.is_alone).then_some(doubt));
                self.sort(&top.items, &format!("{section}{name}/"), place);
            } else {
                let plain = || match top.is_folder {
                    true => Label::plain(name, ""),
                    false => Label::plain(work::stem(name, self.languages), name),
                };
                let label = labels::read(name).filter(|_| by_platform);
                self.add(label.unwrap_or_else(plain), top, section);
            }
        }
    }

    /// The items get the paths that the student gave them.
    fn add(&mut self, label: Label, top: &Top, section: &str) {
        let student = Student {
            name: label.name.nfc().collect(),
            id: label.id.map(str::to_owned),
            late: false,
        };
        // Without an id, two spellings of one name may be two people.
        let key = match &student.id {
            Some(id) => (student.name.clone(), id.clone()),
            None => (label.name.to_owned(), section.to_owned()),
        };
        let (student, items) = self.students.entry(key).or_insert((student, Vec::new()));
        student.late |= label.is_late;
        items.extend(top.items.iter().map(|item| {
            let path = format!("{}/{}", label.own, item.path);
            let path = path.trim_matches('/').nfc().collect();
            Item { path, ..*item }
        }));
    }
}

/// The students in the order of their names, and a word on what is not taken for one.
fn by_student(items: Vec<Item>, is_packed: bool, languages: &Languages) -> (Students, Vec<String>) {
    let mut sorter = Sorter {
        languages,
        students: BTreeMap::new(),
        doubts: Vec::new(),
    };
    let outside = Place {
        depth: 0,
        is_alone: true,
        is_packed,
    };
    sorter.sort(&items, "", outside);
    let mut students = Vec::from_iter(sorter.students);
    let marked = students
        .iter_mut()
        .map(|((_, mark), (student, _))| (mark.as_str(), student));
    tell_apart(marked);
    let mut students: Students = students.into_iter().map(|(_, it)| it).collect();
    let plain = |name: &str| -> String {
        name.to_lowercase()
            .nfd()
            .filter(|&it| !is_combining_mark(it))
            .collect()
    };
    students.sort_by(|(a, _), (b, _)| natural_order(&plain(&a.name), &plain(&b.name)));
    (students, sorter.doubts)
}

/// Students of one name get their ids or sections after it, or else numbers.
fn tell_apart<'a>(students: impl Iterator<Item = (&'a str, &'a mut Student)>) {
    let mut namesakes = HashMap::<String, Vec<_>>::new();
    for (mark, student) in students {
        let same = namesakes.entry(student.name.clone()).or_default();
        same.push((mark.trim_end_matches('/'), student));
    }
    for same in namesakes.into_values().filter(|same| same.len() > 1) {
        let marks: BTreeSet<&str> = same.iter().map(|(mark, _)| *mark).collect();
        let are_distinct = marks.len() == same.len();
        for ((mark, student), number) in same.into_iter().zip(1..) {
            student.name += &match are_distinct && !mark.is_empty() {
                true => format!(" ({mark})"),
                false => format!(" (no. {number})"),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::sync::LazyLock;

    fn sorted(paths: &[&str], is_packed: bool) -> (Vec<String>, Vec<String>) {
        let item = |(index, path): (usize, &&str)| Item {
            path: path.to_string(),
            kind: Kind::File,
            index,
        };
        let items = paths.iter().enumerate().map(item).collect();
        static LANGUAGES: LazyLock<Languages> =
            LazyLock::new(|| Languages::load(&Default::default()).unwrap());
        let (students, strays) = by_student(items, is_packed, &LANGUAGES);
        let line = |(student, items): (Student, Vec<Item>)| {
            let paths: Vec<_> = items.into_iter().map(|item| item.path).collect();
            let late = if student.late { ", late" } else { "" };
            format!("{}{late}: {}", student.name, paths.join(" "))
        };
        (students.into_iter().map(line).collect(), strays)
    }

    #[test]
    fn each_platforms_names_give_the_student_and_the_file() {
        let (students, strays) = sorted(
            &[
                "A_a 1_7_assignsubmission_file/x/a.py",
                "A_a 1_7_assignsubmission_onlinetext_/onlinetext.html",
                "A_a 1_8_assignsubmission_file_1_2_b.py",
                "bee_LATE_5_66_a_1_2_b-1.py",
                "bee_5_text.html",
                "C\u{30c}_9_assignsubmission_file_/a.py",
                "Č_9_assignsubmission_file_b.py",
                "d. one.py.txt",
                "d. one.pdf",
                "anon_x9Y2z_70_a.py",
                "anon_x9Y2z_71_b.py",
                "LATE_anon_12345_text.html",
                "No group_assignsubmission_file/a.py",
                "No group_assignsubmission_onlinetext/onlinetext.html",
                "quiz_er12_question_3_40_a.py",
                "quiz_er12_question_4_41_b.py",
                "d. two",
                "hw-e/src/a.py",
                "grades.csv",
                "__MACOSX/._bee_5_66_a.py",
                "._bee_5_66_a.py",
            ],
            true,
        );
        let expected = [
            "A_a 1 (7): x/a.py onlinetext.html",
            "A_a 1 (8): 1_2_b.py",
            "anon_12345, late: text.html",
            "anon_x9Y2z: a.py b.py",
            "bee, late: text.html a_1_2_b-1.py",
            "Č: a.py b.py",
            "d. one: d. one.pdf d. one.py.txt",
            "d. two: d. two",
            "hw-e: src/a.py",
            "No group: a.py onlinetext.html",
            "quiz_er: a.py b.py",
        ];
        assert_eq!(students, expected);
        assert_eq!(strays, ["passing over grades.csv: it is no student's"]);
    }

    #[test]
    fn a_wrapping_folder_is_no_student_but_a_class_of_one_is() {
        let students = |paths, is_packed| sorted(paths, is_packed).0;
        assert_eq!(
            students(&["w/v/a/x.py", "w/v/b/x.py"], false),
            ["a: x.py", "b: x.py"]
        );
        assert_eq!(
            students(&["w/a.py", "w/b.py"], true),
            ["a: a.py", "b: b.py"]
        );
        assert_eq!(students(&["a/src/x.py"], true), ["a: src/x.py"]);
        assert_eq!(
            students(&["h_1_2_a/x", "h_1_2_b/x"], true),
            ["h_1_2_a: x", "h_1_2_b: x"]
        );
        assert_eq!(students(&["a/x.py", "a/y.py"], false), ["a: x.py y.py"]);
        assert_eq!(
            students(&["a/.git/x", "a/s/y.py"], true),
            ["a: .git/x s/y.py"]
        );
    }

    #[test]
    fn students_are_found_beside_the_teachers_files_and_in_sections() {
        let (students, strays) = sorted(&["marks.csv", "w/README", "w/a/x", "w/b/x"], false);
        assert_eq!(students, ["a: x", "b: x"]);
        assert!(strays[0].contains("marks.csv") && strays[1].contains("w/README"));
        let sections = [
            "mon/A_1_assignsubmission_file/x",
            "tue/late/b_2_7_x",
            "tue/late/c_3_8_x",
            "thu/d/.git",
            "thu/e/.git",
            "wed/d/.git",
            "wed/f/.git",
            "own/ex_1_1_a",
            "own/ex_2_1_a",
            "own/src/.git",
            "repo/.git",
            "repo/a/.git",
            "repo/b/.git",
        ];
        let expected = [
            "A: x",
            "b: x",
            "c: x",
            "d (thu): .git",
            "d (wed): .git",
            "e: .git",
            "f: .git",
            "own: ex_1_1_a ex_2_1_a src/.git",
            "repo: .git a/.git b/.git",
        ];
        let (students, doubts) = sorted(&sections, true);
        assert_eq!(students, expected);
        assert!(doubts[0].starts_with("mon is taken for a section"));
    }

    proptest! {
        #[test]
        fn any_name_has_a_row_of_its_own(names in prop::collection::vec("[ .=_1éa\n-]{0,6}", 2..6)) {
            let path = |(id, name)| format!("x{name}_{id}_assignsubmission_file/a.py");
            let paths: Vec<String> = names.iter().enumerate().map(path).collect();
            let (rows, _) = sorted(&paths.iter().map(String::as_str).collect::<Vec<_>>(), true);
            prop_assert_eq!(rows.iter().collect::<BTreeSet<_>>().len(), names.len());
        }
    }
}
