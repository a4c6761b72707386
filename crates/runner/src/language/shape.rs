//! The type that a value has over all cases, for languages that must be told.

use std::collections::BTreeMap;

use golf_model::parts::ResultAs;
use golf_model::value::{Value, number};

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Shape {
    /// That of the items of empty lists.
    Unknown,
    Boolean,
    Integer,
    Long,
    Big,
    Float,
    Character,
    String,
    List(Box<Shape>),
    /// Only of what a function is [given](Shape::given).
    Pair(Box<[Shape; 2]>),
    Any,
}

impl Shape {
    /// The narrowest that holds them all.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Shape {
        let shapes = values.into_iter().map(|value| match value {
            Value::Bool(_) => Shape::Boolean,
            Value::Number(digits) if digits.parse::<i32>().is_ok() => Shape::Integer,
            Value::Number(digits) if digits.parse::<i64>().is_ok() => Shape::Long,
            Value::Number(digits) if number::is_integer(digits) => Shape::Big,
            Value::Number(_) => Shape::Float,
            Value::Text(text) if text.chars().count() == 1 => Shape::Character,
            Value::Text(_) => Shape::String,
            Value::List(items) | Value::Tuple(items) => Shape::List(Shape::of(items).into()),
            Value::Null | Value::Map(_) => Shape::Any,
        });
        shapes.fold(Shape::Unknown, Shape::widened)
    }

    /// As [`Shape::of`], but tuples of two keep the shape of each.
    pub(crate) fn given(values: &[&Value]) -> Shape {
        let is_pair = |value: &&Value| matches!(value, Value::Tuple(items) if items.len() == 2);
        let items = || {
            values
                .iter()
                .flat_map(|value| value.items().unwrap_or_default())
        };
        match Shape::of(values.iter().copied()) {
            Shape::List(_) if values.iter().all(is_pair) => {
                let part = |at| Shape::given(&items().skip(at).step_by(2).collect::<Vec<_>>());
                Shape::Pair([part(0), part(1)].into())
            }
            Shape::List(_) => Shape::List(Shape::given(&items().collect::<Vec<_>>()).into()),
            shape => shape,
        }
    }

    fn widened(self, other: Shape) -> Shape {
        match (self, other) {
            (Shape::Unknown, shape) | (shape, Shape::Unknown) => shape,
            (Shape::List(a), Shape::List(b)) => Shape::List(a.widened(*b).into()),
            (a, b) if a == b || a.is_number() && b.is_number() || a.is_text() && b.is_text() => {
                if a < b { b } else { a }
            }
            _ => Shape::Any,
        }
    }

    pub fn is_number(&self) -> bool {
        self.is_whole() || *self == Shape::Float
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Shape::Integer | Shape::Long | Shape::Big)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Shape::Character | Shape::String)
    }

    /// How many lists deep it is, and what is inside them.
    pub fn core(&self) -> (usize, &Shape) {
        let Shape::List(item) = self else {
            return (0, self);
        };
        let (depth, core) = item.core();
        (depth + 1, core)
    }

    /// What it becomes when each string or number in it is given as a list.
    pub(crate) fn written(self, how: ResultAs) -> Shape {
        Shape::List(Box::new(match (self, how) {
            (Shape::List(item), _) => item.written(how),
            (_, ResultAs::Chars) => Shape::Character,
            (_, ResultAs::Codes | ResultAs::Digits) => Shape::Integer,
            (_, ResultAs::Rows) => Shape::String,
            (shape, _) => return shape,
        }))
    }

    /// In the words of a language's `types`.
    pub(crate) fn spelled(&self, types: &BTreeMap<String, String>) -> String {
        let names: &[&str] = match self {
            Shape::Boolean => &["boolean"],
            Shape::Unknown | Shape::Integer => &["integer", "long", "big", "float"],
            Shape::Long => &["long", "big", "float"],
            Shape::Big => &["big", "float"],
            Shape::Float => &["float"],
            Shape::Character => &["character", "string"],
            Shape::String => &["string"],
            Shape::List(item) if **item == Shape::Integer => &["integers", "list"],
            Shape::List(_) => &["list"],
            Shape::Pair(parts) => {
                let [first, second] = (**parts).clone();
                return match types.get("pair") {
                    Some(pair) => (pair.replace("{1}", &first.spelled(types)))
                        .replace("{2}", &second.spelled(types)),
                    None => Shape::List(first.widened(second).into()).spelled(types),
                };
            }
            Shape::Any => &["any"],
        };
        let known = names.iter().chain(&["any"]).find_map(|&it| types.get(it));
        match (self, known) {
            (Shape::List(item), Some(list)) => list.replace("{}", &item.spelled(types)),
            (Shape::List(item), None) => format!("list({})", item.spelled(types)),
            (_, known) => known.map_or(names[0], String::as_str).to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_holds_every_case() {
        let types = [("long", "long"), ("string", "String"), ("list", "{}[]")];
        let types = types.map(|(name, spelled)| (name.into(), spelled.into()));
        for (cases, own, spelled) in [
            ("[1, 3000000000]", "long", "long"),
            ("[1, 0.5]", "float", "float"),
            ("[[], [[1]], [[]]]", "list(list(integer))", "long[][]"),
            ("['a', 'b']", "character", "String"),
            ("['a', '']", "string", "String"),
            ("[[1, 'a']]", "list(any)", "any[]"),
        ] {
            let shape = Shape::of(Value::parse(cases).unwrap().items().unwrap());
            assert_eq!(shape.spelled(&BTreeMap::new()), own);
            assert_eq!(shape.spelled(&types.clone().into()), spelled);
        }
    }
}
