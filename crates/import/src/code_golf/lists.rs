//! Parses a hole's list of cases, and reads from the site's Go code how a run is built from that list.

use std::collections::HashMap;

use super::holes::Hole;
use golf_model::list::ItemList;

/// The Go code that runs a hole: its own file, or else its arm of the switch in `play.go`.
pub(crate) struct HoleCode<'a> {
    code: &'a str,
    is_own_file: bool,
}

impl<'a> HoleCode<'a> {
    pub(crate) fn of(hole: &Hole, own_file: Option<&'a str>, play: &'a str) -> HoleCode<'a> {
        let quoted = format!("\"{}\"", hole.id);
        let arms = play.split("case ").filter_map(|arm| arm.split_once(":\n"));
        let arm = arms
            .filter(|(_, body)| body.contains("fixedTests"))
            .find(|(ids, _)| ids.contains(&quoted));
        HoleCode {
            code: arm.map(|(_, body)| body).or(own_file).unwrap_or_default(),
            is_own_file: arm.is_none() && own_file.is_some(),
        }
    }

    /// Whether any of an input's listed outputs will do.
    fn accepts_any_output(&self) -> bool {
        self.code.contains("oneOfPerOutputJudge")
    }

    /// Whether the site generates more cases than the list has.
    pub(crate) fn adds_cases(&self) -> bool {
        self.is_own_file && !self.accepts_any_output()
    }

    /// If this hole uses another hole's list with inputs and outputs swapped, returns that hole's id.
    pub(crate) fn inverse_of<'h>(&self, hole: &'h Hole) -> Option<&'h str> {
        hole.id
            .strip_suffix("-inverse")
            .filter(|_| self.accepts_any_output())
    }

    pub(crate) fn ignores_case(&self) -> bool {
        self.accepts_any_output() && self.code.contains("}, true))")
    }

    /// Builds the task's list. Returns `None` if the cases have no outputs, which means that the site computes them.
    pub(crate) fn list(&self, hole: &Hole, mut cases: Vec<(String, String)>) -> Option<ItemList> {
        cases.iter().find(|(_, output)| !output.is_empty())?;
        if self.inverse_of(hole).is_some() {
            for (input, output) in &mut cases {
                std::mem::swap(input, output);
            }
        }
        let has_blocks = match self.code {
            "" => cases.iter().any(|(_, output)| output.contains('\n')),
            code => code.contains(r#"outputTestsWithSep("\n\n""#),
        };
        let usual = if has_blocks { "\n\n" } else { "\n" };
        let argc = regex!(r"const argc = (\d+)").captures(self.code);
        Some(ItemList {
            separator: hole.output_delimiter.clone().unwrap_or(usual.to_owned()),
            halves: self.code.contains("outputMultirunTests"),
            most: argc.and_then(|found| found[1].parse().ok()),
            items: self.items(cases),
        })
    }

    fn items(&self, cases: Vec<(String, String)>) -> Vec<(String, Vec<String>)> {
        let mut items = Vec::<(String, Vec<String>)>::new();
        let mut places = HashMap::<_, usize>::new();
        for (input, output) in cases {
            match places.get(&input).filter(|_| self.accepts_any_output()) {
                Some(&place) => items[place].1.push(output),
                None => {
                    places.insert(input.clone(), items.len());
                    items.push((input, vec![output]));
                }
            }
        }
        items
    }
}

/// Parses `< input` and `> output` lines. Any other line ends a case.
pub(crate) fn parse(text: &str) -> Vec<(String, String)> {
    let (mut cases, mut case) = (Vec::new(), <(String, String)>::default());
    for line in text.lines().chain([""]) {
        let (part, rest) = match line.split_at_checked(1) {
            Some(("<", rest)) => (&mut case.0, rest),
            Some((">", rest)) => (&mut case.1, rest),
            _ => {
                cases
                    .extend(Some(std::mem::take(&mut case)).filter(|it| *it != Default::default()));
                continue;
            }
        };
        if !part.is_empty() {
            part.push('\n');
        }
        part.push_str(rest.strip_prefix(' ').unwrap_or(rest));
    }
    cases
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn cases_are_read_as_they_were_written(cases in prop::collection::vec(("[ <>é]{1,3}(\n[ a]{0,2})?", "([ >b]{1,3}(\n[ b]{0,2})?)?"), 0..4)) {
            let marked = |mark: &str, text: &str| text.split('\n').map(|line| format!("{mark} {line}\n")).collect::<String>();
            let text: String = cases.iter().map(|(input, output)| marked("<", input) + &marked(">", output) + "\n").collect();
            prop_assert_eq!(super::parse(&text), cases);
        }
    }
}
