//! The conventions that a submission might have, likeliest first. A part that its settings give is never varied.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use regex::bytes::Regex;

use super::inputs::{Costed, Input, Inputs};
use crate::entry::Entry;
use golf_model::config::Sign;
use golf_model::parts::{Channel, Passed, Terms, spelled};
use golf_model::submission::{Form, Settings};
use golf_model::task::Kind;
use golf_runner::language::pieces;
use golf_runner::language::shape::Shape;
use golf_runner::language::takes::{BUFFER, columns};

const MOST_ENTRIES: usize = 3;

/// A convention, but for how its result is written, which needs no run of its own to try.
pub(crate) struct Way {
    pub settings: Settings,
    /// The source looks like another form.
    pub is_unlikely: bool,
}

pub(crate) struct Ways<'a> {
    entry: &'a Entry,
    given: &'a Settings,
    values: Vec<Input>,
    pub result: Shape,
    signs: BTreeMap<Sign, Regex>,
}

fn unless<T>(given: Option<T>, choices: impl IntoIterator<Item = (u32, T)>) -> Costed<T> {
    given.map_or_else(|| choices.into_iter().collect(), |given| vec![(0, given)])
}

/// Each of `ways` with each of the choices that it has for one more part.
fn crossed<T>(
    ways: Costed<Settings>,
    choices: impl Fn(&Settings) -> Costed<T>,
    set: impl Fn(&mut Settings, T),
) -> Costed<Settings> {
    let mut all = Vec::new();
    for (cost, way) in ways {
        for (more, choice) in choices(&way) {
            let mut way = way.clone();
            set(&mut way, choice);
            all.push((cost + more, way));
        }
    }
    all
}

