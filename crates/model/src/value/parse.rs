//! Reads a value written as JSON, as Python's `repr` or as Rust's `{:?}`.

use anyhow::{Result, anyhow};

use super::Value;
use crate::text::line_of;

const MAX_NESTING: usize = 100;

impl Value {
    pub fn parse(text: &str) -> Result<Value> {
        let mut parser = Parser { rest: text };
        let parsed = parser.value(0).and_then(|value| match parser.rest.trim() {
            "" => Ok(value),
            _ => Err("text follows the value"),
        });
        parsed.map_err(|cause| {
            anyhow!(
                "line {}: {cause}",
                line_of(text.as_bytes(), text.len() - parser.rest.len())
            )
        })
    }
}

type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn peek(&mut self) -> Option<u8> {
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\n' | b'\r');
        self.rest = &self.rest[self.rest.bytes().take_while(is_space).count()..];
        self.rest.bytes().next()
    }

    fn eat(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == Some(sign);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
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
        if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            self.word()
        } else if self.eat(b'[') {
            self.sequence(b']', |parser| parser.value(depth + 1))
                .map(Value::List)
        } else if self.eat(b'(') {
            self.sequence(b')', |parser| parser.value(depth + 1))
                .map(Value::Tuple)
        } else if let Some(rest) = self.rest.strip_prefix("Some(") {
            self.rest = rest;
            let value = self.value(depth + 1)?;
            self.eat(b')')
                .then_some(value)
                .ok_or("expected a closing bracket")
        } else if self.eat(b'{') {
            self.map_or_set(depth + 1)
        } else if self.eat(b'"') {
            self.text('"')
        } else if self.eat(b'\'') {
            self.text('\'')
        } else {
            self.word()
        }
    }

    fn sequence<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(b',') && self.peek() != Some(close) {
                return Err("expected a comma or a closing bracket");
            }
        }
        Ok(items)
    }

    fn map_or_set(&mut self, depth: usize) -> Parsed<Value> {
        let entries = self.sequence(b'}', |parser| {
            let key = parser.value(depth)?;
            Ok((
                key,
                parser.eat(b':').then(|| parser.value(depth)).transpose()?,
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
        let in_word =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        // Most numbers are small, and a float is slow to read.
        let is_number = |word: &str| word.parse::<u8>().is_ok() || word.parse::<f64>().is_ok();
        match self.take(self.rest.bytes().take_while(in_word).count())? {
            "null" | "None" => Ok(Value::Null),
            "true" | "True" => Ok(Value::Bool(true)),
            "false" | "False" => Ok(Value::Bool(false)),
            word if is_number(word) => Ok(Value::Number(word.to_owned())),
            _ => Err("expected a value"),
        }
    }

    fn text(&mut self, quote: char) -> Parsed<Value> {
        // UTF-16, because JSON escapes a character past U+FFFF as two halves.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Dialect;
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
            let json = value.literal(Dialect::Json);
            prop_assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok());
            prop_assert_eq!(&Value::parse(&json).unwrap(), &value);
            prop_assert_eq!(&Value::parse(&value.literal(Dialect::Python)).unwrap(), &value);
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
