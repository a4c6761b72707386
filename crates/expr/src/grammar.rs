//! Loads each language's operators from `languages.toml`: which operands they take, and how they are written.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::arithmetic::{Arithmetic, Function, MIN_VALUE, Side};

/// The rank (precedence) of a name, a literal or brackets. A higher rank binds more tightly.
const ATOM: u8 = 15;
pub(crate) const CLASSES: u8 = 48;

/// The type of an expression's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValueType {
    /// An integer.
    #[default]
    Number,
    /// A quotient of which only the integer part is known. Only an operator that truncates can take it.
    Fraction,
    /// A boolean, in a language where booleans are not numbers.
    Truth,
}

/// An expression's type and rank, which decide where it may stand. Within a type, higher ranks come first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Class(pub u8);

impl Class {
    pub(crate) const ATOM: Class = Class::new(ValueType::Number, ATOM);

    const fn new(kind: ValueType, rank: u8) -> Class {
        Class(kind as u8 * 16 + ATOM - rank)
    }

    /// Whether this may stand wherever `other` may.
    pub(crate) fn can_replace(self, other: Class) -> bool {
        let kinds = (self.0 / 16, other.0 / 16);
        let suits =
            kinds.0 == kinds.1 || kinds == (ValueType::Number as u8, ValueType::Fraction as u8);
        suits && self.0 % 16 <= other.0 % 16
    }
}

/// A set of classes, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Classes(pub u64);

impl Classes {
    pub(crate) fn of(kind: ValueType) -> Classes {
        Classes::from_rank(kind, 0)
    }

    fn from_rank(kind: ValueType, rank: u8) -> Classes {
        Classes(((2 << (ATOM - rank)) - 1) << (kind as u8 * 16))
    }

    pub(crate) fn contains(self, class: Class) -> bool {
        self.0 >> class.0 & 1 == 1
    }

    pub(crate) fn union(self, other: Classes) -> Classes {
        Classes(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Classes) -> Classes {
        Classes(self.0 & !other.0)
    }
}

/// Describes an expression's first and last tokens, which decide where a space is needed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edges {
    pub first: u8,
    /// Whether it ends in a name, or in a `0`, which would be read as `0o` before `or`.
    pub ends_in_word: bool,
}

impl Edges {
    pub(crate) fn of_atom(text: &str) -> Edges {
        let first = text.bytes().next().unwrap_or_default();
        Edges {
            first,
            ends_in_word: text == "0"
                || !text.ends_with(|c: char| c.is_ascii_digit())
                || is_word_start(first),
        }
    }
}

fn is_word_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// An expression's source text.
pub(crate) struct Rendered {
    pub text: String,
    pub edges: Edges,
}

impl Rendered {
    pub(crate) fn atom(text: String) -> Rendered {
        Rendered {
            edges: Edges::of_atom(&text),
            text,
        }
    }
}

pub(crate) struct Operator {
    /// `()` for brackets.
    pub(crate) text: String,
    pub(crate) arithmetic: Arithmetic,
    /// A prefix operator, or a pair of brackets, computes as if this were its left operand.
    pub(crate) prefix: Option<i32>,
    pub(crate) class: Class,
    pub(crate) left: Classes,
    pub(crate) right: Classes,
    /// The left operands to try with a longer right one. The others are found with the operands swapped.
    pub(crate) shorter_left: Classes,
    pub(crate) is_word: bool,
    pub(crate) is_brackets: bool,
    /// The character that cannot follow it without a space.
    fuses_with: Option<u8>,
}

impl Operator {
    pub(crate) fn operand(&self, side: Side) -> Classes {
        if side == Side::Left {
            self.left
        } else {
            self.right
        }
    }

    /// The operands worth trying beside a hole on this side.
    pub(crate) fn known_beside(&self, hole: Side) -> Classes {
        if hole == Side::Left {
            self.right
        } else {
            self.shorter_left
        }
    }

    /// Whether it needs a space before it, and after it.
    pub(crate) fn spaces(&self, left: Edges, right: Edges) -> [bool; 2] {
        let meets_word = right.first.is_ascii_digit() || is_word_start(right.first);
        [
            self.is_word && left.ends_in_word,
            self.is_word && meets_word || self.fuses_with == Some(right.first),
        ]
    }

    pub(crate) fn edges(&self, left: Edges, right: Edges) -> Edges {
        Edges {
            first: if self.prefix.is_some() {
                self.text.as_bytes()[0]
            } else {
                left.first
            },
            ends_in_word: right.ends_in_word && !self.is_brackets,
        }
    }

    /// Writes the operator with its operands. A prefix operator has no `left`.
    pub(crate) fn write(&self, left: Option<Rendered>, right: Rendered) -> Rendered {
        let (left, edges) = left.map(|left| (left.text, left.edges)).unwrap_or_default();
        let [before, after] = self
            .spaces(edges, right.edges)
            .map(|space| if space { " " } else { "" });
        let text = match self.is_brackets {
            true => format!("({})", right.text),
            false => [&left, before, &self.text, after, &right.text].concat(),
        };
        Rendered {
            text,
            edges: self.edges(edges, right.edges),
        }
    }

    fn brackets(kind: ValueType) -> Operator {
        Operator {
            text: "()".into(),
            arithmetic: Arithmetic::unbounded(Function::Add),
            prefix: Some(0),
            class: Class::new(kind, ATOM),
            left: Classes::default(),
            right: Classes::of(kind).without(Classes::from_rank(kind, ATOM)),
            shorter_left: Classes::default(),
            is_word: false,
            is_brackets: true,
            fuses_with: None,
        }
    }
}

