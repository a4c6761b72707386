//! Assigns each token its role in an expression: value, prefix, infix, suffix or delimiter.

use super::operators::{
    self, ASSIGN, BindingPower, COMMA, COMPARISON, LOOSEST, TERNARY, TIGHTEST, UNARY, power,
};
use super::structure::{Role, Syntax, TokenClass};
use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Plain, Python, Ruby, Rust};
use crate::shrink::dialect::{is_assignment, is_c_type};
use crate::shrink::token::{BARE_CALL, INDENT, TokenKind};

/// The tokens that end the arguments of a call that has no brackets.
const LIST_ENDS: &[&str] = &[
    ";", ":", "or", "and", "if", "unless", "while", "until", "for", "foreach", INDENT,
];

impl Syntax<'_> {
    pub(super) fn assign_roles(&mut self) {
        // Tokens whose role an earlier token has decided, such as the `else` of a conditional expression.
        let mut resolved: Vec<(usize, BindingPower)> = Vec::new();
        for at in self.all() {
            let role = match resolved.iter().position(|&(place, _)| place == at) {
                Some(which) => self.role(at, TokenClass::Delimiter, resolved.swap_remove(which).1),
                None => self.role_of(at, &mut resolved),
            };
            self.roles.push(role);
        }
    }

    fn role(&self, at: usize, class: TokenClass, power: BindingPower) -> Role {
        let next = self.skip(at);
        Role { class, power, next }
    }

    fn after_value(&self, at: usize) -> bool {
        if at == 0 || self.statement_at(at).is_some() || self.tokens[at - 1].opens() {
            return false;
        }
        let role = &self.roles[self.partner(at - 1)];
        matches!(role.class, TokenClass::Value | TokenClass::Suffix) && role.power == TIGHTEST
    }

    fn role_of(&self, at: usize, resolved: &mut Vec<(usize, BindingPower)>) -> Role {
        let token = &self.tokens[at];
        let after_value = self.after_value(at);
        let plain = |class| self.role(at, class, TIGHTEST);
        let barrier = self.role(at, TokenClass::Delimiter, LOOSEST);
        match token.kind {
            _ if self.dialect == Plain => barrier,
            TokenKind::Close
            | TokenKind::OptionalClose
            | TokenKind::StrEnd
            | TokenKind::StrMiddle
            | TokenKind::Directive => barrier,
            TokenKind::Str | TokenKind::StrStart if after_value && token.text.starts_with('`') => {
                plain(TokenClass::Suffix)
            }
            TokenKind::Open => self.bracket_role(at, after_value),
            TokenKind::Word | TokenKind::Var(_) if self.is_member(at) => plain(TokenClass::Value),
            TokenKind::Word | TokenKind::Var(_) if self.is_name(at) && self.dialect == Perl => {
                self.perl_name_role(at)
            }
            TokenKind::Word if token.is_keyword(self.dialect) => {
                self.operator_role(at, after_value, resolved)
            }
            TokenKind::Punct => self.operator_role(at, after_value, resolved),
            _ => plain(TokenClass::Value),
        }
    }

    fn bracket_role(&self, at: usize, after_value: bool) -> Role {
        let heads = [
            "if", "elsif", "unless", "while", "until", "for", "foreach", "switch", "catch",
        ];
        let is_head = matches!(self.dialect, C | JavaScript | Perl)
            && self.follows(at, &heads)
            && (self.dialect != Perl || self.is(self.skip(at), "{"));
        let is_cast = self.dialect == C
            && self
                .tokens
                .get(at + 1)
                .is_some_and(|first| is_c_type(&first.text));
        let class = match &*self.tokens[at].text {
            INDENT => TokenClass::Delimiter,
            "{" | "do" if self.dialect == Ruby && after_value => TokenClass::Suffix,
            "{" if matches!(self.dialect, Python | Ruby) => TokenClass::Value,
            "{" if self.statement_at(at).is_some() || self.follows(at, &[")", "else"]) => {
                TokenClass::Delimiter
            }
            "{" if after_value => {
                let is_struct = self.tokens[at - 1].text.starts_with(char::is_uppercase)
                    && self.tokens[at - 1].text.contains(char::is_lowercase);
                if self.dialect == Perl || is_struct {
                    TokenClass::Suffix
                } else {
                    TokenClass::Delimiter
                }
            }
            "(" if is_head => TokenClass::Delimiter,
            _ if after_value => TokenClass::Suffix,
            "(" if is_cast => TokenClass::Prefix,
            _ => TokenClass::Value,
        };
        let power = match class {
            TokenClass::Delimiter => LOOSEST,
            TokenClass::Prefix => UNARY,
            _ => TIGHTEST,
        };
        self.role(at, class, power)
    }

    /// A Perl function without brackets takes what follows it as its arguments.
    fn perl_name_role(&self, at: usize) -> Role {
        let token = &self.tokens[at];
        let has_argument = self.tokens.get(at + 1).is_some_and(|next| match next.kind {
            TokenKind::Punct => next.is_any(&["@", "$", "%", "$#", "\\", "!", "~"]),
            TokenKind::Open => next.is("{"),
            _ => !next.closes() && !next.is_keyword(Perl),
        });
        if !token.text.starts_with(char::is_lowercase)
            || !has_argument
            || self.follows(at, &["sub"])
        {
            return self.role(at, TokenClass::Value, TIGHTEST);
        }
        if operators::is_named_unary(token) {
            return self.role(at, TokenClass::Prefix, power(UNARY.left, COMPARISON + 2));
        }
        self.bare_call_role(at, TokenClass::Value)
    }

    fn bare_call_role(&self, at: usize, class: TokenClass) -> Role {
        let is_ternary = |at| self.dialect == Ruby && self.is(at, ":");
        let arguments = self
            .siblings(at)
            .take_while(|&at| is_ternary(at) || !self.is_any(at, LIST_ENDS));
        Role {
            class,
            power: power(UNARY.left, COMMA.right - 1),
            next: self.skip(arguments.last().unwrap_or(at)),
        }
    }

    fn operator_role(
        &self,
        at: usize,
        after_value: bool,
        resolved: &mut Vec<(usize, BindingPower)>,
    ) -> Role {
        let token = &self.tokens[at];
        let mut spanning = |class, power, last: usize, last_power| {
            resolved.push((last, last_power));
            Role {
                class,
                power,
                next: last + 1,
            }
        };
        let barrier = |power| self.role(at, TokenClass::Delimiter, power);
        let suffix = |next| Role {
            class: TokenClass::Suffix,
            power: TIGHTEST,
            next,
        };
        let body = power(0, ASSIGN.right);
        match (self.dialect, &*token.text, after_value) {
            (_, ",", _) | (Perl | Ruby, "=>", _) | (JavaScript, "...", _) => barrier(COMMA),
            (Ruby, BARE_CALL, _) => self.bare_call_role(at, TokenClass::Suffix),
            (Ruby, "*" | "**" | "&", false) => barrier(body),
            (Ruby, "|", false) => match self.end_of_parameters(at) {
                Some(last) => spanning(TokenClass::Delimiter, LOOSEST, last, LOOSEST),
                None => self.role(at, TokenClass::Misplaced, LOOSEST),
            },
            (Ruby, "->", _) => Role {
                next: self.find_from(at, &["{", "do"]).unwrap_or(at + 1),
                ..self.role(at, TokenClass::Value, TIGHTEST)
            },
            (Python, "if", true) => match self.find_from(at + 1, &["else", "for", "if", ";"]) {
                Some(last) if self.is(last, "else") => spanning(
                    TokenClass::Infix,
                    TERNARY,
                    last,
                    power(TERNARY.left, ASSIGN.right),
                ),
                _ => barrier(power(0, TERNARY.right)),
            },
            (C | JavaScript | Perl | Ruby, "?", true) => match self.ternary_colon(at) {
                Some(last) => {
                    let right = if matches!(self.dialect, JavaScript | Ruby) {
                        ASSIGN.right
                    } else {
                        ASSIGN.left
                    };
                    spanning(
                        TokenClass::Infix,
                        power(TERNARY.left, COMMA.right),
                        last,
                        power(0, right),
                    )
                }
                None => self.role(at, TokenClass::Misplaced, LOOSEST),
            },
            (Python, "lambda", _) | (Rust, "|", false) => {
                match self.find_from(at + 1, &[if self.dialect == Python { ":" } else { "|" }]) {
                    Some(last) => spanning(TokenClass::Prefix, ASSIGN, last, body),
                    None => self.role(at, TokenClass::Misplaced, LOOSEST),
                }
            }
            (Python, "for", _) => {
                let right = if self.statement_at(at).is_some() {
                    0
                } else {
                    TERNARY.right
                };
                resolved.extend(
                    self.find_from(at, &["in"])
                        .map(|last| (last, power(0, right))),
                );
                barrier(LOOSEST)
            }
            (Python, "*" | "**", false) => barrier(power(0, COMPARISON)),
            (Python, _, false) if is_assignment(token) && !self.follows(at, &[","]) => {
                self.role(at, TokenClass::Misplaced, LOOSEST)
            }
            (Rust, "if" | "match", false) if !self.follows(at, &["else"]) => {
                // Any expression may follow the `if`, and the surrounding code sees the whole construct as one value.
                let next = self.rust_branches_end(at);
                Role {
                    class: TokenClass::Value,
                    power: power(TIGHTEST.left, COMMA.right + 1),
                    next,
                }
            }
            (Rust, "mut", false) if self.follows(at, &["&"]) => {
                self.role(at, TokenClass::Prefix, UNARY)
            }
            (Rust, "::", true) if self.is(at + 1, "<") => suffix(self.type_end(at + 1)),
            (Rust, "?" | "!", true) | (C | JavaScript | Perl, "++" | "--", true) => suffix(at + 1),
            (Rust, ".", _)
            | (Rust | C, "::", true)
            | (C | Perl, "->", true)
            | (Ruby, "." | "&." | "::", true)
            | (Python | C | JavaScript, "." | "?.", true) => {
                suffix(self.skip(at + 1).min(self.tokens.len()))
            }
            _ => {
                let infix = operators::infix(self.dialect, token);
                match (after_value, infix, operators::prefix(self.dialect, token)) {
                    (true, Some(power), _) => self.role(at, TokenClass::Infix, power),
                    (false, _, Some(power)) => self.role(at, TokenClass::Prefix, power),
                    (false, Some(power), _) => self.role(at, TokenClass::Misplaced, power),
                    _ => barrier(LOOSEST),
                }
            }
        }
    }

    fn ternary_colon(&self, question: usize) -> Option<usize> {
        let mut open = 0;
        self.siblings(question)
            .take_while(|&at| !self.is(at, ";"))
            .find(|&at| {
                open += i32::from(self.is(at, "?")) - i32::from(self.is(at, ":"));
                open == 0
            })
    }

    fn rust_branches_end(&self, start: usize) -> usize {
        let last = self
            .siblings(start)
            .find(|&at| self.is(at, "{") && !self.is(self.skip(at), "else"));
        self.skip(last.unwrap_or(start))
    }

    /// The end of the Rust or C++ type, or of the `<...>` list, that starts at `start`.
    pub(crate) fn type_end(&self, start: usize) -> usize {
        let (mut depth, mut end) = (0, start);
        for at in self.siblings(start) {
            let token = &self.tokens[at];
            let is_part = token.is_name() && !token.is_any(&["as", "in", "else", "where"])
                || token.is_any(&["::", "<"])
                || (token.is_any(&["(", "[", "&", "*"])
                    && (at == start || self.follows(at, &["&", "mut"])));
            if depth <= 0 && !is_part || token.is(";") {
                break;
            }
            end = self.skip(at);
            depth +=
                i32::from(token.is("<")) - i32::from(token.is(">")) - 2 * i32::from(token.is(">>"));
            if depth <= 0 && token.is_any(&[">", ">>"]) {
                break;
            }
        }
        end
    }
}
