//! A task: its `task.toml`, statement, published cases and reference.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::case_file;
use super::case_list::{self, CASE_LIST};
use super::cases::{self, PublishedCase};
use super::hand_in::HandIn;
use super::node::{DOCUMENT_LIMIT, FileNode};
use super::points::{self, Combination, Points};
use super::source_rules::SourceRules;
use super::submission::{Form, Settings};
use super::toml_file::{self, LimitValue, Version};
use super::{sequence, text};
use crate::shared::lock;

/// The keys of `task.toml`. `docs/reference/task.md` explains each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskSpec {
    #[serde(rename = "version")]
    _version: Version,
    /// The title that `golf show` prints.
    pub title: Option<String>,
    /// The site whose way of running each language applies.
    pub site: Option<Site>,
    /// A note that is added to every accepted verdict.
    pub caveat: Option<String>,
    /// Selects a reference other than the programs in `reference/`.
    pub reference: Option<ReferenceKind>,
    /// What the input files hold.
    pub input: InputKind,
    /// The names of the values in an input, in order.
    pub values: Vec<String>,
    /// Whether a submission may choose its convention, which the judge then finds.
    pub free: bool,
    /// The kind of result, if plain equality is not enough to check it.
    pub kind: Option<TaskKind>,
    /// The number of the Stack Exchange question that it was imported from.
    pub question: Option<u64>,
    /// Restrictions on the text of a submission.
    pub source: SourceRules,
    /// A template that rebuilds standard input from the values, for settings that change them.
    pub layout: Option<String>,
    /// The values to which `--base 1` adds one.
    pub coordinates: Vec<String>,
    /// How each part of a function's result is printed.
    pub prints: Vec<Printing>,
    /// The default form of submissions.
    pub form: Option<Form>,
    /// The settings that a submission may not use.
    pub forbid: Vec<Restriction>,
    /// The default name of the function that submissions define.
    pub entry: Option<String>,
    /// The comparison, if one is set. [`TaskSpec::comparison`] applies the default.
    pub compare: Option<Comparison>,
    /// Whether JSON comparison accepts true and false for 1 and 0.
    pub booleans_as_numbers: bool,
    /// A Python function must return what `json.dumps` can write: no iterator, set or array.
    pub plain_results: bool,
    /// Lets the items of the output come in any order.
    pub any_order: Option<AnyOrder>,
    /// Whether comparison ignores letter case.
    pub ignore_case: bool,
    /// Whether comparison by tokens also compares the white space.
    pub exact_spaces: bool,
    /// The largest accepted difference between two numbers.
    pub absolute_tolerance: Option<f64>,
    /// The largest accepted difference, as a fraction of the expected number.
    pub relative_tolerance: Option<f64>,
    /// Columns and rows, for comparison by points.
    pub grid: Option<[u8; 2]>,
    /// Additional arguments for the `check` program.
    pub checker_args: Vec<String>,
    /// Whether a crash fails a case even if the output is right.
    pub contest: bool,
    /// Whether flags are added to the score.
    pub count_flags: bool,
    /// Seconds for each case.
    pub time_limit: Option<LimitValue>,
    /// Memory in MiB.
    pub memory_limit: Option<LimitValue>,
    /// Output in MiB.
    pub output_limit: Option<LimitValue>,
    /// Seconds for each run of a reference program.
    pub reference_time_limit: Option<LimitValue>,
    /// The default number of cases to generate.
    pub cases: Option<u64>,
    /// The score to beat in each language.
    #[serde(deserialize_with = "pars")]
    pub par: BTreeMap<String, usize>,
    /// The score that was published with the task.
    pub published: Option<PublishedScore>,
    /// The groups of cases that earn points.
    pub groups: Vec<Group>,
    pub(crate) combine: BTreeMap<String, Combination>,
    /// How `golf mark` marks a class.
    pub hand_in: HandIn,
    pub(crate) overrides: Vec<Override>,
}

/// A part of a submission's settings that a task can forbid.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Restriction {
    /// Any form but the task's, and any setting that changes the input or the result.
    OtherForms,
    /// Uncounted text before the source.
    Header,
    /// Uncounted text after the source.
    Footer,
    /// Flags for the interpreter or the compiler.
    Flags,
}

