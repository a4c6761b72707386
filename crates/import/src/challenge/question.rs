//! Turns a challenge in plain text, Markdown, HTML or the API's JSON into lines of prose and of code.

use anyhow::{Context, Result};

use regex::Regex;
use serde_json::Value;

use super::line::{Line, is_sentence, trim};
use crate::markup::blocks::{self, Style};
use crate::markup::stack_exchange::{api_body, end_of_div, is_post_body, unescape_if_escaped};
use crate::markup::to_markdown::ConvertedHtml;
use crate::markup::{self, CodeSyntax, PostFormat, Token, Tokens};
use crate::plan::name_from;

#[derive(Default)]
pub(crate) struct Question {
    /// The post in Markdown.
    pub statement: String,
    pub lines: Vec<Line>,
    /// Whether the text is more than a bare list of cases.
    pub is_post: bool,
    pub title: Option<String>,
    /// The site's id for the question, which later matches answers to the task.
    pub id: Option<u64>,
    /// The site's tags, where they are not in the text.
    tags: String,
}

impl Question {
    pub(crate) fn read(text: &str, format: Option<PostFormat>) -> Result<Question> {
        // Text that was copied from the source of a page still has its arrows escaped.
        let unescaped = (regex!("[-=]&gt;").is_match(text)
            && matches!(format, None | Some(PostFormat::Markdown)))
        .then(|| unescape_if_escaped(text.to_owned()));
        let text = unescaped.as_deref().unwrap_or(text);
        Ok(match format {
            None => Question {
                is_post: text.lines().any(|line| {
                    is_sentence(line) && !line.contains('>')
                        || line.starts_with("```")
                        || regex!(r"(?i)^\W*(?:test ?cases|examples?)\W*$").is_match(line)
                }),
                ..Question::of(text, plain_text(text))
            },
            Some(PostFormat::Markdown) => Question::of(text, markdown(text)),
            Some(PostFormat::Html) => Question {
                id: id_in(text),
                ..html(text)
            },
            Some(PostFormat::Json) => api(text)?,
        })
    }

    fn of(statement: &str, lines: Vec<Line>) -> Question {
        let first = lines.iter().find(|line| !line.is_blank());
        let heading = first.filter(|line| line.text.starts_with("# ") && line.block.is_none());
        Question {
            title: heading.map(|line| line.text[2..].trim().to_owned()),
            statement: statement.to_owned(),
            is_post: true,
            lines,
            ..Question::default()
        }
    }

    /// A name for the task, for when there is no file to name it after.
    pub(crate) fn task_name(&self) -> String {
        let name = self
            .title
            .as_deref()
            .map(|title| name_from(&title.to_lowercase()));
        name.filter(|it| !it.is_empty())
            .unwrap_or_else(|| "challenge".into())
    }

    /// The text outside code blocks, in lower case and without formatting marks.
    pub(crate) fn prose(&self) -> String {
        let prose = self.lines.iter().filter(|line| line.block.is_none());
        let texts: Vec<&str> = prose.map(|line| line.text.as_str()).collect();
        (texts.join("\n") + &self.tags)
            .to_lowercase()
            .replace(['*', '`', '$', '\\'], "")
    }

    /// Returns the first line of prose that matches `pattern`, which is in lower case.
    pub(crate) fn line_that_says(&self, pattern: &Regex) -> Option<&Line> {
        let says = |line: &&Line| {
            line.block.is_none()
                && pattern.is_match(&line.text.to_lowercase().replace(['*', '`'], ""))
        };
        self.lines.iter().find(says)
    }

    /// Returns the lines of each code block. If there is none, each run of lines between sentences is a block.
    pub(crate) fn blocks(&self) -> Vec<&[Line]> {
        let has_code = self.lines.iter().any(|line| line.block.is_some());
        let key = |line: &Line| match has_code {
            true => line.block,
            false => {
                (!is_sentence(&line.text) && !line.text.trim_end().ends_with(':')).then_some(0)
            }
        };
        let runs = self.lines.chunk_by(|a, b| key(a) == key(b));
        let blocks = runs.filter(|run| key(&run[0]).is_some()).map(trim);
        blocks.filter(|block| has_code || block.len() > 1).collect()
    }
}

