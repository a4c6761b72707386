//! The markup of the editor, which `editor.js` brings to life.

use maud::{Markup, html};

/// A transparent text area over its highlighted copy, with the counts above it and the palette below.
pub(crate) fn editor(id: &str, label: &str, placeholder: &str) -> Markup {
    let hint = format!("{id}-keys");
    html! {
        div.editor id=(id) {
            p.counts { strong.score {} span.details.quiet {} span.goals {} }
            div.layers {
                pre.highlight aria-hidden="true" {}
                textarea aria-label=(label) aria-describedby=(hint) placeholder=(placeholder) spellcheck="false"
                    autocapitalize="off" autocomplete="off" autocorrect="off" {}
            }
            div.palette role="toolbar" aria-label="Symbols of the code page" hidden {}
            div.row.small {
                button.undo type="button" { "Undo" }
                button.redo type="button" { "Redo" }
                input.byte size="8" maxlength="2" placeholder="hex byte" aria-label="Insert a byte: type two hexadecimal digits";
                span.quiet.keys id=(hint) { "Tab types a tab. Press Esc first to leave the editor." }
            }
            ul.notes {}
        }
    }
}

/// The boxes for the user's own input, with the result below them.
pub(crate) fn own_input() -> Markup {
    html! {
        label { "Input" textarea #own-text rows="3" spellcheck="false" {} }
        label { "Arguments, quoted as in a shell" input #own-arguments spellcheck="false" autocapitalize="off"; }
        button #own-run type="button" { "Run on this input" }
        (super::job_panel("own-job"))
    }
}
