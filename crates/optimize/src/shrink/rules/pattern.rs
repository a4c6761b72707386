//! One side of a rule: code in the rule's own language, with placeholders such as `EXPR` and `NAME2`.

use crate::shrink::dialect::Dialect;
use crate::shrink::lex::lex_fragment;
use crate::shrink::syntax::Syntax;
use crate::shrink::token::{DEDENT, Token, TokenKind};

/// What a placeholder can match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capture {
    Token,
    Name,
    Var,
    Number,
    Text,
    Atom,
    Expression,
    List,
    Type,
    Statement,
    Block,
    /// Only in a replacement: a variable that the program does not have yet.
    New,
}

const CAPTURES: &[(&str, Capture)] = &[
    ("TOKEN", Capture::Token),
    ("NAME", Capture::Name),
    ("VAR", Capture::Var),
    ("NUM", Capture::Number),
    ("STR", Capture::Text),
    ("ATOM", Capture::Atom),
    ("EXPR", Capture::Expression),
    ("LIST", Capture::List),
    ("TYPE", Capture::Type),
    ("STMT", Capture::Statement),
    ("BLOCK", Capture::Block),
    ("NEW", Capture::New),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placeholder {
    pub capture: Capture,
    /// The digit at the end of its name, which distinguishes placeholders of the same kind.
    pub number: Option<char>,
}

impl Placeholder {
    fn of(token: &Token) -> Option<Self> {
        let name = token.sigil_and_name().1;
        let number = name.chars().next_back().filter(char::is_ascii_digit);
        let stem = &name[..name.len() - usize::from(number.is_some())];
        let (_, capture) = CAPTURES.iter().find(|(name, _)| *name == stem)?;
        (token.kind == TokenKind::Word).then_some(Self {
            capture: *capture,
            number,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub tokens: Vec<Token>,
    /// For each token, the placeholder that it is, if any.
    pub placeholders: Vec<Option<Placeholder>>,
    /// Whether it is an expression, which matches only a whole expression.
    pub is_expression: bool,
    /// Whether it needs no brackets in any position, whatever fills its placeholders.
    pub is_atom: bool,
    /// Whether it consists of statements, which match only whole statements.
    pub is_statements: bool,
    /// The positions of the brackets that only group, and so may be removed once the placeholders are filled.
    pub grouping: Vec<usize>,
}

impl Pattern {
    /// Parses a pattern. Returns `None` if the text leaves a string or a comment open.
    pub(crate) fn new(dialect: Dialect, text: &str) -> Option<Self> {
        let mut tokens = lex_fragment(dialect, text.as_bytes())?;
        match dialect {
            Dialect::Python if !text.trim_end().ends_with(';') && !text.trim().contains('\n') => {
                // The lexer ends every line with `;`, which is wrong after a fragment.
                tokens.pop_if(|last| last.is(";"));
            }
            Dialect::Plain => join_placeholder_numbers(&mut tokens),
            _ => {}
        }
        if matches!(dialect, Dialect::Python | Dialect::Ruby) {
            drop_implied_semicolons(&mut tokens);
        }
        let placeholders: Vec<_> = tokens.iter().map(Placeholder::of).collect();
        let has_statements = |placeholder: &Option<Placeholder>| {
            placeholder.is_some_and(|placeholder| {
                matches!(placeholder.capture, Capture::Statement | Capture::Block)
            })
        };
        let syntax = Syntax::new(dialect, &tokens);
        let ends_statement = tokens
            .last()
            .is_some_and(|last| last.is_any(&[";", DEDENT]))
            || placeholders.last().is_some_and(has_statements)
            || syntax.is_any(0, &["if", "unless", "for"])
                && tokens.last().is_some_and(|last| last.is("}"));
        let continues = syntax.is_any(0, &["else", "elif", "elsif"])
            || tokens
                .first()
                .is_some_and(|first| first.kind == TokenKind::Punct && !first.is_any(&["@", "*"]));
        let is_statements = ends_statement && !continues && dialect != Dialect::Plain;
        let is_expression = !ends_statement && syntax.is_expression(&syntax.all());
        let is_group = |&open: &usize| {
            syntax.is_grouping(open)
                && syntax.partner(open) > open
                && (open > 0 || is_expression)
                && dialect != Dialect::Perl
        };
        let grouping = syntax
            .all()
            .filter(is_group)
            .flat_map(|open| [open, syntax.partner(open)])
            .collect();
        let is_atom = syntax.is_atom(&syntax.all())
            && placeholders[0].is_none_or(|placeholder| placeholder.capture != Capture::List);
        Some(Self {
            tokens,
            placeholders,
            is_expression,
            is_atom,
            is_statements,
            grouping,
        })
    }

    /// The tokens on either side of the one at `at`.
    pub(crate) fn neighbours(&self, at: usize) -> Option<[&Token; 2]> {
        Some([
            self.tokens.get(at.checked_sub(1)?)?,
            self.tokens.get(at + 1)?,
        ])
    }

    pub(crate) fn literals(&self) -> impl Iterator<Item = &Token> {
        let pairs = self.tokens.iter().zip(&self.placeholders);
        pairs
            .filter(|(_, placeholder)| placeholder.is_none())
            .map(|(token, _)| token)
    }
}

/// Removes the `;` after a placeholder for statements, because the matched statements include their own.
fn drop_implied_semicolons(tokens: &mut Vec<Token>) {
    tokens.dedup_by(|token, before| {
        token.is(";")
            && Placeholder::of(before).is_some_and(|placeholder| {
                matches!(placeholder.capture, Capture::Statement | Capture::Block)
            })
    });
}

fn join_placeholder_numbers(tokens: &mut Vec<Token>) {
    tokens.dedup_by(|number, name| {
        let joined = Token::new(TokenKind::Word, &format!("{}{}", name.text, number.text));
        let is_placeholder = number.kind == TokenKind::Number && Placeholder::of(&joined).is_some();
        if is_placeholder {
            *name = joined;
        }
        is_placeholder
    });
}