/// Returns the id of the question that a saved page or an API reply is about, if there is exactly one.
pub(crate) fn id_in(text: &str) -> Option<u64> {
    let id = regex!(r#"(?:"question_id"\s*:\s*|data-questionid=")([0-9]+)"#);
    let mut ids = id
        .captures_iter(text)
        .filter_map(|found| found[1].parse().ok());
    let first = ids.next()?;
    ids.all(|id| id == first).then_some(first)
}

fn plain_text(text: &str) -> Vec<Line> {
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

/// Returns the source lines of the post, with each line of a code block replaced by its code.
fn markdown(text: &str) -> Vec<Line> {
    let mut lines = prose(text);

    // Text copied from a rendered page has no Markdown syntax, so its indentation does not mark code.
    let is_marked =
        regex!(r"(?m)^(?:#+ ?[A-Za-z]|~~~|===)|`|\*\*[A-Za-z]|\]\(|\[tag:").is_match(text);
    let is_surely_marked = regex!(r"(?m)^(?:```|#+ ?[A-Z][a-z]{3})|\]\(http|\[tag:").is_match(text);
    let blocks = blocks::read(&markup::markdown(text));
    for (number, block) in (1..).zip(blocks.iter().filter(|block| block.style == Style::Code)) {
        let end = block.end_line.unwrap_or(usize::MAX).min(lines.len());
        let is_followed_by_text = lines.get(end).is_some_and(|line| !line.is_blank());
        let Some(source @ [_, ..]) = lines.get_mut(block.line - 1..end) else {
            continue;
        };
        let is_prose = || {
            (!is_marked && is_followed_by_text) || (!is_surely_marked && is_list_of_rules(source))
        };
        let (fence_lines, code) = match block.code_syntax {
            CodeSyntax::Indented if is_prose() => return prose(text),
            CodeSyntax::Indented => (0, block.text.as_str()),
            CodeSyntax::Fenced => (1, block.text.as_str()),
            CodeSyntax::Html if regex!(r"^\W*<pre").is_match(&source[0].text) => {
                (0, block.text.trim_matches('\n'))
            }
            // A `<pre>` that follows other text on its line stays a part of the prose.
            CodeSyntax::Html => continue,
        };
        source.iter_mut().for_each(|line| line.text.clear());
        for (line, text) in source[fence_lines..].iter_mut().zip(code.split('\n')) {
            line.text = text.replace('\u{a0}', " ");
            line.block = Some(number);
        }
    }
    if is_surely_marked {
        strip_markup(&mut lines);
    }
    lines
}

/// Whether an indented block is really a list of rules. A browser indents list items when it copies them.
fn is_list_of_rules(block: &[Line]) -> bool {
    let words = regex!(
        r"(?i)\b(?:you|your|may|must|should|will|the (?:in|out)put|loopholes|code.golf|shortest)\b"
    );
    let is_rule = |line: &&Line| is_sentence(&line.text) && words.is_match(&line.text);
    let filled = block.iter().filter(|line| !line.is_blank());
    filled.clone().filter(is_rule).count() * 2 >= filled.count()
}

/// Removes runnable snippets, and reduces block quotes, HTML tags and MathJax to the text that they display.
fn strip_markup(lines: &mut [Line]) {
    let changes = [
        (
            regex!(r"^ ?>!? ?|</?(?:br|p|sub|kbd|hr) ?/?>\s*$|^<!--.*-->$|\\\$|\$\$"),
            "",
        ),
        (regex!(r"^<h[1-6]>(.*)</h[1-6]>"), "## $1"),
        (regex!(r"</?(?:b|strong)>"), "**"),
        (regex!(r"</?code>"), "`"),
        (
            regex!(r"\\(?:to|mapsto|[Rr]ightarrow)\b|&r[aA]rr;|[-=]&gt;"),
            "→",
        ),
    ];
    let mut in_snippet = false;
    for line in lines {
        in_snippet |= line.text.starts_with("<!-- begin snippet");
        if in_snippet {
            in_snippet = !line.text.starts_with("<!-- end snippet");
            line.text.clear();
            line.block = None;
        } else if line.block.is_none() && !line.text.starts_with(">>") {
            for (mark, shown) in changes {
                line.text = mark.replace_all(&line.text, shown).into_owned();
            }
        }
    }
}

fn html(text: &str) -> Question {
    let tokens = markup::html(text);
    let converted = ConvertedHtml::of(body(&tokens));
    let mut question = Question::of(&converted.text, markdown(&converted.text));
    for (line, origin) in question.lines.iter_mut().zip(converted.origins) {
        line.number = origin;
    }
    let tags = regex!(r#"/tagged/([a-z-]+)"[^>]*post-tag"#).captures_iter(text);
    let tags = tags.take(5).map(|tag| format!(" [tag:{}]", &tag[1]));
    question.tags = tags.collect();
    question
}

/// Returns the first post of a saved page, which is the question. Any other HTML is returned whole.
fn body(tokens: &Tokens) -> &[(usize, Token)] {
    let start = tokens
        .iter()
        .position(|(_, token)| matches!(token, Token::Open(element) if is_post_body(element)));
    start.map_or(tokens, |start| &tokens[start..end_of_div(tokens, start)])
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
    let (body, format) = api_body(item).context(
        "the question has no `body` or `body_markdown`; ask the API with `filter=withbody`",
    )?;
    let tags = item["tags"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    Ok(Question {
        title: item["title"]
            .as_str()
            .map(|title| unescape_if_escaped(title.to_owned())),
        id: item["question_id"].as_u64(),
        tags: tags.map(|tag| format!(" [tag:{tag}]")).collect(),
        ..Question::read(&body, Some(format))?
    })
}
