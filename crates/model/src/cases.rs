//! Finds and reads a folder of cases: `NAME.in` with `NAME.out` or `NAME.ans`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::node::{CASE_LIMIT, Node, natural_order};
use super::{naming, text};

/// The names that tools give the folder of cases inside a problem's folder.
pub const CASE_FOLDERS: [&str; 2] = ["test", "tests"];
const CASE_EXTENSIONS: [&str; 3] = ["in", "out", "ans"];
/// What else people call a folder of cases, or of their halves, beside a source.
const OTHER_FOLDERS: &str =
    "sample samples examples cases testcases in out input output inputs outputs";
const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
/// The surest first: an `out` may be only what the program printed.
const ANSWER_WORDS: [&str; 7] = [
    "expected", "exp", "ans", "answer", "out", "output", "outputs",
];

/// The folders beside a source in which its cases may be.
pub fn folders_beside() -> impl Iterator<Item = &'static str> {
    CASE_FOLDERS.into_iter().chain(OTHER_FOLDERS.split(' '))
}

/// Those that a half of a case may have.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    INPUT_WORDS.into_iter().chain(ANSWER_WORDS).chain(["txt"])
}

#[derive(Clone, Debug)]
pub struct PublishedCase {
    /// The path below the folder of cases, without its extension; or its place in a file of cases.
    pub name: String,
    kept: Kept,
}

#[derive(Clone, Debug)]
enum Kept {
    InFiles { input: Option<Node>, answer: Node },
    InMemory { input: Vec<u8>, answer: Vec<u8> },
}

impl PublishedCase {
    pub(crate) fn held(name: String, input: Vec<u8>, answer: Vec<u8>) -> PublishedCase {
        let kept = Kept::InMemory { input, answer };
        PublishedCase { name, kept }
    }

    fn in_files(name: String, input: Option<Node>, answer: Node) -> PublishedCase {
        let kept = Kept::InFiles { input, answer };
        PublishedCase { name, kept }
    }

    /// The input and the expected output, as if they had been saved cleanly.
    pub fn read(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        match &self.kept {
            Kept::InMemory { input, answer } => Ok((input.clone(), answer.clone())),
            Kept::InFiles { input, answer } => {
                let input = input.as_ref().map(read_clean).transpose()?;
                Ok((input.unwrap_or_default(), read_clean(answer)?))
            }
        }
    }

    /// For messages.
    pub fn place(&self) -> String {
        match &self.kept {
            Kept::InMemory { .. } => format!("case {}", self.name),
            Kept::InFiles { input, answer } => input.as_ref().unwrap_or(answer).to_string(),
        }
    }
}

pub fn is_case_file(file: &Node) -> bool {
    CASE_EXTENSIONS.contains(&file.extension().trim())
}

pub fn read_clean(file: &Node) -> Result<Vec<u8>> {
    text::clean(file.read(CASE_LIMIT)?).with_context(|| file.to_string())
}

/// Pairs the files in `folder`. Answers may stand alone if `no_input` is set or no input exists at all.
pub(crate) fn list(folder: &Node, no_input: bool) -> Result<Vec<PublishedCase>> {
    let files = folder.files()?;
    let no_input = no_input || files.iter().all(|file| file.extension().trim() != "in");
    let Pairing { cases, strays } = pair(folder, files, no_input)?;
    match strays.first() {
        Some(stray) => bail!("{stray}"),
        None => Ok(cases),
    }
}

pub struct Pairing {
    pub cases: Vec<PublishedCase>,
    /// What each file that is half a case lacks.
    pub strays: Vec<String>,
}

/// Pairs these files of `folder`. With `no_input`, an answer alone is a case.
pub fn pair(folder: &Node, files: Vec<Node>, no_input: bool) -> Result<Pairing> {
    let usual = pair_by_extension(folder, &files, no_input)?;
    if usual.cases.is_empty() {
        let other = pair_by_words(folder, &files);
        if !other.cases.is_empty() {
            return Ok(other);
        }
    }
    Ok(usual)
}

