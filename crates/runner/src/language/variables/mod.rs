//! The `variables` form: finds the assignments that a source starts with, and replaces their values with a case's.

mod statements;

use std::collections::HashSet;
use std::ops::Range;

use golf_model::text::line_of;
use golf_model::value::{LiteralSyntax, Value};
use statements::{Statement, Token, statements};

const APPENDING_METHODS: [&[u8]; 4] = [b"append", b"extend", b"insert", b"push"];

/// A source, and the positions of the uncounted assignments that it starts with.
pub struct LeadingAssignments {
    source: Vec<u8>,
    /// Each assignment with the line end or semicolon after it, in order.
    assignments: Vec<Range<usize>>,
    /// Where the new assignments go.
    insert_at: usize,
    /// Names of values that the program uses for lists of its own, and that must therefore not be assigned.
    kept: Vec<String>,
    /// Names of values that none of the leading assignments sets.
    unassigned: Vec<String>,
    comment: String,
}

/// An assignment of sample data that is not replaced, and so overwrites the case's value.
pub struct UnreplacedSample {
    /// The line of the assignment, counted from 1.
    pub line: usize,
    /// The variable that it sets.
    pub name: String,
}

impl LeadingAssignments {
    pub(crate) fn find(source: &[u8], names: &[String], comment: &str) -> LeadingAssignments {
        let statements = statements(source, comment);
        let is_name = |token: &[u8]| names.iter().any(|name| name.as_bytes() == token);
        let (mut found, mut used) = (Vec::new(), HashSet::<Token>::new());
        let (mut in_code, mut in_definition) = (false, false);
        for statement in &statements {
            if !statement.indented {
                in_definition = statement.is_preamble();
            }
            if in_definition || statement.is_bare_annotation() {
                continue;
            }
            let assignment = statement.as_assignment().filter(|_| !statement.indented);
            let is_new_value = |target: &Token| is_name(target) && !used.contains(target);
            let data = assignment.as_ref().filter(|(targets, value)| {
                // After the program's real code has begun, only literal data can still be a sample to replace.
                let fits = if in_code {
                    is_sample(value)
                } else {
                    !value.iter().any(|token| is_name(token))
                };
                fits && targets.iter().all(is_new_value)
            });
            let mentioned = statement.tokens.iter().copied().filter(|it| is_name(it));
            if let Some((targets, value)) = data {
                found.push((targets.clone(), value.concat(), statement.span.clone()));
            } else {
                in_code |= mentioned.clone().next().is_some()
                    || (assignment.is_none() && !found.is_empty());
            }
            used.extend(mentioned);
        }
        let (mut assignments, mut kept) = (Vec::new(), Vec::new());
        let mut unassigned = names.to_vec();
        for (targets, value, span) in &found {
            unassigned.retain(|name| !targets.contains(&name.as_bytes()));
            let is_empty_list = matches!(&value[..], b"[]" | b"list()");
            if found.len() > 1 && is_empty_list && is_appended_to(targets[0], &statements) {
                kept.push(String::from_utf8_lossy(targets[0]).into_owned());
            } else {
                assignments.push(span.clone());
            }
        }
        let first_code = statements
            .iter()
            .find(|statement| !statement.must_come_first());
        let start_of_code = first_code.map_or(source.len(), |statement| statement.span.start);
        let insert_at = assignments
            .first()
            .map_or(start_of_code, |first| first.start);
        LeadingAssignments {
            source: source.to_vec(),
            assignments,
            insert_at,
            kept,
            unassigned,
            comment: comment.to_owned(),
        }
    }

    /// The first assignment of sample data that is not replaced, if there is one.
    pub fn unreplaced_sample(&self) -> Option<UnreplacedSample> {
        statements(&self.source, &self.comment)
            .iter()
            .find_map(|statement| {
                let unassigned =
                    |given: Token| self.unassigned.iter().find(|name| name.as_bytes() == given);
                Some(UnreplacedSample {
                    name: sample_targets(statement).find_map(unassigned)?.clone(),
                    line: line_of(&self.source, statement.span.start),
                })
            })
    }

    /// The source without the assignments.
    pub fn counted(&self) -> Vec<u8> {
        self.with_values(&[], LiteralSyntax::Python)
    }

    /// The assignments as they were written, each on a line of its own.
    pub fn assignments(&self) -> Vec<u8> {
        let line = |span: &Range<usize>| [self.source[span.clone()].trim_ascii(), b"\n"].concat();
        self.assignments.iter().flat_map(line).collect()
    }

    /// Whether the source starts with no assignment to a value of the task.
    pub fn is_empty(&self) -> bool {
        self.assignments.is_empty()
    }

