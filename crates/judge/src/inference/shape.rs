//! Learns what the inputs have in common: their types, ranges, lengths, alphabets and properties.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Scope;
use super::property::{Property, count_distinct};
use super::relation::Relation;
use super::tree::{Node, SeqKind};

/// At most this many samples of each part of an input are kept, to be copied into others.
const MAX_SEEN: usize = 400;
/// With this many samples, of which few are distinct, the values that were seen are taken to be all that there are.
const MIN_SAMPLES_TO_CLOSE: usize = 9;
/// With this many samples of one length, no other length is tried.
const MIN_SAMPLES_TO_FIX_LENGTH: usize = 3;
/// An integer may be this many times the largest that was seen.
const GROWTH: i128 = 3;
/// Possible numbers reach at least this size, at which the product of a few no longer fits a float exactly.
const LARGE: i128 = 1 << 20;
/// Beyond that it may be as large as this, but only if the trusted source has such a constant.
const MAX_CONSTANT: i128 = 100_000;

/// The values that one part of an input can have.
#[derive(Debug)]
pub(super) struct Shape {
    pub seen: Vec<Node>,
    pub form: Form,
}

#[derive(Debug)]
pub(super) enum Form {
    /// Random integers are drawn from `usual`. A constant of the source need only be in `allowed`.
    Int {
        usual: RangeInclusive<i128>,
        allowed: RangeInclusive<i128>,
    },
    Float {
        range: RangeInclusive<f64>,
        decimals: i32,
    },
    /// One of these, with the most frequent first.
    Choice(Vec<Node>),
    Seq {
        kind: SeqKind,
        item: Box<Shape>,
        lengths: RangeInclusive<usize>,
        properties: Vec<Property>,
    },
    Record {
        kind: SeqKind,
        fields: Vec<Shape>,
        relations: Vec<Relation>,
    },
    /// Values of several types, as in a list that nests unevenly.
    Union(Vec<Shape>),
}

impl Shape {
    pub(super) fn learn(samples: &[&Node], scope: Scope) -> Shape {
        let mut types: Vec<Vec<&Node>> = Vec::new();
        for &sample in samples {
            match types.iter_mut().find(|it| it[0].is_like(sample)) {
                Some(alike) => alike.push(sample),
                None => types.push(vec![sample]),
            }
        }
        let form = match samples.first() {
            None => Form::Choice(Vec::new()),
            Some(_) if types.len() > 1 => {
                Form::Union(types.iter().map(|it| Shape::learn(it, scope)).collect())
            }
            Some(Node::Int(_)) => integers(samples, scope),
            Some(Node::Float(_)) => floats(samples, scope),
            Some(Node::Char(_)) => Form::Choice(alphabet(samples, scope)),
            Some(Node::Opaque(_)) => Form::Choice(opaque_values(samples)),
            Some(Node::Seq(kind, _)) => sequences(kind, samples, scope),
        };
        let step = samples.len().div_ceil(MAX_SEEN).max(1);
        Shape {
            seen: samples.iter().step_by(step).copied().cloned().collect(),
            form,
        }
    }

    /// Whether the node has everything that the samples have in common.
    pub(super) fn admits(&self, node: &Node) -> bool {
        match (&self.form, node) {
            (Form::Int { allowed, .. }, Node::Int(number)) => allowed.contains(number),
            (Form::Float { range, .. }, Node::Float(number)) => range.contains(number),
            (Form::Choice(choices), _) => choices.contains(node),
            (Form::Union(shapes), _) => shapes.iter().any(|it| it.admits(node)),
            (
                Form::Seq {
                    kind,
                    item,
                    lengths,
                    properties,
                },
                Node::Seq(own_kind, items),
            ) => {
                kind == own_kind
                    && lengths.contains(&items.len())
                    && items.iter().all(|it| item.admits(it))
                    && properties.iter().all(|it| it.holds(items))
            }
            (
                Form::Record {
                    kind,
                    fields,
                    relations,
                },
                Node::Seq(own_kind, items),
            ) => {
                kind == own_kind
                    && fields.len() == items.len()
                    && fields.iter().zip(items).all(|(shape, it)| shape.admits(it))
                    && relations.iter().all(|it| it.holds(node))
            }
            _ => false,
        }
    }

