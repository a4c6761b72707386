//! Tracks Ruby's nested brackets and keyword blocks. `if a; b else c end` becomes `if a ⟦b;⟧ else ⟦c;⟧`, as in Python,
//! and `do` and its `end` become brackets.

use crate::shrink::lex::cursor::Cursor;
use crate::shrink::token::{DEDENT, INDENT, Token, TokenKind, is_word_byte};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Context {
    /// Among the statements of the program, a branch or a method.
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
    /// Between the `|` characters that a block starts with.
    Parameters,
    MethodParameters,
    /// Among a method's parameters that have no brackets in the source. The lexer adds the brackets.
    BareParameters,
}

#[derive(Default)]
pub(crate) struct Blocks {
    /// The enclosing contexts, each with its value of `open_ternaries`.
    enclosing: Vec<(Context, usize)>,
    context: Context,
    /// How many `?` operators in this context are still waiting for their `:`.
    open_ternaries: usize,
    /// How many tokens there were when the last block's parameters ended.
    parameters_end: usize,
}

impl Blocks {
    pub(crate) fn context(&self) -> Context {
        self.context
    }

    pub(crate) fn is_in_ternary(&self) -> bool {
        self.open_ternaries > 0
    }

    /// Whether the names just before `token` are new variables.
    pub(crate) fn names_variables(&self, token: &Token) -> bool {
        match self.context {
            Context::Parameters => token.is("|"),
            Context::MethodParameters | Context::BareParameters => token.is_any(&[",", ")"]),
            Context::LambdaHead => token.is_any(&["{", "do"]),
            _ => token.is("in"),
        }
    }

    fn enter(&mut self, context: Context) {
        self.enclosing.push((self.context, self.open_ternaries));
        (self.context, self.open_ternaries) = (context, 0);
    }

    fn leave(&mut self) {
        (self.context, self.open_ternaries) = self.enclosing.pop().unwrap_or_default();
    }

    pub(crate) fn end_statement(&mut self, tokens: &mut Vec<Token>) {
        match self.context {
            Context::Head | Context::LoopHead | Context::BareParameters => {
                tokens.extend((self.context == Context::BareParameters).then(|| Token::of(")")));
                tokens.push(Token::of(INDENT));
                self.context = Context::Body;
            }
            _ if tokens.len() == self.parameters_end => {}
            _ => {
                let is_open = |last: &Token| {
                    !last.opens() && !last.is_any(&[";", ","]) && last.kind != TokenKind::Directive
                };
                tokens.extend(tokens.last().is_some_and(is_open).then(|| Token::of(";")));
            }
        }
    }

    /// Adds a word. `may_open` is false where an `if` would be a modifier and so would open no block.
    pub(crate) fn word(&mut self, word: Token, may_open: bool, cursor: &mut Cursor) {
        let tokens = &mut cursor.tokens;
        let starts_statement = tokens.last().is_some_and(|it| it.is_any(&[";", INDENT]));
        match &*word.text {
            "if" | "unless" | "case" | "class" | "module" if may_open => self.enter(Context::Head),
            "while" | "until" | "for" if may_open => self.enter(Context::LoopHead),
            "begin" => {
                self.enter(Context::Body);
                return tokens.extend([word, Token::of(INDENT)]);
            }
            "def" => {
                tokens.push(word);
                return self.method(cursor);
            }
            "then" if starts_statement => return,
            "then" => return self.end_statement(tokens),
            "do" if self.context == Context::LoopHead => return self.end_statement(tokens),
            "do" => return self.open_block("do", tokens),
            "rescue" | "in" if !starts_statement => {}
            "else" | "ensure" | "elsif" | "when" | "rescue" | "in" => {
                self.end_statement(tokens);
                let has_head = !word.is_any(&["else", "ensure"]);
                tokens.extend([Token::of(DEDENT), word]);
                self.context = Context::Head;
                if !has_head {
                    self.end_statement(tokens);
                }
                return;
            }
            "end" => {
                self.end_statement(tokens);
                let is_block = self.context == Context::Block;
                tokens.push(Token::new(
                    TokenKind::Close,
                    if is_block { "end" } else { DEDENT },
                ));
                return self.leave();
            }
            _ => {}
        }
        tokens.push(word);
    }

    fn open_block(&mut self, text: &str, tokens: &mut Vec<Token>) {
        if self.context == Context::LambdaHead {
            self.leave();
        }
        self.enter(Context::Block);
        tokens.push(Token::new(TokenKind::Open, text));
    }

    /// Reads the name after `def`, and enters the context for the way in which its parameters are written.
    fn method(&mut self, cursor: &mut Cursor) {
        cursor.take_while(|byte| byte == b' ');
        let start = cursor.at;
        if cursor
            .take_while(|byte| is_word_byte(byte) || b".?!".contains(&byte))
            .is_empty()
            || cursor.looking_at("=(")
        {
            cursor.take_while(|byte| b"+-*/%<=>[]&|^~@".contains(&byte));
        }
        cursor.push_from(start, TokenKind::Word);
        cursor.take_while(|byte| byte == b' ');
        match cursor.peek(0) {
            b'=' => {}
            b';' | b'\n' | b'\r' | b'#' => self.enter(Context::Head),
            first => {
                cursor.at += usize::from(first == b'(');
                cursor.tokens.push(Token::of("("));
                self.enter(match first {
                    b'(' => Context::MethodParameters,
                    _ => Context::BareParameters,
                });
            }
        }
    }

    pub(crate) fn operator(&mut self, operator: Token, cursor: &mut Cursor) {
        let is_endless = cursor.rest().trim_ascii_start().starts_with(b"=");
        let tokens = &mut cursor.tokens;
        match &*operator.text {
            "{" => return self.open_block("{", tokens),
            "(" | "[" => self.enter(Context::Brackets),
            "->" => self.enter(Context::LambdaHead),
            "}" => {
                self.end_statement(tokens);
                self.leave();
            }
            ")" if self.context == Context::MethodParameters && !is_endless => {
                self.context = Context::Body;
                return tokens.extend([operator, Token::of(INDENT)]);
            }
            ")" | "]" => {
                tokens.pop_if(|last| last.is(";"));
                self.leave();
            }
            "|" if self.context == Context::Parameters => {
                self.parameters_end = tokens.len() + 1;
                self.leave();
            }
            "|" if tokens.last().is_some_and(|last| last.is_any(&["{", "do"])) => {
                self.enter(Context::Parameters)
            }
            "?" => self.open_ternaries += 1,
            ":" => self.open_ternaries = self.open_ternaries.saturating_sub(1),
            _ => {}
        }
        tokens.push(operator);
    }
}
