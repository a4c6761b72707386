//! Stores every short expression. Of those with the same values, it keeps a longer one only if that binds more tightly.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::grammar::{CLASSES, Class, Classes, Edges, Grammar, Rendered};

/// An index into the bank. Expressions are ordered by length, and then by class.
pub(crate) type Id = u32;

/// The `operator` of a name or a literal, whose `left` is then an index into the atoms.
const ATOM: u8 = u8::MAX;
/// An estimate of the bytes that the hash map and `same_values` use for each expression.
const INDEX_BYTES: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// An index into the grammar's operators.
    pub operator: u8,
    pub left: Id,
    pub right: Id,
    pub class: Class,
    pub edges: Edges,
}

pub(crate) struct Bank {
    pub grammar: &'static Grammar,
    /// For each row of the table, every expression's value in that row.
    pub columns: Vec<Vec<i32>>,
    pub nodes: Vec<Node>,
    atoms: Vec<String>,
    /// The newest expression with each fingerprint.
    newest: FxHashMap<u64, Id>,
    /// For each expression, the previous one with the same fingerprint.
    same_values: Vec<Option<Id>>,
    /// Where each class of each length begins, starting at length 1, and where the last one ends.
    starts: Vec<Id>,
    capacity: usize,
}

/// Adds one row's value to a fingerprint, which is a hash of an expression's values and starts at 0.
pub(crate) fn mix(fingerprint: u64, value: i32) -> u64 {
    let product = (fingerprint ^ u64::from(value as u32))
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

pub(crate) fn chunks(span: Range<Id>, size: usize) -> impl Iterator<Item = Range<Id>> {
    span.clone()
        .step_by(size)
        .map(move |start| start..span.end.min(start + size as Id))
}

impl Bank {
    /// Returns an empty bank that can grow to about `memory` bytes.
    pub(crate) fn new(grammar: &'static Grammar, rows: usize, memory: usize) -> Bank {
        let each = rows * size_of::<i32>() + size_of::<Node>() + INDEX_BYTES;
        Bank {
            grammar,
            columns: vec![Vec::new(); rows],
            nodes: Vec::new(),
            atoms: Vec::new(),
            newest: FxHashMap::default(),
            same_values: Vec::new(),
            starts: vec![0],
            capacity: (memory / each).min(Id::MAX as usize / 2),
        }
    }

    /// The length up to which the bank is complete.
    pub(crate) fn depth(&self) -> usize {
        (self.starts.len() - 1) / usize::from(CLASSES)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.nodes.len() >= self.capacity
    }

    /// Returns the ranges that hold the expressions of this length and these classes.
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

    pub(crate) fn length(&self, id: Id) -> usize {
        (self.starts.partition_point(|&start| start <= id) - 1) / usize::from(CLASSES) + 1
    }

    /// Returns the shortest expression with this fingerprint whose class is allowed.
    pub(crate) fn find(&self, fingerprint: u64, is_allowed: impl Fn(Class) -> bool) -> Option<Id> {
        let newest = self.newest.get(&fingerprint).copied();
        std::iter::successors(newest, |&id| self.same_values[id as usize])
            .filter(|&id| is_allowed(self.nodes[id as usize].class))
            .last()
    }

    /// Whether the bank already has an expression with this fingerprint that can stand wherever `class` can.
    pub(crate) fn covers(&self, fingerprint: u64, class: Class) -> bool {
        self.find(fingerprint, |held| held.can_replace(class))
            .is_some()
    }

    /// Adds an expression with one value for each row, unless the bank already covers it.
    pub(crate) fn add(&mut self, node: Node, fingerprint: u64, values: &[i32]) {
        if self.covers(fingerprint, node.class) {
            return;
        }
        let previous = self.newest.insert(fingerprint, self.nodes.len() as Id);
        self.same_values.push(previous);
        self.nodes.push(node);
        for (column, &value) in self.columns.iter_mut().zip(values) {
            column.push(value);
        }
    }

    pub(crate) fn new_atom(&mut self, text: String) -> Node {
        let node = Node {
            operator: ATOM,
            left: self.atoms.len() as Id,
            right: 0,
            class: Class::ATOM,
            edges: Edges::of_atom(&text),
        };
        self.atoms.push(text);
        node
    }

    /// Ends the class that is being filled. After the last class, the next length begins.
    pub(crate) fn close_class(&mut self) {
        self.starts.push(self.nodes.len() as Id);
    }

    pub(crate) fn write(&self, id: Id) -> Rendered {
        let node = self.nodes[id as usize];
        match self.grammar.operators.get(usize::from(node.operator)) {
            Some(operator) => operator.write(
                operator.prefix.is_none().then(|| self.write(node.left)),
                self.write(node.right),
            ),
            None => Rendered::atom(self.atoms[node.left as usize].clone()),
        }
    }
}
