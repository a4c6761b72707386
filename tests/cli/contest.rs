//! The API of `golf host`, and its promises that nothing is lost and nothing leaks. Its pages are in `tests/browser`.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Reply, Server, eventually};
use crate::support::{Run, TestDir, repository, require, snapshot};

const SECRET: &str = "7654321";
const RIGHT: &str = "print<>*2";
const TIMES: &str = "start = 2027-01-11T09:00:00Z\nend = 2027-01-18T17:00:00Z";

fn course(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.case("tasks/double/cases/1", "2\n", "4\n")
        .case(
            "tasks/double/cases/secret/1",
            format!("{SECRET}\n"),
            "15308642\n",
        )
        .write("contest.toml", format!("tasks = ['double']\n{settings}"));
    if !settings.contains("languages") {
        dir.write(
            "contest.toml",
            dir.read("contest.toml") + "\nlanguages = ['perl']",
        );
    }
    set_clock(&dir, "2027-01-12T00:00:00Z");
    dir
}

fn set_clock(dir: &TestDir, time: &str) {
    fs::rename(
        dir.write("clock.new", time).path("clock.new"),
        dir.path("clock"),
    )
    .unwrap();
}

struct Contest(Server);

impl Contest {
    fn start(dir: &TestDir) -> Contest {
        let mut command = dir.command(&["host", "--listen", "127.0.0.1:0"]);
        Contest(Server::start(
            command.env("GOLF_CLOCK_FILE", dir.path("clock")),
            2,
        ))
    }

    fn get(&self, token: &str, path: &str) -> Reply {
        self.0.api(token, &format!("GET /api/{path}"), Value::Null)
    }

    fn post(&self, token: &str, path: &str, body: Value) -> Reply {
        self.0.api(token, &format!("POST /api/{path}"), body)
    }

    fn host_token(&self) -> &str {
        self.0.lines[1].split_once("#token=").unwrap().1
    }

    fn join(&self, name: &str) -> String {
        let reply = self
            .post("", "join", json!({ "name": name, "code": "tee" }))
            .json();
        reply["token"].as_str().unwrap().to_owned()
    }

    fn submit(&self, token: &str, source: &str) -> Reply {
        self.post(token, "submissions", program("perl", source))
    }

    fn judged(&self, token: &str, submitted: &Reply) -> Value {
        let state = || {
            self.get(token, &format!("submissions/{}", submitted.json()["id"]))
                .json()
        };
        eventually(|| state()["state"] == "judged");
        state()
    }

    fn standings(&self) -> Value {
        let rows = self.get("", "standings").json()["results"]
            .as_array()
            .unwrap()
            .clone();
        rows.iter()
            .map(|it| json!([it["rank"], it["player"], it["points"]]))
            .collect()
    }
}

fn program(language: &str, source: &str) -> Value {
    json!({ "task": "double", "language": language, "source": source })
}

#[test]
fn before_it_opens_every_fault_is_named() {
    let dir = course("");
    dir.write("tasks/half/cases/1.in", "1\n").write(
        "contest.toml",
        "tasks = ['duble', 'half', 'double', 'Double']\nlanguages = ['perk', 'jelly', 'perl']",
    );
    let host = || dir.command(&["host", "--listen", "127.0.0.1:0"]);
    let faults = [
        "language perk:",
        "language jelly:",
        "task duble: there is no task",
        "task half:",
        "1.in",
        "task Double: it is listed twice",
    ];
    Run::of(&mut host()).is_refused(&faults);
    for (text, cause) in [
        ("tasks = []", "`tasks` is empty"),
        ("tasks = ['double']\njoincode = 'a'", "contest.toml: line 2"),
        (
            "tasks = ['double']\nstart = 2027-01-11T09:00:00",
            "offset from UTC",
        ),
        (
            "tasks = ['double']\nstart = 2027-01-11T09:00:00Z\nend = 2027-01-11T09:00:00Z",
            "not after",
        ),
        (
            "tasks = ['double']\nlanguages = ['sed']\nform = 'function'",
            "cannot call one in sed",
        ),
        ("version = 2\nrounds = 3", "version 2"),
    ] {
        dir.write("contest.toml", text);
        Run::of(&mut host()).is_refused(&[cause]);
    }
    dir.write("contest.toml", "tasks = ['double']\nlanguages = ['perl']");
    Run::of(host().env("GOLF_LANDLOCK_ABI", "0")).is_refused(&["needs the sandbox"]);
    let _first = Contest::start(&dir);
    Run::of(&mut host()).is_refused(&["another `golf host` is using it"]);
}

