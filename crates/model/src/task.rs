//! A task: its `task.toml`, statement, published cases and reference.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::case_file;
use super::cases::{self, PublishedCase};
use super::hand_in::HandIn;
use super::node::{DOCUMENT_LIMIT, Node};
use super::points::{self, Combination};
use super::source_rules::SourceRules;
use super::submission::Form;
use super::toml_file::{self, Amount, Version};
use super::{sequence, text};
use crate::shared::lock;

/// The keys of `task.toml`. `docs/courses.md` explains each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskSpec {
    #[serde(rename = "version")]
    _version: Version,
    pub title: Option<String>,
    /// Whose way of running each language holds.
    pub site: Option<Site>,
    /// Said of every program that is accepted.
    pub caveat: Option<String>,
    pub reference: Option<ReferenceKind>,
    pub input: InputKind,
    pub values: Vec<String>,
    /// Whether a submission may choose its convention, which the judge then finds.
    pub free: bool,
    pub kind: Option<Kind>,
    /// The number of the Stack Exchange question that it was imported from.
    pub question: Option<u64>,
    pub source: SourceRules,
    /// Standard input as a template of the values, for submissions that take them altered.
    pub layout: Option<String>,
    /// The values that `--base 1` raises.
    pub coordinates: Vec<String>,
    pub prints: Vec<Printing>,
    pub form: Option<Form>,
    pub entry: Option<String>,
    pub compare: Option<Comparison>,
    pub booleans_as_numbers: bool,
    /// A Python function must return what `json.dumps` can write: no iterator, set or array.
    pub plain_results: bool,
    pub any_order: Option<AnyOrder>,
    pub ignore_case: bool,
    pub exact_spaces: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Columns and rows, for comparison by points.
    pub grid: Option<[u8; 2]>,
    pub checker_args: Vec<String>,
    pub contest: bool,
    pub count_flags: bool,
    pub time_limit: Option<Amount>,
    pub memory_limit: Option<Amount>,
    pub output_limit: Option<Amount>,
    pub reference_time_limit: Option<Amount>,
    pub cases: Option<u64>,
    pub par: BTreeMap<String, usize>,
    pub published: Option<PublishedScore>,
    pub groups: Vec<Group>,
    pub(crate) combine: BTreeMap<String, Combination>,
    pub hand_in: HandIn,
    pub(crate) overrides: Vec<Override>,
}

/// How one case, or a folder of cases, is compared. These keys replace the task's as a whole.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferenceKind {
    BuiltIn,
    List,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Site {
    #[serde(rename = "code.golf")]
    CodeGolf,
}

/// What separates the items that may come in any order, and the outputs that they must stay within.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnyOrder {
    pub items: String,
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
    /// As `task.toml` spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What a result is, where it is more than a value to be equalled.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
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
    Tuples,
    Lines,
    Words,
    Python,
    Json,
}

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
    #[value(skip)]
    Points,
}

#[derive(Clone, Debug, Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub struct PublishedScore {
    pub score: usize,
    pub language: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    pub(crate) points: u32,
}

impl TaskSpec {
    /// The keys as they hold for a published case: those of the innermost override that covers it.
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

    /// What the groups with these indexes are worth. `None` if there are no groups.
    pub fn points(&self, is_won: &dyn Fn(usize) -> bool) -> Option<u32> {
        let groups = self.groups.iter().enumerate();
        let earned = groups.map(|(at, it)| (&*it.name, if is_won(at) { it.points } else { 0 }));
        points::total(earned.collect(), &self.combine)
    }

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

