//! Shows events on standard error: warnings, a progress bar on a terminal, and each step under `--verbose`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};

use super::output;
use golf_app::report::phrases::abbreviated_list;
use golf_app::report::progress::say;
use golf_model::shared::lock;
use golf_runner::event::{Event, EventSink, Step};

pub(crate) fn listener(is_verbose: bool) -> EventSink {
    let bar = Mutex::new(ProgressBar::hidden());
    let cases = Arc::new(AtomicU64::new(0));
    Arc::new(move |event| match event {
        Event::ListStarted { count, what } => *lock(&bar) = new_bar(count, what, cases.clone()),
        Event::ItemFinished => lock(&bar).inc(1),
        Event::ListFinished => lock(&bar).finish_and_clear(),
        Event::Step {
            step: Step::Case(_),
            ..
        } => drop(cases.fetch_add(1, Relaxed)),
        Event::Step { subject, step } if is_verbose => {
            lock(&bar).suspend(|| say(&subject, AnsiColor::Cyan, &describe(step)))
        }
        Event::Step { .. } => {}
        Event::Warning { message } => lock(&bar).suspend(|| output::warning(&message)),
        Event::ListWarning { names, .. } if names.is_empty() => {}
        Event::ListWarning {
            before,
            names,
            after,
        } => {
            let (all, some) = (names.join(", "), abbreviated_list(&names));
            let message = match is_verbose || all == some {
                true => format!("{before} {all}{after}"),
                false => format!("{before} {some} (-v names them){after}"),
            };
            lock(&bar).suspend(|| output::warning(&message))
        }
    })
}

fn new_bar(count: usize, what: &str, cases: Arc<AtomicU64>) -> ProgressBar {
    let template = format!("{{bar:30}} {{pos}} of {{len}} {what}, {{cases}} cases, {{elapsed}}");
    let style =
        ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let style = style.with_key(
        "cases",
        move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{}", HumanCount(cases.load(Relaxed)));
        },
    );
    let bar = ProgressBar::new(count as u64).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

fn describe(step: Step) -> String {
    match step {
        Step::Judging { task, language } => format!("judging it as {language} on task {task}"),
        Step::Cached => "its verdict is in the cache".into(),
        Step::Building => "building it".into(),
        Step::Generating(count) => format!("getting {count} generated cases"),
        Step::Case(index) => format!("running case {}", index + 1),
        Step::Running(count) => format!("running it on {count} cases"),
        Step::Cold(why) => format!("it ran cold, as {why}"),
        Step::Reducing => "making its failing input small".into(),
        Step::Timing => "timing its programs".into(),
    }
}
