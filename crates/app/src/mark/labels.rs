//! The names that Moodle and Canvas give to a student's files.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

pub(crate) struct Label<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub is_late: bool,
    /// The name that the student gave the file.
    pub own: &'a str,
}

impl<'a> Label<'a> {
    pub(crate) fn plain(name: &'a str, own: &'a str) -> Label<'a> {
        Label {
            name,
            id: None,
            is_late: false,
            own,
        }
    }
}

/// What follows the student in Canvas: the number of an upload, or nothing before a page that Canvas wrote.
const UPLOADS: [&str; 2] = [r"\d+_(?<own>.+)", r"(?<own>(?:text|link)\.html)"];

pub(crate) fn read(name: &str) -> Option<Label<'_>> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        // Those who are in no group have no id.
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
    Some(Label {
        name: part("name")?,
        id: part("id"),
        is_late: part("late").is_some(),
        own: part("own")?,
    })
}

/// Unlike Canvas's, no one gives such a name by chance.
pub(crate) fn is_moodles(name: &str) -> bool {
    name.contains("_assignsubmission_")
}

/// How many people's names these bear.
pub(crate) fn people<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    let person = |name| read(name).map(|it| (it.name, it.id.filter(|_| is_moodles(name))));
    names.filter_map(person).collect::<BTreeSet<_>>().len()
}

/// Names such as `hw_2024_1_ana` look like Canvas's, but there no two files have the same numbers.
pub(crate) fn only_look_like_canvas<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let opening = |name: &'a str| name.strip_suffix(read(name).filter(|_| !is_moodles(name))?.own);
    let openings: Vec<&str> = names.filter_map(opening).collect();
    openings.len() > 1 && openings.iter().all(|it| *it == openings[0])
}
