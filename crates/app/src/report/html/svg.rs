//! Scales, axes and markers for the pages' charts.

use maud::{Markup, html};

/// How many colours `page.css` has. With the shapes, that makes forty looks.
const COLOURS: usize = 8;
const SHAPES: [&str; 5] = [
    "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "m-4.5-4.5h9v9h-9z",
    "m0-6 6 10.5h-12z",
    "m0-6.5 6.5 6.5-6.5 6.5-6.5-6.5z",
    "m0 6 6-10.5h-12z",
];

/// A language's or a program's colour and shape, so that neither has to tell them apart alone.
#[derive(Clone, Copy)]
pub struct Look(pub usize);

/// The languages that are most often seen together, which therefore have a colour each.
const COMMON_LANGUAGES: [&str; COLOURS] = [
    "python",
    "rust",
    "perl",
    "javascript",
    "c",
    "cpp",
    "ruby",
    "java",
];

impl Look {
    /// A language's look, which is the same on every page.
    pub(crate) fn of_language(name: &str) -> Look {
        let by_name = || {
            let hash = name.bytes().fold(0, |hash: usize, byte| {
                hash.wrapping_mul(31).wrapping_add(byte.into())
            });
            COLOURS + hash % (COLOURS * (SHAPES.len() - 1))
        };
        Look(
            COMMON_LANGUAGES
                .iter()
                .position(|it| *it == name)
                .unwrap_or_else(by_name),
        )
    }

    /// A look for each program, given their languages. The first in a language has that language's look, and each
    /// later one has a look that nothing else on the page has.
    pub(crate) fn of_programs(languages: &[String]) -> Vec<Look> {
        let taken = Vec::from_iter(languages.iter().map(|it| Look::of_language(it).0));
        let mut spare = (0..).filter(|it| !taken.contains(it));
        let look = |(at, own): (usize, &usize)| match taken[..at].contains(own) {
            true => Look(spare.next().unwrap_or(*own)),
            false => Look(*own),
        };
        taken.iter().enumerate().map(look).collect()
    }

    pub(crate) fn class(self) -> String {
        format!("c{}", self.0 % COLOURS)
    }

    /// Hollow for a submission that is not the best in its language.
    pub fn marker(self, [x, y]: [f64; 2], filled: bool, tip: &str) -> Markup {
        html! {
            path class={ "marker " (self.class()) @if !filled { " hollow" } }
                d=(format!("M{x:.1} {y:.1}{}", SHAPES[self.0 % SHAPES.len()])) {
                @if !tip.is_empty() { title { (tip) } }
            }
        }
    }

    pub(crate) fn swatch(self) -> Markup {
        html! { svg.swatch viewBox="0 0 14 14" aria-hidden="true" { (self.marker([7.0, 7.0], true, "")) } }
    }
}

/// Maps values to pixels. Its ends are its first and last ticks.
pub(crate) struct Scale {
    pub ticks: Vec<f64>,
    pixels: [f64; 2],
    logarithmic: bool,
}

impl Scale {
    /// Whole, round ticks that cover the values.
    pub(crate) fn linear(values: impl Iterator<Item = f64>, steps: f64, pixels: [f64; 2]) -> Scale {
        let (low, high) = bounds(values);
        let rough = ((high - low) / steps).max(1.0);
        let power = 10f64.powf(rough.log10().floor());
        let mut round = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
        let step = round.find(|&step| step >= rough).unwrap_or(10.0 * power);
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        Scale {
            ticks: (first..=last).map(|tick| tick as f64 * step).collect(),
            pixels,
            logarithmic: false,
        }
    }

    /// Powers of ten that cover the values.
    pub(crate) fn logarithmic(values: impl Iterator<Item = f64>, pixels: [f64; 2]) -> Scale {
        let (low, high) = bounds(values.map(|value| value.max(1e-9).log10()));
        let first = low.floor() as i32;
        let last = (high.ceil() as i32).max(first + 1);
        Scale {
            ticks: (first..=last).map(|power| 10f64.powi(power)).collect(),
            pixels,
            logarithmic: true,
        }
    }

    pub(crate) fn at(&self, value: f64) -> f64 {
        let warp = |value: f64| {
            if self.logarithmic {
                value.max(1e-9).ln()
            } else {
                value
            }
        };
        let (low, high) = (warp(self.ticks[0]), warp(self.ticks[self.ticks.len() - 1]));
        let [from, to] = self.pixels;
        ((from + (to - from) * (warp(value) - low) / (high - low)) * 10.0).round() / 10.0
    }

    /// As the vertical axis: a line across the plot at each tick, labelled on the left.
    pub(crate) fn rows(&self, [left, right]: [f64; 2], label: impl Fn(f64) -> String) -> Markup {
        html! {
            @for &tick in &self.ticks {
                @let y = self.at(tick);
                line.grid x1=(left) x2=(right) y1=(y) y2=(y) {}
                text.end x=(left - 10.0) y=(y) dy="4" { (label(tick)) }
            }
        }
    }

    /// As the horizontal axis, labelled at the height `labels`.
    pub(crate) fn columns(
        &self,
        [top, bottom]: [f64; 2],
        labels: f64,
        label: impl Fn(f64) -> String,
    ) -> Markup {
        html! {
            @for &tick in &self.ticks {
                @let x = self.at(tick);
                line.grid x1=(x) x2=(x) y1=(top) y2=(bottom) {}
                text.middle x=(x) y=(labels) { (label(tick)) }
            }
        }
    }
}

fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let ends = values.map(|value| (value, value));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_keeps_its_look_and_programs_never_share_one() {
        let languages = ["zig", "perl", "perl", "python"].map(String::from);
        let looks = Vec::from_iter(Look::of_programs(&languages).iter().map(|it| it.0));
        for at in [0, 1, 3] {
            assert_eq!(looks[at], Look::of_language(&languages[at]).0);
        }
        assert_eq!(
            std::collections::HashSet::<&usize>::from_iter(&looks).len(),
            4
        );
    }
}
