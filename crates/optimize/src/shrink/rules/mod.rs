//! Pattern-based rewrites, which need not always be correct. Each language has a TOML table of them, which `golf.toml`
//! and `--rules` extend in the same format.

mod matcher;
mod pattern;
mod table;

use std::collections::HashSet;

use super::edit::{Proposal, Splice};
use super::syntax::Syntax;
use matcher::{Match, find_all, replace};
pub(crate) use table::{Rule, RuleError, built_in, read};

/// Returns one proposal for each match of each rule.
pub(crate) fn propose(syntax: &Syntax, rules: &[Rule]) -> Vec<Proposal> {
    let present: HashSet<&str> = syntax
        .tokens
        .iter()
        .map(|token| &*token.text)
        .chain([";"])
        .collect();
    // Most rules need a token that the program lacks, which is much quicker to see than to match them.
    let could_match = |rule: &&Rule| {
        rule.from
            .literals()
            .all(|token| present.contains(&*token.text))
    };
    let proposals = |rule: &Rule| -> Vec<Proposal> {
        let matches = find_all(syntax, &rule.from, &Vec::new());
        matches
            .iter()
            .take_while(|_| syntax.has_time())
            .map(|found| rule.proposal(syntax, found))
            .collect()
    };
    rules
        .iter()
        .filter(could_match)
        .flat_map(proposals)
        .collect()
}

impl Rule {
    fn proposal(&self, syntax: &Syntax, found: &Match) -> Proposal {
        let mut splices = vec![replace(syntax, &self.from, &self.to, found)];
        let scope = match self.local {
            true => syntax.construct_at(found.span.start),
            false => syntax.all(),
        };
        for (from, to) in &self.also {
            for other in find_all(syntax, from, &found.bindings) {
                let splice = replace(syntax, from, to, &other);
                let is_free = !splices.iter().any(|made: &Splice| made.overlaps(&splice));
                let start = other.span.start;
                if is_free && scope.contains(&start) && !found.span.contains(&start) {
                    splices.push(splice);
                }
            }
        }
        Proposal {
            family: self.name.clone(),
            odds: self.odds,
            late: self.late,
            splices,
        }
    }
}
