//! What a restricted-source task allows in a submission: the `[source]` table of `task.toml`.

use regex::Regex;
use regex_automata::hybrid::dfa::DFA;
use regex_automata::{Anchored, Input};
use serde::Deserialize;

/// Restrictions on the characters and patterns in a source.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    allowed: Option<String>,
    forbidden: String,
    /// A pattern that the whole source must match.
    pattern: Option<Pattern>,
    /// A pattern that must not occur in the source.
    forbidden_pattern: Option<Pattern>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern {
    part: Regex,
    whole: Regex,
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Pattern, regex::Error> {
        Ok(Pattern {
            part: Regex::new(&text)?,
            whole: Regex::new(&format!(r"\A(?:{text})\z"))?,
        })
    }
}

impl Pattern {
    /// The offset at which matching becomes impossible, or `None` if the text only ends too soon.
    fn first_mismatch(&self, text: &str) -> Option<usize> {
        let automaton = DFA::new(self.whole.as_str()).ok()?;
        let cache = &mut automaton.create_cache();
        let input = Input::new(text).anchored(Anchored::Yes);
        let mut state = automaton.start_state_forward(cache, &input).ok()?;
        for (at, byte) in text.bytes().enumerate() {
            state = automaton.next_state(cache, state, byte).ok()?;
            if state.is_dead() {
                return (0..=at).rfind(|&start| text.is_char_boundary(start));
            }
        }
        None
    }
}

impl SourceRules {
    /// The first rule that the source breaks, and where. A byte that is not UTF-8 counts as U+FFFD.
    pub fn broken_by(&self, source: &[u8]) -> Option<String> {
        let text = String::from_utf8_lossy(source);
        let is_forbidden = |character| {
            self.forbidden.contains(character)
                || self
                    .allowed
                    .as_ref()
                    .is_some_and(|allowed| !allowed.contains(character))
        };
        if let Some(at) = text.find(is_forbidden) {
            return Some(format!(
                "{} is not allowed in the source",
                character_at(&text, at)
            ));
        }
        if let Some(Pattern { part, .. }) = &self.forbidden_pattern
            && let Some(found) = part.find(&text)
        {
            let position = position(&text, found.start());
            return Some(format!(
                "{:?} at {position} matches the forbidden pattern `{part}`",
                found.as_str()
            ));
        }
        let pattern = self
            .pattern
            .as_ref()
            .filter(|pattern| !pattern.whole.is_match(&text))?;
        let offender = pattern
            .first_mismatch(&text)
            .map_or("the source".to_owned(), |at| character_at(&text, at));
        Some(format!(
            "{offender} does not fit the pattern `{}`",
            pattern.part
        ))
    }
}

fn character_at(text: &str, at: usize) -> String {
    let character = text[at..].chars().next().unwrap_or_default();
    format!(
        "{character:?} (U+{:04X}) at {}",
        u32::from(character),
        position(text, at)
    )
}

fn position(text: &str, at: usize) -> String {
    let lines: Vec<&str> = text[..at].split('\n').collect();
    let column = lines.last().map_or(0, |line| line.chars().count()) + 1;
    format!("line {}, column {column}", lines.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_names_the_character_and_its_position() {
        for (rules, source, expected) in [
            (
                "forbidden = '0e'",
                "é\né0",
                Some("'0' (U+0030) at line 2, column 2 is not"),
            ),
            ("forbidden = '0e'", "é1", None),
            (
                "allowed = '[]+'",
                "[+]\n",
                Some("'\\n' (U+000A) at line 1, column 4 is not"),
            ),
            ("allowed = '[]+'", "[+]", None),
            (
                "pattern = '([a-zé][0-9])*'",
                "a1éé2",
                Some("'é' (U+00E9) at line 1, column 4 does not"),
            ),
            ("pattern = 'a|ab'", "ab", None),
            ("pattern = '.{3}'", "ab", Some("the source does not fit")),
            (
                "forbidden_pattern = 'for|while'",
                "a\n for",
                Some("\"for\" at line 2, column 2"),
            ),
        ] {
            let broken = toml::from_str::<SourceRules>(rules)
                .unwrap()
                .broken_by(source.as_bytes());
            assert_eq!(broken.is_some(), expected.is_some(), "{rules}: {broken:?}");
            assert!(
                broken
                    .unwrap_or_default()
                    .starts_with(expected.unwrap_or_default()),
                "{rules}"
            );
        }
    }
}