impl<'a> Ways<'a> {
    pub(crate) fn new(entry: &'a Entry, values: Vec<Input>, result: Shape) -> Result<Ways<'a>> {
        let place = |sign| {
            format!(
                "[languages.{}] signs.{}",
                entry.language.name,
                spelled(sign)
            )
        };
        let compiled = |(&sign, pattern): (&Sign, &String)| {
            Ok((
                sign,
                pieces::compiled(pattern).with_context(|| place(sign))?,
            ))
        };
        let signs = entry
            .language
            .spec
            .signs
            .iter()
            .flatten()
            .map(compiled)
            .collect::<Result<_>>()?;
        let given = &entry.submission.settings;
        Ok(Ways {
            entry,
            given,
            values,
            result,
            signs,
        })
    }

    pub(crate) fn all(&self) -> Vec<Way> {
        use Sign::{Args, Curried, Function, Literals, Prints, Stdin};
        let signs = [Function, Curried, Stdin, Args, Literals, Prints];
        let shown: Vec<Sign> = signs.into_iter().filter(|&sign| self.shows(sign)).collect();
        let form_signs = [
            (Form::Stdin, Stdin),
            (Form::Args, Args),
            (Form::Function, Function),
        ];
        let is_unlikely = |form: Option<Form>| {
            let mut likely = form_signs
                .iter()
                .filter(|(_, sign)| shown.contains(sign))
                .peekable();
            // A program that takes no input shows no sign of how.
            let is_sure =
                likely.peek().is_some() && (form != Some(Form::Stdin) || !self.values.is_empty());
            is_sure && likely.all(|&(it, _)| Some(it) != form)
        };
        let forms = [Form::Function, Form::Stdin, Form::Args].map(|form| match form {
            _ if is_unlikely(Some(form)) => (6, form),
            Form::Function => (
                u32::from(shown.contains(&Stdin) || shown.contains(&Args)),
                form,
            ),
            _ => (
                u32::from(form == Form::Args && !shown.contains(&Args)),
                form,
            ),
        });
        let (given, entries) = (
            self.given.form.or(self.entry.task.spec.form),
            self.entries(),
        );
        let (for_functions, for_programs) = (self.takes(true), self.takes(false));
        let is_function = |way: &Settings| way.form == Some(Form::Function);
        let is_endless = |way: &Settings| way.terms == Some(Terms::Endless);

        let takes_nothing =
            !self.signs.is_empty() && form_signs.iter().all(|(_, sign)| !shown.contains(sign));

        let ways = vec![(0, self.given.clone())];
        let ways = crossed(
            ways,
            |_| unless(given, forms),
            |way, form| way.form = Some(form),
        );
        let entries = |way: &Settings| match is_function(way) {
            true => entries.clone(),
            false => {
                let may_read = way.form == Some(Form::Stdin)
                    && self.given.entry.is_none()
                    && [Function, Stdin].iter().all(|sign| shown.contains(sign));
                let named = entries
                    .iter()
                    .filter(|(_, name)| may_read && name.is_some());
                [(0, self.given.entry.clone())]
                    .into_iter()
                    .chain(named.take(1).cloned())
                    .collect()
            }
        };
        let ways = crossed(ways, entries, |way, entry| way.entry = entry);
        let ways = crossed(
            ways,
            |way| self.terms(way.form == Some(Form::Stdin) && takes_nothing),
            |way, terms| (way.terms, way.base) = terms,
        );
        let takes = |way: &Settings| match is_function(way) {
            _ if is_endless(way) || way.form == Some(Form::Variables) => {
                vec![(0, way.takes.clone())]
            }
            true => for_functions.clone(),
            false => for_programs.clone(),
        };
        let ways = crossed(ways, takes, |way, takes| way.takes = takes);
        let passings = |way: &Settings| self.passings(way, &shown);
        let ways = crossed(ways, passings, |way, it| {
            (way.passed, way.final_newline) = it
        });
        let channels = |way: &Settings| unless(self.given.result, self.channels(way, &shown));
        let mut ways = crossed(ways, channels, |way, channel| way.result = Some(channel));
        ways.sort_by_key(|&(cost, _)| cost);
        let way = |(_, settings): (u32, Settings)| Way {
            is_unlikely: given.is_none() && is_unlikely(settings.form),
            settings,
        };
        ways.into_iter().map(way).collect()
    }

    fn shows(&self, sign: Sign) -> bool {
        let texts = [
            &self.entry.submission.source[..],
            self.given.flags().as_bytes(),
        ];
        (self.signs.get(&sign))
            .is_some_and(|pattern| texts.iter().any(|text| pattern.is_match(text)))
    }

    /// The first group of each match, from the last to the first.
    fn captured(&self, sign: Sign) -> Vec<String> {
        let Some(pattern) = self.signs.get(&sign) else {
            return Vec::new();
        };
        let matches = pattern.captures_iter(&self.entry.submission.source);
        let groups = matches.filter_map(|groups| groups.iter().skip(1).flatten().next());
        let mut texts: Vec<String> = groups
            .map(|it| String::from_utf8_lossy(it.as_bytes()).into())
            .collect();
        texts.reverse();
        texts
    }

    fn entries(&self) -> Costed<Option<String>> {
        if self.given.entry.is_some() || self.entry.task.spec.entry.is_some() {
            return vec![(0, self.given.entry.clone())];
        }
        let mut names = self.captured(Sign::Entry);
        names.dedup();
        // A name that is never used is no helper.
        let source = String::from_utf8_lossy(&self.entry.submission.source);
        let words = || source.split(|c: char| !c.is_alphanumeric() && c != '_');
        names.sort_by_key(|name| words().filter(|word| word == name).count() != 1);
        let names = names.into_iter().take(MOST_ENTRIES);
        let named: Costed<_> = (0..).zip(names.map(Some)).collect();
        // To learn that the source is no expression would cost a build.
        let is_compiled = self.entry.language.spec.build.is_some();
        match (is_compiled, self.captured(Sign::Expression).is_empty()) {
            (true, true) if !named.is_empty() => named,
            (true, false) => vec![(0, None)],
            _ => [vec![(0, None)], named].concat(),
        }
    }

    /// A program that shows no way to take input is tried as endless first, as it would use up the time of the others.
    fn terms(&self, is_deaf: bool) -> Costed<(Option<Terms>, Option<u8>)> {
        let Settings { terms, base, .. } = *self.given;
        if self.entry.task.spec.kind != Some(Kind::Sequence) {
            return vec![(0, (terms, base))];
        }
        let choices = unless(
            terms,
            [Terms::Nth, Terms::First, Terms::Endless]
                .map(|it| (u32::from(!is_deaf || it != Terms::Endless), it)),
        );
        let with_bases = |(cost, terms)| match (terms, base) {
            (Terms::Nth, None) => vec![
                (cost, (Some(terms), Some(0))),
                (cost, (Some(terms), Some(1))),
            ],
            _ => vec![(cost, (Some(terms), base))],
        };
        choices.into_iter().flat_map(with_bases).collect()
    }

    fn takes(&self, is_function: bool) -> Costed<Option<Vec<String>>> {
        if self.given.takes.is_some() || self.values.is_empty() {
            return vec![(0, self.given.takes.clone())];
        }
        let parameters = self.captured(Sign::Parameters).into_iter().next();
        let inputs = Inputs {
            values: &self.values,
            buffer: self.buffer(),
            parameters: parameters.map(|text| text.split_terminator([',', '>']).count()),
        };
        inputs.all(is_function)
    }

    /// A function with more pointers than the task has lists and strings may put its result behind one.
    fn buffer(&self) -> Option<String> {
        let declared = self.captured(Sign::Pointers).into_iter().next()?;
        let pointers = declared
            .split([',', ';'])
            .filter(|it| it.contains(['*', '[']));
        let is_held = |shape: &Shape| matches!(shape, Shape::String | Shape::List(_));
        let held = self.values.iter().filter(|it| is_held(&it.shape));
        let change = if self.result.is_text() { "" } else { ":codes" };
        (is_held(&self.result) && pointers.count() > held.count())
            .then(|| format!("{BUFFER}{change}"))
    }

    /// Whether `takes` are unchanged lists that have one length in each case.
    fn can_be_zipped(&self, takes: &[String]) -> bool {
        let case = |at: usize| self.values.iter().map(move |it| it.examples[at].clone());
        let is_plain = |take: &String| self.values.iter().any(|it| it.name == *take);
        let mut cases = 0..self.values.first().map_or(0, |it| it.examples.len());
        takes.iter().all(is_plain)
            && cases.all(|at| columns(&case(at).collect::<Vec<_>>()).is_some())
    }

    /// With whether standard input ends in a newline.
    fn passings(&self, way: &Settings, shown: &[Sign]) -> Costed<(Option<Passed>, Option<bool>)> {
        let Settings {
            passed,
            final_newline,
            ..
        } = *self.given;
        let count = way.takes.as_ref().map_or(0, Vec::len);
        let is_empty = count == 0 || way.terms == Some(Terms::Endless);
        if passed.is_some() || is_empty || way.form == Some(Form::Variables) {
            return vec![(0, (passed, final_newline))];
        }
        let unless_shown = |sign, cost| if shown.contains(&sign) { 0 } else { cost };
        let if_shown = |sign| u32::from(shown.contains(&sign));
        // Where each try costs a build, the sign is trusted further.
        let trust = if self.entry.language.spec.build.is_some() {
            4
        } else {
            1
        };
        let (for_one, for_more) = match way.form {
            Some(Form::Function) => (
                vec![(
                    trust * if_shown(Sign::Curried) * u32::from(count > 1),
                    Passed::Together,
                )],
                vec![
                    (unless_shown(Sign::Curried, 3 * trust), Passed::Curried),
                    (3 + trust, Passed::List),
                    (2, Passed::Zipped),
                ],
            ),
            _ => (
                vec![
                    (if_shown(Sign::Literals), Passed::Lines),
                    (unless_shown(Sign::Literals, 2), Passed::Literals),
                ],
                vec![
                    (1, Passed::Words),
                    (1 + unless_shown(Sign::Literals, 2), Passed::Commas),
                    (4, Passed::List),
                    (4, Passed::Zipped),
                ],
            ),
        };
        // With one value, a curried function may still want an empty call.
        let suits_count =
            |&(cost, passed): &(u32, Passed)| count > 1 || passed == Passed::Curried && cost == 0;
        let is_possible = |(_, passed): &(u32, Passed)| {
            *passed != Passed::Zipped
                || self.can_be_zipped(way.takes.as_deref().unwrap_or_default())
        };
        let for_more = for_more.into_iter().filter(suits_count).filter(is_possible);
        let choices = for_one.into_iter().chain(for_more);
        // Quotes that it does not ask for would excuse a program that is off by one.
        let has_text = self.values.iter().any(|it| it.shape.is_text());
        let is_unasked = has_text
            && way.form != Some(Form::Function)
            && self.signs.contains_key(&Sign::Literals)
            && !shown.contains(&Sign::Literals);
        let choices =
            choices.filter(|(_, it)| !is_unasked || matches!(it, Passed::Lines | Passed::Words));
        let with_endings = |(cost, passed)| {
            let bare = (way.form == Some(Form::Stdin) && final_newline.is_none())
                .then_some((cost + 2, (Some(passed), Some(false))));
            [(cost, (Some(passed), final_newline))]
                .into_iter()
                .chain(bare)
        };
        choices.flat_map(with_endings).collect()
    }

    fn channels(&self, way: &Settings, shown: &[Sign]) -> Costed<Channel> {
        let is_decision = self.entry.task.spec.kind == Some(Kind::Decision);
        if way.form != Some(Form::Function) {
            let by_exit = is_decision.then_some((3, Channel::ExitCode));
            return [(0, Channel::Printed)].into_iter().chain(by_exit).collect();
        }
        if let Some(at) = (way.takes.iter().flatten()).position(|take| take.starts_with(BUFFER)) {
            let left = Channel::ARGUMENTS.get(at).map(|&it| (0, it));
            return left.into_iter().chain([(1, Channel::Returned)]).collect();
        }
        let printed = if shown.contains(&Sign::Prints) { 0 } else { 4 };
        let mut all = vec![(0, Channel::Returned), (printed, Channel::Printed)];
        let is_one_term = way.terms == Some(Terms::Nth);
        if matches!(self.result, Shape::List(_))
            && !is_one_term
            && way.terms != Some(Terms::Endless)
        {
            all.push((1, Channel::Several));
        }
        if !is_decision && way.terms.is_none() {
            let count = way.takes.as_ref().map_or(0, Vec::len);
            all.extend(Channel::ARGUMENTS.into_iter().take(count).map(|it| (3, it)));
        }
        all
    }
}