/// Reads `[par]`. A key that is typed at the end of the file lands in this table, and would pass for a language.
fn pars<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, usize>, D::Error> {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
    #[serde(try_from = "String")]
    struct Language(String);

    impl TryFrom<String> for Language {
        type Error = String;

        fn try_from(name: String) -> Result<Language, String> {
            let as_key = toml::Table::from_iter([(name.clone(), 1.into())]).try_into::<TaskSpec>();
            match as_key.is_err_and(|error| error.message().starts_with("unknown field")) {
                true => Ok(Language(name)),
                false => Err(format!(
                    "`{name}` is below [par], so it is read as a language; move it above every table"
                )),
            }
        }
    }
    let pars = BTreeMap::<Language, usize>::deserialize(deserializer)?;
    Ok(pars.into_iter().map(|(name, par)| (name.0, par)).collect())
}

/// How one case, or a folder of cases, is compared. These keys replace the task's as a whole.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Override {
    cases: String,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    exact_spaces: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
    #[serde(default)]
    checker_args: Vec<String>,
}

/// A reference that needs no programs.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferenceKind {
    /// The reference is compiled into golf.
    BuiltIn,
    /// The answers are in `list.json`.
    List,
}

/// A site that has its own rules for running programs.
#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Site {
    /// The site code.golf.
    #[serde(rename = "code.golf")]
    CodeGolf,
}

/// How to split an output whose items may come in any order.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnyOrder {
    /// The separator between items.
    pub items: String,
    /// The separator between sections. An item may not move to another section.
    pub within: Option<String>,
}

/// What a case's `.in` file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    /// Standard input
    #[default]
    Text,
    /// One command-line argument a line
    Arguments,
    /// A JSON array of a function's arguments
    Json,
    /// Nothing: the output is fixed
    None,
}

impl InputKind {
    /// The name as it is written in `task.toml`.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A kind of result that needs more than a test for equality.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskKind {
    /// `true` or `false`
    Decision,
    /// One case, whose result is the list of the first terms
    Sequence,
    /// A string, in which white space at the ends of lines does not count
    Picture,
    /// A list whose items may come in any order
    AnyOrder,
}

/// How a part of a function's result is printed.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Printing {
    /// As a Python list of tuples.
    Tuples,
    /// With one item on each line.
    Lines,
    /// With spaces between the items.
    Words,
    /// As Python's `print` shows it.
    Python,
    /// As JSON.
    Json,
}

/// How an output is compared with the expected one.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    /// Line by line, ignoring whitespace at the end of each line and of the output
    Lines,
    /// Byte for byte
    Exact,
    /// Word by word
    Tokens,
    /// The same lines in any order
    Unordered,
    /// Equal JSON values
    Json,
    /// Line by line as code.golf does it: blank output never passes
    Trimmed,
    /// The program's own source, which it cannot read; needs no cases
    Quine,
    /// The same points of a grid
    #[value(skip)]
    Points,
}

/// A score that was published with the task.
#[derive(Clone, Debug, Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub struct PublishedScore {
    /// The length in bytes.
    pub score: usize,
    /// The language of the program, if it is known.
    pub language: Option<String>,
}

/// A set of cases that earns points if all of them pass.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// A folder or case below `cases/`, or a group that the reference names.
    pub name: String,
    pub(crate) points: Points,
}

