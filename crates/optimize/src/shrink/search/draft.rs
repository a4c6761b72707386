//! Defines the search's form of a program, which is a list of tokens, and applies proposals to it.

use std::collections::HashMap;
use std::rc::Rc;

use crate::shrink::dialect::Dialect;
use crate::shrink::edit::{self, Proposal, Splice};
use crate::shrink::lex::is_balanced;
use crate::shrink::render::estimate;
use crate::shrink::token::{Token, TokenKind, unused_id};

#[derive(Clone)]
pub(crate) struct Draft {
    pub dialect: Dialect,
    pub tokens: Rc<[Token]>,
}

/// A proposal that has not been tested yet.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub proposal: Proposal,
    pub key: u64,
    /// The bytes saved. It is negative for a step that only prepares another.
    pub saving: i64,
    pub is_blind: bool,
}

impl Draft {
    pub(crate) fn size(&self) -> i64 {
        estimate(self.dialect, &self.tokens) as i64
    }

    /// Applies all of `proposals`. Returns `None` if they overlap or leave the brackets unbalanced.
    pub(crate) fn with<'a>(
        &self,
        proposals: impl IntoIterator<Item = &'a Proposal>,
    ) -> Option<Self> {
        // Every proposal numbers its new variables from the same start, so they are renumbered here.
        let first_new = unused_id(&self.tokens);
        let mut next_new = first_new;
        let mut splices: Vec<Splice> = Vec::new();
        for proposal in proposals {
            let (offset, start) = (next_new - first_new, splices.len());
            splices.extend_from_slice(&proposal.splices);
            for token in splices[start..]
                .iter_mut()
                .flat_map(|splice| &mut splice.with)
            {
                if let Some(id) = token.var().filter(|&id| id >= first_new) {
                    token.kind = TokenKind::Var(id + offset);
                    next_new = next_new.max(id + offset + 1);
                }
            }
        }
        let tokens = edit::apply(self.dialect, &self.tokens, &splices)
            .filter(|tokens| is_balanced(tokens))?;
        Some(Self {
            dialect: self.dialect,
            tokens: tokens.into(),
        })
    }

    /// Gives each proposal a unique key, even if two look alike.
    pub(crate) fn keyed(&self, proposals: Vec<Proposal>) -> impl Iterator<Item = (u64, Proposal)> {
        const CONTEXT: usize = 2;
        let mut seen: HashMap<u64, u64> = HashMap::new();
        proposals.into_iter().map(move |proposal| {
            let key = proposal.key(&self.tokens, CONTEXT);
            let count = seen.entry(key).or_default();
            *count += 1;
            (key.wrapping_add(*count), proposal)
        })
    }

    /// Estimates the saving, ignoring white space. This is much faster than applying the edit.
    pub(crate) fn rough_saving(&self, proposal: &Proposal) -> i64 {
        let length = |tokens: &[Token]| -> i64 {
            let length = |token: &Token| match token.kind {
                TokenKind::Var(_) => 1 + token.sigil_and_name().0.len(),
                TokenKind::OptionalOpen | TokenKind::OptionalClose => 0,
                _ => token.text.chars().count(),
            };
            tokens.iter().map(length).sum::<usize>() as i64
        };
        let saving =
            |splice: &Splice| length(&self.tokens[splice.span.clone()]) - length(&splice.with);
        proposal.splices.iter().map(saving).sum()
    }
}
