//! What a report on timings says in words.

use crate::bench::{Bench, Heat, Kind, Stop, Timing, Versus};
use crate::report::words::{counted, duration, left_out, three_figures};
use golf_model::submission::Verdict;

pub fn omissions(bench: &Bench) -> Vec<String> {
    left_out(&bench.not_timed, "not timed")
}

pub(crate) fn title(heat: &Heat) -> String {
    let task = heat.task.as_deref().unwrap_or("no task");
    format!("{task}: {}", extent(heat))
}

pub(crate) fn extent(heat: &Heat) -> String {
    let (inputs, rounds) = (heat.timings[0].work_inputs, heat.timings[0].work_rounds);
    format!("{}, {}", counted(inputs, "input"), counted(rounds, "round"))
}

pub(crate) fn shapes(heat: &Heat) -> Vec<&'static str> {
    heat.timings[0].curves().map(|curve| curve.shape).collect()
}

/// With a comma between thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(crate) fn stopped(stop: &Stop) -> String {
    let what = match stop.verdict {
        Some(Verdict::TimeLimit) => "too slow".to_owned(),
        Some(verdict) => verdict.to_string(),
        None => stop.message.clone(),
    };
    let limits = match stop.valid {
        Some(false) => ", past the task's limits",
        _ if stop.is_a_bug() => ", on a valid input",
        _ => "",
    };
    format!("{what} at size {}{limits}", grouped(stop.size))
}

/// One sentence: which of the two best programs is faster, by how much, and from what size.
pub(crate) fn conclusion(heat: &Heat) -> String {
    let is_process = |timing: &&Timing| timing.kind != Kind::BuiltInReference;
    let processes: Vec<&Timing> = heat.timings.iter().filter(is_process).collect();
    let is_named = |name: &str| processes.iter().any(|it| it.identity.label() == name);
    let best = |shape: Option<&str>| {
        let first = heat.comparisons.iter().find(|it| it.shape == shape);
        first.filter(|it| processes.is_empty() || is_named(&it.faster))
    };
    let grown = shapes(heat).into_iter().filter_map(|it| best(Some(it)));
    let grown: Vec<String> = grown.map(outcome).collect();
    match (grown.is_empty(), best(None), &processes[..]) {
        (false, ..) => sentence(&grown.join("; ")),
        (true, Some(versus), _) => format!("{}.", outcome(versus)),
        (true, None, [only]) => alone(only),
        (true, None, _) => {
            "The programs' work cannot be compared, as a start-up is unknown.".into()
        }
    }
}

/// For a clause that begins with a word of ours, not with a file's name.
fn sentence(clause: &str) -> String {
    format!("{}{}.", clause[..1].to_uppercase(), &clause[1..])
}

fn outcome(versus: &Versus) -> String {
    let Versus { faster, slower, .. } = versus;
    let on = (versus.shape).map_or(String::new(), |shape| format!("on {shape} inputs "));
    let size = |words: &str, size: Option<u64>| {
        size.map_or(String::new(), |size| {
            format!(" {words} size {}", grouped(size))
        })
    };
    let (from, at) = (size("from", versus.from), size("at", versus.size));
    if !versus.told_apart {
        return format!("{on}{faster} and {slower} cannot be told apart{at}");
    }
    let by = match versus.ratio {
        Some(ratio) => format!("{} times", three_figures(ratio)),
        None => duration(versus.difference),
    };
    match versus.overtakes {
        true => format!("{on}{faster} overtakes {slower} and is faster{from}, by {by}{at}"),
        false => format!("{on}{faster} is faster than {slower}{from}, by {by}{at}"),
    }
}

fn alone(timing: &Timing) -> String {
    let seconds = timing.work.0.map_or(timing.time.seconds, |it| it.seconds);
    let growth = timing.scaled.as_ref().and_then(|scaled| scaled.growth);
    let growth = growth.map_or(String::new(), |it| format!(", which grows as n^{it:.2}"));
    let (name, time) = (timing.identity.label(), duration(seconds));
    format!(
        "{name} takes {time} for an input{growth}; there is no other program to compare it with."
    )
}

/// What the tables and the conclusion leave unsaid.
pub(crate) fn findings(heat: &Heat) -> Vec<String> {
    let said = conclusion(heat).to_lowercase();
    let mut lines = heat.notes.clone();
    let mut tied = Vec::new();
    for versus in &heat.comparisons {
        let clause = outcome(versus);
        if said.contains(&clause.to_lowercase()) {
            continue;
        }
        if versus.overtakes {
            lines.push(sentence(&clause));
        // One line for each program keeps a class of equal hand-ins short.
        } else if versus.shape.is_none() && !versus.told_apart && !tied.contains(&&versus.slower) {
            tied.push(&versus.slower);
            lines.push(format!("{clause} on the usual inputs."));
        }
    }
    lines
}

pub(crate) fn notes(bench: &Bench) -> Vec<String> {
    let any = |holds: fn(&Timing) -> bool| bench.timings().any(holds);
    let notes = [
        (
            any(|_| true),
            "Work is CPU time for one input, beyond an empty program's, with its 95% interval. It decides who is faster.",
        ),
        (
            any(|timing| timing.kind != Kind::BuiltInReference),
            "Time and memory are those of a new process, start-up and imports included. Compile time is not shown.",
        ),
        (
            any(|timing| timing.kind == Kind::BuiltInReference),
            "The two references run inside golf, regex already built, and are compared only with each other.",
        ),
        (
            any(|timing| timing.curves().next().is_some()),
            "Growth is the power of the size that the work follows, and blank if the work never rose out of the noise.",
        ),
        (
            any(|timing| timing.time.spread > 0.1 * timing.time.seconds),
            "A time varies by over 10%, so the machine may be busy; work suffers less from that.",
        ),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies);
    notes.map(|(_, note)| note.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_says_which_is_faster_by_how_much_and_from_what_size() {
        let mut versus = Versus {
            faster: "a.py".into(),
            slower: "b.py".into(),
            difference: 0.002,
            ..Versus::default()
        };
        assert_eq!(outcome(&versus), "a.py and b.py cannot be told apart");
        versus.told_apart = true;
        assert_eq!(outcome(&versus), "a.py is faster than b.py, by 2.00 ms");
        (versus.ratio, versus.shape, versus.overtakes) = (Some(3.5), Some("sparse"), true);
        (versus.from, versus.size) = (Some(512), Some(1 << 20));
        assert_eq!(
            sentence(&outcome(&versus)),
            "On sparse inputs a.py overtakes b.py and is faster from size 512, by 3.50 times at size 1,048,576."
        );
    }
}
