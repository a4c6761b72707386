//! How `count` and a cached `board` grow with the size of a course. Needs Perl and git.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const SIZES: [usize; 2] = [400, 4000];
const RUNS: usize = 7;
const COMMANDS: [&[&str]; 3] = [&["count"], &["board"], &["board", "--check"]];

fn main() -> Result<()> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    for (folder, tasks) in folders.iter().zip(SIZES) {
        eprintln!("writing {tasks} tasks, and judging them once to fill the cache");
        write_course(folder.path(), tasks)?;
        let (_, report) = golf(folder.path(), &["board", "--format", "csv"])?;
        ensure!(
            report.matches(",accepted,").count() == tasks,
            "not every submission was accepted"
        );
    }
    println!(
        "| Command | {} tasks | {} tasks | Ratio |",
        SIZES[0], SIZES[1]
    );
    println!("|---|--:|--:|--:|");
    for args in COMMANDS {
        let mut best = [Duration::MAX; 2];
        for _ in 0..RUNS {
            for (best, folder) in best.iter_mut().zip(&folders) {
                *best = golf(folder.path(), args)?.0.min(*best);
            }
        }
        let [small, large] = best.map(|time| time.as_secs_f64());
        let name = args.join(" ");
        println!(
            "| `golf {name}` | {small:.3} s | {large:.3} s | {:.1} |",
            large / small
        );
    }
    Ok(())
}

/// Each task has a `task.toml`, three cases and a submission; half of those have no folder of their own.
fn write_course(root: &Path, tasks: usize) -> Result<()> {
    let write = |name: String, contents: String| {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, contents)
    };
    for number in 1..=tasks {
        let task = format!("add{number}");
        write(
            format!("tasks/{task}/task.toml"),
            "version = 1\n[par]\nperl = 20\n".into(),
        )?;
        for case in 1..=3 {
            write(format!("tasks/{task}/cases/{case}.in"), format!("{case}\n"))?;
            write(
                format!("tasks/{task}/cases/{case}.out"),
                format!("{}\n", case + number),
            )?;
        }
        let name = if number % 2 == 0 { "/a.pl" } else { ".pl" };
        write(format!("golfed/{task}{name}"), format!("print<>+{number}"))?;
    }
    let identity = [
        "-c",
        "user.name=golf",
        "-c",
        "user.email=golf@example.invalid",
    ];
    for args in [
        &["init", "-q"][..],
        &["add", "golfed"],
        &["commit", "-qm", "Start"],
    ] {
        let mut git = Command::new("git");
        git.args(identity)
            .args(["-c", "commit.gpgsign=false"])
            .args(args);
        ensure!(git.current_dir(root).status()?.success(), "git failed");
    }
    Ok(())
}

fn golf(course: &Path, args: &[&str]) -> Result<(Duration, String)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_golf"));
    command
        .args(args)
        .current_dir(course)
        .env("GOLF_CACHE_DIR", course.join("cache"));
    let started = Instant::now();
    let output = command.output()?;
    let time = started.elapsed();
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((time, String::from_utf8(output.stdout)?))
}
