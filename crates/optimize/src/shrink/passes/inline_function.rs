//! Inlines a function at its calls.

use super::function::{Call, Function, Substitutions, substituted};
use super::inline_name::is_assigned;
use super::parameters::drop_parameter;
use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Python, Rust};
use crate::shrink::edit::{Proposal, Splice, as_operand, declaration, odds, parenthesize};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{DEDENT, INDENT, Token, tokens_of};

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for function in syntax
        .statements()
        .filter_map(|statement| Function::defined_by(syntax, statement))
    {
        let Some(calls) = function.calls(syntax).filter(|calls| !calls.is_empty()) else {
            continue;
        };
        let positions = 0..function.parameters.len();
        proposals.extend(
            positions.filter_map(|position| drop_parameter(syntax, &function, &calls, position)),
        );
        if calls
            .iter()
            .any(|call| function.definition.contains(&call.span.start))
        {
            continue;
        }
        proposals.extend(as_expression(syntax, &function, &calls));
        if let [call] = &calls[..] {
            proposals.extend(as_statements(syntax, &function, call));
            proposals.extend(as_loop(syntax, &function, call));
        }
    }
    proposals
}

/// Inlines a function that is one expression at every call.
fn as_expression(syntax: &Syntax, function: &Function, calls: &[Call]) -> Option<Proposal> {
    let result = function
        .result
        .as_ref()
        .filter(|_| function.statements.is_empty())?;
    let mut splices = vec![Splice::delete(function.definition.clone())];
    for call in calls {
        let value = |(parameter, argument): (&Span, Span)| {
            Some((
                syntax.var(Function::variable(syntax, parameter)?)?,
                as_operand(syntax, &argument),
            ))
        };
        let pairs = function
            .parameters
            .iter()
            .zip(function.arguments_of(syntax, call)?);
        let values = pairs.map(value).collect::<Option<Substitutions>>()?;
        splices.push(Splice::new(
            call.span.clone(),
            parenthesize(&substituted(syntax, result, &values)),
        ));
    }
    Some(Proposal::new("inline a function", odds::LIKELY, splices))
}

/// Inlines a function that is called once, by putting its statements before the statement that calls it.
fn as_statements(syntax: &Syntax, function: &Function, call: &Call) -> Option<Proposal> {
    let caller = syntax.statement_around(call.span.start)?;
    let code = syntax.unterminated(&caller);
    let is_whole = code == call.span;
    let is_tail = (is_whole
        || syntax.is(code.start, "return") && (code.start + 1..code.end) == call.span)
        && syntax
            .parent(caller.start)
            .is_some_and(|block| syntax.partner(block) == caller.end);
    if returns_early(syntax, function) && !is_tail {
        return None;
    }
    let (mut statements, values) = bind_parameters(syntax, function, call)?;
    statements.extend(substituted(syntax, &function.statements, &values));
    if syntax.dialect != Rust
        && statements.last().is_some_and(|last| {
            !last.is(";") && !syntax.follows(function.statements.end, &["}", DEDENT])
        })
    {
        statements.push(Token::of(";"));
    }
    let result = function
        .result
        .as_ref()
        .map(|result| parenthesize(&substituted(syntax, result, &values)));
    let mut splices = vec![Splice::delete(function.definition.clone())];
    let mut odds = odds::LIKELY;
    let is_lazy = is_evaluated_later(syntax, &caller, call);
    if syntax.dialect == Rust && is_lazy {
        let block = [
            tokens_of("{"),
            statements,
            result.unwrap_or_default(),
            tokens_of("}"),
        ]
        .concat();
        splices.push(Splice::new(call.span.clone(), block));
    } else if syntax.dialect == JavaScript
        && syntax.follows(call.span.start, &["=>"])
        && syntax.is_any(call.span.end, &[")", ",", ";"])
    {
        let result = result
            .map(|result| [tokens_of("return"), result].concat())
            .unwrap_or_default();
        splices.push(Splice::new(
            call.span.clone(),
            [tokens_of("{"), statements, result, tokens_of("}")].concat(),
        ));
    } else {
        odds *= if is_lazy { odds::UNLIKELY } else { 1.0 };
        let rest = match result {
            None if is_whole => Vec::new(),
            result => [
                &syntax.tokens[caller.start..call.span.start],
                &result.unwrap_or(tokens_of("0")),
                &syntax.tokens[call.span.end..caller.end],
            ]
            .concat(),
        };
        let is_bare_body = matches!(syntax.dialect, C | JavaScript)
            && syntax.follows(caller.start, &[")", "else"]);
        let braces = if is_bare_body { ["{", "}"] } else { ["", ""] };
        let with = [tokens_of(braces[0]), statements, rest, tokens_of(braces[1])].concat();
        splices.push(Splice::new(caller, with).trimmed(syntax.tokens));
    }
    Some(Proposal::new("unwrap a function", odds, splices))
}

