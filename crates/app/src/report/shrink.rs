//! The progress and the summary of `golf shrink`.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::escape;
use golf_optimize::shrink::judge_oracle::Evidence;
use golf_optimize::shrink::search::{EditSummary, ShrinkEvent, StopReason};
use golf_optimize::shrink::shrinker::ShrinkResult;

/// Code longer than this is shown with its middle left out.
const MAX_SHOWN: usize = 36;
/// These edits are so common that they are counted rather than listed.
const COUNTED_FAMILIES: &[&str] = &[
    "short name",
    "annotation",
    "redundant brackets",
    "space",
    "indentation",
];

/// The progress bar and the log of kept edits.
pub struct Progress {
    /// Draws nothing unless standard error is a terminal.
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    /// Starts the bar, and logs the original's score.
    pub fn new(score: usize, budget: Duration) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {elapsed} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(budget.as_millis() as u64)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(250));
        say(&format!("{score:>6}  the original"));
        Self {
            bar,
            start: Instant::now(),
        }
    }

    /// Updates the bar, and logs the event if it changed the score.
    pub fn show(&self, event: ShrinkEvent) {
        self.bar
            .set_position(self.start.elapsed().as_millis() as u64);
        match event {
            ShrinkEvent::Tried(count) => self.bar.set_message(format!("{count} candidates")),
            ShrinkEvent::Confirming => self.bar.set_message("confirming"),
            _ => (self.bar).suspend(|| log_lines(&event).iter().for_each(|line| say(line))),
        }
    }
}

/// The lines that the event adds to the log of kept edits.
pub fn log_lines(event: &ShrinkEvent) -> Vec<String> {
    match event {
        ShrinkEvent::Tried(_) | ShrinkEvent::Confirming => Vec::new(),
        ShrinkEvent::Undone { to } => vec![format!("{to:>6}  back to here, as a new case failed")],
        ShrinkEvent::Kept { edits, score } => {
            let mut label = score.to_string();
            let groups = edits
                .chunk_by(|a, b| a.family == b.family && COUNTED_FAMILIES.contains(&&*a.family));
            let line = |alike| format!("{:>6}  {}", std::mem::take(&mut label), describe(alike));
            groups.map(line).collect()
        }
    }
}

fn describe(alike: &[EditSummary]) -> String {
    let EditSummary { family, old, new } = &alike[0];
    let change = match (old.is_empty(), new.is_empty()) {
        _ if alike.len() > 1 => return format!("{family} ({} times)", alike.len()),
        _ if COUNTED_FAMILIES.contains(&&**family) && old.len() < 2 => return family.clone(),
        (true, true) => return family.clone(),
        (false, true) => format!("drop `{}`", shorten(old)),
        (true, false) => format!("add `{}`", shorten(new)),
        _ if old == new => format!("`{}`", shorten(old)),
        _ => format!("`{}` to `{}`", shorten(old), shorten(new)),
    };
    if family.contains(" -> ") {
        change
    } else {
        format!("{family}: {change}")
    }
}

fn shorten(code: &str) -> String {
    let characters: Vec<char> = code.chars().collect();
    if characters.len() <= MAX_SHOWN {
        return code.to_owned();
    }
    let (head, tail) = (
        &characters[..MAX_SHOWN / 2],
        &characters[characters.len() - MAX_SHOWN / 3..],
    );
    format!(
        "{} ... {}",
        String::from_iter(head),
        String::from_iter(tail)
    )
}

/// The scores before and after, why the search stopped, and the cases that the result passed.
pub fn summary(shrunk: &ShrinkResult) -> Vec<String> {
    let (from, to) = (shrunk.original_score, shrunk.by.of(&shrunk.record.size));
    let result = if to < from {
        format!("{from} -> {to}")
    } else {
        format!("nothing shorter than {from}")
    };
    let why = match shrunk.ending {
        StopReason::Exhausted => "no more to try",
        StopReason::OutOfTime => "a larger --budget may find more",
        StopReason::Interrupted => "interrupted",
    };
    let candidates = shrunk.candidates;
    let mut lines = vec![format!("{result} after {candidates} candidates; {why}")];
    let Evidence {
        published,
        generated,
        inferred,
        fresh_seed,
        fresh,
        cold,
        exhaustive,
        exhaustive_total,
    } = shrunk.evidence;
    let mut parts = vec![format!("{published} published")];
    parts.extend((generated > 0).then(|| format!("{generated} generated")));
    parts.extend((inferred > 0).then(|| format!("{inferred} inferred")));
    parts.extend(fresh_seed.map(|seed| format!("{fresh} fresh (seed {seed})")));
    parts
        .extend((exhaustive > 0).then(|| format!("{exhaustive} of {exhaustive_total} exhaustive")));
    let cold = if cold > 0 {
        format!(", {cold} of them cold")
    } else {
        String::new()
    };
    lines.push(format!(
        "accepted on these cases: {}{cold}",
        parts.join(", ")
    ));
    if to < from && exhaustive < exhaustive_total {
        lines.push(
            "not every exhaustive case was tried; --exhaustive tries them all, whatever the budget"
                .into(),
        );
    }
    lines
}

/// A warning, if the task has too few cases to catch a wrong edit.
pub fn overfit_warning(shrunk: &ShrinkResult) -> Option<&'static str> {
    shrunk.may_overfit().then_some(
        "with so few cases, none generated and few inferred, the result may fit those cases alone; add cases or a generator, and read it before you trust it",
    )
}

/// Prints a line to standard error, with control characters escaped.
pub fn say(line: &str) {
    // A closed standard error must not stop the search.
    let _ = writeln!(std::io::stderr(), "{}", escape::visible(line));
}
