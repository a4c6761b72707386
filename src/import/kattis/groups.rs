//! The points of a scoring problem. A group here earns all of its points or none.

use std::collections::BTreeMap;

use anyhow::Result;
use toml::Table;

use super::package::Package;
use crate::import::plan::Plan;

/// What a group is worth in full.
enum Worth {
    AllOrNothing(f64),
    /// The package gives a share for each case that passes.
    ByCase(f64),
    Unknown(&'static str),
}

pub fn tables(package: &Package, cases: &[String], plan: &mut Plan) -> Result<Vec<Table>> {
    if !package.is("scoring") {
        return Ok(Vec::new());
    }
    if package.is("score") || !package.is_legacy && package.tree.has("output_validator") {
        plan.note(
            "a score that the output validator gives is not carried over: a case passes or fails",
        );
    }
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for case in cases
        .iter()
        .filter_map(|case| Some((case, case.strip_prefix("secret/")?)))
    {
        let end = case.1.find('/').map_or(0, |end| end + 1);
        *sizes.entry(&case.0[.."secret".len() + end]).or_default() += 1;
    }
    let whole = worth(package, "secret", 0)?;
    if sizes.len() > 1 && (sizes.contains_key("secret") || matches!(whole, Worth::AllOrNothing(_)))
    {
        plan.note(
            "points are not carried over: the score of data/secret is not the sum of its groups",
        );
        return Ok(Vec::new());
    }
    let mut tables = Vec::new();
    for (group, size) in sizes {
        let points = match worth(package, group, size)? {
            Worth::AllOrNothing(points) => points,
            Worth::ByCase(points) => {
                if size > 1 {
                    plan.note(format!(
                        "data/{group} gives points case by case; here it earns all {points} or none"
                    ));
                }
                points
            }
            Worth::Unknown(reason) => {
                plan.note(format!(
                    "the points of data/{group} are not carried over: {reason}"
                ));
                continue;
            }
        };
        if points.fract() != 0.0 || points > 1e6 {
            plan.note(format!("the {points} points of data/{group} are not carried over: points are whole numbers up to a million"));
            continue;
        }
        if let Some(required) = package.own_setting(group, "require_pass") {
            plan.note(format!(
                "{} is not carried over: each group is scored on its own cases",
                required.place()
            ));
        }
        tables.push(Table::from_iter([
            ("name".into(), group.into()),
            ("points".into(), (points as i64).into()),
        ]));
    }
    Ok(tables)
}

fn worth(package: &Package, group: &str, size: usize) -> Result<Worth> {
    // Packages that were moved to a draft of the new format often kept the old keys.
    match package.is_legacy || package.setting(group, "grader_flags").is_some() {
        true => legacy_worth(package, group, size),
        false => current_worth(package, group),
    }
}

fn current_worth(package: &Package, group: &str) -> Result<Worth> {
    // The drafts of the format kept both keys under `scoring`.
    let setting = |key, in_draft| {
        let draft = package
            .own_setting(group, "scoring")
            .map(|scoring| scoring.get(in_draft));
        package.own_setting(group, key).or(draft)
    };
    let points = match setting("max_score", "score") {
        Some(score) if score.text().is_some_and(|text| text == "unbounded") => None,
        Some(score) => score.number()?,
        None => (group == "secret").then_some(100.0),
    };
    let aggregation = setting("score_aggregation", "aggregation").and_then(|value| value.text());
    let is_sum = aggregation.map_or(group == "secret", |aggregation| aggregation == "sum");
    Ok(match points {
        None => Worth::Unknown("it has no `max_score`"),
        Some(points) if is_sum => Worth::ByCase(points),
        Some(points) => Worth::AllOrNothing(points),
    })
}

fn legacy_worth(package: &Package, group: &str, size: usize) -> Result<Worth> {
    let words = |key| {
        package
            .setting(group, key)
            .map_or(Ok(Vec::new()), |value| value.words())
    };
    if words("grading")? == ["custom"] {
        return Ok(Worth::Unknown("a custom grader decides them"));
    }
    let score = package
        .setting(group, "accept_score")
        .map(|score| score.number());
    let each = score.transpose()?.flatten().unwrap_or(1.0);
    let flags = words("grader_flags")?;
    let is_mode = |flag: &&str| matches!(*flag, "sum" | "avg" | "min" | "max");
    // The default grader gives a rejected group no points unless it is told to.
    let is_lenient = flags
        .iter()
        .any(|flag| flag == "accept_if_any_accepted" || flag == "always_accept");
    Ok(
        match flags
            .iter()
            .map(String::as_str)
            .rfind(is_mode)
            .unwrap_or("sum")
        {
            "min" => Worth::AllOrNothing(each),
            "sum" if is_lenient || size == 0 => Worth::ByCase(each * size as f64),
            "sum" => Worth::AllOrNothing(each * size as f64),
            "avg" => Worth::ByCase(each),
            _ => Worth::Unknown("its best case decides them"),
        },
    )
}
