//! The judge's own speed, side by side with `oj test` and with a bare spawn. Prints the tables of docs/measurements.md.
//!
//! Arguments choose sections: `functions`, `folders`, `interpreters`, `peer`, `cold`, `scaling`, `course`, `class`.
//! `GOLF_BASELINE` names another `golf` to time the course against.

mod functions;
mod rig;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use rig::{Bench, GOLF, heading, medians};

const RUST: &str = include_str!("../../golfed/obstacles-row/loops.rs");
const PYTHON: &str = include_str!("../../golfed/obstacles-row/regex.py");
const JAVASCRIPT: &str = "console.log(`[${[...(require('fs').readFileSync(0)+'').matchAll(/#+/g)]\
    .map(m=>`(${m.index+1}, ${m.index+m[0].length})`).join(', ')}]`)";

struct Subject {
    language: &'static str,
    file: &'static str,
    cases: usize,
    /// What the peer and the bare spawn run: the real interpreter, or the program built as `golf` builds it.
    command: Vec<String>,
}

impl Bench {
    fn cases(&self, count: usize) -> String {
        let folder = format!("cases-{count}");
        if !self.path(&folder).exists() {
            self.seconds(
                GOLF,
                &[
                    "cases",
                    "obstacles-row",
                    "--cases",
                    &count.to_string(),
                    "-o",
                    &folder,
                ],
            );
        }
        folder
    }

    fn verify(&self, subject: &Subject, count: usize, flags: &[&str]) -> f64 {
        self.seconds(
            GOLF,
            &[
                &[
                    "verify",
                    subject.file,
                    "--tests",
                    &self.cases(count),
                    "--no-cache",
                ],
                flags,
            ]
            .concat(),
        )
    }

    fn bare_spawns(&self, subject: &Subject, count: usize) -> f64 {
        let folder = self.path(&self.cases(count));
        let started = Instant::now();
        for number in 1..=count {
            let mut command = Command::new(&subject.command[0]);
            command
                .args(&subject.command[1..])
                .env_clear()
                .env("LANG", "C.UTF-8");
            let input = File::open(folder.join(format!("{number:04}.in"))).unwrap();
            assert!(!command.stdin(input).output().unwrap().stdout.is_empty());
        }
        started.elapsed().as_secs_f64()
    }

    fn subjects(&self) -> Vec<Subject> {
        let subject =
            |(language, file, source, cases): (&'static str, &'static str, &str, usize)| {
                let program = &self.program(language)?;
                fs::write(self.path(file), source).unwrap();
                let command = if language == "rust" {
                    let fast = [
                        "-Cstrip=symbols",
                        "-Ctarget-feature=+crt-static",
                        "-Crelocation-model=static",
                    ];
                    self.seconds(
                        program,
                        &[&["--edition=2024", "-O", file], &fast[..]].concat(),
                    );
                    vec![self.path("row").display().to_string()]
                } else {
                    vec![program.to_owned(), self.path(file).display().to_string()]
                };
                Some(Subject {
                    language,
                    file,
                    cases,
                    command,
                })
            };
        let all = [
            ("rust", "row.rs", RUST, 2000),
            ("python", "row.py", PYTHON, 1000),
            ("javascript", "row.js", JAVASCRIPT, 300),
        ];
        all.into_iter().filter_map(subject).collect()
    }
}

