//! Escapes users' text for terminals, Markdown, spreadsheets and shells.

/// Escapes text as one line for a terminal. Control characters and invisible characters become escape sequences.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => shown.push_str("\\n"),
            '\r' => shown.push_str("\\r"),
            '\t' => shown.push_str("\\t"),
            _ if character.is_ascii_control() => {
                shown.push_str(&format!("\\x{:02x}", u32::from(character)))
            }
            _ if is_invisible(character) => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Like [`visible`], but keeps newlines and tabs.
pub fn visible_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(visible).collect::<Vec<_>>().join("\t");
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// Whether this is a control character, a zero-width or direction mark, the BOM, or a character that XML forbids.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible(text).chars() {
        if "\\`*_[]<>|&~$@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula.
pub(crate) fn spreadsheet(text: &str) -> String {
    let shown = visible(text);
    let is_formula =
        shown.trim_start().starts_with(['=', '+', '-', '@']) && shown.parse::<f64>().is_err();
    if is_formula {
        format!("'{shown}")
    } else {
        shown
    }
}

/// Quotes one word for a shell. A word with unprintable bytes uses the `$'...'` form.
pub fn shell_word(word: &[u8]) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./,=:+@".contains(c);
    match str::from_utf8(word) {
        Ok(word) if !word.is_empty() && word.chars().all(is_plain) && !word.starts_with('=') => {
            word.to_owned()
        }
        Ok(word) if !word.chars().any(is_invisible) => format!("'{}'", word.replace('\'', "'\\''")),
        _ => format!("$'{}'", word.escape_ascii()),
    }
}
