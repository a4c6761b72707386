//! Inlines the value of a variable at its uses.

use super::function::Function;
use crate::shrink::dialect::Dialect::{Perl, Python, Ruby, Rust};
use crate::shrink::dialect::is_assignment;
use crate::shrink::edit::{Proposal, Splice, as_operand, inline_assignment, odds};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::TokenKind;

/// A statement such as `let name = value;`.
struct Definition {
    statement: Span,
    name: usize,
    value: Span,
}

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for definition in syntax
        .statements()
        .filter_map(|statement| definition(syntax, statement))
    {
        let id = syntax.var(definition.name).unwrap_or_default();
        let uses = syntax.uses_outside(id, &(definition.name..definition.name + 1));
        let later = syntax.uses_outside(id, &(0..definition.statement.end));
        let mut inline = |uses: &[usize], family, factor| {
            proposals.extend(substitute(syntax, &definition, uses, family, factor));
        };
        let is_read = |&at: &usize| !is_assigned(syntax, at) && !definition.value.contains(&at);
        if uses.iter().all(is_read) {
            inline(&uses, "inline a name", 1.0);
        } else {
            let reached = until_rewritten(syntax, &definition, &later);
            inline(&reached, "inline a value", 0.4);
            let is_copy =
                definition.value.len() == 1 && syntax.var(definition.value.start).is_some();
            if is_copy && uses == later {
                inline(&uses, "merge two names", 0.5);
            }
        }
        if let Some(&first) = later.first() {
            proposals.extend(assign_at(syntax, &definition, first));
        }
    }
    proposals
}

fn definition(syntax: &Syntax, statement: Span) -> Option<Definition> {
    let code = syntax.unterminated(&statement);
    if syntax.is(code.start, "#define ")
        && syntax.tokens.get(code.start + 2)?.kind == TokenKind::StrMiddle
    {
        let (name, value) = (code.start + 1, code.start + 3..code.end - 1);
        return syntax.var(name).map(|_| Definition {
            statement,
            name,
            value,
        });
    }
    let sign = syntax.find(code.clone(), &["="])?;
    let end = syntax.find(code.start..sign, &[":"]).unwrap_or(sign);
    let (name, value) = (end.checked_sub(1)?, sign + 1..code.end);
    let is_declaration = match syntax.tokens.get(code.start..name)? {
        [] => true,
        [first, rest @ ..] => {
            syntax.dialect != Python
                && first.is_name()
                && !first.is_any(&["if", "for", "while", "return", "else", "type"])
                && rest
                    .iter()
                    .all(|token| token.is_name() || token.is_any(&["*", "&", "<", ">", "::"]))
        }
    };
    let is_tuple = syntax.dialect == Python && syntax.find(value.clone(), &["="]).is_none();
    let is_valid = is_declaration
        && syntax.var(name).is_some()
        && !value.is_empty()
        && (is_tuple || syntax.is_expression(&value));
    is_valid.then_some(Definition {
        statement,
        name,
        value,
    })
}

/// Whether the variable at `at` gets a new value there.
pub(crate) fn is_assigned(syntax: &Syntax, at: usize) -> bool {
    if syntax.tokens.get(at + 1).is_some_and(is_assignment)
        || syntax.is_any(at + 1, &["++", "--"])
        || syntax.follows(at, &["++", "--"])
    {
        return true;
    }
    if syntax.class(at + 1) == TokenClass::Suffix {
        return false;
    }
    // It may be one of several targets.
    let mut next = at + 1;
    while syntax.is(next, "*") && syntax.dialect == Python
        || syntax.is(next, ",")
        || syntax.var(next).is_some()
        || syntax.is_any(next, &[")", "]"])
            && syntax.class(syntax.partner(next)) != TokenClass::Suffix
    {
        next += 1;
    }
    let is_keyword_argument = syntax
        .parent(next)
        .is_some_and(|open| syntax.class(open) == TokenClass::Suffix && syntax.is(open, "("));
    syntax.is(next, "=") && !is_keyword_argument
        || syntax.is_any(next, &["in", "of"]) && syntax.class(next) == TokenClass::Delimiter
}

