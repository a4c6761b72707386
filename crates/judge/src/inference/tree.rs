//! An input as a tree, which is the same for JSON values, arguments and text.

use std::cmp::Ordering;

use golf_model::value::{LiteralSyntax, Value};

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(super) enum Node {
    Int(i128),
    Float(f64),
    Char(char),
    /// A value that is only ever copied, as its JSON literal: a boolean, a null or an integer that is too large.
    Opaque(String),
    Seq(SeqKind, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(super) enum SeqKind {
    Text,
    List,
    /// Fields that each have their own meaning, such as a function's arguments.
    Record,
    /// A JSON object with these keys.
    Object(Vec<String>),
}

// A node never holds NaN, so its order is total.
impl Eq for Node {}

#[expect(
    clippy::derive_ord_xor_partial_ord,
    reason = "it only unwraps the derived order"
)]
impl Ord for Node {
    fn cmp(&self, other: &Node) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

/// Larger integers are opaque, which leaves room for arithmetic on the others.
const MAX_INT: i128 = 1 << 100;

impl Node {
    pub(super) fn text(text: &str) -> Node {
        Node::Seq(SeqKind::Text, text.chars().map(Node::Char).collect())
    }

    /// The number that is written in exactly this way, if there is one.
    pub(super) fn number(text: &str) -> Option<Node> {
        let int = text
            .parse()
            .ok()
            .filter(|it: &i128| it.unsigned_abs() < MAX_INT as u128);
        let float = || {
            text.parse()
                .ok()
                .filter(|it: &f64| it.is_finite() && text.contains('.'))
        };
        let number = int.map(Node::Int).or_else(|| float().map(Node::Float))?;
        let has_padding =
            text.trim_start_matches('-').starts_with('0') && text.len() > 1 && !text.contains("0.");
        (!has_padding && !text.starts_with(['+', '.']) && !text.ends_with('.')).then_some(number)
    }

    pub(super) fn of(value: &Value) -> Node {
        let opaque = || Node::Opaque(value.literal(LiteralSyntax::Json));
        match value {
            Value::Number(text) => Node::number(text).unwrap_or_else(opaque),
            Value::Text(text) => Node::text(text),
            Value::List(items) | Value::Tuple(items) => {
                Node::Seq(SeqKind::List, items.iter().map(Node::of).collect())
            }
            Value::Map(entries) => {
                let (keys, items) = entries
                    .iter()
                    .map(|(key, item)| (key.as_key(), Node::of(item)))
                    .unzip();
                Node::Seq(SeqKind::Object(keys), items)
            }
            Value::Null | Value::Bool(_) => opaque(),
        }
    }

    pub(super) fn to_value(&self) -> Value {
        match self {
            Node::Int(_) | Node::Float(_) => Value::Number(self.plain()),
            Node::Char(_) | Node::Seq(SeqKind::Text, _) => Value::Text(self.plain()),
            Node::Opaque(literal) => Value::parse(literal).unwrap_or(Value::Null),
            Node::Seq(SeqKind::Object(keys), items) => Value::Map(
                keys.iter()
                    .cloned()
                    .map(Value::Text)
                    .zip(items.iter().map(Node::to_value))
                    .collect(),
            ),
            Node::Seq(_, items) => Value::List(items.iter().map(Node::to_value).collect()),
        }
    }

    /// A number or a text as it is written, without quotes.
    pub(super) fn plain(&self) -> String {
        match self {
            Node::Int(number) => number.to_string(),
            Node::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
            Node::Float(number) => number.to_string(),
            Node::Char(character) => character.to_string(),
            Node::Opaque(literal) => literal.clone(),
            Node::Seq(_, items) => items.iter().map(Node::plain).collect(),
        }
    }

    pub(super) fn items(&self) -> &[Node] {
        match self {
            Node::Seq(_, items) => items,
            _ => &[],
        }
    }

    pub(super) fn int(&self) -> Option<i128> {
        match self {
            Node::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// Every node that is not a sequence, from left to right.
    pub(super) fn leaves(&self) -> Box<dyn Iterator<Item = &Node> + '_> {
        match self {
            Node::Seq(_, items) => Box::new(items.iter().flat_map(Node::leaves)),
            leaf => Box::new(std::iter::once(leaf)),
        }
    }

    /// Whether the two are of one type. Objects are so only if they have the same keys.
    pub(super) fn is_like(&self, other: &Node) -> bool {
        match (self, other) {
            (Node::Seq(own, _), Node::Seq(theirs, _)) => own == theirs,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The number of leaves and the largest integer, on which a program's running time mostly depends.
    pub(super) fn size(&self) -> (usize, u128) {
        let largest = self
            .leaves()
            .filter_map(Node::int)
            .map(i128::unsigned_abs)
            .max();
        (self.leaves().count(), largest.unwrap_or(0))
    }
}