    /// Restores what a change may have broken, such as the order of a list or the count before it.
    pub(super) fn repair(&self, node: &mut Node) {
        match (&self.form, &mut *node) {
            (Form::Union(_), _) => self
                .variant_of(node)
                .into_iter()
                .for_each(|shape| shape.repair(node)),
            (
                Form::Seq {
                    item, properties, ..
                },
                Node::Seq(_, items),
            ) => {
                items.iter_mut().for_each(|it| item.repair(it));
                let filler = item.seen.iter().flat_map(Node::items).next();
                properties.iter().for_each(|it| it.enforce(items, filler));
            }
            (
                Form::Record {
                    fields, relations, ..
                },
                Node::Seq(_, items),
            ) => {
                fields
                    .iter()
                    .zip(items)
                    .for_each(|(shape, it)| shape.repair(it));
                relations.iter().for_each(|it| it.enforce(node));
            }
            _ => {}
        }
    }

    /// The member of a union that has this node's type.
    pub(super) fn variant_of(&self, node: &Node) -> Option<&Shape> {
        match &self.form {
            Form::Union(shapes) => shapes.iter().find(|it| it.seen[0].is_like(node)),
            _ => None,
        }
    }
}

fn is_closed(samples: &[&Node], scope: Scope) -> bool {
    scope == Scope::Likely
        && samples.len() >= MIN_SAMPLES_TO_CLOSE
        && count_distinct(samples) * 3 <= samples.len()
}

fn integers(samples: &[&Node], scope: Scope) -> Form {
    let numbers = || samples.iter().filter_map(|it| it.int());
    let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    if is_closed(samples, scope) {
        return Form::Int {
            usual: least..=most,
            allowed: least..=most,
        };
    }
    // A program may rely on the integer type that holds every sample.
    let largest = most.max(-least);
    let type_limit = [31, 53, 63]
        .map(|bits| (1 << bits) - 1)
        .into_iter()
        .find(|&it| largest <= it);
    let range = |limit: i128| match scope {
        Scope::Likely if least >= 0 => least.min(1)..=limit,
        Scope::Likely if most < 0 => -limit..=-1,
        _ => -limit..=limit,
    };
    let reach = match scope {
        Scope::Likely => 20,
        Scope::Possible => LARGE,
    };
    let usual = (largest * GROWTH)
        .max(reach)
        .min(type_limit.unwrap_or(i128::MAX));
    Form::Int {
        usual: range(usual),
        allowed: range(usual.max(MAX_CONSTANT)),
    }
}

fn floats(samples: &[&Node], scope: Scope) -> Form {
    let numbers = Vec::from_iter(samples.iter().filter_map(|it| {
        if let Node::Float(number) = it {
            Some(*number)
        } else {
            None
        }
    }));
    let largest = numbers.iter().fold(0f64, |most, it| most.max(it.abs()));
    let decimals = samples
        .iter()
        .filter_map(|it| Some(it.plain().split_once('.')?.1.len()))
        .max();
    let decimals = decimals.unwrap_or(1).min(6) as i32;
    let high = if largest <= 1.0 && scope == Scope::Likely {
        1.0
    } else {
        largest * GROWTH as f64
    };
    let least = numbers
        .iter()
        .fold(10f64.powi(-decimals), |least, it| least.min(*it));
    Form::Float {
        range: if least >= 0.0 && scope == Scope::Likely {
            least
        } else {
            -high
        }..=high,
        decimals,
    }
}

fn by_frequency(samples: &[&Node]) -> Vec<(Node, usize)> {
    let mut counts = BTreeMap::new();
    samples
        .iter()
        .for_each(|&sample| *counts.entry(sample).or_insert(0) += 1);
    let mut sorted = Vec::from_iter(
        counts
            .into_iter()
            .map(|(value, count)| (value.clone(), count)),
    );
    sorted.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    sorted
}

