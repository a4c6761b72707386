//! On a task with free input and output, a right answer is accepted under any convention, and a wrong one under none.

use serde_json::{Value, json};

use crate::support::{TestDir, assert_verdict, require, snapshot};

/// Task `t`, with these keys and `input -> result` cases.
fn task(keys: &str, cases: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", format!("input = 'json'\n{keys}"));
    for (number, case) in (1..).zip(cases.split(" ; ")) {
        let (input, result) = case.split_once(" -> ").unwrap();
        dir.case(
            &format!("tasks/t/cases/{number}"),
            format!("[{input}]"),
            result,
        );
    }
    dir
}

fn free(kind: &str, cases: &str) -> TestDir {
    let kind = if kind.is_empty() {
        String::new()
    } else {
        format!("kind = '{kind}'")
    };
    task(&format!("free = true\n{kind}"), cases)
}

/// The first n characters of a string.
fn prefix() -> TestDir {
    free(
        "",
        r#""golf", 2 -> "go" ; "a b c", 3 -> "a b" ; "hole", 4 -> "hole" ; "par", 1 -> "p""#,
    )
}

/// The differences of a list.
fn differences() -> TestDir {
    free(
        "",
        "[1, 5, 3] -> [4, -2] ; [7, 20] -> [13] ; [4] -> [] ; [0, 1, 1, 9] -> [1, 0, 8]",
    )
}

/// Whether a number is a multiple of three.
fn multiples_of_three() -> TestDir {
    let cases = [3, 4, 6, 7, 11, 12, 20, 21].map(|n| format!("{n} -> {}", n % 3 == 0));
    free("decision", &cases.join(" ; "))
}

fn squares() -> TestDir {
    free("sequence", " -> [1, 4, 9, 16, 25, 36]")
}

fn judged(dir: &TestDir, extension: &str, source: &str) -> Value {
    dir.judge(&format!("a.{extension}"), source, &[])
}

fn words(record: &Value) -> &str {
    record["convention"]["words"].as_str().unwrap_or_default()
}

/// Checks that each source is accepted with the expected text in its convention's description, and that it is
/// rejected once `from` is replaced by `to`.
fn check(dir: &TestDir, extension: &str, answers: &[(&str, &str, [&str; 2])]) {
    for (source, expected, [from, to]) in answers {
        let record = judged(dir, extension, source);
        assert_verdict(&record, "accepted");
        assert!(words(&record).contains(expected), "{source}: {record:#}");
        assert!(source.contains(from));
        let near = judged(dir, extension, &source.replacen(from, to, 1));
        assert_ne!(near["verdict"], "accepted", "{source}, with {to}: {near:#}");
    }
}

#[test]
fn a_function_takes_its_values_in_any_order_and_shape() {
    let off_by_one = ["$n-1", "$n"];
    check(
        &prefix(),
        "pl",
        &[
            (
                "sub{($n,$_)=@_;substr$_,0,$n}",
                "arg2, then arg1",
                ["0,", "1,"],
            ),
            (
                "sub{my$s=pop;sub{substr$s,0,pop}}",
                "a curried function",
                ["0,", "1,"],
            ),
            (
                "sub{($c,$n)=@_;[map{$_+0}@$c[0..$n-1]]}",
                "the result as code points",
                off_by_one,
            ),
            (
                "sub f{($c,$n)=@_;print@$c[0..$n-1]}",
                "as characters, then arg2, and prints",
                off_by_one,
            ),
        ],
    );
    check(
        &differences(),
        "pl",
        &[
            (
                "sub{map$_[$_]-$_[$_-1],1..$#_}",
                "item by item, and returns the result as several",
                ["]-", "]+"],
            ),
            (
                "sub{($l,$n)=@_;[map$$l[$_]-$$l[$_-1],1..$n-1]}",
                "then the length of",
                off_by_one,
            ),
            (
                "sub{$l=pop;@$l=map$$l[$_]-$$l[$_-1],1..$#$l;0}",
                "leaves the result in argument 1",
                ["1..", "0.."],
            ),
        ],
    );
}

