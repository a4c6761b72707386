//! Follows the README, the tutorial and the how-tos as a reader would, and checks the reference pages and the links.
//!
//! A code block below a sentence that ends in "as `NAME`:" is saved as that file. In a `console` block, each line
//! that starts with `$ ` is run, and must print the lines below it. There, `...` stands for any lines and `[..]` for
//! any text. `INSTA_UPDATE=always` replaces an output that is out of date.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex::{Captures, Regex};

use crate::support::{GOLF, Run, TestDir, repository, require};

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(page)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(repository().join("docs")).into_iter();
    let docs = docs.map(|it| it.unwrap().into_path());
    let top = ["README.md", "CHANGELOG.md"].map(|it| repository().join(it));
    let is_page = |it: &PathBuf| it.extension().is_some_and(|it| it == "md");
    docs.filter(is_page).chain(top).collect()
}

fn is_updating() -> bool {
    std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always")
}

fn output_of(dir: &TestDir, line: &str) -> String {
    if line == "golf host" {
        let mut host = dir.command(&["host", "--listen=127.0.0.1:0"]);
        let mut host = host.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(host.stdout.take().unwrap()).lines();
        let printed = lines.take(2).map(|it| it.unwrap() + "\n").collect();
        host.kill().unwrap();
        host.wait().unwrap();
        return printed;
    }
    let (like, mut shell) = (dir.command(&[]), Command::new("bash"));
    let variables = like.get_envs();
    shell.envs(variables.filter_map(|(name, value)| Some((name, value?))));
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "test");
        shell.env(format!("GIT_{role}_EMAIL"), "test@example.org");
    }
    // Timings are not compared, so they need not be precise.
    let line = match is_updating() {
        true => line.to_owned(),
        false => line.replace("golf bench", "golf bench --cases 20 --rounds 3"),
    };
    let script = format!("golf() {{ \"$0\" \"$@\"; }}; exec 2>&1; {line}");
    shell.args(["-c", &script, GOLF]).env("NO_COLOR", "1");
    Run::of(shell.current_dir(dir.path("")).stdin(Stdio::null())).stdout
}

fn is_match(command: &str, expected: &str, output: &str) -> bool {
    // The figures and the order of the rows depend on the machine, so only a table's heading is compared.
    if command.starts_with("golf bench") {
        let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
        let heading = |text: &str| text.lines().find(|it| it.contains("  score  ")).map(words);
        return heading(expected).is_some() && heading(expected) == heading(output);
    }
    let line = |line: &str| match line {
        "..." => "(?:.*\n)*".to_owned(),
        _ => regex::escape(line).replace(r"\[\.\.\]", ".*") + "\n",
    };
    let pattern = format!("^{}$", String::from_iter(expected.lines().map(line)));
    let output = String::from_iter(output.lines().map(|it| it.trim_end().to_owned() + "\n"));
    Regex::new(&pattern).unwrap().is_match(&output)
}

fn follow(page: &str, dir: TestDir) {
    if !require("python") {
        return;
    }
    let block = Regex::new(r"(?:as\s`([^`]+)`:\n\n)?```(\w*)\n((?s).*?)```\n").unwrap();
    let example = Regex::new(r"(?m)^\$ (.*)\n((?:(?:[^$\n].*)?\n)*)").unwrap();

    let (text, mut count) = (read(page), 0);
    let mut run = |example: &Captures| {
        let (command, output) = (&example[1], output_of(&dir, &example[1]));
        count += 1;
        if is_match(command, &example[2], &output) {
            return example[0].to_owned();
        }
        assert!(is_updating(), "in {page}, `{command}` prints:\n{output}");
        let lines = output.lines().map(|it| it.trim_end().to_owned() + "\n");
        format!("$ {command}\n{}", String::from_iter(lines))
    };
    let current = block.replace_all(&text, |block: &Captures| {
        if let Some(name) = block.get(1) {
            dir.write(name.as_str(), &block[3]);
        }
        match &block[2] {
            "console" => format!(
                "```console\n{}```\n",
                example.replace_all(&block[3], &mut run)
            ),
            _ => block[0].to_owned(),
        }
    });
    assert!(count > 0, "{page} has no example");
    if current != text {
        fs::write(repository().join(page), &*current).unwrap();
    }
}

