//! A challenge as plain text, Markdown, HTML or the API's JSON, turned into lines of prose and of code.

use anyhow::{Context, Result};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::Value;

use super::line::{Line, is_sentence, pattern};
use crate::answer::markup::{self, Token, Tokens};
use crate::answer::page::{self, Format};

#[derive(Default)]
pub(crate) struct Question {
    /// The post in Markdown.
    pub statement: String,
    pub lines: Vec<Line>,
    pub title: Option<String>,
    /// The site's number for it, by which its answers find their task.
    pub id: Option<u64>,
    /// The site's tags, where they are not in the text.
    tags: String,
}

impl Question {
    pub(crate) fn read(text: &str, format: Option<Format>) -> Result<Question> {
        Ok(match format {
            None => Question::of(text, loose(text)),
            Some(Format::Markdown) => Question::of(text, markdown(text)),
            Some(Format::Html) => Question {
                id: id_in(text),
                ..html(text)
            },
            Some(Format::Json) => api(text)?,
        })
    }

    fn of(statement: &str, lines: Vec<Line>) -> Question {
        let first = lines.iter().find(|line| !line.is_blank());
        let heading = first.filter(|line| line.text.starts_with("# ") && !line.is_code);
        Question {
            title: heading.map(|line| line.text[2..].trim().to_owned()),
            statement: statement.to_owned(),
            lines,
            ..Question::default()
        }
    }

    /// What it says outside its code, in small letters.
    pub(crate) fn prose(&self) -> String {
        let prose = self.lines.iter().filter(|line| !line.is_code);
        let texts: Vec<&str> = prose.map(|line| line.text.as_str()).collect();
        (texts.join("\n") + &self.tags)
            .to_lowercase()
            .replace(['*', '`', '$', '\\'], "")
    }

    pub(crate) fn code_blocks(&self) -> impl Iterator<Item = (&[Line], &[Line])> {
        let runs: Vec<&[Line]> = self.lines.chunk_by(|a, b| a.is_code == b.is_code).collect();
        let blocks = (0..runs.len()).filter(|&at| runs[at][0].is_code);
        let with_prose =
            blocks.map(|at| (at.checked_sub(1).map_or(&[][..], |at| runs[at]), runs[at]));
        with_prose.collect::<Vec<_>>().into_iter()
    }
}

/// The question that a saved page, or a reply from the API, is about.
pub(crate) fn id_in(text: &str) -> Option<u64> {
    let id = pattern!(r#"(?:"question_id"\s*:\s*|data-questionid=")([0-9]+)"#);
    let mut ids = id
        .captures_iter(text)
        .filter_map(|found| found[1].parse().ok());
    let first = ids.next()?;
    ids.all(|id| id == first).then_some(first)
}

fn loose(text: &str) -> Vec<Line> {
    if text.lines().any(|line| line.starts_with("```")) {
        return markdown(text);
    }
    prose(text)
}

fn prose(text: &str) -> Vec<Line> {
    let line = |(number, text): (usize, &str)| Line {
        number,
        text: text.replace('\u{a0}', " "),
        ..Line::default()
    };
    (1..).zip(text.lines()).map(line).collect()
}

fn markdown(text: &str) -> Vec<Line> {
    let mut lines = prose(text);
    let newlines: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let index = |offset| newlines.partition_point(|&newline| newline < offset);
    // Text copied from a rendered page has no marks, and what is indented in it is a picture's own margin.
    let is_marked =
        pattern!(r"(?m)^(?:#+ ?[A-Za-z]|~~~|===)|`|\*\*[A-Za-z]|\]\(|\[tag:").is_match(text);
    let is_surely_marked =
        pattern!(r"(?m)^(?:```|#+ ?[A-Z][a-z]{3})|\]\(http|\[tag:").is_match(text);
    let mut code: Option<(Option<usize>, String)> = None;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, &mut code) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                let (first, last) = (index(range.start), index(range.end - 1));
                let runs_on = lines.get(last + 1).is_some_and(|line| !line.is_blank());
                let is_list = || is_list_of_rules(&lines[first..=last]);
                if kind == CodeBlockKind::Indented
                    && ((!is_marked && runs_on) || (!is_surely_marked && is_list()))
                {
                    return prose(text);
                }
                lines
                    .iter_mut()
                    .take(last + 1)
                    .skip(first)
                    .for_each(Line::spend);
                code = Some((None, String::new()));
            }
            (Event::Text(text), Some((first, all))) => {
                first.get_or_insert(index(range.start));
                all.push_str(&text);
            }
            (Event::End(TagEnd::CodeBlock), _) => {
                if let Some((Some(first), all)) = code.take() {
                    set_code(&mut lines[first..], &all);
                }
            }
            (Event::Start(Tag::HtmlBlock), _) => {
                let first = index(range.start);
                let converted = Converted::of(&markup::html(&text[range.clone()]));
                let last = index(range.end - 1);
                if text[range].trim_start().starts_with("<pre") {
                    lines
                        .iter_mut()
                        .take(last + 1)
                        .skip(first)
                        .for_each(Line::spend);
                    let inside = converted.text.lines().filter(|line| *line != FENCE);
                    let inside = inside.collect::<Vec<_>>().join("\n");
                    set_code(&mut lines[first..=last], inside.trim_matches('\n'));
                }
            }
            _ => {}
        }
    }
    if is_surely_marked {
        unmark(&mut lines);
    }
    lines
}

