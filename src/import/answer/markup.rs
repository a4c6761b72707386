//! Markdown and HTML as one stream of tags and text, since posts mix the two freely.

use std::sync::LazyLock;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

#[derive(Debug, PartialEq)]
pub enum Token {
    Open(Element),
    Close(String),
    Text(String),
    Comment(String),
}

#[derive(Debug, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub class: String,
    pub id: String,
    pub href: String,
}

/// Tokens, each with the line that it starts on.
pub type Tokens = Vec<(usize, Token)>;

struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Lines {
        Lines(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }
}

pub fn html(text: &str) -> Tokens {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?is)<!--(?<comment>.*?)(?:-->|\z)|<!doctype[^<>]*>",
            r"|<script\b.*?(?:</script>|\z)|<style\b.*?(?:</style>|\z)",
            r#"|<(?<close>/)?(?<name>[a-z][a-z0-9-]*)(?<attributes>\s(?:"[^"]*"|'[^']*'|[^<>"'])*)?/?>"#,
        ))
        .unwrap()
    });
    let lines = Lines::of(text);
    let plain = |from: usize, to: usize| {
        let text = htmlize::unescape(&text[from..to]).into_owned();
        (from < to).then(|| (lines.at(from), Token::Text(text)))
    };
    let mut tokens = Tokens::new();
    let mut done = 0;
    for found in MARKUP.captures_iter(text) {
        let whole = found.get_match();
        tokens.extend(plain(done, whole.start()));
        done = whole.end();
        let group = |name| found.name(name).map(|group| group.as_str());
        let token = match (group("comment"), group("name"), group("close")) {
            (Some(comment), ..) => Token::Comment(comment.to_owned()),
            (_, Some(name), Some(_)) => Token::Close(name.to_ascii_lowercase()),
            (_, Some(name), None) => Token::Open(element(name, group("attributes").unwrap_or(""))),
            _ => continue,
        };
        tokens.push((lines.at(whole.start()), token));
    }
    tokens.extend(plain(done, text.len()));
    tokens
}

fn element(name: &str, attributes: &str) -> Element {
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))"#).unwrap());
    let mut element = named(&name.to_ascii_lowercase());
    for found in ATTRIBUTE.captures_iter(attributes) {
        let (_, [key, value]) = found.extract();
        let field = match key.to_ascii_lowercase().as_str() {
            "class" => &mut element.class,
            "id" => &mut element.id,
            "href" => &mut element.href,
            _ => continue,
        };
        *field = htmlize::unescape_attribute(value).into_owned();
    }
    element
}

fn named(name: &str) -> Element {
    Element {
        name: name.to_owned(),
        ..Element::default()
    }
}

pub fn markdown(text: &str) -> Tokens {
    let text = &space_old_headings(text);
    let lines = Lines::of(text);
    // A link whose definition was not copied along is still a link, not text in brackets.
    let unlinked = Some(|_: BrokenLink| Some(("".into(), "".into())));
    let parser =
        Parser::new_with_broken_link_callback(text, Options::ENABLE_STRIKETHROUGH, unlinked);
    let mut tokens = Tokens::new();
    for (event, range) in parser.into_offset_iter() {
        let line = lines.at(range.start);
        let open = |name| Token::Open(named(name));
        let close = |name: &str| Token::Close(name.to_owned());
        let new = match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let raw = html(&text[range]).into_iter();
                tokens.extend(raw.map(|(within, token)| (line + within - 1, token)));
                continue;
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let mut code = named("code");
                if let CodeBlockKind::Fenced(info) = kind {
                    code.class = format!("lang-{}", info.trim().trim_start_matches("lang-"));
                }
                vec![open("pre"), Token::Open(code)]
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

/// Until 2020 the site took `#Ruby` for a heading, and old posts are still written so.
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
