//! Puts a variable's value where the variable is used.

use super::function::Function;
use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::dialect::is_assignment;
use crate::shrink::edit::{Proposal, Splice, movable, odds, soft};
use crate::shrink::syntax::{Class, Span, Syntax};
use crate::shrink::token::{Kind, Token};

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
        let places = syntax.places_of(syntax.var(definition.name).unwrap_or_default());
        let (later, others): (Vec<usize>, Vec<usize>) = places
            .iter()
            .partition(|&&at| at >= definition.statement.end);
        let uses: Vec<usize> = places
            .into_iter()
            .filter(|&at| at != definition.name)
            .collect();
        if uses
            .iter()
            .all(|&at| !is_written(syntax, at) && !definition.value.contains(&at))
        {
            proposals.extend(substitute(syntax, &definition, &uses, "inline a name", 1.0));
        } else {
            let reached = until_rewritten(syntax, &definition, &later);
            proposals.extend(substitute(
                syntax,
                &definition,
                &reached,
                "inline a value",
                0.4,
            ));
            let is_copy =
                definition.value.len() == 1 && syntax.var(definition.value.start).is_some();
            if is_copy && others.len() == 1 {
                proposals.extend(substitute(
                    syntax,
                    &definition,
                    &uses,
                    "merge two names",
                    0.5,
                ));
            }
        }
        proposals.extend(
            later
                .first()
                .and_then(|&first| assign_at(syntax, &definition, first)),
        );
    }
    proposals
}

fn definition(syntax: &Syntax, statement: Span) -> Option<Definition> {
    let code = syntax.unterminated(&statement);
    if syntax.is(code.start, "#define ") && syntax.tokens.get(code.start + 2)?.kind == Kind::Piece {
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
    let is_sound = is_declaration
        && syntax.var(name).is_some()
        && !value.is_empty()
        && (is_tuple || syntax.is_expression(&value));
    is_sound.then_some(Definition {
        statement,
        name,
        value,
    })
}

/// Whether the variable at `at` gets a new value there.
pub(crate) fn is_written(syntax: &Syntax, at: usize) -> bool {
    if syntax.tokens.get(at + 1).is_some_and(is_assignment)
        || syntax.is_any(at + 1, &["++", "--"])
        || syntax.follows(at, &["++", "--"])
    {
        return true;
    }
    if syntax.class(at + 1) == Class::Suffix {
        return false;
    }
    // It may be one of several targets.
    let mut next = at + 1;
    while syntax.is_any(next, &[",", "*"]) && syntax.dialect == Python
        || syntax.is(next, ",")
        || syntax.var(next).is_some()
        || syntax.is_any(next, &[")", "]"]) && syntax.class(syntax.mate(next)) != Class::Suffix
    {
        next += 1;
    }
    let is_keyword_argument = syntax
        .parent(next)
        .is_some_and(|open| syntax.class(open) == Class::Suffix && syntax.is(open, "("));
    syntax.is(next, "=") && !is_keyword_argument
        || syntax.is_any(next, &["in", "of"]) && syntax.class(next) == Class::Barrier
}

/// The uses that see this value, taking the program as a straight line.
fn until_rewritten(syntax: &Syntax, definition: &Definition, later: &[usize]) -> Vec<usize> {
    let block = syntax.block_around(definition.name);
    let write = later.iter().find(|&&at| is_written(syntax, at));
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
    trust: f64,
) -> Option<Proposal> {
    let value = movable(syntax, &definition.value);
    let is_variable = value.len() == 1 && value[0].var().is_some();
    let fits = |&at: &usize| {
        let needs_variable = syntax.in_text(at) && matches!(syntax.dialect, Rust | Perl);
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
    let proposal = Proposal::new(family, odds * trust, splices);
    // A function that is called is better unwrapped than moved whole.
    let is_function = Function::defined_by(syntax, definition.statement.clone()).is_some();
    Some(if is_function && syntax.is(uses[0] + 1, "(") {
        proposal.late()
    } else {
        proposal
    })
}

/// Moves the assignment into the next statement, to the place of the first use.
fn assign_at(syntax: &Syntax, definition: &Definition, first: usize) -> Option<Proposal> {
    let sign = match syntax.dialect {
        Python => ":=",
        C | JavaScript | Perl | Ruby if definition.name == definition.statement.start => "=",
        _ => return None,
    };
    let is_next = syntax.statement_around(first)?.start == definition.statement.end;
    if !is_next
        || is_written(syntax, first)
        || syntax.in_text(first)
        || syntax.tokens[first] != syntax.tokens[definition.name]
    {
        return None;
    }
    let assignment = [
        vec![syntax.tokens[first].clone(), Token::of(sign)],
        movable(syntax, &definition.value),
    ]
    .concat();
    let splices = vec![
        Splice::delete(definition.statement.clone()),
        Splice::new(first..first + 1, soft(&assignment)),
    ];
    Some(Proposal::new("assign at first use", odds::MAYBE, splices).late())
}
