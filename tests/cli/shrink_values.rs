//! `golf shrink` replaces an expression with a shorter one that takes the same values.

use crate::support::{TestDir, require};

const COMPASS: [(i32, &str); 4] = [(69, "1"), (87, "-1"), (78, "0"), (83, "0")];

fn shrink(file: &str, source: &str, cases: &[(i32, &str)]) -> String {
    let dir = TestDir::new();
    for (input, answer) in cases {
        dir.case(
            &format!("cases/{input}"),
            format!("{input}\n"),
            format!("{answer}\n"),
        );
    }
    let run = dir
        .write(file, source)
        .golf(&[
            "shrink",
            file,
            "--tests=cases",
            "--cases=0",
            "--budget=3600",
        ])
        .exits(0);
    run.stdout
}

#[test]
fn python_gets_the_shortest_expression_for_its_values() {
    if require("python") {
        let source = shrink("a.py", "n=int(input());print((n==69)-(n==87))", &COMPASS);
        assert_eq!(source, "print(int(input())%5-3)");
    }
}

#[test]
fn a_condition_needs_only_the_same_truth() {
    if require("python") {
        let cases: Vec<_> = (1..10)
            .map(|n| (n, if n % 3 == 0 { "" } else { "yes" }))
            .collect();
        let source = shrink(
            "a.py",
            "if int(input())not in b'\x03\x06\x09':print('yes')",
            &cases,
        );
        assert!(
            source.contains("int(input())%3") && !source.contains(['<', '>']),
            "{source}"
        );
    }
}

#[test]
fn ruby_is_traced_too() {
    if require("ruby") {
        let source = shrink("a.rb", "n=gets.to_i;p (n==69?1:0)-(n==87?1:0)", &COMPASS);
        assert_eq!(source, "p gets.to_i%5-3");
    }
}

#[test]
fn javascript_is_traced_too() {
    if require("javascript") {
        let source = shrink("a.js", "n=+readline();print((n==69)-(n==87))", &COMPASS);
        assert_eq!(source, "print(readline()%5-3)");
    }
}

#[test]
fn c_is_traced_too() {
    if require("c") {
        let source = r#"main(n){scanf("%d",&n);printf("%d",(n==69)-(n==87));}"#;
        assert!(shrink("a.c", source, &COMPASS).contains(",n%5-3)"));
    }
}
