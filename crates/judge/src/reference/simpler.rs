//! Simpler inputs in a format that only the course's validator knows.

/// Fewer lines, words and characters, then smaller numbers.
pub(crate) fn texts(text: &str) -> impl Iterator<Item = String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
    let characters: Vec<&str> = text.split_inclusive(|_| true).collect();
    let smaller_numbers = (0..words.len()).flat_map({
        let words = words.clone();
        move |at| {
            let (word, words) = (words[at].trim_end(), words.clone());
            let number = word.parse::<i64>().unwrap_or(0);
            let smaller = [0, 1, number / 2, number - number.signum()];
            smaller
                .into_iter()
                .filter(move |smaller| smaller.unsigned_abs() < number.unsigned_abs())
                .map(move |smaller| {
                    format!(
                        "{}{smaller}{}{}",
                        words[..at].concat(),
                        &words[at][word.len()..],
                        words[at + 1..].concat()
                    )
                })
        }
    });
    without_runs(lines)
        .chain(without_runs(words))
        .chain(smaller_numbers)
        .chain(without_runs(characters))
}

/// The text without one run of its pieces, longest runs first. An input often opens with the count of what
/// follows, so each is also offered with that count lowered to match.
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
        let count = shorter[..digits]
            .parse::<usize>()
            .ok()
            .and_then(|count| count.checked_sub(run.len()));
        let recounted = count
            .filter(|_| run.start > 0)
            .map(|count| format!("{count}{}", &shorter[digits..]));
        recounted.into_iter().chain([shorter])
    })
}
