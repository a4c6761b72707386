//! Infers the type of a value from all cases, for harnesses that must declare types.

use std::collections::BTreeMap;

use golf_model::convention_parts::ResultFormat;
use golf_model::value::{Value, number};

/// The inferred type of a value. Number types and text types are each ordered from narrow to wide.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum ValueType {
    /// The item type of lists that are always empty.
    Unknown,
    /// True or false.
    Boolean,
    /// An integer that fits in 32 bits.
    Integer,
    /// An integer that fits in 64 bits.
    Long,
    /// A larger integer.
    Big,
    /// A number with a fraction or an exponent.
    Float,
    /// A string of one character.
    Character,
    /// Any other string.
    String,
    /// A list, with the type of its items.
    List(Box<ValueType>),
    /// A tuple of two. It is inferred only for a function's arguments.
    Pair(Box<[ValueType; 2]>),
    /// Mixed types, a map or null.
    Any,
}

impl ValueType {
    /// The narrowest type that holds all the values.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> ValueType {
        let shapes = values.into_iter().map(|value| match value {
            Value::Bool(_) => ValueType::Boolean,
            Value::Number(digits) if digits.parse::<i32>().is_ok() => ValueType::Integer,
            Value::Number(digits) if digits.parse::<i64>().is_ok() => ValueType::Long,
            Value::Number(digits) if number::is_integer(digits) => ValueType::Big,
            Value::Number(_) => ValueType::Float,
            Value::Text(text) if text.chars().count() == 1 => ValueType::Character,
            Value::Text(_) => ValueType::String,
            Value::List(items) | Value::Tuple(items) => {
                ValueType::List(ValueType::of(items).into())
            }
            Value::Null | Value::Map(_) => ValueType::Any,
        });
        shapes.fold(ValueType::Unknown, ValueType::widened)
    }

    /// Like [`ValueType::of`], but the two items of a pair keep separate types.
    pub fn of_argument(values: &[&Value]) -> ValueType {
        let is_pair = |value: &&Value| matches!(value, Value::Tuple(items) if items.len() == 2);
        let items = || {
            values
                .iter()
                .flat_map(|value| value.items().unwrap_or_default())
        };
        match ValueType::of(values.iter().copied()) {
            ValueType::List(_) if values.iter().all(is_pair) => {
                let part =
                    |at| ValueType::of_argument(&items().skip(at).step_by(2).collect::<Vec<_>>());
                ValueType::Pair([part(0), part(1)].into())
            }
            ValueType::List(_) => {
                ValueType::List(ValueType::of_argument(&items().collect::<Vec<_>>()).into())
            }
            shape => shape,
        }
    }

    fn widened(self, other: ValueType) -> ValueType {
        match (self, other) {
            (ValueType::Unknown, shape) | (shape, ValueType::Unknown) => shape,
            (ValueType::List(a), ValueType::List(b)) => ValueType::List(a.widened(*b).into()),
            (a, b) if a == b || a.is_number() && b.is_number() || a.is_text() && b.is_text() => {
                if a < b { b } else { a }
            }
            _ => ValueType::Any,
        }
    }

    /// Whether this is an integer or a float.
    pub fn is_number(&self) -> bool {
        self.is_integer() || *self == ValueType::Float
    }

    /// Whether this is an integer of any size.
    pub fn is_integer(&self) -> bool {
        matches!(self, ValueType::Integer | ValueType::Long | ValueType::Big)
    }

    /// Whether this is a character or a string.
    pub fn is_text(&self) -> bool {
        matches!(self, ValueType::Character | ValueType::String)
    }

    /// The depth of nested lists, and the type of the innermost items.
    pub fn innermost(&self) -> (usize, &ValueType) {
        let ValueType::List(item) = self else {
            return (0, self);
        };
        let (depth, core) = item.innermost();
        (depth + 1, core)
    }

    /// The type of a result whose strings or numbers are each given as a list, in the format `how`.
    pub(crate) fn in_format(self, how: ResultFormat) -> ValueType {
        ValueType::List(Box::new(match (self, how) {
            (ValueType::List(item), _) => item.in_format(how),
            (_, ResultFormat::Chars) => ValueType::Character,
            (_, ResultFormat::Codes | ResultFormat::Digits) => ValueType::Integer,
            (_, ResultFormat::Rows) => ValueType::String,
            (shape, _) => return shape,
        }))
    }

    /// The name of this type in a language, given the `types` of its definition.
    pub fn type_name(&self, types: &BTreeMap<String, String>) -> String {
        let names: &[&str] = match self {
            ValueType::Boolean => &["boolean"],
            ValueType::Unknown | ValueType::Integer => &["integer", "long", "big", "float"],
            ValueType::Long => &["long", "big", "float"],
            ValueType::Big => &["big", "float"],
            ValueType::Float => &["float"],
            ValueType::Character => &["character", "string"],
            ValueType::String => &["string"],
            ValueType::List(item) if **item == ValueType::Integer => &["integers", "list"],
            ValueType::List(_) => &["list"],
            ValueType::Pair(parts) => {
                let [first, second] = (**parts).clone();
                return match types.get("pair") {
                    Some(pair) => (pair.replace("{1}", &first.type_name(types)))
                        .replace("{2}", &second.type_name(types)),
                    None => ValueType::List(first.widened(second).into()).type_name(types),
                };
            }
            ValueType::Any => &["any"],
        };
        let known = names.iter().chain(&["any"]).find_map(|&it| types.get(it));
        match (self, known) {
            (ValueType::List(item), Some(list)) => list.replace("{}", &item.type_name(types)),
            (ValueType::List(item), None) => format!("list({})", item.type_name(types)),
            (_, known) => known.map_or(names[0], String::as_str).to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inferred_type_holds_every_case() {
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
            let shape = ValueType::of(Value::parse(cases).unwrap().items().unwrap());
            assert_eq!(shape.type_name(&BTreeMap::new()), own);
            assert_eq!(shape.type_name(&types.clone().into()), spelled);
        }
    }
}
