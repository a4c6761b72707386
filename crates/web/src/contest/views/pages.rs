//! The three pages of a contest. They hold nothing secret: their scripts fetch what the reader may see.

use axum::extract::State;
use axum::response::Html;
use maud::{Markup, html};

use crate::contest::App;
use crate::view::editor::{editor, own_input};
use crate::view::{job_panel, page};

/// The title, the countdown and the notices, which `contest/status.js` keeps up to date.
fn header(title: &str, navigation: Markup) -> Markup {
    html! {
        header.bar { h1 { (title) } nav aria-label="Views" { (navigation) } strong #countdown role="timer" {} }
        p.notice.error #problem role="alert" hidden {}
        div #notices aria-live="polite" {}
    }
}

pub(crate) async fn player(State(contest): App) -> Html<String> {
    let views = [
        ("play", "Play", play()),
        ("standings", "Standings", standings()),
        ("solutions", "Solutions", solutions()),
        ("you", "You", you()),
    ];
    let body = html! {
        (header(&contest.config.title, html! { @for (id, title, _) in &views { a href={ "#" (id) } { (title) } } }))
        main { (join()) @for (id, _, view) in views { div.view id={ (id) "-view" } hidden { (view) } } }
    };
    page(&contest.config.title, Some("contest/player.js"), body)
}

fn join() -> Markup {
    html! {
        section.slim #join-view hidden { form #join {
            h2 { "Join the contest" }
            p { "Solve each task with the shortest program that you can. You need no account." }
            label { "Your name, as others will see it" input name="name" required maxlength="40" autocomplete="nickname"; }
            label #code-field { "The contest's code" input name="code" autocomplete="off" autocapitalize="off"; }
            div.row { button.primary { "Join" } }
            p.notice.error #join-error role="alert" hidden {}
        } }
    }
}

fn play() -> Markup {
    html! {
        section.slim #waiting hidden {
            h2 { "You have joined" }
            p { "The tasks appear here at the start. Meanwhile, save " a href="#you" { "your private link" } "." }
        }
        div.split #playing hidden {
            section.statement #statement {}
            div.work {
                section {
                    div.row { label.inline { "Task" select #task {} } label.inline { "Language" select #language {} } }
                    p.quiet #form {}
                    (editor("source", "Source", "Type a program."))
                    div.row {
                        button #run type="button" title="Ctrl+Enter" { "Run the samples" }
                        button.primary #submit type="button" { "Submit" }
                        }
                    div #submitted role="status" {}
                    p.notice.error #submit-error role="alert" hidden {}
                    (job_panel("check-job"))
                    div.folds {
                        details #own-input { summary { "Your own input" } (own_input()) }
                        details { summary { "Submit from a terminal" } pre #curl {} p.quiet { "This line holds your private token." } }
                    }
                }
                section.cases { h2 { "Samples" span.quiet #cases-passed {} } div #cases {} div #evidence {} }
            }
            section.history { h2 { "Your submissions " button #newest type="button" hidden { "Newest" } } div #attempts {} }
        }
    }
}

fn standings() -> Markup {
    html! {
        section {
            div.row {
                label.inline { "Task" select #standings-task {} }
                label.inline { "Language" select #standings-language {} }
                button #find-me type="button" { "Find me" }
                a href="projector" { "Projector view" }
            }
            div.scroll #standings {}
        }
    }
}

fn solutions() -> Markup {
    html! { section { div.row { label.inline { "Task" select #solutions-task {} } } div #solutions {} } }
}

fn you() -> Markup {
    html! {
        section.slim {
            h2 #player-name {}
            p { "Open this link to go on from another device. Anyone who has it can submit as you." }
            label { "Your private link" input #private-link readonly; }
            div.row { button #sign-out type="button" { "Sign out of this browser" } }
        }
    }
}

pub(crate) async fn projector(State(contest): App) -> Html<String> {
    let body = html! {
        div.projector {
            (header(&contest.config.title, html! { span #address {} }))
            main { section { div.scroll #standings {} } }
        }
    };
    page(&contest.config.title, Some("contest/projector.js"), body)
}

pub(crate) async fn host(State(contest): App) -> Html<String> {
    let links = html! { a href="./" { "Players' page" } a href="projector" { "Projector" } };
    let body = html! {
        (header(&contest.config.title, links))
        p.notice.error #action-error role="alert" hidden {}
        main.split #host-view hidden {
            div {
                section {
                    h2 { "Host" }
                    p #facts {}
                    p.notice.error #judge-errors hidden {}
                    form #announce {
                        label { "Announcement" input name="text" required; }
                        button { "Announce" }
                    }
                    form #rejudge {
                        h3 { "Rejudge" }
                        p.quiet { "Add or fix the case on disk first. Players whose verdict changes are told your reason." }
                        label { "Task" select name="task" {} }
                        label { "Reason" input name="reason" required; }
                        button { "Rejudge" }
                    }
                    h3 { "Export" }
                    div.row { @for name in ["standings.csv", "submissions.csv", "archive.html"] { button type="button" data-export=(name) { (name) } } }
                    div.row { button #end type="button" { "End the contest now" } }
                }
                section { h2 { "Players" } label #new-link hidden { "Give the player this link" input readonly; } div #players {} }
            }
            section { h2 { "Submissions " button #newest type="button" hidden { "Show the newest of everyone" } } div #attempts {} }
        }
    };
    page(&contest.config.title, Some("contest/host.js"), body)
}
