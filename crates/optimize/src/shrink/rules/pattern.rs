//! One side of a rule: code in the rule's own language, with holes such as `EXPR` and `NAME2`.

use crate::shrink::dialect::Dialect;
use crate::shrink::lex::lex_fragment;
use crate::shrink::syntax::Syntax;
use crate::shrink::token::{DEDENT, Kind, Token};

/// What a hole can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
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

const SORTS: &[(&str, Sort)] = &[
    ("TOKEN", Sort::Token),
    ("NAME", Sort::Name),
    ("VAR", Sort::Var),
    ("NUM", Sort::Number),
    ("STR", Sort::Text),
    ("ATOM", Sort::Atom),
    ("EXPR", Sort::Expression),
    ("LIST", Sort::List),
    ("TYPE", Sort::Type),
    ("STMT", Sort::Statement),
    ("BLOCK", Sort::Block),
    ("NEW", Sort::New),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hole {
    pub sort: Sort,
    /// The digit after the sort's name.
    pub number: Option<char>,
}

impl Hole {
    fn of(token: &Token) -> Option<Self> {
        let name = token.sigil_and_name().1;
        let number = name.chars().next_back().filter(char::is_ascii_digit);
        let stem = &name[..name.len() - usize::from(number.is_some())];
        let (_, sort) = SORTS.iter().find(|(name, _)| *name == stem)?;
        (token.kind == Kind::Word).then_some(Self {
            sort: *sort,
            number,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub tokens: Vec<Token>,
    /// For each token, the hole that it is.
    pub holes: Vec<Option<Hole>>,
    /// It is an expression, so it fits only a whole expression.
    pub is_expression: bool,
    /// It needs no brackets anywhere, whatever fills its holes.
    pub is_atom: bool,
    /// It is made of statements, so it fits only whole statements.
    pub is_statements: bool,
    /// The brackets that only group, and so may go once the holes are filled.
    pub grouping: Vec<usize>,
}

impl Pattern {
    /// `None` if the text leaves a string open.
    pub(crate) fn new(dialect: Dialect, text: &str) -> Option<Self> {
        let mut tokens = lex_fragment(dialect, text.as_bytes())?;
        match dialect {
            Dialect::Python if !text.trim_end().ends_with(';') && !text.trim().contains('\n') => {
                // The lexer ends every line with `;`, which is wrong after a fragment.
                tokens.pop_if(|last| last.is(";"));
            }
            Dialect::Plain => join_hole_numbers(&mut tokens),
            _ => {}
        }
        if matches!(dialect, Dialect::Python | Dialect::Ruby) {
            drop_implied_semicolons(&mut tokens);
        }
        let holes: Vec<_> = tokens.iter().map(Hole::of).collect();
        let has_statements = |hole: &Option<Hole>| {
            hole.is_some_and(|hole| matches!(hole.sort, Sort::Statement | Sort::Block))
        };
        let syntax = Syntax::new(dialect, &tokens);
        let ends_statement = tokens
            .last()
            .is_some_and(|last| last.is_any(&[";", DEDENT]))
            || holes.last().is_some_and(has_statements)
            || syntax.is_any(0, &["if", "unless", "for"])
                && tokens.last().is_some_and(|last| last.is("}"));
        let continues = syntax.is_any(0, &["else", "elif", "elsif"])
            || tokens
                .first()
                .is_some_and(|first| first.kind == Kind::Punct && !first.is_any(&["@", "*"]));
        let is_statements = ends_statement && !continues && dialect != Dialect::Plain;
        let is_expression = !ends_statement && syntax.is_expression(&syntax.all());
        let is_group = |&open: &usize| {
            syntax.is_grouping(open)
                && syntax.mate(open) > open
                && (open > 0 || is_expression)
                && dialect != Dialect::Perl
        };
        let grouping = syntax
            .all()
            .filter(is_group)
            .flat_map(|open| [open, syntax.mate(open)])
            .collect();
        let is_atom =
            syntax.is_atom(&syntax.all()) && holes[0].is_none_or(|hole| hole.sort != Sort::List);
        Some(Self {
            tokens,
            holes,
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
        let pairs = self.tokens.iter().zip(&self.holes);
        pairs
            .filter(|(_, hole)| hole.is_none())
            .map(|(token, _)| token)
    }
}

/// A hole for statements brings its own `;`.
fn drop_implied_semicolons(tokens: &mut Vec<Token>) {
    tokens.dedup_by(|token, before| {
        token.is(";")
            && Hole::of(before)
                .is_some_and(|hole| matches!(hole.sort, Sort::Statement | Sort::Block))
    });
}

fn join_hole_numbers(tokens: &mut Vec<Token>) {
    tokens.dedup_by(|number, name| {
        let joined = Token::new(Kind::Word, &format!("{}{}", name.text, number.text));
        let is_hole = number.kind == Kind::Number && Hole::of(&joined).is_some();
        if is_hole {
            *name = joined;
        }
        is_hole
    });
}
