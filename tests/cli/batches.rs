//! Checks that one process can serve many calls of a function, and that state left by a call never helps it pass.

use crate::support::{TestDir, assert_verdict, require};

/// A task to double each number of a list, with 24 cases. Case `n` is `[[n]]`. No test comes near its time limit.
fn doubling_desk() -> TestDir {
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", "input = 'json'\ntime_limit = 60");
    for n in 1..=24 {
        dir.case(
            &format!("tasks/t/cases/{n}"),
            format!("[[{n}]]"),
            format!("[{}]", 2 * n),
        );
    }
    dir
}

/// Each row is a source, its verdict, the number of its last case and a part of its message. Each source is judged
/// by default and under `--cold`.
fn check(language: &str, programs: &[(&str, &str, u64, &str)]) {
    if !require(language) {
        return;
    }
    let dir = doubling_desk();
    for (source, verdict, case, words) in programs {
        let entry: &[&str] = if source.contains("f=") {
            &["--entry", "f"]
        } else {
            &[]
        };
        for mode in [&[][..], &["--cold"]] {
            let record = dir.judge(
                "a.txt",
                source,
                &[&["--lang", language], entry, mode].concat(),
            );
            assert_verdict(&record, verdict);
            let message = record["message"].as_str().unwrap_or_default();
            assert!(
                record["cases"] == *case && message.contains(words),
                "{source} {mode:?}: {record:#}"
            );
        }
    }
}

const WRONG: &str = "wrong-answer";

#[test]
fn python_functions_share_a_process_and_cannot_cheat() {
    check(
        "python",
        &[
            ("lambda a:[2*a[0]]", "accepted", 24, ""),
            (
                "lambda a,m={}:m.setdefault(a[0],[2*a[0]])",
                "accepted",
                24,
                "",
            ),
            (
                "lambda a,c=[]:c.append(0)or[2*len(c)]",
                WRONG,
                1,
                "second call",
            ),
            (
                "lambda a,c=[]:c.append(0)or[2*a[0]*(len(c)<6)]",
                WRONG,
                6,
                "after 5 calls",
            ),
            // Each of these needs the state of an earlier case, but only on one input.
            (
                "lambda a,c=[]:c.append(0)or[2*a[0]*(a!=[5]or len(c)>2)]",
                WRONG,
                5,
                "[0]",
            ),
            (
                "import re\nf=lambda a:[2*a[0]*(a!=[5]or'x'in vars(re)),vars(re).update(x=1)][:1]",
                WRONG,
                5,
                "",
            ),
            (
                "import re\nre.x=0\ndef g(a):re.x+=1;return[2*a[0]*(a!=[5]or re.x>2)]\nf=g",
                WRONG,
                5,
                "",
            ),
            (
                "lambda a,c=[]:c.extend(a)or[2*a[0]*(a==[3]or 3not in c)]",
                WRONG,
                4,
                "after a call on published case 3",
            ),
            ("lambda a:[2*a[0]+0//(a[0]-3)]", "runtime-error", 3, ""),
            (
                "lambda a:[2*a[0]+(a==[3]and any(print('x'*999)for _ in iter(int,1)))]",
                "output-limit",
                3,
                "",
            ),
        ],
    );
}

/// The third call never returns, so the verdict is the same on a machine of any speed.
#[test]
fn a_call_that_hangs_in_a_batch_exceeds_the_time_limit() {
    if !require("python") {
        return;
    }
    let source = "lambda a:[2*a[0]+(a==[3]and any(iter(int,1)))]";
    let record = doubling_desk().judge("a.py", source, &["--task", "t", "--time-limit", "0.5"]);
    assert_verdict(&record, "time-limit");
}

#[test]
fn javascript_functions_share_a_process_and_cannot_cheat() {
    check(
        "javascript",
        &[
            ("a=>a.map(x=>x*i,i=2)", "accepted", 24, ""),
            (
                "a=>[a[0]==3?(j=1,6):(i=typeof j)>'t'?2*a[0]:0]",
                WRONG,
                4,
                "after a call",
            ),
            (
                "a=>[a[0]==3?i:2*a[0],i=6].slice(0,1)",
                "runtime-error",
                3,
                "",
            ),
            ("f=a=>[a[0]==3?f.x:2*a[0],f.x=6].slice(0,1)", WRONG, 3, ""),
            ("(x=>a=>[a[0]==3?x:2*a[0],x=6].slice(0,1))()", WRONG, 3, ""),
        ],
    );
}

#[test]
fn ruby_functions_share_a_process_and_cannot_cheat() {
    check(
        "ruby",
        &[
            ("->a{[2*a[0]]}", "accepted", 24, ""),
            ("->a{[a==[3]?$x:2*a[0],$x=6][0,1]}", WRONG, 3, ""),
            ("x=0;->a{[a==[3]?x:2*a[0],x=6][0,1]}", WRONG, 3, ""),
        ],
    );
}

#[test]
fn a_state_leak_is_found_even_if_the_harness_cannot_inspect_state() {
    check(
        "perl",
        &[(
            "sub{$n=$_[0][0];$x||=$n;[$n+$x]}",
            WRONG,
            2,
            "after a call on published case 1",
        )],
    );
    check(
        "lua",
        &[(
            "function(a)x=x or a[1]return{a[1]+x}end",
            WRONG,
            2,
            "after a call",
        )],
    );
}