fn peer(bench: &Bench, subjects: &[Subject]) {
    if !bench
        .command("oj", &["--help"])
        .status()
        .is_ok_and(|status| status.success())
    {
        return println!("SKIPPED: the peer needs `pip install online-judge-tools setuptools`");
    }
    // Unless this file is fresh, the peer starts by asking the network for a newer version of itself.
    let cache = bench.path("peer/online-judge-tools");
    fs::create_dir_all(&cache).unwrap();
    let fresh = r#"{"time": 99999999999, "version": "0"}"#;
    fs::write(
        cache.join("pypi.json"),
        format!(r#"{{"online-judge-tools": {fresh}, "online-judge-api-client": {fresh}}}"#),
    )
    .unwrap();
    let cache_home = format!("XDG_CACHE_HOME={}", bench.path("peer").display());
    heading(&[
        "Program",
        "Cases",
        "`oj test -j 2`",
        "`golf verify -j 2`",
        "Times as fast",
    ]);
    for subject in subjects {
        let (folder, command) = (bench.cases(subject.cases), subject.command.join(" "));
        let oj = [
            &cache_home,
            "oj",
            "test",
            "--ignore-spaces-and-newlines",
            "-j",
            "2",
            "-d",
            &folder,
            "-c",
            &command,
        ];
        let [peer, ours] = medians(|| {
            [
                bench.seconds("env", &oj),
                bench.verify(subject, subject.cases, &["-j", "2"]),
            ]
        });
        println!(
            "| {} | {} | {peer:.2} s | {ours:.2} s | {:.1} |",
            subject.language,
            subject.cases,
            peer / ours
        );
    }
}

fn cold(bench: &Bench, subjects: &[Subject]) {
    heading(&["One case, on one core", "Bare spawn", "`--cold`", "Ratio"]);
    for subject in subjects {
        let count = if subject.language == "rust" { 5000 } else { 60 };
        let cold = |count| bench.verify(subject, count, &["-j", "1", "--cold"]);
        let [bare, ours] =
            medians(|| [bench.bare_spawns(subject, count), cold(count + 1) - cold(1)]);
        let [bare, ours] = [bare, ours].map(|seconds| seconds * 1000.0 / count as f64);
        println!(
            "| {} | {bare:.2} ms | {ours:.2} ms | {:.2} |",
            subject.language,
            ours / bare
        );
    }
}

fn scaling(bench: &Bench, subjects: &[Subject]) {
    heading(&[
        "Program",
        "Cases",
        "Ten times the cases",
        "Judge's memory",
        "Two cores against one",
    ]);
    for subject in subjects {
        let run = |cases: usize, jobs: &str| {
            let cases = cases.to_string();
            bench.seconds_and_memory(&[
                "verify",
                subject.file,
                "--task",
                "obstacles-row",
                "--no-cache",
                "--cases",
                &cases,
                "-j",
                jobs,
            ])
        };
        let (few, many) = (subject.cases, subject.cases * 10);
        let [short, small, long, large, alone] = medians(|| {
            let (few, both, alone) = (run(few, "2"), run(many, "2"), run(many, "1"));
            [few.0, few.1, both.0, both.1, alone.0]
        });
        let (growth, speed_up) = (long / short, alone / long);
        println!(
            "| {} | {few}, {many} | {growth:.1} times as long | {small:.0}, {large:.0} MB | {speed_up:.2} |",
            subject.language
        );
    }
}

/// The same cases in a course's `tasks/` and under `--tests`.
fn folders(bench: &Bench) {
    heading(&[
        "400 cases of a Python program",
        "In `tasks/`",
        "Under `--tests`",
        "Ratio",
    ]);
    bench.write("row.py", PYTHON);
    bench.seconds(
        GOLF,
        &[
            "cases",
            "obstacles-row",
            "--cases",
            "400",
            "-o",
            "own/tasks/row/cases",
        ],
    );
    let verify =
        |args: &[&str]| bench.seconds(GOLF, &[&["verify", "row.py", "--no-cache"], args].concat());
    let [own, bare] = medians(|| {
        [
            verify(&["--course", "own"]),
            verify(&["--tests", "own/tasks/row/cases"]),
        ]
    });
    println!("| | {own:.2} s | {bare:.2} s | {:.2} |", own / bare);
}

fn interpreters(bench: &Bench) {
    heading(&["One case", "Cold", "By default, of 1,000", "Ratio"]);
    for number in 1..=1000 {
        for folder in ["doubles", "few"]
            .into_iter()
            .take(if number <= 6 { 2 } else { 1 })
        {
            bench.write(&format!("{folder}/{number}.in"), &format!("{number}\n"));
            bench.write(
                &format!("{folder}/{number}.out"),
                &format!("{}\n", 2 * number),
            );
        }
    }
    for (language, file, source) in [
        ("thunno2", "double.th2", "D+"),
        ("vyxal", "double.vy", ":+"),
    ] {
        if bench.program(language).is_some() {
            bench.write(file, source);
            let verify =
                |folder| bench.seconds(GOLF, &["verify", file, "--no-cache", "--tests", folder]);
            let [cold, warm] = medians(|| [verify("few") / 6e-3, verify("doubles")]);
            println!(
                "| {language} | {cold:.1} ms | {warm:.1} ms | {:.3} |",
                warm / cold
            );
        }
    }
}

/// `GOLF_BASELINE_COURSE` names a checkout whose course both can judge.
fn course(bench: &Bench) {
    let folder =
        std::env::var("GOLF_BASELINE_COURSE").unwrap_or_else(|_| env!("CARGO_MANIFEST_DIR").into());
    let verify = |golf: &str, flags: &[&str]| {
        bench.seconds(golf, &[&["verify", "--course", &folder], flags].concat())
    };
    let baseline = std::env::var("GOLF_BASELINE").ok();
    let fresh = verify(GOLF, &[]);
    let [cached] = medians(|| [verify(GOLF, &[])]);
    heading(&["The course", "Time"]);
    println!(
        "| `golf verify`, from an empty cache | {fresh:.1} s |\n| `golf verify`, cached | {cached:.3} s |"
    );
    if let Some(baseline) = baseline {
        let (old, new) = (
            verify(&baseline, &["--no-cache"]),
            verify(GOLF, &["--no-cache"]),
        );
        println!(
            "| `--no-cache`, against the baseline's {old:.1} s | {new:.1} s, or {:.2} of it |",
            new / old
        );
    }
}

fn class(bench: &Bench) {
    let kinds = [
        ("py", PYTHON, "accepted"),
        ("py", "print([])", "wrong-answer"),
        (
            "py",
            "for _ in range(10**5):print('x'*9999)",
            "output-limit",
        ),
        ("rs", "fn main(){", "compile-error"),
        ("pl", "1 while time<$^T+20", "time-limit"),
    ];
    fs::create_dir(bench.path("class")).unwrap();
    for (number, (extension, source, verdict)) in kinds.iter().cycle().take(200).enumerate() {
        let file = bench.path(&format!("class/{number}.{extension}"));
        fs::write(&file, source).unwrap();
        fs::write(
            Path::new(&format!("{}.toml", file.display())),
            format!("expect = '{verdict}'"),
        )
        .unwrap();
    }
    let args = [
        "verify",
        "class",
        "--task",
        "obstacles-row",
        "--no-cache",
        "--cases",
        "100",
        "--time-limit",
        "1",
    ];
    let (seconds, memory) = bench.seconds_and_memory(&args);
    heading(&["A class", "Time", "Judge's memory"]);
    println!(
        "| 200 submissions: right, wrong, flooding, not compiling, looping | {seconds:.0} s | {memory:.0} MB |"
    );
}

fn main() {
    let (flags, sections): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|arg| arg.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let bench = Bench(tempfile::tempdir().unwrap());
    let subjects = bench.subjects();
    let all: [(&str, &dyn Fn()); 8] = [
        ("functions", &|| functions::section(&bench)),
        ("folders", &|| folders(&bench)),
        ("interpreters", &|| interpreters(&bench)),
        ("peer", &|| peer(&bench, &subjects)),
        ("cold", &|| cold(&bench, &subjects)),
        ("scaling", &|| scaling(&bench, &subjects)),
        ("course", &|| course(&bench)),
        ("class", &|| class(&bench)),
    ];
    for (name, section) in all {
        if sections.is_empty() || sections.iter().any(|chosen| chosen == name) {
            section();
        }
    }
}
