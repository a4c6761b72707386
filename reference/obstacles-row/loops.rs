//! Walk along the row and remember where the current obstacle began.
//!
//! An obstacle is complete at the first free cell after it. The usual mistake is to forget the
//! obstacle that runs into the end of the row, so the walk takes one extra, free step.

/// The first and last column of each obstacle, counted from 1.
pub(crate) fn obstacles(row: &str) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    let mut began = None;
    for (x, cell) in (1..).zip(row.bytes().chain([b'.'])) {
        match (began, cell) {
            (None, b'#') => began = Some(x),
            (Some(x0), b'.') => {
                found.push((x0, x - 1));
                began = None;
            }
            _ => {}
        }
    }
    found
}
