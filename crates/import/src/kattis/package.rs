//! Reads a package's `problem.yaml`, and the settings that its folders of cases inherit.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::bytes::{Captures, Regex};

use super::yaml::YamlValue;
use crate::source_dir::{SourceDir, SourceFile};
use golf_model::node::SOURCE_LIMIT;

pub(crate) struct Package<'a> {
    pub source_dir: &'a SourceDir,
    pub problem: YamlValue,
    pub is_legacy: bool,
    /// The words of `type` and, in a legacy package, of `validation`.
    kinds: Vec<String>,
    constants: HashMap<String, String>,
    /// The files of `data/sample` and `data/secret`, by their path below `data/`.
    pub data: BTreeMap<String, SourceFile>,
    /// The YAML files below `data/`, by the folder or case that each is about.
    settings: HashMap<String, YamlValue>,
}

impl Package<'_> {
    pub(crate) fn open(source_dir: &SourceDir) -> Result<Package<'_>> {
        let text = source_dir.text("problem.yaml")?;
        let problem = YamlValue::parse("problem.yaml", &text.unwrap_or_default())?;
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
            source_dir,
            is_legacy,
            kinds,
            constants: constants(&problem.get("constants")),
            problem,
            data: source_dir.files("data")?,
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
            let text = package.substitute_constants(file.text()?.as_bytes());
            let value = YamlValue::parse(&file.path, &String::from_utf8_lossy(&text))?;
            package.settings.insert(subject.to_owned(), value);
        }
        package
            .data
            .retain(|path, _| path.starts_with("sample/") || path.starts_with("secret/"));
        Ok(package)
    }

    pub(crate) fn has_type(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub(crate) fn has_settings(&self, subject: &str) -> bool {
        self.settings.contains_key(subject)
    }

    /// The value that a case or folder sets itself, without inheritance.
    pub(crate) fn own_setting(&self, subject: &str, key: &str) -> Option<YamlValue> {
        Some(self.settings.get(subject)?.get(key)).filter(YamlValue::is_set)
    }

    /// The value for a case or folder, from the nearest place at or above it that sets one.
    pub(crate) fn setting(&self, subject: &str, key: &str) -> Option<YamlValue> {
        let above = subject.rmatch_indices('/').map(|(at, _)| &subject[..at]);
        let mut places = [subject].into_iter().chain(above).chain([""]);
        places.find_map(|place| self.own_setting(place, key))
    }

    /// Reads a program's source, with the package's constants filled in.
    pub(crate) fn source(&self, file: &SourceFile) -> Result<Vec<u8>> {
        Ok(self.substitute_constants(&file.read(SOURCE_LIMIT)?))
    }

    /// Replaces each `{{name}}` that is one of the package's constants.
    pub(crate) fn substitute_constants(&self, text: &[u8]) -> Vec<u8> {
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

fn constants(table: &YamlValue) -> HashMap<String, String> {
    let mut constants = Vec::new();
    for (name, value) in table.entries() {
        let plain = value.text().or(value.get("value").text());
        constants.push((format!("{name}.value"), plain.clone()));
        let variants = value.entries().into_iter();
        constants
            .extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), value.text())));
        constants.push((name, plain));
    }
    // The length limit bounds how much a file such as `{{a}}{{a}}...` can expand.
    let short = |(name, value): (String, Option<String>)| {
        Some((name, value.filter(|value| value.len() <= 256)?))
    };
    constants.into_iter().filter_map(short).collect()
}
