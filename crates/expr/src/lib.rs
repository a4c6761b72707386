//! Finds the shortest expressions that produce a table of values. It knows nothing of programs or tasks.
//!
//! A [`Table`] gives each variable's value and the [`Goal`] for each row. A [`Grammar`] gives one language's operators.
//! [`search`] takes both, and returns the answers and the length up to which it tried everything.
//!
//! ```
//! use golf_expr::{GoalSyntax, Grammar, SearchLimits, Table, search};
//!
//! let table = Table::read(&["n=69,87,78,83".to_owned()], Some("1,-1,0,0"), GoalSyntax::Values)?;
//! let python = Grammar::named("python").unwrap();
//! let limits = SearchLimits {
//!     max_length: 5,
//!     max_literal: 9,
//!     memory: 64 << 20,
//!     is_over: &|| false,
//! };
//! let result = search(&table, python, &limits, &|_| {});
//! assert_eq!(result.expressions, ["n%5-3"]);
//! # anyhow::Ok(())
//! ```
//!
//! # How it works
//!
//! `search.rs` tries one length after another, and combines two kinds of enumeration.
//!
//! - Bottom-up, `grow` fills the `bank` with every short expression, keeping one for each list of values.
//! - Top-down, `walk` enumerates each `context`: an expression with a hole, such as `□%5-3`. For each operator,
//!   `invert` turns the goal into a `constraint` on the hole in each row. A context whose constraints cannot be met is
//!   dropped. For the rest, `bitsets` selects the bank's expressions that may fit, and `evaluate` checks them.
//!
//! Three heuristics find answers that are too long for that complete search: `meet`, `magic_number` and `lookup`.

mod answers;
mod arithmetic;
mod bank;
mod bitsets;
mod constraint;
mod context;
mod evaluate;
mod grammar;
mod grow;
mod invert;
mod lookup;
mod magic_number;
mod meet;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub use grammar::{Grammar, ValueType};
pub use search::{Coverage, SearchLimits, SearchResult, SearchStatus, search};
pub use table::{Goal, GoalSyntax, Table, Variable};
