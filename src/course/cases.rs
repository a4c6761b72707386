//! Finds and reads a folder of cases: `NAME.in` with `NAME.out` or `NAME.ans`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::node::{CASE_LIMIT, Node, natural_order};
use super::text;

#[derive(Clone, Debug)]
pub struct CaseFiles {
    /// The path below the folder of cases, without its extension.
    pub name: String,
    pub input: Option<Node>,
    pub answer: Node,
}

impl CaseFiles {
    /// The input and the expected output, as if they had been saved cleanly.
    pub fn read(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let input = self.input.as_ref().map(read_clean).transpose()?;
        Ok((input.unwrap_or_default(), read_clean(&self.answer)?))
    }
}

pub fn read_clean(file: &Node) -> Result<Vec<u8>> {
    text::clean(file.read(CASE_LIMIT)?).with_context(|| file.to_string())
}

/// Pairs the files in `folder`. Answers may stand alone if `no_input` is set or no input exists at all.
pub fn list(folder: &Node, no_input: bool) -> Result<Vec<CaseFiles>> {
    let (mut inputs, mut answers) = (Vec::new(), HashMap::<String, Vec<Node>>::new());
    for file in folder.files()? {
        let extension = file.extension();
        if !matches!(extension.trim(), "in" | "out" | "ans") {
            continue;
        }
        CASE_LIMIT.check(&file, file.size()?)?;
        match extension.trim() {
            "in" => inputs.push(file),
            _ => answers
                .entry(case_name(folder, &file).to_lowercase())
                .or_default()
                .push(file),
        }
    }
    let mut cases = Vec::with_capacity(inputs.len());
    for input in &inputs {
        let name = case_name(folder, input);
        let Some(candidates) = answers.get(&name.to_lowercase()) else {
            bail!("{input} has no answer: add {name}.out or {name}.ans");
        };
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
        cases.push(CaseFiles {
            name,
            input: Some(input.clone()),
            answer,
        });
    }
    for case in &cases {
        answers.remove(&case.name.to_lowercase());
    }
    let mut unpaired: Vec<_> = answers.into_iter().collect();
    unpaired.sort_by(|a, b| natural_order(&a.0, &b.0));
    for (_, candidates) in unpaired {
        let answer = only_answer(&candidates)?;
        let name = case_name(folder, &answer);
        ensure!(
            no_input || inputs.is_empty(),
            "{answer} has no input: add {name}.in, empty if need be"
        );
        cases.push(CaseFiles {
            name,
            input: None,
            answer,
        });
    }
    Ok(cases)
}

fn case_name(folder: &Node, file: &Node) -> String {
    let below: &Path = file
        .path()
        .strip_prefix(folder.path())
        .unwrap_or(file.path());
    below.with_extension("").to_string_lossy().trim().to_owned()
}

fn only_answer(candidates: &[Node]) -> Result<Node> {
    let first = &candidates[0];
    for other in &candidates[1..] {
        ensure!(
            read_clean(first)? == read_clean(other)?,
            "{first} and {other} give different answers; remove one"
        );
    }
    Ok(first.clone())
}
