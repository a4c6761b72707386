//! The rewrites that are too complex to be rules. Like the rules, they only propose edits for the judge to check.

mod alias;
mod classes;
mod cleanup;
mod comprehension;
mod direct_iteration;
mod function;
mod inline_function;
mod inline_name;
mod literals;
mod move_assignment;
mod parameters;
mod plain;
mod recursion;
pub(crate) mod speculative;
pub(crate) mod variations;

use super::dialect::Dialect;
use super::edit::Proposal;
use super::syntax::Syntax;

/// Runs every pass except the speculative ones, whose proposals are too many to make after each accepted edit.
pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let passes: &[fn(&Syntax) -> Vec<Proposal>] = match syntax.dialect {
        Dialect::Plain => &[plain::propose],
        Dialect::Python => &[
            cleanup::brackets,
            cleanup::annotations,
            cleanup::keywords,
            cleanup::unused_imports,
            cleanup::unused_definitions,
            literals::propose,
            inline_name::propose,
            inline_function::propose,
            alias::propose,
            comprehension::propose,
            direct_iteration::propose,
            recursion::propose,
            classes::propose,
        ],
        _ => &[
            cleanup::brackets,
            cleanup::headers,
            cleanup::unused_definitions,
            literals::propose,
            inline_name::propose,
            inline_function::propose,
            alias::propose,
        ],
    };
    passes
        .iter()
        .take_while(|_| syntax.has_time())
        .flat_map(|pass| pass(syntax))
        .collect()
}
