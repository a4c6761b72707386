//! Tests the path from a pasted challenge to a posted answer, and rules on the source.

use crate::support::{TestDir, assert_verdict, require, snapshot};

const PRIMES: &str = "# Is it prime?\n\nThis is [tag:code-golf].\n\nTruthy:\n\n    2\n    3\n    13\n\nFalsy:\n\n    4\n    9\n    15\n";

fn imported(name: &str, post: &str) -> (TestDir, String) {
    let dir = TestDir::new();
    let said = dir
        .write(name, post)
        .golf(&["import", name])
        .exits(0)
        .stdout;
    (dir, said)
}

/// The task's `cases.txt`, without the comment at its top.
pub(crate) fn cases(dir: &TestDir, task: &str) -> String {
    let text = dir.read(&format!("tasks/{task}/cases.txt"));
    text.split_once("\n\n").unwrap().1.trim_end().to_owned()
}

#[test]
fn a_challenge_is_not_taken_for_an_answer() {
    let (dir, said) = imported("prime.md", PRIMES);
    assert!(
        said.contains("from an integer to a decision (3 truthy, 3 falsy)"),
        "{said}"
    );
    assert!(
        dir.read("tasks/prime/task.toml")
            .contains("kind = \"decision\"")
    );
    assert!(cases(&dir, "prime").ends_with("13 -> true\n4 -> false\n9 -> false\n15 -> false"));
    assert!(!dir.path("golfed").exists());

    let (dir, _) = imported(
        "squares.md",
        "# Squares\n\nOutput the nth term. It begins:\n\n    1, 4, 9, 16, 25, ...\n",
    );
    assert_eq!(cases(&dir, "squares"), "-> [1, 4, 9, 16, 25]");
    dir.write("vague.md", "# Be brief\n\nShortest code wins.\n\n    x\n")
        .golf(&["import", "vague.md"])
        .is_refused(&["vague.md", "found no cases"]);
}

#[test]
fn an_empty_program_does_not_draw_a_picture() {
    let (dir, _) = imported("box.md", "# Box\n\n```\n2 ->\n##\n##\n\n1 ->\n#\n```\n");
    assert_eq!(cases(&dir, "box"), "2 ->\n> ##\n> ##\n\n1 -> \"#\"");
    if require("python") {
        assert_ne!(dir.judge("a.py", "", &[])["verdict"], "accepted");
        assert_verdict(
            &dir.judge("b.py", "lambda n:'\\n'.join(['#'*n]*n)", &[]),
            "accepted",
        );
    }
}

#[test]
fn a_bare_list_stays_text_unless_it_has_literals() {
    let (dir, _) = imported("sum.txt", "1 2 -> 3\n");
    assert_eq!(cases(&dir, "sum"), "1 2 -> 3");
    assert_eq!(dir.read("tasks/sum/task.toml"), "version = 1\n");
    dir.golf(&["import", "sum.txt", "--kind", "challenge", "--task", "f"])
        .exits(0);
    assert_eq!(cases(&dir, "f"), "1, 2 -> 3");
    dir.write("same.txt", "'ab' -> False # differ\n'aa' -> True\n");
    dir.golf(&["import", "same.txt"]).exits(0);
    assert_eq!(cases(&dir, "same"), "\"ab\" -> false\n\"aa\" -> true");
}

#[test]
fn an_unsure_reading_is_shown_and_needs_consent() {
    let dir = TestDir::new();
    dir.write(
        "half.md",
        "# Half\n\n    1 -> 0,5\n    2 -> 1\n    3 -> 1,5\n",
    );
    let run = dir.golf(&["import", "half.md"]).exits(1);
    assert!(
        run.stderr.contains("--yes") && !dir.path("tasks").exists(),
        "{}",
        run.stderr
    );
    snapshot!("import_unsure", run.stdout);
    dir.golf(&["import", "half.md", "--yes"]).exits(0);
    assert_eq!(cases(&dir, "half"), "1 -> [0, 5]\n2 -> [1]\n3 -> [1, 5]");
}

#[test]
fn a_challenge_can_come_from_standard_input_and_be_imported_again() {
    let dir = TestDir::new();
    let import = |cases: &str, flags: &[&str]| {
        dir.golf_with_input(
            &[&["import", "-"], flags].concat(),
            format!("# Double it\n\n{cases}").into_bytes(),
        )
    };
    import("    1 -> 2\n    2 -> 4\n", &[]).exits(0);
    let settings = dir.read("tasks/double-it/task.toml") + "# Mine.\ntime_limit = 9\n";
    dir.write("tasks/double-it/task.toml", &settings);
    import("    1 -> 2\n    2 -> 4\n    3 -> 6\n", &[]).exits(0);
    assert_eq!(cases(&dir, "double-it"), "1 -> 2\n2 -> 4\n3 -> 6");

    dir.write("tasks/double-it/cases.txt", "9 -> 18");
    assert!(
        import("    1 -> 2\n    2 -> 4\n", &[])
            .exits(1)
            .stdout
            .contains("this replaces cases")
    );
    assert_eq!(dir.read("tasks/double-it/cases.txt"), "9 -> 18");
    import("    1 -> 2\n    2 -> 4\n", &["--yes"]).exits(0);
    assert_eq!(dir.read("tasks/double-it/cases.txt.2.bak"), "9 -> 18");
    assert_eq!(dir.read("tasks/double-it/task.toml"), settings);
}

