//! The API and the guards of `golf serve`. Its pages are tested in `tests/browser`.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::server::{Server, eventually};
use crate::support::TestDir;

fn course() -> TestDir {
    let dir = TestDir::new();
    dir.case("tasks/double/cases/1", "2\n", "4\n")
        .case("tasks/double/cases/2", "21\n", "42\n");
    dir
}

fn serve(dir: &TestDir) -> (Server, String) {
    let server = Server::start(&mut dir.command(&["serve", "--port", "0", "--no-open"]), 1);
    let prefix = format!(
        "http://127.0.0.1:{}/?token=",
        server.address.split_once(':').unwrap().1
    );
    let token = server.lines[0].strip_prefix(&prefix).unwrap().to_owned();
    (server, token)
}

fn perl(source: &str) -> Value {
    json!({ "task": "double", "language": "perl", "source": source })
}

/// Sends the start of a request, and leaves the connection open.
fn begin(server: &Server, token: &str, path: &str, length: usize, body: &str) -> TcpStream {
    let mut connection = TcpStream::connect(&server.address).unwrap();
    let headers = format!(
        "Host: {}\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}",
        server.address
    );
    write!(
        connection,
        "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}"
    )
    .unwrap();
    connection
}

#[test]
fn verify_replies_as_the_command_does_and_sees_edits_to_the_task() {
    let dir = course();
    let (server, token) = serve(&dir);
    for source in ["print<>*2", "print 4", "die"] {
        let mut served = server.api(&token, "POST /api/verify", perl(source)).json();
        let mut printed = dir
            .write("a.pl", source)
            .verify(&["a.pl", "--no-cache"])
            .json();
        served["results"][0]["file"] = "a.pl".into();
        if let Some(failure) = printed["results"][0].get_mut("failure") {
            failure.as_object_mut().unwrap().remove("repeat");
        }
        assert_eq!(served, printed);
    }
    dir.write("tasks/double/task.toml", "[source]\nforbidden = '*'");
    let reply = server
        .api(&token, "POST /api/verify", perl("print<>*2"))
        .json();
    assert_eq!(reply["results"][0]["verdict"], "compile-error");
}

