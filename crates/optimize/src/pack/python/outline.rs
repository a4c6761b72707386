//! The ways to spell one Python program: what its variables are called, how it is laid out, which operand comes first.

use serde::Deserialize;

use crate::pack::dice::Dice;

/// Prints an [`Outline`].
pub(crate) const SCRIPT: &str = include_str!("outline.py");
/// Commonest in Python's own words first.
const LETTERS: &str = "rneiaoftlmsudpcghbxyzwvkjq_ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const TABS: usize = 0;

/// A number in a piece is that of a switch or a variable.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Piece {
    Text(String),
    Number(String),
    Variable(usize),
    Either(usize, String, String),
    /// A new line at this depth if all the switches are on, and otherwise the text.
    Line(usize, String, Vec<usize>),
    /// Two operands, and their operator as it is and mirrored.
    Swap(usize, Vec<Piece>, [String; 2], Vec<Piece>),
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    kept: bool,
    scope: usize,
    /// The scopes in which a namesake would hide it.
    seen_in: Vec<usize>,
}

#[derive(Deserialize)]
pub(crate) struct Outline {
    pieces: Vec<Piece>,
    variables: Vec<Variable>,
    /// Names that no variable may take.
    pinned: Vec<String>,
    switches: Vec<bool>,
    /// The switches that make operands change places.
    swaps: Vec<usize>,
    /// The same for all spellings with no swap.
    pub shape: String,
}

#[derive(Clone)]
pub(crate) struct Spelling {
    /// For each variable its letter, or 0 for its own longer name.
    letters: Vec<u8>,
    switches: Vec<bool>,
}

impl Outline {
    /// As it was written, but for needless space and long names.
    pub(crate) fn spelling(&self) -> Spelling {
        let letter = |it: &Variable| match it.name.as_bytes() {
            &[letter] => letter,
            _ => 0,
        };
        let mut letters: Vec<u8> = self.variables.iter().map(letter).collect();
        for at in 0..letters.len() {
            if letters[at] == 0 && !self.variables[at].kept {
                let rivals = (0..letters.len()).filter(|&other| self.clash(at, other));
                let taken: Vec<u8> = rivals.map(|other| letters[other]).collect();
                let is_free = |&it: &u8| !self.is_pinned(it) && !taken.contains(&it);
                letters[at] = LETTERS.bytes().find(is_free).unwrap_or(0);
            }
        }
        let switches = self.switches.clone();
        Spelling { letters, switches }
    }

    /// With spaces, and on as few lines as can be.
    pub(crate) fn compact(&self) -> Spelling {
        let mut spelling = self.spelling();
        spelling.switches.fill(false);
        spelling
    }

    pub(crate) fn unswapped(&self, spelling: &Spelling) -> Spelling {
        let mut spelling = spelling.clone();
        (self.swaps.iter()).for_each(|&it| spelling.switches[it] = false);
        spelling
    }

    fn is_pinned(&self, letter: u8) -> bool {
        self.pinned.iter().any(|it| it.as_bytes() == [letter])
    }

