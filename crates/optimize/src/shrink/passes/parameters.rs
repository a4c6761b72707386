//! Drops a parameter that is never used, or never varies.

use super::function::{Call, Function, substituted};
use super::inline_name::is_assigned;
use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Rust};
use crate::shrink::edit::{Proposal, Splice};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::Token;

/// Removes the parameter at `position` if it is unused, or if every call passes the same variable or constant.
pub(crate) fn drop_parameter(
    syntax: &Syntax,
    function: &Function,
    calls: &[Call],
    position: usize,
) -> Option<Proposal> {
    let parameter = &function.parameters[position];
    let id = syntax.var(Function::variable(syntax, parameter)?)?;
    if calls
        .iter()
        .any(|call| call.arguments.len() != function.parameters.len())
    {
        return None;
    }
    let passed = calls
        .iter()
        .map(|call| &syntax.tokens[call.arguments[position].clone()]);
    let passed: Vec<&[Token]> = passed
        .filter(|value| value.first().and_then(Token::var) != Some(id) || value.len() > 1)
        .collect();
    let is_passed_on = |at: &usize| {
        calls
            .iter()
            .any(|call| call.arguments[position].contains(at))
    };
    let mut uses = syntax.uses_outside(id, parameter);
    uses.retain(|at| !is_passed_on(at));
    let value = *passed.first()?;
    let is_shared = value.len() == 1
        && passed.iter().all(|other| *other == value)
        && is_visible(syntax, function, &value[0]);
    if !(is_shared || uses.is_empty()) || uses.iter().any(|&at| is_assigned(syntax, at)) {
        return None;
    }
    let mut splices = vec![without_item(&function.parameters, position)];
    splices.extend(
        calls
            .iter()
            .map(|call| without_item(&call.arguments, position)),
    );
    let values = vec![(id, value.to_vec())];
    splices.extend(
        uses.into_iter()
            .map(|at| Splice::new(at..at + 1, substituted(syntax, &(at..at + 1), &values))),
    );
    Some(Proposal::new("drop a parameter", 0.7, splices))
}

/// Whether `token` would mean the same inside `function`, which is not so for a local of another function.
fn is_visible(syntax: &Syntax, function: &Function, token: &Token) -> bool {
    let Some(first) = token
        .var()
        .and_then(|id| syntax.uses_of(id).first().copied())
    else {
        return true;
    };
    let owners = syntax
        .statements()
        .filter(|statement| statement.contains(&first));
    let mut owners = owners.filter(|statement| {
        Function::defined_by(syntax, statement.clone()).is_some()
            || syntax.dialect == C && syntax.parent(first).is_some()
    });
    matches!(syntax.dialect, Perl)
        || syntax.dialect != Rust
            && owners.all(|owner| owner.contains(&function.name) || syntax.dialect == JavaScript)
}

/// Deletes one item of a list, and a comma beside it.
fn without_item(items: &[Span], position: usize) -> Splice {
    let item = &items[position];
    Splice::delete(match items.get(position + 1) {
        Some(next) => item.start..next.start,
        None if position > 0 => items[position - 1].end..item.end,
        None => item.clone(),
    })
}
