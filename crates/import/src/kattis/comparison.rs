//! Translates a package's validator flags into keys of `task.toml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use toml::Table;

use super::package::Package;

/// The keys for the task as a whole, with `overrides` for the cases whose flags differ.
pub(crate) fn keys(package: &Package, cases: &[String], has_checker: bool) -> Result<Table> {
    let mut flags_by_case = BTreeMap::new();
    for case in cases {
        flags_by_case.insert(case.as_str(), flags(package, case)?);
    }
    let mut uses: BTreeMap<&Vec<String>, usize> = BTreeMap::new();
    for flags in flags_by_case.values() {
        *uses.entry(flags).or_default() += 1;
    }
    let most_common = uses
        .into_iter()
        .max_by_key(|(_, uses)| *uses)
        .context("no cases")?
        .0;
    let translate = |flags: &[String]| match has_checker {
        true if flags.is_empty() => Ok(Table::new()),
        true => Ok(Table::from_iter([(
            "checker_args".into(),
            flags.to_vec().into(),
        )])),
        false => default_validator(flags),
    };
    // The flags that all cases in a folder share, or None where they differ.
    let mut shared: BTreeMap<&str, Option<&Vec<String>>> = BTreeMap::new();
    for (case, flags) in &flags_by_case {
        for place in path_prefixes(case) {
            let entry = shared.entry(place).or_insert(Some(flags));
            *entry = entry.filter(|others| *others == flags);
        }
    }
    let mut overrides = BTreeMap::new();
    for (case, flags) in flags_by_case
        .iter()
        .filter(|(_, flags)| *flags != most_common)
    {
        overrides.insert(
            path_prefixes(case)
                .find(|place| shared[place].is_some())
                .unwrap_or(case),
            flags,
        );
    }
    let mut keys = translate(most_common)?;
    let mut tables = Vec::new();
    for (place, flags) in overrides {
        let mut table = Table::from_iter([("cases".into(), place.into())]);
        table.extend(translate(flags).with_context(|| format!("data/{place}"))?);
        tables.push(table);
    }
    if !has_checker {
        keys.insert("compare".into(), "tokens".into());
    }
    if !tables.is_empty() {
        keys.insert("overrides".into(), tables.into());
    }
    Ok(keys)
}

/// The folders that hold a case, outermost first, and then the case itself.
fn path_prefixes(case: &str) -> impl Iterator<Item = &str> {
    case.match_indices('/')
        .map(|(at, _)| &case[..at])
        .chain([case])
}

fn flags(package: &Package, case: &str) -> Result<Vec<String>> {
    let mut flags = package.problem.get("validator_flags").words()?;
    let own = package.setting(case, "output_validator_args");
    if let Some(own) = own.or(package.setting(case, "output_validator_flags")) {
        flags.extend(own.get("flags").or(own).words()?);
    }
    Ok(flags)
}

fn default_validator(flags: &[String]) -> Result<Table> {
    let mut keys = Table::from_iter([("ignore_case".into(), true.into())]);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let tolerances: &[&str] = match flag.as_str() {
            "case_sensitive" => {
                keys.insert("ignore_case".into(), false.into());
                continue;
            }
            "space_change_sensitive" => {
                keys.insert("exact_spaces".into(), true.into());
                continue;
            }
            "float_absolute_tolerance" => &["absolute_tolerance"],
            "float_relative_tolerance" => &["relative_tolerance"],
            "float_tolerance" => &["absolute_tolerance", "relative_tolerance"],
            _ => bail!("`{flag}` is not a flag of the default output validator"),
        };
        let number = flags.next().and_then(|number| number.parse::<f64>().ok());
        let number = number.filter(|number| number.is_finite() && *number >= 0.0);
        let number = number
            .with_context(|| format!("the validator flag `{flag}` needs a number after it"))?;
        keys.extend(tolerances.iter().map(|&key| (key.into(), number.into())));
    }
    Ok(keys)
}
