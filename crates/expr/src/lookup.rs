//! Encodes the goal as a lookup table in a string, a list or the bits of a constant, and searches for a short index
//! expression. This is the only method that finds an answer for a long, irregular goal.

use super::arithmetic::Side;
use super::bank::{Bank, Id};
use super::grammar::{Class, Classes, Encoding, Grammar, Operator, ValueType};
use super::table::{Goal, Table};

const MAX_SLOTS: usize = 2048;
/// This many of the shortest expressions are tried as the start of a chain of `%`.
const SEEDS: usize = 12;

/// An expression that gives a position in the lookup table.
struct Index {
    text: String,
    class: Class,
}

pub(crate) struct LookupSearch<'a> {
    bank: &'a Bank,
    table: &'a Table,
    /// The value that each constrained row must find in the lookup table.
    entries: Vec<i32>,
    /// For each slot, the last trial that used it, and its entry.
    slots: Vec<(u64, i32)>,
    trial: u64,
    /// For each length of index, the size of the smallest lookup table found so far.
    smallest: [usize; 32],
    shortest: Option<String>,
}

impl<'a> LookupSearch<'a> {
    pub(crate) fn new(bank: &'a Bank, table: &'a Table) -> Self {
        let goals = &table.goals[..table.constrained_rows];
        let mut labels: Vec<i32> = goals.iter().filter_map(|goal| goal.label()).collect();
        labels.sort();
        labels.dedup();
        let entry = |goal: &Goal| match *goal {
            Goal::Number(value) => value,
            Goal::Between(min, max) => 0.clamp(min, max),
            Goal::Label { label, .. } => labels.partition_point(|&other| other < label) as i32,
            goal => i32::from(goal == Goal::Truth(true)),
        };
        LookupSearch {
            entries: goals.iter().map(entry).collect(),
            slots: vec![(0, 0); MAX_SLOTS],
            trial: 0,
            smallest: [MAX_SLOTS; 32],
            shortest: None,
            bank,
            table,
        }
    }

    /// Tries each of the bank's expressions up to `length` as the index, then chains with about `effort` pairs of
    /// moduli.
    pub(crate) fn search(
        mut self,
        length: usize,
        effort: usize,
        is_over: &dyn Fn() -> bool,
    ) -> Option<String> {
        let bank = self.bank;
        let mut results = self.entries.clone();
        results.resize(self.table.rows(), 0);
        if !self.table.is_met_by(&results) {
            return None;
        }
        let held =
            |classes| (1..=length).flat_map(move |length| bank.spans(length, classes).flatten());
        for id in held(Classes::of(ValueType::Number)) {
            let length = bank.length(id);
            let class = bank.nodes[id as usize].class;
            self.consider(length, &|row| bank.columns[row][id as usize], &|| Index {
                text: bank.write(id).text,
                class,
            });
        }
        let modulo = bank.grammar.infix("%")?;
        let numbers = Classes(modulo.left.0 & Classes::of(ValueType::Number).0);
        let seeds: Vec<Id> = held(numbers)
            .filter(|&id| self.determines_entry(id))
            .take(SEEDS)
            .collect();
        for (place, &seed) in seeds.iter().enumerate() {
            self.chains(modulo, seed, effort / (place + 2), is_over);
        }
        self.shortest
    }

    fn offer(&mut self, text: String) {
        if self
            .shortest
            .as_ref()
            .is_none_or(|shortest| text.len() < shortest.len())
        {
            self.shortest = Some(text);
        }
    }

    fn determines_entry(&self, id: Id) -> bool {
        let mut seen = std::collections::HashMap::new();
        (self.bank.columns.iter().zip(&self.entries))
            .all(|(column, entry)| *seen.entry(column[id as usize]).or_insert(entry) == entry)
    }

    fn chains(&mut self, modulo: &Operator, seed: Id, effort: usize, is_over: &dyn Fn() -> bool) {
        let (bank, class) = (self.bank, modulo.class);
        let (text, mut remainders) = (bank.write(seed).text, Vec::new());
        let values: Vec<i32> = bank
            .columns
            .iter()
            .map(|column| column[seed as usize])
            .collect();
        let reduce = |value, modulus| modulo.arithmetic.apply(Side::Left, modulus, value);
        let width = (self.entries.len() as i32 * 4).min(MAX_SLOTS as i32);
        let largest = values
            .iter()
            .map(|&value| if value < 0 { i32::MAX } else { value })
            .max()
            .unwrap_or(0);
        let last = largest.min((effort as i32 / width).max(width * 4));
        for first in (2..=last).take_while(|first| first % 64 != 0 || !is_over()) {
            remainders.clone_from(&values);
            modulo
                .arithmetic
                .apply_to_all(Side::Left, first, &mut remainders);
            let length = text.len() + digits(first) + 1;
            self.consider(length, &|row| remainders[row], &|| Index {
                text: format!("{text}%{first}"),
                class,
            });
            for second in 2..first.min(width) {
                let index = || Index {
                    text: format!("{text}%{first}%{second}"),
                    class,
                };
                self.consider(
                    length + digits(second) + 1,
                    &|row| reduce(remainders[row], second),
                    &index,
                );
            }
        }
    }

    fn consider(&mut self, length: usize, place: &dyn Fn(usize) -> i32, index: &dyn Fn() -> Index) {
        let Some(size) = self.fill(length.min(31), place) else {
            return;
        };
        let (index, places): (Index, Vec<i32>) =
            (index(), (0..self.table.rows()).map(place).collect());
        if self.table.classes(self.bank.grammar).contains(index.class)
            && self.table.is_met_by(&places)
        {
            self.offer(index.text.clone());
        }
        let slots: Vec<Option<i32>> = self.slots[..size]
            .iter()
            .map(|&(trial, entry)| (trial == self.trial).then_some(entry))
            .collect();
        let grammar = self.bank.grammar;
        let is_truth = !self.table.classes(grammar).contains(Class::ATOM);
        for text in shifted(grammar, &index, &slots)
            .into_iter()
            .chain(indexed(grammar, &index, &slots))
        {
            self.offer(if is_truth { text + ">0" } else { text });
        }
    }