    pub(crate) fn with_values(
        &self,
        values: &[(String, Value)],
        dialect: LiteralSyntax,
    ) -> Vec<u8> {
        let mut source = self.source[..self.insert_at].to_vec();
        for (name, value) in values.iter().filter(|(name, _)| !self.kept.contains(name)) {
            // Without the semicolon, JavaScript would read a next line that starts with `[` as an index.
            let (start, end) = match dialect {
                LiteralSyntax::Python => ("", ""),
                LiteralSyntax::Json => ("var ", ";"),
                _ => ("", ";"),
            };
            source.extend(format!("{start}{name} = {}{end}\n", value.literal(dialect)).bytes());
        }
        let mut copied_to = self.insert_at;
        for assignment in &self.assignments {
            source.extend(&self.source[copied_to..assignment.start]);
            copied_to = assignment.end;
        }
        source.extend(&self.source[copied_to..]);
        source
    }
}

/// Whether `value` is a string or a non-empty list that consists only of literals.
fn is_sample(value: &[Token]) -> bool {
    let is_item = |token: &Token| matches!(token[0], b'"' | b'\'' | b'0'..=b'9');
    let is_literal = |token: &Token| is_item(token) || b"[](),".contains(&token[0]);
    !value[0][0].is_ascii_digit() && value.iter().any(is_item) && value.iter().all(is_literal)
}

/// The names that a statement sets to a sample, however it is nested or chained.
fn sample_targets<'a>(statement: &Statement<'a>) -> impl Iterator<Item = Token<'a>> {
    let tokens = &statement.tokens;
    let last_equals = tokens.iter().rposition(|&token| token == b"=");
    let targets = match last_equals.map(|at| tokens.split_at(at + 1)) {
        Some((targets, value)) if !value.is_empty() && is_sample(value) => targets,
        _ => &[],
    };
    targets
        .windows(2)
        .filter(|pair| matches!(pair[1], b"=" | b"," | b":"))
        .map(|pair| pair[0])
}

/// Whether the program appends to `name`, in which case `name = []` starts a list of its own.
fn is_appended_to(name: &[u8], statements: &[Statement]) -> bool {
    statements
        .iter()
        .flat_map(|statement| statement.tokens.windows(3))
        .any(|tokens| match *tokens {
            [list, b".", method] => list == name && APPENDING_METHODS.contains(&method),
            [list, b"+", b"="] | [b"=", list, b"+"] => list == name,
            [b"[", b"*", list] => list == name,
            _ => false,
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn opening(source: &str) -> LeadingAssignments {
        LeadingAssignments::find(source.as_bytes(), &["rows".into(), "runs".into()], "#")
    }

    #[test]
    fn only_the_opening_assignments_go_uncounted() {
        for (source, counted) in [
            ("rows = ['#']\nruns = [(1, 2)]\nf()", "f()"),
            ("rows=[];runs=[]; f()", "f()"),
            (
                "# a ' [\r\nimport re\r\nrows = [\r\n '#]', # c\r\n]\r\nf()",
                "# a ' [\r\nimport re\r\nf()",
            ),
            ("rows: list[str] = [\"#\"] # data\nf()", "# data\nf()"),
            (
                "import sys\nsys.f(9)\nrows: list\nrows = []\ng()",
                "import sys\nsys.f(9)\nrows: list\ng()",
            ),
            ("rows = []\nf(rows)\nruns = [(1, 2)]\ng()", "f(rows)\ng()"),
            (
                "rows = []\nfor r in rows:\n runs = r\nruns = [1]",
                "for r in rows:\n runs = r\nruns = [1]",
            ),
            (
                "runs = list()\nrows = ['#']\nruns += [1]",
                "runs = list()\nruns += [1]",
            ),
            ("rows, runs = [], []\nf()", "f()"),
            ("rows = []\nrows = rows[1:]\n", "rows = rows[1:]\n"),
            ("rows = []\nrows = []\n", "rows = []\n"),
            ("rows = []\nruns = f(rows)\n", "runs = f(rows)\n"),
            ("rows = []\nf()\nruns = []\n", "f()\nruns = []\n"),
            (
                "rows = ['#']\nruns = []\nruns.append(1)",
                "runs = []\nruns.append(1)",
            ),
            (
                "def f():\n    rows = 1\nrows = []\n",
                "def f():\n    rows = 1\n",
            ),
            (
                "'''rows = 1'''\nn = 3\nrows = \\\n []",
                "'''rows = 1'''\nn = 3\n",
            ),
        ] {
            assert_eq!(
                String::from_utf8(opening(source).counted()).unwrap(),
                counted,
                "{source:?}"
            );
        }
    }

    proptest! {
        #[test]
        fn any_source_gets_its_values(source in "(rows|runs|=|[\\[\\]();,:#'\"\\\\ é]|\r|\n){0,24}") {
            let opening = opening(&source);
            prop_assert!(opening.counted().len() <= source.len());
            let filled = opening.with_values(&[("other".into(), Value::Null)], LiteralSyntax::Python);
            prop_assert_eq!(filled.len(), opening.counted().len() + "other = None\n".len());
        }
    }
}
