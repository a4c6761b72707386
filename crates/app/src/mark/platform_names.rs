//! Parses the names that Moodle, Blackboard, Brightspace and Canvas give to a student's files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

/// Where a name comes from, for the platforms whose names need special care.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Platform {
    Moodle,
    Blackboard,
    /// Unlike the others, this pattern can occur by chance.
    Canvas,
    #[default]
    Other,
}

/// The parts of such a name.
pub(crate) struct PlatformName<'a> {
    pub platform: Platform,
    /// Canvas's number for the file.
    upload: Option<&'a str>,
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub is_late: bool,
    /// The name that the student gave the file.
    pub file_name: &'a str,
}

impl<'a> PlatformName<'a> {
    pub(crate) fn plain(name: &'a str, file_name: &'a str) -> PlatformName<'a> {
        PlatformName {
            platform: Platform::Other,
            upload: None,
            name,
            id: None,
            is_late: false,
            file_name,
        }
    }
}

/// What follows the student in a Canvas name: an upload's number and file name, or the name of a page that Canvas
/// wrote.
const UPLOADS: [&str; 2] = [r"(?<upload>\d+)_(?<own>.+)", r"(?<own>(?:text|link)\.html)"];

/// Returns `None` if the name has no platform's pattern.
pub(crate) fn read(name: &str) -> Option<PlatformName<'_>> {
    static PATTERNS: LazyLock<Vec<(Platform, Regex)>> = LazyLock::new(|| {
        // Students who are in no group have no id.
        let moodle = r"(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+_?(?<own>.*)";
        // Nothing marks where the assignment's title ends, so the name includes it. The `.txt` is a receipt.
        let blackboard = r"(?<name>.+?)_attempt_[0-9][0-9-]*(?:_|-)?(?<own>.*)";
        let brightspace = r"(?<id>\d+)-\d+ - (?<name>.+?) - [^-]*\d{4}[^-]*(?:- (?<own>.+))?";
        let quiz = r"(?<name>.+?)(?<id>\d+)_question_\d+_\d+_(?<own>.+)";
        let anonymous = r"(?<late>LATE_)?(?<name>anon_(?<id>[[:alnum:]]{5}))_";
        let named = r"(?<name>.+?)_(?<late>(?i)late_)?(?<id>\d+)_";
        let distinctive = [
            (Platform::Moodle, moodle),
            (Platform::Blackboard, blackboard),
            (Platform::Other, brightspace),
            (Platform::Other, quiz),
        ];
        let canvas = [(Platform::Other, anonymous), (Platform::Canvas, named)];
        let canvas = canvas
            .into_iter()
            .flat_map(|(platform, who)| UPLOADS.map(|what| (platform, [who, what].concat())));
        let all = distinctive
            .map(|(platform, pattern)| (platform, pattern.to_owned()))
            .into_iter()
            .chain(canvas);
        all.map(|(platform, it)| (platform, Regex::new(&format!("(?s)^{it}$")).unwrap()))
            .collect()
    });
    let (platform, found) =
        (PATTERNS.iter()).find_map(|(platform, it)| Some((*platform, it.captures(name)?)))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    Some(PlatformName {
        platform,
        name: part("name")?,
        id: part("id"),
        upload: part("upload"),
        is_late: part("late").is_some(),
        file_name: match part("own").unwrap_or_default() {
            ".txt" => "receipt.txt",
            own => own,
        },
    })
}

/// Whether Moodle made the name.
pub(crate) fn is_from_moodle(name: &str) -> bool {
    read(name).is_some_and(|it| it.platform == Platform::Moodle)
}

/// Counts the different people that these names may identify. Where Canvas has an upload's number, a name that only
/// looks like one of Canvas's has a student's number.
pub(crate) fn count_students<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    let person = |it: PlatformName<'a>| match it.platform {
        Platform::Canvas => (it.name, it.upload.filter(|number| number.len() > 3)),
        _ => (it.name, it.id),
    };
    BTreeSet::from_iter(names.filter_map(read).map(person)).len()
}

/// Whether the names match Canvas's pattern by chance, as `hw_1_1001_ana` does, so that trusting it would merge
/// students. A real download has several names, no two with the same id, and none that has most of the files.
pub(crate) fn only_look_like_canvas<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let files = Vec::from_iter(
        names
            .filter_map(read)
            .filter(|it| it.platform == Platform::Canvas),
    );
    let mut by_name = BTreeMap::<_, usize>::new();
    for file in &files {
        *by_name.entry(file.name).or_default() += 1;
    }
    let people = BTreeSet::from_iter(files.iter().map(|it| (it.id, it.name)));
    let ids = BTreeSet::from_iter(files.iter().map(|it| it.id));
    let most = by_name.values().copied().max().unwrap_or(0);
    let is_trivial_id = |it: &PlatformName| {
        by_name[it.name] > 1
            && it.id.is_some_and(|id| id.len() < 3)
            && it.upload.is_some_and(|it| it.len() > 3)
    };
    most > 1
        && (by_name.len() == 1 && files.iter().all(|it| it.upload.is_some())
            || most > 3 && most * 2 > files.len()
            || files.iter().any(is_trivial_id))
        || ids.len() < people.len()
}

/// Removes the assignment's title from the names that Blackboard gives, which is the part that they all share.
pub(crate) fn strip_title(names: &mut [&mut String]) {
    let Some(first) = names.first().map(|it| it.to_string()) else {
        return;
    };
    let mut titles = first.match_indices('_').map(|(at, _)| &first[..=at]).rev();
    if let Some(title) = titles.find(|title| names.iter().all(|it| it.starts_with(title))) {
        names
            .iter_mut()
            .for_each(|name| drop(name.drain(..title.len())));
    }
}
