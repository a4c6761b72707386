//! The four forms of a submission, and their settings.

use crate::support::{TestDir, assert_verdict, require};

const ROW: [&str; 6] = [
    "--task",
    "obstacles-row",
    "--cases",
    "30",
    "--form",
    "function",
];

/// Prints the cannon's moves from `$x`, `$y` and `@rows`, which count from `$base`.
const CANNON: &str = r#"sub at{$_[0]>=0&&$_[1]>=0&&$_[0]<9&&$_[1]<10?substr$rows[$_[1]],$_[0],1:''}
$x-=$base;$y-=$base;
for$d([1,0],[-1,0],[0,1],[0,-1]){($i,$j,$seen)=($x,$y,0);
while($c=at($i+=$$d[0],$j+=$$d[1])){$seen++if$c ne'.';
print$i+$base,$j+$base,' 'if!$seen||$seen==2&&$c ne'.'&&($c lt'a')!=(at($x,$y)lt'a')}}"#;

#[test]
fn cannon_takes_its_input_in_any_order_shape_and_base() {
    let dir = TestDir::new();
    for (flags, opening) in [
        ("--form=args", "($y,$x,@rows)=(pop,pop,@ARGV)"),
        ("--form=args --takes=x,y,board", "($x,$y,@rows)=@ARGV"),
        (
            "--form=args --takes=y,board,x --join=|",
            "($y,$_,$x)=@ARGV;@rows=split/\\|/",
        ),
        ("--takes=x,y,board --base=1", "($x,$y,@rows)=<>;$base=1"),
        (
            "--base=1 --join=",
            "@rows=<>=~/.{9}/g;($x,$y)=<>=~/\\d+/g;$base=1",
        ),
    ] {
        let args: Vec<&str> = ["--task", "cannon", "--cases", "100"]
            .into_iter()
            .chain(flags.split(' '))
            .collect();
        assert_verdict(
            &dir.judge("a.pl", format!("{opening};{CANNON}"), &args),
            "accepted",
        );
        assert_verdict(
            &dir.judge("a.pl", format!("{opening};{CANNON}"), &args[..4]),
            "wrong-answer",
        );
    }
    dir.verify(&["a.pl", "--task", "cannon", "--takes", "x,y,bord"])
        .is_refused(&["did you mean `board`"]);
    dir.verify(&["a.pl", "--task", "figura", "--base", "1"])
        .is_refused(&["no coordinates"]);
}

#[test]
fn an_interpreter_in_golf_toml_can_judge_a_program_in_the_published_form() {
    let dir = TestDir::new();
    let interpreter = "shift eq'-s'or die;open F,shift;<F>eq'p'x112 or die;($x,$y,@rows)=@ARGV;";
    dir.write("pip/pip.pl", format!("{interpreter}{CANNON}"));
    dir.write("golf.toml", "[languages.pip]\nextension = 'pip'\nrun = ['perl', '{course}/pip/pip.pl', '{flags}', '{file}', '{args}']\n");
    dir.write(
        "cannon.pip.toml",
        "form = 'args'\ntakes = ['x', 'y', 'board']\nflags = '-s'\n",
    );
    let record = dir.judge("cannon.pip", "p".repeat(112), &["--cases", "50"]);
    assert_verdict(&record, "accepted");
    assert_eq!(
        (&record["bytes"], &record["score"]),
        (&112.into(), &113.into())
    );
    assert!(
        dir.golf(&["count", "cannon.pip"])
            .stdout
            .contains("112 + 1")
    );
    let elsewhere = dir
        .golf(&["count", "cannon.pip", "--task", "figura"])
        .stdout;
    assert!(
        elsewhere.contains("112*") && elsewhere.contains("not counted: flags -s"),
        "{elsewhere}"
    );
}