#[test]
fn a_bad_request_gets_its_cause() {
    let dir = course();
    let (server, token) = serve(&dir);
    for (key, value, cause) in [
        ("task", json!("duble"), "there is no task `duble`"),
        ("task", json!("../tasks"), "there is no task"),
        ("task", Value::Null, "needs a `task`"),
        ("language", json!("perk"), "perk"),
        ("source", json!(1), "not valid"),
        ("source", Value::Null, "either `source` or `source_base64`"),
        ("source", json!("1".repeat((1 << 20) + 1)), "1 MiB"),
        ("settings", json!({ "flag": "-p" }), "unknown field `flag`"),
    ] {
        let mut request = perl("1");
        request[key] = value;
        server
            .api(&token, "POST /api/verify", request)
            .is_refused(400, cause);
    }
    let mut status = [0; 12];
    begin(&server, &token, "/api/verify", 5 << 20, "")
        .read_exact(&mut status)
        .unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[test]
fn only_its_own_page_with_the_token_is_served() {
    let dir = course();
    let (server, token) = serve(&dir);
    for request in [
        "GET /",
        "GET /?token=0",
        "GET /launch",
        "GET /api/course",
        "POST /api/verify",
        "PUT /api/file",
    ] {
        server
            .api("0", request, Value::Null)
            .is_refused(401, "golf serve");
    }
    let bearer = format!("Bearer {token}");
    let with = |header| {
        server.send(
            "GET /api/task?name=double",
            &[("Authorization", &bearer), header],
            "",
        )
    };
    for foreign in [
        ("Host", "example.com"),
        ("Host", "127.0.0.1.example.com"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ] {
        with(foreign).is_refused(403, "only its own page");
    }
    assert_eq!(
        with(("Origin", &format!("http://{}", server.address))).status,
        200
    );
    let page = server.send(&format!("GET /?token={token}"), &[], "");
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'") && !policy.contains("unsafe"),
        "{policy}"
    );
    assert_eq!(
        server.send("GET /assets/../../Cargo.toml", &[], "").status,
        404
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_gets_a_link_that_works_once() {
    let dir = course();
    dir.write(
        "bin/xdg-open",
        "#!/bin/sh\nprintf %s \"$1\" >link.new && mv link.new link",
    );
    fs::set_permissions(dir.path("bin/xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", dir.path("bin").display());
    let server = Server::start(dir.command(&["serve", "--port", "0"]).env("PATH", path), 1);
    eventually(|| dir.path("link").exists());
    let request = dir
        .read("link")
        .replace(&format!("http://{}", server.address), "GET ");
    let target = server.send(&request, &[], "").headers["location"].clone();
    assert!(server.lines[0].ends_with(target.to_str().unwrap()));
    assert_eq!(server.send(&request, &[], "").status, 401);
}

#[test]
fn files_stay_inside_the_course_and_a_stale_write_is_refused() {
    let dir = course();
    let outside = dir.root().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("a.pl"), "private").unwrap();
    dir.write("golfed/double/a.pl", "old")
        .write("notes.pl", "private");
    symlink(&outside, dir.path("golfed/out")).unwrap();
    symlink(outside.join("a.pl"), dir.path("golfed/double/link.pl")).unwrap();
    symlink(
        outside.join("new.toml"),
        dir.path("golfed/double/b.pl.toml"),
    )
    .unwrap();
    let (server, token) = serve(&dir);
    let write = |path: &str, replaces: &Value| {
        let mut request = perl("new");
        (request["path"], request["replaces"]) = (path.into(), replaces.clone());
        server.api(&token, "PUT /api/file", request)
    };
    let read = |path: &str| {
        server.api(
            &token,
            &format!("GET /api/file?task=double&path={path}"),
            Value::Null,
        )
    };
    let absolute = outside.join("a.pl").display().to_string();
    for path in [
        "../outside/a.pl",
        &absolute,
        "golfed/../notes.pl",
        "notes.pl",
        "golf.toml",
        "golfed/.git/a.pl",
        "golfed/out/a.pl",
        "golfed/out/new.pl",
        "golfed/double/link.pl",
        "golfed/double/b.pl",
    ] {
        assert_eq!(
            (read(path).status, write(path, &Value::Null).status),
            (400, 400),
            "{path}"
        );
    }
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);

    let version = read("golfed/double/a.pl").json()["version"].clone();
    write("golfed/double/a.pl", &Value::Null).is_refused(409, "has changed on disk");
    dir.write("golfed/double/a.pl.toml", "flags = '-p'");
    write("golfed/double/a.pl", &version).is_refused(409, "has changed on disk");
    assert_eq!(dir.read("golfed/double/a.pl"), "old");
    write(
        "golfed/double/a.pl",
        &read("golfed/double/a.pl").json()["version"],
    )
    .json();
    assert_eq!(dir.read("golfed/double/a.pl"), "new");
}

#[test]
#[cfg(target_os = "linux")]
fn closing_the_connection_kills_the_program() {
    let dir = course();
    dir.write("tasks/double/task.toml", "time_limit = 100");
    let (server, token) = serve(&dir);
    server
        .api(&token, "POST /api/verify", perl("print<>*2"))
        .json();
    let children = || {
        let threads = fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
        let lists = threads
            .flatten()
            .flat_map(|it| fs::read_to_string(it.path().join("children")));
        lists
            .map(|list| list.split_whitespace().count())
            .sum::<usize>()
    };
    let (idle, body) = (children(), perl("sleep 90").to_string());
    for path in ["/api/verify", "/api/check", "/api/run"] {
        let connection = begin(&server, &token, path, body.len(), &body);
        eventually(|| children() > idle);
        drop(connection);
        eventually(|| children() == idle);
    }
}

#[test]
fn the_spacing_of_a_json_result_is_not_marked_as_a_difference() {
    let dir = TestDir::new();
    dir.write("tasks/double/task.toml", "input = 'json'").case(
        "tasks/double/cases/1",
        "[2]",
        "[2,4]",
    );
    let (server, token) = serve(&dir);
    let events = server
        .api(&token, "POST /api/check", perl("sub{[2,5]}"))
        .text;
    assert!(
        events.contains("[2, <ins>4</ins>]") && events.contains("[2, <del>5</del>]"),
        "{events}"
    );
}
