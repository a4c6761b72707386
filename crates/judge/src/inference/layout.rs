//! Learns how a task's inputs are written, so that they can be read as trees and written back.

use regex::Regex;
use std::sync::LazyLock;

use super::tree::{Node, SeqKind};
use golf_model::task::InputKind;
use golf_model::value::{LiteralSyntax, Value};

/// In the order in which they are tried, from the largest parts to the smallest.
const SEPARATORS: [&str; 5] = ["\n\n", "\n", ", ", " ", ","];
/// Up to this many parts are separate fields, if every sample has the same number of them.
const MAX_FIELDS: usize = 4;
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\B-)?[0-9]+").expect("the tests use it"));

#[derive(Debug)]
pub(super) enum Layout {
    Number,
    Text,
    /// A literal such as `[1, 2]`, perhaps without the spaces.
    Literal {
        syntax: LiteralSyntax,
        is_compact: bool,
    },
    /// Integers between these fixed texts, as in `move 1 from 2`. Each is padded with zeros to its width.
    Template {
        texts: Vec<String>,
        widths: Vec<usize>,
    },
    /// Parts with a separator: some fields, then any number of `repeated` parts, then more fields.
    Split {
        separator: &'static str,
        head: Vec<Layout>,
        repeated: Option<Box<Layout>>,
        tail: Vec<Layout>,
    },
}

impl Layout {
    /// The samples have no final newline.
    pub(super) fn learn(kind: InputKind, samples: &[&str]) -> Layout {
        match kind {
            InputKind::Json => Layout::Literal {
                syntax: LiteralSyntax::Json,
                is_compact: false,
            },
            _ => Layout::learn_with(samples, &SEPARATORS),
        }
    }

