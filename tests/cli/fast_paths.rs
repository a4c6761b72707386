//! A seeded differential test: varied programs get the same verdict by default and under `--cold`.

use golf_model::random::SeededRng;

use crate::support::{TestDir, require};

const CASES: i64 = 12;

/// Parts of programs that should give back their input, `n`. A program is one way to read, one action that it takes
/// on one case only, and one way to end.
struct Parts {
    language: &'static str,
    extension: &'static str,
    reads: &'static [&'static str],
    /// `CASE` is the case on which `ACTION` is taken.
    condition: &'static str,
    /// `DEPTH` is a depth of recursion from `depths`.
    actions: &'static [&'static str],
    depths: &'static [i64],
    endings: &'static [&'static str],
    /// The same as a function.
    function: &'static str,
}

const PYTHON: Parts = Parts {
    language: "python",
    extension: "py",
    reads: &[
        "n=int(input())",
        "n=int(*open(0))",
        "import os;n=int(os.read(0,9))",
    ],
    condition: "\nif n==CASE:ACTION\n",
    actions: &[
        "f=lambda d:d and f(d-1);f(DEPTH)",
        "f=lambda d:f(d-1)if d else __import__('re').sub('(a|b)+','','a');f(DEPTH)",
        "n+=[*{'a','b'}][0]>'a'",
        "n+=len(sorted({'a','b'}))-2",
        "import math;n+=hasattr(math,'x');math.x=1",
        "n+=0*len([0]*9999)",
    ],
    depths: &[50, 890, 930, 985, 995, 997, 1001],
    endings: &[
        "print(n)",
        "print(n);1/0",
        "exit(print(n))",
        "import os;print(n,flush=True);os._exit(3)",
    ],
    function: "def g(n):\n if n==CASE:ACTION\n return n",
};

const JAVASCRIPT: Parts = Parts {
    language: "javascript",
    extension: "js",
    reads: &[
        "n=+readline()",
        "n=+require('fs').readFileSync(0)",
        "n=+require('fs').readFileSync('/dev/stdin','utf8')",
    ],
    condition: ";if(n==CASE){ACTION};",
    actions: &[
        "f=d=>d&&d+f(d-1);f(DEPTH)",
        "n+=console.log.name!='log'",
        "n+=console.log.name=='log'",
        "n+=require.name=='require'",
        "n+=Error()['sta'+'ck'].includes('node:internal')",
        "n+=Object.getOwnPropertyNames(console).length>9",
        "n+=(k=typeof k=='number'?k+1:0)",
        "n+=[...new Set([2,1])][0]-2",
    ],
    depths: &[50, 2000, 7000, 30000],
    endings: &[
        "print(n)",
        "console.log(n);null.x",
        "process.stdout.write(n+'');process.exit(2)",
    ],
    function: "n=>{if(n==CASE){ACTION};return n}",
};

fn check(parts: &Parts) {
    if !require(parts.language) {
        return;
    }
    let (dir, mut rng) = (TestDir::new(), SeededRng::new("fast paths", 0, 0));
    dir.write("tasks/function/task.toml", "input = 'json'");
    for n in 0..CASES {
        dir.case(
            &format!("tasks/program/cases/{n}"),
            format!("{n}\n"),
            n.to_string(),
        );
        dir.case(
            &format!("tasks/function/cases/{n}"),
            format!("[{n}]"),
            n.to_string(),
        );
    }
    for (index, action) in parts.actions.iter().chain(&parts.actions[..2]).enumerate() {
        let action = action.replace("DEPTH", &rng.pick(parts.depths).to_string());
        // These cases are not among those that the judge always runs cold.
        let case = rng.pick(&[1, 2, 4, 5, 6, 8, 9, 10]).to_string();
        let fill = |template: &str| template.replace("CASE", &case).replace("ACTION", &action);
        let program = format!(
            "{}{}{}",
            rng.pick(parts.reads),
            fill(parts.condition),
            rng.pick(parts.endings)
        );
        dir.write(
            &format!("golfed/program/{index}.{}", parts.extension),
            program,
        );
        dir.write(
            &format!("golfed/function/{index}.{}", parts.extension),
            fill(parts.function),
        );
    }
    let [usual, cold] =
        [&["-v"][..], &["--cold"]].map(|mode| dir.verify(&[mode, &["--no-cache"]].concat()));
    let (mut verdicts, mut fast) = (Vec::new(), 0);
    for (usual_record, cold_record) in usual.results().iter().zip(cold.results()) {
        let (file, verdict) = (
            usual_record["file"].as_str().unwrap(),
            &usual_record["verdict"],
        );
        assert_eq!(
            *verdict,
            cold_record["verdict"],
            "{}\n{usual_record:#}",
            dir.read(file)
        );
        let ran_cold = usual.stderr.contains(&format!("{file}: it ran cold"));
        fast += usize::from(verdict == "accepted" && !ran_cold);
        verdicts.push(verdict.clone());
    }
    assert!(
        verdicts.iter().filter(|it| *it != "accepted").count() >= 2,
        "{verdicts:?}"
    );
    assert!(
        fast >= 4,
        "only {fast} programs took a fast path\n{}",
        usual.stderr
    );
}

#[test]
fn python_gets_the_same_verdicts_on_the_fast_paths() {
    check(&PYTHON);
}

#[test]
fn javascript_gets_the_same_verdicts_on_the_fast_paths() {
    check(&JAVASCRIPT);
}

#[test]
fn what_is_published_or_graded_passes_the_published_cases_in_fresh_processes() {
    let dir = TestDir::new();
    // This server makes every program pass, except on the cases that are always sampled cold.
    let server = "open C,'+<&=3';syswrite C,qq(ready 99\\n);while(sysread C,$_,8){syswrite STDOUT,1;syswrite C,qq(done 0 0 0\\n)}";
    dir.write(
        "golf.toml",
        format!("[languages.perl]\nwarm = ['perl', '-e', {server:?}]"),
    );
    for n in 0..CASES {
        dir.case(&format!("tasks/t/cases/{n}"), format!("{n}\n"), "1");
    }
    dir.write("class/a.pl", "print<>!=5");
    dir.golf(&["verify", "class/a.pl"]).exits(0);
    for command in [
        &["post", "class/a.pl"],
        &["mark", "class"],
        &["pack", "class/a.pl"],
    ] {
        dir.golf(command).exits(1);
    }
}
