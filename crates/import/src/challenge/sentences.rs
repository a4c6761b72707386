//! Reads cases that are written as a sentence, such as "For 3, the output should be 6."

use super::line::{Line, TextCase};
use super::literal;

/// Extracts the values from words such as "x is 9 and y is 5". If `is_marked` is set, a single word may be a value.
pub(crate) fn values(text: &str, is_marked: bool) -> Option<String> {
    let text = text.trim();
    let listed = regex!(r#"("[^"]*"|`[^`]*`)|(,? and )|( is )"#).replace_all(
        text,
        |found: &regex::Captures| match (found.get(1), found.get(2)) {
            (Some(quoted), _) => quoted.as_str().trim_matches('`').to_owned(),
            (_, Some(_)) => ", ".to_owned(),
            _ => "=".to_owned(),
        },
    );
    let is_remark = regex!(r"^\([\p{L} ]+\)$").is_match(text);
    let are_values = !is_remark && literal::has_values(&listed);
    let is_word = is_marked && regex!(r"^(?:\p{Lu}|\w*[0-9]\w*|\p{Lu}+)$").is_match(text);
    (are_values || is_word || regex!(r"^`[^`]+`$").is_match(text)).then(|| listed.into_owned())
}

/// Parses a sentence into an input and an output. The output is empty if it follows on the lines below.
pub(crate) fn parse_sentence(line: &Line) -> Option<(String, String)> {
    let sentence = regex!(
        r"(?ix)^(?:[-*+•]\ )?(?:for\ (?:example|instance),?\ |(?:so|then|also),?\ )?
        (?<lead>(?:(?:for|given|with|if|when|on)\ )?
            (?:(?:(?:an?|the|your)\ )?(?:input|string|list|array|number|integer)s?(?:\ (?:of|is|was|were|are))?:?\ )*)
        (?<input>.+?)(?:\ as\ (?:the\ |an\ )?input)?[,:.]?\ (?:then\ )?
        (?:(?:(?:the|your)\ (?:\w+\ )?)?(?:output|result|answer)\ (?:(?:should|would|will|must)\ be|is)
          |(?:(?:you|it|we|(?:the|your)\ (?:program|function|code|submission))\ )?
            (?:(?:should|would|will|must)\ )?(?:also\ )?
            (?:outputs?|returns?|prints?|gives?|yields?|produces?(?:\ output)?|becomes?|results?\ in))
        (?::|:?\ (?:\w+\(\w+\)\ =\ )?(?:an?\ )?(?<output>.+?)(?:\ value)?
            (?:[,.;:]?\ (?:because|since|as|\().*)?[.,;]?)$"
    );
    let text = line.text.replace("**", "").replace("\\$", "");
    let found = sentence.captures(text.trim())?;
    let input = values(&found["input"], !found["lead"].is_empty())?;
    let output = match found.name("output").map(|output| output.as_str()) {
        Some(word) if regex!(r"(?i)^(?:truthy|false?y)$").is_match(word) => word.to_owned(),
        Some(output) => values(output, true)?,
        None => String::new(),
    };
    Some((input, output))
}

/// Reads the cases. A single sentence is accepted only in a section of tests or examples.
pub(crate) fn read(lines: &mut [Line], is_whole_post: bool) -> Vec<TextCase> {
    let whole = |at: usize| {
        Some((
            at,
            parse_sentence(&lines[at]).filter(|case| !case.1.is_empty())?,
        ))
    };
    let found: Vec<_> = (0..lines.len()).filter_map(whole).collect();
    // If several similar sentences cannot be parsed, the one that was parsed may be incomplete too.
    let tells = |line: &&Line| {
        regex!(r"(?i)\b(?:output should|should (?:out|ret)|becomes|gives)").is_match(&line.text)
    };
    let is_alone = found.len() == 1 && lines.iter().filter(tells).count() > 2;
    if is_alone || (is_whole_post && found.len() < 2) {
        return Vec::new();
    }
    let case = |(at, (input, output)): (usize, (String, String))| {
        lines[at].consume();
        TextCase::new(lines[at].number, &input, &output)
    };
    found.into_iter().map(case).collect()
}
