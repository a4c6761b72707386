//! Regex against loops in the golfed programs, by `golf bench`. `cargo bench --bench golfed_approaches` prints the
//! tables of docs/approaches.md, and with `WRITE_DOCS=1` saves them and the plot.

mod timing;

use golf_app::report::html::plots::{self, Line, Point};
use golf_app::report::html::svg::Look;
use serde_json::Value;
use timing::{bench, in_repository, items, number, publish, result, rounded};

const DOC: &str = "docs/approaches.md";
const SHAPES: [&str; 2] = ["crowded", "sparse"];

/// A language, its loops and its regex.
type Pair = [&'static str; 3];

const PYTHON_ROW: Pair = [
    "Python",
    "golfed/obstacles-row/loops.py",
    "golfed/obstacles-row/regex.py",
];
const PERL_ROW: Pair = [
    "Perl",
    "benches/programs/loops.pl",
    "golfed/obstacles-row/regex.pl",
];
const RUST: Pair = ["Rust", "reference (loops)", "reference (regex)"];
const PERL_FIGURA: Pair = ["Perl", "golfed/figura/loops.pl", "golfed/figura/regex.pl"];
const PERL_CANNON: Pair = ["Perl", "golfed/cannon/loops.pl", "golfed/cannon/regex.pl"];

fn main() {
    if !timing::is_asked_for() {
        return;
    }
    let run = |task: &str, pairs: &[Pair], more: &str| {
        let files: Vec<&str> = pairs.iter().flat_map(|pair| [pair[1], pair[2]]).collect();
        let words = format!("{} --task {task} --cases 200 {more}", files.join(" "));
        bench(&in_repository(""), &words)
    };
    let row = run(
        "obstacles-row",
        &[PYTHON_ROW, PERL_ROW],
        "--scale --max-size 1048576 --budget 24",
    );
    let usual = [
        usual_row("obstacles-row", PYTHON_ROW, &row),
        usual_row("obstacles-row", PERL_ROW, &row),
        usual_row("cannon", PERL_CANNON, &run("cannon", &[PERL_CANNON], "")),
        usual_row("figura", PERL_FIGURA, &run("figura", &[PERL_FIGURA], "")),
    ];
    let heading = "| Task | Language | Loops' work, µs | Regex's work, µs | Regex ÷ loops | As new processes |\n|---|---|--:|--:|--:|--:|";
    publish(DOC, heading, &usual.concat());

    // The references are part of golf, so a debug build says nothing of them.
    let pairs = &[PYTHON_ROW, PERL_ROW, RUST][..if cfg!(debug_assertions) { 2 } else { 3 }];
    let in_shape = |shape| pairs.iter().map(move |&pair| (shape, pair));
    let grown = SHAPES.into_iter().flat_map(in_shape);
    let grown: String = grown
        .map(|(shape, pair)| grown_row(shape, pair, &row))
        .collect();
    let heading = "| Row | Language | Cells | Regex ÷ loops | Winner | Growth of loops | Growth of regex |\n|---|---|--:|--:|---|--:|--:|";
    publish(DOC, heading, &grown);
    if timing::writes_docs() {
        let file = in_repository("docs/approaches.svg");
        std::fs::write(file, plot(pairs, &row)).expect("the plot is saved");
    }
}

/// The comparison of a pair, and its regex's work over its loops'.
fn compared<'a>(
    report: &'a Value,
    [_, loops, regex]: Pair,
    shape: Option<&str>,
) -> (&'a Value, String) {
    let has = |versus: &Value, name: &str| versus["faster"] == name || versus["slower"] == name;
    let versus = items(&report["comparisons"])
        .find(|it| it["shape"].as_str() == shape && has(it, loops) && has(it, regex))
        .expect("the two were compared");
    let ratio = number(&versus["ratio"]);
    let ratio = match (versus["told_apart"] == true, versus["faster"] == regex) {
        (false, _) => "not told apart".to_owned(),
        (true, true) => rounded(1.0 / ratio),
        (true, false) => rounded(ratio),
    };
    (versus, ratio)
}

fn usual_row(task: &str, pair: Pair, report: &Value) -> String {
    let [language, loops, regex] = pair;
    let of = |field: &str| [loops, regex].map(|file| number(&result(report, file)[field]));
    let [loops, regex] = of("work").map(|seconds| rounded(seconds * 1e6));
    let (ratio, cold) = (compared(report, pair, None).1, of("seconds"));
    let cold = rounded(cold[1] / cold[0]);
    format!("| {task} | {language} | {loops} | {regex} | {ratio} | {cold} |\n")
}

fn grown_row(shape: &str, pair: Pair, report: &Value) -> String {
    let [language, loops, regex] = pair;
    let (versus, ratio) = compared(report, pair, Some(shape));
    let winner = match (versus["from"].as_u64(), versus["faster"] == regex) {
        (Some(from), true) => format!("regex, from {from} cells"),
        (Some(from), false) => format!("loops, from {from} cells"),
        (None, _) => "neither".to_owned(),
    };
    let [loops, regex] = [loops, regex].map(|file| {
        let curve = items(&result(report, file)["shapes"]).find(|it| it["shape"] == shape);
        let growth = curve.and_then(|curve| curve["growth"].as_f64());
        growth.map_or(String::new(), |growth| format!("{growth:.2}"))
    });
    let size = &versus["size"];
    format!("| {shape} | {language} | {size} | {ratio} | {winner} | {loops} | {regex} |\n")
}

/// One file that holds its own style and key, with a chart for each shape.
fn plot(pairs: &[Pair], report: &Value) -> String {
    let both = |&[language, loops, regex]: &Pair| {
        [("loops", loops), ("regex", regex)].map(|(how, file)| (format!("{language} {how}"), file))
    };
    let programs: Vec<_> = (0..).map(Look).zip(pairs.iter().flat_map(both)).collect();
    let line = |look: Look, file: &str, shape: &str| {
        let points = items(&result(report, file)["sizes"]).filter(|it| it["shape"] == shape);
        let point = |point: &Value| Point {
            size: number(&point["size"]),
            seconds: ["work_low", "work", "work_high"].map(|field| number(&point[field])),
            tip: String::new(),
        };
        Line {
            look,
            points: points.map(point).collect(),
            stop: None,
        }
    };
    let plot = maud::html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 410" font-family="system-ui, sans-serif" {
            style { (maud::PreEscaped(golf_app::report::html::STYLE)) }
            rect width="1000" height="410" style="fill: var(--card)" {}
            @for (at, shape) in SHAPES.into_iter().enumerate() {
                @let lines = Vec::from_iter(programs.iter().map(|(look, (_, file))| line(*look, file, shape)));
                @let title = format!("Work on a {shape} row");
                text.name x=(72 + 500 * at) y="28" { (title) }
                svg x=(10 + 500 * at) y="34" width="480" height="330" { (plots::lines(&lines, "cells", &title)) }
            }
            @for (look, (name, _)) in &programs {
                @let x = 78.0 + 150.0 * look.0 as f64;
                (look.marker([x, 388.0], true, ""))
                text x=(x + 12.0) y="392" { (name) }
            }
        }
    };
    plot.into_string() + "\n"
}
