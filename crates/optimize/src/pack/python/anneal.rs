//! Simulated annealing over the variants of a program and the Huffman codes of its stream together.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::literal::{self, QUOTES};
use super::template::{Template, Variant};
use crate::pack::deflate::{Block, BlockCodes, LONG_TEXT, Parser};
use golf_model::random::SeededRng;
use golf_model::shared::lock;

/// The temperature at the start and at the end of a round: how many bits a step may typically lose.
const TEMPERATURE: (f32, f32) = (2.0, 0.5);
/// The number of steps in the first round. Each round doubles it, so that even a short budget ends at a low
/// temperature.
const FIRST_ROUND: usize = 2000;
const LONGEST_ROUND: usize = 200_000;

/// A text and the codes for it.
#[derive(Clone)]
pub(crate) struct State {
    pub variant: Option<Variant>,
    parser: Parser,
    model: BlockCodes,
}

#[derive(Clone)]
pub(crate) struct Best {
    pub state: State,
    /// The stream, written as a Python string literal.
    pub literal: Vec<u8>,
}

impl Best {
    pub(crate) fn new(text: Vec<u8>, variant: Option<Variant>, is_over: &dyn Fn() -> bool) -> Best {
        let parser = Parser::new(text);
        let model = BlockCodes::new(&parser);
        let fixed = (parser.text.len() <= LONG_TEXT).then(Block::fixed);
        let blocks = [model.block()].into_iter().chain(fixed);
        let literals = blocks.map(|it| shortest_literal(&it, &parser, is_over));
        Best {
            literal: literals.min_by_key(Vec::len).unwrap_or_default(),
            state: State {
                variant,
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
    // Triple quotes cost four more bytes, which a short stream never wins back from unescaped line ends.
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
    template: Option<&'a Template>,
    pub best: Mutex<Best>,
    /// The state with the fewest bits, not counting escapes. Each round starts from it.
    lowest: Mutex<State>,
}

impl<'a> Annealing<'a> {
    pub(crate) fn new(template: Option<&'a Template>, start: Best) -> Self {
        Annealing {
            lowest: Mutex::new(start.state.clone()),
            best: Mutex::new(start),
            template,
        }
    }

    /// Searches on the calling thread until `is_over`.
    pub(crate) fn run(&self, rng: &mut SeededRng, is_over: &dyn Fn() -> bool) {
        let (start, mut writing) = (Instant::now(), Duration::ZERO);
        let (mut steps, mut index) = (FIRST_ROUND, 0);
        let mut state = lock(&self.lowest).clone();
        while !is_over() {
            // The first round stays at the lowest temperature, because a long text has no time for more.
            let temperature = match steps {
                FIRST_ROUND => TEMPERATURE.1,
                _ => {
                    TEMPERATURE.0
                        * (TEMPERATURE.1 / TEMPERATURE.0).powf(index as f32 / steps as f32)
                }
            };
            let limit = state.model.bits as f32 - temperature * rng.fraction().ln();
            if self.step(&mut state, limit, rng).is_some() {
                let mut lowest = lock(&self.lowest);
                if state.model.bits <= lowest.model.bits {
                    *lowest = state.clone();
                }
                drop(lowest);
                if writing * 5 < start.elapsed() {
                    let now = Instant::now();
                    self.update_best(&state, is_over);
                    writing += now.elapsed();
                }
            }
            index += 1;
            if index == steps {
                (steps, index) = (LONGEST_ROUND.min(steps * 2), 0);
                state = lock(&self.lowest).clone();
                self.update_best(&state, is_over);
            }
        }
        let lowest = lock(&self.lowest).clone();
        self.update_best(&lowest, is_over);
    }

    /// Moves to a random neighbour, if that takes no more than `limit` bits.
    fn step(&self, state: &mut State, limit: f32, rng: &mut SeededRng) -> Option<()> {
        match self.template.zip(state.variant.as_ref()) {
            Some((template, from)) if rng.below(6) > 0 => {
                let variant = template.neighbour(from, &state.parser.text, rng)?;
                let parser = Parser::new(template.text(&variant));
                state.model = state.model.adapted(&parser, limit)?;
                (state.variant, state.parser) = (Some(variant), parser);
            }
            _ => state.model = state.model.perturbed(&state.parser, limit, rng)?,
        }
        Some(())
    }

    /// Makes `state` the best result if its literal is the shortest so far.
    fn update_best(&self, state: &State, is_over: &dyn Fn() -> bool) {
        if state.model.bits.div_ceil(8) as usize + 2 < lock(&self.best).literal.len() {
            let literal = shortest_literal(&state.model.block(), &state.parser, is_over);
            let (mut best, state) = (lock(&self.best), state.clone());
            if literal.len() < best.literal.len() {
                *best = Best { state, literal };
            }
        }
    }
}
