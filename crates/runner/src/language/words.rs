//! A convention in words.

use super::convention::Convention;
use super::takes::{BUFFER, Take};
use golf_model::parts::{Channel, Passed, Terms};
use golf_model::submission::Form;

/// Such as "a function that takes b, then a as code points, and returns the result".
pub fn describe(convention: &Convention) -> String {
    let what = match (convention.form, convention.passed) {
        (Form::Function, Passed::Curried) => "a curried function",
        (Form::Function, _) => "a function",
        _ if convention.is_called => "a function",
        _ => "a program",
    };
    match input(convention) {
        Some(input) => format!("{what} that {input}, and {}", output(convention)),
        None => format!("{what} that {}", output(convention)),
    }
}

fn input(convention: &Convention) -> Option<String> {
    let values = match (&convention.takes, convention.terms) {
        (_, Some(Terms::Endless)) => return None,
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
                .words()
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
    let manner = match convention.passed {
        Passed::List => ", in one list",
        Passed::Zipped => ", zipped into one list",
        Passed::Words => ", on one line with spaces between",
        Passed::Commas => ", as literals with commas between",
        Passed::Literals if is_one => ", as a literal",
        Passed::Literals => ", as literals",
        Passed::Lines if !is_one && convention.form == Form::Stdin => ", a line each",
        _ => "",
    };
    Some(match convention.form {
        Form::Function => format!("takes {values}{manner}"),
        Form::Args => format!("takes {values} from the command line{manner}"),
        Form::Variables => format!("finds {values} in its opening assignments"),
        Form::Stdin if convention.final_newline => {
            format!("reads {values} from standard input{manner}")
        }
        Form::Stdin => format!("reads {values} from standard input{manner}, with no final newline"),
    })
}

fn output(convention: &Convention) -> String {
    let result = match convention.terms {
        Some(Terms::Nth) => format!("the nth term counting from {}", convention.base),
        Some(Terms::First) => "the first n terms".to_owned(),
        Some(Terms::Endless) => "the terms without end".to_owned(),
        None => "the result".to_owned(),
    };
    let result = match &convention.reading {
        Some(reading) if reading.how.decides() => reading.manner(""),
        Some(reading) if reading.channel == Channel::Printed => {
            result + &reading.manner(" as a literal")
        }
        Some(reading) => result + &reading.manner(""),
        None => result,
    };
    let channel = convention.channel();
    match (channel, channel.argument()) {
        (_, Some(index)) => format!("leaves {result} in argument {}", index + 1),
        (Channel::Printed, _) => format!("prints {result}"),
        (Channel::ExitCode, _) => format!("exits with {result}"),
        (Channel::Several, _) => format!("returns {result} as several values"),
        _ => format!("returns {result}"),
    }
}
