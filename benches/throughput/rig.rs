//! A folder to run and time commands in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub(crate) const GOLF: &str = env!("CARGO_BIN_EXE_golf");
pub(crate) const ROUNDS: usize = 3;

pub(crate) struct Bench(pub tempfile::TempDir);

impl Bench {
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.0.path())
            .env("GOLF_CACHE_DIR", self.path("cache"));
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    pub(crate) fn seconds(&self, program: &str, args: &[&str]) -> f64 {
        let started = Instant::now();
        let status = self.command(program, args).status().unwrap();
        assert!(status.success(), "{program} {args:?} failed");
        started.elapsed().as_secs_f64()
    }

    /// The seconds that `golf` takes, and the most memory that it holds itself, in MB.
    pub(crate) fn seconds_and_memory(&self, args: &[&str]) -> (f64, f64) {
        let (started, mut peak_kib) = (Instant::now(), 0.0);
        let mut child = self.command(GOLF, args).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let peak = status.lines().find_map(|line| {
                line.strip_prefix("VmHWM:")?
                    .trim_end_matches("kB")
                    .trim()
                    .parse()
                    .ok()
            });
            peak_kib = peak.unwrap_or(peak_kib);
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(child.wait().unwrap().success(), "golf {args:?} failed");
        (started.elapsed().as_secs_f64(), peak_kib * 1024.0 / 1e6)
    }

    /// The real program behind a language, as `golf` finds it.
    pub(crate) fn program(&self, language: &str) -> Option<String> {
        let doctor = Command::new(GOLF)
            .args(["doctor", "--format", "json"])
            .output()
            .unwrap();
        let doctor: serde_json::Value = serde_json::from_slice(&doctor.stdout).unwrap();
        let state = doctor["results"]
            .as_array()?
            .iter()
            .find(|state| state["language"] == language)?;
        let program = state["program"].as_str().map(str::to_owned);
        if program.is_none() {
            println!("SKIPPED: {language} is not installed");
        }
        program
    }

    pub(crate) fn write(&self, name: &str, contents: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
}

/// The median of each measure, taken in turns so that they share the machine's noise.
pub(crate) fn medians<const N: usize>(round: impl Fn() -> [f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..ROUNDS).map(|_| round()).collect();
    std::array::from_fn(|measure| {
        let mut samples: Vec<f64> = rounds.iter().map(|round| round[measure]).collect();
        samples.sort_by(f64::total_cmp);
        samples[ROUNDS / 2]
    })
}

pub(crate) fn heading(titles: &[&str]) {
    println!(
        "\n| {} |\n|---{}|",
        titles.join(" | "),
        "|--:".repeat(titles.len() - 1)
    );
}
