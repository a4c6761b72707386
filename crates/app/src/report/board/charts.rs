//! The page's three charts. Each says in its label what it shows, for those who cannot see it.

use maud::{Markup, html};

use super::tables;
use super::wording::{mark, published, score, starred, unit};
use crate::board::{BestScore, Board, Category, Standing, leaders};
use crate::report::escape::visible;
use crate::report::html::plots::{Dot, LABELS, X_RANGE, Y_RANGE, scatter};
use crate::report::html::svg::{Look, Scale};
use crate::report::phrases::{duration, pluralize};
use crate::report::table::or_blank;

const ROW: f64 = 34.0;
const NAME_SHOWN: usize = 22;

/// The measures of the chart of sizes. A page has it in two layouts, and its style sheet shows one.
pub(crate) struct SizesLayout {
    is_narrow: bool,
    width: f64,
    /// Where the scale begins. The names are to the left of it, or above each row in the narrow layout.
    left: f64,
    name_height: f64,
    ticks: f64,
}

pub(crate) const SIZES_LAYOUTS: [SizesLayout; 2] = [
    SizesLayout {
        is_narrow: false,
        width: 1000.0,
        left: 180.0,
        name_height: 0.0,
        ticks: 12.0,
    },
    SizesLayout {
        is_narrow: true,
        width: 350.0,
        left: 8.0,
        name_height: 20.0,
        ticks: 6.0,
    },
];

pub(crate) struct Charts<'a> {
    pub board: &'a Board,
}