/// A browser indents the items of a list when it copies them.
fn is_list_of_rules(block: &[Line]) -> bool {
    let words = pattern!(
        r"(?i)\b(?:you|your|may|must|should|will|the (?:in|out)put|loopholes|code.golf|shortest)\b"
    );
    let is_rule = |line: &&Line| is_sentence(&line.text) && words.is_match(&line.text);
    let filled = block.iter().filter(|line| !line.is_blank());
    filled.clone().filter(is_rule).count() * 2 >= filled.count()
}

/// Takes out runnable snippets, and leaves of quotes, tags and MathJax what a reader sees.
fn unmark(lines: &mut [Line]) {
    let changes = [
        (
            pattern!(r"^ ?>!? ?|</?(?:br|p|sub|kbd|hr) ?/?>\s*$|^<!--.*-->$|\\\$|\$\$"),
            "",
        ),
        (pattern!(r"^<h[1-6]>(.*)</h[1-6]>"), "## $1"),
        (pattern!(r"</?(?:b|strong)>"), "**"),
        (pattern!(r"</?code>"), "`"),
        (
            pattern!(r"\\(?:to|mapsto|[Rr]ightarrow)\b|&r[aA]rr;|[-=]&gt;"),
            "→",
        ),
    ];
    let mut in_snippet = false;
    for line in lines {
        in_snippet |= line.text.starts_with("<!-- begin snippet");
        if in_snippet {
            in_snippet = !line.text.starts_with("<!-- end snippet");
            line.spend();
            line.is_code = false;
        } else if !line.is_code && !line.text.starts_with(">>") {
            for (mark, shown) in changes {
                line.text = mark.replace_all(&line.text, shown).into_owned();
            }
        }
    }
}

fn set_code(lines: &mut [Line], code: &str) {
    for (line, text) in lines.iter_mut().zip(code.lines()) {
        (line.text, line.is_code) = (text.replace('\u{a0}', " "), true);
    }
}

const FENCE: &str = "`````";

/// HTML as Markdown, with the line of the HTML that each of its lines came from.
#[derive(Default)]
struct Converted {
    text: String,
    origins: Vec<usize>,
}

