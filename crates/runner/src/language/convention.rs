//! Turns a case's input into what a program in each of the four forms receives.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::customs::Customs;
use super::harness::{self, Calling, Harness};
use super::quine::Quine;
use super::reading::Reading;
use super::shape::Shape;
use super::takes::{self, Take};
use super::variables::Opening;
use super::{Language, command, contradictions};
use golf_model::parts::{Channel, Passed, ResultAs, Terms};
use golf_model::submission::{Form, Submission};
use golf_model::suggest;
use golf_model::task::{Comparison, InputKind, Kind, Task};
use golf_model::value::{Dialect, Value};

/// The named parts of an input.
pub type Values = Vec<(String, Value)>;

/// What one run receives.
#[derive(Default)]
pub struct Call {
    pub args: Vec<OsString>,
    pub stdin: Vec<u8>,
    /// Put in the scratch folder.
    pub files: Vec<(OsString, Vec<u8>)>,
    /// Replaces the program's text for this run.
    pub source: Option<Vec<u8>>,
}

impl Call {
    pub fn reading(stdin: &[u8]) -> Call {
        Call {
            stdin: stdin.to_vec(),
            ..Call::default()
        }
    }
}

/// A case's input, its values, and its result if that is a value.
pub type Example = (Vec<u8>, Values, Option<Value>);

/// What a convention must know of its task's cases.
pub struct Examples<'a> {
    /// The number of values that the task has.
    pub arity: usize,
    /// Called only for a harness that needs types.
    pub cases: &'a dyn Fn() -> Result<Vec<Example>>,
}

/// How a submission takes input and gives output: its settings, checked against its task and language.
pub struct Convention {
    pub form: Form,
    pub base: u8,
    pub(crate) takes: Option<Vec<Take>>,
    pub passed: Passed,
    pub(crate) final_newline: bool,
    /// Set if the task is a sequence.
    pub terms: Option<Terms>,
    /// Where the result is, if the settings say.
    pub result: Option<Channel>,
    /// Set if its answers stand for the task's results, rather than being them.
    pub reading: Option<Reading>,
    /// Whether one process can be given many cases.
    pub takes_batches: bool,
    /// Whether it is a function that is called once, to do what a program would.
    pub is_called: bool,
    /// The files of the program, its main one first.
    pub files: Vec<(OsString, Vec<u8>)>,
    /// For the interpreter or the compiler.
    pub flags: String,
    pub customs: Customs,
    pub quine: Option<Quine>,
    task: Arc<Task>,
    takes_values: bool,
    join: Option<String>,
    dialect: Dialect,
    opening: Option<Opening>,
    surround: [Vec<u8>; 2],
}

pub fn form_of(submission: &Submission, task: Option<&Task>) -> Form {
    let settings = &submission.settings;
    let by_entry = settings.entry.as_ref().map(|_| Form::Function);
    settings.form.or(by_entry).unwrap_or(usual_form(task))
}

pub fn usual_form(task: Option<&Task>) -> Form {
    let Some(Task { spec, .. }) = task else {
        return Form::Stdin;
    };
    spec.form.unwrap_or(match spec.input {
        InputKind::Arguments => Form::Args,
        InputKind::Json => Form::Function,
        InputKind::Text | InputKind::None => Form::Stdin,
    })
}

/// The opening assignments of a source in the `variables` form.
pub fn opening_of(
    submission: &Submission,
    task: Option<&Task>,
    language: &Language,
) -> Result<Opening> {
    let (Some(comment), None) = (&language.spec.comment, &language.spec.build) else {
        bail!("{} has no `variables` form", language.title());
    };
    let names = match (&submission.settings.takes, task) {
        (Some(takes), _) => tidy(takes),
        (None, Some(task)) if task.spec.values.is_empty() && task.spec.input == InputKind::Text => {
            vec!["input".into()]
        }
        (None, Some(task)) => task.spec.values.clone(),
        (None, None) => bail!(
            "the `variables` form needs --task or --takes, to know which assignments are not counted"
        ),
    };
    Ok(Opening::find(&submission.source, &names, comment))
}

