//! Simulated annealing over a program's spellings and its stream's codes together.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::literal::{self, QUOTES};
use super::outline::{Outline, Spelling};
use crate::pack::deflate::{Block, LONG_TEXT, Model, Parser};
use crate::pack::dice::Dice;
use golf_model::shared::lock;

/// The bits that a step may typically lose, at the start and at the end of a round.
const HEAT: (f32, f32) = (2.0, 0.5);
/// Steps in the first round. Each round is longer, so that a short budget still ends cold.
const FIRST_ROUND: usize = 2000;
const LONGEST_ROUND: usize = 200_000;

/// A text and the codes for it.
#[derive(Clone)]
pub(crate) struct State {
    pub spelling: Option<Spelling>,
    parser: Parser,
    model: Model,
}

#[derive(Clone)]
pub(crate) struct Best {
    pub state: State,
    /// The stream as a string.
    pub literal: Vec<u8>,
}

impl Best {
    pub(crate) fn new(
        text: Vec<u8>,
        spelling: Option<Spelling>,
        is_over: &dyn Fn() -> bool,
    ) -> Best {
        let parser = Parser::new(text);
        let model = Model::new(&parser);
        let fixed = (parser.text.len() <= LONG_TEXT).then(Block::fixed);
        let blocks = [model.block()].into_iter().chain(fixed);
        let literals = blocks.map(|it| shortest_literal(&it, &parser, is_over));
        Best {
            literal: literals.min_by_key(Vec::len).unwrap_or_default(),
            state: State {
                spelling,
                parser,
                model,
            },
        }
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.state.parser.text
    }
}

fn shortest_literal(block: &Block, parser: &Parser, is_over: &dyn Fn() -> bool) -> Vec<u8> {
    // Three quotes cost four bytes, which a short stream never saves in line ends.
    let quotes = match parser.text.len() {
        ..1000 => &QUOTES[..2],
        1000..=LONG_TEXT => &QUOTES[..],
        _ => &QUOTES[2..],
    };
    let literals = quotes.iter().map(|quote| {
        let escapes = |last, byte| literal::escapes(quote, last, byte);
        literal::write(
            &block.write(parser, &escapes, quote.as_bytes()[0], is_over),
            quote,
        )
    });
    literals.min_by_key(Vec::len).unwrap_or_default()
}

/// What the threads of one search share.
pub(crate) struct Annealing<'a> {
    outline: Option<&'a Outline>,
    pub best: Mutex<Best>,
    /// The state with the fewest bits, whatever its escapes. Each round starts from it.
    lowest: Mutex<State>,
}

impl<'a> Annealing<'a> {
    pub(crate) fn new(outline: Option<&'a Outline>, start: Best) -> Self {
        Annealing {
            lowest: Mutex::new(start.state.clone()),
            best: Mutex::new(start),
            outline,
        }
    }

    /// One thread's work.
    pub(crate) fn run(&self, dice: &mut Dice, is_over: &dyn Fn() -> bool) {
        let (start, mut writing) = (Instant::now(), Duration::ZERO);
        let (mut steps, mut turn) = (FIRST_ROUND, 0);
        let mut state = lock(&self.lowest).clone();
        while !is_over() {
            // The first round only descends, which is all that a long text has time for.
            let heat = match steps {
                FIRST_ROUND => HEAT.1,
                _ => HEAT.0 * (HEAT.1 / HEAT.0).powf(turn as f32 / steps as f32),
            };
            let limit = state.model.bits as f32 - heat * dice.fraction().ln();
            if self.step(&mut state, limit, dice).is_some() {
                let mut lowest = lock(&self.lowest);
                if state.model.bits <= lowest.model.bits {
                    *lowest = state.clone();
                }
                drop(lowest);
                if writing * 5 < start.elapsed() {
                    let now = Instant::now();
                    self.offer(&state, is_over);
                    writing += now.elapsed();
                }
            }
            turn += 1;
            if turn == steps {
                (steps, turn) = (LONGEST_ROUND.min(steps * 2), 0);
                state = lock(&self.lowest).clone();
                self.offer(&state, is_over);
            }
        }
        let lowest = lock(&self.lowest).clone();
        self.offer(&lowest, is_over);
    }

    /// Moves to a random neighbour, if that takes no more than `limit` bits.
    fn step(&self, state: &mut State, limit: f32, dice: &mut Dice) -> Option<()> {
        match self.outline.zip(state.spelling.as_ref()) {
            Some((outline, from)) if !dice.one_in(6) => {
                let spelling = outline.varied(from, &state.parser.text, dice)?;
                let parser = Parser::new(outline.text(&spelling));
                state.model = state.model.adapted(&parser, limit)?;
                (state.spelling, state.parser) = (Some(spelling), parser);
            }
            _ => state.model = state.model.shaken(&state.parser, limit, dice)?,
        }
        Some(())
    }

    fn offer(&self, state: &State, is_over: &dyn Fn() -> bool) {
        if state.model.bits.div_ceil(8) as usize + 2 < lock(&self.best).literal.len() {
            let literal = shortest_literal(&state.model.block(), &state.parser, is_over);
            let (mut best, state) = (lock(&self.best), state.clone());
            if literal.len() < best.literal.len() {
                *best = Best { state, literal };
            }
        }
    }
}
