//! Operator precedence, as binding powers.

use crate::shrink::dialect::Dialect::{self, C, JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::dialect::is_assignment;
use crate::shrink::token::Token;

/// How tightly an operator binds its left and right operands. An expression needs no brackets if its weakest operator
/// binds more tightly than the operators on both sides of the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BindingPower {
    pub left: u8,
    pub right: u8,
}

pub(crate) const fn power(left: u8, right: u8) -> BindingPower {
    BindingPower { left, right }
}

pub(crate) const TIGHTEST: BindingPower = power(99, 99);
pub(crate) const LOOSEST: BindingPower = power(0, 0);
pub(crate) const COMMA: BindingPower = power(4, 4);
/// Assignments and lambdas.
pub(crate) const ASSIGN: BindingPower = power(7, 5);
pub(crate) const TERNARY: BindingPower = power(8, 9);
pub(crate) const COMPARISON: u8 = 26;
pub(crate) const UNARY: BindingPower = power(60, 50);

pub(crate) fn infix(dialect: Dialect, token: &Token) -> Option<BindingPower> {
    let left_first = |level| Some(power(level, level + 1));
    match (dialect, &*token.text) {
        (Python, ":=") => Some(power(3, 5)),
        (Python, _) if is_assignment(token) => None,
        // `a+b=1` assigns to `b`.
        (Ruby, _) if is_assignment(token) => Some(power(98, ASSIGN.right)),
        (Ruby, "and" | "or") => Some(power(1, 1)),
        (Ruby, "|" | "^") => left_first(30),
        (Ruby, "==" | "!=" | "===" | "<=>" | "=~" | "!~") => Some(power(24, 24)),
        (_, _) if is_assignment(token) => Some(ASSIGN),
        (JavaScript, "=>") => Some(ASSIGN),
        (Perl, "or" | "xor") => Some(power(1, 1)),
        (Perl, "and") => Some(power(2, 2)),
        (Rust | Perl | Ruby, ".." | "..=" | "...") => Some(power(10, 10)),
        (Python, "or") | (_, "||" | "??") | (Perl, "//") => left_first(12),
        (Python, "and") | (_, "&&") => left_first(14),
        (Python, "in" | "not in" | "is" | "is not")
        | (Python | Rust, "==" | "!=" | "<" | ">" | "<=" | ">=") => {
            Some(power(COMPARISON, COMPARISON))
        }
        (Python | Rust, "|") => left_first(28),
        (Python | Rust, "^") => left_first(30),
        (Python | Rust | Ruby, "&") => left_first(32),
        (_, "|") | (Perl, "^") => left_first(18),
        (_, "^") => left_first(20),
        (_, "&") => left_first(22),
        (Perl, "==" | "!=" | "eq" | "ne" | "<=>" | "cmp") => Some(power(24, 24)),
        (Perl, "<" | ">" | "<=" | ">=" | "lt" | "gt" | "le" | "ge") => {
            Some(power(COMPARISON, COMPARISON))
        }
        (_, "==" | "!=" | "===" | "!==") => left_first(24),
        (_, "<" | ">" | "<=" | ">=") | (JavaScript, "in" | "instanceof") => left_first(COMPARISON),
        (_, "<<" | ">>" | ">>>") => left_first(34),
        (_, "+" | "-") | (Perl, ".") => left_first(36),
        (_, "*" | "/" | "%") | (Python, "//" | "@") | (Perl, "x") => left_first(38),
        (Perl, "=~" | "!~") | (Rust, "as") => left_first(40),
        (_, "**") => Some(power(53, 52)),
        _ => None,
    }
}

pub(crate) fn prefix(dialect: Dialect, token: &Token) -> Option<BindingPower> {
    match (dialect, &*token.text) {
        (Python, "not") => Some(power(17, 16)),
        (Perl | Ruby, "not") => Some(power(3, 3)),
        (Ruby, "!" | "~") => Some(power(60, 60)),
        (Rust, "||") => Some(ASSIGN),
        (Perl, "$" | "@" | "%" | "$#" | "&") => Some(power(98, 98)),
        (_, "-" | "+" | "~" | "!" | "++" | "--")
        | (Rust | C, "*" | "&" | "&&")
        | (JavaScript, "new" | "typeof" | "void" | "await" | "delete")
        | (Perl, "\\" | "my" | "our" | "local") => Some(UNARY),
        _ => None,
    }
}

/// Whether a Perl function called without brackets takes one argument, not a list.
#[rustfmt::skip]
pub(crate) fn is_named_unary(token: &Token) -> bool {
    matches!(&*token.text,
        "abs" | "chr" | "defined" | "delete" | "exists" | "int" | "keys" | "lc" | "length" | "ord"
        | "pop" | "pos" | "ref" | "scalar" | "shift" | "sqrt" | "uc" | "values")
}
