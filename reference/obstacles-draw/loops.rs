//! Read the numbers in threes, lay out a free map of the right size, and paint each obstacle on it.
//!
//! The size has to come from all of the obstacles: the list is in no order, and the obstacle that
//! reaches furthest right need not be the one that starts furthest right.

pub(crate) fn draw(list: &str) -> String {
    let numbers = numbers(list);
    let (triples, _) = numbers.as_chunks::<3>();
    let (mut width, mut height) = (0, 0);
    for &[_, x1, y] in triples {
        width = width.max(x1);
        height = height.max(y);
    }
    let mut rows = vec![vec![b'.'; width]; height];
    for &[x0, x1, y] in triples {
        rows[y - 1][x0 - 1..x1].fill(b'#');
    }
    String::from_utf8(rows.join(&b'\n')).expect("every cell is ASCII") + "\n"
}

/// A number is complete at the first character that is not a digit. None of them is 0.
fn numbers(list: &str) -> Vec<usize> {
    let mut numbers = Vec::new();
    let mut number = 0;
    for byte in list.bytes() {
        if byte.is_ascii_digit() {
            number = number * 10 + usize::from(byte - b'0');
        } else if number > 0 {
            numbers.push(number);
            number = 0;
        }
    }
    numbers
}
