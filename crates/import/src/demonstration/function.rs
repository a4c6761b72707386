//! Proposes links for a function. The footer has one line for each case, which prints the input and the result.
//!
//! How a value is passed or printed can depend on what the function declares, so there is one proposal for each
//! combination that the language's definition offers.

use std::collections::BTreeMap;

use anyhow::Result;
use regex::Regex;

use super::literal::LiteralWriter;
use super::{Candidate, add_line, surround};
use crate::permalink::Permalink;
use golf_engine::Assessor;
use golf_engine::case::Case;
use golf_engine::entry::Entry;
use golf_model::convention_parts::{ArgumentStyle, ResultChannel};
use golf_model::link_spec::CallSpec;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::language::command::substitute;
use golf_runner::language::convention::Convention;
use golf_runner::language::template::Template;
use golf_runner::language::value_type::ValueType;

/// The variable that holds an argument in which the function leaves its result.
const RESULT_VARIABLE: &str = "result";

/// The arguments of one case, and the length of its expected result.
struct Call {
    arguments: Vec<Value>,
    length: usize,
}

struct FooterWriter<'a> {
    convention: &'a Convention,
    syntax: &'a CallSpec,
    literals: LiteralWriter<'a>,
    types: &'a [ValueType],
}

pub(super) fn candidates(
    entry: &Entry,
    assessor: &Assessor,
    base: &Permalink,
    cases: &[Case],
) -> Result<Vec<Vec<Candidate>>> {
    let (spec, convention) = (&entry.language.spec, &assessor.convention);
    let call = |case: &Case| {
        let arguments =
            convention.arguments(&case.input, assessor.reference.values(&case.input)?)?;
        let length = case.result().ok().and_then(|it| Some(it.items()?.len()));
        Ok(Call {
            arguments,
            length: length.unwrap_or(0),
        })
    };
    let calls = cases.iter().map(call).collect::<Result<Vec<_>>>()?;
    let column = |at| Vec::from_iter(calls.iter().filter_map(|call| call.arguments.get(at)));
    let types =
        Vec::from_iter((0..calls[0].arguments.len()).map(|at| ValueType::of_argument(&column(at))));
    let mut value_styles = spec.link.clone().unwrap_or_default().values;
    value_styles.resize(value_styles.len().max(1), BTreeMap::new());

    let (mut options, mut syntax) = (Vec::new(), CallSpec::default());
    for own in spec.calls.iter().flatten() {
        syntax = own.following(&syntax);
        for templates in &value_styles {
            let literals = LiteralWriter { spec, templates };
            let writer = FooterWriter {
                convention,
                syntax: &syntax,
                literals,
                types: &types,
            };
            for (name, named) in writer.named(entry, base)? {
                for show in writer.ways_to_show() {
                    options.push(vec![writer.candidate(
                        &name,
                        named.clone(),
                        &show,
                        &calls,
                    )?]);
                }
            }
        }
    }
    Ok(options)
}