/// The uses that read this definition's value, assuming that the program has no branches or loops.
fn until_rewritten(syntax: &Syntax, definition: &Definition, later: &[usize]) -> Vec<usize> {
    let block = syntax.block_around(definition.name);
    let write = later.iter().find(|&&at| is_assigned(syntax, at));
    let end = write.and_then(|&at| {
        syntax
            .statement_around(at)
            .filter(|statement| statement.start == at)
            .or(Some(at..at))
    });
    let end = end.map_or(block.end, |span| span.end.min(block.end));
    if write.is_some_and(|&at| at < end && !syntax.is(at + 1, "=")) {
        return Vec::new();
    }
    later
        .iter()
        .copied()
        .filter(|&at| at < end && Some(&at) != write)
        .collect()
}

fn substitute(
    syntax: &Syntax,
    definition: &Definition,
    uses: &[usize],
    family: &str,
    factor: f64,
) -> Option<Proposal> {
    let value = as_operand(syntax, &definition.value);
    let is_variable = value.len() == 1 && value[0].var().is_some();
    let fits = |&at: &usize| {
        let needs_variable = syntax.in_string(at) && matches!(syntax.dialect, Rust | Perl);
        syntax.tokens[at] == syntax.tokens[definition.name]
            && !syntax.is_member(at)
            && (is_variable || !needs_variable)
    };
    if uses.is_empty() || !uses.iter().all(fits) {
        return None;
    }
    let is_changed = |&at: &usize| {
        let changes = [
            "append",
            "extend",
            "add",
            "push",
            "push_str",
            "push_back",
            "pop",
            "sort",
            "insert",
            "next",
        ];
        let end = syntax.atom_ends(at).last().copied().unwrap_or(at);
        syntax.tokens.get(end).is_some_and(is_assignment)
            || syntax.is(at + 1, ".") && syntax.is_any(at + 2, &changes)
            || syntax.dialect == Ruby && syntax.is(end, "<<")
            || syntax.follows(at, &["mut"])
    };
    let odds = match (value.len(), uses.len()) {
        (1, _) => 0.93,
        _ if uses.iter().any(is_changed) => odds::UNLIKELY,
        (_, 1) => 0.75,
        _ => 0.55,
    };
    let mut splices = vec![Splice::delete(definition.statement.clone())];
    splices.extend(
        uses.iter()
            .map(|&at| Splice::new(at..at + 1, value.clone())),
    );
    let proposal = Proposal::new(family, odds * factor, splices);
    // Inlining the body of a called function saves more than moving the whole lambda, so that is tried first.
    let is_function = Function::defined_by(syntax, definition.statement.clone()).is_some();
    // A call that moves into a loop slows down every later test, so that waits too.
    let depth = |at| {
        syntax
            .ancestors(at)
            .filter(|&open| syntax.is_block(open))
            .count()
    };
    let has_call = syntax.tokens[definition.value.clone()]
        .iter()
        .any(|it| it.is("("));
    let is_repeated = has_call && uses.iter().any(|&at| depth(at) > depth(definition.name));
    Some(
        if is_repeated || is_function && syntax.is(uses[0] + 1, "(") {
            proposal.late()
        } else {
            proposal
        },
    )
}

/// Moves the assignment into the next statement, to the place of the first use.
fn assign_at(syntax: &Syntax, definition: &Definition, first: usize) -> Option<Proposal> {
    // Outside Python, moving a declaration would lose its keyword or its type.
    if syntax.dialect != Python && definition.name != definition.statement.start {
        return None;
    }
    let is_next = syntax.statement_around(first)?.start == definition.statement.end;
    if !is_next
        || is_assigned(syntax, first)
        || syntax.in_string(first)
        || syntax.tokens[first] != syntax.tokens[definition.name]
    {
        return None;
    }
    let assignment = inline_assignment(syntax, &syntax.tokens[first], &definition.value)?;
    let splices = vec![
        Splice::delete(definition.statement.clone()),
        Splice::new(first..first + 1, assignment),
    ];
    Some(Proposal::new("assign at first use", odds::MAYBE, splices).late())
}
