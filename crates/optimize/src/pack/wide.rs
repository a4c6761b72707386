//! Encodings that store two or three bytes in each character. Encoding fails with a reason, and decoding returns `None`
//! for data that the encoder would not write.

use anyhow::{Result, bail};
use serde::Deserialize;

/// Two bytes make one unit of UTF-16.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Pairs {
    low_first: bool,
    /// Whether the wrapper also restores bytes that are not ASCII.
    any_text: bool,
}

/// Each modulus gives one byte of a character `x`: `(x % modulus + shift) % wrap + offset`, with remainders that take
/// the sign of the modulus.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remainders {
    moduli: [i32; 3],
    #[serde(default)]
    shift: i32,
    wrap: Option<i32>,
    offset: i32,
}

/// The character `code`, if it can be written between any quotes without an escape.
fn quotable(code: u32) -> Option<char> {
    char::from_u32(code).filter(|_| code > 0xff)
}

fn padded(text: &[u8], unit: usize, blank: u8) -> Vec<u8> {
    let mut text = text.to_vec();
    text.resize(text.len().next_multiple_of(unit), blank);
    text
}

/// Removes the white space that may have been added to fill the last character.
fn unpadded(mut text: Vec<u8>, unit: usize) -> Vec<u8> {
    let shortest = text.len().saturating_sub(unit - 1);
    text.truncate(text.trim_ascii_end().len().max(shortest));
    text
}

/// Fails, naming the byte and its line, if `text` has a byte that the encoding cannot hold.
fn check_bytes(text: &[u8], is_encodable: impl Fn(u8) -> bool) -> Result<()> {
    let Some(at) = text.iter().position(|&byte| !is_encodable(byte)) else {
        return Ok(());
    };
    let what = match text[at] {
        0 => "NUL",
        b'\t' => "tab",
        b'\n' => "line end",
        b'\r' => "carriage return",
        128.. => "character outside ASCII",
        _ => "control character",
    };
    let line = golf_model::text::line_of(text, at);
    bail!("it cannot hold the {what} on line {line}")
}

impl Pairs {
    pub(crate) fn encode(&self, text: &[u8]) -> Result<String> {
        check_bytes(text, |byte| self.any_text || byte.is_ascii())?;
        let unit = |pair: &[u8]| match self.low_first {
            true => u32::from(pair[1]) << 8 | u32::from(pair[0]),
            false => u32::from(pair[0]) << 8 | u32::from(pair[1]),
        };
        // A leading line end shifts every pair by one byte, which may avoid a surrogate.
        let paths = [text.to_vec(), [b"\n", text].concat()].map(|it| padded(&it, 2, b'\n'));
        let encode = |text: &Vec<u8>| text.chunks(2).map(unit).map(quotable).collect();
        match paths.iter().find_map(encode) {
            Some(data) => Ok(data),
            None if text.contains(&0) => check_bytes(text, |byte| byte > 0).map(|()| String::new()),
            None => bail!("two of its bytes would make a surrogate, which is no character"),
        }
    }

    pub(crate) fn decode(&self, data: &str) -> Option<Vec<u8>> {
        let order = [u16::to_be_bytes, u16::to_le_bytes][usize::from(self.low_first)];
        let units = data
            .chars()
            .map(|it| u16::try_from(quotable(it.into())?).ok());
        let pairs: Option<Vec<_>> = units.map(|unit| unit.map(order)).collect();
        Some(unpadded(pairs?.concat(), 2))
    }
}

/// Stores two bytes in the low bytes of the two halves of a surrogate pair.
pub(crate) fn encode_surrogates(text: &[u8]) -> Result<String> {
    check_bytes(text, |byte| byte.is_ascii())?;
    let bytes = padded(text, 2, b'\n').into_iter();
    let units = bytes.zip([0xd800, 0xdc00].into_iter().cycle());
    let units: Vec<u16> = units.map(|(low, high)| high | u16::from(low)).collect();
    Ok(String::from_utf16(&units)?)
}

pub(crate) fn decode_surrogates(data: &str) -> Option<Vec<u8>> {
    let byte = |unit: u16| (0xd800..0xe000).contains(&unit).then_some(unit as u8);
    let text: Option<Vec<u8>> = data.encode_utf16().map(byte).collect();
    Some(unpadded(text.filter(|it| it.is_ascii())?, 2))
}

impl Remainders {
    fn byte(&self, code: u32, modulus: i32) -> u8 {
        let floored = (code as i32 % modulus + modulus) % modulus + self.shift;
        (self.wrap.map_or(floored, |wrap| floored.rem_euclid(wrap)) + self.offset) as u8
    }

    /// The first code in `start`, `start + step` and so on that decodes to `byte`.
    fn solve(&self, byte: u8, modulus: i32, start: u32, step: u32) -> Option<u32> {
        let mut codes = (0..modulus.unsigned_abs()).map(|index| start + index * step);
        codes.find(|&code| self.byte(code, modulus) == byte)
    }

    pub(crate) fn encode(&self, text: &[u8]) -> Result<String> {
        let is_solved = |byte| (self.moduli.iter()).all(|&it| self.solve(byte, it, 0, 1).is_some());
        check_bytes(text, |byte| byte.is_ascii() && is_solved(byte))?;
        let character = |three: &[u8]| {
            let (mut code, mut step) = (0, 1);
            for (&byte, modulus) in three.iter().zip(self.moduli) {
                code = self.solve(byte, modulus, code, step)?;
                step *= modulus.unsigned_abs();
            }
            // The wrapper's regex `.` does not match these two line separators.
            let first = quotable(code).filter(|it| !matches!(it, '\u{2028}' | '\u{2029}'));
            first.or(quotable(code + step))
        };
        let blank = if is_solved(b'\n') { b'\n' } else { b' ' };
        match padded(text, 3, blank).chunks(3).map(character).collect() {
            Some(data) => Ok(data),
            None => bail!("no character has the remainders for three of its bytes"),
        }
    }

    pub(crate) fn decode(&self, data: &str) -> Option<Vec<u8>> {
        let three =
            |it: char| quotable(it.into()).map(|_| self.moduli.map(|by| self.byte(it.into(), by)));
        let threes: Option<Vec<_>> = data.chars().map(three).collect();
        Some(unpadded(threes?.concat(), 3))
    }
}
