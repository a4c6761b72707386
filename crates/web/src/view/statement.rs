//! Renders a task's statement. It may be a stranger's, so its HTML stays text and its images are not loaded.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use golf_model::task::Task;

pub(crate) fn title(task: &Task) -> &str {
    task.spec.title.as_ref().unwrap_or(&task.name)
}

pub(crate) fn statement(task: &Task) -> Result<Markup> {
    let text = task.statement()?.unwrap_or_default();
    Ok(html! {
        @if !text.trim_start().starts_with("# ") { h2 { (title(task)) } }
        @if text.is_empty() { p.quiet { "This task has no statement." } }
        (markdown(&text))
    })
}

fn markdown(text: &str) -> Markup {
    // The page has its own first-level heading.
    let lower = |level| HeadingLevel::try_from(level as usize + 1).unwrap_or(HeadingLevel::H6);
    let safe = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).map(
        |event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            Event::Start(Tag::Link { dest_url, .. }) => link(&dest_url, ""),
            Event::Start(Tag::Image { dest_url, .. }) => link(&dest_url, "Image: "),
            Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
            Event::Start(Tag::Heading { level, .. }) => {
                Event::Html(format!("<{}>", lower(level)).into())
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
            // An alignment would be written as a `style` attribute, which the content security policy forbids.
            Event::Start(Tag::Table(_)) => Event::Start(Tag::Table(Vec::new())),
            other => other,
        },
    );
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, safe);
    PreEscaped(rendered)
}

/// The start of a link, which has a target only if that is a web page.
fn link(url: &str, prefix: &str) -> Event<'static> {
    let target = Some(url).filter(|it| it.starts_with("https://") || it.starts_with("http://"));
    let whole =
        html! { a href=[target] target="_blank" rel="noreferrer" { (prefix) } }.into_string();
    Event::InlineHtml(whole.trim_end_matches("</a>").to_owned().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_cannot_run_a_script_or_load_a_file() {
        let text = "# T\n<script>1</script>\n\n<b onclick=1> [a](javascript:1) ![i](https://example.com/\"x.png)";
        assert_eq!(
            markdown(text)
                .into_string()
                .replace(" target=\"_blank\" rel=\"noreferrer\"", ""),
            "<h2>T</h2>\n<pre><code>&lt;script&gt;1&lt;/script&gt;\n</code></pre>\n\
             <p>&lt;b onclick=1&gt; <a>a</a> <a href=\"https://example.com/&quot;x.png\">Image: i</a></p>\n"
        );
    }
}