#[test]
fn a_program_reads_lines_words_or_literals_and_prints_any_plain_list() {
    check(
        &prefix(),
        "pl",
        &[
            (
                "$n=<>;print substr<>,0,$n",
                "arg2, then arg1 from standard input, a line each",
                ["0,", "1,"],
            ),
            (
                "print substr$ARGV[0],0,pop",
                "from the command line",
                ["0,", "1,"],
            ),
            ("print substr eval<>,0,<>", "as literals", ["0,", "1,"]),
        ],
    );
    check(
        &differences(),
        "pl",
        &[
            (
                "@a=<>;print$a[$_]-$a[$_-1],$/for 1..$#a",
                "an item on each line",
                ["$/", "''"],
            ),
            (
                "@a=split' ',<>;print$a[$_]-$a[$_-1],','for 1..$#a",
                "with commas between",
                ["1..", "0.."],
            ),
        ],
    );
}

#[test]
fn each_harness_curries_and_reports_its_arguments() {
    for (language, extension, curried, in_place) in [
        (
            "python",
            "py",
            "f=lambda n:lambda s:s[:n+0]",
            "def f(l):l[:]=map(sub,l[1+0:],l)\nfrom operator import*",
        ),
        (
            "javascript",
            "js",
            "n=>s=>s.slice(0,n+0)",
            "l=>{l.map((x,i)=>l[i]=l[i+1+0]-x);l.pop()}",
        ),
        (
            "ruby",
            "rb",
            "->n{->s{s[0,n+0]}}",
            "->l{l[0..]=l.each_cons(2).map{_2-_1+0};0}",
        ),
        (
            "lua",
            "lua",
            "function(n)return function(s)return s:sub(1,n+0)end end",
            "function(l)for i=1,#l do l[i]=l[i+1]and l[i+1]-l[i]+0 end end",
        ),
    ] {
        if require(language) {
            check(&prefix(), extension, &[(curried, "curried", ["+0", "+1"])]);
            check(
                &differences(),
                extension,
                &[(in_place, "in argument 1", ["+0", "+1"])],
            );
        }
    }
}

#[test]
fn a_compiled_function_is_found_too() {
    if require("rust") {
        let record = judged(&prefix(), "rs", "|n:usize|move|s:&'static str|&s[..n]");
        assert_verdict(&record, "accepted");
        assert!(words(&record).contains("curried function that takes arg2, then arg1"));
    }
}

#[test]
fn lists_may_be_zipped_and_pairs_taken_apart() {
    let lists = free(
        "",
        "[1, 2], [3, 5] -> 13 ; [4], [2] -> 8 ; [2, 0, 1], [1, 7, 7] -> 9",
    );
    let pairs = free(
        "",
        "[[1, 3], [2, 5]] -> 13 ; [[4, 2]] -> 8 ; [[2, 1], [0, 7], [1, 7]] -> 9",
    );
    let zipped = "sub{my$s;$s+=$$_[0]*$$_[1]for@{+pop};@_?0:$s}";
    check(&lists, "pl", &[(zipped, "zipped", ["]*", "]+"])]);
    let apart = "sub{($a,$b)=@_;my$s;$s+=$$a[$_]*$$b[$_]for 0..$#$a;$s}";
    check(&pairs, "pl", &[(apart, "column by column", ["]*", "]+"])]);
    if require("haskell") {
        for dir in [lists, pairs] {
            assert_verdict(&judged(&dir, "hs", "sum.map(uncurry(*))"), "accepted");
        }
    }
}

#[test]
fn a_function_in_c_may_fill_a_buffer_and_leave_out_int() {
    if require("c") {
        let text = "f(s,n,o)char*s,*o;{for(;n--;)*o++=*s++;}";
        check(&prefix(), "c", &[(text, "then a buffer", ["n--", "--n"])]);
        let list = "f(*a,n,*o){for(;--n;a++)if(*a+1){*o++=a[1]-*a;}}";
        check(
            &differences(),
            "c",
            &[(list, "then a buffer", ["]-", "]+"])],
        );
    }
}

