//! Ruby's brackets and keywords. `if a; b else c end` becomes `if a ⟦b;⟧ else ⟦c;⟧`, as in Python, and `do` and its
//! `end` become brackets.

use crate::shrink::lex::cursor::Cursor;
use crate::shrink::token::{DEDENT, INDENT, Kind, Token, is_word_byte};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Place {
    /// Statements: the program's, a branch's or a method's.
    #[default]
    Body,
    /// In `{}` or `do end`.
    Block,
    Brackets,
    /// Between a keyword and its body.
    Head,
    LoopHead,
    /// Between `->` and its block.
    LambdaHead,
    /// Between the bars that a block starts with.
    Parameters,
    MethodParameters,
    /// A method's, written without the brackets that they get here.
    BareParameters,
}

#[derive(Default)]
pub(crate) struct Blocks {
    /// The places around this one, each with its `questions`.
    around: Vec<(Place, usize)>,
    place: Place,
    /// How many `?` here still lack their `:`.
    questions: usize,
    /// How many tokens there were when the last block's parameters ended.
    parameters_end: usize,
}

impl Blocks {
    pub(crate) fn place(&self) -> Place {
        self.place
    }

    pub(crate) fn is_in_ternary(&self) -> bool {
        self.questions > 0
    }

    /// Whether the names just before `token` are new variables.
    pub(crate) fn names_variables(&self, token: &Token) -> bool {
        match self.place {
            Place::Parameters => token.is("|"),
            Place::MethodParameters | Place::BareParameters => token.is_any(&[",", ")"]),
            Place::LambdaHead => token.is_any(&["{", "do"]),
            _ => token.is("in"),
        }
    }

    fn enter(&mut self, place: Place) {
        self.around.push((self.place, self.questions));
        (self.place, self.questions) = (place, 0);
    }

    fn leave(&mut self) {
        (self.place, self.questions) = self.around.pop().unwrap_or_default();
    }

    pub(crate) fn end_statement(&mut self, tokens: &mut Vec<Token>) {
        match self.place {
            Place::Head | Place::LoopHead | Place::BareParameters => {
                tokens.extend((self.place == Place::BareParameters).then(|| Token::of(")")));
                tokens.push(Token::of(INDENT));
                self.place = Place::Body;
            }
            _ if tokens.len() == self.parameters_end => {}
            _ => {
                let is_open = |last: &Token| {
                    !last.opens() && !last.is_any(&[";", ","]) && last.kind != Kind::Line
                };
                tokens.extend(tokens.last().is_some_and(is_open).then(|| Token::of(";")));
            }
        }
    }

    /// `may_open` unless an `if` here would be a modifier.
    pub(crate) fn word(&mut self, word: Token, may_open: bool, cursor: &mut Cursor) {
        let tokens = &mut cursor.tokens;
        let starts_statement = tokens.last().is_some_and(|it| it.is_any(&[";", INDENT]));
        match &*word.text {
            "if" | "unless" | "case" | "class" | "module" if may_open => self.enter(Place::Head),
            "while" | "until" | "for" if may_open => self.enter(Place::LoopHead),
            "begin" => {
                self.enter(Place::Body);
                return tokens.extend([word, Token::of(INDENT)]);
            }
            "def" => {
                tokens.push(word);
                return self.method(cursor);
            }
            "then" if starts_statement => return,
            "then" => return self.end_statement(tokens),
            "do" if self.place == Place::LoopHead => return self.end_statement(tokens),
            "do" => return self.open_block("do", tokens),
            "rescue" | "in" if !starts_statement => {}
            "else" | "ensure" | "elsif" | "when" | "rescue" | "in" => {
                self.end_statement(tokens);
                let has_head = !word.is_any(&["else", "ensure"]);
                tokens.extend([Token::of(DEDENT), word]);
                self.place = Place::Head;
                if !has_head {
                    self.end_statement(tokens);
                }
                return;
            }
            "end" => {
                self.end_statement(tokens);
                let is_block = self.place == Place::Block;
                tokens.push(Token::new(
                    Kind::Close,
                    if is_block { "end" } else { DEDENT },
                ));
                return self.leave();
            }
            _ => {}
        }
        tokens.push(word);
    }

    fn open_block(&mut self, text: &str, tokens: &mut Vec<Token>) {
        if self.place == Place::LambdaHead {
            self.leave();
        }
        self.enter(Place::Block);
        tokens.push(Token::new(Kind::Open, text));
    }

    /// Reads the name after `def`, and sees how its parameters are written.
    fn method(&mut self, cursor: &mut Cursor) {
        cursor.take_while(|byte| byte == b' ');
        let start = cursor.at;
        if cursor
            .take_while(|byte| is_word_byte(byte) || b".?!".contains(&byte))
            .is_empty()
            || cursor.sees("=(")
        {
            cursor.take_while(|byte| b"+-*/%<=>[]&|^~@".contains(&byte));
        }
        cursor.push_from(start, Kind::Word);
        cursor.take_while(|byte| byte == b' ');
        match cursor.peek(0) {
            b'=' => {}
            b';' | b'\n' | b'\r' | b'#' => self.enter(Place::Head),
            first => {
                cursor.at += usize::from(first == b'(');
                cursor.tokens.push(Token::of("("));
                self.enter(match first {
                    b'(' => Place::MethodParameters,
                    _ => Place::BareParameters,
                });
            }
        }
    }

    pub(crate) fn sign(&mut self, sign: Token, cursor: &mut Cursor) {
        let is_endless = cursor.rest().trim_ascii_start().starts_with(b"=");
        let tokens = &mut cursor.tokens;
        match &*sign.text {
            "{" => return self.open_block("{", tokens),
            "(" | "[" => self.enter(Place::Brackets),
            "->" => self.enter(Place::LambdaHead),
            "}" => {
                self.end_statement(tokens);
                self.leave();
            }
            ")" if self.place == Place::MethodParameters && !is_endless => {
                self.place = Place::Body;
                return tokens.extend([sign, Token::of(INDENT)]);
            }
            ")" | "]" => {
                tokens.pop_if(|last| last.is(";"));
                self.leave();
            }
            "|" if self.place == Place::Parameters => {
                self.parameters_end = tokens.len() + 1;
                self.leave();
            }
            "|" if tokens.last().is_some_and(|last| last.is_any(&["{", "do"])) => {
                self.enter(Place::Parameters)
            }
            "?" => self.questions += 1,
            ":" => self.questions = self.questions.saturating_sub(1),
            _ => {}
        }
        tokens.push(sign);
    }
}
