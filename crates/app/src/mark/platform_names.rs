//! Parses the names that Moodle and Canvas give to a student's files.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// The parts of such a name.
pub(crate) struct PlatformName<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub is_late: bool,
    /// The name that the student gave the file.
    pub file_name: &'a str,
}

impl<'a> PlatformName<'a> {
    pub(crate) fn plain(name: &'a str, file_name: &'a str) -> PlatformName<'a> {
        PlatformName {
            name,
            id: None,
            is_late: false,
            file_name,
        }
    }
}

/// What follows the student in a Canvas name: an upload's number and file name, or the name of a page that Canvas
/// wrote.
const UPLOADS: [&str; 2] = [r"\d+_(?<own>.+)", r"(?<own>(?:text|link)\.html)"];

/// Returns `None` if the name has no platform's pattern.
pub(crate) fn read(name: &str) -> Option<PlatformName<'_>> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        // Students who are in no group have no id.
        let moodle = r"(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+_?(?<own>.*)";
        let quiz = r"(?<name>.+?)(?<id>\d+)_question_\d+_\d+_(?<own>.+)";
        let anonymous = r"(?<late>LATE_)?(?<name>anon_(?<id>[[:alnum:]]{5}))_";
        let named = r"(?<name>.+?)_(?<late>(?i)late_)?(?<id>\d+)_";
        let canvas = [anonymous, named].map(|who| UPLOADS.map(|what| [who, what].concat()));
        let all = [moodle, quiz]
            .into_iter()
            .chain(canvas.as_flattened().iter().map(String::as_str));
        all.map(|it| Regex::new(&format!("(?s)^{it}$")).unwrap())
            .collect()
    });
    let found = PATTERNS.iter().find_map(|it| it.captures(name))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    Some(PlatformName {
        name: part("name")?,
        id: part("id"),
        is_late: part("late").is_some(),
        file_name: part("own")?,
    })
}

/// Whether Moodle made the name. Unlike Canvas's pattern, Moodle's does not occur by chance.
pub(crate) fn is_from_moodle(name: &str) -> bool {
    name.contains("_assignsubmission_")
}

/// Counts the different students that these names identify.
pub(crate) fn count_students<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    let person = |name| read(name).map(|it| (it.name, it.id.filter(|_| is_from_moodle(name))));
    names.filter_map(person).collect::<BTreeSet<_>>().len()
}

/// Whether the names match Canvas's pattern by chance, as `hw_2024_1_ana` does. In a real download, the files do not
/// all have the same numbers.
pub(crate) fn only_look_like_canvas<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let opening =
        |name: &'a str| name.strip_suffix(read(name).filter(|_| !is_from_moodle(name))?.file_name);
    let openings: Vec<&str> = names.filter_map(opening).collect();
    openings.len() > 1 && openings.iter().all(|it| *it == openings[0])
}
