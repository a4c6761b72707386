//! Defines and parses the search's input: each variable's value in each row, and the goal for that row.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::arithmetic::{MIN_VALUE, UNDEFINED};
use super::constraint::Constraint;
use super::grammar::{Classes, Grammar, ValueType};

pub(crate) const MAX_ROWS: usize = 1024;
const MAX_VARIABLES: usize = 26;

/// A variable that the expression may use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// The name, without a sigil.
    pub name: String,
    /// The value in each row.
    pub values: Vec<i32>,
}

/// What the expression must give in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Exactly this number.
    Number(i32),
    /// Any number in this inclusive range.
    Between(i32, i32),
    /// Any value that is true, or any that is false, in a condition.
    Truth(bool),
    /// A value that the rows with this label share, and no other row has.
    Label {
        /// Identifies the label.
        label: i32,
        /// If this is set, the value must be at least 0 and less than this.
        below: Option<i32>,
    },
    /// Any value, but no error.
    Any,
}

impl Goal {
    pub(super) fn constraint(self) -> Constraint {
        match self {
            Goal::Number(value) => Constraint::exactly(value),
            Goal::Between(min, max) => Constraint::Between(min, max),
            Goal::Truth(true) => Constraint::Not(0),
            Goal::Truth(false) => Constraint::exactly(0),
            Goal::Label {
                below: Some(below), ..
            } => Constraint::Between(0, below - 1),
            Goal::Label { .. } | Goal::Any => Constraint::ANY,
        }
    }

    pub(crate) fn label(self) -> Option<i32> {
        match self {
            Goal::Label { label, .. } => Some(label),
            _ => None,
        }
    }
}

/// The rows that an expression must satisfy. They are distinct, and those with [`Goal::Any`] come last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    /// The variables, each with one value for each row.
    pub variables: Vec<Variable>,
    /// The goal of each row.
    pub goals: Vec<Goal>,
    /// How many rows have a goal other than [`Goal::Any`].
    pub(crate) constrained_rows: usize,
    /// Whether a boolean may stand for 0 or 1, in a language where they are equal.
    pub takes_booleans: bool,
}

impl Table {
    /// Drops duplicate rows. Fails if the table is too large, or if its rows contradict each other.
    pub fn new(mut variables: Vec<Variable>, goals: &[Goal]) -> Result<Table> {
        ensure!(
            variables.len() <= MAX_VARIABLES,
            "a table has at most {MAX_VARIABLES} variables"
        );
        ensure!(
            goals.len() <= MAX_ROWS,
            "a table has at most {MAX_ROWS} rows"
        );
        for (at, Variable { name, values }) in variables.iter().enumerate() {
            ensure!(
                values.len() == goals.len(),
                "{name} has {} values, but the goal has {}",
                values.len(),
                goals.len()
            );
            ensure!(
                variables[..at].iter().all(|other| other.name != *name),
                "{name} is given twice"
            );
        }
        let rows = distinct_rows(&variables, goals)?;
        for variable in &mut variables {
            variable.values = rows.iter().map(|&row| variable.values[row]).collect();
        }
        let goals: Vec<Goal> = rows.iter().map(|&row| goals[row]).collect();
        let constrained_rows = goals.iter().filter(|&&goal| goal != Goal::Any).count();
        ensure!(constrained_rows > 0, "no entry of the goal matters");
        Ok(Table {
            variables,
            goals,
            constrained_rows,
            takes_booleans: true,
        })
    }

    /// Parses variables such as `n=1,2,5..9` and a list of goals. Without `goal`, each row gets a different label.
    pub fn read(variables: &[String], goal: Option<&str>, syntax: GoalSyntax) -> Result<Table> {
        let read = |text: &String| {
            text.parse()
                .with_context(|| text.chars().take(40).collect::<String>())
        };
        let variables: Vec<Variable> = variables.iter().map(read).collect::<Result<_>>()?;
        let own_label = |row| {
            variables
                .iter()
                .map(|it| format!("{:?}", it.values.get(row)))
                .collect::<String>()
                + "."
        };
        let own_labels = || {
            (0..variables.first().map_or(0, |it| it.values.len()))
                .map(own_label)
                .collect::<Vec<_>>()
                .join(",")
        };
        let goals =
            read_goals(&goal.map_or_else(own_labels, str::to_owned), syntax).context("the goal")?;
        let table = Table::new(variables, &goals)?;
        if let GoalSyntax::Labels { below: Some(below) } = syntax {
            let labels = table
                .goals
                .iter()
                .filter_map(|goal| goal.label())
                .collect::<HashSet<_>>()
                .len();
            ensure!(
                labels <= below as usize,
                "{labels} distinct results cannot all be below {below}"
            );
        }
        Ok(table)
    }

    /// The number of distinct rows.
    pub fn rows(&self) -> usize {
        self.goals.len()
    }

    /// The variables whose names, as they are written in `grammar`, have this length.
    pub(super) fn names_of_length(
        &self,
        grammar: &Grammar,
        length: usize,
    ) -> impl Iterator<Item = &Variable> {
        let sigil = grammar.sigil.len();
        self.variables
            .iter()
            .filter(move |variable| sigil + variable.name.len() == length)
    }

    /// Whether `results`, one for each row, meet the goal.
    pub fn is_met_by(&self, results: &[i32]) -> bool {
        let fits = |row: usize| {
            self.goals[row].constraint().contains(results[row])
                && self.matches_labels(row, |row| results[row])
        };
        results.len() == self.rows() && (0..self.rows()).all(fits)
    }

    /// Whether the result of `row` equals the results of exactly those earlier rows that share its label.
    #[inline]
    pub(super) fn matches_labels(&self, row: usize, result: impl Fn(usize) -> i32) -> bool {
        let goal = self.goals[row];
        goal.label().is_none()
            || (0..row).all(|other| (self.goals[other] == goal) == (result(other) == result(row)))
    }

