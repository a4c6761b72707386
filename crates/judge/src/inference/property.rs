//! What may hold for every list or string of a task, such as being sorted.

use std::collections::BTreeSet;

use super::tree::Node;

/// A property is believed only if the samples would all have it by chance less often than this.
const MAX_CHANCE: f64 = 0.1;
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Property {
    Ascending,
    Descending,
    Distinct,
    /// The integers from this one up, each once.
    Permutation(i128),
    /// All the items have the same length.
    Rectangular,
    /// Each item is as long as the list.
    Square,
    BalancedBrackets,
    NoLeadingZero,
    /// This character is there exactly once, as the start of a maze is.
    ExactlyOne(char),
}

use Property::*;

impl Property {
    /// The properties that all the samples have, and hardly by chance.
    pub(super) fn learn(samples: &[&[Node]]) -> Vec<Property> {
        let first = samples
            .iter()
            .take(1)
            .copied()
            .flatten()
            .flat_map(Node::leaves);
        let characters = BTreeSet::from_iter(first.filter_map(character));
        let mut all = vec![
            Permutation(0),
            Permutation(1),
            Ascending,
            Descending,
            Distinct,
            Rectangular,
            Square,
            BalancedBrackets,
            NoLeadingZero,
        ];
        all.extend(characters.into_iter().map(ExactlyOne));
        let variety = count_distinct(&samples.concat());
        all.retain(|property| {
            samples.iter().all(|it| property.holds(it))
                && samples
                    .iter()
                    .map(|it| property.chance(it, variety))
                    .product::<f64>()
                    < MAX_CHANCE
        });
        all
    }

    /// Whether an input without it would be malformed, and not just unusual.
    pub(super) fn is_structural(&self) -> bool {
        *self == Rectangular
    }

    pub(super) fn holds(&self, items: &[Node]) -> bool {
        let is_grid = |width| {
            items
                .iter()
                .all(|it| matches!(it, Node::Seq(_, row) if row.len() == width))
        };
        match self {
            Ascending => items.is_sorted(),
            Descending => items.iter().rev().is_sorted(),
            Distinct => count_distinct(items) == items.len(),
            Permutation(first) => (*first..)
                .take(items.len())
                .all(|it| items.contains(&Node::Int(it))),
            Rectangular => is_grid(items.first().map_or(0, |it| it.items().len())),
            Square => is_grid(items.len()),
            BalancedBrackets => is_balanced(items),
            NoLeadingZero => items.len() < 2 || items[0] != Node::Char('0'),
            ExactlyOne(wanted) => {
                items
                    .iter()
                    .flat_map(Node::leaves)
                    .filter(|it| character(it) == Some(*wanted))
                    .count()
                    == 1
            }
        }
    }

    /// Roughly how likely a list like this one is to have the property by chance, if its items are drawn from
    /// `variety` values. It errs high, as people who write examples tend to write them sorted and without repeats.
    fn chance(&self, items: &[Node], variety: usize) -> f64 {
        let length = items.len() as f64;
        let characters = || items.iter().flat_map(Node::leaves).filter_map(character);
        match self {
            Ascending | Descending => 0.5f64.powi(count_distinct(items).clamp(1, 3) as i32 - 1),
            Distinct => (-length * (length - 1.0) / (4.0 * variety as f64))
                .exp()
                .max(0.7),
            Permutation(_) => 0.5f64.powf((length - 1.0).max(0.0)),
            Rectangular => 0.3f64.powf((length - 1.0).max(0.0)),
            Square if items.len() > 1 => 0.4,
            BalancedBrackets => 0.5f64.powi(
                characters()
                    .filter(|&it| BRACKETS.iter().any(|pair| pair.0 == it))
                    .count() as i32,
            ),
            NoLeadingZero
                if items.len() > 1
                    && characters().all(|it| it.is_ascii_digit())
                    && characters().next().is_some() =>
            {
                0.6
            }
            ExactlyOne(_) if characters().count() > 5 => 0.4,
            Square | NoLeadingZero | ExactlyOne(_) => 1.0,
        }
    }

    /// Changes the items so that they have the property, if there is a simple way to. `filler` pads a short row.
    pub(super) fn enforce(&self, items: &mut Vec<Node>, filler: Option<&Node>) {
        match self {
            Ascending => items.sort(),
            Descending => items.sort_by(|a, b| b.cmp(a)),
            Distinct => {
                let mut seen = BTreeSet::new();
                items.retain(|it| seen.insert(it.clone()));
            }
            Permutation(first) => {
                let mut places = Vec::from_iter(0..items.len());
                places.sort_by_key(|&place| &items[place]);
                (*first..)
                    .zip(places)
                    .for_each(|(rank, place)| items[place] = Node::Int(rank));
            }
            Rectangular | Square => {
                let width = if *self == Square {
                    items.len()
                } else {
                    items.first().map_or(0, |it| it.items().len())
                };
                items.iter_mut().for_each(|row| resize(row, width, filler));
            }
            BalancedBrackets | NoLeadingZero | ExactlyOne(_) => {}
        }
    }
}

/// Cuts a sequence, or lengthens it by repeating its items. An empty one gets `filler`.
pub(super) fn resize(sequence: &mut Node, length: usize, filler: Option<&Node>) {
    if let Node::Seq(_, items) = sequence {
        items.extend(filler.filter(|_| items.is_empty()).cloned());
        *items = items.iter().cycle().take(length).cloned().collect();
    }
}

pub(super) fn count_distinct<T: Ord>(items: &[T]) -> usize {
    BTreeSet::from_iter(items).len()
}

fn character(node: &Node) -> Option<char> {
    match node {
        Node::Char(character) => Some(*character),
        _ => None,
    }
}

fn is_balanced(items: &[Node]) -> bool {
    let mut awaited = Vec::new();
    for next in items.iter().flat_map(Node::leaves).filter_map(character) {
        match BRACKETS
            .iter()
            .find(|(open, close)| next == *open || next == *close)
        {
            Some((open, close)) if next == *open => awaited.push(*close),
            Some(_) if awaited.pop() != Some(next) => return false,
            _ => {}
        }
    }
    awaited.is_empty()
}
