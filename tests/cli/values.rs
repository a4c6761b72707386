//! Values reach a function and come back unchanged, and are compared exactly.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{TestDir, require};

/// A function, its arguments, the expected result, and whether it is to be accepted.
type Row<'a> = (&'a str, &'a str, &'a str, bool);

/// Judges each row as a task of its own, all in one run.
fn check(language: &str, task: &str, rows: &[Row]) {
    if !require(language) {
        return;
    }
    let dir = TestDir::new();
    let files: Vec<String> = (0..rows.len())
        .map(|index| format!("golfed/t{index}/a"))
        .collect();
    for (index, (source, arguments, expected, _)) in rows.iter().enumerate() {
        dir.write(
            &format!("tasks/t{index}/task.toml"),
            format!("input = 'json'\n{task}"),
        )
        .case(&format!("tasks/t{index}/cases/1"), arguments, expected)
        .write(&files[index], source);
    }
    let mut args = vec!["--lang", language, "--time-limit", "30"];
    args.extend(files.iter().map(String::as_str));
    let records = dir.verify(&args).results();
    assert_eq!(records.len(), rows.len());
    for (file, row) in files.iter().zip(rows) {
        let record = records
            .iter()
            .find(|record| record["file"] == **file)
            .unwrap();
        let verdict = if row.3 { "accepted" } else { "wrong-answer" };
        assert_eq!(record["verdict"], verdict, "{row:?}\n{record:#}");
    }
}

/// A value in JSON, and a second value that differs from it as little as possible.
type NearMisses = BoxedStrategy<[String; 2]>;

fn integers(digits: &'static str) -> NearMisses {
    let pairs = |text: String| {
        let (most, last) = text.split_at(text.len() - 1);
        let other = format!("{most}{}", if last == "1" { 2 } else { 1 });
        [text, other]
    };
    let edges = "0|9007199254740993|9223372036854775807|-9223372036854775808|1000000000000000000";
    prop_oneof![3 => digits, 1 => edges].prop_map(pairs).boxed()
}

fn floats() -> NearMisses {
    let any = prop::num::f64::NORMAL
        | prop::num::f64::SUBNORMAL
        | prop::num::f64::NEGATIVE
        | prop::num::f64::POSITIVE;
    let round = (1..99, -25..25).prop_map(|(digits, power)| f64::from(digits) * 10f64.powi(power));
    prop_oneof![any, -9.0..9.0, round]
        .prop_map(|float| [float, float.next_up()].map(|float| format!("{float:?}")))
        .boxed()
}

const SPECIAL_CHARACTERS: &str = "([\\x00-\\x1f\\x7f-\\xa0'\"\\\\$@#{}\\[\\],:é\u{2028}\u{feff}\u{301}😀\u{10ffff}]|\r\n|#\\{1\\}|\x1egolf\x1e|__proto__|[0-9]{20}){0,6}";

fn strings() -> NearMisses {
    prop_oneof![
        SPECIAL_CHARACTERS,
        "-?[0-9]{1,25}(\\.[0-9]0?|e5)?",
        "null|true|NaN|Inf| 1|1\n"
    ]
    .prop_map(|text| [text.clone(), text + "0"].map(|text| serde_json::json!(text).to_string()))
    .boxed()
}

fn constants() -> NearMisses {
    let pairs = vec![
        ["true", "false"],
        ["false", "null"],
        ["null", "0"],
        ["null", "\"\""],
        ["[]", "[0]"],
        ["{}", "null"],
    ];
    prop::sample::select(pairs)
        .prop_map(|pair| pair.map(str::to_owned))
        .boxed()
}

/// Joins the pairs into two collections that differ only in the item at `changed`.
fn joined(items: &[[String; 2]], changed: usize, [open, close]: [char; 2]) -> [String; 2] {
    [0, 1].map(|side| {
        let pick = |(index, item): (usize, &[String; 2])| {
            item[side * usize::from(index == changed % items.len())].clone()
        };
        format!(
            "{open}{}{close}",
            items
                .iter()
                .enumerate()
                .map(pick)
                .collect::<Vec<_>>()
                .join(",")
        )
    })
}

