//! Lists the orders and shapes in which a submission might take its task's values, as choices of `takes`.

use std::cmp::Ordering;

use golf_model::convention_parts::serialized_name;
use golf_model::value::Value;
use golf_runner::language::conversions::{Conversion, columns};
use golf_runner::language::value_type::ValueType;

/// Every order is tried for up to this many values.
const MAX_PERMUTED: usize = 4;
/// If a change suits more values than this, it is only tried on all of them together.
const MAX_CHANGED_SEPARATELY: usize = 3;

/// Choices, each with a cost. A choice with a higher cost is less likely and is tried later.
pub(super) type Costed<T> = Vec<(u32, T)>;

/// One of a task's values.
pub(super) struct TaskValue {
    pub name: String,
    pub shape: ValueType,
    /// The value in each case.
    pub examples: Vec<Value>,
}

pub(super) struct ArgumentChoices<'a> {
    pub values: &'a [TaskValue],
    /// The item of `takes` for an output buffer, if the function seems to have one.
    pub buffer: Option<String>,
    /// How many parameters the function seems to declare.
    pub parameters: Option<usize>,
}

impl ArgumentChoices<'_> {
    /// Every order of the values, with at most one kind of change, and with or without their lengths.
    pub(super) fn all(&self, is_function: bool) -> Costed<Option<Vec<String>>> {
        let mut all = Vec::new();
        for (cost, items) in self.with_changes(is_function) {
            for (order_cost, order) in orders(self.values.len()) {
                let with_lengths = self.with_lengths(&items, &order, is_function).into_iter();
                all.extend(
                    with_lengths
                        .map(|(length_cost, takes)| (cost + order_cost + length_cost, Some(takes))),
                );
            }
        }
        all
    }

    /// The choices of each value's item in `takes`, in the task's order.
    fn with_changes(&self, is_function: bool) -> Costed<Vec<String>> {
        let names: Vec<String> = self.values.iter().map(|it| it.name.clone()).collect();
        let mut all = vec![(0, names.clone())];
        for (change, costs) in CHANGES {
            let Some(mut cost) = costs[usize::from(!is_function)] else {
                continue;
            };
            let mut suited: Vec<usize> = (0..names.len())
                .filter(|&at| suits(change, &self.values[at]))
                .collect();
            // A string of digits is often taken as a list of digits. Any numbers beside it then stay unchanged.
            let is_numeral = |&at: &usize| self.values[at].shape.is_text();
            if change == Conversion::Digits && suited.iter().any(is_numeral) {
                suited.retain(is_numeral);
                cost = if is_function { 1 } else { cost };
            }
            let applied = |places: &[usize]| {
                let mut takes = names.clone();
                for &at in places {
                    takes[at] += &format!(":{}", serialized_name(change));
                }
                takes
            };
            all.extend((!suited.is_empty()).then(|| (cost, applied(&suited))));
            if (2..=MAX_CHANGED_SEPARATELY).contains(&suited.len()) {
                all.extend(suited.iter().map(|&at| (cost + 2, applied(&[at]))));
            }
        }
        all
    }

    /// The `items` in this `order`, both alone and with length or buffer arguments in each usual position.
    fn with_lengths(
        &self,
        items: &[String],
        order: &[usize],
        is_function: bool,
    ) -> Costed<Vec<String>> {
        let sizes = |at: usize| {
            if items[at].ends_with(":digits") {
                return (vec![format!("{}:length", items[at])], true);
            }
            let TaskValue { name, shape, .. } = &self.values[at];
            let (depth, core) = shape.innermost();
            let count = (depth + usize::from(*core == ValueType::String)).min(2);
            let sizes = [format!("{name}:length"), format!("{name}:width")];
            (sizes[..count].to_vec(), matches!(shape, ValueType::List(_)))
        };
        let plain: Vec<String> = order.iter().map(|&at| items[at].clone()).collect();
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
            let (mut after, mut before, mut at_the_end) = (Vec::new(), Vec::new(), plain.clone());
            for at in order {
                after.extend([items[*at].clone()].into_iter().chain(sizes(at)));
                before.extend(sizes(at).into_iter().chain([items[*at].clone()]));
                at_the_end.extend(sizes(at));
            }
            // Lists of equal length need only one length argument.
            let shared = order.iter().map(sizes).find(|it| !it.is_empty());
            let shared = shared.unwrap_or_default();
            let shared_last = [&plain[..], &shared].concat();
            let shared_first = [&shared[..], &plain].concat();
            for takes in [after, before, at_the_end, shared_last, shared_first] {
                if all.iter().all(|(_, known)| *known != takes) {
                    all.push((cost, takes));
                }
            }
        }
        if let Some(buffer) = self.buffer.as_ref().filter(|_| is_function) {
            let buffer = std::slice::from_ref(buffer);
            for (cost, takes) in all.clone() {
                all.push((cost + 1, [&takes, buffer].concat()));
                all.push((cost + 2, [buffer, &takes].concat()));
            }
        }
        let parameters = self.parameters.filter(|_| is_function);
        for (cost, takes) in &mut all {
            // Golfers declare extra parameters as cheap variables, so too few arguments is likelier than too many.
            *cost += match parameters.map(|count| takes.len().cmp(&count)) {
                Some(Ordering::Greater) => 12,
                Some(Ordering::Less) => 5,
                _ => 0,
            };
        }
        all
    }
}

