//! Converts HTML to Markdown, and records the line of the HTML that each line of the Markdown came from.

use super::Token;

const FENCE: &str = "`````";

/// HTML as Markdown, with the line of the HTML that each of its lines came from.
#[derive(Default)]
pub(crate) struct ConvertedHtml {
    pub text: String,
    /// For each line of `text`, its line number in the HTML.
    pub origins: Vec<usize>,
}

impl ConvertedHtml {
    pub(crate) fn of(tokens: &[(usize, Token)]) -> ConvertedHtml {
        let (mut converted, mut in_code) = (ConvertedHtml::default(), false);
        for (line, token) in tokens {
            let at_line_start = converted.text.is_empty() || converted.text.ends_with('\n');
            let piece = match token {
                Token::Text(text) if in_code => text.clone(),
                Token::Text(text) if at_line_start => text.trim_start().to_owned(),
                Token::Text(text) if text.trim().is_empty() => " ".to_owned(),
                Token::Text(text) => text.clone(),
                Token::Open(element) if element.name == "pre" => {
                    in_code = true;
                    format!("\n{FENCE}\n")
                }
                Token::Close(name) if name == "pre" => {
                    in_code = false;
                    format!("{}{FENCE}\n\n", if at_line_start { "" } else { "\n" })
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
