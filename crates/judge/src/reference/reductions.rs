//! Proposes simpler inputs without knowing their format. The course's validator then rejects the invalid ones.

/// Texts with fewer lines, then fewer words, then smaller numbers, then fewer characters.
pub(crate) fn simpler_texts(text: &str) -> impl Iterator<Item = String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
    let characters: Vec<&str> = text.split_inclusive(|_| true).collect();
    without_runs(lines)
        .chain(without_runs(words.clone()))
        .chain(with_smaller_numbers(words))
        .chain(without_runs(characters))
}

/// The text with one of its numbers moved towards zero.
fn with_smaller_numbers(words: Vec<&str>) -> impl Iterator<Item = String> {
    (0..words.len()).flat_map(move |at| {
        let word = words[at].trim_end();
        let number = word.parse::<i64>().unwrap_or(0);
        let mut smaller = vec![0, 1, number / 2, number - number.signum()];
        smaller.retain(|it| it.unsigned_abs() < number.unsigned_abs());
        let replace = |new| {
            let after = &words[at..].concat()[word.len()..];
            format!("{}{new}{after}", words[..at].concat())
        };
        smaller.into_iter().map(replace).collect::<Vec<_>>()
    })
}

/// The text without one run of consecutive pieces, longest runs first. An input often starts with a count of its
/// items, so each result is also offered with that count lowered to match.
fn without_runs(pieces: Vec<&str>) -> impl Iterator<Item = String> {
    let total = pieces.len();
    let lengths = std::iter::successors(Some(total.div_ceil(2)), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    let runs = lengths
        .filter(|&length| length > 0)
        .flat_map(move |length| {
            (0..total)
                .step_by(length)
                .map(move |start| start..total.min(start + length))
        });
    runs.flat_map(move |run| {
        let shorter = pieces[..run.start].concat() + &pieces[run.end..].concat();
        let digits = shorter.bytes().take_while(u8::is_ascii_digit).count();
        let count = shorter[..digits].parse::<usize>().ok();
        let count = count.and_then(|count| count.checked_sub(run.len()));
        let recounted = count
            .filter(|_| run.start > 0)
            .map(|count| format!("{count}{}", &shorter[digits..]));
        recounted.into_iter().chain([shorter])
    })
}