#[test]
fn a_function_may_read_standard_input() {
    let doubled = free("", "3 -> 6 ; 10 -> 20 ; 7 -> 14");
    for (language, extension, source) in [
        ("c", "c", r#"f(n){scanf("%d",&n);printf("%d",n*2);}"#),
        ("python", "py", "f=lambda:int(input())*2"),
        ("javascript", "js", "f=_=>readline()*2"),
    ] {
        if require(language) {
            let words = "a function that reads the input from standard input";
            check(&doubled, extension, &[(source, words, ["*2", "*3"])]);
        }
    }
}

#[test]
fn a_lambda_may_take_a_stream_and_statements_may_be_a_program() {
    let largest = free("", "[1, 5, 3] -> 6 ; [7, 20] -> 21 ; [4] -> 5");
    if require("java") {
        assert_verdict(
            &judged(&largest, "java", "s->s.map(x->x+1).max()"),
            "accepted",
        );
    }
    if require("csharp") {
        let statements = "Write(ReadLine().Split().Max(x=>int.Parse(x))+1)";
        assert_verdict(&judged(&largest, "cs", statements), "accepted");
    }
}

#[test]
fn a_decision_is_truthy_swapped_or_two_fixed_values() {
    check(
        &multiples_of_three(),
        "pl",
        &[
            ("sub{$_[0]%3?'':$_[0]}", "truthy for yes", ["%3", "%6"]),
            ("sub{$_[0]%3}", "falsy for yes", ["%3", "%3-1"]),
            (
                "print<>%3?'no':'yes'",
                "`yes` for yes and `no` for no",
                ["'no'", "$_.rand"],
            ),
            ("exit<>%3", "exits with 0 for yes", ["%3", "%2"]),
        ],
    );
    // An error is no value, and what is falsy depends on the language.
    assert_verdict(
        &judged(&multiples_of_three(), "pl", "sub{$_[0]%3?die:1}"),
        "runtime-error",
    );
    if require("ruby") {
        assert_verdict(
            &judged(&multiples_of_three(), "rb", "->n{n%3}"),
            "wrong-answer",
        );
    }
}

#[test]
fn a_sequence_is_the_nth_term_the_first_n_or_endless() {
    check(
        &squares(),
        "pl",
        &[
            ("sub{(1+pop)**2}", "nth term counting from 0", ["1+", "2+"]),
            ("print<>**2", "nth term counting from 1", ["**2", "**2%36"]),
            (
                "print$_*$_,$/for 1..<>",
                "the first n terms",
                ["<>", "1+<>"],
            ),
            (
                "print++$i*$i,$/while 1",
                "without end",
                ["while 1", "while$i<7"],
            ),
        ],
    );
    if require("python") {
        let generator = "def f(n=0):\n while 1:n+=1;yield n*n";
        check(
            &squares(),
            "py",
            &[(
                generator,
                "returns the terms without end",
                ["while 1", "while n<6"],
            )],
        );
    }
}

#[test]
fn a_picture_and_a_result_in_any_order_are_compared_as_such() {
    let stairs = free(
        "picture",
        r##"1 -> "#" ; 2 -> " #\n##" ; 3 -> "  #\n ##\n###""##,
    );
    check(
        &stairs,
        "pl",
        &[
            (
                "$n=<>;print' 'x($n-$_),'#'x$_,qq(  \n)for 1..$n",
                "prints the result",
                ["$n-$_", "$n-$_+1"],
            ),
            (
                "sub{$n=pop;[map[(' ')x($n-$_),('#')x$_],1..$n]}",
                "as a list of rows",
                ["1..$n", "reverse 1..$n"],
            ),
        ],
    );
    let divisors = free(
        "any-order",
        "4 -> [1, 2, 4] ; 6 -> [1, 2, 3, 6] ; 7 -> [1, 7]",
    );
    check(
        &divisors,
        "pl",
        &[(
            "sub{$n=pop;[grep$n%$_<1,$n,1..$n-1]}",
            "returns the result",
            ["$n-1", "$n"],
        )],
    );
}

#[test]
fn constants_the_identity_and_the_empty_program_pass_nothing() {
    let digits = free("", "12 -> [1, 2] ; 305 -> [3, 0, 5] ; 7 -> [7]");
    let flatten = free(
        "",
        "[[1], [2, 3]] -> [1, 2, 3] ; [[4, 5]] -> [4, 5] ; [[6], [7]] -> [6, 7]",
    );
    let nonzero = free("decision", "0 -> false ; 1 -> true ; 2 -> true");
    for dir in [multiples_of_three(), squares(), digits, flatten, nonzero] {
        for source in [
            "",
            "sub{1}",
            "sub{pop}",
            "print<>",
            "print'1 4 9 16 25 36 '",
        ] {
            let record = judged(&dir, "pl", source);
            assert_ne!(record["verdict"], "accepted", "{source}: {record:#}");
        }
    }
}

#[test]
fn one_convention_holds_for_every_case() {
    let either_order = "sub{($s,$n)=$_[0]eq'par'||$_[1]eq'par'?reverse@_:@_;substr$s,0,$n}";
    let record = judged(&prefix(), "pl", either_order);
    assert_verdict(&record, "wrong-answer");
    assert_eq!(record["failure"]["case"], "published case 4");

    // Only the longest case tells the two orders apart, and it is not among those that are tried first.
    let cases: Vec<String> = (1..30).map(|n| format!("{n}, {n} -> {}", n + 1)).collect();
    let dir = free("", &(cases.join(" ; ") + " ; 1000, 5 -> 1001"));
    let record = judged(&dir, "pl", "sub{1+pop}");
    assert_verdict(&record, "accepted");
    assert_eq!(
        record["convention"]["settings"]["takes"],
        json!(["arg2", "arg1"])
    );
}

#[test]
fn the_convention_is_shown_and_its_settings_pin_it() {
    let dir = squares();
    dir.write("a.pl", "print$_*$_%36,$/for 1..<>")
        .write("b.pl", "sub{$_[0]**2}");
    snapshot!(
        "convention",
        dir.golf(&["verify", "a.pl", "b.pl", "--task", "t"])
            .exits(1)
            .stdout
    );

    let found = judged(&dir, "pl", "sub{$_[0]**2}");
    let settings = found["convention"]["settings"].as_object().unwrap().iter();
    dir.write(
        "a.pl.toml",
        settings
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect::<String>(),
    );
    assert_eq!(
        judged(&dir, "pl", "sub{$_[0]**2}")["convention"],
        found["convention"]
    );
    assert_verdict(&judged(&dir, "pl", "sub{(1+pop)**2}"), "wrong-answer");
}

#[test]
fn too_few_cases_earn_a_warning() {
    let warning =
        |dir: &TestDir| judged(dir, "pl", "sub{$_[0]%3}")["convention"]["warning"].clone();
    assert_eq!(warning(&multiples_of_three()), Value::Null);
    assert_eq!(
        warning(&free("decision", "3 -> true ; 4 -> false")),
        "too few cases to tell a convention from luck (1 true and 1 false)"
    );
}

#[test]
fn a_task_that_is_not_free_takes_only_the_settings_given() {
    let dir = task("kind = 'decision'", "3 -> true ; 4 -> false ; 5 -> false");
    let judged = |flags: &[&str]| dir.judge("a.pl", "sub{$_[0]%3?'b':'a'}", flags);
    assert_verdict(&judged(&[]), "wrong-answer");
    assert_verdict(&judged(&["--yes", "a", "--no", "b"]), "accepted");
    for (flags, cause) in [
        (&["--yes", "a", "--no", "a"][..], "must differ"),
        (&["--terms", "first"], "not a sequence"),
        (&["--takes", "arg1:bytes"], "expected one of `chars`"),
        (
            &["--passed", "words"],
            "the `function` form has no values passed `words`",
        ),
    ] {
        dir.golf(&[&["verify", "a.pl", "--task", "t"], flags].concat())
            .is_refused(&[cause]);
    }
}

#[test]
fn the_other_commands_find_it_too() {
    let dir = prefix();
    dir.write("golfed/t/a.pl", "$n = <>; print substr <>, 0, $n")
        .write("golfed/t/b.pl", "sub{substr$_[0],0,2}");
    let run = dir.golf_with_input(
        &["run", "golfed/t/a.pl", "--format", "json"],
        r#"["links",3]"#,
    );
    assert_eq!(run.result()["got"], "lin");
    let compared = dir.golf(&["compare", "golfed/t/a.pl", "golfed/t/b.pl"]);
    assert!(compared.stdout.contains("a b c"), "{}", compared.stdout);
    dir.golf(&["bench", "golfed/t/a.pl"]).exits(0);
    let shrunk = dir.golf(&[
        "shrink",
        "golfed/t/a.pl",
        "--budget",
        "2",
        "-o",
        "golfed/t/c.pl",
    ]);
    shrunk.exits(0);
    dir.golf(&["verify", "golfed/t/c.pl"]).exits(0);
}
