//! A submission's I/O convention: how it is wrapped, and how a case becomes the input of a run in each form.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::conversions::{self, Take};
use super::harness::{self, CallOptions, Harness};
use super::quine::Quine;
use super::result_reader::ResultReader;
use super::source_wrapper::SourceWrapper;
use super::value_type::ValueType;
use super::variables::LeadingAssignments;
use super::{Language, command, validation};
use golf_model::convention_parts::{ArgumentStyle, ResultChannel, ResultFormat, SequenceTerms};
use golf_model::submission::{Form, Submission};
use golf_model::suggest;
use golf_model::task::{Comparison, InputKind, Task, TaskKind};
use golf_model::value::{LiteralSyntax, Value};

/// The named parts of an input.
pub type Values = Vec<(String, Value)>;

/// The input of one run.
#[derive(Default)]
pub struct RunInput {
    /// Command-line arguments.
    pub args: Vec<OsString>,
    /// Standard input.
    pub stdin: Vec<u8>,
    /// The names and contents of files to create in the scratch folder.
    pub files: Vec<(OsString, Vec<u8>)>,
    /// Replaces the program's text for this run.
    pub source: Option<Vec<u8>>,
}

impl RunInput {
    /// A run that gets only standard input.
    pub fn with_stdin(stdin: &[u8]) -> RunInput {
        RunInput {
            stdin: stdin.to_vec(),
            ..RunInput::default()
        }
    }
}

/// A case's input, its values, and its expected result if that is a value.
pub type Example = (Vec<u8>, Values, Option<Value>);

/// The facts about a task's cases that are needed to generate a harness.
pub struct Examples<'a> {
    /// The number of values that the task has.
    pub arity: usize,
    /// Loads example cases. It is called only for a harness that must declare types.
    pub cases: &'a dyn Fn() -> Result<Vec<Example>>,
}

/// How a submission takes input and gives output: its settings, checked against its task and language.
pub struct Convention {
    /// How the program gets its input.
    pub form: Form,
    /// Whether coordinates and the terms of a sequence count from 0 or 1.
    pub base: u8,
    pub(crate) takes: Option<Vec<Take>>,
    /// How the values are passed.
    pub passed: ArgumentStyle,
    pub(crate) final_newline: Option<bool>,
    /// Which terms the program gives, if the task is a sequence.
    pub terms: Option<SequenceTerms>,
    /// Where the result is, if the settings say.
    pub result: Option<ResultChannel>,
    /// Present if the program's answer must be converted before it is compared with the task's result.
    pub result_reader: Option<ResultReader>,
    /// Whether one process can be given many cases.
    pub takes_batches: bool,
    /// Whether the source is a function that reads standard input, and is called once like a whole program.
    pub is_stdin_function: bool,
    /// The files of the program, its main one first.
    pub files: Vec<(OsString, Vec<u8>)>,
    /// Flags for the interpreter or the compiler.
    pub flags: String,
    /// The language's preamble and its handling of arguments.
    pub wrapper: SourceWrapper,
    /// Present if the program must print its own source.
    pub quine: Option<Quine>,
    task: Arc<Task>,
    takes_values: bool,
    join: Option<String>,
    dialect: LiteralSyntax,
    opening: Option<LeadingAssignments>,
    prefix_and_suffix: [Vec<u8>; 2],
}

/// The form that the settings choose or imply, or else the task's default.
pub fn form_of(submission: &Submission, task: Option<&Task>) -> Form {
    let settings = &submission.settings;
    let by_entry = settings.entry.as_ref().map(|_| Form::Function);
    settings.form.or(by_entry).unwrap_or(default_form(task))
}

/// The form of a submission whose settings do not choose one.
pub fn default_form(task: Option<&Task>) -> Form {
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
) -> Result<LeadingAssignments> {
    let (Some(comment), None) = (&language.spec.comment, &language.spec.build) else {
        bail!("{} has no `variables` form", language.title());
    };
    let names = match (&submission.settings.takes, task) {
        (Some(takes), _) => trim_names(takes),
        (None, Some(task)) if task.spec.values.is_empty() && task.spec.input == InputKind::Text => {
            vec!["input".into()]
        }
        (None, Some(task)) => task.spec.values.clone(),
        (None, None) => bail!(
            "the `variables` form needs --task or --takes, to know which assignments are not counted"
        ),
    };
    Ok(LeadingAssignments::find(
        &submission.source,
        &names,
        comment,
    ))
}