/// The characters that were seen, and the rest of each class, such as the digits, that they seem to be drawn from.
fn alphabet(samples: &[&Node], scope: Scope) -> Vec<Node> {
    let counted = by_frequency(samples);
    let is_open = |class: RangeInclusive<char>| {
        let counts = Vec::from_iter(
            counted
                .iter()
                .filter(|(it, _)| matches!(it, Node::Char(c) if class.contains(c)))
                .map(|it| it.1),
        );
        // Where some characters were seen only once, others have not been seen yet.
        let singles = counts.iter().filter(|&&count| count == 1).count();
        counts.len() * 2 >= class.count() || counts.len() >= 3 && singles * 4 >= counts.len()
    };
    let has_capital = counted
        .iter()
        .any(|(it, _)| matches!(it, Node::Char('A'..='Z')));
    let classes = [
        ('a'..='z', is_open('a'..='z')),
        (
            'A'..='Z',
            is_open('A'..='Z') || has_capital && is_open('a'..='z'),
        ),
        ('0'..='9', is_open('0'..='9')),
        (' '..='~', scope == Scope::Possible),
    ];
    let mut all = Vec::from_iter(counted.into_iter().map(|(character, _)| character));
    for character in classes
        .into_iter()
        .filter(|it| it.1)
        .flat_map(|it| it.0)
        .map(Node::Char)
    {
        if !all.contains(&character) {
            all.push(character);
        }
    }
    all
}

fn opaque_values(samples: &[&Node]) -> Vec<Node> {
    let mut all = Vec::from_iter(by_frequency(samples).into_iter().map(|(value, _)| value));
    let booleans = ["false", "true"].map(|it| Node::Opaque(it.into()));
    if all.len() == 1 && booleans.contains(&all[0]) {
        all = booleans.into();
    }
    all
}

fn sequences(kind: &SeqKind, samples: &[&Node], scope: Scope) -> Form {
    let lists = Vec::from_iter(samples.iter().map(|it| it.items()));
    let lengths = || lists.iter().map(|it| it.len());
    let (shortest, longest) = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
    let is_fixed = shortest == longest && samples.len() >= MIN_SAMPLES_TO_FIX_LENGTH;
    let has_columns = || {
        lists
            .iter()
            .all(|it| it.iter().zip(lists[0]).all(|(a, b)| a.is_like(b)))
    };
    let is_mixed = lists[0].iter().any(|it| !it.is_like(&lists[0][0]));
    let is_record = match kind {
        SeqKind::Text => false,
        SeqKind::List => is_fixed && is_mixed && has_columns(),
        SeqKind::Record | SeqKind::Object(_) => shortest == longest,
    };
    let kind = kind.clone();
    if is_record {
        let field = |index| {
            Shape::learn(
                &Vec::from_iter(lists.iter().map(|it: &&[Node]| &it[index])),
                scope,
            )
        };
        let mut relations = Relation::learn(samples);
        relations.retain(|it| scope == Scope::Likely || it.is_structural());
        return Form::Record {
            fields: (0..longest).map(field).collect(),
            kind,
            relations,
        };
    }
    if kind == SeqKind::Text && longest > 1 && is_closed(samples, scope) {
        return Form::Choice(
            by_frequency(samples)
                .into_iter()
                .map(|(word, _)| word)
                .collect(),
        );
    }
    let mut properties = Property::learn(&lists);
    properties.retain(|it| scope == Scope::Likely || it.is_structural());
    let lengths = match scope {
        Scope::Likely if is_fixed => longest..=longest,
        Scope::Likely => shortest.min(1)..=longest * 2 + 4,
        Scope::Possible => 0..=longest * 2 + 4,
    };
    let item = Shape::learn(&Vec::from_iter(lists.iter().copied().flatten()), scope).into();
    Form::Seq {
        kind,
        item,
        lengths,
        properties,
    }
}
