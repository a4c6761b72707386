//! The score that a posted answer claims, and whether a size bears it out.

use serde::{Deserialize, Serialize};

use super::Size;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Bytes,
    #[serde(rename = "chars")]
    Characters,
    /// Bits, keystrokes and the like, which are not counted here.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub total: f64,
    /// None for a bare number, which is taken to be bytes.
    pub unit: Option<Unit>,
    /// What the total is said to be the sum of: the code, and flags or the like. Empty if no sum.
    pub terms: Vec<f64>,
}

impl Claim {
    /// The total, if it is of a kind that can be checked: whole bytes or characters.
    pub fn checkable(&self) -> Option<usize> {
        (self.unit != Some(Unit::Other) && self.total.fract() == 0.0).then_some(self.total as usize)
    }

    /// The length of a program in the claim's unit.
    pub fn length(&self, size: &Size) -> usize {
        if self.unit == Some(Unit::Characters) {
            size.chars
        } else {
            size.bytes
        }
    }

    /// The part of the total that is said to be the code: the first term if it fits, else the largest.
    pub fn for_code(&self, size: &Size) -> f64 {
        match self.terms.first() {
            Some(&first) if first == self.length(size) as f64 => first,
            _ => self
                .terms
                .iter()
                .copied()
                .reduce(f64::max)
                .unwrap_or(self.total),
        }
    }

    /// What the claim adds to the code for flags. Conventions differ, so it is taken as stated.
    pub fn surcharge(&self, size: &Size) -> usize {
        (self.terms.iter().sum::<f64>() - self.for_code(size)).max(0.0) as usize
    }

    /// `size` must already include the surcharge.
    pub fn holds(&self, size: &Size) -> bool {
        self.checkable() == Some(self.length(size).saturating_add(size.flag_bytes()))
    }
}