/// Each change, with its cost for a function and for a program. `None` means that it is not tried.
const CHANGES: [(Conversion, [Option<u32>; 2]); 15] = [
    (Conversion::Tuples, [Some(2), Some(4)]),
    (Conversion::Flat, [Some(2), None]),
    (Conversion::Chars, [Some(2), Some(5)]),
    (Conversion::String, [Some(2), Some(3)]),
    (Conversion::Codes, [Some(3), Some(5)]),
    (Conversion::Items, [Some(3), Some(2)]),
    (Conversion::Columns, [Some(3), Some(4)]),
    (Conversion::Words, [Some(5), Some(1)]),
    (Conversion::Digits, [Some(4), Some(5)]),
    (Conversion::Rows, [Some(3), Some(5)]),
    (Conversion::Number, [Some(4), Some(4)]),
    (Conversion::Code, [Some(3), Some(5)]),
    (Conversion::Lines, [Some(4), Some(4)]),
    (Conversion::Commas, [Some(6), Some(3)]),
    (Conversion::Joined, [Some(5), Some(4)]),
];

/// Whether `change` makes sense for this value.
fn suits(change: Conversion, value: &TaskValue) -> bool {
    let examples = &value.examples;
    let (depth, core) = value.shape.innermost();
    let has_lines = |value: &Value| matches!(value, Value::Text(text) if text.contains('\n'));
    let is_digits = |value: &Value| value.printed().bytes().all(|byte| byte.is_ascii_digit());
    let width = |value: &Value| Some(columns(value.items()?)?.len());
    let are_records = || {
        let first = examples.iter().find_map(width);
        let is_alike = |value: &Value| width(value) == first || value.items() == Some(&[]);
        matches!(first, Some(2 | 3)) && examples.iter().all(is_alike)
    };
    match change {
        Conversion::Chars => *core == ValueType::String || depth == 0 && core.is_integer(),
        Conversion::Codes => core.is_text(),
        Conversion::Code => *core == ValueType::Character,
        Conversion::Rows => examples.iter().any(has_lines),
        Conversion::Tuples | Conversion::Columns => are_records(),
        Conversion::Number => core.is_text() || *core == ValueType::Boolean,
        Conversion::String => core.is_number(),
        Conversion::Digits => {
            depth == 0 && (core.is_integer() || core.is_text() && examples.iter().all(is_digits))
        }
        Conversion::Flat => depth == 2,
        _ => depth > 0,
    }
}

/// The task's own order, its reverse, and then the others.
fn orders(count: usize) -> Costed<Vec<usize>> {
    let original: Vec<usize> = (0..count).collect();
    let mut all = vec![(0, original.clone())];
    all.extend((count > 1).then(|| (1, original.into_iter().rev().collect())));
    if count <= MAX_PERMUTED {
        // Counting in base `count` gives every tuple of indexes, and so every permutation.
        for code in 0..count.pow(count as u32) {
            let digit = |at| code / count.pow(at) % count;
            let order: Vec<usize> = (0..count as u32).map(digit).collect();
            let is_permutation = (0..count).all(|at| order.contains(&at));
            if is_permutation && all.iter().all(|(_, known)| *known != order) {
                all.push((2, order));
            }
        }
    }
    all
}