impl Charts<'_> {
    fn size(&self, standing: &Standing) -> f64 {
        self.board.by.of(&standing.record.size) as f64
    }

    fn tip(&self, standing: &Standing, more: &str) -> String {
        let (record, by) = (&standing.record, self.board.by);
        let language = Category::of(record).language;
        let name = tables::short_name(standing);
        let size = score(by, &record.size);
        visible(&format!("{name} ({language}): {size} {}{more}", unit(by)))
    }

    /// A row for each task, with each language's best and a line from it to its par.
    pub(crate) fn sizes(&self, layout: &SizesLayout) -> Markup {
        let board = self.board;
        let goals =
            |it: &'_ Standing| [board.par(it), board.published(it).map(|known| known.score)];
        let values = (board
            .leaders()
            .flat_map(goals)
            .flatten()
            .map(|goal| goal as f64))
        .chain(board.leaders().map(|leader| self.size(leader)));
        let scale = Scale::linear(
            values.chain([0.0]),
            layout.ticks,
            [layout.left, layout.width - 25.0],
        );
        let height_of =
            |task| layout.name_height + ROW.max(14.0 * leaders(task).count() as f64 + 14.0);
        let height = 30.0 + board.tasks().map(height_of).sum::<f64>();
        let label = format!(
            "Best size in {} by language for {}. The tables below have the same figures.",
            unit(board.by),
            pluralize(board.tasks().count(), "task")
        );
        let rows = board.tasks().scan(28.0, |top, task| {
            let row = self.size_row(layout, task, &scale, *top, height_of(task));
            *top += height_of(task);
            Some(row)
        });
        html! {
            svg.sizes.narrow[layout.is_narrow] role="img" aria-label=(label) viewBox=(format!("0 0 {} {height}", layout.width)) {
                (scale.columns([24.0, height], 16.0, |tick| tick.to_string()))
                @for row in rows { (row) }
            }
        }
    }

    fn size_row(
        &self,
        layout: &SizesLayout,
        task: &[Standing],
        scale: &Scale,
        top: f64,
        height: f64,
    ) -> Markup {
        let name = visible(&or_blank(task[0].record.task.as_ref()));
        let cut = name
            .char_indices()
            .nth(NAME_SHOWN)
            .map(|(end, _)| format!("{}…", &name[..end]));
        let name_y = top + if layout.is_narrow { 13.0 } else { height / 2.0 };
        let first =
            top + (height + layout.name_height - 14.0 * (leaders(task).count() - 1) as f64) / 2.0;
        html! {
            line.grid x1="0" x2=(layout.width) y1=(top) y2=(top) {}
            text.name x="0" y=(name_y) dy="5" { (cut.as_ref().unwrap_or(&name)) title { (name) } }
            @if let Some(known) = self.board.published(&task[0]) {
                @let x = scale.at(known.score as f64);
                line.published x1=(x) x2=(x) y1=(top + 3.0) y2=(top + height - 3.0) {
                    title { "published: " (visible(&published(known))) }
                }
            }
            @for (lane, leader) in leaders(task).enumerate() {
                @let (x, y) = (scale.at(self.size(leader)), first + 14.0 * lane as f64);
                @let size = &leader.record.size;
                @let par = self.board.par(leader);
                @if let Some(par) = par {
                    path class={ "par " (Look::of_language(&Category::of(&leader.record).language).class()) }
                        d=(format!("M{x} {y}H{}m0-4v8", scale.at(par as f64))) { title { "par " (par) } }
                }
                (Look::of_language(&Category::of(&leader.record).language).marker([x, y], leader.best, &self.tip(leader, "")))
                @let label = starred(self.board.by.of(size), !size.uncounted.is_empty());
                @if par.is_some_and(|par| par < size.score) || x < layout.left + 35.0 {
                    text.value x=(x + 10.0) y=(y) dy="4" { (label) }
                } @else {
                    text.value.end x=(x - 10.0) y=(y) dy="4" { (label) }
                }
            }
        }
    }

    /// A stepped line for each language, over the commits that moved one of the task's best scores.
    pub(crate) fn history(&self, task: &str) -> Option<Markup> {
        let history = &self.board.history;
        let from = Category {
            task: task.to_owned(),
            language: String::new(),
        };
        let lines: Vec<_> = (history
            .steps
            .range(from..)
            .take_while(|(category, _)| category.task == task))
        .collect();
        let steps = || lines.iter().flat_map(|(_, steps)| steps.iter());
        let now = history.commits.len();
        let mut moments: Vec<usize> = steps().map(|step| step.0).chain([now]).collect();
        moments.sort();
        moments.dedup();
        if moments.len() < 2 {
            return None;
        }
        let scores = steps().filter_map(|(_, best)| Some(best.as_ref()?.score as f64));
        let scale = Scale::linear(scores, 5.0, Y_RANGE);
        let x = |at: usize| {
            let share =
                moments.partition_point(|&moment| moment < at) as f64 / (moments.len() - 1) as f64;
            (X_RANGE[0] + share * (X_RANGE[1] - X_RANGE[0])).round()
        };
        let tip = |language: &str, at: usize, best: &BestScore| {
            let when = history
                .commits
                .get(at)
                .map_or("not committed".to_owned(), |commit| {
                    format!("{}, {:.7}: {}", commit.date, commit.id, commit.subject)
                });
            visible(&format!("{language} {}; {when}", mark(best)))
        };
        let story = lines.iter().map(|(category, steps)| {
            let marks = steps
                .iter()
                .map(|(_, best)| best.as_ref().map_or("none".to_owned(), mark));
            format!(
                "{}: {}",
                category.language,
                marks.collect::<Vec<_>>().join(", then ")
            )
        });
        let label = visible(&format!(
            "History of {task}. {}",
            story.collect::<Vec<_>>().join("; ")
        ));
        Some(html! {
            svg.history role="img" aria-label=(label) viewBox="0 0 480 230" {
                (scale.rows(X_RANGE, |tick| tick.to_string()))
                text x=(X_RANGE[0]) y=(LABELS) { (visible(&history.commits[moments[0]].date)) }
                text.end x=(X_RANGE[1]) y=(LABELS) { "now" }
                text.middle x="246" y="226" { "commits that changed a best score" }
                @for (category, steps) in &lines {
                    @let look = Look::of_language(&category.language);
                    @for (index, (at, best)) in steps.iter().enumerate() {
                        @if let Some(best) = best {
                            @let (y, next) = (scale.at(best.score as f64), steps.get(index + 1));
                            @let drop = next.and_then(|next| next.1.as_ref()).map_or(y, |next| scale.at(next.score as f64));
                            path class={ "step " (look.class()) }
                                d=(format!("M{} {y}H{}V{drop}", x(*at), x(next.map_or(now, |next| next.0)))) {}
                            (look.marker([x(*at), y], true, &tip(&category.language, *at, best)))
                        }
                    }
                }
                @let ends = lines.iter().filter_map(|(_, steps)| steps.last()?.1.as_ref());
                @for (y, text) in spaced(ends.map(|best| (scale.at(best.score as f64), mark(best))).collect()) {
                    text.value x=(X_RANGE[1] + 11.0) y=(y) dy="4" { (text) }
                }
            }
        })
    }

    /// Size across and run time up, for one task.
    pub(crate) fn speed(&self, task: &[Standing]) -> Option<Markup> {
        let dot = |standing: &Standing| {
            let seconds = standing.seconds?;
            Some(Dot {
                look: Look::of_language(&Category::of(&standing.record).language),
                filled: standing.best,
                name: visible(tables::short_name(standing)),
                has_uncounted: !standing.record.size.uncounted.is_empty(),
                tip: self.tip(standing, &format!(", {}", duration(seconds))),
                size: self.size(standing),
                seconds,
            })
        };
        let dots: Vec<Dot> = task.iter().filter_map(dot).collect();
        let label = format!(
            "Size against run time for {}. The table above has the same figures.",
            visible(task.first()?.record.task.as_ref()?)
        );
        (!dots.is_empty()).then(|| scatter(&dots, unit(self.board.by), &label))
    }
}

/// Moves labels up until none covers another.
fn spaced(mut labels: Vec<(f64, String)>) -> Vec<(f64, String)> {
    labels.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut lowest = f64::MAX;
    for (y, _) in &mut labels {
        *y = y.min(lowest);
        lowest = *y - 13.0;
    }
    labels
}