/// Inlines a Python generator that one loop consumes, by replacing the `yield` with the body of the loop.
fn as_loop(syntax: &Syntax, function: &Function, call: &Call) -> Option<Proposal> {
    let consumer = syntax
        .statement_around(call.span.start)
        .filter(|statement| syntax.is(statement.start, "for"))?;
    let exits: Vec<usize> = function
        .statements
        .clone()
        .filter(|&at| syntax.is_any(at, &["yield", "return"]))
        .collect();
    let step = syntax
        .statement_at(*exits.first()?)
        .filter(|step| exits.len() == 1 && syntax.is(step.start, "yield"))?;
    if !syntax.follows(call.span.start, &["in"])
        || !syntax.is(call.span.end, INDENT)
        || syntax.is(step.start + 1, "from")
    {
        return None;
    }
    let (bindings, values) = bind_parameters(syntax, function, call)?;
    let with = [
        bindings,
        substituted(syntax, &(function.statements.start..step.start), &values),
        syntax.tokens[consumer.start + 1..call.span.start - 1].to_vec(),
        tokens_of("="),
        substituted(syntax, &(step.start + 1..step.end), &values),
        syntax.tokens[syntax.inside(call.span.end)].to_vec(),
        substituted(syntax, &(step.end..function.statements.end), &values),
    ];
    let splices = vec![
        Splice::delete(function.definition.clone()),
        Splice::new(consumer, with.concat()),
    ];
    Some(Proposal::new("unwrap a generator", odds::LIKELY, splices))
}

/// Whether the function returns or yields before its last statement, not counting nested functions.
fn returns_early(syntax: &Syntax, function: &Function) -> bool {
    let in_inner_function = |at| {
        let mut blocks = syntax
            .ancestors(at)
            .take_while(|open| function.statements.contains(open));
        blocks.any(|block| {
            syntax.follows(block, &["=>", "|"]) && syntax.dialect != Python
                || syntax
                    .statement_around(block)
                    .is_some_and(|owner| syntax.is_any(owner.start, &["def", "function", "fn"]))
        })
    };
    function
        .statements
        .clone()
        .any(|at| syntax.is_any(at, &["return", "yield"]) && !in_inner_function(at))
}

/// Whether the call is in a lambda, a comprehension or a condition, and so may not run exactly once at the start of its
/// statement.
fn is_evaluated_later(syntax: &Syntax, caller: &Span, call: &Call) -> bool {
    let repeats = |open: usize| {
        syntax
            .find(syntax.inside(open), &["for"])
            .is_some_and(|first| {
                let source = syntax.find_from(first, &["in"]).map(|word| word + 1);
                source != Some(call.span.start)
            })
    };
    let in_lambda = |at| syntax.is_any(at, &["lambda", "=>", "|", "while", "&&", "||", "elif"]);
    syntax
        .ancestors(call.span.start)
        .take_while(|&open| open >= caller.start)
        .any(repeats)
        || (caller.start..call.span.start).any(in_lambda)
}

/// Returns statements that assign the parameters, and the arguments that are simple enough to substitute directly.
fn bind_parameters(
    syntax: &Syntax,
    function: &Function,
    call: &Call,
) -> Option<(Vec<Token>, Substitutions)> {
    let (mut statements, mut values) = (Vec::new(), Substitutions::new());
    for (parameter, argument) in function
        .parameters
        .iter()
        .zip(function.arguments_of(syntax, call)?)
    {
        let variable = Function::variable(syntax, parameter);
        let id = variable.and_then(|at| syntax.var(at));
        let is_reference = syntax.is(argument.start, "&")
            && syntax.tokens[argument.clone()]
                .iter()
                .all(|token| token.is_name() || token.is("&"));
        let is_changed = |id| {
            let mut uses = syntax.uses_outside(id, parameter).into_iter();
            uses.any(|at| !call.span.contains(&at) && is_assigned(syntax, at))
        };
        if let Some(id) = id.filter(|&id| (argument.len() == 1 || is_reference) && !is_changed(id))
        {
            values.push((id, as_operand(syntax, &argument)));
            continue;
        }
        let declared = syntax.before(parameter.clone(), &["="]);
        let (keyword, target) = match syntax.dialect {
            Rust => ("let", declared),
            Perl => ("my", declared),
            Python => ("", variable.map(|at| at..at + 1)?),
            _ => ("", declared),
        };
        let value = as_operand(syntax, &argument);
        statements.extend(declaration(keyword, &syntax.tokens[target], &value));
    }
    Some((statements, values))
}
