//! The HTML board.

use std::process::Command;

use crate::board::{LONG, SHORT, WRONG, course};
use crate::board_since::commit;
use crate::support::{Run, TestDir, require, skip};

const HOSTILE: &str = "</script><b>";

/// Holds the page in a frame, and writes down what the browser made of it.
const PROBE: &str = r#"<meta charset="utf-8"><iframe src="PAGE" width="1000" height="800"></iframe><output></output>
<script>
onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(details => details.open = true);
  document.querySelector("output").textContent = encodeURIComponent(JSON.stringify({
    sources: all("pre").map(pre => pre.innerText),
    text: page.body.innerText,
    foreign: all("b, script, img, link, [src], [href]").length,
    drawn: all("svg[role=img][aria-label]").filter(svg => svg.querySelector(".marker").getBBox().width > 0)
      .map(svg => svg.classList[0]),
    is_styled: frames[0].getComputedStyle(page.body).maxWidth != "none",
  }));
};
</script>"#;

fn course_with_a_past() -> TestDir {
    let dir = course();
    commit(dir.write("golfed/double/a.pl", LONG), "Answer");
    commit(dir.write("golfed/double/a.pl", WRONG), "Break");
    commit(
        dir.write("golfed/double/a.pl", SHORT),
        &format!("Mend {HOSTILE}"),
    );
    dir
}

pub(crate) fn in_chromium(dir: &TestDir, page: &str) -> Option<serde_json::Value> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let mut browsers =
        std::env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
    let Some(browser) = browsers.find(|browser| browser.is_file()) else {
        skip("Chromium");
        return None;
    };
    let mut chromium = Command::new(browser);
    chromium
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args(["--allow-file-access-from-files", "--dump-dom"])
        // Chromium refuses to start as root with its own sandbox on.
        .args(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        )
        .arg(format!(
            "--user-data-dir={}",
            dir.root().join("browser").display()
        ))
        .arg(
            dir.write("probe.html", PROBE.replace("PAGE", page))
                .path("probe.html"),
        );
    let dom = Run::of(&mut chromium).exits(0).stdout;
    let encoded = dom
        .split("<output>")
        .nth(1)
        .unwrap()
        .split('<')
        .next()
        .unwrap();
    let decode = |part: &str| {
        [
            &[u8::from_str_radix(&part[..2], 16).unwrap()],
            &part.as_bytes()[2..],
        ]
        .concat()
    };
    let json: Vec<u8> = encoded.split('%').skip(1).flat_map(decode).collect();
    Some(serde_json::from_slice(&json).expect(&dom))
}

#[test]
fn in_a_browser_the_charts_are_drawn_and_users_text_is_text() {
    if !require("perl") {
        return;
    }
    let dir = course_with_a_past();
    let source = format!("{SHORT}#{HOSTILE}</pre>&amp;");
    dir.write("golfed/double/\"><img src=x>.pl", &source).write(
        "tasks/double/task.toml",
        format!("title = '{HOSTILE}title'"),
    );
    dir.golf(&["board", "--since", "HEAD~2", "-o", "board.html"])
        .exits(0);
    let Some(seen) = in_chromium(&dir, "board.html") else {
        return;
    };
    assert_eq!(seen["sources"], serde_json::json!([SHORT, source]));
    assert_eq!(seen["foreign"], 0);
    assert_eq!(
        seen["drawn"],
        serde_json::json!(["sizes", "history", "speed"])
    );
    assert_eq!(seen["is_styled"], true);
    for text in ["\"><img src=x>.pl", "</script><b>title", "7 bytes saved"] {
        assert!(
            seen["text"].as_str().unwrap().contains(text),
            "no {text} in {seen}"
        );
    }
}

#[test]
fn the_history_holds_only_what_was_right() {
    if !require("perl") {
        return;
    }
    let dir = course_with_a_past();
    let page = |more: &[&str]| {
        dir.golf(&[&["board", "--format", "html"], more].concat())
            .exits(0)
            .stdout
    };
    assert!(page(&[]).contains("perl: 16, then none, then 9\""));
    assert!(page(&["--history", "1"]).contains("perl: 9\""));
    let bare = page(&["--history", "0", "--no-times"]);
    assert!(
        bare.contains("<svg class=\"sizes\"") && !bare.contains("<figure>"),
        "{bare}"
    );
}

#[test]
fn outside_git_the_page_says_that_it_has_no_history() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let mut board = dir
        .write("golfed/double/a.pl", SHORT)
        .command(&["board", "--format", "html"]);
    let page = Run::of(board.env("GIT_CEILING_DIRECTORIES", dir.root()))
        .exits(0)
        .stdout;
    assert!(page.contains("There is no history") && page.contains("Size against run time"));
    assert!(!page.contains("NaN"), "{page}");
}
