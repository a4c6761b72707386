//! Unit and property tests of the encoders.

use miniz_oxide::inflate::decompress_to_vec;
use proptest::prelude::*;

use super::deflate::{Block, BlockCodes, Parser};
use super::packers::{ALL, Method, Packer};
use super::python::literal::{self, QUOTES};
use super::substrings::{self, Compressor};
use super::unpack;
use golf_model::random::SeededRng;
use golf_model::score::Measure;

const PROSE: &[u8] = b"for row in grid:print(*[cell*2 for cell in row if cell>0],sep=', ');total+=sum(row)+len(grid)\n\
for col in zip(*grid):print(*[cell*3 for cell in col if cell<9],sep='; ');total-=max(col)+len(col)";

/// Generates texts that consist of `letters` and have many repeats.
fn texts(letters: &'static str) -> impl Strategy<Value = String> {
    let letter = prop::sample::select(letters.chars().collect::<Vec<_>>());
    let words = prop::collection::vec(prop::collection::vec(letter, 1..9), 1..9);
    let pick = |(words, picks): (Vec<Vec<char>>, Vec<usize>)| {
        picks
            .iter()
            .flat_map(|it| &words[it % words.len()])
            .collect()
    };
    (words, prop::collection::vec(0..9usize, 0..50)).prop_map(pick)
}

fn stream(block: &Block, parser: &Parser) -> Vec<u8> {
    block.write(parser, &|_, _| 0, 0, &|| false)
}

fn perturbed(parser: &Parser, times: usize) -> BlockCodes {
    let (mut model, rng) = (BlockCodes::new(parser), &mut SeededRng::new("test", 0, 0));
    for _ in 0..times {
        model = model
            .perturbed(parser, model.bits as f32, rng)
            .unwrap_or(model);
    }
    model
}

fn packers() -> impl Iterator<Item = &'static Packer> {
    ALL.values().flat_map(|packing| &packing.packers)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..Default::default() })]

    #[test]
    fn a_stream_inflates_to_its_text_and_is_as_short_as_its_model_says(text in texts("abcdefg(),\0\n\u{ff}é→")) {
        let parser = Parser::new(text.into_bytes());
        let model = perturbed(&parser, 12);
        for block in [model.block(), BlockCodes::new(&parser).block(), Block::fixed()] {
            prop_assert_eq!(&decompress_to_vec(&stream(&block, &parser)).unwrap(), &parser.text);
        }
        prop_assert!(stream(&model.block(), &parser).len() as u32 <= model.bits.div_ceil(8));
    }

    #[test]
    fn a_literal_is_read_back_and_costs_what_was_priced(text in texts("\\\\\0\r\n'\"07nqx")) {
        for quote in QUOTES {
            let written = literal::write(text.as_bytes(), quote);
            prop_assert_eq!(literal::read(&written), Some((text.clone().into_bytes(), &[][..])));
            let line = [b" ", text.as_bytes(), b"'"].concat();
            let priced: u32 = line.windows(2).map(|it| literal::escapes("'", it[0], it[1])).sum();
            prop_assert!(quote != "'" || written.len() == text.len() + 1 + priced as usize);
        }
    }

    #[test]
    fn substrings_expand_to_the_text(text in texts("abc'\"`${\\\n\r\0é😀"), noise in 0.0..0.6f32) {
        for packer in packers() {
            if let Method::Substrings { ranges } = packer.method {
                let compressed = Compressor::new(&text, ranges).compress(noise, &mut SeededRng::new("test", 0, 0), &|| false);
                let code = packer.wrap(compressed.data.as_bytes(), &[("{keys}", &compressed.keys)]);
                let is_idle = compressed.keys.is_empty();
                prop_assert!(is_idle || unpack::unpack_with(packer, &code) == Some(text.clone().into_bytes()));
            }
        }
    }

    #[test]
    fn wide_characters_hold_any_printable_text(text in "[!-~][ -~]{0,40}[!-~]") {
        for packer in packers() {
            if packer.measure() == Measure::Chars {
                let data = packer.method.encode(text.as_bytes());
                let code = packer.wrap(data.unwrap().as_bytes(), &[("{run}", "exec")]);
                prop_assert_eq!(unpack::unpack_with(packer, &code), Some(text.clone().into_bytes()));
            }
        }
    }
}

