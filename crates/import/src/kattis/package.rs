//! A problem package's `problem.yaml`, and the settings that its folders of cases inherit.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::bytes::{Captures, Regex};

use super::yaml::Value;
use crate::tree::{File, Tree};
use golf_model::node::SOURCE_LIMIT;

pub(crate) struct Package<'a> {
    pub tree: &'a Tree,
    pub problem: Value,
    pub is_legacy: bool,
    /// The words of `type` and, in a legacy package, of `validation`.
    kinds: Vec<String>,
    constants: HashMap<String, String>,
    /// The files that count, by their path below `data/`.
    pub data: BTreeMap<String, File>,
    /// The YAML files below `data/`, by the folder or case that each is about.
    settings: HashMap<String, Value>,
}

impl Package<'_> {
    pub(crate) fn open(tree: &Tree) -> Result<Package<'_>> {
        let text = tree
            .file("problem.yaml")?
            .map(|file| file.text())
            .transpose()?;
        let problem = Value::parse("problem.yaml", &text.unwrap_or_default())?;
        let is_legacy = match problem.get("problem_format_version").text().as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft") => false,
            Some(other) => bail!(
                "problem.yaml: format version {other:?} is unknown; legacy and 2025-09 are read"
            ),
        };
        let kinds = [
            problem.get("type").words()?,
            problem.get("validation").words()?,
        ]
        .concat();
        for kind in &kinds {
            ensure!(
                matches!(
                    kind.as_str(),
                    "pass-fail" | "scoring" | "default" | "custom" | "score"
                ),
                "the problem is of the type `{kind}`, which golf cannot judge: it runs a program once on each input"
            );
        }
        let mut package = Package {
            tree,
            is_legacy,
            kinds,
            constants: constants(&problem.get("constants")),
            problem,
            data: tree.files("data")?,
            settings: HashMap::new(),
        };
        for (path, file) in &package.data {
            let Some(subject) = path.strip_suffix(".yaml") else {
                continue;
            };
            let subject = match subject.rsplit_once('/').unwrap_or(("", subject)) {
                (folder, "testdata" | "test_group") => folder,
                _ => subject,
            };
            let text = package.fill_in(file.text()?.as_bytes());
            let value = Value::parse(&file.path, &String::from_utf8_lossy(&text))?;
            package.settings.insert(subject.to_owned(), value);
        }
        package
            .data
            .retain(|path, _| path.starts_with("sample/") || path.starts_with("secret/"));
        Ok(package)
    }

    pub(crate) fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub(crate) fn has_settings(&self, subject: &str) -> bool {
        self.settings.contains_key(subject)
    }

    /// The value that this very case or folder sets.
    pub(crate) fn own_setting(&self, subject: &str, key: &str) -> Option<Value> {
        Some(self.settings.get(subject)?.get(key)).filter(Value::is_set)
    }

    /// The value for a case or folder, from the nearest place at or above it that sets one.
    pub(crate) fn setting(&self, subject: &str, key: &str) -> Option<Value> {
        let above = subject.rmatch_indices('/').map(|(at, _)| &subject[..at]);
        let mut places = [subject].into_iter().chain(above).chain([""]);
        places.find_map(|place| self.own_setting(place, key))
    }

    /// A program's source, as the package means it to be compiled.
    pub(crate) fn source(&self, file: &File) -> Result<Vec<u8>> {
        Ok(self.fill_in(&file.read(SOURCE_LIMIT)?))
    }

    /// Replaces each `{{name}}` that is one of the package's constants.
    pub(crate) fn fill_in(&self, text: &[u8]) -> Vec<u8> {
        static CONSTANT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\{\{([\w.]+)\}\}").unwrap());
        let value =
            |found: &Captures| match self.constants.get(&*String::from_utf8_lossy(&found[1])) {
                Some(value) => value.as_bytes().to_vec(),
                None => found[0].to_vec(),
            };
        CONSTANT.replace_all(text, value).into_owned()
    }
}

fn constants(table: &Value) -> HashMap<String, String> {
    let mut constants = Vec::new();
    for (name, value) in table.entries() {
        let plain = value.text().or(value.get("value").text());
        constants.push((format!("{name}.value"), plain.clone()));
        let variants = value.entries().into_iter();
        constants
            .extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), value.text())));
        constants.push((name, plain));
    }
    // The bound keeps a file of `{{a}}{{a}}...` from growing without measure.
    let short = |(name, value): (String, Option<String>)| {
        Some((name, value.filter(|value| value.len() <= 256)?))
    };
    constants.into_iter().filter_map(short).collect()
}
