//! The Markdown and HTML front end that answers, challenges and hand-ins share.
//!
//! `tokens` turns either syntax into one stream of tags and text. `blocks` groups that stream into lines of prose
//! and code blocks, and `to_markdown` writes it as Markdown. `stack_exchange` finds a post's body in a saved page
//! or in a reply from the API.

pub(crate) mod blocks;
pub(crate) mod stack_exchange;
pub(crate) mod to_markdown;
mod tokens;

use std::path::Path;

pub(crate) use tokens::{CodeSyntax, Tokens, markdown};
pub use tokens::{Element, Token, html};

/// The syntax of a saved post.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PostFormat {
    /// The source of a post, which may contain HTML.
    Markdown,
    /// A saved page, or a fragment of one.
    Html,
    /// A reply from the Stack Exchange API.
    Json,
}

impl PostFormat {
    /// The format that a file's extension announces, if it is that of a post.
    pub fn of(path: &Path) -> Option<PostFormat> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(PostFormat::Markdown),
            "html" | "htm" => Some(PostFormat::Html),
            "json" => Some(PostFormat::Json),
            _ => None,
        }
    }

    /// The format of a text that has no file name. `None` is plain text.
    pub(crate) fn detect(text: &str) -> Option<PostFormat> {
        if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
            Some(PostFormat::Json)
        } else if regex!(r"(?i)\A\s*<(?:!doctype|html|div|p|h[1-6]|pre)\b").is_match(text) {
            Some(PostFormat::Html)
        } else {
            regex!(r"(?m)^#+ ?[A-Z]|^```|\[tag:")
                .is_match(text)
                .then_some(PostFormat::Markdown)
        }
    }
}
