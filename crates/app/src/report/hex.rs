//! The output of `golf count --hex`.

use unicode_width::UnicodeWidthStr;

use super::escape;
use golf_model::score::CountedChar;

const BYTES_IN_A_ROW: usize = 16;

/// Shows each counted byte in hexadecimal, above the character that it belongs to.
pub fn render(title: &str, pieces: &[CountedChar]) -> String {
    let mut text = format!("{}\n", escape::visible(title));
    let (mut offset, mut length) = (0, 0);
    let (mut bytes, mut characters) = (String::new(), String::new());
    for (index, piece) in pieces.iter().enumerate() {
        let hex = String::from_iter(piece.bytes.iter().map(|byte| format!("{byte:02x} ")));
        let shown = piece.character.map(shown).unwrap_or_default();
        let padding = " ".repeat(hex.len().saturating_sub(shown.width()));
        characters += &(shown + &padding);
        bytes += &hex;
        length += piece.bytes.len();
        let next = pieces.get(index + 1);
        if next.is_none_or(|next| length + next.bytes.len() > BYTES_IN_A_ROW) {
            let under = format!("{:10}{characters}", "");
            text += &format!("{offset:08x}  {}\n{}\n", bytes.trim_end(), under.trim_end());
            (offset, length) = (offset + length, 0);
            bytes.clear();
            characters.clear();
        }
    }
    text
}

fn shown(character: char) -> String {
    match character {
        '\n' | '\r' | '\t' => escape::visible(&character.to_string()),
        _ if escape::is_invisible(character) => ".".to_owned(),
        _ => character.to_string(),
    }
}