#[test]
fn functions_are_called_in_each_language_that_has_the_form() {
    let js = "[...s.matchAll(/#+/g)].map(m=>[m.index+1,m.index+m[0].length])";
    let python = "((m.start()+1,m.end())for m in re.finditer('#+',s))";
    let ruby = "r=[];s.scan(/#+/){r<<[$`.size+1,$~.end(0)]};r";
    let perl = "{my@r;$_=pop;push@r,[$-[0]+1,$+[0]]while/#+/g;\\@r}";
    let lua = "(s)local r={}for a,b in s:gmatch'()#+()'do r[#r+1]={a+1-1,b-1}end return r end";
    let rust = "{let mut r=vec![];let mut a=0;for p in s.split('.'){if p>\"\"{r.push((a+1,a+p.len()))}a+=p.len()+1}r}";
    for (language, expression, definition) in [
        (
            "python",
            format!("lambda s:{python}\nimport re"),
            format!("import re\ndef f(s):return{python}"),
        ),
        (
            "javascript",
            format!("function(s){{return {js}}}"),
            format!("const f=s=>{js}"),
        ),
        (
            "ruby",
            format!("->s{{{ruby}}}"),
            format!("def f s\n{ruby}\nend"),
        ),
        ("perl", format!("sub{perl}"), format!("sub f{perl}")),
        ("lua", format!("function{lua}"), format!("function f{lua}")),
        (
            "rust",
            format!("|s:&str|{rust}"),
            format!("fn f(s:String)->Vec<(usize,usize)>{rust}"),
        ),
    ] {
        if !require(language) {
            continue;
        }
        let (dir, args) = (TestDir::new(), [&ROW[..], &["--lang", language]].concat());
        assert_verdict(&dir.judge("a", &expression, &args), "accepted");
        assert_verdict(
            &dir.judge("a", &definition, &[&args[..], &["--entry", "f"]].concat()),
            "accepted",
        );
        assert_verdict(
            &dir.judge("a", expression.replacen("+1", "+2", 1), &args),
            "wrong-answer",
        );
    }
}

#[test]
fn a_function_may_print_but_must_be_reusable() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    let runs = "[(m.start()+1,m.end())for m in __import__('re').finditer('#+',s)]";
    assert_verdict(
        &dir.judge("a.py", format!("lambda s:print({runs})"), &ROW),
        "accepted",
    );
    let once = dir.judge("a.py", format!("lambda s,r=[]:r.extend({runs})or r"), &ROW);
    assert!(
        once["message"].as_str().unwrap().contains("reusable"),
        "{once:#}"
    );
    assert_verdict(
        &dir.judge("a.py", format!("f=lambda s:{runs}"), &ROW),
        "accepted",
    );
    let unnamed = dir.judge("a.py", format!("f=lambda s:{runs}\ng=lambda s:0"), &ROW);
    assert!(
        unnamed["failure"]["stderr"]
            .as_str()
            .unwrap()
            .contains("--entry"),
        "{unnamed:#}"
    );
    let both = "import re\nlambda m,o:([(x.start()+1,x.end(),y)for y,r in enumerate(m,1)for x in re.finditer('#+',r)],[[*r]for r in m])";
    assert_verdict(
        &dir.judge(
            "a.py",
            both,
            &[&["--task", "obstacles-both"], &ROW[2..]].concat(),
        ),
        "accepted",
    );
}

#[test]
fn the_variables_form_accepts_typical_student_programs() {
    if !require("python") {
        return;
    }
    let list = "found = [(m.start()+1, m.end(), y) for y, row in enumerate(zemljevid, 1) for m in re.finditer('#+', row)]\n";
    let draw = "print(found)\nfor y in range(1, ovire[-1][2] + 1):\n    print(''.join('.#'[any(a <= x <= b for a, b, c in ovire if c == y)] for x in range(1, max(run[1] for run in ovire) + 1)))\n";
    let dir = TestDir::new();
    let args = [
        "--task",
        "obstacles-both",
        "--form",
        "variables",
        "--cases",
        "12",
        "--time-limit",
        "30",
    ];
    for (opening, middle) in [
        ("import re\nzemljevid = ['#']\novire = [(1, 1, 1)]\n", ""),
        (
            "# Naloga: ovire = [\n\"\"\"zemljevid = ?\"\"\"\nimport re\n\nzemljevid = [\n    \"#.\",  # ]\n    '.#',\n]\n\novire = [\n (1, 1, 1),\n]\n",
            "",
        ),
        ("\u{feff}import re\nzemljevid = ['#']\n", "ovire = found\n"),
        (
            "import re\nzemljevid = ['#']\novire = []\n",
            "for run in found:\n    ovire.append(run)\n",
        ),
        (
            "import re\nzemljevid = ['#']\novire = [(1, 1, 1)]\n",
            "ovire = []\novire += found\n",
        ),
    ] {
        let source = format!("{opening}{list}{middle}{draw}");
        assert_verdict(&dir.judge("a.py", &source, &args), "accepted");
        assert_verdict(
            &dir.judge("a.py", source.replace('\n', "\r\n"), &args),
            "accepted",
        );
    }
    let code = "print(ovire);print(*zemljevid,sep='\\n')";
    let source = format!("zemljevid = ['#']\novire = [(1, 1, 1)]\n{code}");
    let unset = dir.judge("a.py", &source, &args[..2]);
    assert!(
        unset["message"]
            .as_str()
            .unwrap()
            .contains("--form variables"),
        "{unset:#}"
    );
    // This program only prints the data that the grader substituted.
    let record = dir.judge("a.py", &source, &args);
    assert_verdict(&record, "wrong-answer");
    assert_eq!(
        (&record["score"], &record["uncounted"][0]),
        (&code.len().into(), &"opening assignments".into())
    );
    assert_verdict(
        &dir.judge(
            "a.py",
            &source,
            &[&args[..], &["--takes", "zemljevid"]].concat(),
        ),
        "wrong-answer",
    );
}

