//! A server in a temporary course, and the statistics that both benchmarks use.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::Value;

pub(crate) const GOLF: &str = env!("CARGO_BIN_EXE_golf");

/// A course whose task `double` has eight cases.
pub(crate) fn course(settings: &str) -> tempfile::TempDir {
    let course = tempfile::tempdir().unwrap();
    let cases = course.path().join("tasks/double/cases");
    fs::create_dir_all(&cases).unwrap();
    fs::write(cases.with_file_name("task.toml"), settings).unwrap();
    for number in 1..=8 {
        fs::write(
            cases.join(format!("{number}.in")),
            format!("{}\n", number * 7),
        )
        .unwrap();
        fs::write(
            cases.join(format!("{number}.out")),
            format!("{}\n", number * 14),
        )
        .unwrap();
    }
    course
}

pub(crate) struct Server {
    pub process: Child,
    /// The first line of its output.
    pub url: String,
    /// The host and the port.
    pub address: String,
    pub agent: ureq::Agent,
}

impl Server {
    pub(crate) fn start(course: &Path, arguments: &[&str]) -> Server {
        let mut command = Command::new(GOLF);
        command.args(arguments).current_dir(course);
        command.env("GOLF_CACHE_DIR", course.join("cache"));
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let url = lines.next().expect("the server starts").unwrap();
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false);
        Server {
            address: url.split('/').nth(2).unwrap().to_owned(),
            agent: config.build().into(),
            process,
            url,
        }
    }

    pub(crate) fn get(&self, path: &str, token: &str) -> String {
        let request = self.agent.get(format!("http://{}{path}", self.address));
        let mut reply = request
            .header("Authorization", format!("Bearer {token}"))
            .call()
            .unwrap();
        assert_eq!(reply.status(), 200, "{path}");
        reply.body_mut().read_to_string().unwrap()
    }

    pub(crate) fn post(&self, path: &str, token: &str, body: &Value) -> Value {
        let request = self.agent.post(format!("http://{}{path}", self.address));
        let reply = request
            .header("Authorization", format!("Bearer {token}"))
            .send(body.to_string());
        serde_json::from_reader(reply.unwrap().into_body().into_reader()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub(crate) fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

pub(crate) fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) * percent / 100]
}
