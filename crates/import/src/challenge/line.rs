//! The types that every step shares: a line of the post, a case as text, and the doubts about a reading.

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub number: usize,
    pub text: String,
    /// The number of the code block that holds the line, from 1.
    pub block: Option<usize>,
    /// Whether the line is the author's own text, and so not expected to be a part of a case.
    pub is_prose: bool,
}

/// The text of an input or an output, with the line on which its case starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Side {
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TextCase {
    pub line: usize,
    /// The input. There are several only if the layout separates them, as a table's columns do.
    pub inputs: Vec<String>,
    pub output: String,
}

impl TextCase {
    pub(crate) fn new(line: usize, input: &str, output: &str) -> TextCase {
        TextCase {
            line,
            inputs: vec![input.to_owned()],
            output: output.to_owned(),
        }
    }
}

/// The reasons why a reading may be wrong, each with the lines that it applies to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts(Vec<(String, Vec<usize>)>);

impl Doubts {
    /// Adds `reason`, unless `lines` is empty.
    pub(crate) fn add(&mut self, lines: impl IntoIterator<Item = usize>, reason: &str) {
        for line in lines {
            match self.0.iter_mut().find(|(known, _)| known == reason) {
                Some((_, lines)) => lines.push(line),
                None => self.0.push((reason.to_owned(), vec![line])),
            }
        }
    }

    pub(crate) fn add_if(&mut self, applies: bool, line: usize, reason: &str) {
        self.add(applies.then_some(line), reason);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn sentences(&self) -> Vec<String> {
        let sentence = |(reason, lines): &(String, Vec<usize>)| {
            format!("{}: {reason}", format_line_numbers(lines))
        };
        self.0.iter().map(sentence).collect()
    }
}

impl Line {
    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The line's text without heading, comment and emphasis marks.
    pub(crate) fn label(&self) -> &str {
        let is_mark = |c: char| c.is_whitespace() || "#*_/=-:.".contains(c);
        self.text.trim_matches(is_mark)
    }

    /// Whether the line is a horizontal rule, the rule below a table's heading, or an ellipsis.
    pub(crate) fn is_rule(&self) -> bool {
        let rule = regex!(
            r"^(?:[-=:+|> \t]*[-=]{3}[-=:+|> \t]*|[-:| ]*\|[-:| ]*-[-:| ]*|--+(?:\s+--+)+|\.{3}|…|⋮|etc\.*)$"
        );
        rule.is_match(self.text.trim()) && !regex!(r"^\s*[-=]+>\s*$").is_match(&self.text)
    }

    /// Whether a layout has to explain the line.
    pub(crate) fn is_data(&self) -> bool {
        !(self.is_prose || self.is_blank() || self.is_rule())
    }

    /// Whether the line is a comment, or a caption such as `Example 2`.
    pub(crate) fn is_caption(&self) -> bool {
        regex!(r"(?i)^\s*(?:#+|//) ?\p{L}{2}").is_match(&self.text)
            || regex!(r"(?i)^(?:(?:example|test|case|sample) ?)+#?[0-9]*$").is_match(self.label())
    }
}

/// Whether the text reads as a sentence rather than as data.
pub(crate) fn is_sentence(text: &str) -> bool {
    let is_word = |word: &&str| regex!(r"^[(*`]*\p{L}[\p{L}'’/-]*[*`)]*[,.:;!?)]*$").is_match(word);
    let words: Vec<&str> = text.split_whitespace().collect();
    let plain = words.iter().copied().filter(is_word).count();
    let is_ended = text.trim_end().ends_with(['.', ':', '!']);
    let is_mostly_words = plain >= if is_ended { 3 } else { 5 } && plain * 5 >= words.len() * 3;
    (is_mostly_words || plain >= 8 && (is_ended || text.starts_with(char::is_uppercase)))
        && regex!(r"\p{Ll}{3}").is_match(text)
}

/// Removes the blank lines at either end.
pub(crate) fn trim(lines: &[Line]) -> &[Line] {
    let start = lines.iter().take_while(|line| line.is_blank()).count();
    let end = lines.iter().rposition(|line| !line.is_blank());
    end.map_or(&[], |end| &lines[start..=end])
}

/// Joins the lines, without the blank ones at either end. A single line is trimmed.
pub(crate) fn join(lines: &[Line]) -> String {
    match trim(lines) {
        [line] if line.block.is_some() => line.text.trim_end().to_owned(),
        [line] => cell(&line.text),
        lines => Vec::from_iter(lines.iter().map(|line| line.text.trim_end())).join("\n"),
    }
}

/// Trims an input or output, and removes the backticks of inline code.
pub(crate) fn cell(text: &str) -> String {
    let text = text.trim();
    match regex!(r"^`[^`]*`(?:[, ]+`[^`]*`)*(?: +\(.*\))?$").is_match(text) {
        true => text.replace('`', ""),
        false => text.to_owned(),
    }
}

pub(crate) fn format_line_numbers(numbers: &[usize]) -> String {
    const SHOWN: usize = 10;
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers.dedup();
    let shown: Vec<String> = numbers.iter().take(SHOWN).map(usize::to_string).collect();
    match numbers.len() {
        1 => format!("line {}", shown[0]),
        ..=SHOWN => format!("lines {}", shown.join(", ")),
        count => format!("lines {} and {} more", shown.join(", "), count - SHOWN),
    }
}