    fn learn_with(samples: &[&str], separators: &[&'static str]) -> Layout {
        if samples.iter().all(|it| Node::number(it).is_some()) {
            return Layout::Number;
        }
        let reproduces = |layout: &Layout| {
            samples.iter().all(|it| {
                layout
                    .read(it)
                    .is_some_and(|node| layout.write(&node) == *it)
            })
        };
        let is_literal = samples
            .iter()
            .all(|it| it.starts_with(['[', '"', '\'', '{']));
        let styles = [LiteralSyntax::Json, LiteralSyntax::Python]
            .into_iter()
            .flat_map(|it| [(it, false), (it, true)]);
        let mut literals = styles
            .filter(|_| is_literal)
            .map(|(syntax, is_compact)| Layout::Literal { syntax, is_compact });
        // Plain numbers with separators are better split, as their count may vary.
        let template = || {
            Layout::template(samples)
                .filter(|_| samples.iter().all(|it| class(it) == Class::WithDigits))
        };
        let split = || {
            let at = separators
                .iter()
                .position(|separator| samples.iter().any(|it| it.contains(separator)))?;
            let parts = samples.iter().map(|it| parts(it, separators[at])).collect();
            Some(Layout::split(parts, separators[at], &separators[at + 1..]))
        };
        let found = literals
            .find(reproduces)
            .or_else(|| template().filter(reproduces));
        found
            .or_else(split)
            .filter(|layout| samples.iter().all(|it| layout.read(it).is_some()))
            .unwrap_or(Layout::Text)
    }

    fn template(samples: &[&str]) -> Option<Layout> {
        let texts = Vec::from_iter(NUMBER.split(samples.first()?).map(str::to_owned));
        let mut widths = vec![0; texts.len() - 1];
        for sample in samples {
            for (number, width) in NUMBER.find_iter(sample).zip(&mut widths) {
                if number.as_str().starts_with('0') {
                    *width = number.len().max(*width);
                }
            }
        }
        // Digits alone that are not a number, such as `0110`, are a text.
        let is_template =
            texts.iter().any(|it| !it.is_empty()) && texts.iter().all(|it| !it.contains('\n'));
        is_template.then_some(Layout::Template { texts, widths })
    }

    fn split(
        mut samples: Vec<Vec<&str>>,
        separator: &'static str,
        finer: &[&'static str],
    ) -> Layout {
        let learn = |parts: Vec<&str>| Layout::learn_with(&parts, finer);
        let (mut head, mut tail) = (Vec::new(), Vec::new());
        while samples.iter().all(|it| !it.is_empty()) {
            let count = samples[0].len();
            let is_fixed = samples.iter().all(|it| it.len() == count);
            let is_grid = count > 2
                && samples.iter().all(|it| {
                    it.iter()
                        .all(|row| row.len() == it[0].len() && class(row) == Class::Other)
                });
            let are_fields =
                is_fixed && count <= MAX_FIELDS && !is_grid && (samples.len() > 1 || count <= 2);
            if are_fields || is_count(&samples) || stands_out(&samples, |_| 0) {
                head.push(learn(samples.iter_mut().map(|it| it.remove(0)).collect()));
            } else if stands_out(&samples, |length| length - 1) {
                tail.insert(0, learn(samples.iter_mut().filter_map(Vec::pop).collect()));
            } else {
                break;
            }
        }
        let rest = samples.concat();
        let repeated = (!rest.is_empty()).then(|| learn(rest).into());
        Layout::Split {
            separator,
            head,
            repeated,
            tail,
        }
    }

    /// Whether it has only repeated parts, so that it is read as a list and not as a record that holds one.
    fn is_plain_list(&self) -> bool {
        matches!(self, Layout::Split { head, repeated: Some(_), tail, .. } if head.is_empty() && tail.is_empty())
    }

    pub(super) fn read(&self, text: &str) -> Option<Node> {
        match self {
            Layout::Number => Node::number(text),
            Layout::Text => Some(Node::text(text)),
            Layout::Literal { .. } => Some(Node::of(&Value::parse(text).ok()?)),
            Layout::Template { texts, .. } => {
                let numbers = NUMBER
                    .find_iter(text)
                    .map(|it| Some(Node::Int(it.as_str().parse::<i64>().ok()?.into())));
                NUMBER
                    .split(text)
                    .eq(texts)
                    .then_some(Node::Seq(SeqKind::Record, numbers.collect::<Option<_>>()?))
            }
            Layout::Split {
                separator,
                head,
                repeated,
                tail,
            } => {
                let parts = parts(text, separator);
                let (first, rest) = parts.split_at_checked(head.len())?;
                let (middle, last) = rest.split_at(rest.len().checked_sub(tail.len())?);
                let fields = |layouts: &[Layout], parts: &[&str]| {
                    Vec::from_iter(
                        layouts
                            .iter()
                            .zip(parts)
                            .map(|(layout, part)| layout.read(part)),
                    )
                };
                let list = repeated.as_ref().map(|it| {
                    Some(Node::Seq(
                        SeqKind::List,
                        middle
                            .iter()
                            .map(|part| it.read(part))
                            .collect::<Option<_>>()?,
                    ))
                });
                let all = fields(head, first)
                    .into_iter()
                    .chain(list)
                    .chain(fields(tail, last));
                let mut all: Vec<Node> = all
                    .collect::<Option<_>>()
                    .filter(|_| repeated.is_some() || middle.is_empty())?;
                if self.is_plain_list() {
                    all.pop()
                } else {
                    Some(Node::Seq(SeqKind::Record, all))
                }
            }
        }
    }

    pub(super) fn write(&self, node: &Node) -> String {
        match self {
            Layout::Number | Layout::Text => node.plain(),
            Layout::Literal {
                syntax,
                is_compact: false,
            } => node.to_value().literal(*syntax),
            Layout::Literal { syntax, .. } => node.to_value().literal(*syntax).replace(", ", ","),
            Layout::Template { texts, widths } => {
                let numbers = node
                    .items()
                    .iter()
                    .zip(widths)
                    .map(|(it, &width)| format!("{:0>width$}", it.plain()));
                texts
                    .iter()
                    .zip(numbers.chain([String::new()]))
                    .map(|(text, number)| text.clone() + &number)
                    .collect()
            }
            Layout::Split {
                separator,
                head,
                repeated,
                tail,
            } => {
                let fields = if self.is_plain_list() {
                    std::slice::from_ref(node)
                } else {
                    node.items()
                };
                let (mut fields, mut parts) = (fields.iter(), Vec::new());
                parts.extend(
                    head.iter()
                        .zip(&mut fields)
                        .map(|(layout, it)| layout.write(it)),
                );
                for (layout, list) in repeated.iter().zip(&mut fields) {
                    parts.extend(list.items().iter().map(|it| layout.write(it)));
                }
                parts.extend(tail.iter().zip(fields).map(|(layout, it)| layout.write(it)));
                parts.join(separator)
            }
        }
    }
}

fn parts<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    text.split(separator).filter(|_| !text.is_empty()).collect()
}

#[derive(PartialEq)]
enum Class {
    Number,
    Numbers,
    WithDigits,
    Other,
}

fn class(part: &str) -> Class {
    let mut words = part.split([' ', ',', '\n']).filter(|it| !it.is_empty());
    match part.contains(|it: char| it.is_ascii_digit()) {
        false => Class::Other,
        _ if Node::number(part).is_some() => Class::Number,
        _ if words.all(|it| Node::number(it).is_some()) => Class::Numbers,
        _ => Class::WithDigits,
    }
}

/// Whether every sample's first part holds the number of the parts that follow it.
fn is_count(samples: &[Vec<&str>]) -> bool {
    samples.iter().all(|parts| {
        parts[0]
            .split(' ')
            .any(|word| word.parse() == Ok(parts.len() - 1))
    })
}

/// Whether the part at this place is of a class of its own in every sample.
fn stands_out(samples: &[Vec<&str>], place: impl Fn(usize) -> usize) -> bool {
    let is_alone = |parts: &Vec<&str>| {
        parts
            .iter()
            .filter(|it| class(it) == class(parts[place(parts.len())]))
            .count()
            == 1
    };
    let first = class(samples[0][place(samples[0].len())]);
    samples.iter().any(|it| it.len() > 1)
        && samples
            .iter()
            .all(|it| is_alone(it) && class(it[place(it.len())]) == first)
}
