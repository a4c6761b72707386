//! The workbench's one page. Its script shows one view at a time, and fills it in.

use axum::response::Html;
use maud::{Markup, html};

use crate::view::editor::{editor, own_input};
use crate::view::{job_panel, page};

pub(super) fn render() -> Html<String> {
    let views = [
        ("golf", "Golf", golf()),
        ("compare", "Compare", compare()),
        ("board", "Board", board()),
        ("challenge", "New task", challenge()),
    ];
    let body = html! {
        header.bar {
            h1 { "golf" }
            nav aria-label="Views" { @for (id, title, _) in &views { a href={ "#" (id) } { (title) } } }
            label.inline { "Task" select #task {} }
        }
        p.notice.error #problem role="alert" hidden {}
        main { @for (id, _, view) in views { div.view id={ (id) "-view" } hidden { (view) } } }
    };
    page("golf", Some("workbench/main.js"), body)
}

fn golf() -> Markup {
    html! {
        div.split {
            section.statement #statement {}
            div.work {
                section {
                    div.row {
                        label.inline { "Language" select #language {} }
                        label.inline.needs-task { "Program" select #program {} }
                    }
                    (conflict())
                    (editor("source", "Source", "Type a program. It is judged as you type."))
                    div.row {
                        button.primary #run type="button" title="Ctrl+Enter" { "Run" }
                        button.needs-task #save type="button" title="Ctrl+S" { "Save" }
                        label.inline.needs-task { "as" input #file-name size="12" spellcheck="false" autocapitalize="off"; }
                        span.quiet.needs-task #save-state role="status" {}
                    }
                    div.needs-task { (job_panel("check-job")) }
                    div.folds {
                        details #own-input { summary { "Your own input" } (own_input()) }
                        details #settings { summary { "Settings" span.quiet #settings-in-use {} } (settings()) }
                        details.needs-task #history { summary { "Earlier bests" } div #copies {} }
                        details #tools { summary { "Shrink, pack, expr, post" } (tools()) }
                    }
                }
                section.cases.needs-task { h2 { "Cases" span.quiet #cases-passed {} } div #cases {} div #evidence {} }
            }
        }
    }
}

fn conflict() -> Markup {
    html! {
        div.notice #conflict role="alert" hidden {
            p { strong { "The file on disk is not the one that you edited." } " Choose which version to keep." }
            div.columns {
                div { h4 { "On disk" } div #conflict-theirs {} }
                div { h4 { "In the editor" } div #conflict-mine {} }
            }
            div.row {
                button #take-theirs type="button" { "Load the file" }
                button #keep-mine type="button" { "Overwrite the file" }
            }
        }
    }
}

fn settings() -> Markup {
    html! {
        form.fields #settings-form {
            label { "Form" select name="form" {
                option value="" { "As the task has it" }
                option value="stdin" { "Reads standard input" }
                option value="args" { "Takes arguments" }
                option value="function" { "Is a function" }
                option value="variables" { "Opens with assignments" }
            } }
            label { "Flags" input name="flags" placeholder="-p" spellcheck="false" autocapitalize="off"; }
            label { "Header, which is not counted" textarea name="header" rows="2" spellcheck="false" {} }
            label { "Footer, which is not counted" textarea name="footer" rows="2" spellcheck="false" {} }
        }
    }
}

fn tools() -> Markup {
    html! {
        div.row {
            button.needs-task #shrink type="button" { "Shrink" }
            button #pack type="button" { "Pack" }
            label.inline { "for at most" input #budget type="number" min="1" max="3600" value="30"; "s" }
            label.inline { input #by-chars type="checkbox"; "count characters" }
            label.inline { input #cases-only type="checkbox"; "the cases are all that matters" }
        }
        form.fields #expr-form {
            label { "Variables" input name="variables" placeholder="n=69,87,78,83" required spellcheck="false"; }
            label { "Wanted results" input name="goal" placeholder="1,-1,0,0" required spellcheck="false"; }
            div.row {
                button { "Find an expression" }
                label.inline { input name="truthy" type="checkbox"; "only truth matters" }
            }
        }
        div.row { button #post type="button" { "Copy the post" } }
        (job_panel("tool-job"))
    }
}

fn compare() -> Markup {
    html! {
        div.pair {
            @for side in ["a", "b"] {
                @let letter = side.to_uppercase();
                section {
                    div.row {
                        label.inline { "Program " (letter) select id={ "pick-" (side) } {} }
                        label.inline { "Language" select id={ "language-" (side) } {} }
                    }
                    (editor(&format!("source-{side}"), &format!("Source of {letter}"), "Pick a program, or type one."))
                }
            }
        }
        section {
            label { "An input of your own, if you want one" textarea #compare-input rows="2" spellcheck="false" {} }
            div.row {
                button.primary #compare type="button" { "Show the difference" }
                button.primary #bench type="button" { "Time both" }
                label.inline.needs-task { input #scale type="checkbox" checked; "also on inputs that grow" }
            }
        }
        (job_panel("compare-job"))
    }
}

fn board() -> Markup {
    html! {
        div.row {
            span.quiet { "The board ranks saved programs." }
            label.inline { input #board-by-chars type="checkbox"; "Count characters" }
        }
        (job_panel("board-job"))
    }
}

fn challenge() -> Markup {
    html! {
        section {
            h2 { "Make a task from a challenge" }
            label { "Paste the challenge with its test cases, as text or Markdown" textarea #pasted rows="10" {} }
            div.row { button.primary #read-challenge type="button" { "Read the cases" } }
            p.notice.error #read-error role="alert" hidden {}
        }
        section #draft hidden {
            h2 { "Check every case" }
            ul.notes #draft-notes {}
            p.quiet { "Unless the cases were understood as text, an input is a JSON list of the arguments, and an output is one JSON value." }
            table.editable {
                thead { tr { th { "#" } th { "Input" } th { "Expected output" } td {} } }
                tbody #draft-cases {}
            }
            div.row { button #add-case type="button" { "Add a case" } }
            details { summary { "task.toml" } textarea #draft-settings rows="6" aria-label="task.toml" spellcheck="false" {} }
            div.row {
                label.inline { "Name" input #draft-name spellcheck="false" autocapitalize="off"; }
                button.primary #save-task type="button" { "Save the task" }
            }
            p.notice.error #save-error role="alert" hidden {}
        }
    }
}