/// A way to index a lookup table. Its text has the placeholders `{table}` and `{index}`.
#[derive(Clone, Deserialize)]
pub(crate) struct Lookup {
    pub(crate) holds: Encoding,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Encoding {
    Bits,
    Digits,
    Bytes,
    List,
}

/// The operators and integer arithmetic of one language.
pub struct Grammar {
    /// The language's name, such as `python`.
    pub name: &'static str,
    /// The prefix of a variable's name, such as `$`.
    pub(crate) sigil: String,
    /// The type that a comparison returns and a condition needs.
    pub truth: ValueType,
    /// The most bits in a literal that is shifted.
    pub(crate) integer_bits: u32,
    pub(crate) lookups: Vec<Lookup>,
    pub(crate) operators: Vec<Operator>,
}

impl Grammar {
    /// Returns the grammar of every supported language, sorted by name.
    pub fn all() -> &'static [Grammar] {
        static ALL: LazyLock<Vec<Grammar>> = LazyLock::new(|| {
            let specs: BTreeMap<String, GrammarSpec> =
                toml::from_str(include_str!("languages.toml"))
                    .expect("the built-in grammars are tested");
            specs
                .into_iter()
                .map(|(name, spec)| spec.build(name.leak()))
                .collect()
        });
        &ALL
    }

    /// Returns the grammar of the language with this name, if it is supported.
    pub fn named(name: &str) -> Option<&'static Grammar> {
        Grammar::all().iter().find(|grammar| grammar.name == name)
    }

    /// Returns the first infix operator with this text.
    pub(crate) fn infix(&self, text: &str) -> Option<&Operator> {
        self.operators
            .iter()
            .find(|operator| operator.prefix.is_none() && operator.text == text)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GrammarSpec {
    #[serde(default)]
    sigil: String,
    #[serde(default)]
    truth: ValueType,
    /// Pairs of characters that would be read as one token.
    #[serde(default)]
    fuses: Vec<String>,
    integer_bits: u32,
    lookups: Vec<Lookup>,
    operators: Vec<OperatorSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OperatorSpec {
    text: String,
    does: Function,
    prefix: Option<i32>,
    rank: u8,
    /// The minimum rank of each operand, if the operator is not simply left-associative.
    left: Option<u8>,
    right: Option<u8>,
    /// Whether it also takes fractions, and truncates them.
    #[serde(default)]
    truncates: bool,
    left_kind: Option<ValueType>,
    gives: Option<ValueType>,
    /// Bounds on its operands.
    left_from: Option<i32>,
    right_from: Option<i32>,
    right_to: Option<i32>,
}

impl GrammarSpec {
    fn build(self, name: &'static str) -> Grammar {
        let mut operators: Vec<Operator> = self
            .operators
            .iter()
            .map(|spec| self.operator(spec))
            .collect();
        for kind in [ValueType::Number, ValueType::Fraction, ValueType::Truth] {
            if operators
                .iter()
                .any(|operator| Classes::of(kind).contains(operator.class))
            {
                operators.push(Operator::brackets(kind));
            }
        }
        Grammar {
            name,
            sigil: self.sigil,
            truth: self.truth,
            integer_bits: self.integer_bits,
            lookups: self.lookups,
            operators,
        }
    }

    fn operator(&self, spec: &OperatorSpec) -> Operator {
        use Function::*;
        let takes = if matches!(spec.does, Or | And) {
            self.truth
        } else {
            ValueType::Number
        };
        let gives = if spec.does.gives_truth() {
            self.truth
        } else {
            ValueType::Number
        };
        let operands = |kind, rank| match spec.truncates {
            true => {
                Classes::from_rank(kind, rank).union(Classes::from_rank(ValueType::Fraction, rank))
            }
            false => Classes::from_rank(kind, rank),
        };
        let left = operands(
            spec.left_kind.unwrap_or(takes),
            spec.left.unwrap_or(spec.rank),
        );
        let right = operands(
            takes,
            spec.right
                .unwrap_or(spec.rank + u8::from(spec.prefix.is_none())),
        );
        let is_alone = self
            .operators
            .iter()
            .filter(|other| other.rank == spec.rank)
            .count()
            == 1;
        let fuse = self
            .fuses
            .iter()
            .find(|pair| spec.text.ends_with(&pair[..1]));
        Operator {
            text: spec.text.clone(),
            arithmetic: Arithmetic {
                function: spec.does,
                left: [spec.left_from.unwrap_or(MIN_VALUE), i32::MAX],
                right: [
                    spec.right_from.unwrap_or(MIN_VALUE),
                    spec.right_to.unwrap_or(i32::MAX),
                ],
            },
            prefix: spec.prefix,
            class: Class::new(spec.gives.unwrap_or(gives), spec.rank),
            shorter_left: match spec.does {
                Add => Classes::default(),
                BitAnd | BitOr | BitXor | Or | And if is_alone => Classes::default(),
                BitAnd | BitOr | BitXor | Multiply | Equal | Unequal => left.without(right),
                _ => left,
            },
            left,
            right,
            is_word: spec.text.bytes().all(is_word_start),
            is_brackets: false,
            fuses_with: fuse.map(|pair| pair.as_bytes()[1]),
        }
    }
}
