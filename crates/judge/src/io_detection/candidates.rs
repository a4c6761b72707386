//! Lists the conventions that a submission might use, likeliest first. A setting that the user gave is never varied.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use regex::bytes::Regex;

use super::arguments::{ArgumentChoices, Costed, TaskValue};
use crate::entry::Entry;
use golf_model::config::SourceHint;
use golf_model::convention_parts::{ArgumentStyle, ResultChannel, SequenceTerms, serialized_name};
use golf_model::submission::{Form, Settings};
use golf_model::task::TaskKind;
use golf_runner::language::conversions::{BUFFER, columns};
use golf_runner::language::source_sections;
use golf_runner::language::value_type::ValueType;

const MAX_ENTRY_POINTS: usize = 3;

/// A convention without its output format, which is chosen after the run.
pub(super) struct Candidate {
    pub settings: Settings,
    /// Whether the source looks as if it has another form.
    pub is_unlikely: bool,
}

pub(super) struct CandidateGenerator<'a> {
    entry: &'a Entry,
    given: &'a Settings,
    values: Vec<TaskValue>,
    pub result: ValueType,
    signs: BTreeMap<SourceHint, Regex>,
}

/// The setting that the user gave, or else all the `choices`.
fn given_or<T>(given: Option<T>, choices: impl IntoIterator<Item = (u32, T)>) -> Costed<T> {
    given.map_or_else(|| choices.into_iter().collect(), |given| vec![(0, given)])
}

/// Combines each candidate with each of its choices for one more setting.
fn expand<T>(
    candidates: Costed<Settings>,
    choices: impl Fn(&Settings) -> Costed<T>,
    set: impl Fn(&mut Settings, T),
) -> Costed<Settings> {
    let mut all = Vec::new();
    for (cost, candidate) in candidates {
        for (more, choice) in choices(&candidate) {
            let mut candidate = candidate.clone();
            set(&mut candidate, choice);
            all.push((cost + more, candidate));
        }
    }
    all
}