impl TaskSpec {
    /// Returns the settings for one published case, with the innermost matching override applied.
    pub fn for_case(&self, name: &str) -> Cow<'_, TaskSpec> {
        let covering = self
            .overrides
            .iter()
            .filter(|rule| Path::new(name).starts_with(&rule.cases));
        let Some(rule) = covering.max_by_key(|rule| rule.cases.len()) else {
            return Cow::Borrowed(self);
        };
        Cow::Owned(TaskSpec {
            ignore_case: rule.ignore_case,
            exact_spaces: rule.exact_spaces,
            absolute_tolerance: rule.absolute_tolerance,
            relative_tolerance: rule.relative_tolerance,
            checker_args: rule.checker_args.clone(),
            overrides: Vec::new(),
            ..self.clone()
        })
    }

    /// Explains the first of the `settings` that the task forbids. `keeps_form` is whether they select its form.
    pub fn forbidden_setting(&self, settings: &Settings, keeps_form: bool) -> Option<String> {
        let is_given =
            |text: &Option<String>| text.as_ref().is_some_and(|it| !it.trim().is_empty());
        let rearranging = [
            "takes",
            "join",
            "passed",
            "base",
            "result",
            "result_as",
            "yes",
            "no",
            "terms",
        ];
        let is_rearranged = !self.free && !settings.selected(&rearranging).is_empty();
        let broken = self
            .forbid
            .iter()
            .find_map(|restriction| match restriction {
                Restriction::OtherForms if !keeps_form || is_rearranged => {
                    Some("other way of taking input or giving output")
                }
                Restriction::Header if is_given(&settings.header) => Some("header"),
                Restriction::Footer if is_given(&settings.footer) => Some("footer"),
                Restriction::Flags if is_given(&settings.flags) => Some("flags"),
                _ => None,
            });
        broken.map(|what| format!("this task allows no {what}"))
    }

    /// The total points, given which group indexes passed. `None` if there are no groups.
    pub fn points(&self, has_passed: &dyn Fn(usize) -> bool) -> Option<Points> {
        let groups = self.groups.iter().enumerate();
        let earned = groups.map(|(at, it)| {
            (
                &*it.name,
                if has_passed(at) {
                    it.points
                } else {
                    Points::ZERO
                },
            )
        });
        points::total(earned.collect(), &self.combine)
    }

    /// The comparison that is set, or else the default for the task's input and tolerances.
    pub fn comparison(&self) -> Comparison {
        self.compare.unwrap_or(match self.input {
            InputKind::Json => Comparison::Json,
            _ if self.has_tolerance() => Comparison::Tokens,
            _ => Comparison::Lines,
        })
    }

    fn has_tolerance(&self) -> bool {
        self.absolute_tolerance
            .or(self.relative_tolerance)
            .is_some()
    }

    /// Warnings about settings that are valid but probably mistakes.
    pub(crate) fn warnings(&self) -> BTreeSet<String> {
        let rules = self.overrides.iter();
        let pairs = rules.map(|rule| (rule.absolute_tolerance, rule.relative_tolerance));
        let pairs = pairs.chain([(self.absolute_tolerance, self.relative_tolerance)]);
        // An absolute tolerance of a few units can be intended.
        let large =
            pairs.flat_map(|(absolute, relative)| [absolute.filter(|&it| it >= 100.0), relative]);
        large.flatten().filter_map(tolerance_warning).collect()
    }

    /// Fails if the keys are invalid or contradict each other.
    pub fn check(&self) -> Result<()> {
        for Override { cases, .. } in &self.overrides {
            self.for_case(cases)
                .check()
                .with_context(|| format!("the override for {cases}"))?;
        }
        ensure!(
            !self.free && self.kind.is_none()
                || self.input == InputKind::Json && self.comparison() == Comparison::Json,
            "`free` and `kind` need `input = \"json\"`, and comparison by `json`"
        );
        ensure!(
            !(self.free && self.forbid.contains(&Restriction::OtherForms)),
            "a `free` task cannot forbid other forms"
        );
        self.hand_in.check()?;
        ensure!(
            self.groups.is_empty() || self.hand_in.parts.is_empty(),
            "points come from `groups` or from `hand_in.parts`, not from both"
        );
        let tolerances = [self.absolute_tolerance, self.relative_tolerance];
        ensure!(
            tolerances
                .iter()
                .flatten()
                .all(|tolerance| tolerance.is_finite() && *tolerance >= 0.0),
            "a tolerance must be a number that is not negative"
        );
        ensure!(
            !self.has_tolerance()
                || matches!(self.comparison(), Comparison::Tokens | Comparison::Json),
            "a tolerance needs comparison by `tokens` or `json`"
        );
        ensure!(
            self.comparison() != Comparison::Points || self.grid.is_some(),
            "comparison by `points` needs `grid = [columns, rows]`"
        );
        if let Some(AnyOrder { items, within }) = &self.any_order {
            ensure!(
                !items.is_empty() && within.as_deref() != Some(""),
                "`any_order` needs separators that are not empty"
            );
        }
        if let Some(name) = self
            .coordinates
            .iter()
            .find(|name| !self.values.contains(name))
        {
            bail!("`coordinates` names `{name}`, which is not among `values`");
        }
        Ok(())
    }
}

