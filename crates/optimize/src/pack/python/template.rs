//! The equivalent variants of one Python program, which differ in variable names, layout and operand order.

use serde::Deserialize;

use crate::shrink::dialect::python_needs_space;
use golf_model::random::SeededRng;

/// The Python script that prints a [`Template`] as JSON.
pub(crate) const SCRIPT: &str = include_str!("template.py");
/// The possible variable names, ordered by how often each letter occurs in Python's keywords and builtins.
const LETTERS: &str = "rneiaoftlmsudpcghbxyzwvkjq_ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The index of the switch that chooses tabs over spaces.
const TABS: usize = 0;

/// A part of the program's text. The first number in a piece is the index of a variable or a switch.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Piece {
    Text(String),

    Variable(usize),
    /// The first text if the switch is off, and otherwise the second.
    Either(usize, String, String),
    /// A new line at this indentation depth if all the switches are on, and otherwise the text.
    Line(usize, String, Vec<usize>),
    /// Two operands that change places if the switch is on, with their operator in its original and mirrored forms.
    Swap(usize, Vec<Piece>, [String; 2], Vec<Piece>),
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    kept: bool,
    scope: usize,
    /// The scopes in which another variable of the same name would shadow it.
    seen_in: Vec<usize>,
}

/// A program with its free choices left open. A [`Variant`] makes those choices.
#[derive(Deserialize)]
pub(crate) struct Template {
    pieces: Vec<Piece>,
    variables: Vec<Variable>,
    /// Names that no variable may take.
    pinned: Vec<String>,
    switches: Vec<bool>,
    /// The switches that make operands change places.
    swaps: Vec<usize>,
    /// A dump of the syntax tree with numbered variables. It is the same for all variants that swap no operands.
    pub tree_dump: String,
}

/// A name for each variable of a [`Template`], and a value for each of its switches.
#[derive(Clone)]
pub(crate) struct Variant {
    /// The letter of each variable, or 0 if it keeps its own longer name.
    letters: Vec<u8>,
    switches: Vec<bool>,
}

impl Template {
    /// The variant that is closest to the original, but without needless spaces and long names.
    pub(crate) fn initial(&self) -> Variant {
        let letter = |it: &Variable| match it.name.as_bytes() {
            &[letter] => letter,
            _ => 0,
        };
        let mut letters: Vec<u8> = self.variables.iter().map(letter).collect();
        for at in 0..letters.len() {
            if letters[at] == 0 && !self.variables[at].kept {
                let conflicting = (0..letters.len()).filter(|&other| self.conflicts(at, other));
                let taken: Vec<u8> = conflicting.map(|other| letters[other]).collect();
                let is_free = |&it: &u8| !self.is_pinned(it) && !taken.contains(&it);
                letters[at] = LETTERS.bytes().find(is_free).unwrap_or(0);
            }
        }
        let switches = self.switches.clone();
        Variant { letters, switches }
    }

    /// The variant that uses spaces and as few lines as possible.
    pub(crate) fn compact(&self) -> Variant {
        let mut variant = self.initial();
        variant.switches.fill(false);
        variant
    }

    pub(crate) fn unswapped(&self, variant: &Variant) -> Variant {
        let mut variant = variant.clone();
        (self.swaps.iter()).for_each(|&it| variant.switches[it] = false);
        variant
    }

    fn is_pinned(&self, letter: u8) -> bool {
        self.pinned.iter().any(|it| it.as_bytes() == [letter])
    }