#[test]
fn what_is_counted_is_what_is_run() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "x\n")
        .write("a.sh", "\u{feff}echo \\\r\nx\r\n");
    let saved = dir.verify(&["a.sh", "--tests", "cases"]).exits(1).result();
    assert_eq!(
        (&saved["score"], saved["notes"].as_array().unwrap().len()),
        (&14.into(), 3)
    );
    assert_eq!(
        dir.verify(&["a.sh", "--tests", "cases", "--trim"])
            .exits(0)
            .result()["score"],
        8
    );
    let wrapped = dir.judge(
        "b.sh",
        "v+=x",
        &["--tests", "cases", "--header", "v=", "--footer", "echo $v"],
    );
    assert_verdict(&wrapped, "accepted");
    assert_eq!(
        (&wrapped["score"], &wrapped["uncounted"]),
        (&4.into(), &serde_json::json!(["header", "footer"]))
    );
}

#[test]
fn data_that_cannot_be_replaced_is_named_with_its_line() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    let args = ["--task", "obstacles-row", "--form", "variables"];
    let message = |source: &str| {
        let record = dir.judge("a.py", source, &args);
        assert_verdict(&record, "wrong-answer");
        record["message"].as_str().unwrap().to_owned()
    };
    for source in [
        "if __name__ == '__main__':\n    ovire = '#'\n    print(ovire)",
        "def main():\r\n    ovire: str = '#'\r\n    print(ovire)\r\nmain()",
        "import re\nrow = ovire = '#'\nprint(row)",
        "import re\novire = row = '#'\nprint(row)",
        "import re\novire, start = '#', 1\nprint(ovire)",
    ] {
        let message = message(source);
        assert!(message.contains("line 2 sets `ovire`"), "{message}");
    }
    let own = message("ovire = '#'\nif ovire:\n    ovire = '.'\nprint(ovire)");
    assert!(!own.contains("sets `ovire`"), "{own}");
}

#[test]
fn variables_works_in_other_scripting_languages() {
    for (language, source) in [
        (
            "javascript",
            "'use strict';/* input = */\nconst input = '0';\nconsole.log(input)",
        ),
        ("ruby", "input = '0'\nputs input"),
        ("lua", "local input = '0' -- sample\nprint(input)"),
    ] {
        if require(language) {
            let dir = TestDir::new();
            dir.case("cases/1", "a'\"\\\n", "a'\"\\\n");
            let args = [
                "--tests",
                "cases",
                "--form",
                "variables",
                "--lang",
                language,
            ];
            assert_verdict(&dir.judge("a", source, &args), "accepted");
        }
    }
}

#[test]
fn a_json_task_gives_a_typed_function_all_its_arguments() {
    if !require("rust") || !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.case("tasks/t/cases/1", "[[[1, 2]], \"ab\"]", "[1]");
    dir.write("tasks/t/task.toml", "input = 'json'\nentry = 'p'\n");
    let typed = "fn p(g:Vec<Vec<usize>>,s:&str)->[usize;1]{[s.len()-g[0][0]]}";
    assert_verdict(&dir.judge("a.rs", typed, &[]), "accepted");
    assert_verdict(
        &dir.judge("a.py", "p=lambda g,s:[1<2]", &[]),
        "wrong-answer",
    );
    dir.write(
        "tasks/t/task.toml",
        "input = 'json'\nbooleans_as_numbers = true\n",
    );
    dir.verify(&["a.py"]).exits(0);
}
