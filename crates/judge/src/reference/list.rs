//! The reference of a task that has a fixed list of inputs and outputs. Each case is a shuffle of the inputs.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::interface::{Role, TaskReference};
use super::values;
use golf_model::list::{ItemList, LIST_FILE};
use golf_model::task::{InputKind, Task};
use golf_model::text;
use golf_runner::cache::CacheKey;
use golf_runner::language::convention::Values;

pub(crate) struct ListReference {
    task: Arc<Task>,
    list: ItemList,
    index_of: HashMap<String, usize>,
}

impl ListReference {
    pub(crate) fn of(task: &Arc<Task>) -> Result<ListReference> {
        let list = ItemList::read(&task.folder.join(LIST_FILE))?;
        let inputs = list.items.iter().map(|(input, _)| input.clone());
        Ok(ListReference {
            index_of: inputs.zip(0..).collect(),
            task: task.clone(),
            list,
        })
    }

    /// The accepted outputs for each argument of a case.
    fn outputs(&self, input: &[u8]) -> Result<Vec<&[String]>> {
        let arguments = self.values(input)?.into_iter().map(|(_, it)| it.printed());
        let outputs = |argument: String| {
            let unknown = || format!("{argument:?} is not in {}", self.name_of(Role::Solve));
            Ok(&self.list.items[*self.index_of.get(&argument).with_context(unknown)?].1[..])
        };
        arguments.map(outputs).collect()
    }
}

/// The indexes of the inputs in one case. Sorting by a hash gives the same shuffle in every release. With `halves`,
/// each shuffle gives three cases: the whole list, its first half and its second half.
fn shuffled_indexes(list: &ItemList, seed: u64, index: u64) -> Vec<usize> {
    let has_halves = list.halves && list.items.len() > 1;
    let runs = if has_halves { 3 } else { 1 };
    let mut order: Vec<usize> = (0..list.items.len()).collect();
    order.sort_by_cached_key(|&item| {
        let numbers = [seed, index / runs, item as u64].map(u64::to_le_bytes);
        *blake3::hash(numbers.as_flattened()).as_bytes()
    });
    let (first, second) = order.split_at(order.len() / 2);
    let part = [&order[..], first, second][(index % runs) as usize];
    part[..part.len().min(list.most.unwrap_or(usize::MAX))].to_vec()
}

impl TaskReference for ListReference {
    fn has_role(&self, role: Role) -> bool {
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
        Ok(CacheKey::new("list")
            .with(serde_json::to_vec(&self.list)?)
            .hex())
    }

    fn is_instant(&self) -> bool {
        true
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

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        Err("its inputs are a fixed list".to_owned())
    }

    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>> {
        let run = shuffled_indexes(&self.list, seed, index).into_iter();
        let arguments: Vec<&str> = run.map(|item| &self.list.items[item].0[..]).collect();
        let text = match self.task.spec.input {
            InputKind::Json => serde_json::to_string_pretty(&arguments)?,
            _ => arguments.join("\n"),
        };
        Ok((text + "\n").into_bytes())
    }

    fn check(&self, input: &[u8], _: &[u8], got: &[u8], _: &[String]) -> Result<Option<String>> {
        let normalize = |output: &[u8]| {
            let mut output = String::from_utf8_lossy(&text::trim_lines(output)).into_owned();
            if self.task.spec.ignore_case {
                output.make_ascii_lowercase();
            }
            output
        };
        let (got, wanted) = (normalize(got), self.outputs(input)?);
        let got: Vec<&str> = got.split(&self.list.separator).collect();
        for (number, (got, wanted)) in (1..).zip(got.iter().zip(&wanted)) {
            if !wanted.iter().any(|it| normalize(it.as_bytes()) == *got) {
                let why = format!("output {number} is none of the right ones: {got:.60?}");
                return Ok(Some(why));
            }
        }
        let (got, wanted) = (got.len(), wanted.len());
        Ok((got != wanted).then(|| format!("it has {got} outputs for {wanted} arguments")))
    }

    /// A golfed program may rely on the number of arguments, so a shorter case is not a fair test.
    fn simpler<'a>(&self, _: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>> {
        Ok(Box::new(std::iter::empty()))
    }

    fn values(&self, input: &[u8]) -> Result<Values> {
        values::of(self.task.spec.input, input, &[], &[])
    }

    fn arity(&self) -> Result<usize> {
        Ok(shuffled_indexes(&self.list, 0, 0).len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_halves_make_up_the_whole_shuffle_and_shuffles_differ() {
        let mut list = ItemList {
            halves: true,
            items: vec![Default::default(); 21],
            ..ItemList::default()
        };
        let whole = shuffled_indexes(&list, 0, 0);
        assert_eq!(
            [shuffled_indexes(&list, 0, 1), shuffled_indexes(&list, 0, 2)].concat(),
            whole
        );
        assert!(whole.len() == 21 && !whole.is_sorted());
        assert!(whole != shuffled_indexes(&list, 0, 3) && whole != shuffled_indexes(&list, 1, 0));
        list.most = Some(4);
        assert_eq!(shuffled_indexes(&list, 0, 0), whole[..4]);
    }
}
