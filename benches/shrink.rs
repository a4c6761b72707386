//! `golf shrink` beside python-minifier, on the readable Python programs of the tests.
//!
//! `cargo bench --bench shrink [-- SECONDS]`, where SECONDS is the budget for each program.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let budget = arguments
        .iter()
        .find(|argument| argument.parse::<f64>().is_ok())
        .map_or("60", String::as_str);
    if Command::new("pyminify").arg("--version").output().is_err() {
        eprintln!(
            "SKIPPED: pyminify is missing, so there is nothing to compare with (pip install python-minifier)"
        );
        return Ok(());
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/readable");
    println!(
        "| Program | Readable | python-minifier | `golf shrink` | Ratio |\n|---|--:|--:|--:|--:|"
    );
    let mut totals = [0; 3];
    for file in python_programs(&folder)? {
        let sizes = [
            std::fs::read(&file)?.len(),
            printed(Command::new("pyminify").arg("--rename-globals").arg(&file))?,
            printed(
                Command::new(env!("CARGO_BIN_EXE_golf"))
                    .args(["shrink", "--budget", budget])
                    .arg(&file),
            )?,
        ];
        print_row(&file.strip_prefix(&folder)?.to_string_lossy(), sizes);
        totals = std::array::from_fn(|column| totals[column] + sizes[column]);
    }
    print_row("**Total**", totals);
    Ok(())
}

fn python_programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for task in folder.read_dir()? {
        for file in task?.path().read_dir()? {
            files.push(file?.path());
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "py"));
    files.sort();
    Ok(files)
}

/// How many bytes the command prints.
fn printed(command: &mut Command) -> Result<usize> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!(
            "{command:?} failed: {}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    Ok(output.stdout.len())
}

fn print_row(name: &str, [readable, minified, shrunk]: [usize; 3]) {
    println!(
        "| {name} | {readable} | {minified} | {shrunk} | {:.2} |",
        shrunk as f64 / minified as f64
    );
}
