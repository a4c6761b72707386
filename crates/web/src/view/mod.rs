//! The templates that both servers share. `maud` escapes every text that is put into them.

pub(crate) mod editor;
pub(crate) mod results;
pub(crate) mod statement;

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};

/// A whole page. `script` is the path of its module in `assets/`.
pub(crate) fn page(title: &str, script: Option<&str>, body: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="assets/icon.svg";
                link rel="stylesheet" href="assets/reports.css";
                link rel="stylesheet" href="assets/app.css";
                @if let Some(script) = script { script type="module" src={ "assets/" (script) } {} }
            }
            body.app {
                @if script.is_some() { noscript { p.notice.error { "This page needs JavaScript." } } }
                (body)
            }
        }
    };
    Html(page.into_string())
}

/// The status line, the stop button, the log and the result of a job, which `job_panel.js` fills in.
pub(crate) fn job_panel(id: &str) -> Markup {
    html! {
        div.job id=(id) {
            div.row { p.status role="status" {} button.stop type="button" hidden { "Stop" } }
            pre.log hidden {}
            div.result {}
        }
    }
}