    /// Returns the classes that an answer may have. It is empty if the goal mixes types that the language keeps apart.
    pub(super) fn classes(&self, grammar: &Grammar) -> Classes {
        let (number, truth) = (Classes::of(ValueType::Number), Classes::of(grammar.truth));
        let allowed = |goal: &Goal| match goal {
            Goal::Truth(_) => truth.0,
            Goal::Any | Goal::Label { below: None, .. } => number.union(truth).0,
            _ => number.0,
        };
        Classes(
            self.goals
                .iter()
                .map(allowed)
                .fold(!0, |all, one| all & one),
        )
    }

    /// Fails if the goal mixes numbers and booleans in a language where no expression can give both.
    pub fn check_goal_types(&self, grammar: &Grammar) -> Result<()> {
        let name = grammar.name;
        ensure!(
            self.classes(grammar) != Classes::default(),
            "in {name}, a goal cannot mix numbers with true and false"
        );
        Ok(())
    }
}

fn distinct_rows(variables: &[Variable], goals: &[Goal]) -> Result<Vec<usize>> {
    let mut order: Vec<usize> = (0..goals.len()).collect();
    order.sort_by_key(|&row| goals[row] == Goal::Any);
    let (mut rows, mut seen) = (Vec::new(), HashMap::new());
    for row in order {
        let values: Vec<i32> = variables
            .iter()
            .map(|variable| variable.values[row])
            .collect();
        let first = *seen.entry(values).or_insert(row);
        if first == row {
            rows.push(row);
        } else if goals[row] != Goal::Any && goals[row] != goals[first] {
            bail!(
                "rows {} and {} have the same values but different goals",
                first + 1,
                row + 1
            );
        }
    }
    Ok(rows)
}

/// The entries of a list such as `1,2,3`, `[1, 2, 3]` or `1 2 3`.
fn entries(list: &str) -> Result<Vec<&str>> {
    let list = list
        .trim()
        .trim_start_matches(['[', '('])
        .trim_end_matches([']', ')'])
        .trim_end();
    let parts: Vec<&str> = list.strip_suffix(',').unwrap_or(list).split(',').collect();
    if let Some(at) = parts.iter().position(|part| part.trim().is_empty()) {
        bail!("entry {} is empty", at + 1);
    }
    Ok(parts.into_iter().flat_map(str::split_whitespace).collect())
}

fn number(text: &str) -> Result<i32> {
    let (sign, digits) = text
        .strip_prefix(['-', '−'])
        .map_or((1, text), |digits| (-1, digits));
    let size = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u128::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    let size = size
        .ok()
        .with_context(|| format!("`{text}` is not a whole number"))?;
    let value = i32::try_from(size).map_or(UNDEFINED, |size| size * sign);
    ensure!(
        value >= MIN_VALUE,
        "{text} is too large: values go up to {} either way",
        i32::MAX
    );
    Ok(value)
}

fn span(text: &str) -> Option<Result<(i32, i32)>> {
    let (min, max) = text.split_once("..")?;
    let read = || {
        let (min, max) = (number(min)?, number(max)?);
        ensure!(min <= max, "`{text}` runs backwards");
        Ok((min, max))
    };
    Some(read())
}

impl FromStr for Variable {
    type Err = anyhow::Error;

    /// `n=1,2,5..9`
    fn from_str(text: &str) -> Result<Variable> {
        let (name, list) = text
            .split_once('=')
            .context("expected NAME=VALUES, such as n=1,2,3")?;
        let name = name.trim().trim_start_matches('$');
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        ensure!(
            is_word && name.starts_with(|c: char| !c.is_ascii_digit()),
            "`{name}` is not a name"
        );
        let mut values = Vec::new();
        for entry in entries(list)? {
            let (min, max) =
                span(entry).unwrap_or_else(|| number(entry).map(|value| (value, value)))?;
            values.extend((min..=max).take(MAX_ROWS + 1));
            ensure!(
                values.len() <= MAX_ROWS,
                "a table has at most {MAX_ROWS} rows"
            );
        }
        Ok(Variable {
            name: name.to_owned(),
            values,
        })
    }
}

/// How the entries of a goal are read.
#[derive(Clone, Copy)]
pub enum GoalSyntax {
    /// Each entry is a number, a range or a truth value.
    Values,
    /// Only the truth value of each number matters.
    Truths,
    /// Each entry is a label. See [`Goal::Label`].
    Labels {
        /// The exclusive upper bound on the results, if there is one.
        below: Option<i32>,
    },
}

pub(crate) fn read_goals(list: &str, syntax: GoalSyntax) -> Result<Vec<Goal>> {
    let entries = entries(list)?;
    let goal = |&entry: &&str| {
        Ok(match (entry.to_ascii_lowercase().as_str(), syntax) {
            ("_" | "?" | "*", _) => Goal::Any,
            (_, GoalSyntax::Labels { below }) => {
                let label = entries.iter().take_while(|&&other| other != entry).count() as i32;
                Goal::Label { label, below }
            }
            ("t" | "true" | "truthy", _) => Goal::Truth(true),
            ("f" | "false" | "falsy", _) => Goal::Truth(false),
            (_, GoalSyntax::Truths) => Goal::Truth(number(entry)? != 0),
            (_, GoalSyntax::Values) => match span(entry).transpose()? {
                Some((min, max)) => Goal::Between(min, max),
                None => Goal::Number(number(entry)?),
            },
        })
    };
    ensure!(
        entries.len() <= MAX_ROWS,
        "a table has at most {MAX_ROWS} rows"
    );
    entries.iter().map(goal).collect()
}
