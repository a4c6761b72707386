//! Finds and reads the cases in a folder, such as `NAME.in` with `NAME.out` or `NAME.ans`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::access;
use super::node::{CASE_LIMIT, FileNode, natural_order};
use super::{naming, text};

/// The names that tools give the folder of cases inside a problem's folder.
pub const CASE_FOLDERS: [&str; 2] = ["test", "tests"];
const CASE_EXTENSIONS: [&str; 3] = ["in", "out", "ans"];
/// Other common names for a folder of cases, inputs or answers beside a source file.
const OTHER_FOLDERS: &str =
    "sample samples examples cases testcases in out input output inputs outputs";
const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
/// In order of preference, because a file named `out` may be only what the program printed.
const ANSWER_WORDS: [&str; 7] = [
    "expected", "exp", "ans", "answer", "out", "output", "outputs",
];

/// The folders beside a source in which its cases may be.
pub fn folders_beside() -> impl Iterator<Item = &'static str> {
    CASE_FOLDERS.into_iter().chain(OTHER_FOLDERS.split(' '))
}

/// The extensions that an input file or an answer file may have.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    INPUT_WORDS.into_iter().chain(ANSWER_WORDS).chain(["txt"])
}

/// A case that comes with the task, as opposed to a generated one.
#[derive(Clone, Debug)]
pub struct PublishedCase {
    /// The path below the folder of cases without its extension, or the position in a JSON file of cases.
    pub name: String,
    storage: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    InFiles {
        input: Option<FileNode>,
        answer: FileNode,
    },
    InMemory {
        input: Vec<u8>,
        answer: Vec<u8>,
    },
}

impl PublishedCase {
    pub(crate) fn in_memory(name: String, input: Vec<u8>, answer: Vec<u8>) -> PublishedCase {
        let storage = Storage::InMemory { input, answer };
        PublishedCase { name, storage }
    }

    /// Makes a case from its files.
    pub fn in_files(name: String, input: Option<FileNode>, answer: FileNode) -> PublishedCase {
        let storage = Storage::InFiles { input, answer };
        let case = PublishedCase { name, storage };
        // A run that stops at a failure never reads the later cases, and those must not be overwritten either.
        case.files().for_each(|file| access::add_input(file.path()));
        case
    }

