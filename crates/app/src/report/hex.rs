//! `count --hex`: each counted byte above the character that it is, or is a part of.

use unicode_width::UnicodeWidthStr;

use super::escape;
use golf_model::score::Piece;

const BYTES_IN_A_ROW: usize = 16;

pub fn render(title: &str, pieces: &[Piece]) -> String {
    let mut text = format!("{}\n", escape::visible(title));
    let (mut offset, mut length) = (0, 0);
    let (mut bytes, mut characters) = (String::new(), String::new());
    for (index, piece) in pieces.iter().enumerate() {
        let hex: String = piece
            .bytes
            .iter()
            .map(|byte| format!("{byte:02x} "))
            .collect();
        let shown = piece.character.map(shown).unwrap_or_default();
        let padding = " ".repeat(hex.len().saturating_sub(shown.width()));
        characters += &(shown + &padding);
        bytes += &hex;
        length += piece.bytes.len();
        if pieces
            .get(index + 1)
            .is_none_or(|next| length + next.bytes.len() > BYTES_IN_A_ROW)
        {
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
