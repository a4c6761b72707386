//! The edit from one source to another, to the character.

use std::ops::Range;
use std::time::{Duration, Instant};

use anstyle::AnsiColor;
use serde::Serialize;
use similar::{Algorithm, DiffTag};
use unicode_width::UnicodeWidthStr;

use super::escape::visible;
use golf_model::text::escape_invalid;

/// Past this the edit is still right, but may not be the smallest.
const PATIENCE: Duration = Duration::from_millis(500);
const WIDTH: usize = 76;
const MAX_ROWS: usize = 30;

/// Byte offsets in the two sources: `a` is replaced by `b`.
#[derive(Debug, Serialize)]
pub(crate) struct Edit {
    pub a: Range<usize>,
    pub b: Range<usize>,
    pub removed: String,
    pub inserted: String,
}

/// Characters, and each byte that is part of none.
fn characters(source: &[u8]) -> impl Iterator<Item = &[u8]> {
    source.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    })
}

/// The only call of the diff, as each type that it is called with is slow to compile.
pub(crate) fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<similar::DiffOp> {
    similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + PATIENCE),
    )
}

pub(crate) fn edits(a: &[u8], b: &[u8]) -> Vec<Edit> {
    let [old, new] = [a, b].map(|source| characters(source).collect::<Vec<_>>());
    let length = |characters: &[&[u8]]| characters.iter().map(|it| it.len()).sum::<usize>();
    let (mut spans, mut at) = (Vec::<[Range<usize>; 2]>::new(), [0, 0]);
    for operation in operations(&old, &new) {
        let (tag, from, to) = operation.as_tag_tuple();
        let mut span = [
            at[0]..at[0] + length(&old[from]),
            at[1]..at[1] + length(&new[to]),
        ];
        at = [span[0].end, span[1].end];
        if tag == DiffTag::Equal {
            continue;
        }
        // A letter that two longer edits happen to share is no part that was kept.
        let size = |[a, b]: &[Range<usize>; 2]| a.len().max(b.len());
        while let Some(last) = spans.pop_if(|last| {
            let gap = span[0].start - last[0].end;
            gap <= 3 && gap < size(last).min(size(&span))
        }) {
            span = [last[0].start..span[0].end, last[1].start..span[1].end];
        }
        spans.push(span);
    }
    let edit = |[from, to]: [Range<usize>; 2]| Edit {
        removed: escape_invalid(&a[from.clone()]),
        inserted: escape_invalid(&b[to.clone()]),
        a: from,
        b: to,
    };
    spans.into_iter().map(edit).collect()
}

#[derive(Default)]
struct Row {
    text: String,
    /// A sign under each column of the text.
    signs: String,
    is_full: bool,
}

/// A with `-` under what only it has, then B with `+`. A source that has nothing of its own is left out.
/// Golf is made of the brackets that other tools mark an edit with, so the signs have a row of their own.
pub(crate) fn render(a: &[u8], b: &[u8], edits: &[Edit]) -> String {
    marked('A', a, edits.iter().map(|edit| edit.a.clone()), '-')
        + &marked('B', b, edits.iter().map(|edit| edit.b.clone()), '+')
}

fn marked(
    letter: char,
    source: &[u8],
    spans: impl Iterator<Item = Range<usize>>,
    sign: char,
) -> String {
    let (mut rows, mut at) = (Vec::new(), 0);
    for span in spans {
        lay_out(&mut rows, &source[at..span.start], ' ');
        at = span.end;
        lay_out(&mut rows, &source[span], sign);
    }
    lay_out(&mut rows, &source[at..], ' ');
    let changed: Vec<bool> = rows
        .iter()
        .map(|row| !row.signs.trim().is_empty())
        .collect();
    if !changed.contains(&true) {
        return String::new();
    }
    let is_shown =
        |at: usize| changed[at.saturating_sub(1)..changed.len().min(at + 2)].contains(&true);
    let mut shown: Vec<String> = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        match (is_shown(at), changed[at]) {
            (true, true) => shown.push(format!("   {}\n   {}\n", row.text, row.signs.trim_end())),
            (true, false) => shown.push(format!("   {}\n", row.text)),
            (false, _) if at == 0 || is_shown(at - 1) => shown.push("   ...\n".into()),
            (false, _) => {}
        }
    }
    if shown.len() > MAX_ROWS {
        let more = shown.drain(MAX_ROWS..).count();
        shown.push(format!(
            "   [... {more} more rows; --format json has every edit]\n"
        ));
    }
    shown.concat().replacen(' ', &letter.to_string(), 1)
}

fn lay_out(rows: &mut Vec<Row>, source: &[u8], sign: char) {
    let style = match sign {
        '-' => AnsiColor::Red.on_default(),
        '+' => AnsiColor::Green.on_default(),
        _ => anstyle::Style::new(),
    };
    for character in characters(source) {
        let shown = match (character, sign) {
            (b"\n", ' ') => String::new(),
            _ => visible(&escape_invalid(character)),
        };
        // A combining mark needs a column of its own to be pointed at.
        let shown = match shown.width() {
            0 if sign != ' ' => shown.escape_unicode().to_string(),
            _ => shown,
        };
        let fits = |row: &mut Row| !row.is_full && row.signs.len() + shown.width() <= WIDTH;
        let mut row = rows.pop_if(fits).unwrap_or_default();
        row.text += &format!("{style}{shown}{style:#}");
        row.signs.extend(std::iter::repeat_n(sign, shown.width()));
        row.is_full = character == b"\n";
        rows.push(row);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn source() -> impl Strategy<Value = Vec<u8>> {
        let parts: [&[u8]; 7] = [
            b"a",
            b"b",
            b"\n",
            b"\xff",
            b"\xc3",
            "é".as_bytes(),
            "è".as_bytes(),
        ];
        prop::collection::vec(prop::sample::select(parts.to_vec()), 0..40)
            .prop_map(|parts| parts.concat())
    }

    proptest! {
        #[test]
        fn the_edits_turn_one_source_into_the_other(a in source(), b in source()) {
            let (edits, mut edited) = (super::edits(&a, &b), a.clone());
            for edit in edits.iter().rev() {
                edited.splice(edit.a.clone(), b[edit.b.clone()].iter().copied());
            }
            prop_assert_eq!(&edited, &b);
            let text = super::render(&a, &b, &edits);
            prop_assert_eq!(text.contains(['-', '+']), a != b);
        }
    }
}
