//! The rewrites that need code. Like the rules they only propose.

mod absorb;
mod alias;
pub(crate) mod blind;
mod classes;
mod comprehension;
mod function;
mod inline_function;
mod inline_name;
mod literals;
mod parameters;
mod plain;
mod tidy;
pub(crate) mod variations;

use super::dialect::Dialect;
use super::edit::Proposal;
use super::syntax::Syntax;

/// Everything but the blind edits, which are too many to make each time.
pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let passes: &[fn(&Syntax) -> Vec<Proposal>] = match syntax.dialect {
        Dialect::Plain => &[plain::propose],
        Dialect::Python => &[
            tidy::brackets,
            tidy::annotations,
            tidy::keywords,
            tidy::unused_imports,
            tidy::unused_definitions,
            literals::propose,
            inline_name::propose,
            inline_function::propose,
            alias::propose,
            comprehension::propose,
            classes::propose,
        ],
        _ => &[
            tidy::brackets,
            tidy::headers,
            tidy::unused_definitions,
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
