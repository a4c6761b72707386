//! Describes an I/O convention in English.

use super::convention::Convention;
use super::conversions::{BUFFER, Take};
use golf_model::convention_parts::{ArgumentStyle, ResultChannel, SequenceTerms};
use golf_model::submission::Form;

/// Returns a phrase such as "a function that takes b, then a as code points, and returns the result".
pub fn describe(convention: &Convention) -> String {
    let what = match (convention.form, convention.passed) {
        (Form::Function, ArgumentStyle::Curried) => "a curried function",
        (Form::Function, _) => "a function",
        _ if convention.is_stdin_function => "a function",
        _ => "a program",
    };
    match input(convention) {
        Some(input) => format!("{what} that {input}, and {}", output(convention)),
        None => format!("{what} that {}", output(convention)),
    }
}

fn input(convention: &Convention) -> Option<String> {
    let values = match (&convention.takes, convention.terms) {
        (_, Some(SequenceTerms::Endless)) => return None,
        (Some(takes), _) if takes.is_empty() => return None,
        (Some(takes), terms) => {
            let is_alone = takes
                .iter()
                .all(|take| ["arg1", BUFFER].contains(&&*take.name));
            let words = |take: &Take| {
                let name = match terms {
                    _ if take.name == BUFFER => return "a buffer".to_owned(),
                    Some(_) => "n".to_owned(),
                    None if is_alone => "the input".to_owned(),
                    None => take.name.clone(),
                };
                Take {
                    name,
                    ..take.clone()
                }
                .describe()
            };
            takes.iter().map(words).collect::<Vec<_>>().join(", then ")
        }
        (None, Some(_)) => "n".to_owned(),
        (None, None) => "the input".to_owned(),
    };
    let is_one = convention
        .takes
        .as_ref()
        .is_none_or(|takes| takes.len() == 1);
    let style = match convention.passed {
        ArgumentStyle::List => ", in one list",
        ArgumentStyle::Zipped => ", zipped into one list",
        ArgumentStyle::Words => ", on one line with spaces between",
        ArgumentStyle::Commas => ", as literals with commas between",
        ArgumentStyle::Literals if is_one => ", as a literal",
        ArgumentStyle::Literals => ", as literals",
        ArgumentStyle::Lines if !is_one && convention.form == Form::Stdin => ", a line each",
        _ => "",
    };
    Some(match convention.form {
        Form::Function => format!("takes {values}{style}"),
        Form::Args => format!("takes {values} from the command line{style}"),
        Form::Variables => format!("finds {values} in its opening assignments"),
        Form::Stdin if convention.final_newline != Some(false) => {
            format!("reads {values} from standard input{style}")
        }
        Form::Stdin => format!("reads {values} from standard input{style}, with no final newline"),
    })
}

fn output(convention: &Convention) -> String {
    let result = match convention.terms {
        Some(SequenceTerms::Nth) => format!("the nth term counting from {}", convention.base),
        Some(SequenceTerms::First) => "the first n terms".to_owned(),
        Some(SequenceTerms::Endless) => "the terms without end".to_owned(),
        None => "the result".to_owned(),
    };
    let result = match &convention.result_reader {
        Some(reading) if reading.format.is_decision() => reading.format_phrase(""),
        Some(reading) if reading.channel == ResultChannel::Printed => {
            result + &reading.format_phrase(" as a literal")
        }
        Some(reading) => result + &reading.format_phrase(""),
        None => result,
    };
    let channel = convention.channel();
    match (channel, channel.argument()) {
        (_, Some(index)) => format!("leaves {result} in argument {}", index + 1),
        (ResultChannel::Printed, _) => format!("prints {result}"),
        (ResultChannel::ExitCode, _) => format!("exits with {result}"),
        (ResultChannel::Several, _) => format!("returns {result} as several values"),
        _ => format!("returns {result}"),
    }
}
