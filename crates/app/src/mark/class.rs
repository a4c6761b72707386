//! Groups the files of a download from Moodle, Canvas or GitHub Classroom by student.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::candidates::{self, HandInFiles};
use super::file_listing::{FileListing, Item, ItemKind, is_tool_file};
use super::platform_names::{self, Platform, PlatformName};
use super::result::Student;
use crate::discovery::file_types;
use golf_model::node::natural_order;
use golf_runner::language::Languages;

/// The deepest level at which a folder can still contain students rather than belong to one.
const MAX_WRAPPER_DEPTH: usize = 8;

/// The students of a download, each with the programs that they handed in.
pub struct Class {
    pub(crate) students: Vec<(Student, HandInFiles)>,
    /// Things that the teacher should check, such as a file that belongs to no student.
    pub warnings: Vec<String>,
    /// The students' files, if the class is a folder.
    pub files: Vec<PathBuf>,
}

impl Class {
    /// Reads a folder or a zip. `pages` is the feedback folder, which is skipped if an earlier run left it among the
    /// hand-ins.
    pub fn read(path: &Path, pages: Option<&Path>, languages: &Languages) -> Result<Class> {
        let opened =
            FileListing::open(path).with_context(|| format!("cannot mark {}", path.display()));
        let (mut listing, mut items) = opened?;
        if let Some(pages) = pages.and_then(|pages| within(pages, path)) {
            let is_inside = |item: &Item| Path::new(&item.path).starts_with(&pages);
            let is_page = |item: &Item| item.kind == ItemKind::Folder || item.path.ends_with(".md");
            ensure!(
                items.iter().all(|item| !is_inside(item) || is_page(item)),
                "--feedback needs a folder of its own, and this one holds hand-ins"
            );
            items.retain(|item| !is_inside(item));
        }
        let (students, mut warnings) = by_student(items, path.is_file(), languages);
        let student_files = students.iter().flat_map(|(_, items)| items);
        let student_files = student_files.filter(|item| item.kind == ItemKind::File);
        let files = student_files
            .filter_map(|item| Some(listing.path_of(item)?.to_owned()))
            .collect();
        ensure!(!students.is_empty(), "{} holds no hand-ins", path.display());
        let read = |(student, items): (_, Vec<_>)| {
            (student, HandInFiles::read(&mut listing, &items, languages))
        };
        let students: Vec<_> = students.into_iter().map(read).collect();
        for (Student { name, id, .. }, work) in &students {
            let paths = work.candidates.iter().map(|it| &it.path);
            let may_be_all = students.len() == 1 && id.is_none() && paths.len() > 1;
            if may_be_all
                || platform_names::count_students(paths.flat_map(|path| path.split('/'))) > 1
            {
                warnings.push(format!("{name} is marked as one student; if it holds a class, mark that folder or zip itself"));
            }
        }
        Ok(Class {
            warnings,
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
struct DirEntry {
    /// The entry and everything inside it, with paths relative to the entry. The entry's own path is empty.
    items: Vec<Item>,
    is_folder: bool,
    children: OnceCell<Level>,
}

impl DirEntry {
    fn children(&self) -> &Level {
        self.children.get_or_init(|| level(&self.items))
    }
}

type Level = BTreeMap<String, DirEntry>;

/// Groups items by the first component of their paths.
fn level(items: &[Item]) -> Level {
    let mut entries = Level::new();
    for item in items.iter().filter(|item| !item.path.is_empty()) {
        let (name, below) = item.path.split_once('/').unwrap_or((&item.path, ""));
        let entry = entries.entry(name.to_owned()).or_default();
        entry.is_folder |= item.kind == ItemKind::Folder || !below.is_empty();
        let path = below.to_owned();
        entry.items.push(Item { path, ..*item });
    }
    entries
}

fn is_hidden(name: &str) -> bool {
    is_tool_file(name) && (name.starts_with("._") || platform_names::read(name).is_none())
}

/// Whether this is a file such as a grade sheet or a README, which is not a hand-in.
fn is_teachers_file(name: &str, entry: &DirEntry) -> bool {
    let is_document =
        file_types::is_data(&candidates::extension(name)) || file_types::is_boilerplate(name);
    !entry.is_folder
        && platform_names::read(name).is_none()
        && (is_document || name == "index.html")
}

fn hand_ins(level: &Level) -> Vec<(&String, &DirEntry)> {
    let is_one =
        |(name, entry): &(&String, &DirEntry)| !is_hidden(name) && !is_teachers_file(name, entry);
    level.iter().filter(is_one).collect()
}

fn is_repository(entry: &DirEntry) -> bool {
    (entry.items.iter()).any(|item| item.path.split('/').next() == Some(".git"))
}

/// The position of a folder in the download.
#[derive(Clone, Copy)]
struct Position {
    depth: usize,
    /// Whether neither the folder nor any of its ancestors has a hand-in next to it.
    is_alone: bool,
    /// Whether the download is a zip.
    is_zip: bool,
}

impl Position {
    /// Returns the position one level down, in a folder with this many hand-ins.
    fn descend(self, hand_ins: usize) -> Position {
        Position {
            depth: self.depth + 1,
            is_alone: self.is_alone && hand_ins == 1,
            ..self
        }
    }

    /// Whether the folder contains the class or a section of it, rather than one student's work.
    fn holds_students(self, name: &str, folder: &DirEntry) -> bool {
        let is_students =
            platform_names::read(name).is_some() || !self.is_alone && is_repository(folder);
        if !folder.is_folder || self.depth > MAX_WRAPPER_DEPTH || is_students {
            return false;
        }
        let inside = hand_ins(folder.children());
        let names = || inside.iter().map(|(name, _)| name.as_str());
        let people = platform_names::count_students(names());
        if people > 1 || names().any(platform_names::is_from_moodle) {
            return true;
        }
        let repositories = inside
            .iter()
            .filter(|(_, entry)| is_repository(entry))
            .count();
        // A zip made from a folder has that folder at its top, so even plain files in it may be students.
        let may_be_students =
            self.is_zip && self.depth == 1 || inside.iter().any(|(_, entry)| entry.is_folder);
        let is_class = self.is_alone && (people > 0 || inside.len() > 1 && may_be_students);
        let below = self.descend(inside.len());
        let is_further_down =
            || (inside.iter()).any(|(name, entry)| below.holds_students(name, entry));
        repositories > 1 || !is_repository(folder) && (is_class || is_further_down())
    }
}

type Students = Vec<(Student, Vec<Item>)>;

struct Grouper<'a> {
    languages: &'a Languages,
    /// Keyed by the student's name, and by the id or, if there is none, the section.
    students: BTreeMap<(String, String), (Student, Vec<Item>)>,
    warnings: Vec<String>,
}

impl Grouper<'_> {
    /// Assigns the entries of one folder to students. `section` is the path of that folder.
    fn group(&mut self, level: &Level, section: &str, position: Position) {
        let position = position.descend(hand_ins(level).len());
        let shown = || level.iter().filter(|(name, _)| !is_hidden(name));
        let is_canvas =
            !platform_names::only_look_like_canvas(shown().map(|(name, _)| name.as_str()));
        self.warnings.extend((!is_canvas).then(|| format!("the names in {section}* only look like Canvas's, so each file or folder is one student")));
        for (name, entry) in shown() {
            if is_teachers_file(name, entry) {
                self.warnings
                    .push(format!("passing over {section}{name}: it is no student's"));
            } else if position.holds_students(name, entry) {
                let warning =
                    format!("{section}{name} is taken for a section of the class, not a student");
                self.warnings
                    .extend((!position.is_alone).then_some(warning));
                self.group(entry.children(), &format!("{section}{name}/"), position);
            } else {
                let plain = || match entry.is_folder {
                    true => PlatformName::plain(name, ""),
                    false => PlatformName::plain(candidates::stem(name, self.languages), name),
                };
                let label = platform_names::read(name)
                    .filter(|it| is_canvas || it.platform != Platform::Canvas);
                self.add(label.unwrap_or_else(plain), entry, section);
            }
        }
    }

    /// Adds an entry to a student's files. The items get back the paths that the student gave them.
    fn add(&mut self, label: PlatformName, entry: &DirEntry, section: &str) {
        let student = Student {
            name: label.name.nfc().collect(),
            id: label.id.map(str::to_owned),
            late: false,
            platform: label.platform,
        };
        // Without an id, two spellings of one name may be two people.
        let key = match &student.id {
            Some(id) => (student.name.clone(), id.clone()),
            None => (label.name.to_owned(), section.to_owned()),
        };
        let (student, items) = self.students.entry(key).or_insert((student, Vec::new()));
        student.late |= label.is_late;
        items.extend(entry.items.iter().map(|item| {
            let path = format!("{}/{}", label.file_name, item.path);
            let path = path.trim_matches('/').nfc().collect();
            Item { path, ..*item }
        }));
    }
}

/// Returns the students sorted by name, and warnings about the entries that were not treated as students.
fn by_student(items: Vec<Item>, is_zip: bool, languages: &Languages) -> (Students, Vec<String>) {
    let mut grouper = Grouper {
        languages,
        students: BTreeMap::new(),
        warnings: Vec::new(),
    };
    let outside = Position {
        depth: 0,
        is_alone: true,
        is_zip,
    };
    grouper.group(&level(&items), "", outside);
    let mut students = Vec::from_iter(grouper.students);
    let from_blackboard = students
        .iter_mut()
        .map(|(_, (student, _))| student)
        .filter(|it| it.platform == Platform::Blackboard);
    platform_names::strip_title(&mut Vec::from_iter(from_blackboard.map(|it| &mut it.name)));
    let with_suffixes = students
        .iter_mut()
        .map(|((_, suffix), (student, _))| (suffix.as_str(), student));
    disambiguate_names(with_suffixes);
    let mut students: Students = students.into_iter().map(|(_, it)| it).collect();
    students.sort_by(|(a, _), (b, _)| natural_order(&unaccented(&a.name), &unaccented(&b.name)));
    (students, grouper.warnings)
}

/// The name in lower case and without accents.
pub(super) fn unaccented(name: &str) -> String {
    name.to_lowercase()
        .nfd()
        .filter(|&it| !is_combining_mark(it))
        .collect()
}

/// Appends an id or a section to names that several students share, or a number if that is not enough.
fn disambiguate_names<'a>(students: impl Iterator<Item = (&'a str, &'a mut Student)>) {
    let mut by_name = HashMap::<String, Vec<_>>::new();
    for (suffix, student) in students {
        let same = by_name.entry(student.name.clone()).or_default();
        same.push((suffix.trim_end_matches('/'), student));
    }
    for same in by_name.into_values().filter(|same| same.len() > 1) {
        let suffixes: BTreeSet<&str> = same.iter().map(|(suffix, _)| *suffix).collect();
        let are_distinct = suffixes.len() == same.len();
        for ((suffix, student), number) in same.into_iter().zip(1..) {
            student.name += &match are_distinct && !suffix.is_empty() {
                true => format!(" ({suffix})"),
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

    fn sorted(paths: &[&str], is_zip: bool) -> (Vec<String>, Vec<String>) {
        let item = |(index, path): (usize, &&str)| Item {
            path: path.to_string(),
            kind: ItemKind::File,
            index,
        };
        let items = paths.iter().enumerate().map(item).collect();
        static LANGUAGES: LazyLock<Languages> =
            LazyLock::new(|| Languages::load(&Default::default()).unwrap());
        let (students, warnings) = by_student(items, is_zip, &LANGUAGES);
        let line = |(student, items): (Student, Vec<Item>)| {
            let paths: Vec<_> = items.into_iter().map(|item| item.path).collect();
            let late = if student.late { ", late" } else { "" };
            format!("{}{late}: {}", student.name, paths.join(" "))
        };
        (students.into_iter().map(line).collect(), warnings)
    }

    #[test]
    fn each_platforms_names_give_the_student_and_the_file() {
        let (students, warnings) = sorted(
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
        assert_eq!(warnings, ["passing over grades.csv: it is no student's"]);
    }

    #[test]
    fn two_students_are_never_merged() {
        let students = |paths| sorted(paths, true).0;
        assert_eq!(
            students(&["hw_1_1001_ana.py", "hw_1_1002_bor.py", "lab_7_1003_cene.py"]).len(),
            3
        );
        assert_eq!(students(&["hw_2024_1_ana.py", "hw_2024_2_bor.py"]).len(), 2);
        assert_eq!(
            students(&[
                "mon/hw_1_1001_ana.py",
                "mon/hw_1_1002_bor.py",
                "tue/hw_1_1003_cene.py"
            ])
            .len(),
            3
        );
        let blackboard = [
            "Lab_3_a_doe_attempt_2026-01-31-12-00-00_x.py",
            "Lab_3_a_doe_attempt_2026-01-31-12-00-00.txt",
            "Lab_3_b_doe_attempt_2026-02-01-09-30-00_x.py",
        ];
        assert_eq!(
            students(&blackboard),
            ["a_doe: receipt.txt x.py", "b_doe: x.py"]
        );
        let brightspace = [
            "1111-900 - A B - Jan 5, 2026 101 PM/x.py",
            "1111-900 - A B - Jan 6, 2026 101 PM/y.py",
            "2222-900 - A B - Jan 5, 2026 330 PM/x.py",
        ];
        assert_eq!(
            students(&brightspace),
            ["A B (1111): x.py y.py", "A B (2222): x.py"]
        );
    }

    #[test]
    fn a_wrapping_folder_is_no_student_but_a_class_of_one_is() {
        let students = |paths, is_zip| sorted(paths, is_zip).0;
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
        let (students, warnings) = sorted(&["marks.csv", "w/README", "w/a/x", "w/b/x"], false);
        assert_eq!(students, ["a: x", "b: x"]);
        assert!(warnings[0].contains("marks.csv") && warnings[1].contains("w/README"));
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
        let (students, warnings) = sorted(&sections, true);
        assert_eq!(students, expected);
        assert!(warnings[0].starts_with("mon is taken for a section"));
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