    /// What is allowed, but is more likely a slip.
    pub(crate) fn doubts(&self) -> BTreeSet<String> {
        let rules = self.overrides.iter();
        let pairs = rules.map(|rule| (rule.absolute_tolerance, rule.relative_tolerance));
        let pairs = pairs.chain([(self.absolute_tolerance, self.relative_tolerance)]);
        // Being off by a few units can be meant.
        let large =
            pairs.flat_map(|(absolute, relative)| [absolute.filter(|&it| it >= 100.0), relative]);
        large.flatten().filter_map(doubt_tolerance).collect()
    }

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

/// A question about a tolerance whose exponent seems to have lost its minus sign.
pub fn doubt_tolerance(tolerance: f64) -> Option<String> {
    let written = format!("{tolerance:e}");
    let meant = written.replace('e', "e-");
    (10.0..f64::INFINITY).contains(&tolerance).then(|| {
        format!("a tolerance of {written} accepts nearly any number; did you mean {meant}?")
    })
}

#[derive(Clone)]
pub struct Task {
    pub name: String,
    pub spec: TaskSpec,
    pub folder: Node,
    pub cases_folder: Node,
    /// Where `solve`, `generate`, `validate` and `check` may be.
    pub programs_folder: Option<PathBuf>,
    listing: Listing,
    /// Held only as long as someone uses them, as a contest has hundreds of large tasks.
    published: Arc<Mutex<Weak<Vec<PublishedCase>>>>,
}

/// What `cases_folder` is.
#[derive(Clone)]
enum Listing {
    Folder,
    CaseFile,
    /// Only these of the files there are the task's.
    Given(Arc<Vec<PublishedCase>>),
}

impl Task {
    pub fn load(name: &str, folder: Node, programs_folder: Option<PathBuf>) -> Result<Task> {
        let file = folder.join("task.toml");
        let spec: TaskSpec = if file.exists() {
            toml_file::read(&file)?
        } else {
            TaskSpec::default()
        };
        spec.check().with_context(|| file.to_string())?;
        Ok(Task {
            name: name.to_owned(),
            programs_folder: programs_folder.filter(|folder| folder.is_dir()),
            cases_folder: folder.join("cases"),
            listing: Listing::Folder,
            published: Arc::default(),
            folder,
            spec,
        })
    }

    /// A task that is one JSON file of cases, under the rules of the grid-puzzle contests that keep them so.
    pub fn of_case_file(file: Node) -> Task {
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
            listing: Listing::CaseFile,
            folder: file.clone(),
            cases_folder: file,
            ..Task::unnamed()
        }
    }

    /// A task of cases that were found among other files. No other task has the same `place`.
    pub fn of_cases(name: String, place: Node, cases: Vec<PublishedCase>) -> Task {
        Task {
            name,
            listing: Listing::Given(Arc::new(cases)),
            folder: place.clone(),
            cases_folder: place,
            ..Task::unnamed()
        }
    }

    /// A task that is nothing but a folder or a file of cases.
    pub fn bare(folder: &Path) -> Result<Task> {
        let real = folder
            .canonicalize()
            .with_context(|| format!("--tests {}", folder.display()))?;
        let given = Node::Disk(folder.to_owned());
        if !real.is_dir() && given.extension() == "json" {
            return Ok(Task::of_case_file(given));
        }
        ensure!(
            real.is_dir(),
            "--tests {given}: not a folder, nor a .json file of cases"
        );
        Ok(Task {
            name: Node::Disk(real).name(),
            folder: Node::Disk(folder.to_owned()),
            cases_folder: Node::Disk(folder.to_owned()),
            ..Task::unnamed()
        })
    }

    /// What `--compare quine` judges by when no task is named.
    pub fn quine() -> Task {
        Task {
            name: "quine".into(),
            ..Task::unnamed()
        }
    }

    /// No task at all: a program can be run, but not judged.
    pub fn unnamed() -> Task {
        let nowhere = Node::Disk(PathBuf::new());
        let (folder, cases_folder) = (nowhere.clone(), nowhere);
        Task {
            name: "none".into(),
            spec: TaskSpec::default(),
            listing: Listing::Folder,
            published: Arc::default(),
            folder,
            cases_folder,
            programs_folder: None,
        }
    }

    pub fn is_bare(&self) -> bool {
        self.folder.path() == self.cases_folder.path()
    }

    pub fn statement(&self) -> Result<Option<String>> {
        let file = self.folder.join("statement.md");
        file.exists()
            .then(|| text::read(&file, DOCUMENT_LIMIT))
            .transpose()
    }

    /// Whether its cases take up memory, and not only their names.
    pub fn holds_cases(&self) -> bool {
        matches!(self.listing, Listing::CaseFile)
    }

    pub fn published_cases(&self) -> Result<Arc<Vec<PublishedCase>>> {
        if self.spec.comparison() == Comparison::Quine {
            // The answer is each submission's own.
            let case = PublishedCase::held("quine".to_owned(), Vec::new(), Vec::new());
            return Ok(Arc::new(vec![case]));
        }
        let (place, mut in_use) = (&self.cases_folder, lock(&self.published));
        if let Some(cases) = in_use.upgrade() {
            return Ok(cases);
        }
        let cases = match &self.listing {
            Listing::Given(cases) => cases.clone(),
            Listing::CaseFile => case_file::read(place)?.into(),
            Listing::Folder if !place.exists() => Arc::default(),
            Listing::Folder if self.spec.kind == Some(Kind::Sequence) => {
                sequence::cases(place)?.into()
            }
            Listing::Folder => cases::list(place, self.spec.input == InputKind::None)?.into(),
        };
        *in_use = Arc::downgrade(&cases);
        Ok(cases)
    }
}
