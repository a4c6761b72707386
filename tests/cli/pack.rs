//! Tests of `golf pack`. No result here depends on how far the search gets in a given time.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{TestDir, assert_verdict, require, snapshot};

const SHORT_BUDGET: &str = "--budget=0.2";
const CASES: [&str; 2] = ["--tests", "wanted"];
/// A text with almost no repeated substrings.
const WORDS: &str = "Sphinx of black quartz, judge my vow; then pack five dozen liquor jugs.";

/// A test folder whose only case expects this output.
fn expecting(output: &str) -> TestDir {
    let dir = TestDir::new();
    dir.case("wanted/a", "", output);
    dir
}

/// Packs `file`, checks that `verify` with `cases` accepts the result at the same score, and returns the record.
fn packed(dir: &TestDir, file: &str, flags: &[&str], cases: &[&str]) -> Value {
    let target = format!("packed/{file}");
    dir.write("packed/.keep", "");
    let own = ["pack", file, SHORT_BUDGET, "-o", &target, "--format=json"];
    let record = dir.golf(&[&own, flags].concat()).exits(0).result();
    let verified = dir.verify(&[&[&*target], cases].concat()).result();
    assert_verdict(&verified, "accepted");
    assert_eq!(verified["score"], record["score"]);
    let exact = BASE64_STANDARD.decode(record["source_base64"].as_str().unwrap());
    assert_eq!(std::fs::read(dir.path(&target)).unwrap(), exact.unwrap());
    record
}

fn unpacked(dir: &TestDir, file: &str) -> String {
    dir.golf(&["pack", "--unpack", file]).exits(0).stdout
}

#[test]
fn each_language_is_packed_by_characters_and_unpacked() {
    for (language, file, call) in [
        ("python", "a.py", "print"),
        ("javascript", "a.js", "process.stdout.write"),
        ("javascript", "anywhere.js", "console.log"),
        ("javascript", "shell.js", "print"),
        ("ruby", "a.rb", "puts"),
        ("perl", "a.pl", "print"),
    ] {
        if !require(language) {
            continue;
        }
        for (length, end, packer) in [
            (110, "", "two to one"),
            (600, "", "three to one"),
            (600, "\n", "three to one, with line ends"),
        ] {
            let text = &WORDS.repeat(9)[..length];
            let (dir, source) = (expecting(text), format!("1;{end}{call}('{text}')"));
            dir.write(file, &source);
            let record = packed(&dir, file, &["--by=chars", "--verbatim"], &CASES);
            let name = record["packer"].as_str().unwrap();
            let for_node = if file == "a.js" { ", for Node" } else { "" };
            assert_eq!(name, format!("{packer}{for_node}"), "{file}");
            assert_eq!(unpacked(&dir, &format!("packed/{file}")), source);
            assert_eq!(dir.read(file), source);
        }
    }
}

#[test]
fn python_2_has_its_own_wrapper() {
    if require("python2") {
        let (dir, flags) = (expecting(WORDS), ["--tests=wanted", "--lang=python2"]);
        dir.write("a.py", format!("print'{WORDS}'"));
        let record = packed(&dir, "a.py", &["--by=chars", flags[1]], &flags);
        assert_eq!(record["packer"], "two to one");
        dir.write("b.py", "exec'7072696e742031'.decode('hex')");
        let shown = dir.golf(&["pack", "--unpack", "b.py", flags[1]]);
        assert_eq!(shown.stdout, "print 1");
    }
}

#[test]
fn javascript_is_packed_by_substrings() {
    if require("javascript") {
        let source = format!("console.log(`{WORDS}\\\\'\"`)\n").repeat(4);
        let dir = expecting(&format!("{WORDS}\\'\"\n").repeat(4));
        let record = packed(dir.write("a.js", &source), "a.js", &CASES, &CASES);
        assert!(record["score"].as_u64() < Some(170), "{record}");
        assert_eq!(unpacked(&dir, "packed/a.js"), source.trim_end());
    }
}