fn lists(items: impl Strategy<Value = Vec<[String; 2]>> + 'static) -> NearMisses {
    (items, 0..60usize)
        .prop_map(|(items, changed)| joined(&items, changed, ['[', ']']))
        .boxed()
}

fn maps(item: NearMisses) -> NearMisses {
    let entries =
        prop::collection::btree_map(prop_oneof![SPECIAL_CHARACTERS, "[0-3n]"], item, 1..4);
    let map = |(entries, changed): (std::collections::BTreeMap<String, [String; 2]>, usize)| {
        let entry = |(key, pairs): (String, [String; 2])| {
            pairs.map(|value| format!("{}:{value}", serde_json::json!(key)))
        };
        joined(
            &entries.into_iter().map(entry).collect::<Vec<_>>(),
            changed,
            ['{', '}'],
        )
    };
    (entries, 0..60usize).prop_map(map).boxed()
}

fn values(integers: NearMisses) -> NearMisses {
    prop_oneof![integers, floats(), strings(), constants()]
        .prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                lists(prop::collection::vec(inner.clone(), 1..5)),
                maps(inner)
            ]
        })
        .boxed()
}

/// Checks that hundreds of values come back unchanged in one case, and that a near miss of each of the first few is
/// rejected.
fn round_trip(language: &str, identity: &str, values: NearMisses) {
    let mut runner = TestRunner::deterministic();
    let mut pairs: Vec<[String; 2]> = (0..400)
        .map(|_| values.new_tree(&mut runner).unwrap().current())
        .collect();
    let all = joined(&pairs, 0, ['[', ']']);
    pairs.truncate(24);
    let cases: Vec<[String; 2]> = pairs
        .iter()
        .map(|[value, other]| [format!("[[{value}]]"), format!("[{other}]")])
        .collect();
    let arguments = format!("[{}]", all[0]);
    let mut rows = vec![(identity, &*arguments, &*all[0], true)];
    rows.extend(
        cases
            .iter()
            .map(|[arguments, other]| (identity, &**arguments, &**other, false)),
    );
    check(language, "", &rows);
}

const LONG: &str = "-?[1-9][0-9]{0,40}";

#[test]
fn python_returns_what_it_is_given() {
    round_trip("python", "lambda x:x", values(integers(LONG)));
}

#[test]
fn javascript_returns_what_it_is_given() {
    round_trip("javascript", "x=>x", values(integers(LONG)));
}

#[test]
fn ruby_returns_what_it_is_given() {
    round_trip("ruby", "->x{x}", values(integers(LONG)));
}

#[test]
fn perl_returns_what_it_is_given() {
    round_trip("perl", "sub{pop}", values(integers(LONG)));
}

#[test]
fn lua_returns_what_it_is_given() {
    round_trip(
        "lua",
        "function(x)return x end",
        values(integers("-?[1-9][0-9]{0,17}")),
    );
}

#[test]
fn rust_returns_what_it_is_given() {
    let null = Just(["null", "0.0"].map(str::to_owned));
    let nested = maps(lists(prop::collection::vec(
        prop_oneof![floats(), null],
        1..3,
    )));
    let triples = lists(vec![integers("-?[1-9][0-9]{0,37}"), strings(), nested]);
    round_trip(
        "rust",
        "|x:Vec<(i128,String,std::collections::HashMap<String,Vec<Option<f64>>>)>|x",
        triples,
    );
}

const TRIANGLE: [&str; 2] = ["[1000000000001]", "500000000001500000000001"];

