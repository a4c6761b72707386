//! Shows sources and outputs in a page, with unprintable characters made visible and differences marked.

use maud::{Markup, html};

use crate::report::edit::edits;
use crate::report::escape::visible_lines;
use golf_model::text::escape_invalid;

fn shown(bytes: &[u8]) -> String {
    visible_lines(&escape_invalid(bytes))
}

/// The text as a block of code.
pub fn block(text: impl AsRef<[u8]>) -> Markup {
    html! { pre { code { (shown(text.as_ref())) } } }
}

/// Two blocks of code. The first marks what only `a` has, and the second what only `b` has.
pub fn difference(a: &[u8], b: &[u8]) -> [Markup; 2] {
    let edits = edits(a, b);
    [(a, true), (b, false)].map(|(text, is_first)| {
        let (mut blocks, mut end) = (Vec::new(), 0);
        for edit in &edits {
            let span = if is_first { &edit.a } else { &edit.b };
            // A marked newline would have no width.
            let marked = shown(&text[span.clone()]).replace('\n', "↵\n");
            blocks.push(html! {
                (shown(&text[end..span.start]))
                @if marked.is_empty() {} @else if is_first { del { (marked) } } @else { ins { (marked) } }
            });
            end = span.end;
        }
        html! { pre { code { @for block in blocks { (block) } (shown(&text[end..])) } } }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_marks_its_own_text_and_markup_stays_text() {
        let [a, b] = difference(b"<b>1+1\xff", b"<b>2\xff\n").map(Markup::into_string);
        assert_eq!(a, "<pre><code>&lt;b&gt;<del>1+1</del>\\xff</code></pre>");
        assert_eq!(
            b,
            "<pre><code>&lt;b&gt;<ins>2</ins>\\xff<ins>↵\n</ins></code></pre>"
        );
    }
}