impl Converted {
    fn of(tokens: &[(usize, Token)]) -> Converted {
        let (mut converted, mut in_code) = (Converted::default(), false);
        for (line, token) in tokens {
            let is_fresh = converted.text.is_empty() || converted.text.ends_with('\n');
            let piece = match token {
                Token::Text(text) if in_code => text.clone(),
                Token::Text(text) if is_fresh => text.trim_start().to_owned(),
                Token::Text(text) if text.trim().is_empty() => " ".to_owned(),
                Token::Text(text) => text.clone(),
                Token::Open(element) if element.name == "pre" => {
                    in_code = true;
                    format!("\n{FENCE}\n")
                }
                Token::Close(name) if name == "pre" => {
                    in_code = false;
                    format!("{}{FENCE}\n\n", if is_fresh { "" } else { "\n" })
                }
                Token::Open(element) if !in_code || element.name == "br" => {
                    opening(&element.name).to_owned()
                }
                Token::Close(name) if !in_code => closing(name).to_owned(),
                _ => continue,
            };
            let step = usize::from(matches!(token, Token::Text(_)));
            let ended = 0..piece.matches('\n').count();
            converted
                .origins
                .extend(ended.map(|within| line + within * step));
            converted.text += &piece;
        }
        converted
    }
}

fn opening(tag: &str) -> &'static str {
    match tag {
        "h1" => "\n# ",
        "h2" | "h3" | "h4" | "h5" | "h6" => "\n## ",
        "li" => "- ",
        "br" | "table" => "\n",
        "tr" => "|",
        "code" => "`",
        "b" | "strong" => "**",
        "sup" => "^",
        _ => "",
    }
}

fn closing(tag: &str) -> &'static str {
    match tag {
        "p" | "div" | "ul" | "ol" | "table" | "title" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            "\n\n"
        }
        "li" | "tr" => "\n",
        "td" | "th" => " | ",
        "code" | "b" | "strong" => opening(tag),
        _ => "",
    }
}

fn html(text: &str) -> Question {
    let tokens = markup::html(text);
    let converted = Converted::of(body(&tokens));
    let mut question = Question::of(&converted.text, markdown(&converted.text));
    for (line, origin) in question.lines.iter_mut().zip(converted.origins) {
        line.number = origin;
    }
    let tags = pattern!(r#"/tagged/([a-z-]+)"[^>]*post-tag"#).captures_iter(text);
    let tags = tags.take(5).map(|tag| format!(" [tag:{}]", &tag[1]));
    question.tags = tags.collect();
    question
}

/// A saved page's first post, which is its question; or all of any other HTML.
fn body(tokens: &Tokens) -> &[(usize, Token)] {
    let start = tokens.iter().position(|(_, token)| {
        matches!(token, Token::Open(element) if pattern!("js-post-body|post-text").is_match(&element.class))
    });
    start.map_or(tokens, |start| {
        &tokens[start..page::end_of_div(tokens, start)]
    })
}

fn api(text: &str) -> Result<Question> {
    let reply: Value = serde_json::from_str(text).context("not valid JSON")?;
    let items = reply.get("items").unwrap_or(&reply);
    let items = items
        .as_array()
        .map_or(std::slice::from_ref(items), Vec::as_slice);
    let questions: Vec<_> = items
        .iter()
        .filter(|item| item.get("answer_id").is_none())
        .collect();
    let [item] = questions[..] else {
        anyhow::bail!(
            "it holds {} questions; ask the API for one",
            questions.len()
        );
    };
    let field = |key: &str| Some(item[key].as_str()?.replace("\r\n", "\n"));
    let written = field("body_markdown").map(page::unescape_if_escaped);
    let question = written.map(|text| Question::of(&text, markdown(&text)));
    let question = question.or_else(|| Some(html(&field("body")?)));
    let tags = item["tags"].as_array().into_iter().flatten();
    Ok(Question {
        title: field("title").map(page::unescape_if_escaped),
        id: item["question_id"].as_u64(),
        tags: tags
            .filter_map(Value::as_str)
            .map(|tag| format!(" [tag:{tag}]"))
            .collect(),
        ..question.context(
            "the question has no `body` or `body_markdown`; ask the API with `filter=withbody`",
        )?
    })
}
