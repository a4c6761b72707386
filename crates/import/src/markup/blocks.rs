//! Groups tokens into lines of text and blocks of code. Text that is struck out is dropped.

use super::{CodeSyntax, Element, Token};

/// `CODE_START` and `CODE_END` delimit inline code in a block's text. They are removed from the post's own text.
pub(crate) const CODE_START: char = '\u{2}';
pub(crate) const CODE_END: char = '\u{3}';

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Style {
    Heading(u8),
    /// A line that starts in bold.
    Bold,
    #[default]
    Plain,
    Code,
    Comment,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub line: usize,
    pub style: Style,
    pub text: String,
    pub links: Vec<String>,
    /// The language that a code block is highlighted as.
    pub hint: Option<String>,
    pub code_syntax: CodeSyntax,
    /// The line that closes a code block, unless the block is never closed.
    pub end_line: Option<usize>,
}

#[derive(Default)]
struct BlockBuilder {
    blocks: Vec<Block>,
    current: Block,
    bold: bool,
    strike_depth: usize,
    superscript_depth: usize,
    next_hint: Option<String>,
    every_hint: Option<String>,
}

pub(crate) fn read(tokens: &[(usize, Token)]) -> Vec<Block> {
    let mut builder = BlockBuilder::default();
    let mut after_pre = false;
    for (line, token) in tokens {
        if builder.current.text.is_empty() && builder.current.style != Style::Code {
            builder.current.line = *line;
        }
        match token {
            Token::Open(element) => builder.open(element, *line),
            Token::Close(name) => builder.close(name, *line),
            // Browsers drop a newline that comes straight after `<pre>`.
            Token::Text(text) if after_pre => builder.text(text.strip_prefix('\n').unwrap_or(text)),
            Token::Text(text) => builder.text(text),
            Token::Comment(text) => builder.comment(text.trim(), *line),
        }
        after_pre = matches!(token, Token::Open(element) if element.name == "pre");
    }
    builder.finish_block();
    builder.blocks
}

fn heading_level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok()
}

fn ends_a_line(name: &str) -> bool {
    let names = ["p", "div", "li", "br", "hr", "tr", "blockquote", "title"];
    names.contains(&name) || heading_level(name).is_some()
}

fn hint(class: &str) -> Option<String> {
    class
        .split_whitespace()
        .find_map(|word| {
            word.strip_prefix("lang-")
                .or(word.strip_prefix("language-"))
        })
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
}

impl BlockBuilder {
    fn open(&mut self, element: &Element, line: usize) {
        let name = element.name.as_str();
        if self.current.style == Style::Code {
            match name {
                "br" => self.current.text.push('\n'),
                "code" => self.current.hint = hint(&element.class).or(self.current.hint.take()),
                _ => {}
            }
            return;
        }
        let is_struck = self.strike_depth > 0;
        if name == "pre" || ends_a_line(name) {
            self.finish_block();
            self.current.line = line;
        }
        match name {
            "pre" => {
                self.current.style = Style::Code;
                self.current.code_syntax = element.code_syntax;
                self.strike_depth = usize::from(is_struck);
                let commented = self.next_hint.take().or(self.every_hint.clone());
                self.current.hint = hint(&element.class).or(commented);
            }
            "b" | "strong" => self.bold = true,
            "s" | "strike" | "del" => self.strike_depth += 1,
            "sup" => self.superscript_depth += 1,
            "code" if self.is_visible() => self.current.text.push(CODE_START),
            "a" if self.strike_depth == 0 => self.current.links.push(element.href.clone()),
            _ => {
                if let Some(level) = heading_level(name) {
                    self.current.style = Style::Heading(level);
                }
            }
        }
    }

    fn close(&mut self, name: &str, line: usize) {
        match name {
            "pre" => {
                self.current.end_line = Some(line);
                self.finish_block();
            }
            _ if self.current.style == Style::Code => {}
            "b" | "strong" => self.bold = false,
            "s" | "strike" | "del" => {
                self.strike_depth = self.strike_depth.saturating_sub(1);
                self.text(" ");
            }
            "sup" => self.superscript_depth = self.superscript_depth.saturating_sub(1),
            "code" if self.is_visible() => self.current.text.push(CODE_END),
            _ if ends_a_line(name) => self.finish_block(),
            _ => {}
        }
    }

    /// Superscript is skipped too, because it is a footnote mark or an old score and never a part of the claim.
    fn is_visible(&self) -> bool {
        self.strike_depth == 0 && self.superscript_depth == 0
    }

    fn text(&mut self, text: &str) {
        if self.current.style == Style::Code {
            self.current.text.push_str(text);
        } else if self.is_visible() {
            let text = if self.current.text.is_empty() {
                text.trim_start()
            } else {
                text
            };
            let opens = self.current.text.is_empty() && !text.is_empty();
            if opens && self.bold && self.current.style == Style::Plain {
                self.current.style = Style::Bold;
            }
            self.current.text += &text.replace([CODE_START, CODE_END], "");
        }
    }

    fn comment(&mut self, text: &str, line: usize) {
        match text.split_once(':') {
            Some(("language", name)) => self.next_hint = hint(name),
            Some(("language-all", name)) => self.every_hint = hint(name),
            _ => self.blocks.push(Block {
                line,
                style: Style::Comment,
                text: text.to_owned(),
                ..Block::default()
            }),
        }
    }

    fn finish_block(&mut self) {
        let mut block = std::mem::take(&mut self.current);
        let is_struck_code = block.style == Style::Code && self.strike_depth > 0;
        (self.bold, self.strike_depth, self.superscript_depth) = (false, 0, 0);
        if is_struck_code {
            return;
        }
        if block.style != Style::Code {
            block.text.truncate(block.text.trim_end().len());
        } else if block.text.ends_with('\n') {
            // The final newline ends the block's last line, and is not a part of the program.
            block.text.pop();
        }
        if block.style == Style::Code || !block.text.is_empty() || !block.links.is_empty() {
            self.blocks.push(block);
        }
    }
}