#[test]
fn the_clock_decides_what_is_shown_and_what_counts() {
    let dir = course(TIMES);
    set_clock(&dir, "2027-01-11T08:59:59Z");
    let contest = Contest::start(&dir);
    let ana = contest.join("Ana");
    contest
        .get(&ana, "task?name=double")
        .is_refused(403, "has not started");
    for path in ["submissions", "check", "run", "count"] {
        contest
            .post(&ana, path, program("perl", RIGHT))
            .is_refused(403, "has not started");
    }
    for path in [
        "contest",
        "standings",
        "standings?html",
        "me",
        "solutions?name=doubl",
    ] {
        assert!(!contest.get(&ana, path).text.contains("double"), "{path}");
    }

    set_clock(&dir, "2027-01-18T16:59:59Z");
    contest
        .get(&ana, "solutions?name=double")
        .is_refused(403, "sealed");
    // The first keeps the second in the queue until after the end.
    contest.submit(&ana, "sleep 1").json();
    let in_time = contest.submit(&ana, RIGHT);
    set_clock(&dir, "2027-01-18T17:00:00Z");
    contest.submit(&ana, RIGHT).is_refused(403, "has ended");
    assert_eq!(contest.judged(&ana, &in_time)["score"], 9);
    assert_eq!(contest.standings(), json!([[1, "Ana", 1000]]));
    assert!(
        contest
            .get("", "solutions?name=double")
            .text
            .contains("print&lt;&gt;*2")
    );
}

#[test]
fn kill_9_with_a_full_queue_loses_nothing() {
    let dir = course("");
    let mut contest = Contest::start(&dir);
    let (ana, bor) = (contest.join("Ana"), contest.join("Bor"));
    // Without its task, no submission can leave the queue, however fast the machine is.
    dir.write("tasks/double/cases/unpaired.in", "1\n");
    let mut submitted = Vec::new();
    let refusal = loop {
        match contest.submit(
            &ana,
            &format!("{RIGHT}{}", " ".repeat(60 - submitted.len())),
        ) {
            reply if reply.status == 200 => submitted.push((&ana, reply)),
            refusal => break refusal,
        }
    };
    refusal.is_refused(429, "50 submissions in the queue");
    let shortest = 70 - submitted.len();
    submitted.push((&bor, contest.submit(&bor, RIGHT)));
    eventually(|| {
        contest
            .get(contest.host_token(), "host")
            .text
            .contains("unpaired.in")
    });
    assert!(!contest.get(&ana, "me").text.contains("unpaired"));
    contest.0.process.kill().unwrap();
    contest.0.process.wait().unwrap();

    fs::remove_file(dir.path("tasks/double/cases/unpaired.in")).unwrap();
    let restarted = Contest::start(&dir);
    assert_eq!(restarted.host_token(), contest.host_token());
    for (token, reply) in &submitted {
        assert_eq!(restarted.judged(token, reply)["verdict"], "accepted");
    }
    assert_eq!(
        restarted.standings(),
        json!([
            [1, "Bor", 1000],
            [2, "Ana", (9000.0 / shortest as f64).round() as u32]
        ])
    );
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_full_disk_nothing_is_acknowledged_and_nothing_is_lost() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
    let dir = course("");
    let contest = Contest::start(&dir);
    let ana = contest.join("Ana");
    // The limit on a file's size makes writes fail as a full disk does, and needs no root.
    let limit_files = |current| {
        let limit = Rlimit {
            current,
            ..getrlimit(Resource::Fsize)
        };
        prlimit(
            Some(Pid::from_child(&contest.0.process)),
            Resource::Fsize,
            limit,
        )
        .unwrap();
    };
    dir.write("tasks/double/cases/unpaired.in", "1\n");
    let before = contest.submit(&ana, "print 2*<>");
    limit_files(Some(
        dir.path("contest-data/contest.db-wal")
            .metadata()
            .unwrap()
            .len(),
    ));
    fs::remove_file(dir.path("tasks/double/cases/unpaired.in")).unwrap();
    contest
        .submit(&ana, RIGHT)
        .is_refused(503, "nothing was stored");
    contest
        .post("", "join", json!({ "name": "Bor" }))
        .is_refused(503, "nothing was stored");
    eventually(|| {
        contest
            .get(contest.host_token(), "host")
            .text
            .contains("disk")
    });
    assert_eq!(contest.standings(), json!([[1, "Ana", 0]]));

    limit_files(getrlimit(Resource::Fsize).current);
    assert_eq!(contest.judged(&ana, &before)["verdict"], "accepted");
    assert_eq!(contest.submit(&ana, RIGHT).json()["id"], 2);
}

