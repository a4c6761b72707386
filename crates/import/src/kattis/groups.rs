//! Translates the points of a scoring problem into groups. A group in a task earns all of its points or none, so where
//! the package scores each case separately, each case becomes a group.

use std::collections::BTreeMap;

use anyhow::Result;
use toml::Table;

use super::package::Package;
use super::yaml::YamlValue;
use crate::plan::ImportPlan;

const SECRET: &str = "secret";

struct Scoring<'a> {
    package: &'a Package<'a>,
    plan: &'a mut ImportPlan,
    groups: Vec<Table>,
    combine: Table,
}

/// The keys `groups` and `combine`, where they are needed.
pub(crate) fn keys(package: &Package, cases: &[String], plan: &mut ImportPlan) -> Result<Table> {
    let secret = cases.iter().filter(|case| case.starts_with("secret/"));
    let secret: Vec<&str> = secret.map(String::as_str).collect();
    if !package.has_type("scoring") || secret.is_empty() {
        return Ok(Table::new());
    }
    if package.has_type("score") || !package.is_legacy && package.source_dir.has("output_validator")
    {
        plan.note(
            "a score that the output validator gives is not carried over: a case passes or fails",
        );
    }
    let mut scoring = Scoring {
        package,
        plan,
        groups: Vec::new(),
        combine: Table::new(),
    };
    // Packages that were moved to a draft of the new format often kept the old keys.
    let has_old_keys = |case: &&str| package.setting(case, "grader_flags").is_some();
    match package.is_legacy || secret.iter().any(has_old_keys) {
        true => scoring.add_legacy(SECRET, &secret)?,
        false => scoring.add_current(&secret)?,
    }
    let mut keys = Table::new();
    if !scoring.groups.is_empty() {
        if scoring
            .combine
            .values()
            .any(|rule| rule.as_str() != Some("sum"))
        {
            keys.insert("combine".into(), scoring.combine.into());
        }
        keys.insert("groups".into(), scoring.groups.into());
    }
    Ok(keys)
}

/// Returns the cases that are directly in `folder`, and the others grouped by subfolder.
fn split<'a>(folder: &str, cases: &[&'a str]) -> (Vec<&'a str>, BTreeMap<&'a str, Vec<&'a str>>) {
    let (mut own, mut below) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &case in cases {
        match case[folder.len() + 1..].find('/') {
            Some(end) => below
                .entry(&case[..folder.len() + 1 + end])
                .or_default()
                .push(case),
            None => own.push(case),
        }
    }
    (own, below)
}

impl Scoring<'_> {
    fn add(&mut self, group: &str, points: f64) {
        if points.fract() != 0.0 || points > 1e6 {
            return self.leave_out(
                group,
                &format!("{points} is not a whole number up to a million"),
            );
        }
        self.groups.push(Table::from_iter([
            ("name".into(), group.into()),
            ("points".into(), (points as i64).into()),
        ]));
    }

    fn leave_out(&mut self, group: &str, reason: &str) {
        (self.plan).note(format!(
            "the points of data/{group} are not carried over: {reason}"
        ));
    }

    /// Each case earns an equal share of `points`.
    fn add_shares(&mut self, group: &str, cases: &[&str], points: f64) {
        let share = points / cases.len() as f64;
        if cases.len() > 1 && share.fract() == 0.0 {
            return cases.iter().for_each(|case| self.add(case, share));
        }
        if cases.len() > 1 {
            (self.plan).note(format!("data/{group} gives fractions of a point case by case; here it earns all {points} or none"));
        }
        self.add(group, points);
    }

    /// Adds the groups of the 2025-09 format, in which a group is a folder directly under `secret` that has settings.
    fn add_current(&mut self, cases: &[&str]) -> Result<()> {
        let (_, mut groups) = split(SECRET, cases);
        groups.retain(|folder, _| self.package.has_settings(folder));
        let rule = self.aggregation(SECRET);
        if groups.is_empty() || rule == "pass-fail" {
            return self.add_current_group(SECRET, cases);
        }
        if groups.values().map(Vec::len).sum::<usize>() < cases.len() {
            self.leave_out(SECRET, "it has groups, and cases in none of them");
            return Ok(());
        }
        if rule == "min" {
            self.combine.insert(SECRET.into(), rule.into());
        }
        (groups.iter()).try_for_each(|(group, cases)| self.add_current_group(group, cases))
    }

    fn add_current_group(&mut self, group: &str, cases: &[&str]) -> Result<()> {
        let points = match self.current_setting(group, "max_score", "score") {
            Some(score) if score.text().is_some_and(|text| text == "unbounded") => None,
            Some(score) => score.number()?,
            None => (group == SECRET).then_some(100.0),
        };
        match points {
            None => self.leave_out(group, "it has no `max_score`"),
            Some(points) if self.aggregation(group) == "sum" => {
                self.add_shares(group, cases, points)
            }
            Some(points) => self.add(group, points),
        }
        if let Some(required) = self.package.own_setting(group, "require_pass") {
            let place = required.place();
            (self.plan).note(format!(
                "{place} is not carried over: each group is scored on its own cases"
            ));
        }
        Ok(())
    }

    fn aggregation(&self, group: &str) -> String {
        let given = self.current_setting(group, "score_aggregation", "aggregation");
        let usual = if group == SECRET { "sum" } else { "pass-fail" };
        given.and_then(|value| value.text()).unwrap_or(usual.into())
    }

    /// Reads a scoring key. Drafts of the format kept it under `scoring`, with the name `in_draft`.
    fn current_setting(&self, group: &str, key: &str, in_draft: &str) -> Option<YamlValue> {
        let draft = self
            .package
            .own_setting(group, "scoring")
            .map(|it| it.get(in_draft));
        (self.package.own_setting(group, key)).or(draft.filter(YamlValue::is_set))
    }

    /// Adds the groups of the legacy format, in which every folder is a group and the default grader combines its
    /// contents.
    fn add_legacy(&mut self, group: &str, cases: &[&str]) -> Result<()> {
        let setting = |key| self.package.setting(group, key);
        let words = |key| setting(key).map_or(Ok(Vec::new()), |value| value.words());
        let (flags, score) = (words("grader_flags")?, setting("accept_score"));
        let (own, below) = split(group, cases);
        if words("grading")? == ["custom"] {
            self.leave_out(group, "a custom grader decides them");
            return (below.iter()).try_for_each(|(group, cases)| self.add_legacy(group, cases));
        }
        let each = score
            .map(|it| it.number())
            .transpose()?
            .flatten()
            .unwrap_or(1.0);
        let mut flags = flags.iter().map(String::as_str);
        // A rejected group gets no points unless the grader is told to accept it.
        let is_lenient =
            (flags.clone()).any(|it| matches!(it, "accept_if_any_accepted" | "always_accept"));
        let mode = flags.rfind(|it| matches!(*it, "sum" | "avg" | "min" | "max"));
        let all = each * cases.len() as f64;
        match (mode.unwrap_or("sum"), below.is_empty()) {
            ("min", true) => self.add(group, each),
            ("sum", true) if is_lenient => self.add_shares(group, cases, all),
            ("sum", true) => self.add(group, all),
            (mode, _) => {
                self.combine.insert(group.into(), mode.into());
                own.iter().for_each(|case| self.add(case, each));
                (below.iter()).try_for_each(|(group, cases)| self.add_legacy(group, cases))?;
            }
        }
        Ok(())
    }
}
