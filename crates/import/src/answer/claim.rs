//! The score that a header claims: `61 bytes`, `50 + 1 = 51`, `20 chars, 40 bytes`.

use super::words::{Kind, Word};
use golf_model::score::claim::{Claim, Unit};

/// One figure of a header, with any arithmetic that leads to it.
#[derive(Debug, Default)]
struct Figure {
    /// The terms on each side of each `=`.
    sides: Vec<Vec<f64>>,
    unit: Option<Unit>,
    bonus: bool,
    in_brackets: bool,
}

impl Figure {
    fn claim(&self) -> Claim {
        let sum = self.sides.iter().find(|side| side.len() > 1);
        let stated = self.sides.iter().rfind(|side| side.len() == 1);
        let (total, terms) = match (sum, stated) {
            _ if self.bonus => (self.sides[0][0], Vec::new()),
            (Some(sum), Some(stated)) => (stated[0], sum.clone()),
            (Some(sum), None) => (sum.iter().sum(), sum.clone()),
            (None, _) => (stated.unwrap_or(&self.sides[0])[0], Vec::new()),
        };
        Claim {
            total,
            unit: self.unit,
            terms,
            ..Claim::default()
        }
    }
}

fn figures(words: &[Word]) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    // The figure that the words at each depth of brackets continue, if any.
    let mut open: Vec<Option<usize>> = vec![None];
    let mut operator = None;
    for word in words {
        let depth = open.len() - 1;
        match word.kind {
            Kind::Number(number) => {
                // `50 (+1)` continues the figure outside the brackets.
                let current = open.iter().rev().find_map(|figure| *figure);
                match (current.map(|index| &mut figures[index]), operator.take()) {
                    (Some(figure), Some(Kind::Equals)) => figure.sides.push(vec![number]),
                    (Some(figure), Some(Kind::Plus)) => {
                        let last = figure.sides.len() - 1;
                        figure.sides[last].push(number);
                    }
                    (Some(figure), Some(_)) => figure.bonus = true,
                    _ => {
                        open[depth] = Some(figures.len());
                        figures.push(Figure {
                            sides: vec![vec![number]],
                            in_brackets: depth > 0,
                            ..Figure::default()
                        });
                    }
                }
            }
            Kind::Unit(unit) => {
                if let Some(figure) = open[depth].map(|index| &mut figures[index]) {
                    // `20 chars = 40 bytes` is a claim in bytes.
                    if figure.unit.is_none() || (figure.sides.len() > 1 && unit == Unit::Bytes) {
                        figure.unit = Some(unit);
                    }
                }
            }
            Kind::Plus | Kind::Dash | Kind::Times | Kind::Equals => operator = Some(word.kind),
            Kind::Open => open.push(None),
            Kind::Close if depth > 0 => open.truncate(depth),
            Kind::Break | Kind::Close | Kind::Other => operator = None,
        }
    }
    figures
}

/// Reads the words from a header's first figure on. Whatever else they could mean goes to `doubts`.
pub(crate) fn read(words: &[Word], doubts: &mut Vec<String>) -> Option<Claim> {
    let figures = figures(words);
    let rank = |figure: &Figure| match (figure.unit, figure.in_brackets) {
        (Some(Unit::Bytes), false) => 0,
        (Some(Unit::Bytes), true) if figure.sides[0].len() == 1 => 1,
        (Some(Unit::Characters), false) => 2,
        (None, false) => 3,
        (Some(_), false) => 4,
        (_, true) => 5,
    };
    // Scores only go down, so of several alike the smallest is the present one.
    let best = figures.iter().min_by(|a, b| {
        let by_size = a.claim().total.total_cmp(&b.claim().total);
        rank(a).cmp(&rank(b)).then(by_size)
    })?;
    let mut claim = best.claim();
    let others = || figures.iter().filter(|figure| !std::ptr::eq(*figure, best));
    claim.is_packed = others().any(|it| matches!(it.unit, Some(Unit::Bits | Unit::Nibbles)));
    if claim.terms.is_empty() && !best.bonus {
        let mut sums = others()
            .filter(|figure| figure.in_brackets)
            .map(Figure::claim);
        claim.terms = sums
            .find(|sum| !sum.terms.is_empty())
            .map_or(Vec::new(), |sum| sum.terms);
    }
    let rivals: Vec<String> = others()
        .filter(|figure| rank(figure) < 4 && (figure.unit.is_none() || figure.unit == best.unit))
        .map(|figure| figure.claim().total)
        .filter(|&total| total != claim.total)
        .map(|total| total.to_string())
        .collect();
    if !rivals.is_empty() {
        doubts.push(format!(
            "the header is ambiguous: its score is read as {}, but it also has {}",
            claim.total,
            rivals.join(" and ")
        ));
    }
    if best.bonus {
        doubts.push(format!(
            "the header applies a bonus; only the {} that it starts from is checked",
            claim.total
        ));
    }
    let sum: f64 = claim.terms.iter().sum();
    if !claim.terms.is_empty() && sum != claim.total {
        doubts.push(format!(
            "the header's sum comes to {sum}, not to {}",
            claim.total
        ));
    }
    Some(claim)
}
