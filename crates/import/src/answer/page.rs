//! Finds the posts in a file, which may be one post, a saved page or a reply from the Stack Exchange API.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::markup::stack_exchange::{api_body, end_of_div, is_post_body};
use crate::markup::{self, PostFormat, Token, Tokens};

/// The error for an API reply that reports a failure or lists no answers.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ApiError(String);

#[derive(Default)]
pub(crate) struct RawPost {
    /// The answer's id, if the file marks this post as exactly one answer.
    pub id: Option<String>,
    pub tokens: Tokens,
    pub note: Option<&'static str>,
}

pub(crate) fn posts(text: &str, format: PostFormat) -> Result<Vec<RawPost>> {
    Ok(match format {
        PostFormat::Markdown => whole_file(markup::markdown(text)),
        PostFormat::Html => saved_page(markup::html(text)),
        PostFormat::Json => api_reply(&serde_json::from_str(text).context("not valid JSON")?)?,
    })
}

fn whole_file(tokens: Tokens) -> Vec<RawPost> {
    vec![RawPost {
        tokens,
        ..RawPost::default()
    }]
}

fn api_reply(reply: &Value) -> Result<Vec<RawPost>> {
    if let Some(id) = reply.get("error_id") {
        let text = |key| reply[key].as_str().unwrap_or_default();
        bail!(ApiError(format!(
            "the API replied with error {id} ({}): {}",
            text("error_name"),
            text("error_message")
        )));
    }
    if reply["items"].as_array().is_some_and(Vec::is_empty) {
        bail!(ApiError("the API's reply lists no answers".into()));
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

/// Returns the bodies of a page's answers, without its question, comments and menus. HTML that does not have the
/// site's layout is treated as one post.
fn saved_page(mut tokens: Tokens) -> Vec<RawPost> {
    let mut bodies = Vec::new();
    let mut answer = None;
    for (index, (_, token)) in tokens.iter().enumerate() {
        let Token::Open(element) = token else {
            continue;
        };

        if element.has_class("answer") {
            let id = element.id.strip_prefix("answer-").map(str::to_owned);
            answer = Some(id.unwrap_or_else(|| (bodies.len() + 1).to_string()));
        } else if is_post_body(element)
            && let Some(id) = answer.take()
        {
            bodies.push((id, index..end_of_div(&tokens, index)));
        }
    }
    if bodies.is_empty() {
        return whole_file(tokens);
    }

    let mut posts = Vec::new();
    for (id, range) in bodies.into_iter().rev() {
        tokens.truncate(range.end);
        posts.push(RawPost {
            id: Some(id),
            tokens: tokens.split_off(range.start),
            note: None,
        });
    }
    posts.reverse();
    posts
}

fn api_posts(value: &Value, posts: &mut Vec<RawPost>) {
    if let Some(list) = value.as_array() {
        return list.iter().for_each(|item| api_posts(item, posts));
    }
    if let Some(list) = value.get("items").or(value.get("answers")) {
        return api_posts(list, posts);
    }
    let tokens = match api_body(value) {
        Some((markdown, PostFormat::Markdown)) => markup::markdown(&markdown),
        Some((html, _)) => markup::html(&html),
        None if value.get("answer_id").is_some() => Tokens::new(),
        None => return,
    };
    let id = value["answer_id"]
        .as_u64()
        .unwrap_or(posts.len() as u64 + 1);
    posts.push(RawPost {
        id: Some(id.to_string()),
        tokens,
        note: None,
    });
}
