//! Reads the inputs of a decision problem, which are listed below `Truthy` and `Falsy`.

use super::super::line::{Line, TextCase, cell, join};
use super::super::literal;
use super::{Layout, paragraphs, split_before};

/// If the line introduces the inputs that have one answer, returns that answer.
pub(crate) fn answer(line: &Line) -> Option<bool> {
    let is_caption = regex!(r"^[\p{L}\s(),'/-]{4,70}$").is_match(line.label());
    // A bare `True` is more often the output of the input above.
    let is_output = regex!(r"(?i)^\s*(?:true|false)\s*$").is_match(&line.text);
    let is_sentence = line.label().split(' ').count() > 4 && !line.text.trim_end().ends_with(':');
    let truthy = regex!(r"(?i)\b(?:truthy?|true)\b").is_match(line.label());
    let falsy = regex!(r"(?i)\b(?:false?y|false)\b").is_match(line.label());
    (is_caption && !is_output && !is_sentence && truthy != falsy).then_some(truthy)
}

pub(super) fn read(lines: &[Line]) -> Layout {
    let mut layout = Layout::default();
    let captions = Vec::from_iter(lines.iter().filter(|line| {
        line.text.trim_end().ends_with(':') && regex!(r"^\p{L}[\p{L} ()-]*$").is_match(line.label())
    }));
    // Two captions may also be opposites, as `Primes:` and `Non-primes:` are.
    let is_negated =
        |line: &Line| regex!(r"(?i)^(?:non|not |invalid|negative)").is_match(line.label());
    let by_opposites = |line: &Line| match captions[..] {
        [.., yes, no] if is_negated(no) && !is_negated(yes) => [no.number, yes.number]
            .iter()
            .position(|&it| it == line.number)
            .map(|at| at == 1),
        _ => None,
    };
    let (above, groups) = split_before(lines, |line| answer(line).or_else(|| by_opposites(line)));
    layout.skip(above);
    let all = || groups.iter().flat_map(|(_, _, below)| paragraphs(below));
    let inputs = |paragraph: &[Line]| {
        let is_input = |line: &&Line| line.is_data() && !line.is_caption();
        Vec::from_iter(paragraph.iter().filter(is_input).cloned())
    };
    let is_one_value = |line: &Line| {
        let text = literal::split_remark(&line.text).map_or(&*line.text, |(text, _)| text);
        literal::parse_row(text).is_some() && text.contains(['[', '(', '{', '"', '\''])
    };
    // If blank lines divide the groups, and a line is not a whole value, each paragraph is one input.
    let filled = Vec::from_iter(all().map(inputs).filter(|it| !it.is_empty()));
    let are_paragraphs = filled.len() > groups.len()
        && filled.iter().any(|it| it.len() > 1)
        && !filled.iter().flatten().all(is_one_value);
    for (answer, _, below) in &groups {
        let output = answer.to_string();
        for paragraph in paragraphs(below) {
            let own = inputs(paragraph);
            let others = paragraph
                .iter()
                .filter(|it| !it.is_data() || it.is_caption());
            layout.skip(&Vec::from_iter(others.cloned()));
            if !are_paragraphs {
                let case = |line: &Line| TextCase::new(line.number, &cell(&line.text), &output);
                layout.cases.extend(own.iter().map(case));
            } else if let [first, ..] = &own[..] {
                layout
                    .cases
                    .push(TextCase::new(first.number, &join(&own), &output));
                let is_rectangle = own.iter().all(|it| {
                    it.text.trim_end().chars().count() == first.text.trim_end().chars().count()
                });
                let reason = "this may be one input or several";
                layout.doubts.add_if(!is_rectangle, first.number, reason);
            }
        }
    }
    let is_list = |case: &&TextCase| {
        case.inputs[0].split([',', ' ']).count() > 4 && !case.inputs[0].contains('[')
    };
    if layout.cases.len() <= groups.len() * 2 {
        let lines = Vec::from_iter(layout.cases.iter().filter(is_list).map(|case| case.line));
        layout.doubts.add(lines, "this may be one input or several");
    }
    layout
}
