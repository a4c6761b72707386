//! Posted answers: `count` and `verify` check their claims, and `post` writes them.

use serde_json::{Value, json};

use crate::support::{Run, TestDir, assert_verdict, require, snapshot};

const ANSWER: &str = include_str!("../fixtures/answers/answer.md");
const PAGE: &str = include_str!("../fixtures/answers/page.html");
const API: &str = include_str!("../fixtures/answers/api.json");

fn count(dir: &TestDir, args: &[&str]) -> Run {
    dir.golf(&[&["count", "--format", "json"], args].concat())
}

fn count_post(markdown: &str, args: &[&str]) -> Run {
    count(
        TestDir::new().write("a.md", markdown),
        &[&["a.md"], args].concat(),
    )
}

fn fields(record: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| record[name].clone()).collect()
}

fn doubling() -> TestDir {
    let dir = TestDir::new();
    dir.case("tasks/double/cases/1", "4\n", "8\n");
    dir
}

#[test]
fn a_claim_holds_only_at_the_exact_size() {
    for (header, score, claimed) in [
        ("Ruby, <s>70</s> <del>66</del> 4 bytes", 4, 4),
        ("Perl, 4 + 1 (-p) = 5 Bytes", 5, 5),
        ("sed, 5 bytes (4 + 1)", 5, 5),
        ("PHP, 4+1 bytes", 5, 5),
        ("Perl 5 `-p`, 4 bytes", 4, 4),
        ("Python 3 4", 4, 4),
    ] {
        let record = count_post(&format!("# {header}\n\n    abcd\n"), &[])
            .exits(0)
            .result();
        assert_eq!(
            fields(&record, &["bytes", "score", "claimed", "claim_holds"]),
            json!([4, score, claimed, true])
        );
        // A sum without flags may be that of two parts of the code.
        let may_be_all_code = header.contains('+') && !header.contains("-p");
        for code in ["abc", if may_be_all_code { "abcdef" } else { "abcde" }] {
            let record = count_post(&format!("# {header}\n\n    {code}\n"), &[])
                .exits(1)
                .result();
            assert_eq!(
                fields(&record, &["claimed", "claim_holds"]),
                json!([claimed, false])
            );
        }
    }
}

#[test]
fn a_claim_is_checked_in_its_own_unit_and_code_page() {
    for (header, code, bytes, exit) in [
        ("Jelly, 3 bytes", "Ḥ\nÇ", 3, 0),
        ("Jelly, 2 bytes", "Ḥλ", 5, 1),
        ("05AB1E (legacy), 2 bytes", "ǝ€", 2, 0),
        ("Husk, 2 bytes", "Σ→", 2, 0),
        ("Charcoal, 4 bytes", "Ａ█", 4, 0),
        ("Vyxal, 2 bytes", "λ⟑", 2, 0),
        ("Vyxal 3, 2 bytes", "λ⟑", 5, 1),
        ("Thunno 2, 2 bytes", "§Ä", 2, 0),
        ("Japt, 2 bytes", "ò¬", 2, 0),
        ("Japt, 2 bytes", "ò→", 5, 1),
        ("Vyxal 3, 2 bytes", "λᵃ", 2, 0),
        ("Vyxal 3, 2 bytes", "λ⎂", 2, 0),
        ("APL (Dyalog Unicode), 3 bytes", "⌽⍳⎕", 3, 0),
        ("APL (Dyalog Unicode), 4 bytes", "⌽⍳⎕", 3, 1),
        ("APL (Dyalog Unicode), 3 bytes", "'好'", 5, 1),
        ("Pyth, 3 bytes", "\"àà", 3, 0),
        ("Charcoal, 3 bytes", "aéb", 3, 0),
        ("BQN, 3 bytes", "+´𝕩", 3, 0),
        ("Uiua 0.11.0, 3 bytes", "/+⇡", 3, 0),
        ("Stax, 2 bytes", "ü☺", 2, 0),
        ("MathGolf, 2 bytes", "╒Σ", 2, 0),
        ("Nekomata, 2 bytes", "ᵐ∑", 2, 0),
        ("Brachylog v2, 3 bytes", "⟦₁+", 3, 0),
        ("Canvas, 2 bytes", "Ａ↷", 2, 0),
        ("Retina 0.8.2, 3 bytes", "a\n¶", 3, 0),
        ("APL, 2 chars", "⍳⍵", 2, 0),
        ("APL, 6 chars", "⍳⍵", 2, 1),
        ("APL, 2 chars, 6 bytes", "⍳⍵", 6, 0),
    ] {
        let run = count_post(&format!("# {header}\n```\n{code}\n```"), &[]);
        assert_eq!(
            (&run.result()["bytes"], run.code),
            (&json!(bytes), exit),
            "{header}"
        );
    }
}

