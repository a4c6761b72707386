//! A program's own functions and the calls to them, in one shape for every language.

use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::syntax::{Class, Span, Syntax};
use crate::shrink::token::{INDENT, Token};

pub(crate) struct Function {
    pub definition: Span,
    pub name: usize,
    /// Each with its type and default value, if it has them.
    pub parameters: Vec<Span>,
    /// The statements before the result.
    pub steps: Span,
    /// The expression that it ends by returning.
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
        let (steps, result) = split_body(syntax, body);
        Some(Self {
            definition,
            name,
            parameters,
            steps,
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
        let (steps, result) = match syntax.is_block(body) {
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
            steps,
            result,
        })
    }

    /// Every call, or `None` if the function is also used in another way.
    pub(crate) fn calls(&self, syntax: &Syntax) -> Option<Vec<Call>> {
        let call = |at: usize| {
            if syntax.dialect == Ruby
                && syntax.is(self.definition.start, "def")
                && syntax.class(at + 1) != Class::Suffix
            {
                let (span, arguments) = (at..at + 1, Vec::new());
                return (!syntax.is_member(at)).then_some(Call { span, arguments });
            }
            let is_call = (syntax.is(at + 1, "(")
                || syntax.dialect == Ruby && syntax.is(at + 1, "["))
                && syntax.class(at + 1) == Class::Suffix
                && !syntax.is_member(at);
            let arguments = syntax.items(syntax.inside(at + 1));
            let is_plain = |argument: &Span| {
                syntax.dialect != Python || !syntax.is_any(argument.start, &["*", "**"])
            };
            (is_call && arguments.iter().all(is_plain)).then(|| Call {
                span: at..syntax.skip(at + 1),
                // The commas of `f(x for x, y in z)` part no arguments.
                arguments: match syntax.find(syntax.inside(at + 1), &["for"]) {
                    Some(_) => std::iter::once(at + 1..syntax.skip(at + 1)).collect(),
                    None => arguments,
                },
            })
        };
        let places = syntax.places_of(syntax.var(self.name)?);
        places
            .into_iter()
            .filter(|&at| at != self.name)
            .map(call)
            .collect()
    }

    /// The place of the one variable that a parameter declares.
    pub(crate) fn variable(syntax: &Syntax, parameter: &Span) -> Option<usize> {
        let end = syntax
            .find(parameter.clone(), &[":", "=", "["])
            .unwrap_or(parameter.end);
        let is_rest = syntax.dialect != C && syntax.is_any(parameter.start, &["*", "**", "..."]);
        end.checked_sub(1)
            .filter(|&at| at >= parameter.start && syntax.var(at).is_some() && !is_rest)
    }

    /// What `call` passes for each parameter: by position, by keyword or by default.
    pub(crate) fn arguments_of(&self, syntax: &Syntax, call: &Call) -> Option<Vec<Span>> {
        let is_named =
            |argument: &Span| syntax.dialect == Python && syntax.is(argument.start + 1, "=");
        let argument = |(position, parameter): (usize, &Span)| {
            let names_it = |argument: &&Span| {
                is_named(argument)
                    && syntax.tokens[argument.start] == syntax.tokens[parameter.start]
            };
            (call
                .arguments
                .get(position)
                .filter(|argument| !is_named(argument))
                .cloned())
            .or_else(|| {
                call.arguments
                    .iter()
                    .find(names_it)
                    .map(|named| named.start + 2..named.end)
            })
            .or_else(|| {
                syntax
                    .find(parameter.clone(), &["="])
                    .map(|sign| sign + 1..parameter.end)
            })
        };
        let arguments = self.parameters.iter().enumerate().map(argument).collect();
        if call.arguments.len() > self.parameters.len() {
            None
        } else {
            arguments
        }
    }
}

/// Reads `my ($a, $b) = @_;` or `my $a = shift;`, and gives the place where the rest begins.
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

/// Parameters, and the code that takes their place.
pub(crate) type Values = Vec<(u32, Vec<Token>)>;

/// The code at `span`, with `values` in the place of parameters.
pub(crate) fn filled(syntax: &Syntax, span: &Span, values: &Values) -> Vec<Token> {
    let value = |token: &'_ Token| match values.iter().find(|(id, _)| token.var() == Some(*id)) {
        // A Perl array is also spelled `$a[0]` and `$#a`.
        Some((_, value)) if value.len() == 1 && value[0].text.starts_with('@') => {
            let text = [token.sigil_and_name().0, value[0].sigil_and_name().1].concat();
            vec![Token::new(value[0].kind, &text)]
        }
        Some((_, value)) => value.clone(),
        None => vec![token.clone()],
    };
    syntax.tokens[span.clone()].iter().flat_map(value).collect()
}
