//! Timings as one HTML page.

use std::path::Path;

use maud::{Markup, html};

use super::tables::{self, interval, ranked, size};
use super::wording::{conclusion, extent, findings, grouped, notes, omissions, shapes, stopped};
use crate::bench::{Bench, Estimate, Heat, Timing};
use crate::fault::Faults;
use crate::report::escape::visible;
use crate::report::html::page;
use crate::report::html::plots::{self, Dot, Knot, Line};
use crate::report::html::svg::Look;
use crate::report::words::{counted, duration};

pub(crate) fn render(bench: &Bench, faults: &Faults) -> Markup {
    let body = html! {
        header {
            h1 { "Timings" }
            p.quiet { (counted(bench.timings().count(), "program")) ". Less work is better." }
        }
        main { @for heat in &bench.heats { (card(heat)) } }
        footer { ul {
            @for line in omissions(bench) { li { (visible(&line)) } }
            @for error in &faults.causes() { li.over { "error: " (visible(error)) } }
            @for note in notes(bench) { li { (note) } }
            @if bench.heats.iter().any(|heat| !shapes(heat).is_empty()) {
                li { "The band around a line is its 95% interval. A cross marks a program that failed the next size." }
            }
        } }
    };
    page("Timings", body)
}

fn card(heat: &Heat) -> Markup {
    let programs: Vec<(Look, &Timing)> = (0..).map(Look).zip(ranked(heat)).collect();
    let dots: Vec<Dot> = programs.iter().filter_map(dot).collect();
    html! {
        section.task {
            h2 { (visible(heat.task.as_deref().unwrap_or("Your inputs"))) }
            p.quiet { (extent(heat)) }
            p.answer { (visible(&conclusion(heat))) }
            (tables::figures(heat).markup())
            p.legend.key {
                @for (look, timing) in &programs { span.language { (look.swatch()) (visible(&timing.identity.label())) } }
            }
            div.figures {
                @for shape in shapes(heat) {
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
            @for (title, table) in tables::details(heat) { h3 { (title) } (table.markup()) }
            @for finding in findings(heat) { p.finding { (visible(&finding)) } }
        }
    }
}

fn dot(&(look, timing): &(Look, &Timing)) -> Option<Dot> {
    let (label, size, work) = (timing.identity.label(), size(timing)?, timing.work.0?);
    let name = Path::new(&label).file_name()?.to_string_lossy();
    Some(Dot {
        look,
        // Work that may be nothing is drawn hollow, at the most that it can be.
        filled: work.low > 0.0,
        seconds: if work.low > 0.0 {
            work.seconds
        } else {
            work.high
        },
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
    let knot = |size: u64, work: Estimate| Knot {
        size: size as f64,
        seconds: [work.low, work.seconds, work.high],
        tip: format!(
            "{name}, size {}: {} ({})",
            grouped(size),
            duration(work.seconds),
            interval(work)
        ),
    };
    let curve = timing.curves().find(|curve| curve.shape == shape);
    let stop = curve.and_then(|curve| curve.ends.as_ref());
    Line {
        look,
        knots: timing
            .points(shape)
            .map(|it| knot(it.size, it.work))
            .collect(),
        stop: stop.map(|stop| format!("{name}: {}", stopped(stop))),
    }
}