fn trim_names(takes: &[String]) -> Vec<String> {
    takes
        .iter()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

impl Convention {
    /// Validates the submission's settings, and generates the files of its program.
    pub fn new(
        submission: &Submission,
        task: &Arc<Task>,
        language: &Language,
        examples: &Examples,
    ) -> Result<Convention> {
        let settings = &submission.settings;
        let spec = &task.spec;
        let form = form_of(submission, Some(task));
        let stdin_function = (settings.entry.as_ref().zip(language.spec.caller.as_ref()))
            .filter(|(entry, _)| form == Form::Stdin && harness::is_name(entry));
        validation::check(settings, form, task, stdin_function.is_some())?;
        let take = |text: &String| Take::parse(text, &spec.values);
        let takes = settings
            .takes
            .as_deref()
            .map(|takes| trim_names(takes).iter().map(take).collect());
        let is_sequence = spec.kind == Some(TaskKind::Sequence);
        let is_arranged = !settings.selected(&["takes", "join", "passed"]).is_empty()
            || settings
                .final_newline
                .is_some_and(|is_wanted| !is_wanted || spec.input != InputKind::Text);
        let base = settings.base.unwrap_or(0);
        let header = settings.header.as_ref().map(|header| format!("{header}\n"));
        let footer = settings.footer.as_ref().map(|footer| format!("\n{footer}"));
        let [header, footer] = [header, footer].map(Option::unwrap_or_default);
        let whole = [header.as_bytes(), &submission.source, footer.as_bytes()].concat();
        let mut wrapper = SourceWrapper::of(&language.spec, form, &whole)?;
        if let Some((entry, caller)) = stdin_function {
            wrapper.around[1] += &caller.replace("{entry}", entry);
        }
        let [before, after] = wrapper.around.clone();
        let mut convention = Convention {
            takes: takes.transpose()?,
            passed: settings.passed.unwrap_or(match form {
                Form::Function => ArgumentStyle::Together,
                _ => ArgumentStyle::Lines,
            }),
            final_newline: settings.final_newline,
            terms: is_sequence.then(|| settings.terms.unwrap_or(SequenceTerms::Nth)),
            result: settings.result,
            result_reader: None,
            quine: None,
            takes_batches: false,
            is_stdin_function: stdin_function.is_some(),
            files: Vec::new(),
            flags: wrapper.flags(settings.flags()),
            task: task.clone(),
            takes_values: form != Form::Stdin
                || is_arranged
                || base != 0
                || spec.free
                || spec.kind.is_some(),
            join: (settings.join.as_ref())
                .map(|join| join.replace("\\n", "\n").replace("\\t", "\t")),
            dialect: language.spec.literals.unwrap_or(LiteralSyntax::Json),
            opening: (form == Form::Variables)
                .then(|| opening_of(submission, Some(task), language))
                .transpose()?,
            prefix_and_suffix: [before + &header, footer + &after].map(String::into_bytes),
            wrapper,
            form,
            base,
        };
        if spec.free
            || spec.kind.is_some()
            || !settings.selected(&["result_as", "yes", "no"]).is_empty()
        {
            let channel = convention.channel();
            let terms = task.published_cases()?.len();
            convention.result_reader =
                Some(ResultReader::new(settings, spec, language, channel, terms)?);
        }
        convention.add_files(submission, language, examples)?;
        for (name, contents) in &submission.helpers {
            if convention
                .files
                .iter()
                .all(|(taken, _)| taken != name.as_str())
            {
                convention.files.push((name.into(), contents.clone()));
            }
        }
        Ok(convention)
    }

    fn add_files(
        &mut self,
        submission: &Submission,
        language: &Language,
        examples: &Examples,
    ) -> Result<()> {
        if let Some(unbuffered) = &language.spec.unbuffered
            && self.prints_endlessly()
        {
            self.flags = format!("{} {}", unbuffered.flags, self.flags)
                .trim()
                .to_owned();
            if !unbuffered.header.is_empty() {
                self.prefix_and_suffix[0].splice(..0, format!("{}\n", unbuffered.header).bytes());
            }
        }
        let source = [
            &self.prefix_and_suffix[0][..],
            &submission.source,
            &self.prefix_and_suffix[1],
        ]
        .concat();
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
        let default_entry = self.task.spec.entry.as_ref();
        let entry = submission.settings.entry.as_ref().or(default_entry);
        let (arguments, result) = match harness.needs_types(&source) {
            true => self.shapes(&(examples.cases)()?)?,
            false => (vec![ValueType::Any; self.arity(examples)], ValueType::Any),
        };
        let options = CallOptions {
            entry: entry.map_or("", |entry| entry.trim()),
            is_curried: self.passed == ArgumentStyle::Curried,
            channel: self.channel(),
            plain_results: self.task.spec.plain_results,
            report_arguments: self.task.spec.free,
            endless: self
                .result_reader
                .as_ref()
                .and_then(|reading| reading.endless),
            arguments,
            result,
        };
        self.takes_batches = harness.takes_batches()
            && options.endless.is_none()
            && options.channel != ResultChannel::ExitCode;
        self.files = vec![
            (
                language.file_name("main").into(),
                harness.render(&source, &options)?,
            ),
            (language.file_name("source").into(), source),
        ];
        Ok(())
    }

    fn arity(&self, examples: &Examples) -> usize {
        match (self.terms, self.passed) {
            (Some(SequenceTerms::Endless), _) => 0,
            (_, ArgumentStyle::List | ArgumentStyle::Zipped) => 1,
            _ => self.takes.as_ref().map_or(examples.arity, Vec::len),
        }
    }

    /// Infers the types of a function's arguments and of its result.
    fn shapes(&self, cases: &[Example]) -> Result<(Vec<ValueType>, ValueType)> {
        let calls = cases
            .iter()
            .map(|(input, values, _)| self.arguments(input, values.clone()));
        let calls = calls.collect::<Result<Vec<_>>>()?;
        let arity = calls.iter().map(Vec::len).min().unwrap_or(0);
        let argument = |index| {
            ValueType::of_argument(&calls.iter().map(|call| &call[index]).collect::<Vec<_>>())
        };
        let results = cases.iter().flat_map(|(_, _, result)| result);
        let result = match (ValueType::of(results), self.terms) {
            (ValueType::List(term), Some(SequenceTerms::Nth)) => *term,
            (ValueType::Unknown, _) => ValueType::Any,
            (shape, _) => shape,
        };
        let result = match self
            .result_reader
            .as_ref()
            .map_or(ResultFormat::Value, |it| it.format)
        {
            how if how.is_text() => ValueType::String,
            how => result.in_format(how),
        };
        Ok(((0..arity).map(argument).collect(), result))
    }

    /// Where the result is, with the form's default applied.
    pub fn channel(&self) -> ResultChannel {
        self.result.unwrap_or(match self.form {
            Form::Function => ResultChannel::Returned,
            _ => ResultChannel::Printed,
        })
    }

    /// Whether the program prints until the judge stops it.
    pub fn prints_endlessly(&self) -> bool {
        self.result_reader
            .as_ref()
            .is_some_and(ResultReader::prints_endlessly)
    }

    /// Whether the program gets the task's values, rather than the input as it is.
    pub fn takes_values(&self) -> bool {
        self.takes_values
    }

    /// Whether the program gets the input as its file has it, even without a final newline.
    pub fn takes_exact_input(&self) -> bool {
        !self.takes_values && self.final_newline.is_none()
    }

    /// The arguments that a function gets for one case.
    pub fn arguments(&self, input: &[u8], values: Values) -> Result<Vec<Value>> {
        let values = self.select_values(input, values)?;
        Ok(values.into_iter().map(|(_, value)| value).collect())
    }

    /// A program's lines of input, or its arguments.
    fn lines(&self, values: &Values) -> Vec<String> {
        let values = values.iter().map(|(_, value)| value);
        let literals = values.clone().map(|value| value.literal(self.dialect));
        match self.passed {
            _ if values.len() == 0 => Vec::new(),
            ArgumentStyle::Literals | ArgumentStyle::List | ArgumentStyle::Zipped => {
                literals.collect()
            }
            ArgumentStyle::Commas => vec![literals.collect::<Vec<_>>().join(",")],
            ArgumentStyle::Words => {
                let words: Vec<String> = values
                    .map(|value| conversions::joined(value, " "))
                    .collect();
                vec![words.join(" ")]
            }
            _ => values.flat_map(spread).collect(),
        }
    }

    /// Builds the input of a run. `values` are the parsed `input`, and are needed only if [`Self::takes_values`].
    pub fn run_input(&self, input: &[u8], values: Values) -> Result<RunInput> {
        if !self.takes_values() {
            return Ok(RunInput::with_stdin(input));
        }
        let values = self.select_values(input, values)?;
        let words = || self.lines(&values).into_iter();
        let mut call = RunInput::default();
        match (self.form, &self.opening) {
            (Form::Stdin, _) => {
                call.stdin = match &self.task.spec.layout {
                    Some(layout) if self.takes.is_none() && self.passed == ArgumentStyle::Lines => {
                        let value = |name: &str| values.iter().find(|(known, _)| known == name);
                        command::substitute(layout, |name| Some(spread(&value(name)?.1).join("\n")))
                            .into_vec()
                    }
                    _ => String::from_iter(words().map(|line| line + "\n")).into_bytes(),
                };
                call.stdin
                    .pop_if(|last| *last == b'\n' && self.final_newline == Some(false));
            }
            (Form::Args, _) => (call.args, call.stdin) = self.wrapper.pass(words()),
            (_, Some(opening)) => {
                let [header, footer] = &self.prefix_and_suffix;
                let source = opening.with_values(&values, self.dialect);
                call.source = Some([&header[..], &source, footer].concat());
            }
            (_, None) => {
                let arguments = Value::List(values.into_iter().map(|(_, value)| value).collect());
                call.stdin = arguments.literal(self.dialect).into_bytes();
            }
        }
        Ok(call)
    }

    /// Selects, converts and orders the values as the settings ask.
    fn select_values(&self, input: &[u8], mut values: Values) -> Result<Values> {
        if self.takes.is_some() && self.task.spec.input == InputKind::Text {
            let lines = Value::lines(&String::from_utf8_lossy(input));
            values.push(("lines".into(), Value::List(lines)));
        }
        let is_buffer = |take: &Take| take.name == conversions::BUFFER;
        if self.takes.iter().flatten().any(is_buffer) {
            values.push((conversions::BUFFER.into(), Value::Text(String::new())));
        }
        for (name, value) in &mut values {
            if let Some((rows, separator)) = value.strings().zip(self.join.as_ref()) {
                *value = Value::Text(rows.join(separator));
            }

            let is_coordinate = self.task.spec.coordinates.contains(name);
            let offset = match self.terms {
                // The cases of a sequence count from 1.
                Some(SequenceTerms::Nth) => Some(i64::from(self.base) - 1),
                _ => is_coordinate.then_some(self.base.into()),
            };
            if let (Value::Number(digits), Some(offset)) = (&mut *value, offset) {
                let number: i64 = digits
                    .parse()
                    .with_context(|| format!("coordinate `{name}` is not an integer"))?;
                *digits = number.saturating_add(offset).to_string();
            }
        }
        let values = match (&self.takes, self.terms) {
            (_, Some(SequenceTerms::Endless)) => return Ok(Vec::new()),
            (Some(takes), _) => {
                let picked = takes.iter().map(|take| self.pick(take, &values));
                picked.collect::<Result<Vec<_>>>()?.concat()
            }
            (None, _) => values,
        };
        if !matches!(self.passed, ArgumentStyle::List | ArgumentStyle::Zipped) {
            return Ok(values);
        }
        let mut all: Vec<Value> = values.into_iter().map(|(_, value)| value).collect();
        if self.passed == ArgumentStyle::Zipped {
            let rows =
                conversions::columns(&all).context("only lists of one length can be zipped")?;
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
        let converted = take.apply(value).into_iter();
        Ok(converted.map(|it| (name.clone(), it)).collect())
    }
}

/// Turns a list of strings into one word each, and any other value into one word as Python prints it.
fn spread(value: &Value) -> Vec<String> {
    match value.strings() {
        Some(strings) => strings.into_iter().map(str::to_owned).collect(),
        None => vec![value.printed()],
    }
}
