//! What every reader of cases works on: a post's lines, and the cases as they are written there.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).unwrap());
        &*COMPILED
    }};
}
pub(crate) use pattern;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub number: usize,
    pub text: String,
    pub is_code: bool,
    /// Whether it may be a part of a case: code, or what stands for code where a post has none.
    pub is_data: bool,
    /// Whether it is a `True` or a `False` that answers the input above, rather than heading a list.
    pub is_answer: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Case {
    pub line: usize,
    /// Several only where the layout itself parts them, as a table's columns do.
    pub inputs: Vec<String>,
    pub output: String,
}

impl Case {
    pub(crate) fn new(line: usize, input: &str, output: &str) -> Case {
        Case {
            line,
            inputs: vec![input.to_owned()],
            output: output.to_owned(),
        }
    }
}

impl Line {
    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(crate) fn holds_data(&self) -> bool {
        self.is_data && !self.is_blank()
    }

    /// Marks it as read, so that no other reader takes it and no note names it.
    pub(crate) fn spend(&mut self) {
        self.text.clear();
        self.is_data = false;
    }

    /// Its words, without the marks of a heading, a comment or emphasis.
    pub(crate) fn label(&self) -> &str {
        let is_mark = |c: char| c.is_whitespace() || "#*_/=-:.".contains(c);
        self.text.trim_matches(is_mark)
    }

    pub(crate) fn is_rule(&self) -> bool {
        pattern!(r"^[-=:+| \t]*[-=]{2}[-=:+| \t]*$|^\|[-:| ]+$|^:?-+:?(?: *\| *:?-+:?)+$")
            .is_match(self.text.trim())
    }

    /// Whether it is a comment, a caption, a rule or an "and so on".
    pub(crate) fn is_aside(&self) -> bool {
        let aside = pattern!(
            r"(?i)^(?:(?:#+ ?|// ?|-- )\W?[a-z]{2}.*|[a-z].*[a-z)]:|\.{3,}|…|⋮|etc\.?|[-=_+| ]*[-=_]{3}[-=_+| ]*|(?:example|test|case|sample)[a-z ]* #?[0-9]+\b.*|.*\b[01]-(?:index|based)[a-z ).]*:?|[-*](?: [-*]){2,})$"
        );
        aside.is_match(self.text.trim())
    }
}

/// Whether the text reads as a sentence rather than as data.
pub(crate) fn is_sentence(text: &str) -> bool {
    let is_word =
        |word: &&str| pattern!(r"^[(*`]*\p{L}[\p{L}'’-]*[*`)]*[,.:;!?)]*$").is_match(word);
    let words: Vec<&str> = text.split_whitespace().collect();
    let plain = words.iter().copied().filter(is_word).count();
    let least = if text.trim_end().ends_with(['.', ':', '!']) {
        3
    } else {
        6
    };
    let is_drawn = pattern!(r"^ {2,}[a-z ]*$").is_match(text);
    let has_small_letters = pattern!(r"\p{Ll}{3}").is_match(text);
    plain >= least && plain * 5 >= words.len() * 3 && has_small_letters && !is_drawn
}

/// The lines as one text, without the blank ones at either end.
pub(crate) fn join(lines: &[Line]) -> String {
    let lines = lines.iter().skip_while(|line| line.is_blank());
    let texts: Vec<&str> = lines.map(|line| line.text.as_str()).collect();
    let last = texts.iter().rposition(|text| !text.trim().is_empty());
    texts[..last.map_or(0, |last| last + 1)].join("\n")
}

pub(crate) fn spend(lines: &mut [Line]) {
    lines.iter_mut().for_each(Line::spend);
}

/// How many of the first lines pass the test.
pub(crate) fn run_of(lines: &[Line], test: impl Fn(&Line) -> bool) -> usize {
    lines.iter().take_while(|line| test(line)).count()
}

/// One side of a case, without the spaces and the marks of inline code around it.
pub(crate) fn side(text: &str) -> String {
    let text = text.trim();
    match pattern!(r"^`[^`]*`(?:[, ]+`[^`]*`)*(?: +\(.*\))?$").is_match(text) {
        true => text.replace('`', ""),
        false => text.to_owned(),
    }
}

/// A note for each remark that applies to some lines.
pub(crate) fn notes_on(remarks: &[(&str, Vec<usize>)]) -> Vec<String> {
    let applied = remarks.iter().filter(|(_, lines)| !lines.is_empty());
    applied
        .map(|(what, lines)| format!("{what}: {}", numbered(lines)))
        .collect()
}

pub(crate) fn numbered(numbers: &[usize]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<String> = numbers.iter().take(SHOWN).map(usize::to_string).collect();
    match numbers.len() {
        1 => format!("line {}", shown[0]),
        ..=SHOWN => format!("lines {}", shown.join(", ")),
        count => format!("lines {} and {} more", shown.join(", "), count - SHOWN),
    }
}
