//! Every short expression, but only one for each list of values, unless a longer one binds more tightly.

use std::ops::Range;

use super::grammar::{CLASSES, Class, Classes, Edges, Grammar, Text};

/// A place in the bank. Expressions lie in order of length, and then of class.
pub(crate) type Id = u32;

const ID_BITS: u32 = 27;
const CLASS_BITS: u32 = 6;
const TAG_SHIFT: u32 = ID_BITS + CLASS_BITS;
/// The operator of a name or a literal, whose `left` is its place among the atoms.
const ATOM: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub operator: u8,
    pub left: Id,
    pub right: Id,
    pub edges: Edges,
}

pub(crate) struct Bank {
    pub grammar: &'static Grammar,
    /// For each row, every expression's value there.
    pub columns: Vec<Vec<i32>>,
    pub nodes: Vec<Node>,
    atoms: Vec<String>,
    fingerprints: Vec<u64>,
    /// An open hash table. A slot holds part of a fingerprint, a class and an id; or 0.
    slots: Vec<u64>,
    /// Where each class of each length begins, from length 1, and where the last ends.
    starts: Vec<Id>,
    capacity: usize,
}

/// Folds one more row's value into a fingerprint, which starts at 0.
#[inline(always)]
pub(crate) fn mix(fingerprint: u64, value: i32) -> u64 {
    let product = (fingerprint ^ u64::from(value as u32))
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(crate) fn mix_all(fingerprints: &mut [u64], values: &[i32]) {
    for (fingerprint, &value) in fingerprints.iter_mut().zip(values) {
        *fingerprint = mix(*fingerprint, value);
    }
}

pub(crate) fn pieces(span: Range<Id>, size: usize) -> impl Iterator<Item = Range<Id>> {
    span.clone()
        .step_by(size)
        .map(move |start| start..span.end.min(start + size as Id))
}

fn tag(fingerprint: u64) -> u64 {
    (fingerprint | 1) << TAG_SHIFT
}

impl Bank {
    /// It will hold as much as fits in `memory` bytes.
    pub(crate) fn new(grammar: &'static Grammar, rows: usize, memory: usize) -> Bank {
        let each = rows * size_of::<i32>() + size_of::<Node>() + 4 * size_of::<u64>();
        Bank {
            grammar,
            columns: vec![Vec::new(); rows],
            nodes: Vec::new(),
            atoms: Vec::new(),
            fingerprints: Vec::new(),
            slots: vec![0; 1 << 12],
            starts: vec![0],
            capacity: (memory / each).min(1 << ID_BITS),
        }
    }

    /// The length up to which it holds everything.
    pub(crate) fn depth(&self) -> usize {
        (self.starts.len() - 1) / usize::from(CLASSES)
    }

    pub(crate) fn room(&self) -> usize {
        self.capacity.saturating_sub(self.nodes.len())
    }

    /// Where the expressions of this length and these classes lie.
    pub(crate) fn spans(
        &self,
        length: usize,
        classes: Classes,
    ) -> impl Iterator<Item = Range<Id>> + use<'_> {
        let is_held = (1..=self.depth()).contains(&length);
        let mut left = if is_held { classes.0 } else { 0 };
        let runs = std::iter::from_fn(move || {
            let first = (left != 0).then(|| left.trailing_zeros())?;
            let end = first + (left >> first).trailing_ones();
            left &= !0 << end;
            let starts = &self.starts[(length - 1) * usize::from(CLASSES)..];
            Some(starts[first as usize]..starts[end as usize])
        });
        runs.filter(|span| !span.is_empty())
    }

    pub(crate) fn length_and_class(&self, id: Id) -> (usize, Class) {
        let shelf = self.starts.partition_point(|&start| start <= id) - 1;
        (
            shelf / usize::from(CLASSES) + 1,
            Class((shelf % usize::from(CLASSES)) as u8),
        )
    }

    fn home(&self, fingerprint: u64) -> usize {
        ((u128::from(fingerprint) * self.slots.len() as u128) >> 64) as usize
    }

    /// Reads the slots of these fingerprints ahead of their use, so that they all wait for memory at once.
    #[inline]
    pub(crate) fn fetch(&self, fingerprints: impl Iterator<Item = u64>) {
        std::hint::black_box(fingerprints.fold(0, |all, print| all ^ self.slots[self.home(print)]));
    }

    /// The first expression with this fingerprint whose class `suits`, or else the free slot that ends the search.
    #[inline]
    pub(crate) fn find(
        &self,
        fingerprint: u64,
        suits: impl Fn(Class) -> bool,
    ) -> Result<Id, usize> {
        let mut at = self.home(fingerprint);
        while self.slots[at] != 0 {
            let slot = self.slots[at];
            let class = Class((slot >> ID_BITS) as u8 % (1 << CLASS_BITS));
            if (slot ^ tag(fingerprint)) >> TAG_SHIFT == 0 && suits(class) {
                return Ok(slot as Id % (1 << ID_BITS));
            }
            at = if at + 1 == self.slots.len() {
                0
            } else {
                at + 1
            };
        }
        Err(at)
    }

    /// Keeps the hash table at most half full, when `more` expressions have come.
    pub(crate) fn reserve(&mut self, more: usize) {
        let needed = self.nodes.len() + more.min(self.room());
        if needed * 2 <= self.slots.len() {
            return;
        }
        self.slots = Vec::new();
        self.slots = vec![0; (needed * 3).max(1 << 12)];
        let ends: Vec<Id> = self.starts[1..]
            .iter()
            .copied()
            .chain([self.nodes.len() as Id])
            .collect();
        for (shelf, end) in ends.into_iter().enumerate() {
            for id in self.starts[shelf]..end {
                let fingerprint = self.fingerprints[id as usize];
                if let Err(free) = self.find(fingerprint, |_| false) {
                    self.slots[free] = slot(fingerprint, (shelf % usize::from(CLASSES)) as u8, id);
                }
            }
        }
    }

    /// Adds to the class that is being filled, unless something serves for it. Says whether it did, and then the
    /// caller adds its values to the columns.
    #[inline]
    pub(crate) fn add(&mut self, node: Node, fingerprint: u64) -> bool {
        let class = Class(((self.starts.len() - 1) % usize::from(CLASSES)) as u8);
        let Err(free) = self.find(fingerprint, |held| held.serves_for(class)) else {
            return false;
        };
        self.slots[free] = slot(fingerprint, class.0, self.nodes.len() as Id);
        self.nodes.push(node);
        self.fingerprints.push(fingerprint);
        true
    }

    pub(crate) fn new_atom(&mut self, text: String) -> Node {
        let node = Node {
            operator: ATOM,
            left: self.atoms.len() as Id,
            right: 0,
            edges: Edges::of_atom(&text),
        };
        self.atoms.push(text);
        node
    }

    /// Goes on to the next class, or the next length.
    pub(crate) fn close_class(&mut self) {
        self.starts.push(self.nodes.len() as Id);
    }

    pub(crate) fn write(&self, id: Id) -> Text {
        let node = self.nodes[id as usize];
        match self.grammar.operators.get(usize::from(node.operator)) {
            Some(operator) => operator.write(
                operator.prefix.is_none().then(|| self.write(node.left)),
                self.write(node.right),
            ),
            None => Text::atom(self.atoms[node.left as usize].clone()),
        }
    }
}

fn slot(fingerprint: u64, class: u8, id: Id) -> u64 {
    tag(fingerprint) | u64::from(class) << ID_BITS | u64::from(id)
}
