//! Lists inputs in a fixed order: all the small ones, those at a boundary, and the simpler versions of one.

use super::random::Constants;
use super::shape::{Form, Shape};
use super::tree::Node;

/// All the inputs up to the largest size at which there are at most `most`. They may need repair.
pub(super) fn small(shape: &Shape, most: usize) -> Vec<Node> {
    let sizes = std::iter::successors(Some(1), |&size| {
        (size < most).then_some(size + 1 + size / 8)
    });
    sizes
        .map_while(|size| up_to(shape, size, most))
        .last()
        .unwrap_or_default()
}

/// Each value has at most `size` choices, and each list at most `size` items. `None` means too many.
fn up_to(shape: &Shape, size: usize, most: usize) -> Option<Vec<Node>> {
    let all = match &shape.form {
        Form::Int { usual, allowed } => {
            let nearest = 0.clamp(*usual.start(), *usual.end());
            // Where no example is negative, a few negative numbers are enough.
            let has_negative = shape
                .seen
                .iter()
                .any(|it| it.int().is_some_and(i128::is_negative));
            let stride = if has_negative { 1 } else { 4 };
            let outwards = (0..=size as i128).flat_map(|step| {
                let upwards = (step * stride..(step + 1) * stride).map(move |it| nearest + it);
                upwards.chain([nearest - step - 1])
            });
            outwards
                .filter(|it| allowed.contains(it))
                .take(size)
                .map(Node::Int)
                .collect()
        }
        Form::Float { .. } => shape.seen.iter().take(size).cloned().collect(),
        Form::Choice(choices) => choices.iter().take(size).cloned().collect(),
        Form::Union(shapes) => shapes
            .iter()
            .map(|it| up_to(it, size, most))
            .collect::<Option<Vec<_>>>()?
            .concat(),
        Form::Seq {
            kind,
            item,
            lengths,
            ..
        } => {
            let choices = up_to(item, size, most)?;
            let lengths = *lengths.start()..=size.clamp(*lengths.start(), *lengths.end());
            let lists = lengths
                .map(|length| product(vec![choices.clone(); length], most))
                .collect::<Option<Vec<_>>>()?;
            lists
                .concat()
                .into_iter()
                .map(|items| Node::Seq(kind.clone(), items))
                .collect()
        }
        Form::Record {
            kind,
            fields,
            relations,
        } => {
            let choices = |(index, field)| {
                up_to(
                    field,
                    if relations.iter().any(|it| it.decides(index)) {
                        1
                    } else {
                        size
                    },
                    most,
                )
            };
            let records = product(
                fields
                    .iter()
                    .enumerate()
                    .map(choices)
                    .collect::<Option<_>>()?,
                most,
            )?;
            records
                .into_iter()
                .map(|items| Node::Seq(kind.clone(), items))
                .collect()
        }
    };
    Some(all).filter(|it: &Vec<Node>| it.len() <= most)
}

fn product(choices: Vec<Vec<Node>>, most: usize) -> Option<Vec<Vec<Node>>> {
    choices.iter().try_fold(vec![Vec::new()], |starts, next| {
        let extend = |start: &Vec<Node>| {
            Vec::from_iter(
                next.iter()
                    .map(|it| [&start[..], std::slice::from_ref(it)].concat()),
            )
        };
        (starts.len() * next.len() <= most).then(|| starts.iter().flat_map(extend).collect())
    })
}

/// Copies of `node` in which one part, of those that `edit` is offered, is replaced. They may need repair.
fn with_one_change(
    shape: &Shape,
    node: &Node,
    max_items: usize,
    edit: &dyn Fn(&Shape, &Node) -> Vec<Node>,
) -> Vec<Node> {
    let shape = shape.variant_of(node).unwrap_or(shape);
    let mut changed = edit(shape, node);
    if let Node::Seq(kind, items) = node {
        for (index, item) in items.iter().enumerate() {
            let part = match &shape.form {
                Form::Seq { item, .. } if index < max_items => Some(&**item),
                Form::Record { fields, .. } => fields.get(index),
                _ => None,
            };
            for new in part
                .map(|it| with_one_change(it, item, max_items, edit))
                .unwrap_or_default()
            {
                changed.push(Node::Seq(
                    kind.clone(),
                    [&items[..index], &[new], &items[index + 1..]].concat(),
                ));
            }
        }
    }
    changed
}

/// Copies of `node` with one value at a boundary: a number at a constant or near zero, or any one character.
pub(super) fn at_boundaries(shape: &Shape, node: &Node, constants: &Constants) -> Vec<Node> {
    with_one_change(shape, node, 1, &|shape, _| match &shape.form {
        Form::Int { usual, .. } => [0, 1, -1, 2, -2, *usual.end()]
            .into_iter()
            .chain(constants.boundaries())
            .map(Node::Int)
            .collect(),
        Form::Choice(choices) => choices.clone(),
        _ => Vec::new(),
    })
}

/// Versions of `node` that are one step simpler, with the largest steps first.
pub(super) fn simpler(shape: &Shape, node: &Node) -> Vec<Node> {
    with_one_change(shape, node, 40, &|shape, node| match (&shape.form, node) {
        (Form::Int { .. }, &Node::Int(number)) => {
            let smaller = [
                0,
                1,
                2,
                number / 10,
                number / 2,
                number - number / 4,
                number - number.signum(),
                -number,
            ];
            smaller
                .into_iter()
                .filter(|it| (it.abs(), -it) < (number.abs(), -number))
                .map(Node::Int)
                .collect()
        }
        (Form::Float { .. }, &Node::Float(number)) => {
            [1.0, number.trunc(), (number * 10.0).trunc() / 10.0]
                .into_iter()
                .filter(|it| it.abs() < number.abs())
                .map(Node::Float)
                .collect()
        }
        (Form::Choice(choices), _) => choices
            .iter()
            .take_while(|it| *it != node)
            .take(2)
            .cloned()
            .collect(),
        (Form::Seq { .. }, Node::Seq(kind, items)) => {
            let lengths = std::iter::successors(Some(items.len()), |&length| {
                (length > 1).then(|| length.div_ceil(2))
            });
            let runs = lengths.filter(|&it| it > 0).flat_map(|length| {
                (0..items.len())
                    .step_by(length)
                    .map(move |start| (start, length))
            });
            let without = |(start, length)| {
                [&items[..start], &items[items.len().min(start + length)..]].concat()
            };
            runs.take(100)
                .map(|run| Node::Seq(kind.clone(), without(run)))
                .collect()
        }
        _ => Vec::new(),
    })
}