/// Returns a warning if the tolerance is so large that its exponent probably lacks a minus sign.
pub fn tolerance_warning(tolerance: f64) -> Option<String> {
    let written = format!("{tolerance:e}");
    let meant = written.replace('e', "e-");
    (10.0..f64::INFINITY).contains(&tolerance).then(|| {
        format!("a tolerance of {written} accepts nearly any number; did you mean {meant}?")
    })
}

/// A problem that submissions are judged against.
#[derive(Clone)]
pub struct Task {
    /// The name by which commands and reports refer to the task.
    pub name: String,
    /// The keys of `task.toml`.
    pub spec: TaskSpec,
    /// The task's folder or JSON file, which also identifies the task.
    pub folder: FileNode,
    /// The folder or JSON file that holds the published cases.
    pub cases_folder: FileNode,
    /// Where `solve`, `generate`, `validate` and `check` may be.
    pub programs_folder: Option<PathBuf>,
    case_source: CaseSource,
    omits_secret_cases: bool,
    /// The cases, while anyone uses them. The reference is weak because a contest has hundreds of large tasks.
    published: Arc<Mutex<Weak<Vec<PublishedCase>>>>,
}

/// Where the published cases come from.
#[derive(Clone)]
enum CaseSource {
    Folder,
    CaseFile,
    /// Cases that the caller found among other files.
    Given(Arc<Vec<PublishedCase>>),
}

impl Task {
    /// Reads and validates the task in `folder`. The cases are read later, on demand.
    pub fn load(name: &str, folder: FileNode, programs_folder: Option<PathBuf>) -> Result<Task> {
        let file = folder.join("task.toml");
        let spec: TaskSpec = toml_file::read_if_exists(&file)?.unwrap_or_default();
        spec.check().with_context(|| file.to_string())?;
        Ok(Task {
            name: name.to_owned(),
            programs_folder: programs_folder.filter(|folder| folder.is_dir()),
            cases_folder: folder.join("cases"),
            folder,
            spec,
            ..Task::placeholder()
        })
    }

    /// Makes a task from a JSON file of cases, with the rules of the grid-puzzle contests that use this format.
    pub fn of_case_file(file: FileNode) -> Task {
        let name = file.path().file_stem().unwrap_or_default();
        Task {
            name: name.to_string_lossy().into_owned(),
            spec: TaskSpec {
                input: InputKind::Json,
                entry: Some("p".to_owned()),
                booleans_as_numbers: true,
                plain_results: true,
                ..TaskSpec::default()
            },
            case_source: CaseSource::CaseFile,
            folder: file.clone(),
            cases_folder: file,
            ..Task::placeholder()
        }
    }

    /// Makes a task from cases that were found among other files. `place` must be unique to the task.
    pub fn of_cases(name: String, place: FileNode, cases: Vec<PublishedCase>) -> Task {
        Task {
            name,
            case_source: CaseSource::Given(Arc::new(cases)),
            folder: place.clone(),
            cases_folder: place,
            ..Task::placeholder()
        }
    }

    /// Makes a task from a folder or JSON file of cases, as `--tests` names it.
    pub fn from_cases_path(folder: &Path) -> Result<Task> {
        let real = folder
            .canonicalize()
            .with_context(|| format!("--tests {}", folder.display()))?;
        let given = FileNode::Disk(folder.to_owned());
        if !real.is_dir() && given.extension() == "json" {
            return Ok(Task::of_case_file(given));
        }
        ensure!(
            real.is_dir(),
            "--tests {given}: not a folder, nor a .json file of cases"
        );
        Ok(Task {
            name: FileNode::Disk(real).name(),
            folder: FileNode::Disk(folder.to_owned()),
            cases_folder: FileNode::Disk(folder.to_owned()),
            ..Task::placeholder()
        })
    }

    /// The task for `--compare quine` when no task is named.
    pub fn quine() -> Task {
        Task {
            name: "quine".into(),
            ..Task::placeholder()
        }
    }

    /// A task without cases, for running a program without judging it.
    pub fn placeholder() -> Task {
        Task {
            name: "none".into(),
            spec: TaskSpec::default(),
            case_source: CaseSource::Folder,
            omits_secret_cases: false,
            published: Arc::default(),
            folder: FileNode::Disk(PathBuf::new()),
            cases_folder: FileNode::Disk(PathBuf::new()),
            programs_folder: None,
        }
    }

