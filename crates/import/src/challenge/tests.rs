//! Tests that parse whole challenges.

use proptest::prelude::*;

use super::question::Question;
use super::reading;
use crate::markup::PostFormat;
use crate::request::{ImportArgs, SourceKind};
use golf_model::case_list::ListedCase;
use golf_model::value::{LiteralSyntax, Value};

/// The kind and then each case as `arguments result`, if the reader is sure. Otherwise its doubts.
fn read(text: &str, format: Option<PostFormat>) -> Result<String, String> {
    let request = ImportArgs {
        kind: Some(SourceKind::Challenge),
        ..ImportArgs::default()
    };
    let reading = Question::read(text, format).and_then(|it| reading::read(&it, &request));
    let reading = reading.map_err(|error| error.to_string())?;
    if !reading.doubts.is_empty() {
        return Err(reading.doubts.sentences().join("; "));
    }
    let json = |value: &Value| value.literal(LiteralSyntax::Json).replace(", ", ",");
    let case =
        |case: ListedCase| format!("{} {}", json(&Value::List(case.input)), json(&case.output));
    let kind = reading
        .kind
        .map(|kind| super::task::kind_name(kind).to_owned());
    Ok(Vec::from_iter(kind.into_iter().chain(reading.cases.into_iter().map(case))).join("; "))
}

fn in_a_post(cases: &str) -> Result<String, String> {
    let post = format!("# Title\n\nDo it.\n\n## Test cases\n\n```\n{cases}\n```\n");
    read(&post, Some(PostFormat::Markdown))
}