#[test]
fn block_picks_one_of_two_lists_of_cases() {
    let dir = TestDir::new();
    let post = "# Sum\n\n## Test cases\n\n```\n[1, 2] -> 3\n[4] -> 4\n```\n\nWith labels:\n\n```\nIn: [5, 6]\nOut: 11\nIn: []\nOut: 0\n```\n";
    let run = dir
        .write("sum.md", post)
        .golf(&["import", "sum.md"])
        .exits(1);
    assert!(
        run.stdout
            .contains("--block N reads only one code block: 1 at line 6, 2 at line 13"),
        "{}",
        run.stdout
    );
    for (block, expected) in [
        ("1", "[1, 2] -> 3\n[4] -> 4"),
        ("2", "[5, 6] -> 11\n[] -> 0"),
    ] {
        dir.golf(&["import", "sum.md", "--block", block, "--task", block])
            .exits(0);
        assert_eq!(cases(&dir, block), expected);
    }
}

#[test]
fn a_statement_with_exact_input_and_output_becomes_a_strict_task() {
    let judge = "Time limit: 1.00 s Memory limit: 512 MB\nFind the sum.\n\nInput\n\nThe first line has n.\n\nOutput\n\nPrint the sum.\n\nExample\n\nInput:\n2\n3 4\n\nOutput:\n7\n\nExplanation: 3 and 4 make 7.\n";
    let anarchy = "Sum\nProblem\nFind the sum.\n\nOptions\nexec is denied\n\nSample input:_\n2\n3 4\nSample output:\n7\nRanking\nRuby _\nRank\tUser\tSize\n";
    for statement in [judge, anarchy] {
        let (dir, _) = imported("sum.txt", statement);
        assert_eq!(cases(&dir, "sum"), "< 2\n< 3 4\n-> 7");
        assert_eq!(dir.read("tasks/sum/task.toml"), "version = 1\n");
        if require("perl") {
            assert_verdict(
                &dir.judge("a.pl", "<>;print eval<>=~y/ /+/r", &[]),
                "accepted",
            );
        }
    }
}

#[test]
fn a_json_list_of_cases_is_imported() {
    let (dir, _) = imported(
        "rev.json",
        r#"[{"input": [1, 2], "output": [2, 1]}, {"output": [], "input": []}]"#,
    );
    assert_eq!(cases(&dir, "rev"), "[1, 2] -> [2, 1]\n[] -> []");
}

#[test]
fn verify_all_shows_the_cases_after_a_failure_too() {
    let (dir, _) = imported(
        "half.md",
        "# Half\n\n    4 -> 2\n    9 -> 4\n    16 -> 8\n    15 -> 7\n",
    );
    if require("python") {
        snapshot!(
            "verify_all",
            dir.write("a.py", "lambda n:-(-n//2)")
                .golf(&["verify", "a.py", "--all"])
                .exits(1)
                .stdout
        );
    }
}

#[test]
fn a_claim_may_count_an_import_as_a_term_of_its_own() {
    let code = "import java.util.*;l->Collections.max(l)+1000";
    let dir = TestDir::new();
    dir.write(
        "a.md",
        format!("### Java 8, 26 + 19 = 45 bytes\n\n    {code}\n"),
    );
    let record = dir
        .golf(&["count", "a.md", "--format=json"])
        .exits(0)
        .result();
    assert_eq!(
        (&record["score"], &record["claim_holds"]),
        (&45.into(), &true.into())
    );
}

#[test]
fn a_hint_names_the_setting_that_an_answer_needs() {
    let find = "# Find\n\nYou may use 0-based or 1-based indexes.\n\n    [5, 6], 6 -> 2\n    [7], 7 -> 1\n    [3, 2, 1], 1 -> 3\n";
    let pick = "# Pick\n\nThe input may be 0-indexed.\n\n    [5, 6], 2 -> 6\n    [7], 1 -> 7\n    [3, 9, 1], 2 -> 9\n";
    let half = "# Half\n\n    4 -> 2\n    9 -> 4\n    15 -> 7\n";
    for (language, post, name, source, hint, flag) in [
        ("perl", half, "a.pl", "$_>>=1", "--flags=-p", "--flags=-p"),
        (
            "python",
            PRIMES,
            "a.py",
            "lambda n:[1/(n%k)for k in range(2,n)]",
            "--result exit-code",
            "--result=exit-code",
        ),
        (
            "python",
            find,
            "a.py",
            "lambda l,n:l.index(n)",
            "--result-as minus1",
            "--result-as=minus1",
        ),
        (
            "python",
            pick,
            "a.py",
            "lambda l,n:l[n]",
            "--takes arg1:minus1",
            "--takes=arg1,arg2:minus1",
        ),
    ] {
        if require(language) {
            let (dir, _) = imported("task.md", post);
            let record = dir.judge(name, source, &[]);
            assert!(
                record["verdict"] == "accepted"
                    || record["message"].as_str().unwrap().contains(hint),
                "{record}"
            );
            assert_verdict(&dir.judge(name, source, &[flag]), "accepted");
        }
    }
}

