//! What may hold between the fields of every input, such as a count that gives the length of a list.

use super::property::resize;
use super::tree::{Node, SeqKind};

/// An order between two fields is believed only if this many samples have it strictly.
const MIN_ORDERED_SAMPLES: usize = 4;
/// Only this many measures of a record are related, as every pair of them is tried.
const MAX_MEASURES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Aspect {
    Value,
    Length,
    /// The length of a grid's rows.
    Width,
    /// The largest integer in a list.
    Largest,
}

/// A number that describes the field at `path`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Measure {
    path: Vec<usize>,
    aspect: Aspect,
}

#[derive(Debug)]
pub(super) enum Relation {
    /// The first measure follows the second.
    Equal(Measure, Measure),
    /// The first is below the second by at least this much.
    Below(Measure, Measure, i128),
}

impl Measure {
    fn all(node: &Node, path: Vec<usize>, found: &mut Vec<Measure>) {
        let aspects: &[Aspect] = match node {
            Node::Int(_) => &[Aspect::Value],
            Node::Seq(SeqKind::Text, _) => &[Aspect::Length],
            Node::Seq(SeqKind::List, _) => &[Aspect::Length, Aspect::Width, Aspect::Largest],
            _ => {
                let fields = node.items().iter().enumerate();
                return fields.for_each(|(index, field)| {
                    Measure::all(field, [&path[..], &[index]].concat(), found)
                });
            }
        };
        found.extend(aspects.iter().map(|&aspect| Measure {
            path: path.clone(),
            aspect,
        }));
    }

    fn of(&self, record: &Node) -> Option<i128> {
        let field = self
            .path
            .iter()
            .try_fold(record, |node, &index| node.items().get(index))?;
        let length = |node: &Node| {
            matches!(node, Node::Seq(SeqKind::Text | SeqKind::List, _))
                .then(|| node.items().len() as i128)
        };
        match self.aspect {
            Aspect::Value => field.int(),
            Aspect::Length => length(field),
            Aspect::Width => length(field.items().first()?),
            Aspect::Largest => field.leaves().filter_map(Node::int).max(),
        }
    }

    fn set(&self, record: &mut Node, wanted: i128) {
        let field = self
            .path
            .iter()
            .try_fold(record, |node, &index| match node {
                Node::Seq(_, fields) => fields.get_mut(index),
                _ => None,
            });
        match (field, self.aspect) {
            (Some(field), Aspect::Value) => *field = Node::Int(wanted),
            (Some(field), Aspect::Length) => resize(field, wanted as usize, None),
            (Some(Node::Seq(_, rows)), Aspect::Width) => rows
                .iter_mut()
                .for_each(|row| resize(row, wanted as usize, None)),
            _ => {}
        }
    }
}

impl Relation {
    pub(super) fn learn(samples: &[&Node]) -> Vec<Relation> {
        use Aspect::*;
        let (mut measures, mut relations) = (Vec::new(), Vec::new());
        Measure::all(samples[0], Vec::new(), &mut measures);
        measures.truncate(MAX_MEASURES);
        for (a, b) in measures
            .iter()
            .flat_map(|a| measures.iter().map(move |b| (a, b)))
            .filter(|(a, b)| a.path != b.path)
        {
            let pairs = Vec::from_iter(samples.iter().filter_map(|it| a.of(it).zip(b.of(it))));
            let Some(gap) = pairs.iter().map(|(a, b)| b - a).min() else {
                continue;
            };
            let strictly = pairs.iter().filter(|(a, b)| a < b).count();
            let follows = matches!(b.aspect, Length | Width)
                && (a.aspect == Value || a.aspect != Largest && a.path > b.path);
            // Two lengths that never change say nothing about each other.
            let is_telling =
                pairs.iter().any(|it| *it != pairs[0]) || a.aspect == Value && pairs[0].0 > 1;
            let is_free = !relations
                .iter()
                .any(|it| matches!(it, Relation::Equal(bound, _) if bound == a));
            if gap == 0 && strictly == 0 && follows && is_telling && is_free {
                relations.push(Relation::Equal(a.clone(), b.clone()));
            } else if gap >= 0
                && matches!(a.aspect, Value | Largest)
                && b.aspect != Largest
                && strictly >= MIN_ORDERED_SAMPLES
            {
                // An index that can be 0 stops short of the length. Other values may reach their bound.
                let is_index = gap > 0 && b.aspect != Value && pairs.iter().any(|it| it.0 == 0);
                relations.push(Relation::Below(a.clone(), b.clone(), is_index.into()));
            }
        }
        relations
    }

    pub(super) fn is_structural(&self) -> bool {
        matches!(self, Relation::Equal(..))
    }

    /// Whether this gives the value of the field with this index.
    pub(super) fn decides(&self, field: usize) -> bool {
        matches!(self, Relation::Equal(bound, _) if bound.path == [field] && bound.aspect == Aspect::Value)
    }

    pub(super) fn holds(&self, record: &Node) -> bool {
        match self {
            Relation::Equal(a, b) => a.of(record).zip(b.of(record)).is_none_or(|(a, b)| a == b),
            Relation::Below(a, b, gap) => a
                .of(record)
                .zip(b.of(record))
                .is_none_or(|(a, b)| a + gap <= b),
        }
    }

    pub(super) fn enforce(&self, record: &mut Node) {
        if let Relation::Equal(a, b) = self
            && let Some(wanted) = b.of(record)
        {
            a.set(record, wanted);
        }
    }
}