    fn clash(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.variables[a], &self.variables[b]);
        a.seen_in.contains(&b.scope) || b.seen_in.contains(&a.scope)
    }

    /// A random neighbour of a spelling whose text is `text`.
    pub(crate) fn varied(&self, from: &Spelling, text: &[u8], dice: &mut Dice) -> Option<Spelling> {
        let (mut spelling, count) = (from.clone(), from.letters.len());
        let switch = dice.below(count * 5 + from.switches.len());
        if let Some(switch) = spelling.switches.get_mut(switch) {
            *switch ^= true;
            return Some(spelling);
        }
        let chosen = dice.below(count);
        let old = from.letters[chosen];
        let new = match dice.below(16) {
            0 => LETTERS.as_bytes()[dice.below(LETTERS.len())],
            1..4 => LETTERS.as_bytes()[dice.below(26)],
            4..10 => from.letters[dice.below(count)],
            _ => text[dice.below(text.len())],
        };
        let is_letter = |it: u8| it.is_ascii_alphabetic() || it == b'_';
        if old == new || old == 0 || !is_letter(new) || self.is_pinned(old) || self.is_pinned(new) {
            return None;
        }
        // Repeated code stays alike only if the namesakes in it change together.
        let is_moved = |&at: &usize| from.letters[at] == old || from.letters[at] == new;
        let is_free = |&at: &usize| !self.variables[at].kept;
        let span = match dice.below(4) {
            0 => 0..count,
            1 => chosen..count.min(chosen + 2 + dice.below(count)),
            _ => chosen..chosen + 1,
        };
        let mut moving: Vec<usize> = span.filter(is_moved).filter(is_free).collect();
        let mut turn = 0;
        // Whoever has the letter that one takes gets the other in exchange.
        while let Some(&at) = moving.get(turn) {
            spelling.letters[at] = Some(at)
                .filter(is_free)
                .map(|at| from.letters[at] ^ old ^ new)?;
            for other in (0..count).filter(is_moved) {
                if self.clash(at, other) && !moving.contains(&other) {
                    moving.push(other);
                }
            }
            turn += 1;
        }
        (turn > 0).then_some(spelling)
    }

    pub(crate) fn text(&self, spelling: &Spelling) -> Vec<u8> {
        let mut writer = Writer {
            text: Vec::with_capacity(1024),
            blank: if spelling.switches[TABS] { b'\t' } else { b' ' },
            number: None,
        };
        self.write(&self.pieces, spelling, &mut writer);
        writer.text
    }

    fn write(&self, pieces: &[Piece], spelling: &Spelling, writer: &mut Writer) {
        let is_on = |switch: &usize| spelling.switches[*switch];
        for piece in pieces {
            match piece {
                Piece::Text(text) => writer.token(text.as_bytes()),
                Piece::Number(text) => {
                    writer.token(text.as_bytes());
                    writer.number = Some(writer.text.len() - text.len());
                }
                &Piece::Variable(at) => match spelling.letters[at] {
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
                    self.write(sides[first], spelling, writer);
                    writer.token(signs[first].as_bytes());
                    self.write(sides[1 - first], spelling, writer);
                }
            }
        }
    }
}

struct Writer {
    text: Vec<u8>,
    blank: u8,
    /// Where the last token starts, if it is a number.
    number: Option<usize>,
}

impl Writer {
    /// Adds a token, after a blank if it would otherwise run into the last.
    fn token(&mut self, token: &[u8]) {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte > 127;
        let needs_blank = match (self.number.take(), &self.text[..], token) {
            (Some(_), _, [b'.', ..]) => true,
            (Some(start), text, &[next, ..]) if is_word(next) => match &text[start..] {
                [b'0'] => next == b'o',
                [b'0', b'x' | b'X', ..] => true,
                // Only a keyword can follow a number at once, but the `as` of `with` must not.
                _ => token == b"as" || token == b"from" || token == b"async",
            },
            (_, &[.., last], &[next, ..]) => {
                is_word(last) && is_word(next) || last == next && b"'\"".contains(&last)
            }
            _ => false,
        };
        self.text.extend(needs_blank.then_some(self.blank));
        self.text.extend_from_slice(token);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_variable_takes_a_pinned_name_or_that_of_a_rival() {
        let variable = |name: &str, scope: usize| serde_json::json!({"name": name, "kept": name == "a", "scope": scope, "seen_in": [scope]});
        let outline = serde_json::json!({
            "variables": [variable("a", 0), variable("b", 1), variable("c", 1)],
            "pieces": [], "pinned": ["a"], "switches": [false], "swaps": [], "shape": "",
        });
        let outline: Outline = serde_json::from_value(outline).unwrap();
        let (mut spelling, dice) = (outline.spelling(), &mut Dice::new(0));
        for _ in 0..500 {
            spelling = outline.varied(&spelling, b"abc", dice).unwrap_or(spelling);
            let [a, b, c] = [0, 1, 2].map(|at| spelling.letters[at]);
            assert!(a == b'a' && a != b && a != c && b != c);
        }
    }
}