fn tidy(takes: &[String]) -> Vec<String> {
    takes
        .iter()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

impl Convention {
    pub fn new(
        submission: &Submission,
        task: &Arc<Task>,
        language: &Language,
        examples: &Examples,
    ) -> Result<Convention> {
        let (settings, spec) = (&submission.settings, &task.spec);
        let form = form_of(submission, Some(task));
        let called = (settings.entry.as_ref().zip(language.spec.caller.as_ref()))
            .filter(|(entry, _)| form == Form::Stdin && harness::is_name(entry));
        contradictions::check(settings, form, task, called.is_some())?;
        let take = |text: &String| Take::parse(text, &spec.values);
        let takes = settings
            .takes
            .as_deref()
            .map(|takes| tidy(takes).iter().map(take).collect());
        let is_sequence = spec.kind == Some(Kind::Sequence);
        let is_arranged = !settings
            .only(&["takes", "join", "passed", "final_newline"])
            .is_empty();
        let base = settings.base.unwrap_or(0);
        let header = settings.header.as_ref().map(|header| format!("{header}\n"));
        let footer = settings.footer.as_ref().map(|footer| format!("\n{footer}"));
        let [header, footer] = [header, footer].map(Option::unwrap_or_default);
        let whole = [header.as_bytes(), &submission.source, footer.as_bytes()].concat();
        let mut customs = Customs::of(&language.spec, form, &whole)?;
        if let Some((entry, caller)) = called {
            customs.around[1] += &caller.replace("{entry}", entry);
        }
        let [before, after] = customs.around.clone();
        let mut convention = Convention {
            takes: takes.transpose()?,
            passed: settings.passed.unwrap_or(match form {
                Form::Function => Passed::Together,
                _ => Passed::Lines,
            }),
            final_newline: settings.final_newline != Some(false),
            terms: is_sequence.then(|| settings.terms.unwrap_or(Terms::Nth)),
            result: settings.result,
            reading: None,
            quine: None,
            takes_batches: false,
            is_called: called.is_some(),
            files: Vec::new(),
            flags: customs.flags(settings.flags()),
            task: task.clone(),
            takes_values: form != Form::Stdin
                || is_arranged
                || base != 0
                || spec.free
                || spec.kind.is_some(),
            join: (settings.join.as_ref())
                .map(|join| join.replace("\\n", "\n").replace("\\t", "\t")),
            dialect: language.spec.literals.unwrap_or(Dialect::Json),
            opening: (form == Form::Variables)
                .then(|| opening_of(submission, Some(task), language))
                .transpose()?,
            surround: [before + &header, footer + &after].map(String::into_bytes),
            customs,
            form,
            base,
        };
        if spec.free
            || spec.kind.is_some()
            || !settings.only(&["result_as", "yes", "no"]).is_empty()
        {
            let (channel, terms) = (convention.channel(), task.published_cases()?.len());
            convention.reading = Some(Reading::new(settings, spec, language, channel, terms)?);
        }
        convention.add_files(submission, language, examples)?;
        Ok(convention)
    }

    fn add_files(
        &mut self,
        submission: &Submission,
        language: &Language,
        examples: &Examples,
    ) -> Result<()> {
        if let Some(unbuffered) = language
            .spec
            .unbuffered
            .as_ref()
            .filter(|_| self.is_stopped())
        {
            self.flags = format!("{} {}", unbuffered.flags, self.flags)
                .trim()
                .to_owned();
            if !unbuffered.header.is_empty() {
                self.surround[0].splice(..0, format!("{}\n", unbuffered.header).bytes());
            }
        }
        let source = [&self.surround[0][..], &submission.source, &self.surround[1]].concat();
        if self.task.spec.comparison() == Comparison::Quine {
            ensure!(
                matches!(self.form, Form::Stdin | Form::Args),
                "a quine is a whole program, in the `stdin` or the `args` form"
            );
            self.quine = Some(Quine::new(language, &submission.source, &source));
        }
        if self.form != Form::Function {
            self.files = vec![(language.file_name("main").into(), source)];
            return Ok(());
        }
        let harness = Harness::of(language)?;
        let entry = submission
            .settings
            .entry
            .as_ref()
            .or(self.task.spec.entry.as_ref());
        let (arguments, result) = match harness.needs_types(&source) {
            true => self.shapes(&(examples.cases)()?)?,
            false => (vec![Shape::Any; self.arity(examples)], Shape::Any),
        };
        let calling = Calling {
            entry: entry.map_or("", |entry| entry.trim()),
            is_curried: self.passed == Passed::Curried,
            channel: self.channel(),
            plain_results: self.task.spec.plain_results,
            may_leave: self.task.spec.free,
            endless: self.reading.as_ref().and_then(|reading| reading.endless),
            arguments,
            result,
        };
        self.takes_batches = harness.takes_batches()
            && calling.endless.is_none()
            && calling.channel != Channel::ExitCode;
        self.files = vec![
            (
                language.file_name("main").into(),
                harness.filled(&source, &calling)?,
            ),
            (language.file_name("source").into(), source),
        ];
        Ok(())
    }

    fn arity(&self, examples: &Examples) -> usize {
        match (self.terms, self.passed) {
            (Some(Terms::Endless), _) => 0,
            (_, Passed::List | Passed::Zipped) => 1,
            _ => self.takes.as_ref().map_or(examples.arity, Vec::len),
        }
    }

    /// Those of a function's arguments, and of its result.
    fn shapes(&self, cases: &[Example]) -> Result<(Vec<Shape>, Shape)> {
        let calls = cases
            .iter()
            .map(|(input, values, _)| self.arguments(input, values.clone()));
        let calls = calls.collect::<Result<Vec<_>>>()?;
        let arity = calls.iter().map(Vec::len).min().unwrap_or(0);
        let argument =
            |index| Shape::given(&calls.iter().map(|call| &call[index]).collect::<Vec<_>>());
        let result = match (
            Shape::of(cases.iter().flat_map(|(_, _, result)| result)),
            self.terms,
        ) {
            (Shape::List(term), Some(Terms::Nth)) => *term,
            (Shape::Unknown, _) => Shape::Any,
            (shape, _) => shape,
        };
        let result = match self.reading.as_ref().map_or(ResultAs::Value, |it| it.how) {
            how if how.is_text() => Shape::String,
            how => result.written(how),
        };
        Ok(((0..arity).map(argument).collect(), result))
    }

    pub fn channel(&self) -> Channel {
        self.result.unwrap_or(match self.form {
            Form::Function => Channel::Returned,
            _ => Channel::Printed,
        })
    }

    /// Whether it prints until it is stopped.
    pub fn is_stopped(&self) -> bool {
        self.reading.as_ref().is_some_and(Reading::is_stopped)
    }

    /// Whether the program gets the task's values, rather than the input as it is.
    pub fn takes_values(&self) -> bool {
        self.takes_values
    }

    /// What a function is called with.
    pub fn arguments(&self, input: &[u8], values: Values) -> Result<Vec<Value>> {
        Ok(self
            .taken(input, values)?
            .into_iter()
            .map(|(_, value)| value)
            .collect())
    }

    /// A program's lines of input, or its arguments.
    fn lines(&self, values: &Values) -> Vec<String> {
        let values = values.iter().map(|(_, value)| value);
        let literals = values.clone().map(|value| value.literal(self.dialect));
        match self.passed {
            _ if values.len() == 0 => Vec::new(),
            Passed::Literals | Passed::List | Passed::Zipped => literals.collect(),
            Passed::Commas => vec![literals.collect::<Vec<_>>().join(",")],
            Passed::Words => {
                let words: Vec<String> = values.map(|value| takes::joined(value, " ")).collect();
                vec![words.join(" ")]
            }
            _ => values.flat_map(spread).collect(),
        }
    }

    /// `values` are those of `input`, and are needed only if the program [takes them](Self::takes_values).
    pub fn call(&self, input: &[u8], values: Values) -> Result<Call> {
        if !self.takes_values() {
            return Ok(Call::reading(input));
        }
        let values = self.taken(input, values)?;
        let words = || self.lines(&values).into_iter();
        let mut call = Call::default();
        match (self.form, &self.opening) {
            (Form::Stdin, _) => {
                call.stdin = match self
                    .task
                    .spec
                    .layout
                    .as_ref()
                    .filter(|_| self.takes.is_none() && self.passed == Passed::Lines)
                {
                    Some(layout) => {
                        let value = |name: &str| values.iter().find(|(known, _)| known == name);
                        command::substitute(layout, |name| Some(spread(&value(name)?.1).join("\n")))
                            .into_vec()
                    }
                    None => words()
                        .map(|line| line + "\n")
                        .collect::<String>()
                        .into_bytes(),
                };
                call.stdin
                    .pop_if(|last| *last == b'\n' && !self.final_newline);
            }
            (Form::Args, _) => (call.args, call.stdin) = self.customs.pass(words()),
            (_, Some(opening)) => {
                let [header, footer] = &self.surround;
                call.source = Some(
                    [
                        &header[..],
                        &opening.with_values(&values, self.dialect),
                        footer,
                    ]
                    .concat(),
                );
            }
            (_, None) => {
                let arguments = Value::List(values.into_iter().map(|(_, value)| value).collect());
                call.stdin = arguments.literal(self.dialect).into_bytes();
            }
        }
        Ok(call)
    }

    /// The values that the program takes, in its order and its way of counting.
    fn taken(&self, input: &[u8], mut values: Values) -> Result<Values> {
        if self.takes.is_some() && self.task.spec.input == InputKind::Text {
            let lines = Value::lines(&String::from_utf8_lossy(input));
            values.push(("lines".into(), Value::List(lines)));
        }
        if self
            .takes
            .iter()
            .flatten()
            .any(|take| take.name == takes::BUFFER)
        {
            values.push((takes::BUFFER.into(), Value::Text(String::new())));
        }
        for (name, value) in &mut values {
            if let Some((rows, separator)) = value.strings().zip(self.join.as_ref()) {
                *value = Value::Text(rows.join(separator));
            }
            // A sequence's cases count from 1.
            let raise = match self.terms {
                Some(Terms::Nth) => Some(i64::from(self.base) - 1),
                _ => self
                    .task
                    .spec
                    .coordinates
                    .contains(name)
                    .then_some(self.base.into()),
            };
            if let (Value::Number(digits), Some(raise)) = (&mut *value, raise) {
                let number: i64 = digits
                    .parse()
                    .with_context(|| format!("coordinate `{name}` is not an integer"))?;
                *digits = number.saturating_add(raise).to_string();
            }
        }
        let values = match (&self.takes, self.terms) {
            (_, Some(Terms::Endless)) => return Ok(Vec::new()),
            (Some(takes), _) => {
                let picked = takes.iter().map(|take| self.pick(take, &values));
                picked.collect::<Result<Vec<_>>>()?.concat()
            }
            (None, _) => values,
        };
        if !matches!(self.passed, Passed::List | Passed::Zipped) {
            return Ok(values);
        }
        let mut all: Vec<Value> = values.into_iter().map(|(_, value)| value).collect();
        if self.passed == Passed::Zipped {
            let rows = takes::columns(&all).context("only lists of one length can be zipped")?;
            all = rows.into_iter().map(Value::Tuple).collect();
        }
        Ok(vec![("input".into(), Value::List(all))])
    }

    fn pick(&self, take: &Take, values: &Values) -> Result<Values> {
        let name = &take.name;
        let Some((_, value)) = values.iter().find(|(known, _)| known == name) else {
            let known: Vec<&str> = values.iter().map(|(known, _)| known.as_str()).collect();
            let hint = suggest::did_you_mean(name, known.iter().copied());
            bail!(
                "task {} has no value `{name}`{hint} (its values: {})",
                self.task.name,
                known.join(", ")
            );
        };
        Ok(take
            .apply(value)
            .into_iter()
            .map(|it| (name.clone(), it))
            .collect())
    }
}

/// A list of strings is one word each; anything else is one word, as Python prints it.
fn spread(value: &Value) -> Vec<String> {
    match value.strings() {
        Some(strings) => strings.into_iter().map(str::to_owned).collect(),
        None => vec![value.printed()],
    }
}
