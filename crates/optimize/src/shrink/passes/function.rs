//! Finds a program's own functions and the calls to them, in one representation for every language.

use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{INDENT, Token};

pub(crate) struct Function {
    pub definition: Span,
    pub name: usize,
    /// Each parameter, including its type and default value if it has them.
    pub parameters: Vec<Span>,
    /// The statements before the result.
    pub statements: Span,
    /// The expression that its last statement returns.
    pub result: Option<Span>,
}

pub(crate) struct Call {
    pub span: Span,
    pub arguments: Vec<Span>,
}

impl Function {
    pub(crate) fn defined_by(syntax: &Syntax, definition: Span) -> Option<Self> {
        let start = definition.start;
        if let Some(sign) = syntax
            .find(definition.clone(), &["="])
            .filter(|&sign| sign > start)
        {
            return Self::assigned(syntax, definition, sign);
        }
        let block = syntax
            .find(definition.clone(), &[INDENT, "{"])
            .filter(|&block| syntax.is_block(block))?;
        let open = syntax.find(start..block, &["("]);
        let name = open.unwrap_or(block).checked_sub(1)?;
        let is_function = match syntax.dialect {
            C => syntax.parent(start).is_none(),
            _ => syntax.is_any(start, &["def", "fn", "function", "sub"]),
        };
        syntax.var(name).filter(|_| is_function)?;
        let (mut parameters, mut body) = (Vec::new(), syntax.inside(block));
        match open {
            Some(open) if syntax.is(open + 1, "void") && syntax.is(open + 2, ")") => {}
            Some(open) => parameters = syntax.items(syntax.inside(open)),
            None => body.start = perl_parameters(syntax, body.start, &mut parameters),
        }
        let (statements, result) = split_body(syntax, body);
        Some(Self {
            definition,
            name,
            parameters,
            statements,
            result,
        })
    }

    /// A lambda, closure or arrow function that is given a name.
    fn assigned(syntax: &Syntax, definition: Span, sign: usize) -> Option<Self> {
        let (name, first) = (sign - 1, sign + 1);
        syntax.var(name)?;
        let (list, body) = match syntax.dialect {
            Python | Rust if syntax.is_any(first, &["lambda", "|"]) => {
                let end = syntax.find_from(
                    first + 1,
                    &[if syntax.dialect == Python { ":" } else { "|" }],
                )?;
                (first + 1..end, end + 1)
            }
            Ruby if syntax.is(first, "->") => {
                let body = syntax.find_from(first, &["{"])?;
                (first + 1..body, body)
            }
            JavaScript if syntax.is(syntax.skip(first), "=>") => {
                let list = if syntax.is(first, "(") {
                    syntax.inside(first)
                } else {
                    first..first + 1
                };
                (list, syntax.skip(first) + 1)
            }
            _ => return None,
        };
        let whole = body..syntax.unterminated(&definition).end;
        let (statements, result) = match syntax.is_block(body) {
            true => split_body(syntax, syntax.inside(body)),
            false => (
                body..body,
                Some(syntax.is_expression(&whole).then_some(whole)?),
            ),
        };
        Some(Self {
            definition,
            name,
            parameters: syntax.items(list),
            statements,
            result,
        })
    }

    /// Every call, or `None` if the function is also used in another way.
    pub(crate) fn calls(&self, syntax: &Syntax) -> Option<Vec<Call>> {
        let call = |at: usize| {
            if syntax.dialect == Ruby
                && syntax.is(self.definition.start, "def")
                && syntax.class(at + 1) != TokenClass::Suffix
            {
                let (span, arguments) = (at..at + 1, Vec::new());
                return (!syntax.is_member(at)).then_some(Call { span, arguments });
            }
            let is_call = (syntax.is(at + 1, "(")
                || syntax.dialect == Ruby && syntax.is(at + 1, "["))
                && syntax.class(at + 1) == TokenClass::Suffix
                && !syntax.is_member(at);
            let arguments = syntax.items(syntax.inside(at + 1));
            let is_plain = |argument: &Span| {
                syntax.dialect != Python || !syntax.is_any(argument.start, &["*", "**"])
            };
            (is_call && arguments.iter().all(is_plain)).then(|| Call {
                span: at..syntax.skip(at + 1),
                // The commas in `f(x for x, y in z)` do not separate arguments.
                arguments: match syntax.find(syntax.inside(at + 1), &["for"]) {
                    Some(_) => std::iter::once(at + 1..syntax.skip(at + 1)).collect(),
                    None => arguments,
                },
            })
        };
        let uses = syntax.uses_outside(syntax.var(self.name)?, &(self.name..self.name + 1));
        uses.into_iter().map(call).collect()
    }

