//! Inferred inputs with a trusted program's outputs, in the form of a task's reference.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Scope;
use super::answers::{AnswerCollector, repeatable};
use super::inputs::InputModel;
use super::trusted::Trusted;
use crate::case::{Case, Origin};
use crate::entry::Entry;
use crate::reference::{Role, TaskReference};
use crate::schedule::HASH_SEEDS;
use crate::{Judge, Options};
use golf_model::shared::lock;
use golf_model::task::{Comparison, InputKind, Task};
use golf_runner::cache::CacheKey;
use golf_runner::language::convention::Values;

/// Inputs are learned from at most this many published cases, and from generated ones if there are fewer than `MIN_EXAMPLES`.
const MAX_EXAMPLES: u64 = 1000;
const MIN_EXAMPLES: u64 = 20;

/// With this many examples, a valid input seldom lacks something that they all have.
const MANY_EXAMPLES: usize = 100;

/// How many inputs to infer.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The most inputs.
    pub inputs: u64,
    /// No further input is tried after this time, so a slow program gets fewer.
    pub time: Duration,
    /// Selects the random inputs.
    pub seed: u64,
}

/// The cases that were inferred for a task.
pub struct InferredCases(InferredReference);

/// A task's reference in which inferred cases take the place of generated ones.
pub(crate) struct InferredReference {
    pub task: Arc<Task>,
    own: Arc<dyn TaskReference>,
    trusted: Mutex<Trusted>,
    /// The trusted source, whose constants go into the inputs.
    source: Vec<u8>,
    may_vary: bool,
    /// Whether the trusted output has varied on any input. Only then does `solve` try every hash seed, which is slow.
    has_varied: bool,
    examples: Vec<Case>,
    /// The model of the latest scope, which also reduces a failing input.
    model: Option<InputModel>,
    pub inputs: Vec<Vec<u8>>,
    answers: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
}

/// The cases to learn from. A hidden one is left out, as a mutation of it would show most of it.
pub(super) fn examples(judge: &Judge, task: &Arc<Task>) -> Result<Vec<Case>> {
    if task.spec.input == InputKind::None || task.spec.comparison() == Comparison::Quine {
        return Ok(Vec::new());
    }
    let suite = judge.suite(task, None)?;
    let count = suite
        .published()
        .clamp(MIN_EXAMPLES, MAX_EXAMPLES)
        .min(suite.published() + suite.generated);
    let mut all = (0..count)
        .map(|index| suite.case(index))
        .collect::<Result<Vec<_>>>()?;
    all.retain(|case| !case.is_hidden(judge.options.disclosure));
    Ok(all)
}

pub(super) fn learn(
    task: &Task,
    examples: &[Case],
    source: &[u8],
    scope: Scope,
) -> Option<InputModel> {
    InputModel::learn(
        task.spec.input,
        &Vec::from_iter(examples.iter().map(|it| &it.input[..])),
        source,
        scope,
    )
}

/// A case without an answer, which has a final newline if the examples have one.
pub(super) fn unanswered(examples: &[Case], input: Vec<u8>) -> Case {
    Case {
        has_added_newline: examples.iter().all(|it| it.has_added_newline),
        ..Case::new(input, None, Origin::Inferred)
    }
}

impl InferredCases {
    /// Starts with no case. The trusted entry must be accepted, and its settings must fix its convention.
    pub fn trusting(judge: &Judge, entry: &Entry) -> Result<InferredCases> {
        let examples = examples(judge, &entry.task)?;
        let trusted = Trusted::submission(judge, entry, &examples)?;
        InferredCases::new(
            judge,
            &entry.task,
            examples,
            trusted,
            entry.submission.source.clone(),
            entry.may_vary(),
        )
    }

    /// Starts with no case, and trusts the task's `solve`.
    pub(super) fn trusting_solver(judge: &Judge, task: &Arc<Task>) -> Result<InferredCases> {
        let (examples, reference) = (examples(judge, task)?, judge.reference(task)?);
        let trusted = Trusted::solver(&*reference, &examples)?;
        InferredCases::new(
            judge,
            task,
            examples,
            trusted,
            reference.solver_source(),
            false,
        )
    }

    fn new(
        judge: &Judge,
        task: &Arc<Task>,
        examples: Vec<Case>,
        trusted: Trusted,
        source: Vec<u8>,
        may_vary: bool,
    ) -> Result<InferredCases> {
        Ok(InferredCases(InferredReference {
            task: task.clone(),
            own: judge.reference(task)?,
            trusted: trusted.into(),
            model: None,
            has_varied: false,
            inputs: Vec::new(),
            answers: Mutex::default(),
            source,
            may_vary,
            examples,
        }))
    }

