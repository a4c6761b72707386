//! The engine as a library: many jobs at once in one process, one of which is cancelled.

use std::sync::{Arc, Mutex, mpsc};
use std::{fs, thread};

use golf_engine::{Engine, Event, Job, JudgeError, Options, Step};
use golf_model::submission::{Settings, Submission, Verdict};
use golf_model::task::Task;
use golf_model::toml_file::LimitValue;

fn perl(name: &str, source: &str) -> Submission {
    Submission::from_bytes(name, source, Settings::default())
}

fn doubling_task(folder: &std::path::Path) -> Arc<Task> {
    for n in 1..=12 {
        fs::write(folder.join(format!("{n}.in")), format!("{n}\n")).unwrap();
        fs::write(folder.join(format!("{n}.out")), format!("{}\n", 2 * n)).unwrap();
    }
    Task::from_cases_path(folder).unwrap().into()
}

/// The status lines of this process's children. The sandbox adopts orphans, so any process that is left is among them.
fn children() -> Vec<String> {
    let parent = format!("PPid:\t{}\n", std::process::id());
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let statuses = processes.filter_map(|it| fs::read_to_string(it.path().join("status")).ok());
    statuses.filter(|it| it.contains(&parent)).collect()
}

fn signals_with_handlers() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let mask = status.lines().find_map(|it| it.strip_prefix("SigCgt:\t"));
    // The C library reserves the signals from 32 on for its threads.
    mask.unwrap()[8..].replacen(['8', '0'], "", 1)
}

// This is the only test in the file, because it looks at all the children of the process.
#[test]
fn twenty_jobs_run_at_once_and_an_endless_one_is_cancelled() {
    fn assert_shareable(_: &(impl Send + Sync + 'static)) {}
    let (cases, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (task, handlers) = (doubling_task(cases.path()), signals_with_handlers());
    let engine = Engine::builder()
        .jobs(2)
        .cache(cache.path())
        .build()
        .unwrap();
    assert_shareable(&engine);

    let (sender, events) = mpsc::channel();
    let endless_job = Job {
        options: Options {
            time_limit: Some(LimitValue(120.0)),
            ..Options::default()
        },
        events: Arc::new(move |event| drop(sender.send(event))),
        ..Job::default()
    };
    let (engine_in_use, task) = (&engine, &task);
    thread::scope(|scope| {
        let endless =
            scope.spawn(|| engine.judge(task, &perl("endless.pl", "1 while 1"), &endless_job));
        let first_case = Event::Step {
            subject: "endless.pl".into(),
            step: Step::Case(0),
        };
        assert!(events.iter().any(|event| event == first_case));

        let judge_one = |n: usize| {
            let (name, subjects) = (format!("{n}.pl"), Arc::new(Mutex::new(Vec::new())));
            let seen = subjects.clone();
            let job = Job {
                events: Arc::new(move |event| {
                    seen.lock()
                        .unwrap()
                        .push(serde_json::to_value(event).unwrap())
                }),
                ..Job::default()
            };
            let source = format!("print<>*{}#{n}", 2 + n % 2);
            let judgement = engine_in_use
                .judge(task, &perl(&name, &source), &job)
                .unwrap();
            let subjects = subjects.lock().unwrap();
            assert!(!subjects.is_empty() && subjects.iter().all(|it| it["subject"] == name));
            judgement.verdict
        };
        let others: Vec<_> = (0..19).map(|n| scope.spawn(move || judge_one(n))).collect();
        for (n, other) in others.into_iter().enumerate() {
            let expected = [Verdict::Accepted, Verdict::WrongAnswer][n % 2];
            assert_eq!(other.join().unwrap(), expected);
        }

        assert!(!endless.is_finished(), "the others had to wait for it");
        endless_job.cancel.cancel();
        assert_eq!(endless.join().unwrap().unwrap_err(), JudgeError::Cancelled);
    });
    let remaining = children();
    assert_eq!(
        remaining.len(),
        1,
        "only the cleanup process stays with the engine: {remaining:?}"
    );

    // A cancelled job leaves the engine usable, and errors say whose fault they are.
    let judge = |task, submission: Submission| engine.judge(task, &submission, &Job::default());
    assert_eq!(
        judge(task, perl("endless.pl", "print<>*2"))
            .unwrap()
            .verdict,
        Verdict::Accepted
    );
    assert!(matches!(
        judge(task, perl("a.unknown", "")),
        Err(JudgeError::UnknownLanguage(_))
    ));
    let mut bad_flags = perl("a.pl", "");
    bad_flags.settings.flags = Some("'".into());
    assert!(matches!(
        judge(task, bad_flags),
        Err(JudgeError::InvalidSubmission(_))
    ));
    let empty = tempfile::tempdir().unwrap();
    let no_cases = Arc::new(Task::from_cases_path(empty.path()).unwrap());
    assert!(matches!(
        judge(&no_cases, perl("a.pl", "")),
        Err(JudgeError::InvalidTask(_))
    ));

    drop(engine);
    assert_eq!(children(), Vec::<String>::new());
    assert_eq!(signals_with_handlers(), handlers);
}
