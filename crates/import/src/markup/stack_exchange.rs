//! Finds the body of a post in a saved Stack Exchange page, or in an item of a reply from the API.

use serde_json::Value;

use super::{Element, PostFormat, Token, Tokens};

/// Whether the element holds the body of a question or an answer.
pub(crate) fn is_post_body(element: &Element) -> bool {
    element.has_class("js-post-body") || element.has_class("post-text")
}

/// Returns the index at which the `div` that opens at `start` closes, or at which the next answer begins.
pub(crate) fn end_of_div(tokens: &Tokens, start: usize) -> usize {
    let mut depth = 0_usize;
    let length = tokens[start + 1..]
        .iter()
        .position(|(_, token)| match token {
            Token::Open(element) => {
                depth += usize::from(element.name == "div");
                element.has_class("answer")
            }
            Token::Close(name) if name == "div" => {
                depth.checked_sub(1).map(|less| depth = less).is_none()
            }
            _ => false,
        });
    length.map_or(tokens.len(), |length| start + 1 + length)
}

/// Returns the body of an API item and its format. Markdown is preferred, because it still has its tabs.
pub(crate) fn api_body(item: &Value) -> Option<(String, PostFormat)> {
    // The API ends its lines with CRLF, and the site counts each line end as one byte.
    let field = |key: &str| Some(item[key].as_str()?.replace("\r\n", "\n"));
    let markdown =
        field("body_markdown").map(|text| (unescape_if_escaped(text), PostFormat::Markdown));
    markdown.or_else(|| Some((field("body")?, PostFormat::Html)))
}

/// Undoes HTML escaping. The API escapes Markdown too, unless the request uses an "unsafe" filter.
pub(crate) fn unescape_if_escaped(markdown: String) -> String {
    let entity = regex!(r"&#?\w+;");
    if entity.replace_all(&markdown, "").contains(['<', '&']) {
        return markdown;
    }
    let text = |(_, token)| match token {
        Token::Text(text) => Some(text),
        _ => None,
    };
    super::html(&markdown)
        .into_iter()
        .filter_map(text)
        .collect()
}
