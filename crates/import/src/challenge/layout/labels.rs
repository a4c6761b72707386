//! Reads cases whose sides are labelled `Input:` and `Output:`.

use super::super::line::{Line, TextCase, cell};
use super::{Layout, hanging, split_before};

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Input,
    Output,
    Explanation,
}

/// Parses a line that starts with a label. Returns the label and the rest of the line.
fn label(line: &Line) -> Option<(Field, String)> {
    let found = regex!(
        r"(?ix)^[\s\#*\[-]*(?:[0-9]+[.:)]\ +)?(?:(?:sample|example|test|expected|the)\ )?
          (?:(inputs?|in|stdin)|(outputs?|ouput|out|stdout|result|returns?)|explanation|reason|working)
          (?:\ ?\#?[0-9]{1,2})?[\]*]*\s*(?:(?::|=>?|->)[*_]*\ ?(.*)|$)"
    )
    .captures(&line.text)?;
    let field = match (found.get(1), found.get(2)) {
        (Some(_), _) => Field::Input,
        (_, Some(_)) => Field::Output,
        _ => Field::Explanation,
    };
    Some((field, found.get(3).map_or("", |it| it.as_str()).to_owned()))
}

pub(super) fn read(lines: &[Line]) -> Layout {
    let mut layout = Layout {
        is_labelled: true,
        ..Layout::default()
    };
    let (above, fields) = split_before(lines, label);
    layout.skip(above);
    // The inputs that have no output yet.
    let mut inputs = Vec::<(&Line, String)>::new();
    for ((field, rest), line, below) in fields {
        let both =
            regex!(r"(?i)^(.*?)(?:\s*(?:[,;|]|[-=]+>|→)\s*|\s+)\**out(?:put)?\**\s*[:=]\**(.*)$");
        match field {
            Field::Explanation => {}
            Field::Input => match both.captures(&rest).map(|it| it.extract().1) {
                Some([input, output]) => {
                    let case = TextCase::new(line.number, &cell(input), &cell(output));
                    layout.cases.push(case);
                    layout.skip(below);
                }
                None => inputs.push((line, side(line, &rest, below, &mut layout))),
            },
            Field::Output if inputs.is_empty() => layout.skipped.push(as_data(line)),
            Field::Output => {
                let is_numbered = |(line, _): &(&Line, String)| {
                    regex!(r"^\D{2,9}[0-9]\W*[:=]").is_match(&line.text)
                };
                if !inputs.iter().all(is_numbered) {
                    let lone = inputs.drain(..inputs.len() - 1);
                    layout.skipped.extend(lone.map(|(line, _)| as_data(line)));
                }
                let case = TextCase {
                    line: inputs[0].0.number,
                    output: side(line, &rest, below, &mut layout),
                    inputs: inputs.drain(..).map(|(_, text)| text).collect(),
                };
                let is_plural = regex!(r"(?i)^\W*outputs").is_match(&line.text);
                let reason = "these may be several cases";
                layout.doubts.add_if(is_plural, line.number, reason);
                layout.cases.push(case);
            }
        }
    }
    layout
        .skipped
        .extend(inputs.iter().map(|(line, _)| as_data(line)));
    layout
}

/// A label without its partner needs an explanation, even if it was taken for prose.
fn as_data(line: &Line) -> Line {
    Line {
        is_prose: false,
        ..line.clone()
    }
}

fn side(line: &Line, rest: &str, below: &[Line], layout: &mut Layout) -> String {
    if rest.trim().is_empty() {
        return layout.side(below);
    }
    let lines = hanging(line, rest, below);
    let own = lines
        .iter()
        .take_while(|it| !it.is_blank() && it.block == line.block)
        .count();
    layout.skip(&lines[own..]);
    layout.side(&lines[..own])
}
