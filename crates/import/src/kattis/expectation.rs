//! Works out the verdicts that a package allows a submission, from its folder and from `submissions.yaml`.

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::package::Package;
use super::yaml::YamlValue;
use crate::source_dir::SourceFile;
use golf_model::submission::Verdict;

const ANY: &str = "AC WA TLE RTE";

/// Returns the verdicts that a folder's name permits on every case, and those that it requires on some case.
fn by_folder(folder: &str, is_legacy: bool) -> (&'static str, &'static str) {
    match folder {
        "time_limit_exceeded" if is_legacy => ("AC WA TLE", "TLE"),
        "run_time_error" if is_legacy => (ANY, "RTE"),
        "accepted" => ("AC", ANY),
        "wrong_answer" => ("AC WA", "WA"),
        "time_limit_exceeded" => ("AC TLE", "TLE"),
        "run_time_error" => ("AC RTE", "RTE"),
        "brute_force" => ("AC TLE RTE", "TLE RTE"),
        "rejected" | "partially_accepted" => (ANY, "WA TLE RTE"),
        _ => (ANY, ANY),
    }
}

/// The format has no verdicts of its own for too much memory or output.
fn verdicts_of(code: &str) -> &'static [Verdict] {
    match code {
        "AC" => &[Verdict::Accepted],
        "WA" => &[Verdict::WrongAnswer, Verdict::OutputLimit],
        "TLE" => &[Verdict::TimeLimit],
        _ => &[Verdict::RuntimeError, Verdict::MemoryLimit],
    }
}

pub(crate) struct ExpectationRules {
    /// Each glob as written and as a pattern, with its keys.
    rules: Vec<(String, Regex, YamlValue)>,
    /// Whether a submission can lose points on a case that it passes.
    validator_scores: bool,
    is_legacy: bool,
}

impl ExpectationRules {
    pub(crate) fn read(package: &Package, file: Option<&SourceFile>) -> Result<ExpectationRules> {
        let table = file
            .map(|file| YamlValue::parse(&file.path, &file.text()?))
            .transpose()?;
        let mut rules = Vec::new();
        for (glob, keys) in table.iter().flat_map(YamlValue::entries) {
            let pattern =
                pattern(&glob).with_context(|| format!("{}: not a glob", keys.place()))?;
            rules.push((glob, pattern, keys));
        }
        Ok(ExpectationRules {
            rules,
            validator_scores: package.has_type("score"),
            is_legacy: package.is_legacy,
        })
    }

    fn matching<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a str, &'a YamlValue)> {
        let matching = self
            .rules
            .iter()
            .filter(|(_, pattern, _)| pattern.is_match(path));
        matching.map(|(glob, _, keys)| (glob.as_str(), keys))
    }

    pub(crate) fn language(&self, path: &str) -> Option<String> {
        self.matching(path)
            .find_map(|(_, keys)| keys.get("language").text())
    }

    /// Returns the possible verdicts when judging stops at the first failure, the likeliest first.
    pub(crate) fn verdicts(&self, path: &str) -> Result<Vec<Verdict>> {
        let folder = path.split('/').next().unwrap_or(path);
        let (permitted, required) = match folder {
            "partially_accepted" if self.validator_scores => (ANY, ANY),
            _ => by_folder(folder, self.is_legacy),
        };
        let mut permitted = vec![permitted.split(' ').collect::<Vec<_>>()];
        let mut required = vec![required.split(' ').collect::<Vec<_>>()];
        for (glob, keys) in self.matching(path) {
            for (key, sets) in [("permitted", &mut permitted), ("required", &mut required)] {
                match codes(&keys.get(key))? {
                    // The folder's own name replaces its default; any other glob adds to it.
                    Some(codes) if glob == folder => sets[0] = codes,
                    codes => sets.extend(codes),
                }
            }
            for (_, group) in keys.entries() {
                required.extend(codes(&group.get("required"))?);
            }
        }
        let in_all = |sets: &[Vec<&str>], code| sets.iter().all(|set| set.contains(&code));
        let mut possible: Vec<&str> = ANY
            .split(' ')
            .filter(|code| in_all(&permitted, code))
            .collect();
        possible.retain(|&code| code != "AC" || in_all(&required, code));
        possible.sort_by_key(|code| !in_all(&required, code));
        ensure!(
            !possible.is_empty(),
            "submissions/submissions.yaml permits {path} no verdict at all"
        );
        Ok(possible
            .into_iter()
            .flat_map(verdicts_of)
            .copied()
            .collect())
    }
}

fn codes(value: &YamlValue) -> Result<Option<Vec<&'static str>>> {
    let code = |word: &String| match ANY.split(' ').find(|code| code == word) {
        Some(code) => Ok(code),
        None => bail!("{}: `{word}` is none of {ANY}", value.place()),
    };
    value
        .is_set()
        .then(|| value.words()?.iter().map(code).collect())
        .transpose()
}

/// Compiles a glob with `*` and `{a,b}`. A glob that matches a folder also matches everything below it.
fn pattern(glob: &str) -> Result<Regex, regex::Error> {
    let mut depth = 0;
    let piece = |character: char| match character {
        '*' => "[^/]*".to_owned(),
        '{' => {
            depth += 1;
            "(?:".to_owned()
        }
        '}' if depth > 0 => {
            depth -= 1;
            ")".to_owned()
        }
        ',' if depth > 0 => "|".to_owned(),
        _ => regex::escape(&character.to_string()),
    };
    let pattern: String = glob.trim_end_matches('/').chars().map(piece).collect();
    Regex::new(&format!("^{pattern}(?:/|$)"))
}
