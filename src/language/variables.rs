//! The `variables` form: finds the assignments that a source opens with, and swaps other data into them.

use std::ops::Range;

use crate::course::text::BOM;
use crate::course::value::{Dialect, Value};

const DECLARATIONS: [&[u8]; 4] = [b"let", b"const", b"var", b"local"];
const GROWING_METHODS: [&[u8]; 4] = [b"append", b"extend", b"insert", b"push"];

/// A source with its opening assignments located.
pub struct Opening {
    source: Vec<u8>,
    /// Each assignment with the line end or semicolon after it, in order.
    assignments: Vec<Range<usize>>,
    /// Where the new assignments go.
    insert_at: usize,
    /// Names that the program uses for lists of its own.
    kept: Vec<String>,
}

/// A word, a string or one punctuation mark.
type Token<'a> = &'a [u8];

/// A statement without its comments.
struct Statement<'a> {
    tokens: Vec<Token<'a>>,
    span: Range<usize>,
    indented: bool,
}

impl Opening {
    pub fn find(source: &[u8], names: &[String], comment: &str) -> Opening {
        let statements = statements(source, comment.as_bytes());
        let is_name = |token: &[u8]| names.iter().any(|name| name.as_bytes() == token);
        let (mut assignments, mut kept, mut assigned) = (Vec::new(), Vec::new(), Vec::new());
        for statement in statements.iter().filter(|statement| !statement.indented) {
            let Some((targets, value)) = statement.as_assignment() else {
                if statement.is_preamble() {
                    continue;
                } else {
                    break;
                }
            };
            // A call or a comprehension over the values is the program at work, not its data.
            if value.iter().any(|token| is_name(token))
                || targets.iter().any(|target| assigned.contains(target))
            {
                break;
            }
            if !targets.iter().all(|target| is_name(target)) {
                continue;
            }
            if !assignments.is_empty() && value.concat() == b"[]" && grows(targets[0], &statements)
            {
                kept.push(String::from_utf8_lossy(targets[0]).into_owned());
            } else {
                assignments.push(statement.span.clone());
            }
            assigned.extend(targets);
        }
        let first_code = statements
            .iter()
            .find(|statement| !statement.must_come_first());
        let start_of_code = first_code.map_or(source.len(), |statement| statement.span.start);
        let insert_at = assignments
            .first()
            .map_or(start_of_code, |first| first.start);
        Opening {
            source: source.to_vec(),
            assignments,
            insert_at,
            kept,
        }
    }

    /// The source without the assignments.
    pub fn counted(&self) -> Vec<u8> {
        self.with_values(&[], Dialect::Python)
    }

    /// The assignments as they were written, each on a line of its own.
    pub fn assignments(&self) -> Vec<u8> {
        let line = |span: &Range<usize>| [self.source[span.clone()].trim_ascii(), b"\n"].concat();
        self.assignments.iter().flat_map(line).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.assignments.is_empty()
    }