#[test]
fn fitting_the_header_beats_huffman_and_a_common_compressor() {
    let parser = Parser::new(PROSE.to_vec());
    let (plain, fitted) = (BlockCodes::new(&parser), perturbed(&parser, 150));
    assert!(
        fitted.bits + 8 <= plain.bits,
        "{} {}",
        fitted.bits,
        plain.bits
    );
    let common = miniz_oxide::deflate::compress_to_vec(PROSE, 10);
    assert!(stream(&fitted.block(), &parser).len() + 3 <= common.len());
}

#[test]
fn the_parse_avoids_bytes_that_cost_more() {
    let parser = Parser::new(PROSE.to_vec());
    let (block, is_costly) = (Block::fixed(), |byte: u8| u32::from(byte.is_multiple_of(8)));
    let cost = |stream: Vec<u8>| stream.iter().map(|&it| 1 + 4 * is_costly(it)).sum::<u32>();
    let avoiding = block.write(&parser, &|_, byte| 4 * is_costly(byte), 1, &|| false);
    assert_eq!(decompress_to_vec(&avoiding).unwrap(), PROSE);
    assert!(cost(avoiding) < cost(stream(&block, &parser)));
}

#[test]
fn long_runs_and_far_repeats_survive() {
    let mut rng = SeededRng::new("test", 0, 0);
    let noise: Vec<u8> = (0..300).map(|_| rng.below(256) as u8).collect();
    let parser = Parser::new([&noise[..], &[b'a'; 32_468], &noise, b"b", &noise].concat());
    let block = BlockCodes::new(&parser).block();
    for is_over in [false, true] {
        let written = block.write(&parser, &|_, _| 0, 0, &|| is_over);
        assert_eq!(decompress_to_vec(&written).unwrap(), parser.text);
        assert!(written.len() < 500, "{}", written.len());
    }
}

#[test]
fn the_search_for_one_substring_ends_with_the_time() {
    let (text, looks) = ("abcdefgh".repeat(1000), std::cell::Cell::new(0));
    let is_over = || looks.replace(looks.get() + 1) > 4;
    let compressed =
        Compressor::new(&text, false).compress(0.0, &mut SeededRng::new("test", 0, 0), &is_over);
    assert!(
        (2000..8000).contains(&compressed.data.len()),
        "only a short one was found"
    );
    assert_eq!(
        substrings::expand(&compressed.data, &compressed.keys, false, 1 << 20),
        Some(text)
    );
}

#[test]
fn what_a_character_cannot_hold_is_refused_with_the_reason() {
    let python = &ALL["python"].packers;
    for (packer, text, why) in [
        (1, "a\0", None),
        (1, "a\0\0", Some("the NUL on line 1")),
        (1, "é", None),
        (1, "aب", None),
        (1, "aبbب", Some("surrogate")),
        (2, "a\nb", Some("the line end on line 1")),
        (3, "a\nb", None),
        (3, "a\n\tb", Some("the tab on line 2")),
        (3, "a\r\n", Some("carriage return")),
        (3, "é", Some("outside ASCII")),
    ] {
        let encoded = python[packer].method.encode(text.as_bytes());
        let refusal = encoded.err().map(|error| error.to_string());
        assert_eq!(refusal.is_some(), why.is_some(), "{text:?}: {refusal:?}");
        assert!(
            refusal
                .unwrap_or_default()
                .contains(why.unwrap_or_default()),
            "{text:?}"
        );
    }
}