#[test]
fn the_readme_is_short_and_its_examples_work() {
    assert!(read("README.md").lines().count() < 130);
    follow("README.md", TestDir::new());
}

#[test]
fn the_tutorial_works() {
    follow("docs/tutorial.md", TestDir::new());
}

#[test]
fn each_how_to_works() {
    for page in fs::read_dir(repository().join("docs/how-to")).unwrap() {
        let (name, dir) = (page.unwrap().file_name(), TestDir::new());
        // This stands in for the clone of the site's source that the page on code.golf starts with.
        let term = |n: u32| match (n % 3, n % 5) {
            (0, 0) => "FizzBuzz\n".to_owned(),
            (0, _) => "Fizz\n".to_owned(),
            (_, 0) => "Buzz\n".to_owned(),
            _ => format!("{n}\n"),
        };
        let answer = String::from_iter((1..=100).map(term));
        dir.write("../code-golf/config/data/holes.toml", "['Fizz Buzz']")
            .write("../code-golf/config/data/langs.toml", "")
            .write("../code-golf/config/hole-answers/fizz-buzz.txt", answer)
            .write("../code-golf/hole/play.go", "");
        follow(&format!("docs/how-to/{}", name.display()), dir);
    }
}

/// Asks golf for the keys of each table, by giving it an unknown one.
#[test]
fn every_key_of_each_settings_file_is_in_its_reference_page() {
    #[rustfmt::skip]
    let files: [(&str, &str, &[&str]); 4] = [
        ("tasks/t/task.toml", "task", &[
            "", "[source]", "[any_order]", "[published]", "[[groups]]", "[hand_in]", "[[hand_in.parts]]", "[[overrides]]",
        ]),
        ("golfed/t/a.pl.toml", "settings", &[""]),
        ("golf.toml", "golf-toml", &[
            "", "[limits]", "[cases]", "[code_pages.a]", "[languages.a]", "[languages.a.packages]",
            "[languages.a.preamble]", "[languages.a.with_args]", "[[languages.a.posted_flags]]",
            "[[languages.a.implied]]", "[languages.a.unbuffered]", "[languages.a.signs]", "[languages.a.link]",
            "[[languages.a.calls]]", "[[shrink.perl]]",
        ]),
        ("contest.toml", "contest", &[""]),
    ];
    let known = Regex::new("(?:known are|expected one of) (.*)").unwrap();
    let mut missing = Vec::new();
    for (file, page, tables) in files {
        let text = read(format!("docs/reference/{page}.md"));
        for table in tables {
            let dir = TestDir::new();
            dir.case("tasks/t/cases/1", "", "1")
                .write("golfed/t/a.pl", "print 1")
                .write(file, format!("{table}\nzzzzzz = 'a'"));
            let error = match page {
                "contest" => dir.golf(&["host", "--listen=127.0.0.1:0"]),
                _ => dir.golf(&["shrink", "golfed/t/a.pl"]),
            };
            let error = error.exits(2).stderr;
            for key in known.captures(&error).expect(&error)[1]
                .replace('`', "")
                .split(", ")
            {
                let mention = Regex::new(&format!(r"`\[*(\w+\.)*{key}[`\]. ]")).unwrap();
                missing
                    .extend((!mention.is_match(&text)).then(|| format!("{page}: {table} {key}")));
            }
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let code = Regex::new(r"(?s)```.*?```|`[^`\n]*`").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let kept = words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        kept.replace(' ', "-")
    };
    let mut broken = Vec::new();
    for page in pages() {
        for link in link.captures_iter(&code.replace_all(&read(&page), "")) {
            let target = match &link[1] {
                "" => page.clone(),
                path => page.with_file_name(path),
            };
            let has_heading = |wanted: regex::Match| {
                let text = read(&target);
                (text.lines()).any(|it| it.starts_with('#') && anchor(it) == wanted.as_str())
            };
            if !target.exists() || !link.get(2).is_none_or(has_heading) {
                broken.push(format!("{}: {}", page.display(), &link[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
