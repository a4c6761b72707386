//! The inputs that can be inferred from some examples. This runs no program.

use std::collections::HashSet;

use super::layout::Layout;
use super::random::{Constants, Generator};
use super::shape::Shape;
use super::tree::{Node, SeqKind};
use super::{Scope, systematic};
use golf_model::random::SeededRng;
use golf_model::task::InputKind;

/// Longer examples are left out, unless there are no others, as changing them would be slow and tell little more.
const MAX_EXAMPLE: usize = 4 << 10;
/// An example that is longer than this is never used.
const MAX_ONLY_EXAMPLE: usize = 64 << 10;
const MAX_EXAMPLES: usize = 300;
/// The boundary values are put into this many of the shortest examples.
const BOUNDARY_EXAMPLES: usize = 3;
/// A random input that lacks a property of the examples is made again, up to this many times.
const ATTEMPTS: u64 = 12;

pub(super) struct InputModel {
    kind: InputKind,
    layout: Layout,
    shape: Shape,
    constants: Constants,
    /// Shortest first.
    examples: Vec<Node>,
    /// The most values, and the largest number, that an example has.
    max_size: (usize, u128),
}

impl InputModel {
    /// Returns `None` if no example is text of a usable size. Constants are taken from `source`.
    pub(super) fn learn(
        kind: InputKind,
        examples: &[&[u8]],
        source: &[u8],
        scope: Scope,
    ) -> Option<InputModel> {
        let mut texts = Vec::from_iter(
            examples
                .iter()
                .filter_map(|it| str::from_utf8(it).ok())
                .map(without_newline),
        );
        texts.sort_by_key(|it| it.len());
        let limit = texts.first()?.len().clamp(MAX_EXAMPLE, MAX_ONLY_EXAMPLE);
        texts.retain(|it| it.len() <= limit);
        let texts = Vec::from_iter(
            texts
                .iter()
                .copied()
                .step_by(texts.len().div_ceil(MAX_EXAMPLES).max(1)),
        );
        let layout = Layout::learn(kind, &texts);
        let examples = Vec::from_iter(texts.iter().filter_map(|it| read(kind, &layout, it)));
        (!examples.is_empty()).then(|| InputModel {
            shape: Shape::learn(&Vec::from_iter(&examples), scope),
            constants: Constants::of(source),
            max_size: examples
                .iter()
                .map(Node::size)
                .fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1))),
            kind,
            layout,
            examples,
        })
    }

    /// Repairs the node, and writes it if it then has all that the examples have in common.
    fn finish(&self, mut node: Node) -> Option<String> {
        self.shape.repair(&mut node);
        let text = self.layout.write(&node);
        // A part that holds its own separator, or is empty, would be read back as something else.
        let is_faithful =
            || read(self.kind, &self.layout, &text).is_some_and(|it| self.shape.admits(&it));
        (self.shape.admits(&node) && is_faithful()).then(|| text + "\n")
    }

    pub(super) fn random(&self, seed: u64, index: u64) -> Option<String> {
        let attempt = |number| {
            Generator::new(
                SeededRng::new("inferred", seed, index * ATTEMPTS + number),
                &self.constants,
            )
            .input(&self.shape)
        };
        (0..ATTEMPTS).find_map(|number| self.finish(attempt(number)?))
    }

    /// Up to `count` different inputs. Small, boundary and random ones take turns, so any prefix has each kind.
    pub(super) fn inputs(&self, seed: u64, count: usize) -> Vec<String> {
        let mut small = Vec::from_iter(
            systematic::small(&self.shape, count * 2 / 5)
                .into_iter()
                .filter_map(|it| self.finish(it)),
        );
        small.sort_by_key(String::len);
        let examples = self.examples.iter().take(BOUNDARY_EXAMPLES);
        let boundaries =
            examples.flat_map(|it| systematic::at_boundaries(&self.shape, it, &self.constants));
        let mut sources: [Box<dyn Iterator<Item = String>>; 3] = [
            Box::new(small.into_iter()),
            Box::new(boundaries.filter_map(|it| self.finish(it))),
            Box::new((0..count as u64 * 2).filter_map(|index| self.random(seed, index))),
        ];
        let (mut seen, mut all) = (HashSet::new(), Vec::new());
        loop {
            let before = all.len();
            for source in [0, 2, 1, 2, 0, 2] {
                all.extend(sources[source].find(|it| seen.insert(it.clone())));
            }
            if all.len() == before || all.len() >= count {
                all.truncate(count);
                return all;
            }
        }
    }

    /// Simpler versions of an input that keep what the examples have in common.
    pub(super) fn simpler(&self, input: &str) -> impl Iterator<Item = String> + use<'_> {
        let node = read(self.kind, &self.layout, without_newline(input));
        let all = node
            .map(|it| systematic::simpler(&self.shape, &it))
            .unwrap_or_default();
        let length = input.len();
        all.into_iter()
            .filter_map(|it| self.finish(it))
            .filter(move |it| it.len() <= length)
    }

    /// Whether the input is longer, or has a larger number, than every example. A slow program may not finish it.
    pub(super) fn is_oversized(&self, input: &str) -> bool {
        let node = read(self.kind, &self.layout, without_newline(input));
        node.map(|it| it.size())
            .is_none_or(|(length, largest)| self.max_size.0 < length || self.max_size.1 < largest)
    }
}