/// A path without the words that say which half of a case it is, and the rank of its word for an answer if it has one.
fn half(path: &str) -> Option<(String, Option<usize>)> {
    let path = path.to_lowercase();
    let extension = Path::new(&path).extension().and_then(|it| it.to_str());
    if extension.is_some_and(|own| extensions().all(|it| it != own)) {
        return None;
    }
    let words = naming::words(&path);
    let (marks, rest): (Vec<&str>, Vec<&str>) =
        (words.iter().map(String::as_str)).partition(|word| extensions().any(|it| it == *word));
    let answer = ANSWER_WORDS.iter().position(|it| marks.contains(it));
    let is_input = INPUT_WORDS.iter().any(|it| marks.contains(it));
    (is_input != answer.is_some()).then(|| (rest.join("-"), answer))
}

/// Whether it is a name such as `in1.txt` or `2.expected`.
pub fn is_named_as_case(name: &str) -> bool {
    half(name).is_some_and(|(rest, _)| !rest.contains(char::is_alphabetic))
}

/// `in1.txt` with `out1.txt`, `input/00.txt` with `output/00.txt`, `a.in` with `a.expected`.
fn pair_by_words(folder: &Node, files: &[Node]) -> Pairing {
    let (mut inputs, mut answers) = (Vec::new(), BTreeMap::new());
    for file in files {
        match half(&file.below(folder).to_string_lossy()) {
            Some((name, None)) => inputs.push((name, file)),
            // A lone `output.txt` is where programs write.
            Some((name, Some(rank)))
                if name.is_empty() && ANSWER_WORDS[rank].starts_with("out") => {}
            Some((name, Some(rank))) => drop(answers.insert((name, rank), file)),
            None => {}
        }
    }
    let (mut cases, mut strays) = (Vec::new(), Vec::new());
    for (name, input) in inputs {
        match answers.range((name.clone(), 0)..(name, usize::MAX)).next() {
            Some((_, &answer)) => {
                let (name, input) = (case_name(folder, input), Some(input.clone()));
                cases.push(PublishedCase::in_files(name, input, answer.clone()));
            }
            None => strays.push(format!("{input} has no answer")),
        }
    }
    Pairing { cases, strays }
}

fn pair_by_extension(folder: &Node, files: &[Node], no_input: bool) -> Result<Pairing> {
    let (mut inputs, mut answers) = (Vec::new(), HashMap::<String, Vec<Node>>::new());
    for file in files.iter().filter(|it| is_case_file(it)).cloned() {
        match file.extension().trim() {
            "in" => inputs.push(file),
            _ => answers
                .entry(case_name(folder, &file).to_lowercase())
                .or_default()
                .push(file),
        }
    }
    let mut strays = Vec::new();
    let mut cases = Vec::with_capacity(inputs.len());
    for input in &inputs {
        let name = case_name(folder, input);
        let Some(candidates) = answers.get(&name.to_lowercase()) else {
            strays.push(format!(
                "{input} has no answer: add {name}.out or {name}.ans"
            ));
            continue;
        };
        CASE_LIMIT.check(input, input.size()?)?;
        let same_spelling: Vec<Node> = candidates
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
    let mut unpaired: Vec<_> = answers.into_iter().collect();
    unpaired.sort_by(|a, b| natural_order(&a.0, &b.0));
    for (_, candidates) in unpaired {
        let (first, name) = (&candidates[0], case_name(folder, &candidates[0]));
        match no_input {
            true => cases.push(PublishedCase::in_files(
                name,
                None,
                only_answer(&candidates)?,
            )),
            false => strays.push(format!(
                "{first} has no input: add {name}.in, empty if need be"
            )),
        }
    }
    Ok(Pairing { cases, strays })
}

fn case_name(folder: &Node, file: &Node) -> String {
    let path = file.below(folder).with_extension("");
    path.to_string_lossy().trim().to_owned()
}

fn only_answer(candidates: &[Node]) -> Result<Node> {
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
