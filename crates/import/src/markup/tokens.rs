//! Turns Markdown or HTML into one stream of tags and text, because posts mix the two freely.

use std::borrow::Cow;
use std::ops::Range;

use html5gum::{DefaultEmitter, Token as Html, Tokenizer};
use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Captures;

/// A piece of a document. Markdown gives the tokens of the HTML that it stands for.
#[derive(Debug, PartialEq)]
pub enum Token {
    /// A start tag.
    Open(Element),
    /// An end tag, by its name.
    Close(String),
    /// Text, with its character references decoded.
    Text(String),
    /// The text between `<!--` and `-->`.
    Comment(String),
}

/// A start tag, with the few attributes that the importer needs.
#[derive(Debug, Default, PartialEq)]
pub struct Element {
    /// The tag's name in lower case.
    pub name: String,
    pub(crate) class: String,
    pub(crate) id: String,
    pub(crate) href: String,
    pub(crate) code_syntax: CodeSyntax,
}

impl Element {
    pub(crate) fn has_class(&self, name: &str) -> bool {
        self.class.split_whitespace().any(|class| class == name)
    }
}

/// How a `pre` element was written in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum CodeSyntax {
    #[default]
    Html,
    Fenced,
    Indented,
}

/// Tokens, each with the line that it starts on.
pub(crate) type Tokens = Vec<(usize, Token)>;

struct LineIndex(Vec<usize>);

impl LineIndex {
    fn of(text: &str) -> LineIndex {
        LineIndex(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }
}

/// Tokenises HTML, and returns each token with its line. Text that a browser would not show is left out.
pub fn html(text: &str) -> Tokens {
    const HIDDEN_TAGS: [&str; 5] = ["script", "style", "noscript", "iframe", "noembed"];
    let text: &str = &keep_control_characters(text);
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (lines, mut tokens) = (LineIndex::of(text), Tokens::new());
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        let is_shown = !matches!(tokens.last(), Some((_, Token::Open(last))) if HIDDEN_TAGS.contains(&&*last.name));
        if let Some(span) = misparsed_code(&token, text) {
            // Only the last `<` can open a tag, as in `i<n;i++)</code>`.
            let raw = &text[span.clone()];
            let (code, rest) = raw.split_at(raw[1..].rfind('<').map_or(raw.len(), |at| at + 1));
            let again = html(&(code.replace('<', "&lt;") + rest)).into_iter();
            tokens.extend(again.map(|(within, token)| (lines.at(span.start) + within - 1, token)));
            continue;
        }
        let (span, token) = match token {
            Html::StartTag(tag) => {
                let get = |key: &[u8]| {
                    let value = tag.attributes.get(key);
                    value.map_or_else(String::new, |value| string(value))
                };
                let element = Element {
                    name: string(&tag.name),
                    class: get(b"class"),
                    id: get(b"id"),
                    href: get(b"href"),
                    code_syntax: CodeSyntax::Html,
                };
                (tag.span, Token::Open(element))
            }
            Html::EndTag(tag) => (tag.span, Token::Close(string(&tag.name))),
            Html::String(text) if is_shown => (text.span, Token::Text(string(&text))),
            Html::Comment(text) => (text.span, Token::Comment(string(&text))),
            _ => continue,
        };
        tokens.push((lines.at(span.start), token));
    }
    tokens
}

/// A browser reads `&#138;` as Windows-1252, but TIO and ATO write it for U+008A.
fn keep_control_characters(text: &str) -> Cow<'_, str> {
    let reference = regex!("&#(12[89]|1[345][0-9]);");
    reference.replace_all(text, |found: &Captures| {
        String::from_iter(found[1].parse::<u8>().map(char::from))
    })
}

/// Returns the span of a token that is really code with an unescaped `<`. A browser would drop that code.
fn misparsed_code(token: &Html<usize>, text: &str) -> Option<Range<usize>> {
    let is_odd = |&byte: &u8| !byte.is_ascii_alphanumeric() && byte != b'-';
    let span = match token {
        Html::StartTag(tag)
            if tag.name.iter().any(is_odd)
                || tag.attributes.keys().any(|key| key.contains(&b'<')) =>
        {
            tag.span
        }
        Html::ProcessingInstruction(code) => code.span,
        Html::Comment(code) if text.get(code.span.start..)?.starts_with("<?") => code.span,
        _ => return None,
    };
    let span = span.start..span.end;
    text.get(span.clone())?.starts_with('<').then_some(span)
}

fn named(name: &str) -> Element {
    Element {
        name: name.to_owned(),
        ..Element::default()
    }
}

pub(crate) fn markdown(text: &str) -> Tokens {
    let text = &space_old_headings(text);
    let lines = LineIndex::of(text);
    // A reference link whose definition was not copied is still a link, and not text in brackets.
    let unlinked = Some(|_: BrokenLink| Some(("".into(), "".into())));
    let parser =
        Parser::new_with_broken_link_callback(text, Options::ENABLE_STRIKETHROUGH, unlinked);
    let mut tokens = Tokens::new();
    for (event, range) in parser.into_offset_iter() {
        let line = match event {
            Event::End(TagEnd::CodeBlock) => lines.at(range.end - 1),
            _ => lines.at(range.start),
        };
        let open = |name| Token::Open(named(name));
        let close = |name: &str| Token::Close(name.to_owned());
        let new = match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let raw = html(&text[range]).into_iter();
                tokens.extend(raw.map(|(within, token)| (line + within - 1, token)));
                continue;
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let mut pre = named("pre");
                let mut code = named("code");
                pre.code_syntax = CodeSyntax::Indented;
                if let CodeBlockKind::Fenced(info) = kind {
                    pre.code_syntax = CodeSyntax::Fenced;
                    code.class = format!("lang-{}", info.trim().trim_start_matches("lang-"));
                }
                vec![Token::Open(pre), Token::Open(code)]
            }
            Event::Start(Tag::Link { dest_url, .. }) => vec![Token::Open(Element {
                href: dest_url.into_string(),
                ..named("a")
            })],
            Event::Start(tag) => vec![open(html_name(tag.to_end()))],
            Event::End(tag) => vec![close(html_name(tag))],
            Event::Text(text) => vec![Token::Text(text.into_string())],
            Event::Code(code) => vec![open("code"), Token::Text(code.into_string()), close("code")],
            Event::SoftBreak | Event::HardBreak => vec![open("br")],
            Event::Rule => vec![open("hr")],
            _ => continue,
        };
        tokens.extend(new.into_iter().map(|token| (line, token)));
    }
    tokens
}

fn html_name(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(level) => ["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1],
        TagEnd::CodeBlock => "pre",
        TagEnd::Strong => "b",
        TagEnd::Strikethrough => "s",
        TagEnd::Emphasis | TagEnd::Link | TagEnd::Image => "span",
        _ => "p",
    }
}

/// Inserts a space after the `#` of a heading such as `#Ruby`. Stack Exchange accepted that form until 2020.
fn space_old_headings(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    let mut done = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let hashes = text[range.clone()].bytes().take_while(|&byte| byte == b'#');
        if event == Event::Start(Tag::Paragraph)
            && let count @ 1..=6 = hashes.count()
        {
            spaced.push_str(&text[done..range.start + count]);
            spaced.push(' ');
            done = range.start + count;
        }
    }
    spaced + &text[done..]
}
