//! The orders and shapes in which a submission might take its task's values.

use std::cmp::Ordering;

use golf_model::parts::spelled;
use golf_model::value::Value;
use golf_runner::language::shape::Shape;
use golf_runner::language::takes::{Change, columns};

/// Every order is tried of up to so many values.
const MOST_PERMUTED: usize = 4;
/// Of more values than this, the changes of all are tried, but not those of each alone.
const MOST_SINGLED_OUT: usize = 3;

/// Choices, each with how unlikely it is.
pub(crate) type Costed<T> = Vec<(u32, T)>;

/// One of a task's values.
pub(crate) struct Input {
    pub name: String,
    pub shape: Shape,
    /// What it is in each case.
    pub examples: Vec<Value>,
}

pub(crate) struct Inputs<'a> {
    pub values: &'a [Input],
    /// The item of `takes` for a buffer that the function seems to have.
    pub buffer: Option<String>,
    /// How many the function seems to have.
    pub parameters: Option<usize>,
}

impl Inputs<'_> {
    /// Each order of the values, with one change to some of them, and perhaps their lengths.
    pub(crate) fn all(&self, is_function: bool) -> Costed<Option<Vec<String>>> {
        let mut all = Vec::new();
        for (cost, changed) in self.changed(is_function) {
            for (more, order) in orders(self.values.len()) {
                let with_lengths = self.with_lengths(&changed, &order, is_function).into_iter();
                all.extend(with_lengths.map(|(most, takes)| (cost + more + most, Some(takes))));
            }
        }
        all
    }

    /// Each value's item of `takes`, in the task's order.
    fn changed(&self, is_function: bool) -> Costed<Vec<String>> {
        let names: Vec<String> = self.values.iter().map(|it| it.name.clone()).collect();
        let mut all = vec![(0, names.clone())];
        for (change, costs) in CHANGES {
            let Some(mut cost) = costs[usize::from(!is_function)] else {
                continue;
            };
            let mut suited: Vec<usize> = (0..names.len())
                .filter(|&at| suits(change, &self.values[at]))
                .collect();
            // A string of digits is as often taken as a list of them. Then the numbers beside it stay as they are.
            let is_numeral = |&at: &usize| self.values[at].shape.is_text();
            if change == Change::Digits && suited.iter().any(is_numeral) {
                suited.retain(is_numeral);
                cost = if is_function { 1 } else { cost };
            }
            let applied = |places: &[usize]| {
                let mut takes = names.clone();
                places
                    .iter()
                    .for_each(|&at| takes[at] += &format!(":{}", spelled(change)));
                takes
            };
            all.extend((!suited.is_empty()).then(|| (cost, applied(&suited))));
            if (2..=MOST_SINGLED_OUT).contains(&suited.len()) {
                all.extend(suited.iter().map(|&at| (cost + 2, applied(&[at]))));
            }
        }
        all
    }

    fn with_lengths(
        &self,
        changed: &[String],
        order: &[usize],
        is_function: bool,
    ) -> Costed<Vec<String>> {
        let sizes = |at: usize| {
            if changed[at].ends_with(":digits") {
                return (vec![format!("{}:length", changed[at])], true);
            }
            let Input { name, shape, .. } = &self.values[at];
            let (depth, core) = shape.core();
            let count = (depth + usize::from(*core == Shape::String)).min(2);
            let sizes = ["length", "width"].into_iter().take(count);
            (
                sizes
                    .map(|size| format!("{name}:{size}"))
                    .collect::<Vec<_>>(),
                matches!(shape, Shape::List(_)),
            )
        };
        let plain: Vec<String> = order.iter().map(|&at| changed[at].clone()).collect();
        let mut all = vec![(0, plain.clone())];
        // Strings get their lengths only if there is no list.
        let has_list = order.iter().any(|&at| sizes(at).1);
        for (cost, count, is_reversed) in [(3, 1, false), (4, 2, false), (4, 2, true)] {
            let sizes = |&at: &usize| {
                let (mut sizes, is_list) = sizes(at);
                sizes.truncate(if is_list == has_list { count } else { 0 });
                if is_reversed {
                    sizes.reverse();
                }
                sizes
            };
            let cost = cost + 2 * u32::from(!has_list);
            let after = order
                .iter()
                .flat_map(|at| [vec![changed[*at].clone()], sizes(at)].concat());
            let before = order
                .iter()
                .flat_map(|at| [sizes(at), vec![changed[*at].clone()]].concat());
            let at_the_end = plain.iter().cloned().chain(order.iter().flat_map(sizes));
            // Lists of one length need it only once.
            let shared = order.iter().map(sizes).find(|it| !it.is_empty());
            let shared = shared.unwrap_or_default();
            for takes in [
                after.collect(),
                before.collect(),
                at_the_end.collect(),
                [&plain[..], &shared].concat(),
                [&shared[..], &plain].concat(),
            ] {
                if all.iter().all(|(_, known)| *known != takes) {
                    all.push((cost, takes));
                }
            }
        }
        if let Some(buffer) = self.buffer.as_ref().filter(|_| is_function) {
            let buffer = std::slice::from_ref(buffer);
            let with_it = |(cost, takes): &(u32, Vec<String>)| {
                [
                    (cost + 1, [takes, buffer].concat()),
                    (cost + 2, [buffer, takes].concat()),
                ]
            };
            all.extend(all.iter().flat_map(with_it).collect::<Vec<_>>());
        }
        for (cost, takes) in &mut all {
            // A parameter too many may only be a cheap variable.
            *cost += match self
                .parameters
                .filter(|_| is_function)
                .map(|count| takes.len().cmp(&count))
            {
                Some(Ordering::Greater) => 12,
                Some(Ordering::Less) => 5,
                _ => 0,
            };
        }
        all
    }
}

