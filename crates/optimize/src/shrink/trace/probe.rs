//! Wraps expressions in probes, and parses the probes' output.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use super::sites::Site;
use crate::shrink::token::{Token, tokens_of};

/// One language's entry in `probes.toml`.
#[derive(Deserialize)]
pub(crate) struct Probe {
    open: String,
    operand: String,
    pub prelude: String,
}

/// The values at one evaluation of a site. `None` stands for anything but a 32-bit integer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    pub operands: Vec<Option<i32>>,
    pub result: Option<i32>,
    pub truth: bool,
}

impl Probe {
    pub(crate) fn named(language: &str) -> Option<Probe> {
        toml::from_str::<HashMap<String, Probe>>(include_str!("probes.toml"))
            .ok()?
            .remove(language)
    }

    /// Returns the program with a probe around each site. Sites may nest.
    pub(crate) fn insert(&self, tokens: &[Token], sites: &[Site]) -> Vec<Token> {
        let (mut wraps, mut slot) = (Vec::new(), 0);
        for (number, site) in sites.iter().enumerate() {
            let mut operands = Vec::new();
            for operand in &site.operands {
                let mut value = operand.tokens.clone();
                if let Some(term) = &operand.term {
                    wraps.push((term, tokens_of(&format!("keep_ ( {slot} , ("))));
                    value = tokens_of(&format!("kept_ ( {slot} )"));
                    slot += 1;
                }
                operands.extend(fill(&self.operand, "OPERAND", &value));
            }
            wraps.push((
                &site.span,
                fill(
                    &self.open.replace("SITE", &number.to_string()),
                    "OPERANDS",
                    &operands,
                ),
            ));
        }
        wraps.sort_by_key(|(span, _)| std::cmp::Reverse(span.end));
        let mut probed = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            probed.extend(
                wraps
                    .iter()
                    .filter(|(span, _)| span.start == at)
                    .flat_map(|(_, open)| open.clone()),
            );
            probed.push(token.clone());
            probed.extend(
                wraps
                    .iter()
                    .filter(|(span, _)| span.end == at + 1)
                    .flat_map(|_| tokens_of(") )")),
            );
        }
        probed
    }
}

fn fill(template: &str, gap: &str, with: &[Token]) -> Vec<Token> {
    let (before, after) = template.split_once(gap).unwrap_or((template, ""));
    [&tokens_of(before), with, &tokens_of(after)].concat()
}

/// Adds each row in `stderr` to the rows of its site, and ignores anything else that the program wrote.
pub(crate) fn read(stderr: &[u8], sites: &[Site], rows: &mut [BTreeSet<Row>]) {
    for record in String::from_utf8_lossy(stderr)
        .split('@')
        .filter_map(|rest| Some(rest.split_once(';')?.0))
    {
        let fields: Vec<Option<i32>> = record
            .split(' ')
            .map(|field| field.parse().ok().filter(|&it| it != i32::MIN))
            .collect();
        if let [Some(number), result, Some(truth), ref operands @ ..] = fields[..]
            && sites
                .get(number as usize)
                .is_some_and(|site| site.operands.len() == operands.len())
        {
            rows[number as usize].insert(Row {
                operands: operands.to_vec(),
                result,
                truth: truth != 0,
            });
        }
    }
}