    /// The position of the variable that a parameter declares, if it declares exactly one.
    pub(crate) fn variable(syntax: &Syntax, parameter: &Span) -> Option<usize> {
        let end = syntax.before(parameter.clone(), &[":", "=", "["]).end;
        let is_rest = syntax.dialect != C && syntax.is_any(parameter.start, &["*", "**", "..."]);
        end.checked_sub(1)
            .filter(|&at| at >= parameter.start && syntax.var(at).is_some() && !is_rest)
    }

    /// What `call` passes for each parameter: by position, by keyword or by default.
    pub(crate) fn arguments_of(&self, syntax: &Syntax, call: &Call) -> Option<Vec<Span>> {
        let is_named =
            |argument: &Span| syntax.dialect == Python && syntax.is(argument.start + 1, "=");
        let argument = |(position, parameter): (usize, &Span)| {
            if let Some(positional) = call.arguments.get(position).filter(|it| !is_named(it)) {
                return Some(positional.clone());
            }
            let name = syntax.tokens.get(parameter.start);
            let has_name = |it: &&Span| is_named(it) && syntax.tokens.get(it.start) == name;
            match call.arguments.iter().find(has_name) {
                Some(named) => Some(named.start + 2..named.end),
                None => Some(syntax.find(parameter.clone(), &["="])? + 1..parameter.end),
            }
        };
        if call.arguments.len() > self.parameters.len() {
            return None;
        }
        self.parameters.iter().enumerate().map(argument).collect()
    }
}

/// Reads `my ($a, $b) = @_;` or `my $a = shift;`, and returns the position where the rest of the body begins.
fn perl_parameters(syntax: &Syntax, mut at: usize, parameters: &mut Vec<Span>) -> usize {
    while let Some(statement) = syntax.statement_at(at) {
        let target = at + usize::from(syntax.is(at, "my"));
        let sign = syntax.skip(target);
        if !(syntax.is(sign, "=")
            && syntax.is_any(sign + 1, &["@_", "shift"])
            && statement.end == sign + 3)
        {
            break;
        }
        let list = if syntax.is(target, "(") {
            syntax.inside(target)
        } else {
            target..sign
        };
        parameters.extend(syntax.items(list));
        at = statement.end;
    }
    at
}

fn split_body(syntax: &Syntax, body: Span) -> (Span, Option<Span>) {
    let Some(last) = syntax.statements_from(body.start).last() else {
        return (body, None);
    };
    let code = syntax.unterminated(&last);
    let is_value = match syntax.dialect {
        Rust => code.end == last.end && !syntax.is_any(code.start, &["for", "while"]),
        Perl | Ruby => syntax
            .find(
                code.clone(),
                &["if", "unless", "for", "foreach", "while", "until", "case"],
            )
            .is_none(),
        _ => false,
    };
    let result = match syntax.is(code.start, "return") {
        true => code.start + 1..code.end,
        false if is_value => code,
        false => return (body, None),
    };
    (
        body.start..last.start,
        Some(result).filter(|result| !result.is_empty()),
    )
}

/// The ids of parameters, each with the code that replaces it.
pub(crate) type Substitutions = Vec<(u32, Vec<Token>)>;

/// The code at `span`, with `values` in the place of parameters.
pub(crate) fn substituted(syntax: &Syntax, span: &Span, values: &Substitutions) -> Vec<Token> {
    let value = |token: &'_ Token| match values.iter().find(|(id, _)| token.var() == Some(*id)) {
        // A Perl array is also written as `$a[0]` and `$#a`, so each use keeps its own sigil.
        Some((_, value)) if value.len() == 1 && value[0].text.starts_with('@') => {
            let text = [token.sigil_and_name().0, value[0].sigil_and_name().1].concat();
            vec![Token::new(value[0].kind, &text)]
        }
        Some((_, value)) => value.clone(),
        None => vec![token.clone()],
    };
    syntax.tokens[span.clone()].iter().flat_map(value).collect()
}
