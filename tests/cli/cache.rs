//! Checks which changes invalidate the cache, that it survives damage, and that it keeps to its size limit.

use std::fs;
use std::path::PathBuf;

use crate::support::{Run, TestDir, assert_verdict, require};

fn entries(dir: &TestDir) -> Vec<PathBuf> {
    fs::read_dir(dir.root().join("cache/entries"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn any_change_to_what_a_verdict_depends_on_is_noticed() {
    let dir = TestDir::new();
    dir.case("tasks/t/cases/1", "", "ok\n")
        .write("a.sh", "echo ok")
        .write("tool.sh", ". $1");
    dir.write(
        "golf.toml",
        "[languages.bash]\nrun = ['bash', '{flags}', '{course}/tool.sh', '{file}']\n",
    );
    let is_cached =
        |args: &[&str]| dir.verify(&[&["a.sh"], args].concat()).result()["cached"] == true;
    assert!(!is_cached(&[]) && is_cached(&[]));
    assert!(dir.golf(&["verify", "a.sh"]).stdout.contains("cached"));
    for flags in [
        "--no-cache",
        "--seed=1",
        "--time-limit=4",
        "--flags=-e",
        "--cold",
        "--no-sandbox",
        "--compare=exact",
    ] {
        assert!(!is_cached(&[flags]), "{flags}");
    }
    for (file, text) in [
        ("a.sh", "echo  ok"),
        ("a.sh.toml", "footer = ':'"),
        ("tasks/t/cases/1.in", "x"),
        ("tasks/t/cases/1.out", "ok"),
        ("tasks/t/task.toml", "contest = true"),
        ("tool.sh", "source $1"),
    ] {
        dir.write(file, text);
        assert!(!is_cached(&[]) && is_cached(&[]), "{file}");
    }
}

#[test]
fn an_edit_to_any_file_that_a_language_names_is_noticed() {
    let dir = TestDir::new();
    let helpers = [
        "harness.sh",
        "server.sh",
        "rc.sh",
        "part.sh",
        "lib/deep/helper.sh",
    ];
    dir.case("tasks/t/cases/1", "[]", "1")
        .write("tasks/t/task.toml", "input = 'json'")
        .write("a.sh", "1")
        .write(
            "golf.toml",
            "[languages.bash]\nfunction = '{course}/harness.sh'\nread = ['lib']\n\
             run = ['bash', '{file}', '--with={course}/part.sh']\n\
             warm = ['bash', '{course}/server.sh']\nenv = { BASH_ENV = '{course}/rc.sh' }\n",
        );
    for helper in helpers {
        dir.write(helper, "#a");
    }
    let harness = r"printf '\36golf\36\36golf\36%s\n' {source} {source}";
    dir.write("harness.sh", harness);
    let is_cached = || dir.verify(&["a.sh"]).exits(0).result()["cached"] == true;
    assert!(!is_cached() && is_cached());
    for helper in helpers {
        dir.write(helper, dir.read(helper) + " #b");
        assert!(!is_cached() && is_cached(), "{helper}");
    }
    dir.write("harness.sh", harness.replace("{source}", "2"));
    assert_verdict(&dir.verify(&["a.sh"]).result(), "wrong-answer");
}

#[test]
fn damaged_entries_are_rebuilt() {
    if !require("c") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n")
        .write("a.c", "main(){puts(\"ok\");}");
    let verify = || dir.verify(&["a.c", "--tests", "cases"]).exits(0).result();
    verify();
    for damage in [
        |bytes: &mut Vec<u8>| bytes[20] ^= 1,
        |bytes: &mut Vec<u8>| bytes.truncate(9),
        Vec::clear,
    ] {
        for entry in entries(&dir) {
            let mut bytes = fs::read(&entry).unwrap();
            damage(&mut bytes);
            fs::write(entry, bytes).unwrap();
        }
        assert_eq!(
            (&verify()["cached"], &verify()["cached"]),
            (&false.into(), &true.into())
        );
    }
}

#[test]
fn the_cache_stays_within_its_limit_while_two_judges_share_it() {
    if !require("c") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n");
    for number in 0..6 {
        dir.write(
            &format!("class/{number}.c"),
            format!("a[99999]={{{number}+1}};main(){{puts(\"ok\");}}"),
        );
    }
    let verify = || {
        Run::of(
            dir.command(&["verify", "class", "--tests", "cases"])
                .env("GOLF_CACHE_LIMIT", "2"),
        )
        .exits(0)
    };
    std::thread::scope(|scope| {
        scope.spawn(verify);
        verify();
    });
    let size: u64 = entries(&dir)
        .iter()
        .map(|entry| entry.metadata().unwrap().len())
        .sum();
    assert!((1..=2 << 20).contains(&size), "{size}");
}

#[test]
fn an_unusable_cache_folder_costs_only_time() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n").write("../cache", "a file");
    assert_verdict(
        &dir.judge("a.sh", "echo ok", &["--tests", "cases"]),
        "accepted",
    );
}