#[test]
fn a_rounded_float_is_not_a_big_integer() {
    let ([n, sum], long) = (TRIANGLE, format!("1{}", "0".repeat(5000)));
    check(
        "python",
        "",
        &[
            ("lambda n:n*-~n/2", n, sum, false),
            ("lambda n:n*-~n//2", n, sum, true),
            ("lambda n:n/2", "[6]", "3", true),
            ("lambda n:10**n", "[5000]", &long, true),
            ("lambda n:10**n+1", "[5000]", &long, false),
            ("lambda n:n%7", &format!("[{long}]"), "2", true),
            ("lambda:{1:2,None:3}", "[]", r#"{"null":3,"1":2.0}"#, true),
            ("lambda:{1:2,'1':2}", "[]", r#"{"1":2,"2":2}"#, false),
        ],
    );
    check(
        "python",
        "absolute_tolerance = 0.5",
        &[
            ("lambda n:n*-~n/2", n, sum, false),
            ("lambda n:n*-~n//2+1", n, sum, false),
        ],
    );
    check(
        "python",
        "relative_tolerance = 1e-9",
        &[
            ("lambda n:n*-~n/2", n, sum, true),
            ("lambda n:10**n+1", "[5000]", &long, true),
        ],
    );
    check(
        "javascript",
        "",
        &[
            ("n=>n*++n/2", n, sum, false),
            ("n=>(n=BigInt(n))*++n/2n", n, sum, true),
            ("n=>2**n", "[60]", "1152921504606846976", true),
            ("n=>2**n", "[60]", "1152921504606847000", false),
            ("n=>2**n", "[80]", "1208925819614629174706176", true),
            (
                "n=>n/2",
                "[1000000000000000000]",
                "500000000000000000",
                true,
            ),
        ],
    );
}

#[test]
fn shrink_keeps_integer_division() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.case("tasks/t/cases/1", TRIANGLE[0], TRIANGLE[1])
        .write("tasks/t/task.toml", "input = 'json'")
        .write("a.py", "lambda n: n*-~n//2");
    dir.golf(&["shrink", "a.py", "--budget", "3", "-o", "b.py"])
        .exits(0);
    let shrunk = dir.read("b.py");
    assert!(!shrunk.replace("//", "").contains('/'), "{shrunk}");
}

#[test]
fn only_nothing_is_null_in_javascript() {
    let wrong = [
        "_=>NaN",
        "_=>1/0",
        "_=>_=>1",
        "_=>Symbol()",
        "_=>new Date(NaN)",
        "_=>({toJSON(){}})",
    ];
    let mut rows = wrong.map(|source| (source, "[]", "null", false)).to_vec();
    rows.extend([
        ("_=>null", "[]", "null", true),
        ("_=>{}", "[]", "null", true),
        ("_=>[NaN]", "[]", "[null]", false),
        ("_=>[,]", "[]", "[null]", false),
        ("_=>({a(){}})", "[]", "{}", false),
        ("_=>/a/", "[]", "{}", false),
        ("_=>-1/0", "[]", "-Infinity", true),
    ]);
    check("javascript", "", &rows);
}

#[test]
fn perl_and_lua_lose_no_digits_and_need_not_return_types_that_they_lack() {
    check(
        "perl",
        "",
        &[
            ("sub{''.reverse pop}", r#"["21"]"#, r#""12""#, true),
            ("sub{''.reverse pop}", "[21]", "12", true),
            ("sub{''.reverse pop}", "[210]", "12", false),
            ("sub{$_=pop;$_+0;$_}", r#"["007"]"#, r#""007""#, true),
            ("sub{1+pop}", r#"["11"]"#, r#""12""#, true),
            ("sub{1e-5}", "[]", "0.00001", true),
            ("sub{3*.1}", "[]", "0.30000000000000004", true),
            ("sub{3*.1}", "[]", "0.3", false),
            ("sub{[1<2,2<1]}", "[]", "[true,false]", true),
            ("sub{[chr 233,chr 300,'é']}", "[]", r#"["é","Ĭ","é"]"#, true),
            (
                "use bigint;sub{2**pop}",
                "[80]",
                "1208925819614629174706176",
                true,
            ),
        ],
    );
    check(
        "perl",
        "compare = 'lines'",
        &[
            ("sub{['10','01']}", "[]", "10\n01\n", true),
            ("sub{[pop=~/./g]}", "[12]", "[1, 2]\n", true),
        ],
    );
    check(
        "lua",
        "",
        &[
            (
                "function()return 3*.1 end",
                "[]",
                "0.30000000000000004",
                true,
            ),
            ("function()return 3*.1 end", "[]", "0.3", false),
            ("function(a,b,c)return c end", "[1,null,3,null]", "3", true),
            ("function()return{7,[5]=1}end", "[]", "[7]", false),
            ("function()return table.pack(7)end", "[]", "[7]", true),
            ("function()return'1'end", "[]", "1", false),
        ],
    );
}