#[test]
fn a_secret_case_comes_out_through_no_output_no_compiler_and_no_other_player() {
    if !require("c") {
        return;
    }
    let dir = course("languages = ['perl', 'c']\njoin_code = 'teeing'");
    // Even a course that lets a language read all of its folder keeps the contest's files from it.
    dir.write("golf.toml", "[languages.perl]\nread = ['.']")
        .write("notes.txt", "granted");
    let contest = Contest::start(&dir);
    let join = |name| {
        contest
            .post("", "join", json!({ "name": name, "code": "teeing" }))
            .json()["token"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let (ana, eve) = (join("Ana"), join("Eve"));
    let theirs = contest.submit(&ana, "print<>*2#unseen");
    contest.judged(&ana, &theirs);

    let files = [
        "notes.txt",
        "tasks/double/cases/secret/1.in",
        "contest.toml",
        "contest-data/contest.db",
        "contest-data/contest.db-wal",
    ];
    let read_all = files
        .map(|it| format!("open F,'{}' and print 'read ',<F>;", dir.path(it).display()))
        .concat();
    let include = format!("#include \"{}\"", dir.path(files[1]).display());
    let mut seen = String::new();
    for (language, source, verdict) in [
        ("perl", "$_=<>;print$_>9?$_:4", "wrong-answer"),
        ("perl", "$_=<>;die$_ if$_>9;print 4", "runtime-error"),
        ("perl", "die'Disk quota exceeded'", "runtime-error"),
        ("perl", &read_all, "wrong-answer"),
        ("c", &include, "compile-error"),
    ] {
        let state = contest.judged(
            &eve,
            &contest.post(&eve, "submissions", program(language, source)),
        );
        assert_eq!(state["verdict"], verdict, "{state}");
        seen += &(state.to_string() + &contest.post(&eve, "check", program(language, source)).text);
    }
    let mut guess = program("perl", "print 0");
    guess["input"] = format!("{SECRET}\n").into();
    seen += &contest.post(&eve, "run", guess).text;
    for path in [
        "me",
        "task?name=double",
        "standings",
        "standings?html",
        "contest",
    ] {
        seen += &contest.get(&eve, path).json().to_string();
    }
    assert!(
        seen.contains("read granted") && seen.contains("Permission denied"),
        "{seen}"
    );
    for private in [
        SECRET,
        "15308642",
        "unseen",
        "teeing",
        "SQLite",
        contest.host_token(),
    ] {
        assert!(!seen.contains(private), "{private} is in {seen}");
    }

    let [other, missing] = [theirs.json()["id"].clone(), json!(999)]
        .map(|id| contest.get(&eve, &format!("submissions/{id}")));
    assert_eq!((other.status, other.text), (404, missing.text));
    for request in [
        "GET /api/host",
        "GET /api/host/export/submissions.csv",
        "POST /api/host/end",
        "POST /api/host/players/1/link",
        "POST /api/host/rejudge",
        "POST /api/host/announce",
        "POST /api/host/players/1/removal",
        "POST /api/host/submissions/1/removal",
    ] {
        contest
            .0
            .api(&eve, request, Value::Null)
            .is_refused(401, "the host's token");
    }
}

#[test]
fn a_function_cannot_carry_a_hidden_input_into_a_sample_and_generated_cases_are_secret() {
    if !require("python") {
        return;
    }
    let dir = course("languages = ['python']\nform = 'function'");
    dir.write("tasks/double/task.toml", "input = 'json'\ncases = 3")
        .case("tasks/double/cases/1", "[2]", "4")
        .case(
            "tasks/double/cases/secret/1",
            format!("[{SECRET}]"),
            "15308642",
        )
        .write("reference/double/generate.pl", "print'[',$ARGV[0]+10,']'")
        .write("reference/double/solve.pl", "<>=~/\\d+/;print$&*2");
    let contest = Contest::start(&dir);
    let eve = contest.join("Eve");
    let verdict_of = |source: &str| {
        contest.judged(
            &eve,
            &contest.post(&eve, "submissions", program("python", source)),
        )
    };
    let remembering = "def f(n,seen=[]):seen+=[n];return str(seen)if n<9<max(seen)else n*2";
    assert!(!verdict_of(remembering).to_string().contains(SECRET));
    // Under the usual seed, the generated inputs would be 10, 11 and 12.
    let guessing = verdict_of(&format!("lambda n:n*2*(n<13 or n=={SECRET})"));
    assert_eq!(
        guessing["message"],
        "it passes the samples, but not every hidden case"
    );

    let mut own = program("python", "lambda n:0");
    own["input"] = format!("[{SECRET}]").into();
    let reply = contest.post(&eve, "run", own).text;
    assert!(
        reply.contains("event: result") && !reply.contains("15308642"),
        "{reply}"
    );
}

#[test]
fn limits_let_a_class_in_and_keep_abuse_out() {
    let dir = course("join_code = 'tee'");
    let contest = Contest::start(&dir);
    let try_code =
        |name: &str, code| contest.post("", "join", json!({ "name": name, "code": code }));
    for student in 0..60 {
        try_code("x", "tea").is_refused(403, "not the contest's code");
        contest.join(&format!("Student {student}"));
    }
    for (name, status) in [
        (" ", 400),
        (&"x".repeat(41), 400),
        ("a\u{202e}b", 400),
        ("ｓtudent  1 ", 409),
    ] {
        assert_eq!(try_code(name, "tee").status, status, "{name}");
    }
    let ana = contest.join("Ana");
    contest
        .submit("", RIGHT)
        .is_refused(401, "join the contest");
    contest
        .submit(&ana, &"1".repeat((64 << 10) + 1))
        .is_refused(413, "64 KiB");
    for (key, value, cause) in [
        (
            "language",
            json!("python"),
            "the languages of this contest are perl",
        ),
        (
            "task",
            json!("cannon"),
            "the tasks of this contest are double",
        ),
        ("settings", json!({ "header": RIGHT }), "has no `settings`"),
    ] {
        let mut request = program("perl", "");
        request[key] = value;
        contest
            .post(&ana, "submissions", request)
            .is_refused(400, cause);
    }
    contest
        .0
        .send("POST /api/join", &[("Sec-Fetch-Site", "cross-site")], "")
        .is_refused(403, "another site");
    assert!((0..200).any(|_| try_code("x", "tea").status == 429));
    try_code("Late", "tee").is_refused(429, "120 wrong join codes a minute");
}

/// The fixture was written by the first release that had contests, so never write it again.
#[test]
fn a_contest_of_version_1_opens_whole() {
    let dir = course("");
    for name in ["contest.toml", "contest-data/contest.db"] {
        let stored = repository()
            .join("tests/fixtures/released/contest-1")
            .join(name);
        dir.write(name, fs::read(stored).unwrap());
    }
    let contest = Contest::start(&dir);
    assert_eq!(
        contest.standings(),
        json!([[1, "Bor", 1000], [2, "Ana", 900]])
    );
    assert!(contest.get("", "contest").text.contains("Welcome"));
    snapshot!(
        "contest_of_version_1",
        contest
            .get(contest.host_token(), "host/export/submissions.csv")
            .text
    );
}
