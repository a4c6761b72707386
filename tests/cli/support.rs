//! A temporary folder to run `golf` in, with a cache and a temporary folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const GOLF: &str = env!("CARGO_BIN_EXE_golf");

const NOBODY: u32 = 65534;

/// Who can run the judge: whoever runs the tests, and under root also an ordinary user.
pub(crate) fn users() -> Vec<Option<u32>> {
    let is_root = TestDir::new().root().metadata().unwrap().uid() == 0;
    [None]
        .into_iter()
        .chain(is_root.then_some(Some(NOBODY)))
        .collect()
}

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Checks a snapshot that lives in `snapshots/`.
macro_rules! snapshot {
    ($name:expr, $value:expr) => {
        insta::with_settings!({
            snapshot_path => "../../snapshots",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!($name, $value) })
    };
}
pub(crate) use snapshot;

/// Says aloud that a test is skipped, past the harness's capture; under CI it fails instead.
pub(crate) fn skip(what_is_missing: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "CI needs {what_is_missing}"
    );
    skip_always(what_is_missing);
}

/// Says aloud that a test is skipped, for want of something that CI cannot install either.
pub(crate) fn skip_always(what_is_missing: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let notice = format!("SKIPPED in {test}: it needs {what_is_missing}\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

/// Whether the language is installed; if not, the test is to return.
pub(crate) fn require(language: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let ask = || {
        let doctor = TestDir::new().golf(&["doctor", language, "--format", "json"]);
        doctor.result()["installed"] == true
    };
    let installed = *(KNOWN.lock().unwrap_or_else(PoisonError::into_inner))
        .entry(language.to_owned())
        .or_insert_with(ask);
    if !installed {
        skip(language);
    }
    installed
}

pub(crate) struct TestDir(TempDir);

impl TestDir {
    pub(crate) fn new() -> TestDir {
        let root = tempfile::Builder::new().prefix("test-").tempdir().unwrap();
        for folder in ["work", "tmp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        TestDir(root)
    }

    /// Holds the working folder, `cache` and `tmp`.
    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    /// A path in the working folder.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root().join("work").join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &TestDir {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Writes `NAME.in` and `NAME.out`.
    pub(crate) fn case(
        &self,
        name: &str,
        input: impl AsRef<[u8]>,
        answer: impl AsRef<[u8]>,
    ) -> &TestDir {
        self.write(&format!("{name}.in"), input)
            .write(&format!("{name}.out"), answer)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        self.command_of(Path::new(GOLF), args)
    }

    /// Hands the dir over to `user`, with a copy of the binary that is within their reach.
    pub(crate) fn command_as(&self, user: Option<u32>, args: &[&str]) -> Command {
        let Some(user) = user else {
            return self.command(args);
        };
        let copy = self.root().join("golf");
        if !copy.exists() {
            // By another process, so that no thread here holds the file open for writing when it is run.
            Run::of(Command::new("cp").arg(GOLF).arg(&copy)).exits(0);
        }
        let owner = format!("{user}:{user}");
        Run::of(Command::new("chown").args(["-R", &owner]).arg(self.root())).exits(0);
        let mut command = self.command_of(&copy, args);
        command.uid(user).gid(user).env_remove("HOME");
        command
    }

    fn command_of(&self, golf: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(golf);
        command
            .args(args)
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        command
            .env("GOLF_CACHE_DIR", self.root().join("cache"))
            .env("XDG_DATA_HOME", self.root().join("data"))
            .env("TMPDIR", self.root().join("tmp"));
        command.env_remove("CLICOLOR_FORCE").env("GOLF_TRUST", "1");
        command
    }

    pub(crate) fn golf(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub(crate) fn golf_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let file = self.root().join("stdin");
        fs::write(&file, input).unwrap();
        Run::of(self.command(args).stdin(fs::File::open(file).unwrap()))
    }

    /// `golf verify ARGS --format json`
    pub(crate) fn verify(&self, args: &[&str]) -> Run {
        self.golf(&[&["verify", "--format", "json"], args].concat())
    }

    /// Writes a submission and returns its record.
    pub(crate) fn judge(&self, name: &str, source: impl AsRef<[u8]>, args: &[&str]) -> Value {
        self.write(name, source)
            .verify(&[&[name], args].concat())
            .result()
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Exit code 2, with each of these in the message.
    #[track_caller]
    pub(crate) fn is_refused(&self, parts: &[&str]) {
        assert_eq!(self.code, 2, "{self:?}");
        for part in parts {
            assert!(
                self.stderr.contains(part),
                "no {part:?} in: {}",
                self.stderr
            );
        }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub(crate) fn results(&self) -> Vec<Value> {
        self.json()["results"].as_array().unwrap().clone()
    }

    /// The only result.
    #[track_caller]
    pub(crate) fn result(&self) -> Value {
        let mut results = self.results();
        assert_eq!(results.len(), 1, "{self:?}");
        results.remove(0)
    }
}

#[track_caller]
pub(crate) fn assert_verdict(record: &Value, verdict: &str) {
    assert_eq!(record["verdict"], verdict, "{record:#}");
}