    /// Puts each row's entry in its slot. Returns the table's size, unless two entries collide or a shorter index did
    /// as well.
    fn fill(&mut self, length: usize, place: &dyn Fn(usize) -> i32) -> Option<usize> {
        self.trial += 1;
        let mut size = 0;
        for row in 0..self.table.rows() {
            let at = usize::try_from(place(row))
                .ok()
                .filter(|&at| at < self.smallest[length])?;
            size = size.max(at + 1);
            if let Some(&entry) = self.entries.get(row) {
                let (trial, held) = std::mem::replace(&mut self.slots[at], (self.trial, entry));
                if trial == self.trial && held != entry {
                    return None;
                }
            }
        }
        self.smallest[length..]
            .iter_mut()
            .for_each(|smallest| *smallest = size.min(*smallest));
        Some(size)
    }
}

fn digits(number: i32) -> usize {
    number.ilog10() as usize + 1
}

/// `+3`, `-3` or nothing.
fn plus(offset: i64) -> String {
    if offset == 0 {
        String::new()
    } else {
        format!("{offset:+}")
    }
}

fn bounds(slots: &[Option<i32>]) -> (i64, i64) {
    let entries = || slots.iter().flatten().map(|&entry| i64::from(entry));
    (entries().min().unwrap_or(0), entries().max().unwrap_or(0))
}

/// Packs the slots into one number, if that has at most `bits` bits.
fn packed(slots: &[Option<i32>], offset: i64, width: u32, bits: u32) -> Option<u128> {
    let push = |all: u128, slot: &Option<i32>| {
        Some(
            all.checked_mul(1 << width)?
                | slot.map_or(0, |entry| i64::from(entry) - offset) as u128,
        )
    };
    slots
        .iter()
        .rev()
        .try_fold(0, push)
        .filter(|number| number >> bits == 0)
}

fn literal(number: u128) -> String {
    std::cmp::min_by_key(number.to_string(), format!("{number:#x}"), String::len)
}

/// Writes lookups of the form `K>>index*2&3`.
fn shifted(grammar: &Grammar, index: &Index, slots: &[Option<i32>]) -> Vec<String> {
    let (min, max) = bounds(slots);
    let with_offset = |offset: i64| {
        let width = (max - offset).max(1).ilog2() + 1;
        let number = packed(slots, offset, width, grammar.integer_bits)?;
        // A count must be less than the bits of the literal's own type.
        let bits = if number >> 31 == 0 && grammar.integer_bits < 64 {
            31
        } else {
            grammar.integer_bits
        };
        let (operator, scale) = if width == 1 {
            (">>", String::new())
        } else {
            ("*", format!("*{width}"))
        };
        let operator = grammar.infix(operator)?;
        let is_bare = if width == 1 {
            operator.right
        } else {
            operator.left
        }
        .contains(index.class);
        let index = if is_bare {
            index.text.clone()
        } else {
            format!("({})", index.text)
        };
        let text = format!(
            "{}>>{index}{scale}&{}",
            literal(number),
            (1u64 << width) - 1
        );
        (slots.len() as u32 * width <= bits).then(|| {
            if offset == 0 {
                text
            } else {
                format!("({text}){}", plus(offset))
            }
        })
    };
    [min.min(0), min]
        .into_iter()
        .filter_map(with_offset)
        .collect()
}

/// Writes each of the language's forms of `"table"[index]`.
fn indexed<'a>(
    grammar: &'a Grammar,
    index: &'a Index,
    slots: &'a [Option<i32>],
) -> impl Iterator<Item = String> {
    grammar.lookups.iter().filter_map(|lookup| {
        let (table, offset) = encode(lookup.holds, slots)?;
        let (before, after) = lookup.text.split_once("{table}")?;
        Some(
            [
                before,
                &table,
                &after.replace("{index}", &index.text),
                &plus(offset),
            ]
            .concat(),
        )
    })
}

/// Returns the table's text, and the offset to add to each entry.
fn encode(holds: Encoding, slots: &[Option<i32>]) -> Option<(String, i64)> {
    let (min, max) = bounds(slots);
    let entries = |offset: i64| {
        slots
            .iter()
            .map(move |slot| slot.map_or(min, i64::from) - offset)
    };
    let offset_for =
        |top: i64| (max - min <= top).then_some(if min >= 0 && max <= top { 0 } else { min });
    match holds {
        Encoding::List => Some((
            entries(0)
                .map(|entry| entry.to_string())
                .collect::<Vec<_>>()
                .join(","),
            0,
        )),
        Encoding::Bits => {
            offset_for(1).and_then(|offset| Some((literal(packed(slots, offset, 1, 127)?), offset)))
        }
        Encoding::Digits => offset_for(9).map(|offset| {
            (
                entries(offset).map(|entry| entry.to_string()).collect(),
                offset,
            )
        }),
        Encoding::Bytes => {
            let is_plain =
                |entry: i64| (32..127).contains(&entry) && !b"\"'\\".contains(&(entry as u8));
            let offsets = (max - 126..=min - 32)
                .filter(|&offset| i32::try_from(offset).is_ok() && entries(offset).all(is_plain));
            let offset = offsets.min_by_key(|offset| offset.abs())?;
            Some((
                entries(offset)
                    .map(|entry| char::from(entry as u8))
                    .collect(),
                offset,
            ))
        }
    }
}
