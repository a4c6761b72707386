//! Finds a program's cases by the `[cases]` table of `golf.toml`, for repositories that keep the two apart.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use golf_model::cases::PublishedCase;
use golf_model::config::{CasePattern, Config};
use golf_model::node::FileNode;
use golf_model::relative_to_working_folder;
use golf_model::shared::SharedMap;
use golf_model::task::Task;

/// The value of each `{name}` in a path.
type Values = BTreeMap<String, String>;

/// The files that the pattern names.
pub(crate) struct PatternCases {
    root: PathBuf,
    programs: PathPattern,
    inputs: Vec<(Values, FileNode)>,
    outputs: Vec<(Values, FileNode)>,
    tasks: SharedMap<String, Task>,
}

struct PathPattern(Regex);

impl PathPattern {
    fn new(pattern: &str) -> Result<PathPattern> {
        let pattern = pattern.trim().trim_start_matches("./");
        ensure!(
            !pattern.starts_with('/') && !pattern.contains("../"),
            "`{pattern}` leads out of the folder"
        );
        let piece = Regex::new(r"\{(\w+)\}|\*|[^*]")?;
        let mut names = Vec::new();
        let regex = piece.replace_all(pattern, |found: &regex::Captures| {
            match found.get(1).map(|it| it.as_str().to_owned()) {
                Some(name) if !names.contains(&name) => {
                    names.push(name.clone());
                    format!("(?<{name}>[^/]+?)")
                }
                None if &found[0] != "*" => regex::escape(&found[0]),
                _ => "[^/]*".to_owned(),
            }
        });
        Ok(PathPattern(
            Regex::new(&format!("(?i)^{regex}$"))
                .with_context(|| format!("`{pattern}` is not a pattern"))?,
        ))
    }

    fn values(&self, path: &Path) -> Option<Values> {
        let found = self.0.captures(path.to_str()?)?;
        let names = self.0.capture_names().flatten();
        Some(
            names
                .map(|name| (name.to_owned(), normalized(&found[name])))
                .collect(),
        )
    }
}

/// `03` is the same as `3`, and the parts `a` and `b` are the same as `1` and `2`.
fn normalized(value: &str) -> String {
    match (value.to_lowercase().as_bytes(), value.parse::<u64>()) {
        (_, Ok(number)) => number.to_string(),
        ([letter @ b'a'..=b'z'], _) => (letter - b'a' + 1).to_string(),
        _ => value.to_lowercase(),
    }
}

fn agree(a: &Values, b: &Values) -> bool {
    a.iter()
        .all(|(name, value)| b.get(name).is_none_or(|it| it == value))
}

impl PatternCases {
    /// Lists the inputs and outputs. Returns `None` if `golf.toml` has no pattern.
    pub(crate) fn of(config: &Config) -> Result<Option<PatternCases>> {
        let cases = config
            .cases
            .as_ref()
            .map(|it| PatternCases::list(it, &config.folder));
        cases
            .transpose()
            .with_context(|| format!("{}: [cases]", config.file().display()))
    }

    fn list(pattern: &CasePattern, root: &Path) -> Result<PatternCases> {
        let folder = FileNode::Disk(relative_to_working_folder(root));
        let files = folder.files()?;
        let matching = |text: &str| {
            let pattern = PathPattern::new(text)?;
            let found = files.iter().filter_map(|file| {
                Some((
                    pattern.values(file.relative_to(&folder).as_ref())?,
                    file.clone(),
                ))
            });
            let found = Vec::from_iter(found);
            ensure!(!found.is_empty(), "no file matches `{text}`");
            Ok(found)
        };
        Ok(PatternCases {
            root: root.to_owned(),
            programs: PathPattern::new(&pattern.programs)?,
            inputs: matching(&pattern.input)?,
            outputs: matching(&pattern.output)?,
            tasks: SharedMap::default(),
        })
    }

    /// Returns the task that the program's cases make up, if its path matches and it has any.
    pub(crate) fn task_for(&self, program: &FileNode) -> Result<Option<Arc<Task>>> {
        let path = program.path().canonicalize().unwrap_or_default();
        let Some(mut values) = path
            .strip_prefix(&self.root)
            .ok()
            .and_then(|it| self.programs.values(it))
        else {
            return Ok(None);
        };
        values.retain(|name, _| {
            self.inputs[0].0.contains_key(name) || self.outputs[0].0.contains_key(name)
        });
        let mut cases = Vec::new();
        for (own, output) in self.outputs.iter().filter(|(it, _)| agree(it, &values)) {
            let inputs = self
                .inputs
                .iter()
                .filter(|(it, _)| agree(it, &values) && agree(it, own));
            match Vec::from_iter(inputs.map(|(_, file)| file))[..] {
                [input] => cases.push(PublishedCase::in_files(
                    output.to_string(),
                    Some(input.clone()),
                    output.clone(),
                )),
                [] => bail!("{output} has no input that matches [cases] in golf.toml"),
                [first, second, ..] => bail!(
                    "both {first} and {second} match [cases] in golf.toml as the input of {output}"
                ),
            }
        }
        if cases.is_empty() {
            return Ok(None);
        }
        let in_order = self
            .programs
            .0
            .capture_names()
            .flatten()
            .filter_map(|name| Some(format!("{name}-{}", values.get(name)?)));
        let name = Some(Vec::from_iter(in_order).join("-"))
            .filter(|it| !it.is_empty())
            .unwrap_or("cases".into());
        let place = FileNode::Disk(self.root.join(&name));
        self.tasks
            .get(name.clone(), || Ok(Task::of_cases(name, place, cases)))
            .map(Some)
    }
}
