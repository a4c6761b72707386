//! Starts one of golf's servers on loopback, and sends it requests.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub(crate) struct Server {
    pub process: Child,
    /// The first lines of its output.
    pub lines: Vec<String>,
    /// The host and the port.
    pub address: String,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Server {
    pub(crate) fn start(command: &mut Command, lines: usize) -> Server {
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.as_mut().unwrap());
        let lines: Vec<String> = output.lines().take(lines).flatten().collect();
        let url = lines.first().expect("the server starts");
        Server {
            address: url.split('/').nth(2).unwrap().to_owned(),
            process,
            lines,
        }
    }

    /// `request` is a method and a path.
    pub(crate) fn send(&self, request: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (method, path) = request.split_once(' ').unwrap();
        let url = format!("http://{}{path}", self.address);
        let mut request = ureq::http::Request::builder().method(method).uri(url);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = ureq::Agent::from(config.http_status_as_error(false).build());
        let (head, mut body) = agent.run(request.body(body).unwrap()).unwrap().into_parts();
        Reply {
            status: head.status.into(),
            headers: head.headers,
            text: body.read_to_string().unwrap(),
        }
    }

    pub(crate) fn api(&self, token: &str, request: &str, body: Value) -> Reply {
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        self.send(
            request,
            &[("Authorization", &format!("Bearer {token}"))],
            &body,
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Reply {
    /// The body of a successful reply.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub(crate) fn is_refused(&self, status: u16, part: &str) {
        assert!(
            self.status == status && self.text.contains(part),
            "{} {}",
            self.status,
            self.text
        );
    }
}

/// Waits for something that must happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub(crate) fn eventually(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