/// Each line of the fixture is a header, its text with `⏎` for a line end, whether the claim holds, and words of a note.
#[test]
fn a_claim_is_false_only_if_no_fair_way_of_counting_gives_it() {
    let rows = include_str!("../fixtures/answers/claims.txt").lines();
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split(" ¦ ").collect()).collect();
    let post = |row: &Vec<&str>| format!("# {}\n\n{}\n\n", row[0], row[1].replace('⏎', "\n"));
    let records = count_post(&rows.iter().map(post).collect::<String>(), &[])
        .exits(1)
        .results();
    assert_eq!(records.len(), rows.len());
    for (row, record) in rows.iter().zip(records) {
        let holds = record.get("claim_holds");
        let holds = holds.map_or("absent".into(), Value::to_string);
        assert_eq!(holds, row[2], "{record}");
        let is_noted = row.get(3).is_none_or(|it| record.to_string().contains(it));
        assert!(is_noted, "{record}");
    }
}

#[test]
fn a_claim_that_cannot_be_checked_is_not_a_failure() {
    let text = "# Vyxal, 20 bits, 2.5 bytes\n\n    abc\n\n# Lua, 1 byte\n\n    x";
    let records = count_post(text, &[]).exits(0).results();
    let claims = records.iter();
    let claims: Value = claims
        .map(|it| fields(it, &["claimed", "claim_holds"]))
        .collect();
    assert_eq!(claims, json!([[2.5, null], [1, true]]));
}

