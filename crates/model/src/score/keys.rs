//! Counts the keystrokes in posted Vim and Emacs answers.

use std::sync::LazyLock;

use regex::Regex;

/// The number of keys that the text may stand for, under each notation in use.
pub(crate) fn counts(text: &str) -> [usize; 4] {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let name = "esc|escape|cr|enter|return|ret|nl|lf|tab|bs|backspace|del|space|spc|lt|bar|up|down|left|right|home|end|f[0-9]{1,2}";
        let modifier = r"(?:c|m|a|s|ctrl|alt|meta|shift) ?[-+] ?";
        Regex::new(&format!(
            "(?i)<(?:(?:{modifier})*(?:{name})|(?:{modifier})+.)>"
        ))
        .unwrap()
    });
    // Posts often add a line break after Enter or Escape only for readability.
    static EXTRA_BREAK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)(<(?:cr|enter|return|ret|nl|esc)>|[⏎↵␍␊␤])\n").unwrap());
    static CARET: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\^[A-Z\[]").unwrap());
    let keys = |text: &str| NAMED.replace_all(text, "k").chars().count();
    let joined = EXTRA_BREAK.replace_all(text, "$1");
    [
        keys(text),
        keys(&joined),
        keys(&CARET.replace_all(text, "k")),
        keys(&CARET.replace_all(&joined, "k")),
    ]
}

#[cfg(test)]
mod tests {
    use super::counts;

    #[test]
    fn a_named_key_is_one_keystroke() {
        assert_eq!(counts("i<b><Esc><C-r><Ctrl+X>␛"), [8; 4]);
        assert_eq!(counts(":w<CR>\nia^["), [8, 7, 7, 6]);
    }
}