    /// Infers more inputs, and keeps those that the task's validator accepts and the trusted program answers. The
    /// constants of `other_source` are tried too.
    pub fn extend(
        &mut self,
        judge: &Judge,
        scope: Scope,
        other_source: &[u8],
        effort: Effort,
    ) -> Result<()> {
        let this = &mut self.0;
        let Some(model) = learn(
            &this.task,
            &this.examples,
            &[&this.source, &b"\n"[..], other_source].concat(),
            scope,
        ) else {
            return Ok(());
        };
        let mut inputs = model.inputs(effort.seed, effort.inputs as usize);
        inputs.retain(|input| {
            !lock(&this.answers).contains_key(input.as_bytes())
                && this.examples.iter().all(|it| it.input != input.as_bytes())
        });
        let trusted = lock(&this.trusted).clone();
        let collector = AnswerCollector::new(&*this.own, &this.examples, &model, effort.time);
        let mut cases = collector.run(judge, &trusted, &inputs)?;
        if this.may_vary {
            let answered = cases.len();
            cases = repeatable(judge, &trusted, cases)?;
            this.has_varied |= cases.len() < answered;
        }
        for case in cases {
            this.inputs.push(case.input.clone());
            lock(&this.answers).insert(case.input, case.expected.unwrap_or_default());
        }
        this.model = Some(model);
        Ok(())
    }

    /// How many cases have been inferred so far.
    pub fn count(&self) -> u64 {
        self.0.inputs.len() as u64
    }

    /// Whether the task has so few examples that a valid input may well lack something that they all have.
    pub fn has_few_examples(&self) -> bool {
        self.0.examples.len() < MANY_EXAMPLES
    }

    pub(super) fn examples(&self) -> &[Case] {
        &self.0.examples
    }

    /// Keeps only the inputs that `is_usable` accepts.
    pub(super) fn retain(&mut self, is_usable: impl Fn(&Case) -> bool) {
        let examples = &self.0.examples;
        self.0
            .inputs
            .retain(|input| is_usable(&unanswered(examples, input.clone())));
    }

    /// A judge that takes these for the task's generated cases. Like one for a search, it caches and reports nothing.
    pub fn into_judge(self, judge: &Judge, options: Options) -> Judge {
        let disclosure = options.disclosure;
        let mut judge = judge.for_search(Options {
            cases: None,
            exhaustive: false,
            ..options
        });
        (judge.options.disclosure, judge.inferred) = (disclosure, Some(self.0.into()));
        judge
    }
}

impl InferredReference {
    pub(super) fn is_oversized(&self, input: &[u8]) -> bool {
        self.model
            .as_ref()
            .is_some_and(|it| it.is_oversized(&String::from_utf8_lossy(input)))
    }
}

impl TaskReference for InferredReference {
    fn has_role(&self, role: Role) -> bool {
        match role {
            Role::Solve | Role::Generate | Role::Validate => true,
            Role::Check | Role::Values => self.own.has_role(role),
            Role::Group | Role::Exhaustive | Role::Simpler => false,
        }
    }

    fn name_of(&self, role: Role) -> String {
        self.own.name_of(role)
    }

    fn identity(&self) -> Result<String> {
        let key = CacheKey::new("inferred")
            .with(self.own.identity()?)
            .with(&self.source);
        Ok(self.inputs.iter().fold(key, CacheKey::with).hex())
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn is_inferred(&self) -> bool {
        true
    }

    fn new_case(&self, input: Vec<u8>, expected: Vec<u8>, _origin: Origin) -> Case {
        Case {
            expected: Some(expected),
            ..unanswered(&self.examples, input)
        }
    }

    fn normalize(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        self.own.normalize(input)
    }

    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        self.own.validate(input)
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        if let Some(known) = lock(&self.answers).get(input) {
            return Ok(known.clone());
        }
        let (mut trusted, mut case) = (
            lock(&self.trusted),
            unanswered(&self.examples, input.into()),
        );
        case.expected = trusted
            .answer_prefix(&*self.own, std::slice::from_ref(&case))?
            .remove(0);
        if self.has_varied && case.expected.is_some() {
            let mut other = trusted.clone();
            for seed_index in 1..HASH_SEEDS {
                let varying = other.varying_cases(std::slice::from_ref(&case), seed_index)?;
                anyhow::ensure!(varying.is_empty(), "the trusted program's output varies");
            }
        }
        let answer = case.expected.context("the trusted program fails")?;
        lock(&self.answers).insert(case.input, answer.clone());
        Ok(answer)
    }

    fn generate(&self, _seed: u64, index: u64) -> Result<Vec<u8>> {
        self.inputs
            .get(index as usize)
            .cloned()
            .context("no more inputs were inferred")
    }

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        Err("its inputs are inferred".into())
    }

    fn check(
        &self,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
        args: &[String],
    ) -> Result<Option<String>> {
        self.own.check(input, expected, output, args)
    }

    fn other_answer(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.own.other_answer(input)
    }

    fn simpler<'a>(&self, input: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>> {
        Ok(Box::new(
            Vec::from_iter(self.model.iter().flat_map(|it| it.simpler(input))).into_iter(),
        ))
    }

    fn values(&self, input: &[u8]) -> Result<Values> {
        self.own.values(input)
    }

    fn arity(&self) -> Result<usize> {
        self.own.arity()
    }
}
