//! A contest under load: 100 players send 1,000 submissions at once, while one of them sends endless loops.

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::rig::{Server, course, milliseconds, percentile};

const PLAYERS: usize = 100;
const EACH: usize = 10;
/// What an open page asks for, and the page itself.
const PAGES: [&str; 5] = [
    "/",
    "/api/contest",
    "/api/me",
    "/api/standings?html",
    "/api/standings",
];

struct Sent {
    id: u64,
    player: usize,
    /// The score, if the program is right.
    score: Option<usize>,
    seconds_to_verdict: f64,
}

/// The rounds between these two only fill the database.
fn is_measured(round: usize) -> bool {
    round == 0 || round == 10
}

pub(crate) fn run() {
    let course = course("time_limit = 1");
    fs::write(
        course.path().join("contest.toml"),
        "tasks = ['double']\nlanguages = ['python']",
    )
    .unwrap();
    let server = Server::start(course.path(), &["host", "--listen", "127.0.0.1:0"]);
    let join = |player| {
        server.post("/api/join", "", &json!({ "name": format!("p{player}") }))["token"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let tokens = Vec::from_iter((0..PLAYERS).map(join));
    println!(
        "\n| stored before | pages, median ms | pages, 95% | slowest route, 95% | verdict, median s | verdict, 95% | all judged, s | database, MB |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut all = Vec::new();
    for round in 0..=10 {
        let (started, is_done) = (Instant::now(), AtomicBool::new(false));
        let (sent, pages) = thread::scope(|scope| {
            let reader = scope.spawn(|| read_pages(&server, &tokens, &is_done));
            let (server, tokens) = (&server, &tokens);
            let players =
                Vec::from_iter((0..PLAYERS).map(|player| {
                    scope.spawn(move || play(server, &tokens[player], player, round))
                }));
            let sent = Vec::from_iter(players.into_iter().flat_map(|it| it.join().unwrap()));
            is_done.store(true, Relaxed);
            (sent, reader.join().unwrap())
        });
        if is_measured(round) {
            let waits = Vec::from_iter(
                sent.iter()
                    .filter(|it| it.player > 0)
                    .map(|it| it.seconds_to_verdict),
            );
            let files = fs::read_dir(course.path().join("contest-data"))
                .unwrap()
                .flatten();
            let size: u64 = files.map(|it| it.metadata().unwrap().len()).sum();
            println!(
                "| {} | {:.1} | {:.1} | {:.1} | {:.1} | {:.1} | {:.0} | {:.1} |",
                all.len(),
                percentile(&pages.concat(), 50),
                percentile(&pages.concat(), 95),
                pages
                    .iter()
                    .map(|it| percentile(it, 95))
                    .fold(0.0, f64::max),
                percentile(&waits, 50),
                percentile(&waits, 95),
                started.elapsed().as_secs_f64(),
                size as f64 / 1e6,
            );
        }
        // This keeps each player within the limit on submissions a minute.
        sleep(Duration::from_secs(11).saturating_sub(started.elapsed()));
        all.extend(sent);
        check_standings(&server, &all);
    }
    println!(
        "All {} submissions got the right verdict, and the standings were right after each round.",
        all.len()
    );
}

/// Sends the player's submissions without a pause, and then waits for each verdict. Player 0 sends endless loops.
fn play(server: &Server, token: &str, player: usize, round: usize) -> Vec<Sent> {
    let submit = |number: usize| {
        let (code, verdict) = match (player, (player + number) % 4) {
            _ if !is_measured(round) => ("print(int(input())*2)", "accepted"),
            (0, _) => ("while 1:0", "time-limit"),
            (_, 0) => ("print(int(input())*2%100)", "wrong-answer"),
            _ => ("print(int(input())*2)", "accepted"),
        };
        // The comment makes each measured source new, so that its verdict does not come from the cache.
        let comment = if is_measured(round) {
            format!("#{player}.{round}.{number}")
        } else {
            "#".repeat(40)
        };
        let source = format!(
            "{code}{comment}{}",
            " ".repeat((player * 31 + number * 17 + round * 7) % 50)
        );
        let started = Instant::now();
        let reply = server.post(
            "/api/submissions",
            token,
            &json!({ "task": "double", "language": "python", "source": source }),
        );
        (
            reply["id"].as_u64().expect("it is acknowledged"),
            started,
            verdict,
            source.len(),
        )
    };
    let wait = |(id, started, verdict, score): (u64, Instant, &str, usize)| loop {
        let state: Value =
            serde_json::from_str(&server.get(&format!("/api/submissions/{id}"), token)).unwrap();
        if state["state"] == "judged" {
            assert_eq!(state["verdict"], verdict);
            let (score, seconds_to_verdict) = (
                (verdict == "accepted").then_some(score),
                started.elapsed().as_secs_f64(),
            );
            break Sent {
                id,
                player,
                score,
                seconds_to_verdict,
            };
        }
        sleep(Duration::from_millis(500));
    };
    Vec::from_iter((0..EACH).map(submit))
        .into_iter()
        .map(wait)
        .collect()
}

/// Returns the times of each of [`PAGES`].
fn read_pages(server: &Server, tokens: &[String], is_done: &AtomicBool) -> [Vec<f64>; PAGES.len()] {
    let mut times = PAGES.map(|_| Vec::new());
    for token in tokens.iter().cycle().take_while(|_| !is_done.load(Relaxed)) {
        for (path, times) in PAGES.iter().zip(&mut times) {
            times.push(milliseconds(|| drop(server.get(path, token))));
        }
        sleep(Duration::from_millis(20));
    }
    times
}

/// Works the standings out from what was sent, and compares them with the server's.
fn check_standings(server: &Server, all: &[Sent]) {
    let mut bests = BTreeMap::new();
    for (sent, score) in all.iter().filter_map(|it| Some((it, it.score?))) {
        let best = bests.entry(sent.player).or_insert((score, sent.id));
        *best = (score, sent.id).min(*best);
    }
    let shortest = bests.values().min().unwrap().0 as f64;
    let points = |score: usize| (1000.0 * shortest / score as f64).round() as i64;
    let mut order = Vec::from_iter(
        bests
            .iter()
            .map(|(player, &(score, id))| (-points(score), id, *player)),
    );
    order.sort();
    order.extend((!bests.contains_key(&0)).then_some((0, 0, 0)));
    let expected = (1..)
        .zip(order)
        .map(|(rank, (points, _, player))| json!([rank, format!("p{player}"), -points]));
    let standings: Value = serde_json::from_str(&server.get("/api/standings", "")).unwrap();
    let rows = standings["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["rank"], it["player"], it["points"]]));
    assert_eq!(Vec::from_iter(rows), Vec::from_iter(expected));
}
