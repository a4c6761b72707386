//! Makes random inputs of a shape, either from nothing or by mutating one of the samples.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::shape::{Form, Shape};
use super::tree::Node;
use golf_model::random::SeededRng;

static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[0-9]+|"[^"\n]{1,40}"|'[^'\n]{1,40}'"#).expect("the tests use it")
});

/// The numbers and the strings in a program, near which its behaviour is likely to change.
#[derive(Default)]
pub(super) struct Constants {
    numbers: Vec<i128>,
    texts: Vec<Node>,
}

impl Constants {
    pub(super) fn of(source: &[u8]) -> Constants {
        let (source, mut constants) = (String::from_utf8_lossy(source), Constants::default());
        for literal in LITERAL.find_iter(&source).map(|it| it.as_str()) {
            match literal.parse::<i64>() {
                Ok(number) => constants.numbers.push(number.into()),
                Err(_) if literal.starts_with(['"', '\'']) => constants
                    .texts
                    .push(Node::text(&literal[1..literal.len() - 1])),
                Err(_) => {}
            }
        }
        constants.numbers.sort();
        constants.numbers.dedup();
        constants
    }

    /// Each number with its neighbours.
    pub(super) fn boundaries(&self) -> impl Iterator<Item = i128> {
        self.numbers
            .iter()
            .flat_map(|&it| [it, it + 1, it - 1, -it])
    }
}

/// Makes one input.
pub(super) struct Generator<'a> {
    rng: SeededRng,
    constants: &'a Constants,
    /// The values that this input has so far. Reusing them makes ties and repeats, which chance seldom does.
    recent: Vec<Node>,
    reuse_percent: usize,
    /// Whether lists are kept short and numbers small.
    is_small: bool,
}

impl<'a> Generator<'a> {
    pub(super) fn new(mut rng: SeededRng, constants: &'a Constants) -> Generator<'a> {
        let (reuse_percent, is_small) = ([0, 10, 25, 65][rng.below(4)], rng.coin_flip());
        Generator {
            rng,
            constants,
            recent: Vec::new(),
            reuse_percent,
            is_small,
        }
    }

    /// The result may still lack some property of the shape.
    pub(super) fn input(mut self, shape: &Shape) -> Option<Node> {
        let mut node = self.pick(&shape.seen)?;
        if self.rng.percent(45) {
            node = self.fresh(shape)?;
        } else {
            self.recent = node.leaves().take(50).cloned().collect();
            for _ in 0..[1, 1, 2, 4][self.rng.below(4)] {
                self.mutate(shape, &mut node)?;
            }
        }
        shape.repair(&mut node);
        Some(node)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.rng.below(items.len())).cloned()
    }

    fn within(&mut self, range: RangeInclusive<i128>) -> i128 {
        let bits = (0..4).fold(0, |bits: u128, _| {
            bits << 30 | self.rng.below(1 << 30) as u128
        });
        range.start() + (bits % (range.end().abs_diff(*range.start()) + 1)) as i128
    }

    /// Returns `None` for a shape of which no value was seen, such as the items of lists that are all empty.
    fn fresh(&mut self, shape: &Shape) -> Option<Node> {
        let earlier = self.recent.get(self.rng.below(self.recent.len())).cloned();
        if let Some(earlier) =
            earlier.filter(|it| shape.admits(it) && self.rng.percent(self.reuse_percent))
        {
            return Some(earlier);
        }
        let node = match &shape.form {
            Form::Int { usual, allowed } => Node::Int(self.integer(shape, usual, allowed)),
            Form::Float { range, decimals } => {
                let scale = 10f64.powi([0, 1, *decimals][self.rng.below(3)].min(*decimals));
                let number =
                    range.start() + (range.end() - range.start()) * f64::from(self.rng.fraction());
                let constant = self
                    .pick(&self.constants.numbers)
                    .filter(|_| self.rng.percent(15));
                Node::Float(
                    constant
                        .map_or((number * scale).round() / scale + 0.0, |it| it as f64)
                        .clamp(*range.start(), *range.end()),
                )
            }
            Form::Choice(choices) => {
                let constant = self
                    .pick(&self.constants.texts)
                    .and_then(|text| self.pick(text.items()));
                match self.rng.below(5) {
                    0 | 1 => self.pick(&shape.seen)?,
                    2 if constant.as_ref().is_some_and(|it| choices.contains(it)) => constant?,
                    _ => self.pick(choices)?,
                }
            }
            Form::Union(_) => {
                let like = self.pick(&shape.seen)?;
                self.fresh(shape.variant_of(&like)?)?
            }
            Form::Seq {
                kind,
                item,
                lengths,
                ..
            } => {
                let seen = self.pick(&shape.seen)?.items().len();
                let longest = if self.is_small {
                    5
                } else {
                    [seen + 1, *lengths.end()][usize::from(self.rng.percent(15))]
                };
                let length = self
                    .rng
                    .within(0..=longest)
                    .clamp(*lengths.start(), *lengths.end());
                Node::Seq(
                    kind.clone(),
                    (0..length).filter_map(|_| self.fresh(item)).collect(),
                )
            }
            Form::Record { kind, fields, .. } => Node::Seq(
                kind.clone(),
                fields
                    .iter()
                    .map(|it| self.fresh(it))
                    .collect::<Option<_>>()?,
            ),
        };
        self.recent.push(node.clone());
        Some(node)
    }

