//! The posts in a file: one, or all those of a saved page or of a reply from the site's API.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde_json::Value;

use super::markup::{self, Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Markdown,
    Html,
    Json,
}

impl Format {
    /// The format that a file's extension announces, if it is that of a post.
    pub fn of(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(Format::Markdown),
            "html" | "htm" => Some(Format::Html),
            "json" => Some(Format::Json),
            _ => None,
        }
    }
}

/// A reply of the API that holds no answers, for a reason that it gives.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ApiFault(String);

#[derive(Default)]
pub(crate) struct Post {
    /// Set where the file itself says that this is one answer.
    pub id: Option<String>,
    pub tokens: Tokens,
    pub note: Option<&'static str>,
}

pub(crate) fn posts(text: &str, format: Format) -> Result<Vec<Post>> {
    Ok(match format {
        Format::Markdown => vec![Post {
            tokens: markup::markdown(text),
            ..Post::default()
        }],
        Format::Html => saved_page(markup::html(text)),
        Format::Json => api_reply(&serde_json::from_str(text).context("not valid JSON")?)?,
    })
}

fn api_reply(reply: &Value) -> Result<Vec<Post>> {
    if let Some(id) = reply.get("error_id") {
        let text = |key| reply[key].as_str().unwrap_or_default();
        bail!(ApiFault(format!(
            "the API replied with error {id} ({}): {}",
            text("error_name"),
            text("error_message")
        )));
    }
    if reply["items"].as_array().is_some_and(Vec::is_empty) {
        bail!(ApiFault("the API's reply lists no answers".into()));
    }
    let mut posts = Vec::new();
    api_posts(reply, &mut posts);
    ensure!(
        posts.iter().any(|post| !post.tokens.is_empty()),
        "no answer with a `body` or `body_markdown`; ask the API with `filter=withbody`"
    );
    if let (Some(true), Some(last)) = (reply["has_more"].as_bool(), posts.last_mut()) {
        last.note = Some("the reply has `has_more`: more answers are on the API's next `page`");
    }
    Ok(posts)
}

/// The bodies of a page's answers, without its question, comments and menus.
/// HTML that is not laid out as the site does it is one post.
fn saved_page(tokens: Tokens) -> Vec<Post> {
    let mut bodies = Vec::new();
    let mut answer = None;
    for (index, (_, token)) in tokens.iter().enumerate() {
        let Token::Open(element) = token else {
            continue;
        };
        let has_class = |name| element.class.split_whitespace().any(|class| class == name);
        if has_class("answer") {
            let id = element.id.strip_prefix("answer-").map(str::to_owned);
            answer = Some(id.unwrap_or_else(|| (bodies.len() + 1).to_string()));
        } else if (has_class("js-post-body") || has_class("post-text"))
            && let Some(id) = answer.take()
        {
            bodies.push((id, index..end_of_div(&tokens, index)));
        }
    }
    if bodies.is_empty() {
        return vec![Post {
            tokens,
            ..Post::default()
        }];
    }
    let mut tokens = tokens;
    let mut posts = Vec::new();
    for (id, range) in bodies.into_iter().rev() {
        tokens.truncate(range.end);
        posts.push(Post {
            id: Some(id),
            tokens: tokens.split_off(range.start),
            note: None,
        });
    }
    posts.reverse();
    posts
}

/// Where the `div` that opens at `start` closes, or else where the next answer begins.
pub(crate) fn end_of_div(tokens: &Tokens, start: usize) -> usize {
    let mut depth = 0_usize;
    let length = tokens[start + 1..]
        .iter()
        .position(|(_, token)| match token {
            Token::Open(element) => {
                depth += usize::from(element.name == "div");
                element
                    .class
                    .split_whitespace()
                    .any(|class| class == "answer")
            }
            Token::Close(name) if name == "div" => {
                depth.checked_sub(1).map(|less| depth = less).is_none()
            }
            _ => false,
        });
    length.map_or(tokens.len(), |length| start + 1 + length)
}

fn api_posts(value: &Value, posts: &mut Vec<Post>) {
    if let Some(list) = value.as_array() {
        return list.iter().for_each(|item| api_posts(item, posts));
    }
    if let Some(list) = value.get("items").or(value.get("answers")) {
        return api_posts(list, posts);
    }
    // The API ends its lines with CRLF, and the site counts each as one byte.
    let body = |key: &str| Some(value[key].as_str()?.replace("\r\n", "\n"));
    // The Markdown comes first because it still has its tabs.
    let tokens = match (body("body_markdown"), body("body")) {
        (Some(markdown), _) => markup::markdown(&unescape_if_escaped(markdown)),
        (None, Some(html)) => markup::html(&html),
        (None, None) if value.get("answer_id").is_some() => Tokens::new(),
        (None, None) => return,
    };
    let id = value["answer_id"]
        .as_u64()
        .unwrap_or(posts.len() as u64 + 1);
    posts.push(Post {
        id: Some(id.to_string()),
        tokens,
        note: None,
    });
}

/// The API escapes Markdown as if it were HTML, unless it is asked with an "unsafe" filter.
pub(crate) fn unescape_if_escaped(markdown: String) -> String {
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"&#?\w+;").unwrap());
    if ENTITY.replace_all(&markdown, "").contains(['<', '&']) {
        return markdown;
    }
    let text = |(_, token)| match token {
        Token::Text(text) => Some(text),
        _ => None,
    };
    markup::html(&markdown)
        .into_iter()
        .filter_map(text)
        .collect()
}
