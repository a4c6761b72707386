//! Reads a package's YAML files, with errors that name the file and the key.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

const MAX_DEPTH: usize = 32;
const MAX_EXPANDED_SIZE: usize = 1 << 22;

/// A value in a file, which may be missing.
#[derive(Clone, Debug)]
pub(crate) struct YamlValue {
    /// The file and the keys that lead to it.
    place: String,
    yaml: Yaml,
}

impl YamlValue {
    pub(crate) fn parse(file: &str, text: &str) -> Result<YamlValue> {
        check_size(text).with_context(|| file.to_owned())?;
        let documents = YamlLoader::load_from_str(text).with_context(|| file.to_owned())?;
        let yaml = documents.into_iter().next().unwrap_or(Yaml::Null);
        let value = YamlValue {
            place: file.to_owned(),
            yaml,
        };
        ensure!(
            !value.is_set() || value.yaml.is_hash(),
            "{file}: expected lines of `key: value`"
        );
        Ok(value)
    }

    pub(crate) fn place(&self) -> &str {
        &self.place
    }

    pub(crate) fn is_set(&self) -> bool {
        !matches!(self.yaml, Yaml::Null | Yaml::BadValue)
    }

    pub(crate) fn get(&self, key: &str) -> YamlValue {
        YamlValue {
            place: format!("{}: {key}", self.place),
            yaml: self.yaml[key].clone(),
        }
    }

    /// This value, or the other if this one is missing.
    pub(crate) fn or(self, other: YamlValue) -> YamlValue {
        if self.is_set() { self } else { other }
    }

    pub(crate) fn entries(&self) -> Vec<(String, YamlValue)> {
        let entries = self.yaml.as_hash().into_iter().flatten();
        let entry = |(key, yaml): (&Yaml, &Yaml)| {
            let key = scalar(key)?;
            let place = format!("{}: {key}", self.place);
            let yaml = yaml.clone();
            Some((key, YamlValue { place, yaml }))
        };
        entries.filter_map(entry).collect()
    }

    pub(crate) fn text(&self) -> Option<String> {
        scalar(&self.yaml)
    }

    /// Every scalar in it, however it is nested.
    pub(crate) fn texts(&self) -> Vec<String> {
        fn collect(yaml: &Yaml) -> Vec<String> {
            match yaml {
                Yaml::Array(list) => list.iter().flat_map(collect).collect(),
                Yaml::Hash(map) => map.values().flat_map(collect).collect(),
                _ => scalar(yaml).into_iter().collect(),
            }
        }
        collect(&self.yaml)
    }

    /// A list, or one string with spaces between its words.
    pub(crate) fn words(&self) -> Result<Vec<String>> {
        let words = match &self.yaml {
            Yaml::Null | Yaml::BadValue => Some(Vec::new()),
            Yaml::Array(list) => list.iter().map(scalar).collect(),
            yaml => scalar(yaml).map(|text| text.split_whitespace().map(str::to_owned).collect()),
        };
        words.with_context(|| format!("{}: expected a string or a list of strings", self.place))
    }

    pub(crate) fn number(&self) -> Result<Option<f64>> {
        match self.text().and_then(|text| text.trim().parse::<f64>().ok()) {
            Some(number) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
            _ if !self.is_set() => Ok(None),
            _ => bail!("{}: expected a number that is not negative", self.place),
        }
    }
}

fn scalar(yaml: &Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// Refuses deep nesting and alias bombs. The loader recurses and expands each alias, so a small file could exhaust the
/// stack or the memory.
fn check_size(text: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    let mut anchored: HashMap<usize, usize> = HashMap::new();
    let mut open = Vec::new();
    let mut size = 0;
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(()),
            Event::Alias(anchor) => size += anchored.get(&anchor).unwrap_or(&1),
            Event::Scalar(text, _, anchor, _) => {
                size += text.len() + 16;
                anchored.insert(anchor, text.len() + 16);
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, size));
                size += 16;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, before)| (anchor, size - before)));
            }
            _ => {}
        }
        ensure!(open.len() <= MAX_DEPTH, "nested more than {MAX_DEPTH} deep");
        ensure!(
            size <= MAX_EXPANDED_SIZE,
            "larger than the limit of 4 MiB once its aliases are written out"
        );
    }
}