    fn integer(
        &mut self,
        shape: &Shape,
        usual: &RangeInclusive<i128>,
        allowed: &RangeInclusive<i128>,
    ) -> i128 {
        let seen = self.pick(&shape.seen).and_then(|it| it.int()).unwrap_or(0);
        let sign = if *usual.start() < 0 && (*usual.end() < 0 || self.rng.percent(40)) {
            -1
        } else {
            1
        };
        let nudge = [0, 0, 1, -1][self.rng.below(4)];
        let largest = usual.end().abs().max(usual.start().abs()).max(1);
        let constant = self.pick(&self.constants.numbers).unwrap_or(10);
        let (number, range) = match self.rng.below(10) {
            0..7 if self.is_small => (sign * self.within(0..=9), usual),
            0 => (seen + self.within(-2..=2), usual),
            1 | 2 => (sign * self.within(0..=seen.abs()), usual),
            3 => {
                let bits = self.rng.within(0..=largest.ilog2() as usize);
                (sign * self.within(1 << bits..=2 << bits), usual)
            }
            4 | 5 => {
                let base: i128 = [2, 10][self.rng.below(2)];
                let power = base.pow(self.rng.within(0..=largest.ilog(base) as usize) as u32);
                let root = self.within(0..=largest.isqrt());
                (
                    sign * [power, root * root][self.rng.below(2)] + nudge,
                    usual,
                )
            }
            6 | 7 => (sign * (constant + nudge), allowed),
            8 => (
                sign * (constant * self.within(0..=largest / constant.max(1)) + nudge),
                usual,
            ),
            _ => (self.within(usual.clone()), usual),
        };
        if range.contains(&number) {
            number
        } else {
            self.within(usual.clone())
        }
    }

    fn mutate(&mut self, shape: &Shape, node: &mut Node) -> Option<()> {
        match (&shape.form, &mut *node) {
            (Form::Union(_), _) if self.rng.percent(75) => {
                self.mutate(shape.variant_of(node)?, node)?
            }
            (Form::Record { fields, .. }, Node::Seq(_, items)) => {
                let (index, other) = (self.rng.below(items.len()), self.rng.below(items.len()));
                match self.rng.below(8) {
                    0 => *items.get_mut(index)? = self.pick(&fields[index].seen)?,
                    1 if fields.get(index)?.admits(&items[other]) => {
                        items[index] = items[other].clone()
                    }
                    _ => self.mutate(fields.get(index)?, &mut items[index])?,
                }
            }
            (Form::Seq { item, .. }, Node::Seq(_, items)) if !items.is_empty() => {
                self.mutate_items(shape, item, items)?
            }
            (Form::Int { .. }, Node::Int(number)) if self.rng.percent(30) => {
                *number += [-1, 1][self.rng.below(2)]
            }
            _ => *node = self.fresh(shape)?,
        }
        Some(())
    }

    fn mutate_items(&mut self, shape: &Shape, item: &Shape, items: &mut Vec<Node>) -> Option<()> {
        let at = self.rng.boundary_biased(0..=items.len() - 1);
        let (gap, end) = (
            self.rng.boundary_biased(0..=items.len()),
            self.rng.within(at + 1..=items.len()),
        );
        match self.rng.below(16) {
            0 => drop(items.remove(at)),
            1 => drop(items.drain(at..end)),
            2 => items.insert(at, items[at].clone()),
            3 => drop(items.splice(gap..gap, items[at..end].to_vec())),
            4 | 5 => items.insert(gap, self.fresh(item)?),
            6 => items.swap(at, end - 1),
            7 => items.reverse(),
            8 => {
                // A palindrome of odd or of even length.
                items.truncate(end);
                items.extend(Vec::from_iter(items.iter().rev().skip(at % 2).cloned()));
            }
            9 => {
                let other = self.pick(&shape.seen)?;
                let from = self.rng.within(0..=other.items().len());
                items.splice(gap.., other.items()[from..].iter().cloned());
            }
            10 => {
                let text = self
                    .pick(&self.constants.texts)
                    .filter(|it| it.items().iter().all(|it| item.admits(it)));
                items.splice(gap..gap, text.iter().flat_map(Node::items).cloned());
            }
            _ => self.mutate(item, &mut items[at])?,
        }
        Some(())
    }
}
