//! Checks `golf bench` on programs whose work and growth are known, and against hyperfine.
//!
//! `cargo bench --bench accuracy` prints the table of docs/measurements.md, and fails if a target is missed.

mod timing;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::Value;
use timing::{bench, in_repository, items, number, result};

const LINEAR: &str = "s=input()+'.';o=[];a=0
for i,c in enumerate(s):
 if c=='.':
  if a<i:o.append((a+1,i))
  a=i+1
print(o)";
/// It counts the cells before each cell anew.
const QUADRATIC: &str = "s=input()+'.';o=[];a=0
for i,c in enumerate(s):
 n=sum(1 for _ in s[:i])
 if c=='.':
  if a<n:o.append((a+1,n))
  a=n+1
print(o)";
/// A name, a program that does a fixed amount of work, and the interpreter.
const BUSY: [(&str, &str, &str); 2] = [
    (
        "busy.py",
        "def f():\n for i in range(2000000):i*i\nf()",
        "python3",
    ),
    ("busy.pl", "$x+=$_*$_%7 for 1..1000000", "perl"),
];
const RUNS: usize = 10;
const TURNS: usize = 11;

/// What is checked, its target, what was measured, and whether that meets it.
struct Row(String, &'static str, String, bool);

fn main() -> ExitCode {
    if !timing::is_asked_for() {
        return ExitCode::SUCCESS;
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut rows = growth(folder.path());
    rows.push(default_run());
    keep_to_one_core();
    for (name, source, interpreter) in BUSY {
        rows.extend(known_work(folder.path(), name, source, interpreter));
    }
    let line = |Row(what, target, measured, is_met): &Row| {
        let remark = if *is_met { "" } else { " (missed)" };
        format!("| {what} | {target} | {measured}{remark} |\n")
    };
    let lines: String = rows.iter().map(line).collect();
    timing::publish(
        "docs/measurements.md",
        "| Check | Target | Measured |\n|---|---|---|",
        &lines,
    );
    ExitCode::from(u8::from(!rows.iter().all(|row| row.3)))
}

fn write(folder: &Path, name: &str, text: &str) {
    std::fs::write(folder.join(name), text).expect("the folder is writable");
}

fn timed(folder: &Path, words: &str) -> (Value, f64) {
    let started = Instant::now();
    (bench(folder, words), started.elapsed().as_secs_f64())
}

/// The first run has the default budget. The others have a tenth of it, which only makes the fit harder.
fn growth(folder: &Path) -> Vec<Row> {
    write(folder, "linear.py", LINEAR);
    write(folder, "quadratic.py", QUADRATIC);
    let words = "linear.py quadratic.py --task obstacles-row --scale";
    let (first, seconds) = timed(folder, &format!("{words} --no-cache"));
    let brief = |seed| format!("{words} --budget 3 --cases 0 --rounds 3 --seed {seed}");
    let others = (1..RUNS).map(|seed| bench(folder, &brief(seed)));
    let reports: Vec<Value> = [first].into_iter().chain(others).collect();
    let row = |name: &str, target, exponent: f64, slack: f64| {
        let growth = |report| number(&result(report, &format!("{name}.py"))["growth"]);
        let mut found: Vec<f64> = reports.iter().map(growth).collect();
        found.sort_by(f64::total_cmp);
        Row(
            format!("Growth of a {name} program, in {RUNS} runs"),
            target,
            format!("{:.2} to {:.2}", found[0], found[RUNS - 1]),
            found.iter().all(|it| (it - exponent).abs() <= slack),
        )
    };
    let what = "`--scale` on those two, judging included".into();
    vec![
        row("linear", "0.7 to 1.3", 1.0, 0.3),
        row("quadratic", "1.6 to 2.4", 2.0, 0.4),
        Row(
            what,
            "under 60 s",
            format!("{seconds:.0} s"),
            seconds < 60.0,
        ),
    ]
}

fn default_run() -> Row {
    let (_, seconds) = timed(
        &in_repository("golfed/obstacles-row"),
        "regex.py loops.py --no-cache",
    );
    let what = "A default run on two Python programs, judging included".into();
    Row(
        what,
        "under 10 s",
        format!("{seconds:.1} s"),
        seconds < 10.0,
    )
}

/// A virtual core's speed drifts by more than the target allows, so both tools share one at the same time.
fn keep_to_one_core() {
    let pinned = Command::new("taskset")
        .args(["-pc", "0", &std::process::id().to_string()])
        .output();
    assert!(pinned.is_ok_and(|it| it.status.success()), "taskset failed");
}

fn known_work(folder: &Path, name: &str, source: &str, interpreter: &str) -> Vec<Row> {
    let copy = format!("copy-{name}");
    for (name, text) in [(name, source), (&copy, source), ("empty", "")] {
        write(folder, name, text);
    }
    let (mut ratios, mut is_tied) = (Vec::new(), true);
    for _ in 0..TURNS {
        let (report, theirs) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| by_hyperfine(folder, name, interpreter));
            let report = bench(folder, &format!("{name} {copy} --input empty"));
            (report, theirs.join().expect("hyperfine ran"))
        });
        is_tied &= items(&report["comparisons"]).any(|it| it["told_apart"] == false);
        ratios.extend(theirs.map(|theirs| number(&result(&report, name)["work"]) / theirs));
    }
    ratios.sort_by(f64::total_cmp);
    let verdict = if is_tied {
        "not told apart"
    } else {
        "told apart"
    };
    let what = format!("Two copies of a busy `{interpreter}` loop, in {TURNS} runs");
    let mut rows = vec![Row(what, "not told apart", verdict.into(), is_tied)];
    if let [least, .., most] = ratios[..] {
        let ratio = ratios[TURNS / 2];
        let what = "Its work ÷ hyperfine's CPU time beyond an empty program: median (range)".into();
        rows.push(Row(
            what,
            "0.9 to 1.1",
            format!("{ratio:.2} ({least:.2} to {most:.2})"),
            (ratio - 1.0).abs() <= 0.1,
        ));
    }
    rows
}

fn by_hyperfine(folder: &Path, name: &str, interpreter: &str) -> Option<f64> {
    let ran = Command::new("hyperfine")
        .args("-N --warmup 1 --runs 30 --style none --export-json times.json".split(' '))
        .args([name, "empty"].map(|file| format!("{interpreter} {file}")))
        .current_dir(folder)
        .output();
    let Ok(output) = ran else {
        eprintln!("SKIPPED: hyperfine is missing, so there is nothing to compare with");
        return None;
    };
    assert!(output.status.success(), "hyperfine failed: {output:?}");
    let times = std::fs::read(folder.join("times.json")).expect("hyperfine wrote its times");
    let times: Value = serde_json::from_slice(&times).expect("they are JSON");
    let cpu =
        |at: usize| number(&times["results"][at]["user"]) + number(&times["results"][at]["system"]);
    Some(cpu(0) - cpu(1))
}
