//! Extracts a student's program from Markdown, or from text that was typed into a web page.

use golf_import::markup::{self, Token};

/// Returns the contents of the fenced code blocks in the text, if there are any.
pub(crate) fn fenced_code(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let blocks = lines.split(|line| line.starts_with("```"));
    let code: String = blocks.skip(1).step_by(2).flatten().copied().collect();
    (!code.is_empty()).then_some(code)
}

/// Returns the program in typed or pasted text. Pasting may have turned its spaces into no-break spaces.
pub(crate) fn pasted_program(text: &str) -> String {
    let text = text.replace('\u{a0}', " ");
    fenced_code(&text).unwrap_or(text)
}

/// Returns the page's `pre` blocks. If it has none, returns its text without the headings that a platform adds.
pub(crate) fn html_program(html: &str) -> String {
    const BLOCKS: [&str; 5] = ["p", "div", "pre", "li", "tr"];
    let tokens = markup::html(html);
    let has_pre =
        (tokens.iter()).any(|(_, it)| matches!(it, Token::Open(tag) if tag.name == "pre"));
    let (mut program, mut is_wanted) = (String::new(), !has_pre);
    for (_, token) in &tokens {
        let is_line_start = program.is_empty() || program.ends_with('\n');
        let (name, opens) = match token {
            Token::Open(tag) => (&*tag.name, true),
            Token::Close(name) => (&**name, false),
            Token::Text(text) if is_wanted => {
                // Outside `pre`, a newline after a line break only formats the HTML source.
                let is_layout = !has_pre && is_line_start && text.starts_with('\n');
                match is_layout {
                    true if text.trim_ascii().is_empty() => {}
                    true => program += &text[1..],
                    false => program += text,
                }
                continue;
            }
            _ => continue,
        };
        if name == "br" || BLOCKS.contains(&name) && !is_line_start {
            program.push('\n');
        }
        match name {
            "pre" => is_wanted = opens,
            "title" | "h1" if !has_pre => is_wanted = !opens,
            _ => {}
        }
    }
    pasted_program(&program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_text_keeps_its_lines_and_indentation() {
        for html in [
            "<title>T</title>\n<h1>Task: Student</h1>\n<div>\n <p>if a &lt; 1:</p>\n<p>&nbsp; b</p></div>",
            "if a &lt; 1:<br />\n  b<br />\n",
            "<p>Here it is:</p><pre><code>if a &lt; 1:\n  b</code></pre><p>Bye</p>",
        ] {
            assert_eq!(html_program(html), "if a < 1:\n  b\n", "{html}");
        }
    }
}