    /// Whether the task is only a set of cases, with no folder for settings or a statement.
    pub fn has_only_cases(&self) -> bool {
        self.folder.path() == self.cases_folder.path()
    }

    /// Whether the task has a folder of reference programs.
    pub fn has_reference_programs(&self) -> bool {
        self.programs_folder.as_ref().is_some_and(|it| it.exists())
    }

    /// Reads `statement.md`, if there is one.
    pub fn statement(&self) -> Result<Option<String>> {
        let file = self.folder.join("statement.md");
        file.exists()
            .then(|| text::read(&file, DOCUMENT_LIMIT))
            .transpose()
    }

    /// Whether the case is in a folder named `secret`.
    pub fn is_secret(&self, case: &PublishedCase) -> bool {
        let folders = Path::new(&case.name).parent().into_iter().flatten();
        let mut folders = folders.chain(self.cases_folder.path().file_name());
        folders.any(|name| name.eq_ignore_ascii_case("secret"))
    }

    /// A copy of the task that has only the published cases that are not secret.
    pub fn without_secret_cases(&self) -> Task {
        Task {
            omits_secret_cases: true,
            published: Arc::default(),
            ..self.clone()
        }
    }

    /// The canonical paths that hold the published cases.
    pub fn case_paths(&self) -> Vec<PathBuf> {
        let list = self.case_list();
        let paths = match &self.case_source {
            CaseSource::Given(cases) => Vec::from_iter(cases.iter().flat_map(PublishedCase::files)),
            _ => Vec::from_iter(list.iter().chain([&self.cases_folder])),
        };
        let on_disk = paths
            .into_iter()
            .filter(|it| matches!(it, FileNode::Disk(_)));
        on_disk
            .filter_map(|it| it.path().canonicalize().ok())
            .collect()
    }

    /// Whether the published cases are all the cases in `cases_folder`.
    pub fn has_folder_of_cases(&self) -> bool {
        matches!(self.case_source, CaseSource::Folder) && self.spec.kind != Some(TaskKind::Sequence)
    }

    /// Whether listing the cases loads their contents into memory.
    pub fn has_cases_in_memory(&self) -> bool {
        matches!(self.case_source, CaseSource::CaseFile)
    }

    /// Lists the cases that come with the task.
    pub fn published_cases(&self) -> Result<Arc<Vec<PublishedCase>>> {
        if self.spec.comparison() == Comparison::Quine {
            // The expected output is the submission's own source.
            let case = PublishedCase::in_memory("quine".to_owned(), Vec::new(), Vec::new());
            return Ok(Arc::new(vec![case]));
        }
        let place = &self.cases_folder;
        let mut in_use = lock(&self.published);
        if let Some(cases) = in_use.upgrade() {
            return Ok(cases);
        }
        let mut cases = match &self.case_source {
            CaseSource::Given(cases) => cases.clone(),
            CaseSource::CaseFile => case_file::read(place)?.into(),
            CaseSource::Folder => self.cases_in_folder()?.into(),
        };
        if self.omits_secret_cases {
            Arc::make_mut(&mut cases).retain(|case| !self.is_secret(case));
        }
        *in_use = Arc::downgrade(&cases);
        Ok(cases)
    }

    /// The task's `cases.txt`, if it has one.
    pub fn case_list(&self) -> Option<FileNode> {
        Some(self.folder.join(CASE_LIST)).filter(|it| !self.has_only_cases() && it.exists())
    }

    /// Lists the cases in `cases.txt`, and then those in the folder of cases.
    fn cases_in_folder(&self) -> Result<Vec<PublishedCase>> {
        let is_sequence = self.spec.kind == Some(TaskKind::Sequence);
        let mut cases = match self.case_list() {
            Some(file) => case_list::read(&file, self.spec.input)?,
            None => Vec::new(),
        };
        if self.cases_folder.exists() {
            let has_no_input = is_sequence || self.spec.input == InputKind::None;
            cases.extend(cases::list(&self.cases_folder, has_no_input)?);
        }
        if is_sequence {
            return sequence::expand(&cases).with_context(|| self.folder.to_string());
        }
        // A program is then shown a public case that it fails, if there is one.
        cases.sort_by_cached_key(|case| self.is_secret(case));
        Ok(cases)
    }
}