    pub fn with_values(&self, values: &[(String, Value)], dialect: Dialect) -> Vec<u8> {
        let mut source = self.source[..self.insert_at].to_vec();
        for (name, value) in values.iter().filter(|(name, _)| !self.kept.contains(name)) {
            // Without the semicolon, JavaScript would read a next line that starts with `[` as an index.
            let end = if dialect == Dialect::Python { "" } else { ";" };
            source.extend(format!("{name} = {}{end}\n", value.literal(dialect)).bytes());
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

/// Whether the program adds to `name`, which makes `name = []` the start of its own list.
fn grows(name: &[u8], statements: &[Statement]) -> bool {
    statements
        .iter()
        .flat_map(|statement| statement.tokens.windows(3))
        .any(|tokens| match *tokens {
            [list, b".", method] => list == name && GROWING_METHODS.contains(&method),
            [list, b"+", b"="] | [b"=", list, b"+"] => list == name,
            _ => false,
        })
}

impl<'a> Statement<'a> {
    /// The names before `=` and the tokens after it, for `a = 1`, `a: int = 1`, `a, b = 1, 2` and `let a = 1`.
    fn as_assignment(&self) -> Option<(Vec<Token<'a>>, &[Token<'a>])> {
        let declared = self.tokens.len() > 1
            && DECLARATIONS.contains(&self.tokens[0])
            && is_word(self.tokens[1][0]);
        let tokens = &self.tokens[usize::from(declared)..];
        let equals = tokens.iter().position(|&token| token == b"=")?;
        let (left, value) = (&tokens[..equals], &tokens[equals + 1..]);
        let targets = left
            .split(|&token| token == b":")
            .next()?
            .split(|&token| token == b",");
        let targets = targets.map(|target| match *target {
            [name] if is_word(name[0]) => Some(name),
            _ => None,
        });
        (*value.first()? != b"=").then_some((targets.collect::<Option<_>>()?, value))
    }

    fn is_docstring(&self) -> bool {
        self.tokens
            .iter()
            .all(|token| matches!(token, [b'"' | b'\'', ..] | [b'r']))
    }

    /// Imports, definitions and a docstring may stand before the data.
    fn is_preamble(&self) -> bool {
        let openers: [&[u8]; 7] = [
            b"import",
            b"from",
            b"require",
            b"def",
            b"class",
            b"function",
            b"@",
        ];
        openers.contains(&self.tokens[0]) || self.is_docstring()
    }

    fn must_come_first(&self) -> bool {
        self.is_docstring() || self.tokens.starts_with(&[b"from", b"__future__"])
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Splits at the line ends and semicolons that are outside brackets, strings and comments.
fn statements<'a>(source: &'a [u8], comment: &[u8]) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let mut at = if source.starts_with(BOM) {
        BOM.len()
    } else {
        0
    };
    let (mut tokens, mut start, mut depth) = (Vec::new(), at, 0usize);
    let (mut line_start, mut indented, mut first_on_line) = (at, false, true);
    loop {
        let rest = &source[at..];
        let run =
            |belongs: &dyn Fn(u8) -> bool| rest.iter().take_while(|&&byte| belongs(byte)).count();
        let length = match rest {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n', ..] | [b'\r', b'\n', ..] => 2,
            [b'"' | b'\'', ..] => string_length(rest),
            [byte, ..] if is_word(*byte) => run(&is_word),
            _ if !comment.is_empty() && rest.starts_with(comment) => {
                run(&|byte| !b"\r\n".contains(&byte))
            }
            _ => rest.len().min(1),
        };
        let token = &rest[..length];
        let is_comment = !comment.is_empty() && token.starts_with(comment);
        let ends_line = matches!(token, b"\n" | b"\r\n" | b"\r");
        let ends_statement =
            token.is_empty() || depth == 0 && (ends_line || token == b";" || is_comment);
        if ends_statement && !tokens.is_empty() {
            let spaces = rest
                .iter()
                .skip(1)
                .take_while(|&&byte| byte == b' ')
                .count();
            let end = match token {
                _ if is_comment => at,
                b";" => at + 1 + spaces,
                _ => at + length,
            };
            // A one-line block, such as `if a: b; c`, goes on after the semicolon.
            let opens_block = tokens.contains(&&b":"[..]) && matches!(tokens[0], b"def" | b"class");
            statements.push(Statement {
                tokens: std::mem::take(&mut tokens),
                span: start..end,
                indented,
            });
            indented |= opens_block;
        }
        match token {
            [] => return statements,
            _ if ends_line && depth == 0 => (line_start, first_on_line) = (at + length, true),
            _ if ends_statement
                || is_comment
                || token[0].is_ascii_whitespace()
                || (token[0] == b'\\' && length > 1) => {}
            _ => {
                if std::mem::take(&mut first_on_line) {
                    indented = at > line_start;
                }
                if tokens.is_empty() {
                    start = at;
                }
                depth = match token {
                    b"(" | b"[" | b"{" => depth + 1,
                    b")" | b"]" | b"}" => depth.saturating_sub(1),
                    _ => depth,
                };
                tokens.push(token);
            }
        }
        at += length;
    }
}

/// The length of the string that `text` starts with. One that is never closed ends with its line.
fn string_length(text: &[u8]) -> usize {
    let triple = [text[0]; 3];
    let quote = if text.starts_with(&triple) {
        &triple[..]
    } else {
        &triple[..1]
    };
    let mut at = quote.len();
    while at < text.len() && !text[at..].starts_with(quote) {
        if text[at] == b'\n' && quote.len() == 1 {
            return at;
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + quote.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded;
    use proptest::prelude::*;

    fn opening(source: &str) -> Opening {
        Opening::find(source.as_bytes(), &["rows".into(), "runs".into()], "#")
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
        #![proptest_config(seeded())]

        #[test]
        fn any_source_gets_its_values(source in "(rows|runs|=|[\\[\\]();,:#'\"\\\\ é]|\r|\n){0,24}") {
            let opening = opening(&source);
            prop_assert!(opening.counted().len() <= source.len());
            let filled = opening.with_values(&[("other".into(), Value::Null)], Dialect::Python);
            prop_assert_eq!(filled.len(), opening.counted().len() + "other = None\n".len());
        }
    }
}