    /// The files of the case, if it has any of its own.
    pub fn files(&self) -> impl Iterator<Item = &FileNode> {
        match &self.storage {
            Storage::InFiles { input, answer } => [input.as_ref(), Some(answer)],
            Storage::InMemory { .. } => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// Returns the input and the expected output, with BOMs and line endings normalised.
    pub fn read(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        match &self.storage {
            Storage::InMemory { input, answer } => Ok((input.clone(), answer.clone())),
            Storage::InFiles { input, answer } => {
                let input = input.as_ref().map(read_clean).transpose()?;
                Ok((input.unwrap_or_default(), read_clean(answer)?))
            }
        }
    }

    /// The case's file or name, for use in messages.
    pub fn location(&self) -> String {
        match &self.storage {
            Storage::InMemory { .. } => format!("case {}", self.name),
            Storage::InFiles { input, answer } => input.as_ref().unwrap_or(answer).to_string(),
        }
    }
}

/// Whether `file` has the extension `in`, `out` or `ans`.
pub fn is_case_file(file: &FileNode) -> bool {
    CASE_EXTENSIONS.contains(&file.extension().trim())
}

/// Reads an input or an answer, with BOMs and line endings normalised.
pub fn read_clean(file: &FileNode) -> Result<Vec<u8>> {
    text::clean(file.read(CASE_LIMIT)?).with_context(|| file.to_string())
}

/// Pairs the files in `folder`. Answers may stand alone if `no_input` is set or no input exists at all.
pub(crate) fn list(folder: &FileNode, no_input: bool) -> Result<Vec<PublishedCase>> {
    let files = folder.files()?;
    files
        .iter()
        .filter(|it| it.is_dir())
        .try_for_each(FileNode::check_links)?;
    let no_input = no_input || files.iter().all(|file| file.extension().trim() != "in");
    let Pairing { cases, unpaired } = pair(folder, files, no_input)?;
    match unpaired.first() {
        Some(stray) => bail!("{stray}"),
        None => Ok(cases),
    }
}

/// The result of matching input files with answer files.
pub struct Pairing {
    /// The complete cases.
    pub cases: Vec<PublishedCase>,
    /// One message for each file that lacks its input or its answer.
    pub unpaired: Vec<String>,
}

/// Matches the inputs among `files` with their answers. With `no_input`, an answer alone is a case.
pub fn pair(folder: &FileNode, files: Vec<FileNode>, no_input: bool) -> Result<Pairing> {
    let mut usual = pair_by_extension(folder, &files, no_input)?;
    let other = pair_by_words(folder, &unused(&files, &usual.cases));
    if usual.cases.is_empty() && !other.cases.is_empty() {
        return Ok(other);
    }
    let paired: Vec<String> = other
        .cases
        .iter()
        .flat_map(|it| it.files())
        .map(|it| format!("{it} has no "))
        .collect();
    usual
        .unpaired
        .retain(|why| !paired.iter().any(|start| why.starts_with(start)));
    usual.cases.extend(other.cases);
    Ok(usual)
}

fn unused(files: &[FileNode], cases: &[PublishedCase]) -> Vec<FileNode> {
    let used: HashSet<&Path> = cases
        .iter()
        .flat_map(|it| it.files())
        .map(FileNode::path)
        .collect();
    files
        .iter()
        .filter(|it| !used.contains(it.path()))
        .cloned()
        .collect()
}

/// The files that are in no case, but look like part of one: by a name such as `in2.txt`, or by sharing a number that
/// no case has, as `2.inp` and `2.sol` do.
pub fn strays(files: &[FileNode], cases: &[PublishedCase]) -> Vec<FileNode> {
    let number = |file: &FileNode| {
        let digits: String = file.name().matches(|c: char| c.is_ascii_digit()).collect();
        (!digits.is_empty()).then(|| file.path().with_file_name(digits))
    };
    let taken: HashSet<_> = cases
        .iter()
        .flat_map(|it| it.files())
        .filter_map(number)
        .collect();
    let mut by_number = BTreeMap::<_, Vec<_>>::new();
    for file in unused(files, cases) {
        if let Some(number) = number(&file).filter(|it| !taken.contains(it) && !is_case_file(&file))
        {
            by_number.entry(number).or_default().push(file);
        }
    }
    let is_stray = |same: &Vec<FileNode>| same.len() > 1 || is_named_as_case(&same[0].name());
    by_number.into_values().filter(is_stray).flatten().collect()
}

/// Parses a path such as `input/1.txt` into the case's name and, for an answer, its index in [`ANSWER_WORDS`].
fn parse_case_path(path: &str) -> Option<(String, Option<usize>)> {
    let path = path.to_lowercase();
    let extension = Path::new(&path).extension().and_then(|it| it.to_str());
    if extension.is_some_and(|own| extensions().all(|it| it != own)) {
        return None;
    }
    let words = naming::words(&path);
    let (role_words, rest): (Vec<&str>, Vec<&str>) =
        (words.iter().map(String::as_str)).partition(|word| extensions().any(|it| it == *word));
    let answer = ANSWER_WORDS.iter().position(|it| role_words.contains(it));
    let is_input = INPUT_WORDS.iter().any(|it| role_words.contains(it));
    (is_input != answer.is_some()).then(|| (rest.join("-"), answer))
}

/// Whether `name` is that of a numbered input or answer, such as `in1.txt` or `2.expected`.
pub fn is_named_as_case(name: &str) -> bool {
    parse_case_path(name).is_some_and(|(rest, _)| !rest.contains(char::is_alphabetic))
}

/// Pairs `in1.txt` with `out1.txt`, `input/00.txt` with `output/00.txt`, and `a.in` with `a.expected`.
fn pair_by_words(folder: &FileNode, files: &[FileNode]) -> Pairing {
    let (mut inputs, mut answers) = (Vec::new(), BTreeMap::new());
    for file in files {
        match parse_case_path(&file.relative_to(folder).to_string_lossy()) {
            Some((name, None)) => inputs.push((name, file)),
            // An `output.txt` without a number is usually a program's own output, not an answer.
            Some((name, Some(rank)))
                if name.is_empty() && ANSWER_WORDS[rank].starts_with("out") => {}
            Some((name, Some(rank))) => drop(answers.insert((name, rank), file)),
            None => {}
        }
    }
    let (mut cases, mut unpaired) = (Vec::new(), Vec::new());
    for (name, input) in inputs {
        match answers.range((name.clone(), 0)..(name, usize::MAX)).next() {
            Some((_, &answer)) => {
                let name = case_name(folder, input);
                cases.push(PublishedCase::in_files(
                    name,
                    Some(input.clone()),
                    answer.clone(),
                ));
            }
            None => unpaired.push(format!("{input} has no answer")),
        }
    }
    Pairing { cases, unpaired }
}

fn pair_by_extension(folder: &FileNode, files: &[FileNode], no_input: bool) -> Result<Pairing> {
    let (mut inputs, mut answers) = (Vec::new(), HashMap::<String, Vec<FileNode>>::new());
    for file in files.iter().filter(|it| is_case_file(it)).cloned() {
        match file.extension().trim() {
            "in" => inputs.push(file),
            _ => answers
                .entry(case_name(folder, &file).to_lowercase())
                .or_default()
                .push(file),
        }
    }
    let mut unpaired = Vec::new();
    let mut cases = Vec::with_capacity(inputs.len());
    for input in &inputs {
        let name = case_name(folder, input);
        let Some(candidates) = answers.get(&name.to_lowercase()) else {
            unpaired.push(format!(
                "{input} has no answer: add {name}.out or {name}.ans"
            ));
            continue;
        };
        CASE_LIMIT.check(input, input.size()?)?;
        let same_spelling: Vec<FileNode> = candidates
            .iter()
            .filter(|answer| case_name(folder, answer) == name)
            .cloned()
            .collect();
        let answer = only_answer(if same_spelling.is_empty() {
            candidates
        } else {
            &same_spelling
        })?;
        cases.push(PublishedCase::in_files(name, Some(input.clone()), answer));
    }
    for case in &cases {
        answers.remove(&case.name.to_lowercase());
    }
    let mut lone_answers: Vec<_> = answers.into_iter().collect();
    lone_answers.sort_by(|a, b| natural_order(&a.0, &b.0));
    for (_, candidates) in lone_answers {
        let (first, name) = (&candidates[0], case_name(folder, &candidates[0]));
        match no_input {
            true => cases.push(PublishedCase::in_files(
                name,
                None,
                only_answer(&candidates)?,
            )),
            false => unpaired.push(format!(
                "{first} has no input: add {name}.in, empty if need be"
            )),
        }
    }
    Ok(Pairing { cases, unpaired })
}

fn case_name(folder: &FileNode, file: &FileNode) -> String {
    let path = file.relative_to(folder).with_extension("");
    path.to_string_lossy().trim().to_owned()
}

fn only_answer(candidates: &[FileNode]) -> Result<FileNode> {
    let first = &candidates[0];
    CASE_LIMIT.check(first, first.size()?)?;
    for other in &candidates[1..] {
        ensure!(
            read_clean(first)? == read_clean(other)?,
            "{first} and {other} give different answers; remove one"
        );
    }
    Ok(first.clone())
}
