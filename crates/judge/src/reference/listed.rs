//! The reference of a task whose runs are a list's inputs, shuffled.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::contract::{Reference, Role, Solver};
use super::values;
use golf_model::list::{LIST_FILE, List};
use golf_model::task::{InputKind, Task};
use golf_model::text;
use golf_runner::cache::Key;
use golf_runner::language::convention::Values;

pub(crate) struct Listed {
    task: Arc<Task>,
    list: List,
    places: HashMap<String, usize>,
}

impl Listed {
    pub(crate) fn of(task: &Arc<Task>) -> Result<Listed> {
        let list = List::read(&task.folder.join(LIST_FILE))?;
        let inputs = list.items.iter().map(|(input, _)| input.clone());
        Ok(Listed {
            places: inputs.zip(0..).collect(),
            task: task.clone(),
            list,
        })
    }

    /// The right outputs for each argument of a run.
    fn outputs(&self, input: &[u8]) -> Result<Vec<&[String]>> {
        let arguments = self.values(input)?.into_iter().map(|(_, it)| it.printed());
        let outputs = |argument: String| {
            let unknown = || format!("{argument:?} is not in {}", self.name_of(Role::Solve));
            Ok(&self.list.items[*self.places.get(&argument).with_context(unknown)?].1[..])
        };
        arguments.map(outputs).collect()
    }
}

/// The indexes of the inputs of one run. Ordering by a hash gives the same shuffle in every release.
fn run_of(list: &List, seed: u64, index: u64) -> Vec<usize> {
    let runs = if list.halves && list.items.len() > 1 {
        3
    } else {
        1
    };
    let mut order: Vec<usize> = (0..list.items.len()).collect();
    order.sort_by_cached_key(|&item| {
        let numbers = [seed, index / runs, item as u64].map(u64::to_le_bytes);
        *blake3::hash(numbers.as_flattened()).as_bytes()
    });
    let (first, second) = order.split_at(order.len() / 2);
    let part = [&order[..], first, second][(index % runs) as usize];
    part[..part.len().min(list.most.unwrap_or(usize::MAX))].to_vec()
}

impl Reference for Listed {
    fn can(&self, role: Role) -> bool {
        match role {
            Role::Solve | Role::Generate | Role::Validate => true,
            Role::Check => self.list.items.iter().any(|(_, outputs)| outputs.len() > 1),
            _ => false,
        }
    }

    fn name_of(&self, _: Role) -> String {
        format!("tasks/{}/{LIST_FILE}", self.task.name)
    }

    fn identity(&self) -> Result<String> {
        Ok(Key::new("list").with(serde_json::to_vec(&self.list)?).hex())
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn clean(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(input)
    }

    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        let known = self.outputs(&input).map_err(|error| format!("{error:#}"));
        Ok(known.map(|_| input))
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        let outputs = self.outputs(input)?.into_iter().map(|it| &it[0][..]);
        let outputs: Vec<&str> = outputs.filter(|it| !it.is_empty()).collect();
        Ok((outputs.join(&self.list.separator) + "\n").into_bytes())
    }

    fn solvers(&self) -> Vec<Solver> {
        Vec::new()
    }

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        Err("its inputs are a fixed list".to_owned())
    }

    fn scaled(&self, _: &str, _: u64, _: u64) -> Result<Vec<u8>> {
        bail!("a list cannot grow")
    }

    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>> {
        let run = run_of(&self.list, seed, index).into_iter();
        let arguments: Vec<&str> = run.map(|item| &self.list.items[item].0[..]).collect();
        let text = match self.task.spec.input {
            InputKind::Json => serde_json::to_string_pretty(&arguments)?,
            _ => arguments.join("\n"),
        };
        Ok((text + "\n").into_bytes())
    }

    fn exhaustive_len(&self) -> Result<u64> {
        Ok(0)
    }

    fn exhaustive(&self, _: u64) -> Result<Vec<u8>> {
        bail!("a list has no exhaustive cases")
    }

    fn check(&self, input: &[u8], _: &[u8], got: &[u8], _: &[String]) -> Result<Option<String>> {
        let tidy = |output: &[u8]| {
            let output = String::from_utf8_lossy(&text::trim_lines(output)).into_owned();
            if self.task.spec.ignore_case {
                output.to_ascii_lowercase()
            } else {
                output
            }
        };
        let (got, wanted) = (tidy(got), self.outputs(input)?);
        let got: Vec<&str> = got.split(&self.list.separator).collect();
        let is_right = |(got, wanted): (&&str, &&[String])| {
            wanted.iter().any(|output| tidy(output.as_bytes()) == *got)
        };
        Ok(
            match got.iter().zip(&wanted).position(|pair| !is_right(pair)) {
                Some(at) => Some(format!(
                    "output {} is none of the right ones: {:.60?}",
                    at + 1,
                    got[at]
                )),
                None => (got.len() != wanted.len()).then(|| {
                    format!(
                        "it has {} outputs for {} arguments",
                        got.len(),
                        wanted.len()
                    )
                }),
            },
        )
    }

    /// A golfed program may count on how many arguments it gets, so no shorter run is a fair test.
    fn simpler<'a>(&self, _: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>> {
        Ok(Box::new(std::iter::empty()))
    }

    fn values(&self, input: &[u8]) -> Result<Values> {
        values::of(self.task.spec.input, input, &[], &[])
    }

    fn arity(&self) -> Result<usize> {
        Ok(run_of(&self.list, 0, 0).len())
    }

    fn group(&self, _: &[u8]) -> Result<Option<String>> {
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_halves_of_a_round_make_up_its_whole_and_rounds_differ() {
        let mut list = List {
            halves: true,
            items: vec![Default::default(); 21],
            ..List::default()
        };
        let whole = run_of(&list, 0, 0);
        assert_eq!([run_of(&list, 0, 1), run_of(&list, 0, 2)].concat(), whole);
        assert!(whole.len() == 21 && !whole.is_sorted());
        assert!(whole != run_of(&list, 0, 3) && whole != run_of(&list, 1, 0));
        list.most = Some(4);
        assert_eq!(run_of(&list, 0, 0), whole[..4]);
    }
}
