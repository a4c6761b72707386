//! Parses the score that a header claims, such as `61 bytes`, `50 + 1 = 51` or `20 chars, 40 bytes`.

use super::words::{Word, WordKind};
use golf_model::score::claim::{Claim, Unit};

/// One score in a header, with any arithmetic that leads to it.
#[derive(Debug, Default)]
struct ScoreExpression {
    /// The terms on each side of each `=`.
    sides: Vec<Vec<f64>>,
    unit: Option<Unit>,
    bonus: bool,
    in_brackets: bool,
}

impl ScoreExpression {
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

fn scores(words: &[Word]) -> Vec<ScoreExpression> {
    let mut scores: Vec<ScoreExpression> = Vec::new();
    // For each depth of brackets, the index of the score that further words continue.
    let mut open: Vec<Option<usize>> = vec![None];
    let mut operator = None;
    for word in words {
        let depth = open.len() - 1;
        match word.kind {
            WordKind::Number(number) => {
                // `50 (+1)` continues the score outside the brackets.
                let current = open.iter().rev().find_map(|score| *score);
                match (current.map(|index| &mut scores[index]), operator.take()) {
                    (Some(score), Some(WordKind::Equals)) => score.sides.push(vec![number]),
                    (Some(score), Some(WordKind::Plus)) => {
                        let last = score.sides.len() - 1;
                        score.sides[last].push(number);
                    }
                    (Some(score), Some(_)) => score.bonus = true,
                    _ => {
                        open[depth] = Some(scores.len());
                        scores.push(ScoreExpression {
                            sides: vec![vec![number]],
                            in_brackets: depth > 0,
                            ..ScoreExpression::default()
                        });
                    }
                }
            }
            WordKind::Unit(unit) => {
                if let Some(score) = open[depth].map(|index| &mut scores[index]) {
                    // `20 chars = 40 bytes` is a claim in bytes.
                    if score.unit.is_none() || (score.sides.len() > 1 && unit == Unit::Bytes) {
                        score.unit = Some(unit);
                    }
                }
            }
            WordKind::Plus | WordKind::Dash | WordKind::Times | WordKind::Equals => {
                operator = Some(word.kind)
            }
            WordKind::Open => open.push(None),
            WordKind::Close if depth > 0 => open.truncate(depth),
            WordKind::Separator | WordKind::Close | WordKind::Other => operator = None,
        }
    }
    scores
}

/// Parses the words of a header from its first score on. Other possible meanings are added to `warnings`.
pub(crate) fn read(words: &[Word], warnings: &mut Vec<String>) -> Option<Claim> {
    let scores = scores(words);
    let rank = |score: &ScoreExpression| match (score.unit, score.in_brackets) {
        (Some(Unit::Bytes), false) => 0,
        (Some(Unit::Bytes), true) if score.sides[0].len() == 1 => 1,
        (Some(Unit::Characters), false) => 2,
        (None, false) => 3,
        (Some(_), false) => 4,
        (_, true) => 5,
    };
    // Scores only go down, so among those of equal rank the smallest is the current one.
    let best = scores.iter().min_by(|a, b| {
        let by_size = a.claim().total.total_cmp(&b.claim().total);
        rank(a).cmp(&rank(b)).then(by_size)
    })?;
    let mut claim = best.claim();
    let others = || scores.iter().filter(|score| !std::ptr::eq(*score, best));
    claim.is_packed = others().any(|it| matches!(it.unit, Some(Unit::Bits | Unit::Nibbles)));
    if claim.terms.is_empty() && !best.bonus {
        let mut sums = others()
            .filter(|score| score.in_brackets)
            .map(ScoreExpression::claim);
        claim.terms = sums
            .find(|sum| !sum.terms.is_empty())
            .map_or(Vec::new(), |sum| sum.terms);
    }
    let alternatives: Vec<String> = others()
        .filter(|score| rank(score) < 4 && (score.unit.is_none() || score.unit == best.unit))
        .map(|score| score.claim().total)
        .filter(|&total| total != claim.total)
        .map(|total| total.to_string())
        .collect();
    if !alternatives.is_empty() {
        warnings.push(format!(
            "the header is ambiguous: its score is read as {}, but it also has {}",
            claim.total,
            alternatives.join(" and ")
        ));
    }
    if best.bonus {
        warnings.push(format!(
            "the header applies a bonus; only the {} that it starts from is checked",
            claim.total
        ));
    }
    let sum: f64 = claim.terms.iter().sum();
    if !claim.terms.is_empty() && sum != claim.total {
        warnings.push(format!(
            "the header's sum comes to {sum}, not to {}",
            claim.total
        ));
    }
    Some(claim)
}