/// With their costs for a function and for a program.
const CHANGES: [(Change, [Option<u32>; 2]); 15] = [
    (Change::Tuples, [Some(2), Some(4)]),
    (Change::Flat, [Some(2), None]),
    (Change::Chars, [Some(2), Some(5)]),
    (Change::String, [Some(2), Some(3)]),
    (Change::Codes, [Some(3), Some(5)]),
    (Change::Items, [Some(3), Some(2)]),
    (Change::Columns, [Some(3), Some(4)]),
    (Change::Words, [Some(5), Some(1)]),
    (Change::Digits, [Some(4), Some(5)]),
    (Change::Rows, [Some(3), Some(5)]),
    (Change::Number, [Some(4), Some(4)]),
    (Change::Code, [Some(3), Some(5)]),
    (Change::Lines, [Some(4), Some(4)]),
    (Change::Commas, [Some(6), Some(3)]),
    (Change::Joined, [Some(5), Some(4)]),
];

fn suits(
    change: Change,
    Input {
        shape, examples, ..
    }: &Input,
) -> bool {
    let (depth, core) = shape.core();
    let has_lines = |value: &Value| matches!(value, Value::Text(text) if text.contains('\n'));
    let is_digits = |value: &Value| value.printed().bytes().all(|byte| byte.is_ascii_digit());
    let width = |value: &Value| Some(columns(value.items()?)?.len());
    let are_records = || {
        let first = examples.iter().find_map(width);
        let is_alike = |value: &Value| width(value) == first || value.items() == Some(&[]);
        matches!(first, Some(2 | 3)) && examples.iter().all(is_alike)
    };
    match change {
        Change::Chars => *core == Shape::String || depth == 0 && core.is_whole(),
        Change::Codes => core.is_text(),
        Change::Code => *core == Shape::Character,
        Change::Rows => examples.iter().any(has_lines),
        Change::Tuples | Change::Columns => are_records(),
        Change::Number => core.is_text() || *core == Shape::Boolean,
        Change::String => core.is_number(),
        Change::Digits => {
            depth == 0 && (core.is_whole() || core.is_text() && examples.iter().all(is_digits))
        }
        Change::Flat => depth == 2,
        _ => depth > 0,
    }
}

/// The task's own order, its reverse, and then the others.
fn orders(count: usize) -> Costed<Vec<usize>> {
    let own: Vec<usize> = (0..count).collect();
    let mut all = vec![(0, own.clone())];
    all.extend((count > 1).then(|| (1, own.into_iter().rev().collect())));
    if count <= MOST_PERMUTED {
        let digits = |code: usize| {
            (0..count as u32)
                .map(|at| code / count.pow(at) % count)
                .collect()
        };
        for order in (0..count.pow(count as u32)).map::<Vec<usize>, _>(digits) {
            if (0..count).all(|at| order.contains(&at))
                && all.iter().all(|(_, known)| *known != order)
            {
                all.push((2, order));
            }
        }
    }
    all
}