fn without_newline(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}

fn read(kind: InputKind, layout: &Layout, text: &str) -> Option<Node> {
    Some(match (kind, layout.read(text)?) {
        (InputKind::Json, Node::Seq(SeqKind::List, arguments)) => {
            Node::Seq(SeqKind::Record, arguments)
        }
        (_, node) => node,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use InputKind::{Arguments, Json, Text};
    use proptest::prelude::*;

    fn model(kind: InputKind, examples: &[&str], scope: Scope) -> InputModel {
        InputModel::learn(
            kind,
            &Vec::from_iter(examples.iter().map(|it| it.as_bytes())),
            b"n%400 'zebra'",
            scope,
        )
        .unwrap()
    }

    /// Checks that many inputs are inferred, that all of them are valid, and that some are as `wanted`.
    #[track_caller]
    fn check(
        kind: InputKind,
        examples: &[&str],
        is_valid: impl Fn(&str) -> bool,
        wanted: &[&dyn Fn(&str) -> bool],
    ) {
        let inputs = model(kind, examples, Scope::Likely).inputs(0, 500);
        assert!(inputs.len() > 150, "only {}", inputs.len());
        assert_eq!(
            inputs.iter().find(|it| !is_valid(without_newline(it))),
            None
        );
        for (index, is_wanted) in wanted.iter().enumerate() {
            assert!(
                inputs.iter().any(|it| is_wanted(without_newline(it))),
                "no input is as wanted[{index}]"
            );
        }
    }

    fn numbers(text: &str) -> Vec<i64> {
        text.split(|it: char| !it.is_ascii_digit() && it != '-')
            .filter_map(|it| it.parse().ok())
            .collect()
    }

    #[test]
    fn possible_numbers_are_large_enough_to_lose_precision_as_floats() {
        let largest = |scope| {
            let inputs = model(Text, &["5", "91", "12"], scope).inputs(0, 300);
            inputs
                .iter()
                .map(|it| it.trim().parse::<i64>().unwrap())
                .max()
                .unwrap()
        };
        assert!(largest(Scope::Likely) < 1000);
        assert!(largest(Scope::Possible) > 100_000);
    }

    #[test]
    fn numbers_keep_their_sign_and_reach_the_constants() {
        check(
            Text,
            &["1999", "4", "2023"],
            |it| numbers(it)[0] > 0,
            &[&|it| it == "1", &|it| it == "400", &|it| {
                numbers(it)[0] % 400 == 0 && it.len() == 4
            }],
        );
        check(
            Json,
            &["[\"12\", 3]", "[\"907\", -1]", "[\"45086\", 0]"],
            |it| it.starts_with("[\""),
            &[&|it| it.ends_with(" -2]")],
        );
        check(
            Arguments,
            &["1\n5", "2\n9", "3\n4", "10\n20"],
            |it| numbers(it)[0] <= numbers(it)[1],
            &[&|it| it == "1\n1"],
        );
        check(
            Text,
            &["09:05", "12:30"],
            |it| it.split(':').all(|part| part.len() >= 2),
            &[&|it| it == "01:01"],
        );
    }

    #[test]
    fn a_count_is_followed_by_that_many_items() {
        let is_counted = |it: &str| numbers(it)[0] as usize == numbers(it).len() - 1;
        check(
            Text,
            &["3\n5 1 4", "1\n7", "4\n2 2 9 1"],
            |it| is_counted(it) && it.lines().count() == 2,
            &[&|it| it.starts_with("6\n")],
        );
        check(
            Text,
            &["2\n5\n1", "3\n7\n7\n2"],
            |it| is_counted(it) && !it.contains(' '),
            &[&|it| it == "1\n1"],
        );
        let is_matrix = |it: &str| {
            let rows = Vec::from_iter(it.lines().map(numbers));
            rows[0][0] as usize == rows.len() - 1
                && rows[1..].iter().all(|row| row.len() == rows[0][1] as usize)
        };
        check(
            Text,
            &["2 3\n1 2 3\n4 0 6", "3 2\n5 1\n2 2\n9 4", "1 4\n7 3 1 8"],
            is_matrix,
            &[&|it| it.starts_with("1 1\n")],
        );
    }

    #[test]
    fn lists_stay_sorted_and_permutations_stay_permutations() {
        let has_repeat = |it: &str| numbers(it).windows(2).any(|pair| pair[0] == pair[1]);
        check(
            Json,
            &["[[1, 4, 9]]", "[[-2, 0, 7, 30]]", "[[5, 6]]"],
            |it| numbers(it).is_sorted() && it != "[[]]",
            &[&has_repeat],
        );
        let is_permutation =
            |it: &str| (1..=numbers(it).len() as i64).all(|number| numbers(it).contains(&number));
        check(
            Text,
            &["2 1 3", "4 1 3 2 5", "1"],
            is_permutation,
            &[&|it| it == "2 1"],
        );
        check(
            Text,
            &["[3,1,2,2]", "[]", "[7,5]"],
            |it| !it.contains(' ') && it.starts_with('['),
            &[&|it| it == "[1]"],
        );
    }

    #[test]
    fn grids_stay_rectangular_and_strings_keep_their_alphabet() {
        let is_maze = |it: &str| {
            it.lines()
                .all(|row| row.len() == it.lines().next().unwrap().len())
                && it.matches('S').count() == 1
                && it.chars().all(|c| "#.S\n".contains(c))
        };
        check(
            Text,
            &["#.#\n.S.\n##.", "S...\n.##.", "..\n#S\n..\n#."],
            is_maze,
            &[&|it| it.lines().count() == 1],
        );
        let is_lower = |it: &str| it.chars().all(|c| c.is_ascii_lowercase());
        check(
            Text,
            &["hello", "golf", "putt"],
            is_lower,
            &[&|it| it.contains("zebra"), &|it| {
                it.len() > 4 && it.chars().eq(it.chars().rev())
            }],
        );
        check(
            Text,
            &["GATTACA", "CCGTA", "TTAGGC"],
            |it| it.chars().all(|c| "ACGT".contains(c)),
            &[],
        );
    }

    #[test]
    fn the_wider_scope_breaks_what_may_be_chance_but_not_the_structure() {
        let inputs =
            model(Text, &["3\n1 4 9", "2\n5 6", "4\n1 2 3 8"], Scope::Possible).inputs(0, 500);
        assert!(
            inputs
                .iter()
                .all(|it| numbers(it)[0] as usize == numbers(it).len() - 1)
        );
        assert!(
            inputs.iter().any(|it| !numbers(it)[1..].is_sorted())
                && inputs.iter().any(|it| it.contains('-'))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]
        #[test]
        fn any_examples_give_repeatable_inputs_of_their_own_shape(examples in prop::collection::vec("[-0-9ab ,.\\[\\]\n]{0,14}", 1..5), seed: u64) {
            let examples = Vec::from_iter(examples.iter().map(String::as_str));
            let model = model(Text, &examples, Scope::Likely);
            prop_assert!(model.examples.iter().all(|it| model.shape.admits(it)), "{:?}", model.shape);
            let inputs = model.inputs(seed, 20);
            prop_assert_eq!(&inputs, &model.inputs(seed, 20));
            for input in inputs {
                prop_assert!(model.simpler(&input).all(|it| it.len() <= input.len()));
            }
        }
    }
}