#[test]
fn a_contest_program_keeps_its_entry_and_can_be_packed_again() {
    if !require("python") {
        return;
    }
    let (dir, flags) = (TestDir::new(), ["--tests", "inputs", "--entry", "p"]);
    let cases = json!({"train": [{"input": [[1, 2], [3, 4]], "output": [[9, 10], [11, 12]]}]});
    let step = " grid=[[int(re.sub('x','',str(cell)))+step for cell in row]for row in grid]\n";
    let source = format!(
        "import re\nstep=1\ndef p(grid):\n{} return grid",
        step.repeat(8)
    );
    dir.write("inputs/task007.json", cases.to_string());
    let record = packed(
        dir.write("task007.py", source),
        "task007.py",
        &flags,
        &flags,
    );
    let text = unpacked(&dir, "packed/task007.py");
    assert!(text.starts_with("import re\n") && text.contains("p("));
    assert!(!text.contains("grid") && !text.contains("step"), "{text}");
    let again = ["pack", "packed/task007.py", SHORT_BUDGET, "--format=json"];
    let again = dir.golf(&[&again, &flags[..]].concat()).exits(0).result();
    assert!(again["score"].as_u64() <= record["score"].as_u64());
}

#[test]
fn without_a_task_renaming_does_not_change_the_output() {
    if !require("python") {
        return;
    }
    // Each is the body of `def f(alpha,beta)`, which gets 2 and 3.
    for (body, shows, is_renamed) in [
        ("return[alpha*beta for beta in[beta,1]]", "[6, 2]", true),
        ("return(lambda len:len+1)(beta)+len([alpha])", "5", true),
        ("real=alpha;return beta.real+real", "5", true),
        ("return(lambda beta,c:beta-c)(c=alpha,beta=9)", "7", true),
        ("return f'{beta=}',alpha", "('beta=3', 2)", true),
        ("[beta:=alpha+n for n in[5]];return beta", "7", true),
        ("return[alpha]+[beta],7%beta*2", "([2, 3], 2)", true),
        ("class C:beta=alpha\n return C.beta,beta", "(2, 3)", true),
        (
            "def g():nonlocal beta;beta+=alpha\n g();return beta",
            "5",
            true,
        ),
        ("return eval('al'+'pha')", "2", false),
        ("return'%(alpha)s'%vars()", "2", false),
        ("return f'{f.__code__.co_varnames[0]}'", "alpha", false),
        ("return(lambda beta:beta)(**{'beta':alpha})", "2", false),
        (
            "try:(lambda gamma:alpha)()\n except Exception as e:return str(e)[-7:]",
            "'gamma'",
            false,
        ),
    ] {
        let dir = expecting(shows);
        let filler = format!("total='{}'", "ab".repeat(200));
        let source = format!("{filler}\ndef f(alpha,beta):\n {body}\nprint(f(2,3))");
        let record = packed(dir.write("a.py", source), "a.py", &[], &CASES);
        assert_eq!(record["verdict"], Value::Null);
        // `vars` could see a wrapper's names, so that program gets no wrapper.
        let text = match body.contains("vars") {
            true => dir.read("packed/a.py"),
            false => unpacked(&dir, "packed/a.py"),
        };
        assert_eq!(!text.contains("(alpha,"), is_renamed, "{text}");
        assert!(text.starts_with("total="), "{text}");
    }
}