#[test]
fn every_layout_gives_the_same_cases() {
    for cases in [
        "1, 2 -> 3\n4, 5 -> 9",
        "Input => Output\n1 2 => 3 # small\n4 5 => 9 (large)",
        "(1, 2) → 3\n...\n(4, 5) → 9  // as 4 -> 5",
        "1, 2 -> ≈3\n4, 5 -> ~ 9",
        "a, b -> sum\n1, 2 -> 3\n4, 5 -> 9",
        "(a, b) -> s(a, b)\n(1, 2) -> 3\n(4, 5) -> 9",
        ">>> f(1, 2)\n3\n>>> f(4, 5)\n9",
        "a = 1, b = 2\n3\na = 4, b = 5\n9",
        "1, 2 -&gt; 3\n4, 5 -&gt; 9",
        "1 2: 3\n4 5: 9",
        "Input  —  Output\n1, 2  —  3\n4, 5  —  9",
        "f(1, 2) = 3\nf(4,5)=9",
        "add(1, 2) -> 3,\nadd(4, 5) -> 9",
        "a = 1, b = 2 -> 3\na=4, b=5 -> 9",
        "1, 2\t3\n4, 5\t9",
        "a   b   output\n--------------\n1   2   3\n4   5   9",
        "Input | Output\n------+-------\n1, 2  | 3\n4, 5  | 9",
        "Input: 1, 2\nOutput: 3\nExplanation: they add up\n\nInput: 4, 5\nOutput: 9",
        "In: 1 2  Out: 3\nIn: 4 5  Out: 9",
        "1, 2\n-> 3\n4, 5\n-> 9",
        "1, 2\n3\n\n4, 5\n9",
        "1,2:\n3\n4,5:\n9",
        "INPUT -> OUTPUT // Remark\n1, 2 -> 3\n4, 5 -> 9",
        "STDIN: 1 2\nSTDOUT: 3\n\nSTDIN: 4 5\nSTDOUT: 9",
        "Left  Right   Sum\n1 2 -> 3\n4 5 -> 9",
        "a b output\n1 2 3\n4 5 9",
        "a | b | total\n--+---+--\n1 | 2 | 3\n4 | 5 | 9",
        "Input  Output  (in binary)\n1, 2   3       11\n4, 5   9       1001",
        "f(1, 2) === 3\nf(4, 5) === 9",
        "input1: 1\ninput2: 2\noutput: 3\n\ninput1: 4\ninput2: 5\noutput: 9",
        "1, 2 -----> 3\n4, 5 ----> 9",
        "(1,2)=3\n(4,5) =9",
        "> f(1, 2)  # small ones\n3\n> f(4, 5)\n9",
        "> 1 2\n3\n> 4 5\n9",
        "[In]: 1, 2\n[Out]: sum = 3\n[In]: 4, 5\n[Out]: sum=9",
    ] {
        assert_eq!(
            in_a_post(cases).as_deref(),
            Ok("[1,2] 3; [4,5] 9"),
            "{cases}"
        );
    }
    for (post, format) in [
        (
            "# Sum\n\n| a | b | Output | Note |\n|-|-|-|-|\n| `1` | 2 | 3 | x |\n| 4 | 5 | `9` | |\n",
            PostFormat::Markdown,
        ),
        (
            "# T\n\nExamples:\n\n- `1, 2` -> `3`\n- `4, 5` -> `9`\n",
            PostFormat::Markdown,
        ),
        (
            "# T\n## Input\nTwo numbers, in any way.\n## Output\nThe sum of them.\n## Examples\n**Input:**\n\n    1 2\n\n**Output:**\n\n    3\n\nInput: `4 5`\nOutput: `9`\n",
            PostFormat::Markdown,
        ),
        (
            "# Title\n\n<h2>Test cases</h2>\n\n> \\$1, 2 \\to 3\\$<br>\n> 4, 5 &rarr; 9\n\n<!-- begin snippet: js -->\n\n    f = a => a\n\n<!-- end snippet -->\n",
            PostFormat::Markdown,
        ),
        (
            "Add `a` to b.\n\n    You may take the input in any form.\n\nExamples\nInput: 1 2\nOutput:\n3\n\nInput: 4 5\nOutput:\n9\n",
            PostFormat::Markdown,
        ),
        (
            "# Title\n\nInput|Output\n-|:-:\n$$1, 2$$|3\n4, 5|9\n",
            PostFormat::Markdown,
        ),
        (
            "<table>\n<tr>\n<th>Input</th>\n<th>Output</th></tr>\n<tr><td><code>1, 2</code></td><td>3</td></tr><tr><td>4, 5</td><td>9</td></tr></table>",
            PostFormat::Html,
        ),
        (
            "<p>Add.</p><pre><code>1, 2 -&gt; 3\n4, 5 -&gt; 9\n</code></pre>",
            PostFormat::Html,
        ),
        (
            r#"{"items":[{"body_markdown":"Add.\r\n\r\n    1, 2 -&gt; 3\r\n    4, 5 -&gt; 9"}]}"#,
            PostFormat::Json,
        ),
    ] {
        assert_eq!(
            read(post, Some(format)).as_deref(),
            Ok("[1,2] 3; [4,5] 9"),
            "{post}"
        );
    }
}

