//! Parses literals into values.
//!
//! The strict syntax is JSON, Python's `repr` and Rust's `{:?}`. The lenient syntax adds the ways in which other
//! languages print lists and numbers, such as `(1 (2 3))`, `⟨ 1 | 2 ⟩` and `{1L, ¯2}`.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use regex::Regex;

use super::Value;
use crate::text::line_of;

const MAX_NESTING: usize = 100;

impl Value {
    /// The brackets that open a list in the lenient syntax.
    pub const OPENING_BRACKETS: [char; 4] = ['[', '(', '{', '⟨'];
    const CLOSING_BRACKETS: [char; 4] = [']', ')', '}', '⟩'];

    /// Parses one value written as JSON, Python's `repr` or Rust's `{:?}`. An error names the line.
    pub fn parse(text: &str) -> Result<Value> {
        Parser::parse(text, Syntax::Strict)
    }

    /// Parses one value as any language might print it. A list may have any brackets, its items may be separated by
    /// commas, semicolons, bars or spaces, and a bare word in a list is a string.
    pub fn parse_lenient(text: &str) -> Result<Value> {
        // Only the strict syntax has maps and tuples, so it is tried first.
        Value::parse(text).or_else(|_| Parser::parse(text, Syntax::Lenient))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Strict,
    Lenient,
}

impl Syntax {
    /// Whether the character is skipped between tokens.
    fn ignores(self, character: char) -> bool {
        match self {
            Syntax::Strict => " \t\n\r".contains(character),
            Syntax::Lenient => character.is_whitespace() || ",;|".contains(character),
        }
    }
}

type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a str,
    syntax: Syntax,
}

impl Parser<'_> {
    fn parse(text: &str, syntax: Syntax) -> Result<Value> {
        let mut parser = Parser { rest: text, syntax };
        let cause = match parser.value(0) {
            Ok(value) if parser.rest.trim().chars().all(|c| syntax.ignores(c)) => return Ok(value),
            Ok(_) => "text follows the value",
            Err(cause) => cause,
        };
        let line = line_of(text.as_bytes(), text.len() - parser.rest.len());
        Err(anyhow!("line {line}: {cause}"))
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start_matches(|c| self.syntax.ignores(c));
        self.rest.chars().next()
    }

    /// Consumes `token` if it comes next.
    fn eat(&mut self, token: char) -> bool {
        self.peek() == Some(token) && self.take(token.len_utf8()).is_ok()
    }

    fn take(&mut self, length: usize) -> Parsed<&str> {
        let (taken, rest) = self
            .rest
            .split_at_checked(length)
            .ok_or("an escape is cut short")?;
        self.rest = rest;
        Ok(taken)
    }

    fn value(&mut self, depth: usize) -> Parsed<Value> {
        if depth > MAX_NESTING {
            return Err("values are nested deeper than the limit of 100");
        }
        if let Some(quote) = ['"', '\''].into_iter().find(|&quote| self.eat(quote)) {
            self.string(quote)
        } else if self.syntax == Syntax::Lenient {
            self.lenient_list_or_word(depth)
        } else if self.eat('[') {
            self.sequence(']', |parser| parser.value(depth + 1))
                .map(Value::List)
        } else if self.eat('(') {
            self.sequence(')', |parser| parser.value(depth + 1))
                .map(Value::Tuple)
        } else if let Some(rest) = self.rest.strip_prefix("Some(") {
            self.rest = rest;
            let value = self.value(depth + 1)?;
            self.eat(')')
                .then_some(value)
                .ok_or("expected a closing bracket")
        } else if self.eat('{') {
            self.map_or_set(depth + 1)
        } else {
            self.word()
        }
    }

    fn sequence<T>(
        &mut self,
        close: char,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') && self.peek() != Some(close) {
                return Err("expected a comma or a closing bracket");
            }
        }
        Ok(items)
    }

    fn map_or_set(&mut self, depth: usize) -> Parsed<Value> {
        let entries = self.sequence('}', |parser| {
            let key = parser.value(depth)?;
            Ok((
                key,
                parser.eat(':').then(|| parser.value(depth)).transpose()?,
            ))
        })?;
        if !entries.is_empty() && entries.iter().all(|(_, value)| value.is_none()) {
            return Ok(Value::List(
                entries.into_iter().map(|(member, _)| member).collect(),
            ));
        }
        let pairs = entries
            .into_iter()
            .map(|(key, value)| Ok((key, value.ok_or("a key has no value")?)));
        pairs.collect::<Parsed<_>>().map(Value::Map)
    }

    fn word(&mut self) -> Parsed<Value> {
        let in_word = |c: &char| c.is_ascii_alphanumeric() || "+-.".contains(*c);
        match self.take(self.rest.chars().take_while(in_word).count())? {
            "null" | "None" => Ok(Value::Null),
            "true" | "True" => Ok(Value::Bool(true)),
            "false" | "False" => Ok(Value::Bool(false)),
            word if word.parse::<f64>().is_ok() => Ok(Value::Number(word.to_owned())),
            _ => Err("expected a value"),
        }
    }

    fn lenient_list_or_word(&mut self, depth: usize) -> Parsed<Value> {
        if Value::OPENING_BRACKETS.iter().any(|&open| self.eat(open)) {
            let mut items = Vec::new();
            while !Value::CLOSING_BRACKETS.iter().any(|&close| self.eat(close)) {
                items.push(self.value(depth + 1)?);
            }
            return Ok(Value::List(items));
        }
        let is_bracket =
            |c| Value::OPENING_BRACKETS.contains(&c) || Value::CLOSING_BRACKETS.contains(&c);
        let end = self.rest.find(|c| self.syntax.ignores(c) || is_bracket(c));
        let word = self.take(end.unwrap_or(self.rest.len()))?;
        match lenient_scalar(word) {
            Some(value) => Ok(value),
            None if depth > 0 && !word.is_empty() => Ok(Value::Text(word.into())),
            None => Err("expected a value"),
        }
    }

    /// Parses the rest of a string whose opening quote has been consumed.
    fn string(&mut self, quote: char) -> Parsed<Value> {
        // The string is collected as UTF-16, because JSON escapes a character past U+FFFF as a surrogate pair.
        let mut units: Vec<u16> = Vec::new();
        loop {
            let plain = self
                .rest
                .find([quote, '\\'])
                .ok_or("a string is not closed")?;
            units.extend(self.take(plain)?.encode_utf16());
            if self.take(1)? != "\\" {
                return Ok(Value::Text(String::from_utf16_lossy(&units)));
            }
            let code = self.escape()?;
            match (u16::try_from(code), char::from_u32(code)) {
                (Ok(unit), _) => units.push(unit),
                (_, Some(character)) => units.extend(character.encode_utf16(&mut [0; 2]).iter()),
                _ => return Err("an escape is not a character"),
            }
        }
    }

    fn escape(&mut self) -> Parsed<u32> {
        let hex = |digits: &str| {
            u32::from_str_radix(digits, 16).map_err(|_| "an escape is not hexadecimal")
        };
        let letter = self.take(1)?.as_bytes()[0];
        match letter {
            b'n' => Ok(10),
            b'r' => Ok(13),
            b't' => Ok(9),
            b'b' => Ok(8),
            b'f' => Ok(12),
            b'0' => Ok(0),
            b'x' => hex(self.take(2)?),
            b'U' => hex(self.take(8)?),
            b'u' if self.rest.starts_with('{') => {
                let length = self.rest.find('}').ok_or("an escape is cut short")?;
                hex(self.take(length + 1)?.trim_matches(['{', '}']))
            }
            b'u' => hex(self.take(4)?),
            other => Ok(other.into()),
        }
    }
}