impl<'a> CandidateGenerator<'a> {
    pub(super) fn new(
        entry: &'a Entry,
        values: Vec<TaskValue>,
        result: ValueType,
    ) -> Result<CandidateGenerator<'a>> {
        let language = &entry.language;
        let mut signs = BTreeMap::new();
        for (&sign, pattern) in language.spec.signs.iter().flatten() {
            let key = || {
                format!(
                    "[languages.{}] signs.{}",
                    language.name,
                    serialized_name(sign)
                )
            };
            signs.insert(
                sign,
                source_sections::cached_regex(pattern).with_context(key)?,
            );
        }
        let given = &entry.submission.settings;
        Ok(CandidateGenerator {
            entry,
            given,
            values,
            result,
            signs,
        })
    }

    /// Every combination of settings, ordered by the sum of their costs.
    pub(super) fn all(&self) -> Vec<Candidate> {
        use SourceHint::{Args, Curried, Function, Literals, Prints, Stdin};
        let signs = [Function, Curried, Stdin, Args, Literals, Prints];
        let shown: Vec<SourceHint> = signs.into_iter().filter(|&sign| self.shows(sign)).collect();
        let form_of = |sign: &SourceHint| match sign {
            Stdin => Some(Form::Stdin),
            Args => Some(Form::Args),
            Function => Some(Form::Function),
            _ => None,
        };
        let likely: Vec<Form> = shown.iter().filter_map(form_of).collect();
        let is_unlikely = |form: Form| {
            // If the task has no input, a program shows no sign of reading it.
            let needs_sign = form != Form::Stdin || !self.values.is_empty();
            needs_sign && !likely.is_empty() && !likely.contains(&form)
        };
        let cost = |form| match form {
            _ if is_unlikely(form) => 6,
            Form::Function => u32::from(shown.contains(&Stdin) || shown.contains(&Args)),
            _ => u32::from(form == Form::Args && !shown.contains(&Args)),
        };
        let forms = [Form::Function, Form::Stdin, Form::Args].map(|form| (cost(form), form));
        let given_form = self.given.form.or(self.entry.task.spec.form);
        let forms = |_: &Settings| given_or(given_form, forms);

        let names = self.entry_points();
        let may_call =
            self.given.entry.is_none() && shown.contains(&Function) && shown.contains(&Stdin);
        let entry_points = |it: &Settings| {
            if it.form == Some(Form::Function) {
                return names.clone();
            }
            // A named function may read standard input as a program does.
            let named = names.iter().find(|(_, name)| name.is_some());
            let named = named.filter(|_| may_call && it.form == Some(Form::Stdin));
            let mut choices = vec![(0, self.given.entry.clone())];
            choices.extend(named.cloned());
            choices
        };
        let reads_no_input = !self.signs.is_empty() && likely.is_empty();
        let terms = |it: &Settings| self.terms(it.form == Some(Form::Stdin) && reads_no_input);
        let (for_functions, for_programs) = (self.takes(true), self.takes(false));
        let takes = |it: &Settings| match (it.form, it.terms) {
            (Some(Form::Variables), _) | (_, Some(SequenceTerms::Endless)) => {
                vec![(0, it.takes.clone())]
            }
            (Some(Form::Function), _) => for_functions.clone(),
            _ => for_programs.clone(),
        };
        let styles = |it: &Settings| self.passing_styles(it, &shown);
        let channels = |it: &Settings| given_or(self.given.result, self.channels(it, &shown));

        let all = vec![(0, self.given.clone())];
        let all = expand(all, forms, |it, form| it.form = Some(form));
        let all = expand(all, entry_points, |it, name| it.entry = name);
        let all = expand(all, terms, |it, terms| (it.terms, it.base) = terms);
        let all = expand(all, takes, |it, takes| it.takes = takes);
        let all = expand(all, styles, |it, how| (it.passed, it.final_newline) = how);
        let mut all = expand(all, channels, |it, channel| it.result = Some(channel));
        all.sort_by_key(|&(cost, _)| cost);
        let candidate = |(_, settings): (u32, Settings)| Candidate {
            is_unlikely: given_form.is_none() && settings.form.is_some_and(is_unlikely),
            settings,
        };
        all.into_iter().map(candidate).collect()
    }

    /// Whether the source or the flags match the language's pattern for this sign.
    fn shows(&self, sign: SourceHint) -> bool {
        let (source, flags) = (&self.entry.submission.source, self.given.flags());
        let matches = |it: &Regex| it.is_match(source) || it.is_match(flags.as_bytes());
        self.signs.get(&sign).is_some_and(matches)
    }

    /// The first captured group of each match of a sign's pattern, last match first.
    fn captured(&self, sign: SourceHint) -> Vec<String> {
        let Some(pattern) = self.signs.get(&sign) else {
            return Vec::new();
        };
        let matches = pattern.captures_iter(&self.entry.submission.source);
        let groups = matches.filter_map(|groups| groups.iter().skip(1).flatten().next());
        let texts: Vec<_> = groups
            .map(|it| String::from_utf8_lossy(it.as_bytes()))
            .collect();
        texts.into_iter().rev().map(String::from).collect()
    }

    /// The functions that might be called. `None` stands for the whole source as an expression.
    fn entry_points(&self) -> Costed<Option<String>> {
        if self.given.entry.is_some() || self.entry.task.spec.entry.is_some() {
            return vec![(0, self.given.entry.clone())];
        }
        let mut names = self.captured(SourceHint::Entry);
        names.dedup();
        // A function that is never called cannot be a helper, so it comes first.
        let source = String::from_utf8_lossy(&self.entry.submission.source);
        let words = || source.split(|c: char| !c.is_alphanumeric() && c != '_');
        names.sort_by_key(|name| words().filter(|word| word == name).count() != 1);
        let names = names.into_iter().take(MAX_ENTRY_POINTS);
        let named: Costed<_> = (0..).zip(names.map(Some)).collect();
        // In a compiled language, finding out that the source is not an expression would cost a build.
        let is_compiled = self.entry.language.spec.build.is_some();
        match (
            is_compiled,
            self.captured(SourceHint::Expression).is_empty(),
        ) {
            (true, true) if !named.is_empty() => named,
            (true, false) => vec![(0, None)],
            _ => [vec![(0, None)], named].concat(),
        }
    }

    /// The choices of `terms` and `base`. A program that reads no input is first tried as endless, because it would
    /// time out under the other choices.
    fn terms(&self, reads_no_input: bool) -> Costed<(Option<SequenceTerms>, Option<u8>)> {
        let Settings { terms, base, .. } = *self.given;
        if self.entry.task.spec.kind != Some(TaskKind::Sequence) {
            return vec![(0, (terms, base))];
        }
        let cost = |terms| u32::from(!reads_no_input || terms != SequenceTerms::Endless);
        let all = [
            SequenceTerms::Nth,
            SequenceTerms::First,
            SequenceTerms::Endless,
        ]
        .map(|it| (cost(it), it));
        let mut choices = Vec::new();
        for (cost, terms) in given_or(terms, all) {
            match (terms, base) {
                (SequenceTerms::Nth, None) => {
                    choices.extend([0, 1].map(|it| (cost, (Some(terms), Some(it)))))
                }
                _ => choices.push((cost, (Some(terms), base))),
            }
        }
        choices
    }

    fn takes(&self, is_function: bool) -> Costed<Option<Vec<String>>> {
        if self.given.takes.is_some() || self.values.is_empty() {
            return vec![(0, self.given.takes.clone())];
        }
        let parameters = self.captured(SourceHint::Parameters).into_iter().next();
        let inputs = ArgumentChoices {
            values: &self.values,
            buffer: self.buffer(),
            parameters: parameters.map(|text| text.split_terminator([',', '>']).count()),
        };
        inputs.all(is_function)
    }

    /// A function with more pointer parameters than the task has lists and strings may use one as an output buffer.
    fn buffer(&self) -> Option<String> {
        let declared = self.captured(SourceHint::Pointers).into_iter().next()?;
        let pointers = declared
            .split([',', ';'])
            .filter(|it| it.contains(['*', '[']));
        let is_pointer =
            |shape: &ValueType| matches!(shape, ValueType::String | ValueType::List(_));
        let pointer_values = self.values.iter().filter(|it| is_pointer(&it.shape));
        let change = if self.result.is_text() { "" } else { ":codes" };
        (is_pointer(&self.result) && pointers.count() > pointer_values.count())
            .then(|| format!("{BUFFER}{change}"))
    }

    /// Whether `takes` names only unchanged lists, which have equal lengths in each case.
    fn can_be_zipped(&self, takes: &[String]) -> bool {
        let case = |at: usize| self.values.iter().map(move |it| it.examples[at].clone());
        let is_plain = |take: &String| self.values.iter().any(|it| it.name == *take);
        let mut cases = 0..self.values.first().map_or(0, |it| it.examples.len());
        takes.iter().all(is_plain)
            && cases.all(|at| columns(&case(at).collect::<Vec<_>>()).is_some())
    }

    /// The choices of `passed` and `final_newline`.
    fn passing_styles(
        &self,
        candidate: &Settings,
        shown: &[SourceHint],
    ) -> Costed<(Option<ArgumentStyle>, Option<bool>)> {
        let (passed, final_newline) = (self.given.passed, self.given.final_newline);
        let takes = candidate.takes.as_deref().unwrap_or_default();
        let count = takes.len();
        let is_empty = count == 0 || candidate.terms == Some(SequenceTerms::Endless);
        if passed.is_some() || is_empty || candidate.form == Some(Form::Variables) {
            return vec![(0, (passed, final_newline))];
        }
        let unless_shown = |sign, cost| if shown.contains(&sign) { 0 } else { cost };
        let if_shown = |sign| u32::from(shown.contains(&sign));
        // In a compiled language each attempt costs a build, so the sign gets more weight.
        let is_compiled = self.entry.language.spec.build.is_some();
        let weight = if is_compiled { 4 } else { 1 };
        let is_function = candidate.form == Some(Form::Function);
        let mut styles = match is_function {
            true => vec![
                (
                    weight * if_shown(SourceHint::Curried) * u32::from(count > 1),
                    ArgumentStyle::Together,
                ),
                (
                    unless_shown(SourceHint::Curried, 3 * weight),
                    ArgumentStyle::Curried,
                ),
                (3 + weight, ArgumentStyle::List),
                (2, ArgumentStyle::Zipped),
            ],
            false => vec![
                (if_shown(SourceHint::Literals), ArgumentStyle::Lines),
                (
                    unless_shown(SourceHint::Literals, 2),
                    ArgumentStyle::Literals,
                ),
                (1, ArgumentStyle::Words),
                (
                    1 + unless_shown(SourceHint::Literals, 2),
                    ArgumentStyle::Commas,
                ),
                (4, ArgumentStyle::List),
                (4, ArgumentStyle::Zipped),
            ],
        };
        styles.retain(|&(cost, passed)| match passed {
            ArgumentStyle::Together | ArgumentStyle::Lines | ArgumentStyle::Literals => true,
            // With one value, a curried function may still need a final empty call.
            ArgumentStyle::Curried => count > 1 || cost == 0,
            ArgumentStyle::Zipped => count > 1 && self.can_be_zipped(takes),
            _ => count > 1,
        });
        // Quotes around a string would hide an off-by-one error in a program that does not evaluate its input.
        let ignores_literals = self.signs.contains_key(&SourceHint::Literals)
            && !shown.contains(&SourceHint::Literals);
        if !is_function && ignores_literals && self.values.iter().any(|it| it.shape.is_text()) {
            styles.retain(|(_, passed)| {
                matches!(passed, ArgumentStyle::Lines | ArgumentStyle::Words)
            });
        }
        let mut choices = Vec::new();
        for (cost, passed) in styles {
            choices.push((cost, (Some(passed), final_newline)));
            if candidate.form == Some(Form::Stdin) && final_newline.is_none() {
                choices.push((cost + 2, (Some(passed), Some(false))));
            }
        }
        choices
    }

    /// Where the result might be: returned, printed, left in an argument or given as the exit code.
    fn channels(&self, candidate: &Settings, shown: &[SourceHint]) -> Costed<ResultChannel> {
        let is_decision = self.entry.task.spec.kind == Some(TaskKind::Decision);
        if candidate.form != Some(Form::Function) {
            let by_exit = is_decision.then_some((3, ResultChannel::ExitCode));
            return [(0, ResultChannel::Printed)]
                .into_iter()
                .chain(by_exit)
                .collect();
        }
        if let Some(at) =
            (candidate.takes.iter().flatten()).position(|take| take.starts_with(BUFFER))
        {
            let left = ResultChannel::ARGUMENTS.get(at).map(|&it| (0, it));
            return left
                .into_iter()
                .chain([(1, ResultChannel::Returned)])
                .collect();
        }
        let printed = if shown.contains(&SourceHint::Prints) {
            0
        } else {
            4
        };
        let mut all = vec![
            (0, ResultChannel::Returned),
            (printed, ResultChannel::Printed),
        ];
        let is_whole_list = !matches!(
            candidate.terms,
            Some(SequenceTerms::Nth | SequenceTerms::Endless)
        );
        if is_whole_list && matches!(self.result, ValueType::List(_)) {
            all.push((1, ResultChannel::Several));
        }
        if !is_decision && candidate.terms.is_none() {
            let count = candidate.takes.as_ref().map_or(0, Vec::len);
            all.extend(
                ResultChannel::ARGUMENTS
                    .into_iter()
                    .take(count)
                    .map(|it| (3, it)),
            );
        }
        all
    }
}