impl FooterWriter<'_> {
    /// Fills in a template that may mention the types of the arguments.
    fn fill(&self, text: &str) -> Result<String> {
        let types = Vec::from_iter(self.types.iter().map(|it| self.literals.type_name(it)));
        let template = Template {
            placeholders: &[],
            conditions: &[
                ("curried", self.convention.passed == ArgumentStyle::Curried),
                (
                    "returned",
                    self.convention.channel() == ResultChannel::Returned,
                ),
            ],
            types: &types,
        };
        Ok(String::from_utf8(template.fill(text)?)?)
    }

    /// Returns each way to give the function a name: the name, and the link in which it has that name.
    fn named(&self, entry: &Entry, base: &Permalink) -> Result<Vec<(String, Permalink)>> {
        let source = String::from_utf8_lossy(&entry.submission.source);
        let given = (entry.submission.settings.entry.as_ref()).or(entry.task.spec.entry.as_ref());
        let pattern = self.syntax.pattern.as_deref().map(Regex::new).transpose()?;
        let found =
            pattern.and_then(|it| it.captures_iter(&source).filter_map(|it| it.get(1)).last());
        let Some(bind) = &self.syntax.bind else {
            let name = found
                .map(|it| it.as_str())
                .filter(|name| given.is_none_or(|it| it == name));
            let name = name.or(given
                .filter(|_| self.syntax.pattern.is_none())
                .map(String::as_str));
            return Ok(Vec::from_iter(
                name.map(|name| (name.to_owned(), base.clone())),
            ));
        };
        let Some(function) = found.filter(|_| given.is_none()) else {
            return Ok(Vec::new());
        };
        let bind = self.fill(bind)?;
        let name = bind
            .split([':', '='])
            .next()
            .and_then(|it| it.split_whitespace().last());
        let name = name.unwrap_or_default().to_owned();
        let (mut in_header, mut in_footer) = (base.clone(), base.clone());
        add_line(&mut in_header.header, &bind);
        // If imports precede the function, the header may not be able to name it. The footer then repeats it.
        add_line(
            &mut in_footer.footer,
            &format!("{bind}\n{}", function.as_str()),
        );
        let links = [Some(in_header), (function.start() > 0).then_some(in_footer)];
        Ok(links
            .into_iter()
            .flatten()
            .map(|link| (name.clone(), link))
            .collect())
    }

    /// The templates of a line that calls the function and prints its result.
    fn ways_to_show(&self) -> Vec<String> {
        let CallSpec {
            before_printing,
            after_printing,
            ..
        } = self.syntax.clone();
        let [before, after] = [before_printing, after_printing].map(Option::unwrap_or_default);
        match self.convention.channel() {
            ResultChannel::Printed => vec![format!("{before}{{arguments}}{after}")],
            ResultChannel::Returned | ResultChannel::Several => {
                self.syntax.show.clone().unwrap_or_default()
            }
            ResultChannel::ExitCode => self.syntax.show_status.iter().cloned().collect(),
            _ => self.syntax.show_argument.clone().unwrap_or_default(),
        }
    }

    fn candidate(
        &self,
        name: &str,
        mut link: Permalink,
        show: &str,
        calls: &[Call],
    ) -> Result<Candidate> {
        let label = |call: &Call| {
            let arguments = call
                .arguments
                .iter()
                .map(|it| it.literal(LiteralSyntax::Python));
            format!("{} ->", Vec::from_iter(arguments).join(", "))
        };
        let labels = Vec::from_iter(calls.iter().map(label));
        let lines = calls
            .iter()
            .zip(&labels)
            .map(|(call, label)| self.line(name, show, call, label));
        let lines = Vec::from_iter(lines).join("\n");
        let around = self.fill(self.syntax.around.as_deref().unwrap_or("{code}\n{calls}"))?;
        let (before, after) = around.split_once("{code}").unwrap_or(("", &around));
        surround(&mut link, before, &after.replace("{calls}", &lines));
        Ok(Candidate { link, labels })
    }

    fn line(&self, name: &str, show: &str, call: &Call, label: &str) -> String {
        let typed = call.arguments.iter().zip(self.types);
        let mut arguments =
            Vec::from_iter(typed.map(|(value, own)| self.literals.write(value, own)));
        let holder = self
            .convention
            .channel()
            .argument()
            .and_then(|at| arguments.get_mut(at));
        let variable = self
            .literals
            .templates
            .get("variable")
            .map_or(RESULT_VARIABLE, String::as_str);
        let value = holder
            .map(|it| std::mem::replace(it, variable.to_owned()))
            .unwrap_or_default();
        let fill = |template: &str, words: &[(&str, &str)]| {
            let word = |key: &str| {
                words
                    .iter()
                    .find(|(known, _)| *known == key)
                    .map(|(_, it)| *it)
            };
            substitute(template, word).to_string_lossy().into_owned()
        };
        let template = self.syntax.call.as_deref().unwrap_or("{name}({arguments})");
        let apply = |name: String, arguments: &String| {
            fill(template, &[("name", &name), ("arguments", arguments)])
        };
        let called = match self.convention.passed {
            ArgumentStyle::Curried => arguments.iter().fold(name.to_owned(), apply),
            _ => apply(name.to_owned(), &arguments.join(self.literals.separator())),
        };
        let words = [
            ("arguments", &*called),
            ("label", &self.literals.string(label)),
            ("value", &value),
            ("length", &call.length.to_string()),
        ];
        fill(show, &words)
    }
}
