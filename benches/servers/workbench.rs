//! The time to a verdict in `golf serve`, and what a long run of quick edits leaves behind.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::rig::{GOLF, Server, course, milliseconds, percentile};

const ROUNDS: usize = 101;
const EDITS: usize = 1000;

pub(crate) fn run() {
    let course = course("");
    let server = Server::start(course.path(), &["serve", "--port", "0", "--no-open"]);
    let token = server.url.split_once("token=").unwrap().1;
    latency(&server, token);
    quick_edits(&server, token);
}

/// A comment makes each source new, so that no verdict comes from the cache.
fn program(code: &str, number: usize) -> Value {
    json!({ "task": "double", "language": "python", "source": format!("{code}#{number}") })
}

fn latency(server: &Server, token: &str) {
    let doctor = Command::new(GOLF)
        .args(["doctor", "python", "--format", "json"])
        .output();
    let doctor: Value = serde_json::from_slice(&doctor.unwrap().stdout).unwrap();
    let python = doctor["results"][0]["program"]
        .as_str()
        .expect("Python is installed");
    let start = || {
        assert!(
            Command::new(python)
                .args(["-c", ""])
                .status()
                .unwrap()
                .success()
        )
    };
    println!("| Python program | one start, ms | verdict, ms | ratio |\n|---|--:|--:|--:|");
    for (code, verdict) in [
        ("print(int(input())*2)", "accepted"),
        ("print(int(input())*2%100)", "wrong-answer"),
        ("print(0)", "wrong-answer"),
    ] {
        let judge = |round| {
            let reply = server.post("/api/verify", token, &program(code, round));
            assert_eq!(reply["results"][0]["verdict"], verdict, "{reply}");
        };
        let round = |round| (milliseconds(start), milliseconds(|| judge(round)));
        let (starts, verdicts): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
        let (start, verdict) = (percentile(&starts, 50), percentile(&verdicts, 50));
        println!(
            "| `{code}` | {start:.1} | {verdict:.1} | {:.2} |",
            verdict / start
        );
    }
}

/// Each edit closes the connection of the one before it, as the page does. A third of them would never end.
fn quick_edits(server: &Server, token: &str) {
    println!("\n| edits | memory, MB | open files | processes |\n|--:|--:|--:|--:|");
    for edit in 0..=EDITS {
        if edit % (EDITS / 4) == 0 {
            std::thread::sleep(Duration::from_millis(500));
            println!("| {edit} | {} |", resources(server.process.id()));
        }
        let code = ["print(int(input())*2)", "print(", "while 1:0"][edit % 3];
        let body = program(code, ROUNDS + edit).to_string();
        let mut connection = TcpStream::connect(&server.address).unwrap();
        let (host, length) = (&server.address, body.len());
        let head = format!(
            "POST /api/check HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}"
        );
        connection
            .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
            .unwrap();
        std::thread::sleep(Duration::from_millis(edit as u64 * 7 % 80));
    }
}

/// The processes are the server's children. One of them is always there: the sandbox's cleanup process.
fn resources(server: u32) -> String {
    let status = fs::read_to_string(format!("/proc/{server}/status")).unwrap();
    let line = status
        .lines()
        .find(|line| line.starts_with("VmRSS"))
        .unwrap();
    let kibibytes: f64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
    let entries = |folder| {
        fs::read_dir(format!("/proc/{server}/{folder}"))
            .unwrap()
            .flatten()
    };
    let children =
        entries("task").flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    let processes: usize = children.map(|list| list.split_whitespace().count()).sum();
    format!(
        "{:.1} | {} | {processes}",
        kibibytes * 1024.0 / 1e6,
        entries("fd").count()
    )
}