#[test]
fn answers_find_the_task_of_their_question() {
    let question = |id, factor| {
        format!(
            r#"{{"items":[{{"question_id":{id},"title":"Times","body":"<pre>1 -&gt; {factor}\n10 -&gt; {factor}0</pre>"}}]}}"#
        )
    };
    let (dir, _) = imported("double.json", &question(7, 2));
    dir.write("triple.json", question(8, 3))
        .golf(&["import", "triple.json"])
        .exits(0);
    if require("python") {
        let answers = r##"{"items":[{"answer_id":1,"question_id":8,"body_markdown":"# Python 3, 12 bytes\n\n    lambda n:n*3"}]}"##;
        let record = dir.judge("answers.json", answers, &[]);
        assert_verdict(&record, "accepted");
        assert_eq!(record["task"], "triple");
    }
}

#[test]
fn a_saved_page_brings_its_task_and_its_answers() {
    let page = r#"<div id="question" data-questionid="7"><div class="js-post-body"><pre>1 -&gt; 2
2 -&gt; 4</pre></div></div><div id="answer-9" class="answer"><div class="js-post-body"><h1>Python, 12 bytes</h1><pre>lambda n:n*2</pre></div></div>"#;
    let (dir, _) = imported("double.html", page);
    assert_eq!(cases(&dir, "double"), "1 -> 2\n2 -> 4");
    assert_eq!(dir.read("golfed/double/double.py"), "lambda n:n*2");
}

#[test]
fn a_footer_may_call_a_function() {
    let dir = TestDir::new();
    dir.write("tasks/double/task.toml", "input = 'json'").case(
        "tasks/double/cases/1",
        "[21]",
        "42",
    );
    for (language, name, function, footer) in [
        (
            "c",
            "f.c",
            "f(n){return n*2;}",
            "main(n){scanf(\"[%d\",&n);printf(\"%d\",f(n));}",
        ),
        (
            "awk",
            "f.awk",
            "function f(n){return n*2}",
            "{print f(substr($0,2))}",
        ),
    ] {
        if require(language) {
            assert_verdict(
                &dir.judge(name, function, &["--footer", footer]),
                "accepted",
            );
            let wrong = function.replace('2', "3");
            assert_verdict(
                &dir.judge(name, wrong, &["--form=function", "--footer", footer]),
                "wrong-answer",
            );
        }
    }
}

#[test]
fn verify_and_shrink_enforce_source_rules() {
    let dir = TestDir::new();
    dir.write("tasks/ten/task.toml", "[source]\nforbidden = '0'")
        .case("tasks/ten/cases/1", "", "10");
    let record = dir.judge("a.pl", "print\n10", &[]);
    assert_verdict(&record, "compile-error");
    assert_eq!(
        record["message"],
        "'0' (U+0030) at line 2, column 2 is not allowed in the source"
    );

    dir.write("tasks/ten/task.toml", "[source]\npattern = 'print  .*'");
    dir.write("b.pl", "print  10 ;  ")
        .golf(&["shrink", "b.pl", "-o", "c.pl"])
        .exits(0);
    assert!(dir.read("c.pl").starts_with("print  1"));

    dir.write("tasks/ten/task.toml", "[source]\npattern = '('");
    dir.golf(&["verify", "b.pl"])
        .is_refused(&["task.toml", "line 2"]);
}

#[test]
fn an_answer_gets_the_sites_implicit_defaults() {
    let (dir, _) = imported("half.md", "# Half\n\n    4 -> 2\n    9 -> 4\n    15 -> 7\n");
    for (language, header, source) in [
        ("perl", "Perl", "say int<>/2"),
        ("perl", "Perl `-pe`", "$_>>=1"),
        ("perl", "Perl `-MList::Util=sum`", "say int sum(<>)/2"),
        ("ruby", "Ruby `-rdate`", "->n{Date&&n/2}"),
        ("php", "PHP", "echo$argn>>1;"),
        ("php", "PHP", "<?=$_GET[n]>>strlen(a);"),
        ("python2", "Python", "print input()/2"),
        ("r", "R", "scan()%/%2"),
    ] {
        if require(language) {
            let post = format!("# {header}, {} bytes\n\n    {source}\n", source.len());
            let record = dir.judge("answer.md", post, &[]);
            assert_verdict(&record, "accepted");
            assert_eq!(record["language"], language);
        }
    }
}

#[test]
fn a_failure_that_challenges_excuse_is_named_as_one() {
    let cases = "# Square\n\n    2 -> 4\n    3 -> 9\n    5 -> 25\n    70000 -> 4900000000\n";
    let (dir, _) = imported("square.md", cases);
    let record = dir.judge("a.pl", "sub{$_[0]**2%2**32}", &[]);
    assert_verdict(&record, "wrong-answer");
    assert!(record["message"].as_str().unwrap().contains("overflow"));
}
