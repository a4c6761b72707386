//! Renders the results of `golf bench` as one HTML page.

use std::path::Path;

use maud::{Markup, html};

use super::tables::{self, interval, names, ranked, size};
use super::wording::{
    conclusion, describe_failure, findings, notes, omissions, sample_counts, shapes, with_commas,
};
use crate::bench::{BenchResults, Estimate, TaskBenchmark, Timing};
use crate::fault::Faults;
use crate::report::escape::visible;

use crate::report::html::plots::{self, Dot, Line, Point};
use crate::report::html::svg::Look;
use crate::report::phrases::{duration, pluralize};

/// The contents of the page, which the workbench shows too.
pub fn body(bench: &BenchResults, faults: &Faults) -> Markup {
    html! {
        header {
            h1 { "Timings" }
            p.quiet { (pluralize(bench.timings().count(), "program")) ". Less work is better." }
        }
        div { @for benchmark in &bench.tasks { (card(benchmark)) } }
        footer { ul {
            @for line in omissions(bench) { li { (visible(&line)) } }
            @for error in &faults.causes() { li.over { "error: " (visible(error)) } }
            @for note in notes(bench) { li { (note) } }
            @if bench.tasks.iter().any(|benchmark| !shapes(benchmark).is_empty()) {
                li { "The band around a line is its 95% interval. A cross marks a program that failed the next size." }
            }
        } }
    }
}

fn card(benchmark: &TaskBenchmark) -> Markup {
    let ranked = ranked(benchmark);
    let languages = Vec::from_iter(ranked.iter().map(|timing| names(timing)[2].clone()));
    let programs = Vec::from_iter(Look::of_programs(&languages).into_iter().zip(ranked));
    let dots: Vec<Dot> = programs.iter().filter_map(dot).collect();
    html! {
        section.task {
            h2 { (visible(benchmark.task.as_deref().unwrap_or("Your inputs"))) }
            p.quiet { (sample_counts(benchmark)) }
            p.answer { (visible(&conclusion(benchmark))) }
            (tables::summary(benchmark).markup())
            p.legend.key {
                @for (look, timing) in &programs { span.language { (look.swatch()) (visible(&timing.identity.label())) } }
            }
            div.figures {
                @for shape in shapes(benchmark) {
                    @let caption = format!("Work against size, on {shape} inputs");
                    @let lines = Vec::from_iter(programs.iter().map(|program| line(program, shape)));
                    figure {
                        figcaption { (caption) }
                        (plots::lines(&lines, "size", &format!("{caption}. A table below has each program's growth.")))
                    }
                }
                @if !dots.is_empty() {
                    figure {
                        figcaption { "Bytes against work" }
                        (plots::scatter(&dots, "bytes", "Bytes against work. The table above has the same figures."))
                    }
                }
            }
            @for (title, table) in tables::details(benchmark) { h3 { (title) } (table.markup()) }
            @for finding in findings(benchmark) { p.finding { (visible(&finding)) } }
        }
    }
}

fn dot(&(look, timing): &(Look, &Timing)) -> Option<Dot> {
    let (label, size, work) = (timing.identity.label(), size(timing)?, timing.work.0?);
    let name = Path::new(&label).file_name()?.to_string_lossy();
    let filled = work.low > 0.0;
    Some(Dot {
        look,
        // Work that may be zero is drawn as a hollow marker, at the upper end of its interval.
        filled,
        seconds: if filled { work.seconds } else { work.high },
        name: visible(&name),
        has_uncounted: !size.uncounted.is_empty(),
        tip: visible(&format!(
            "{label}: {} bytes, {}",
            size.score,
            interval(work)
        )),
        size: size.score as f64,
    })
}

fn line(&(look, timing): &(Look, &Timing), shape: &str) -> Line {
    let name = visible(&timing.identity.label());
    let point = |size: u64, work: Estimate| Point {
        size: size as f64,
        seconds: [work.low, work.seconds, work.high],
        tip: format!(
            "{name}, size {}: {} ({})",
            with_commas(size),
            duration(work.seconds),
            interval(work)
        ),
    };
    let curve = timing.curves().find(|curve| curve.shape == shape);
    let stop = curve.and_then(|curve| curve.ends.as_ref());
    Line {
        look,
        points: timing
            .points(shape)
            .map(|it| point(it.size, it.work))
            .collect(),
        stop: stop.map(|stop| format!("{name}: {}", describe_failure(stop))),
    }
}