/// Parses a number, a boolean or null in the spellings of many languages, such as `¯1`, `2L`, `TRUE` and `nil`.
fn lenient_scalar(word: &str) -> Option<Value> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([-¯_]?)((?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?[nL]?$")
            .unwrap()
    });
    if let Some(parts) = NUMBER.captures(word) {
        let sign = if parts[1].is_empty() { "" } else { "-" };
        let exponent = parts.get(3).map_or("", |it| it.as_str());
        return Some(Value::Number(format!("{sign}{}{exponent}", &parts[2])));
    }
    match &*word.to_lowercase() {
        "true" => Some(Value::Bool(true)),
        "false" => Some(Value::Bool(false)),
        "null" | "none" | "nil" => Some(Value::Null),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::LiteralSyntax;
    use proptest::prelude::*;

    fn values() -> impl Strategy<Value = Value> {
        let text = || "(?s).{0,6}".prop_map(Value::Text);
        let number = any::<i64>().prop_map(|number| Value::Number(number.to_string()));
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::Bool),
            number,
            text()
        ];
        leaf.prop_recursive(3, 20, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
                prop::collection::vec((text(), inner), 0..3).prop_map(Value::Map),
            ]
        })
    }

    proptest! {
        #[test]
        fn literals_read_back(value in values()) {
            let json = value.literal(LiteralSyntax::Json);
            prop_assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok());
            prop_assert_eq!(&Value::parse(&json).unwrap(), &value);
            prop_assert_eq!(&Value::parse(&value.literal(LiteralSyntax::Python)).unwrap(), &value);
        }

        #[test]
        fn errors_name_a_line(text in "[\\[\\]{}(),:'\"\\\\ux0-9é\n]{0,12}") {
            if let Err(error) = Value::parse(&text) {
                prop_assert!(error.to_string().starts_with("line "));
            }
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        let error = Value::parse(&"[".repeat(100_000)).unwrap_err();
        assert!(error.to_string().contains("limit of 100"));
    }
}