#[test]
fn a_reply_of_the_api_that_is_not_whole_is_named() {
    let dir = TestDir::new();
    let reply = |bytes: &[u8]| count(dir.write("a.json", bytes), &["a.json"]);
    let more = br#"{"items": [{"body": "<h1>C, 1 byte</h1><pre>x</pre>"}], "has_more": true}"#;
    assert!(reply(more).exits(0).stdout.contains("has_more"));
    let error = reply(
        br#"{"error_id": 502, "error_name": "throttle_violation", "error_message": "too many"}"#,
    );
    assert!(!error.stderr.contains("--raw"));
    error.is_refused(&["a.json", "502", "throttle_violation", "too many"]);
    reply(br#"{"items": []}"#).is_refused(&["lists no answers"]);
    reply(b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0").is_refused(&["a.json", "gzip"]);
}

#[test]
fn a_links_compiler_flags_go_to_javas_compiler() {
    if !require("java") {
        return;
    }
    // It prints the name of a parameter, which only `javac -parameters` keeps, and a property of the JVM.
    let code = "class M{public static void main(String[]kept){System.out.print(M.class.getMethods()[0].getParameters()[0].getName()+System.getProperty(\"p\"));}}";
    let dir = TestDir::new();
    dir.case("tasks/name/cases/1", "", "kept1");
    let post = format!(
        "# Java\n\n    {code}\n\n[Try it online!](https://tio.run/##RYxNC4MwEET/inhKKIb2XHrr1VLwKB62urXxK0uyCiL@ddNYSnsa5jHzGpggaarW@7ID56J0ofHR6TJyDBxiMrqKetCDyNjqoc6LFonlks2OsVdmZEWBs0jVR6Bq5BT5ZSonZH4s9n4HCz0y2j@6BSDk4WvZN9YQWp5FTLGU53X1fiufHdTOJ/T7b4ZYmyGwK11Obw)"
    );
    assert_verdict(&dir.judge("a.md", &post, &[]), "accepted");
}

#[test]
fn golf_toml_can_give_a_posted_language_its_code_page() {
    let dir = TestDir::new();
    dir.write("a.md", "# Abacus 1.2, 2 bytes\n\n    ωα");
    let table = dir.golf(&["count", "a.md"]).exits(0).stdout;
    assert!(table.contains("cannot be checked: it is the number of characters"));
    dir.write(
        "golf.toml",
        "[languages.abacus]\ncode_page = 'greek'\n[code_pages.greek]\ncharacters = 'αω'",
    );
    assert_eq!(
        count(&dir, &["a.md", "--hex"]).exits(0).result()["hex"],
        "0100"
    );
}

#[test]
fn flags_cost_what_the_task_charges() {
    let free = "# Pip `-s`, 3 bytes\n\n    abc";
    assert_eq!(
        count_post(free, &[]).exits(0).result()["uncounted"],
        json!(["flags -s"])
    );
    assert_eq!(
        count_post(free, &["--task", "cannon"]).exits(1).result()["score"],
        4
    );
    count_post(
        "# Pip, 4 bytes\n\n3 bytes of code, +1 for `-s`.\n\n    abc",
        &["--task", "cannon"],
    )
    .exits(0);
    count_post("# Pip `-rs`, 3 + 1 bytes\n\n    abc", &["--task", "cannon"]).exits(1);
}

#[test]
fn an_ambiguity_is_reported_and_not_resolved_in_the_claims_favour() {
    let two_blocks = "# C, 2 bytes\n\n    abc\n\nOr:\n\n    ab";
    let record = count_post(two_blocks, &[]).exits(0).result();
    assert!(record.get("claim_holds").is_none());
    let notes = record["answer"]["notes"].to_string();
    assert!(
        notes.contains("ambiguous") && notes.contains("--block 2"),
        "{notes}"
    );
    count_post(two_blocks, &["--block", "2"]).exits(0);
    count_post(two_blocks, &["--block", "3"]).is_refused(&["a.md: line 1", "2 code block"]);
    let spaced = count_post("# C, 2 bytes\n\n    ab \n", &[]).exits(1);
    assert!(spaced.stdout.contains("white space at its end"));
    let two_scores = count_post("# C, 3 2 bytes\n\n    abc", &[])
        .exits(1)
        .result();
    assert!(
        two_scores["answer"]["notes"]
            .to_string()
            .contains("ambiguous")
    );
    let no_score = count_post("# Python 3\n\n    abc", &[]).exits(0).result();
    assert_eq!(
        fields(&no_score, &["language", "bytes", "claimed"]),
        json!(["python", 3, null])
    );
}

#[test]
fn an_unreadable_answer_is_an_error_and_the_others_are_still_read() {
    count_post("Only prose.", &[]).is_refused(&["a.md", "no answer", "--raw"]);
    assert_eq!(count_post("Only prose.", &["--raw"]).result()["bytes"], 11);
    let run = count_post("# C, 1 byte\n\nLost.\n\n# Lua, 1 byte\n\n    x", &[]);
    assert_eq!(run.result()["language"], "lua");
    run.is_refused(&["a.md: line 1", "no code block"]);
    count(
        TestDir::new().write("a.json", "{\n\"items\": ["),
        &["a.json"],
    )
    .is_refused(&["a.json", "line 2"]);
}

#[test]
fn an_answer_reads_the_same_however_it_was_saved() {
    for (name, text) in [("a.md", ANSWER), ("a.HTML", PAGE), ("a.json", API)] {
        let dir = TestDir::new();
        let clean = count(dir.write(name, text), &[name, "--hex"]).results();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [windows.clone().into_bytes(), little, big] {
            assert_eq!(
                count(dir.write(name, saved), &[name, "--hex"]).results(),
                clean,
                "{name}"
            );
        }
    }
}

#[test]
fn a_folder_of_pages_gives_a_row_for_each_answer() {
    let dir = TestDir::new();
    dir.write("saved/page.html", PAGE)
        .write("saved/api.json", API)
        .write("saved/answer.md", ANSWER);
    snapshot!(
        "answers-counted",
        dir.golf(&["count", "saved"]).exits(1).stdout
    );
}

#[test]
fn hex_shows_each_byte_under_its_character() {
    let dir = TestDir::new();
    dir.write("a.py", b"print('\xc3\xa9\x1b\t\xff')#0123456789\n")
        .write("a.charcoal", "Ａ█\n")
        .write("raw.jelly", b"\xaf\x7f");
    snapshot!(
        "count-hex",
        dir.golf(&["count", "--hex", "a.py", "a.charcoal", "raw.jelly"])
            .exits(0)
            .stdout
    );
    assert_eq!(
        count(dir.write("a.japt", "ò→"), &["--hex", "a.japt"]).result()["hex"],
        "c3b2e28692"
    );
}

#[test]
fn verify_needs_both_a_right_program_and_a_true_claim() {
    if !require("python") || !require("perl") {
        return;
    }
    let dir = doubling();
    dir.write("right.md", ANSWER)
        .write("wrong.md", ANSWER.replace("*2", "*3"))
        .write("page.html", PAGE);
    assert_verdict(&dir.verify(&["right.md"]).exits(0).result(), "accepted");
    assert_verdict(&dir.verify(&["wrong.md"]).exits(1).result(), "wrong-answer");
    let results = dir.verify(&["page.html"]).exits(1).results();
    let found: Vec<Value> = results
        .iter()
        .map(|record| fields(record, &["verdict", "claim_holds"]))
        .collect();
    assert_eq!(
        json!(found),
        json!([["accepted", true], ["accepted", false], ["skipped", true]])
    );
    dir.verify(&["page.html", "--answer", "1"]).exits(0);
    dir.verify(&["page.html", "--answer", "3"])
        .is_refused(&["does not know Abacus"]);
}

#[test]
fn a_post_reads_back_to_the_same_bytes_and_score() {
    let sources: [(&str, &[u8], &[&str]); 9] = [
        ("a.py", b"\n\n\tprint('```')  \n\n", &[]),
        ("b.py", b"#coding:L1\r\nprint('\xe9\0')\r", &[]),
        ("c.py", b"\xef\xbb\xbf1", &[]),
        ("d.py", b"", &[]),
        ("e.jelly", "Ḥ\n¶“".as_bytes(), &[]),
        ("f.charcoal", "Ａ█\r".as_bytes(), &[]),
        (
            "g.pl",
            b"$_*=2",
            &["--flags=-p -F\\ x", "--course=course", "--task=double"],
        ),
        (
            "h.rb",
            b"p 1",
            &["--flags=-n", "--header", "a\n```", "--footer", "\r"],
        ),
        ("i.pip", b"gJk", &["--flags=-s", "--task", "cannon"]),
    ];
    let dir = TestDir::new();
    dir.write("course/tasks/double/task.toml", "count_flags = true")
        .case("course/tasks/double/cases/1", "21", "42");
    for (name, source, flags) in sources {
        let file = count(dir.write(name, source), &[&[name, "--hex"], flags].concat()).result();
        let _ = std::fs::remove_file(dir.path("answer.md"));
        dir.golf(&[&["post", name, "-o", "answer.md"], flags].concat())
            .exits(0);
        let course = flags
            .iter()
            .copied()
            .filter(|it| it.starts_with("--course"));
        let args = Vec::from_iter(course.chain(["answer.md", "--hex"]));
        let posted = count(&dir, &args).exits(0).result();
        let same = ["hex", "language", "bytes", "chars", "score", "uncounted"];
        let same = if name == "i.pip" {
            &same[2..]
        } else {
            &same[..]
        };
        assert_eq!(fields(&posted, same), fields(&file, same), "{name}");
        assert_eq!(posted["claimed"], file["score"]);
    }
    dir.golf(&["post", "a.py", "-o", "a.py"])
        .is_refused(&["overwrite"]);
}

#[test]
fn a_post_is_judged_as_its_file_was() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.write("tasks/sum/task.toml", "input = 'json'")
        .case("tasks/sum/cases/1", "[1, 2]", "3");
    dir.write("f.py", "def g(a,b):return add(a,b)");
    dir.write(
        "f.py.toml",
        "form = 'function'\nentry = 'g'\nheader = 'from operator import*'",
    );
    let post = dir.golf(&["post", "f.py"]).exits(0).stdout;
    assert_verdict(&dir.judge("answer.md", &post, &[]), "accepted");
    snapshot!("post", post);
}
