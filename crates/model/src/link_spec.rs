//! The keys of a language's definition that `golf post` needs for its permalinks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::toml_file;

/// How the site of a permalink runs the language.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinkSpec {
    /// The site's command that compiles a program. It is used only together with `run`.
    pub build: Option<Vec<String>>,
    /// The site's command that runs a program, if it differs from the language's own.
    pub run: Option<Vec<String>>,
    /// The flags that make the site's command behave as the language's own.
    pub flags: Vec<String>,
    /// Lines for the header, each by a regular expression that matches the sources which need it.
    pub headers: BTreeMap<String, String>,
    /// The ways to write arguments, each with a template for every kind of value.
    pub values: Vec<BTreeMap<String, String>>,
}

/// How the footer of a permalink calls one kind of function.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallSpec {
    /// A regular expression whose first group is the function's name or, with `bind`, the function itself. Without
    /// one, the name is the submission's `entry`.
    pub pattern: Option<String>,
    /// Code that gives a name to an anonymous function.
    pub bind: Option<String>,
    /// The program, with `{code}` for the function and `{calls}` for the lines that call it.
    pub around: Option<String>,
    /// The template of a call.
    pub call: Option<String>,
    /// The ways to print a label and the result of a call.
    #[serde(deserialize_with = "one_or_more")]
    pub show: Option<Vec<String>>,
    /// The ways to print a label and the argument in which a call leaves its result.
    #[serde(deserialize_with = "one_or_more")]
    pub show_argument: Option<Vec<String>>,
    /// Prints a label and the exit status of a call.
    pub show_status: Option<String>,
    /// Prints a label before a call that prints.
    pub before_printing: Option<String>,
    /// Ends the line after a call that prints.
    pub after_printing: Option<String>,
}

impl CallSpec {
    /// Returns this entry of a list with its missing templates taken from the entry before.
    pub fn following(&self, before: &CallSpec) -> CallSpec {
        let (own, before) = (self.clone(), before.clone());
        CallSpec {
            around: own.around.or(before.around),
            call: own.call.or(before.call),
            show: own.show.or(before.show),
            show_argument: own.show_argument.or(before.show_argument),
            before_printing: own.before_printing.or(before.before_printing),
            after_printing: own.after_printing.or(before.after_printing),
            ..own
        }
    }
}

fn one_or_more<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    toml_file::string_or_list(deserializer, |text| vec![text.to_owned()])
}