    fn conflicts(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.variables[a], &self.variables[b]);
        a.seen_in.contains(&b.scope) || b.seen_in.contains(&a.scope)
    }

    /// A random neighbour of the variant `from`, whose text is `text`.
    pub(crate) fn neighbour(
        &self,
        from: &Variant,
        text: &[u8],
        rng: &mut SeededRng,
    ) -> Option<Variant> {
        let (mut variant, count) = (from.clone(), from.letters.len());
        let switch = rng.below(count * 5 + from.switches.len());
        if let Some(switch) = variant.switches.get_mut(switch) {
            *switch ^= true;
            return Some(variant);
        }
        let chosen = rng.below(count);
        let old = from.letters[chosen];
        let new = match rng.below(16) {
            0 => rng.pick(LETTERS.as_bytes()),
            1..4 => rng.pick(&LETTERS.as_bytes()[..26]),
            4..10 => rng.pick(&from.letters),
            _ => rng.pick(text),
        };
        let is_letter = |it: u8| it.is_ascii_alphabetic() || it == b'_';
        if old == new || old == 0 || !is_letter(new) || self.is_pinned(old) || self.is_pinned(new) {
            return None;
        }
        // Repeated code stays identical only if the variables in it that share a name are renamed together.
        let is_moved = |&at: &usize| from.letters[at] == old || from.letters[at] == new;
        let is_free = |&at: &usize| !self.variables[at].kept;
        let span = match rng.below(4) {
            0 => 0..count,
            1 => chosen..count.min(chosen + 2 + rng.below(count)),
            _ => chosen..chosen + 1,
        };
        let mut moving: Vec<usize> = span.filter(is_moved).filter(is_free).collect();
        let mut index = 0;
        // A conflicting variable that already has the new letter gets the old one in exchange.
        while let Some(&at) = moving.get(index) {
            variant.letters[at] = Some(at)
                .filter(is_free)
                .map(|at| from.letters[at] ^ old ^ new)?;
            for other in (0..count).filter(is_moved) {
                if self.conflicts(at, other) && !moving.contains(&other) {
                    moving.push(other);
                }
            }
            index += 1;
        }
        (index > 0).then_some(variant)
    }

    pub(crate) fn text(&self, variant: &Variant) -> Vec<u8> {
        let mut writer = Writer {
            text: Vec::with_capacity(1024),
            blank: if variant.switches[TABS] { b'\t' } else { b' ' },
            last_token: 0,
        };
        self.write(&self.pieces, variant, &mut writer);
        writer.text
    }

    fn write(&self, pieces: &[Piece], variant: &Variant, writer: &mut Writer) {
        let is_on = |switch: &usize| variant.switches[*switch];
        for piece in pieces {
            match piece {
                Piece::Text(text) => writer.token(text.as_bytes()),

                &Piece::Variable(at) => match variant.letters[at] {
                    0 => writer.token(self.variables[at].name.as_bytes()),
                    letter => writer.token(&[letter]),
                },
                Piece::Either(switch, off, on) => {
                    writer.token(if is_on(switch) { on } else { off }.as_bytes());
                }
                Piece::Line(depth, _, switches) if switches.iter().all(is_on) => {
                    writer.token(b"\n");
                    (writer.text).extend(std::iter::repeat_n(writer.blank, *depth));
                }
                Piece::Line(_, joined, _) => writer.token(joined.as_bytes()),
                Piece::Swap(switch, left, signs, right) => {
                    let (sides, first) = ([left, right], usize::from(is_on(switch)));
                    self.write(sides[first], variant, writer);
                    writer.token(signs[first].as_bytes());
                    self.write(sides[1 - first], variant, writer);
                }
            }
        }
    }
}

struct Writer {
    text: Vec<u8>,
    blank: u8,
    /// Where the last token starts in `text`.
    last_token: usize,
}

impl Writer {
    /// Adds a token, after a space or tab if it would otherwise merge with the previous one.
    fn token(&mut self, token: &[u8]) {
        if python_needs_space(&self.text[self.last_token..], token) {
            self.text.push(self.blank);
        }
        self.last_token = self.text.len();
        self.text.extend_from_slice(token);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_variable_takes_a_pinned_or_conflicting_name() {
        let variable = |name: &str, scope: usize| serde_json::json!({"name": name, "kept": name == "a", "scope": scope, "seen_in": [scope]});
        let template = serde_json::json!({
            "variables": [variable("a", 0), variable("b", 1), variable("c", 1)],
            "pieces": [], "pinned": ["a"], "switches": [false], "swaps": [], "tree_dump": "",
        });
        let template: Template = serde_json::from_value(template).unwrap();
        let (mut variant, rng) = (template.initial(), &mut SeededRng::new("test", 0, 0));
        for _ in 0..500 {
            variant = template.neighbour(&variant, b"abc", rng).unwrap_or(variant);
            let [a, b, c] = [0, 1, 2].map(|at| variant.letters[at]);
            assert!(a == b'a' && a != b && a != c && b != c);
        }
    }
}