#[test]
fn a_type_holds_for_all_cases() {
    for (cases, expected) in [
        (
            "abc -> cba\n12 -> 21\n(empty) -> (empty)",
            r#"["abc"] "cba"; ["12"] "21"; [""] """#,
        ),
        ("{} -> .5\n{1, 2} -> 1", "[[]] 0.5; [[1,2]] 1"),
        ("{} -> 0\n{\"a\": 1} -> 1", r#"[{}] 0; [{"a": 1}] 1"#),
        ("{{;}} -> 1\n{;} -> 2", r#"["{{;}}"] 1; ["{;}"] 2"#),
        (
            "n = 1, s = a -> a\nn = 2, s = b -> bb",
            r#"[1,"a"] "a"; [2,"b"] "bb""#,
        ),
        ("f [1] = 1\nf [1,2] = 3", "[[1]] 1; [[1,2]] 3"),
        (
            "x + 1 = 3 -> 2\nx - 1 = 3 -> 4",
            r#"["x + 1 = 3"] 2; ["x - 1 = 3"] 4"#,
        ),
        (
            "Year -> Day of it\n1 -> Jan 2\n2 -> Feb 3\n3 -> May 4",
            r#"[1] "Jan 2"; [2] "Feb 3"; [3] "May 4""#,
        ),
        (
            "tee\nt\n\ngreen\ng\n\nrough\nr",
            r#"["tee"] "t"; ["green"] "g"; ["rough"] "r""#,
        ),
        ("011 -> 2\n10 -> 1", r#"["011"] 2; ["10"] 1"#),
        ("1 2 3 -> 3 2 1\n4 -> 4", "[[1,2,3]] [3,2,1]; [[4]] [4]"),
        ("[1 2] 3 -> −1\n[] 0 -> 0", "[[1,2],3] -1; [[],0] 0"),
        (
            "(()) -> 2\n)( -> 0\n() -> 1",
            r#"["(())"] 2; [")("] 0; ["()"] 1"#,
        ),
        ("() -> 1\n(()) -> 2", r#"["()"] 1; ["(())"] 2"#),
        (
            "1 2\n3 4\n-> 10\n\n5 6\n7 8\n-> 26",
            "[[[1,2],[3,4]]] 10; [[[5,6],[7,8]]] 26",
        ),
    ] {
        assert_eq!(in_a_post(cases).as_deref(), Ok(expected), "{cases}");
    }
}

#[test]
fn decisions_are_read_in_their_many_wordings() {
    let expected = Ok("decision; [2] true; [3] true; [5] true; [4] false; [6] false; [8] false");
    for (yes, no) in [
        ("Truthy:", "Falsy:"),
        ("### Truthy test cases", "### Falsey test cases"),
        ("**True**", "**False**"),
        (
            "These should return a truthy value:",
            "And these should be falsy:",
        ),
        ("Prime numbers:", "Non-prime numbers:"),
        ("Positive cases:", "Negative cases:"),
        ("Valid inputs:", "Invalid inputs (not prime):"),
    ] {
        let post = format!(
            "# P\n\n{yes}\n\n    2\n    3 # odd\n    5\n\n{no}\n\n    4\n    6\n    8\n\nShortest code wins."
        );
        assert_eq!(
            read(&post, Some(PostFormat::Markdown)).as_deref(),
            expected,
            "{yes}"
        );
    }
    for cases in [
        "// truthy\n2\n3\n5\n\n// falsy\n4\n6\n8",
        "2\nTrue\n3\nTrue\n5\nTrue\n4\nFalse\n6\nFalse\n8\nFalse",
        "2 // true\n3 // true\n5 // true\n4 // false\n6 // false\n8 // false",
        "2 -> True\n3 -> truthy\n5 -> true (prime)\n4 -> False\n6 -> falsey\n8 -> Falsy",
    ] {
        assert_eq!(in_a_post(cases).as_deref(), expected, "{cases}");
    }
    let grids = in_a_post("Truthy:\n#.\n.#\n\n##\n##\n\nFalsy:\n..\n.#");
    assert_eq!(
        grids.as_deref(),
        Ok(r###"decision; ["#.\n.#"] true; ["##\n##"] true; ["..\n.#"] false"###),
        "grids"
    );
}

#[test]
fn a_picture_keeps_its_indentation() {
    for cases in [
        "1 ->\n#\n\n2 ->\n #\n# #",
        "1 ->\n\n#\n2 ->\n\n #\n# #",
        "1\n->\n#\n\n2\n->\n #\n# #",
        "Given 1, you should print:\n#\nGiven 2, you should print:\n #\n# #",
        "1 ->\n#\n------------\n2 ->\n #\n# #\n------------",
        "In: 1\nOut: #\n\nIn: 2\nOut:  #\n     # #",
        "n = 1\n#\n\nn = 2\n #\n# #",
        "Input: 1\nOutput:\n#\n\nInput: 2\nOutput:\n #\n# #",
    ] {
        assert_eq!(
            in_a_post(cases).as_deref(),
            Ok(r##"picture; [1] "#"; [2] " #\n# #""##),
            "{cases}"
        );
    }
}

#[test]
fn in_plain_text_a_case_may_look_like_a_heading() {
    for (cases, expected) in [
        (
            "1 ->\n*\n\n2 ->\n*\n*****",
            r#"picture; [1] "*"; [2] "*\n*****""#,
        ),
        (
            "Input      Output\nab         2\nCode Golf  9",
            r#"["ab"] 2; ["Code Golf"] 9"#,
        ),
        (
            "n = 1\n1\n-----\nn = 2\n1 2\n-----\nn = 3\n1 2 3",
            "[1] [1]; [2] [1,2]; [3] [1,2,3]",
        ),
    ] {
        assert_eq!(
            read(&format!("Test cases\n{cases}"), None).as_deref(),
            Ok(expected),
            "{cases}"
        );
    }
}

#[test]
fn the_prose_gives_the_kind_of_task() {
    for (post, expected) in [
        (
            "Output the nth square. The first terms are:\n\n    0, 1, 4,\n    9, 16, 25, ...",
            "sequence; [] [0,1,4,9,16,25]",
        ),
        (
            "Standard [tag:sequence] rules apply.\n\n    1 -> 2\n    2 -> 3\n    3 -> 5\n    4 -> 7\n    5 -> 11",
            "sequence; [] [2,3,5,7,11]",
        ),
        (
            "A trailing space is fine.\n\n    ab -> a b\n    c -> c",
            r#"picture; ["ab"] "a b"; ["c"] "c""#,
        ),
        (
            "A trailing space is not allowed.\n\n    ab -> a b\n    c -> c",
            r#"["ab"] "a b"; ["c"] "c""#,
        ),
        (
            "Count.\n\n    n -> steps\n    1 -> 0\n    2 -> 1\n    3 -> 7\n    4 -> 2",
            "[1] 0; [2] 1; [3] 7; [4] 2",
        ),
        (
            "Print exactly this:\n\n```\n /\\\n\n/__\\\n```",
            r#"picture; [] " /\\\n\n/__\\""#,
        ),
        (
            "Return the divisors in any order.\n\n    4 -> [1,2,4]\n    1 -> [1]",
            "any-order; [4] [1,2,4]; [1] [1]",
        ),
        (
            "Put the odd ones first, and the rest in any order.\n\n    [2,1] -> [1,2]\n    [3] -> [3]",
            "[[2,1]] [1,2]; [[3]] [3]",
        ),
        (
            "Take the inputs in any order.\n\n    4 -> [1,2,4]\n    1 -> [1]",
            "[4] [1,2,4]; [1] [1]",
        ),
        (
            "So `1`:\n\n    9 -> 3 -> 1\n\n## Test cases\n\n    9 -> 2\n    3 -> 1",
            "[9] 2; [3] 1",
        ),
    ] {
        assert_eq!(
            read(post, Some(PostFormat::Markdown)).as_deref(),
            Ok(expected),
            "{post}"
        );
    }
}

#[test]
fn what_can_be_read_in_two_ways_is_a_doubt() {
    for (cases, doubt) in [
        ("gone, 0 --> \nup\ndown, 2 --> uupp\n\nddoowwnn", "line"),
        ("ab + 2 -> abab", "`+` is left out of the input"),
        (
            "In: 4\nOut: 2 4 1 3\nIn: 3\nOut:\nNO SOLUTION",
            "line 10: the output is read as a string",
        ),
        ("1 -> 0,5\n2 -> 1\n3 -> 1,5", "may be one number"),
        ("13 -> 8,192\n2 -> 4", "may be one number"),
        ("1 -> 2\n2 -> 3 -> 4", "line 9: it has several arrows"),
        (
            "1 -> 2\n2 ->\n3 -> 4",
            "line 9: the output has another type",
        ),
        ("1 -> 2\n1 -> 3", "line 9: line 8 has the same input"),
        ("[1,2] -> 3\n[1,2 -> 3\n[3] -> 3", "line 9: the input"),
        ("1 -> 2\n2 -> 3 or 4", "line 9: the output"),
        ("1 -> 2\n0 -> undefined\n4 -> 9", "line 9: the output"),
        ("1 -> [1]\n9 -> [1, 2, ...]", "line 9: the output"),
        (
            "a -> b\nc -> d\ne -> f, as e is the last",
            "line 10: the output",
        ),
        ("[A, B] -> [u, v]\n[4, 2] -> [1, 3]", "has another type"),
        (
            "1 -> https://i.sstatic.net/a.png\n2 -> b",
            "line 8: the output",
        ),
        ("ab -> ba\nGood\nday -> yad\ncd -> dc", "line 9: left out"),
        ("1 -> True\n2 -> True", "a constant would pass"),
        ("1 2\nResult: 3\n\n4 5\nThis returns 9.", "the output"),
        (
            "Input: 1\nInput: 2\nOutput: 3\nInput: 3\nOutput: 4",
            "line 8: left out",
        ),
        ("n = 1\n#\nThe larger one\n\nn = 2\n #\n# #", "remarks"),
        (
            "Truthy:\nab\nc\n\nd\n\nFalsy:\ne",
            "line 9: this may be one input or several",
        ),
    ] {
        let doubts = in_a_post(cases).expect_err(cases);
        assert!(doubts.contains(doubt), "{cases}: {doubts}");
    }
    for (post, doubt) in [
        (
            "Given a list, sum it.\n\nTest cases\n3: [1, 2]\n9: [4, 5]",
            "the output may come before",
        ),
        (
            "Output any one of its divisors.\n\nTest cases\n4 -> 2\n9 -> 3",
            "needs a checker",
        ),
        (
            "Write a program that does all of this.\n\nInput: Some integer n\nOutput: Its square",
            "the only case",
        ),
    ] {
        let doubts = read(post, None).expect_err(post);
        assert!(doubts.contains(doubt), "{post}: {doubts}");
    }
}

#[test]
fn the_post_may_ask_for_fewer_decimals_than_its_cases_show() {
    for (rule, outputs, expected) in [
        ("", ["0.33333", "0.5"], Some(1e-5)),
        ("", ["0.33", "0.5"], None),
        (
            "Be accurate to two decimal places.",
            ["0.33333", "0.5"],
            Some(1e-2),
        ),
        ("The results are rounded.", ["0.33", "0.5"], Some(1e-2)),
    ] {
        let post = format!(
            "Invert a number. {rule}\n\n3 -> {}\n2 -> {}",
            outputs[0], outputs[1]
        );
        let reading = reading::read(
            &Question::read(&post, None).unwrap(),
            &ImportArgs::default(),
        );
        assert_eq!(reading.unwrap().tolerance, expected, "{post}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..Default::default() })]

    #[test]
    fn written_strings_read_back(texts in prop::collection::btree_set("[-#>é0-9 \"\\[(,/]{0,6}", 2..5), arrow in "->|=>|→") {
        let quoted: Vec<String> = texts.into_iter().map(|text| Value::Text(text).literal(LiteralSyntax::Json)).collect();
        let lines: Vec<String> = quoted.iter().map(|text| format!("{text} {arrow} {text}")).collect();
        let expected: Vec<String> = quoted.iter().map(|text| format!("[{text}] {text}").replace(", ", ",")).collect();
        prop_assert_eq!(in_a_post(&lines.join("\n")), Ok(expected.join("; ")));
    }

    #[test]
    fn no_text_panics(text in "(->|[\n\n |`é\\[\\]1,:;{}=>\"\t]|    |```|Input:|Output:|Truthy:|Falsy:|Test cases\n|<pre>){0,30}") {
        for format in [None, Some(PostFormat::Markdown), Some(PostFormat::Html)] {
            let _ = read(&text, format);
        }
    }
}

#[test]
fn names_and_placeholders_are_no_part_of_a_value() {
    for (cases, meant) in [
        ("n = 1: [1]\nn = 2: [1, 2]", "[1] [1]; [2] [1,2]"),
        ("6 -> 2, 3\n1 -> [... empty output]", "[6] [2,3]; [1] []"),
        ("[1]\n0\n[0, 1]\n2\n[]\n0", "[[1]] 0; [[0,1]] 2; [[]] 0"),
        (
            "Format: n_a, n_b => c\n1, 2 => 3\n4, 5 => 9",
            "[1,2] 3; [4,5] 9",
        ),
    ] {
        assert_eq!(in_a_post(cases).as_deref(), Ok(meant), "{cases}");
    }
}
