//! The types that all layout readers share: a line of the post, and a case as text.

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub number: usize,
    pub text: String,
    pub is_code: bool,
    /// Whether the line may be a part of a case: it is code, or it looks like data in a post without code.
    pub is_data: bool,
    /// Whether the line is a `True` or `False` that is the output of the input above, and not a label.
    pub is_answer: bool,
}

#[derive(Debug, PartialEq)]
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

    /// The inputs, followed by the output.
    pub(crate) fn sides(&self) -> impl Iterator<Item = &String> {
        self.inputs.iter().chain([&self.output])
    }
}

impl Line {
    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(crate) fn holds_data(&self) -> bool {
        self.is_data && !self.is_blank()
    }

    /// Marks the line as read, so that no other reader takes it and no note reports it as left out.
    pub(crate) fn consume(&mut self) {
        self.text.clear();
        self.is_data = false;
    }

    /// The line's text without heading, comment and emphasis marks.
    pub(crate) fn label(&self) -> &str {
        let is_mark = |c: char| c.is_whitespace() || "#*_/=-:.".contains(c);
        self.text.trim_matches(is_mark)
    }

    pub(crate) fn is_rule(&self) -> bool {
        regex!(r"^[-=:+| \t]*[-=]{2}[-=:+| \t]*$|^\|[-:| ]+$|^:?-+:?(?: *\| *:?-+:?)+$")
            .is_match(self.text.trim())
    }

    /// Whether the line is a comment, a caption, a horizontal rule or an ellipsis.
    pub(crate) fn is_annotation(&self) -> bool {
        let aside = regex!(
            r"(?i)^(?:(?:#+ ?|// ?|-- )\W?[a-z]{2}.*|[a-z].*[a-z)]:|\.{3,}|…|⋮|etc\.?|[-=_+| ]*[-=_]{3}[-=_+| ]*|(?:example|test|case|sample)[a-z ]* #?[0-9]+\b.*|.*\b[01]-(?:index|based)[a-z ).]*:?|[-*](?: [-*]){2,})$"
        );
        aside.is_match(self.text.trim())
    }
}

/// Whether the text reads as a sentence rather than as data.
pub(crate) fn is_sentence(text: &str) -> bool {
    let is_word = |word: &&str| regex!(r"^[(*`]*\p{L}[\p{L}'’-]*[*`)]*[,.:;!?)]*$").is_match(word);
    let words: Vec<&str> = text.split_whitespace().collect();
    let plain = words.iter().copied().filter(is_word).count();
    let least = if text.trim_end().ends_with(['.', ':', '!']) {
        3
    } else {
        6
    };
    let is_drawn = regex!(r"^ {2,}[a-z ]*$").is_match(text);
    let has_small_letters = regex!(r"\p{Ll}{3}").is_match(text);
    plain >= least && plain * 5 >= words.len() * 3 && has_small_letters && !is_drawn
}

/// Joins the lines, without the blank ones at either end.
pub(crate) fn join(lines: &[Line]) -> String {
    let lines = lines.iter().skip_while(|line| line.is_blank());
    let texts: Vec<&str> = lines.map(|line| line.text.as_str()).collect();
    let last = texts.iter().rposition(|text| !text.trim().is_empty());
    texts[..last.map_or(0, |last| last + 1)].join("\n")
}

pub(crate) fn consume(lines: &mut [Line]) {
    lines.iter_mut().for_each(Line::consume);
}

/// Counts the leading lines that pass the test.
pub(crate) fn count_leading(lines: &[Line], test: impl Fn(&Line) -> bool) -> usize {
    lines.iter().take_while(|line| test(line)).count()
}

/// Trims an input or output, and removes the backticks of inline code.
pub(crate) fn side(text: &str) -> String {
    let text = text.trim();
    match regex!(r"^`[^`]*`(?:[, ]+`[^`]*`)*(?: +\(.*\))?$").is_match(text) {
        true => text.replace('`', ""),
        false => text.to_owned(),
    }
}

/// Makes a note with line numbers for each remark that applies to at least one line.
pub(crate) fn notes_on(remarks: &[(&str, Vec<usize>)]) -> Vec<String> {
    let applied = remarks.iter().filter(|(_, lines)| !lines.is_empty());
    applied
        .map(|(what, lines)| format!("{what}: {}", format_line_numbers(lines)))
        .collect()
}

pub(crate) fn format_line_numbers(numbers: &[usize]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<String> = numbers.iter().take(SHOWN).map(usize::to_string).collect();
    match numbers.len() {
        1 => format!("line {}", shown[0]),
        ..=SHOWN => format!("lines {}", shown.join(", ")),
        count => format!("lines {} and {} more", shown.join(", "), count - SHOWN),
    }
}
