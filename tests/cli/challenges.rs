//! Tests the path from a pasted challenge to a posted answer, and rules on the source.

use crate::support::{TestDir, assert_verdict, require};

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
    assert_eq!(
        dir.read("tasks/prime/cases/4.in") + &dir.read("tasks/prime/cases/4.out"),
        "[4]\nfalse\n"
    );
    assert!(!dir.path("golfed").exists());

    let (dir, _) = imported(
        "squares.md",
        "# Squares\n\nOutput the nth term. It begins:\n\n    1, 4, 9, 16, 25, ...\n",
    );
    assert_eq!(dir.read("tasks/squares/cases/1.out"), "[1, 4, 9, 16, 25]\n");
    dir.write("vague.md", "# Be brief\n\nShortest code wins.\n\n    x\n")
        .golf(&["import", "vague.md"])
        .is_refused(&["vague.md", "found no cases"]);
}

#[test]
fn an_empty_program_does_not_draw_a_picture() {
    let (dir, _) = imported("box.md", "# Box\n\n```\n2 ->\n##\n##\n\n1 ->\n#\n```\n");
    assert_eq!(dir.read("tasks/box/cases/1.out"), "\"##\\n##\"\n");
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
    assert_eq!(dir.read("tasks/sum/cases/1.in"), "1 2\n");
    dir.golf(&["import", "sum.txt", "--kind", "challenge", "--task", "f"])
        .exits(0);
    assert_eq!(dir.read("tasks/f/cases/1.in"), "[1, 2]\n");
    dir.write("same.txt", "'ab' -> False # differ\n'aa' -> True\n");
    dir.golf(&["import", "same.txt", "--input", "json"])
        .exits(0);
    assert_eq!(
        dir.read("tasks/same/cases/1.in") + &dir.read("tasks/same/cases/1.out"),
        "[\"ab\"]\nfalse\n"
    );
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
    assert_eq!(dir.read("tasks/double/cases/2.out"), "4\n");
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
fn a_posts_link_runs_the_cases_and_reads_back() {
    let (dir, _) = imported(
        "minus.md",
        "# Minus\n\n    5, 3 -> 2\n    1, 4 -> -3\n    9, 2 -> 7\n",
    );
    let in_a_batch = |tag: &str| [2, -3, 7].map(|it| format!("{tag}{it}\n")).concat();
    for (language, name, source, words, printed) in [
        (
            "python",
            "a.py",
            "lambda b,a:a-b",
            "A function that takes arg2, then arg1",
            "2\n-3\n7\n",
        ),
        (
            "python",
            "b.py",
            "import math;lambda a,b:a-b",
            "A function",
            "2\n-3\n7\n",
        ),
        (
            "python",
            "c.py",
            "print(int(input())-int(input()))",
            "A program",
            "2\n\n-3\n\n7\n\n",
        ),
        ("perl", "g.pl", "print<>-<>", "A program", "2\n-3\n7\n"),
        (
            "perl",
            "h.pl",
            "print-pop()+pop",
            "command line",
            "2\n-3\n7\n",
        ),
        (
            "ruby",
            "i.rb",
            "$><<gets.to_i-gets.to_i",
            "A program",
            "2\n-3\n7\n",
        ),
        (
            "bash",
            "j.sh",
            "echo $[$1-$2]",
            "1 of the 3 test cases",
            "7\n",
        ),
        (
            "php",
            "k.php",
            "fn($a,$b)=>$a-$b",
            "A function",
            &in_a_batch("scalars "),
        ),
        (
            "bash",
            "n.sh",
            "f()(echo $[$1-$2])",
            "A function",
            "7\nnull\n7\nnull\n",
        ),
        ("r", "l.r", "\\(a,b)a-b", "A function", &in_a_batch("")),
        (
            "c",
            "m.c",
            "f(a,b){a-=b;return a;}",
            "A function",
            &in_a_batch(""),
        ),
        (
            "javascript",
            "d.js",
            "a=>b=>a-b",
            "A curried function",
            "2\n-3\n7\n",
        ),
        (
            "perl",
            "e.pl",
            "sub{$_[0]-$_[1]}",
            "A function",
            "2\n-3\n7\n",
        ),
        ("ruby", "f.rb", "->a,b{a-b}", "A function", "2\n-3\n7\n"),
    ] {
        if !require(language) {
            continue;
        }
        let post = dir
            .write(name, source)
            .golf(&["post", name])
            .exits(0)
            .stdout;
        assert!(post.contains(words), "{post}");
        assert_verdict(&dir.judge("answer.md", &post, &[]), "accepted");

        // Run the link as the site would: the header, code and footer as one program, on the link's input.
        let url = post.split("](").nth(1).unwrap().split(')').next().unwrap();
        let stem = &name[..1];
        dir.golf(&["import", url, "--task", "site", "--name", stem])
            .exits(0);
        let file = format!("golfed/site/{name}");
        assert_eq!(dir.read(&file), source);
        let input = std::fs::read(dir.path(&format!("{file}.in"))).unwrap_or_default();
        let arguments = std::fs::read_to_string(dir.path(&format!("{file}.args.txt")));
        let (file, elsewhere) = (dir.path(&file), TestDir::new());
        let mut command = vec!["run", file.to_str().unwrap(), "--format=json"];
        if let Ok(arguments) = &arguments {
            command.extend(["--"].into_iter().chain(arguments.lines()));
        }
        let run = elsewhere.golf_with_input(&command, input);
        let got = run.exits(0).result()["got"].as_str().unwrap().to_owned();
        // A harness also prints its markers and the final values of the arguments.
        let lines = got
            .split_inclusive('\n')
            .filter(|it| !it.starts_with("left "));
        let got = lines.collect::<String>().replace("\x1egolf\x1e", "");
        assert_eq!(got, printed, "{name}");
    }
}

#[test]
fn a_function_with_imports_gets_a_link_too() {
    let (dir, _) = imported("half.md", "# Half\n\n    4 -> 2\n    9 -> 4\n    15 -> 7\n");
    if require("haskell") {
        dir.write("a.hs", "import Data.Bits\nf n=shiftR(n::Int)1");
        let post = dir.golf(&["post", "a.hs"]).exits(0).stdout;
        assert!(post.contains("[Attempt This Online!]"), "{post}");
        dir.write("a.md", post).golf(&["count", "a.md"]).exits(0);
    }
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