#[test]
fn reports_the_result_and_why_packers_were_skipped() {
    if !require("python") || !require("ruby") {
        return;
    }
    let dir = expecting(WORDS);
    dir.write("a.py", format!("print('{WORDS}')"))
        .write("wrong.py", "print(1)")
        .write(
            "self.py",
            format!("print(open(__file__).read()[-71:])#{WORDS}"),
        )
        .write("data.rb", format!("puts DATA.read\n__END__\n{WORDS}"));
    let mut said = String::new();
    for (command, code) in [
        ("a.py --by chars", 0),
        ("a.py --by chars --tests wanted", 0),
        ("a.py", 0),
        ("data.rb", 0),
        ("self.py --by chars", 0),
        ("wrong.py --tests wanted", 1),
        ("a.py --unpack", 1),
        ("a.py --header x=1", 2),
        ("a.py -o a.py", 2),
        ("a.py --lang c", 2),
    ] {
        let args = Vec::from_iter(["pack"].into_iter().chain(command.split(' ')));
        let run = dir.golf(&args).exits(code);
        said += &format!("$ golf pack {command}\n{}{}\n", run.stderr, run.stdout);
    }
    snapshot!("pack_messages", said);
    for (flags, why) in [(&[][..], "may work differently"), (&CASES, "but gets")] {
        let flags = [&["--by=chars"], flags].concat();
        let record = packed(&dir, "data.rb", &flags, &CASES);
        assert_eq!(record["packer"], Value::Null);
        assert!(record["passed_over"].to_string().contains(why), "{record}");
    }
}

#[test]
fn other_wrappers_are_run_in_the_sandbox_up_to_their_text() {
    let dir = TestDir::new();
    let outside = dir.path("outside");
    let python =
        format!("try:open({outside:?},'w')\nexcept:0\nexec(bytes.fromhex('7072696e74283129'))");
    for (language, file, source) in [
        ("python", "a.py", &*python),
        ("python", "b.py", "exec('牰湩⡴⤱'.encode('u16')[2:])"),
        (
            "javascript",
            "a.js",
            "for(_='1@print(@)';G=/[@]/.exec(_);)with(_.split(G))_=join(shift());eval(_)",
        ),
        ("javascript", "b.js", "Function(atob`cHJpbnQoMSk`)()"),
        ("ruby", "a.rb", "eval'灲楮琨ㄩ'.unpack('U*').pack'n*'"),
        ("ruby", "b.rb", "Kernel.eval')1(tnirp'.reverse"),
        (
            "perl",
            "a.pl",
            "use utf8;eval pack'n*',unpack'U*','灲楮琨ㄩ'",
        ),
    ] {
        if require(language) {
            assert_eq!(unpacked(dir.write(file, source), file), "print(1)");
        }
    }
    assert!(!outside.exists());
}

#[test]
fn the_usual_spellings_of_the_zlib_wrapper_are_read_without_a_run() {
    let dir = TestDir::new();
    let stream = miniz_oxide::deflate::compress_to_vec(b"print(1)", 9);
    let stream: String = stream.iter().map(|it| format!("\\x{it:02x}")).collect();
    for (head, call, imports) in [
        ("#coding:L1\nimport zlib\n", "bytes('@','L1'),~9", ""),
        (
            "#coding:l1\nimport zlib;",
            "bytes(\"\"\"@\"\"\",\"l1\"),-9",
            "",
        ),
        (
            "# -*- coding: latin-1 -*-\r\nimport re, zlib\r\n",
            "'@'.encode('latin-1'), -15",
            "import re\n",
        ),
    ] {
        let call = call.replace('@', &stream);
        dir.write("a.py", format!("{head}exec(zlib.decompress({call}))\n"));
        let run = dir.golf(&["pack", "--unpack", "a.py", "--format=json"]);
        let record = run.exits(0).result();
        assert_eq!(record["layers"][0]["packer"], "deflate");
        assert_eq!(record["source"], format!("{imports}print(1)"));
    }
}

#[test]
fn shrink_packs_last_unless_told_not_to() {
    if !require("python") {
        return;
    }
    let dir = expecting(WORDS);
    dir.write("a.py", format!("print( '{WORDS}' )\n"));
    let command = [
        "shrink",
        "a.py",
        "--by=chars",
        "--tests=wanted",
        SHORT_BUDGET,
    ];
    let shrunk = |flag| dir.golf(&[&command[..], &[flag]].concat()).exits(0);
    assert_eq!(shrunk("--format=json").result()["packer"], "two to one");
    assert!(shrunk("--no-pack").stdout.contains(WORDS));
}
