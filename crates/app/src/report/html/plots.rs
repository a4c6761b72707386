//! Plots of time. Each has a label that says what it shows, for those who cannot see it.

use maud::{Markup, html};

use super::svg::{Look, Scale};

/// The edges of the plot in a small chart of 480 by 230.
pub(crate) const X_RANGE: [f64; 2] = [62.0, 430.0];
pub(crate) const Y_RANGE: [f64; 2] = [190.0, 14.0];
pub(crate) const LABELS: f64 = 209.0;
/// The same in a chart of lines, which is 480 by 330.
const LINES_X_RANGE: [f64; 2] = [62.0, 462.0];
const LINES_Y_RANGE: [f64; 2] = [290.0, 14.0];

/// A program in a plot of size against time.
pub(crate) struct Dot {
    pub look: Look,
    pub filled: bool,
    pub name: String,
    pub has_uncounted: bool,
    pub tip: String,
    pub size: f64,
    pub seconds: f64,
}

/// A program in a plot of time against the size of the input.
pub struct Line {
    /// Its colour and marker.
    pub look: Look,
    /// Its measurements, by ascending size.
    pub points: Vec<Point>,
    /// Why the line ends, if the program failed at the next size.
    pub stop: Option<String>,
}

/// One measurement on a [`Line`].
pub struct Point {
    /// The size of the input.
    pub size: f64,
    /// The low end of the interval, the estimate and the high end.
    pub seconds: [f64; 3],
    /// The text of the tooltip.
    pub tip: String,
}

/// Plots time against size, which is counted in `unit`.
pub(crate) fn scatter(dots: &[Dot], unit: &str, label: &str) -> Markup {
    let sizes = Scale::linear(dots.iter().map(|dot| dot.size), 6.0, X_RANGE);
    let times = Scale::logarithmic(dots.iter().map(|dot| dot.seconds), Y_RANGE);
    let place = |dot: &Dot| [sizes.at(dot.size), times.at(dot.seconds)];
    let area = |[x, y]: [f64; 2]| ([x - 6.0, x + 6.0], y);
    let mut taken: Vec<Area> = dots.iter().map(place).map(area).collect();
    html! {
        svg.speed role="img" aria-label=(label) viewBox="0 0 480 230" {
            (times.rows(X_RANGE, time_tick))
            (sizes.columns(Y_RANGE, LABELS, |tick| tick.to_string()))
            text.middle x="246" y="226" { (unit) }
            @for dot in dots {
                @let place = place(dot);
                (dot.look.marker(place, dot.filled, &dot.tip))
                @let star = if dot.has_uncounted { "*" } else { "" };
                @let name = dot.name.clone() + star;
                @match free_spot(place, &name, &mut taken) {
                    Some([x, y]) => text.tag x=(x) y=(y) dy="4" { (name) },
                    None => text.value x=(place[0] + 5.0) y=(place[1]) { (star) },
                }
            }
        }
    }
}

/// Both axes are logarithmic, so the slope of a line is its growth. A band around it is its interval.
pub fn lines(lines: &[Line], unit: &str, label: &str) -> Markup {
    let points = || lines.iter().flat_map(Line::shown);
    let sizes = Scale::logarithmic(points().map(|point| point.size), LINES_X_RANGE);
    let times = Scale::logarithmic(points().map(|point| point.seconds[1]), LINES_Y_RANGE);
    let place = |point: &Point, which: usize| {
        let y = times.at(point.seconds[which]);
        [
            sizes.at(point.size),
            y.clamp(LINES_Y_RANGE[1], LINES_Y_RANGE[0]),
        ]
    };
    let edge = |line: &Line, which: usize| -> Vec<String> {
        let places = line.shown().map(|point| place(point, which));
        places.map(|[x, y]| format!("{x},{y}")).collect()
    };
    html! {
        svg.growth role="img" aria-label=(label) viewBox="0 0 480 330" {
            (times.rows(LINES_X_RANGE, time_tick))
            (sizes.columns(LINES_Y_RANGE, 309.0, size_tick))
            text.middle x="262" y="326" { (unit) }
            @for line in lines {
                @let around: Vec<String> = edge(line, 0).into_iter().rev().chain(edge(line, 2)).collect();
                polygon class={ "band " (line.look.class()) } points=(around.join(" ")) {}
            }
            @for line in lines {
                polyline class={ "step " (line.look.class()) } points=(edge(line, 1).join(" ")) {}
                g.knots { @for point in line.shown() { (line.look.marker(place(point, 1), true, &point.tip)) } }
                @if let (Some(why), Some(last)) = (&line.stop, line.shown().last()) {
                    @let [x, y] = place(last, 1);
                    path.stop d=(format!("M{} {}l10 10m0-10-10 10", x + 6.0, y - 5.0)) { title { (why) } }
                }
            }
        }
    }
}

impl Line {
    /// Leaves out times of zero, which a logarithmic axis cannot show.
    fn shown(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.seconds[1] > 0.0)
    }
}

/// `tick` is a power of ten, and `units` go up by thousands from ten to the power `least`.
fn in_units(tick: f64, least: i32, units: &[&str]) -> String {
    let power = tick.log10().round() as i32 - least;
    let unit = (power / 3).clamp(0, units.len() as i32 - 1);
    format!("{}{}", 10f64.powi(power - 3 * unit), units[unit as usize])
}

fn time_tick(seconds: f64) -> String {
    in_units(seconds, -9, &[" ns", " µs", " ms", " s"])
}

fn size_tick(size: f64) -> String {
    in_units(size, 0, &["", "k", "M", "G"])
}

/// A marker or a line of text: its left and right ends, and its height in the chart.
type Area = ([f64; 2], f64);

/// Where a point's name can start without covering anything, if anywhere.
fn free_spot([x, y]: [f64; 2], name: &str, taken: &mut Vec<Area>) -> Option<[f64; 2]> {
    let width = (6.4 * name.chars().count() as f64).round();
    let centred = x - width / 2.0;
    let spots = [
        [x + 9.0, y],
        [x - 9.0 - width, y],
        [centred, y - 13.0],
        [centred, y + 13.0],
    ];
    let is_free = |&[left, y]: &[f64; 2]| {
        let covers =
            |&([from, to], at): &Area| left < to && from < left + width && (y - at).abs() < 11.0;
        left > X_RANGE[0]
            && left + width < 480.0
            && (6.0..Y_RANGE[0] + 4.0).contains(&y)
            && !taken.iter().any(covers)
    };
    let [left, y] = spots.into_iter().find(is_free)?;
    taken.push(([left, left + width], y));
    Some([left.round(), y.round()])
}
