//! The [`BlockAggregator`] for quantiles, after Jukka Suomela's "Median filtering is equivalent to
//! sorting".
//!
//! Each block is sorted into a linked list. The window then slides by unlinking from the older
//! list and linking into the newer, while a cursor in each marks where the quantile falls.

use super::sort::{BucketSorter, SortItem};
use super::{decode_key, encode_key, interpolate, quantile_position};
use crate::aggregate::BlockAggregator;
use std::hint::select_unpredictable as select;

#[derive(Clone, Copy)]
struct Node {
    prev: u32,
    next: u32,
}

#[derive(Default)]
struct SortedList {
    /// Sorted, between two sentinel nodes that are always linked.
    nodes: Vec<Node>,
    /// The key of each node. Only keys near the cursor are read, so storing them separately leaves
    /// more cache for the links.
    keys: Vec<i64>,
    /// The node of each row, or 0 for a missing value.
    row_nodes: Vec<u32>,
    /// The first node that is not below the quantile.
    cursor: u32,
}

#[derive(Default)]
pub struct QuantileBlockAggregator {
    p: f64,
    older: SortedList,
    newer: SortedList,
    items: Vec<SortItem>,
    sorter: BucketSorter,
    /// The number of linked values. `count_below` of them are before the cursors.
    count: usize,
    count_below: usize,
}

impl QuantileBlockAggregator {
    pub fn new(p: f64) -> Self {
        Self { p, ..Self::default() }
    }

    /// Sorts `block` into the `newer` list. Its nodes are unlinked in reverse row order, so that
    /// each retains the neighbours that it needs to be relinked.
    fn load_block(&mut self, block: &[f64]) {
        std::mem::swap(&mut self.older, &mut self.newer);
        self.items.resize(block.len(), SortItem::default());
        let mut non_null_count = 0;
        for (row, &value) in block.iter().enumerate() {
            self.items[non_null_count] = SortItem { key: encode_key(value), row: row as u32 };
            non_null_count += usize::from(!value.is_nan());
        }
        let items = &mut self.items[..non_null_count];
        self.sorter.sort(items);

        let SortedList { nodes, keys, row_nodes: rows, cursor } = &mut self.newer;
        *cursor = non_null_count as u32 + 1;
        nodes.clear();
        nodes.extend(
            (0..*cursor + 1).map(|node| Node { prev: node.wrapping_sub(1), next: node + 1 }),
        );
        (nodes[0].prev, nodes[non_null_count + 1].next) = (0, *cursor);
        keys.resize(non_null_count + 2, 0);
        (keys[0], keys[non_null_count + 1]) = (i64::MIN, i64::MAX);
        rows.clear();
        rows.resize(block.len(), 0);
        let (nodes, rows) = (&mut nodes[..], &mut rows[..]);
        for (prev, (item, key)) in items.iter().zip(&mut keys[1..]).enumerate() {
            (rows[item.row as usize], *key) = (prev as u32 + 1, item.key);
        }
        rows.iter().rev().filter(|&&node| node != 0).for_each(|&node| _ = unlink(nodes, node));
    }

    fn slide_window(&mut self, results: &mut [f64]) {
        let (older, newer) = (&mut self.older.nodes[..], &mut self.newer.nodes[..]);
        // Equal lengths let one bounds check serve a node and its key.
        let (old_keys, new_keys) =
            (&self.older.keys[..older.len()], &self.newer.keys[..newer.len()]);
        let (old_key, new_key) =
            (|node: u32| old_keys[node as usize], |node: u32| new_keys[node as usize]);
        let (mut old_cursor, mut new_cursor) = (self.older.cursor, self.newer.cursor);
        let (mut count, mut count_below) = (self.count, self.count_below);
        let (mut cached_count, mut target_position) = (usize::MAX, (0, 0.0));
        let rows = self.older.row_nodes.iter().zip(&self.newer.row_nodes);
        for (result, (&outgoing_node, &incoming_node)) in results.iter_mut().zip(rows) {
            if outgoing_node != 0 {
                let next = unlink(older, outgoing_node);
                count -= 1;
                count_below -= usize::from(outgoing_node < old_cursor);
                old_cursor = select(outgoing_node == old_cursor, next, old_cursor);
            }
            if incoming_node != 0 {
                let Node { prev, next } = newer[incoming_node as usize];
                newer[prev as usize].next = incoming_node;
                newer[next as usize].prev = incoming_node;
                let is_below =
                    (incoming_node < new_cursor) & (encode_key(*result) < old_key(old_cursor));
                count += 1;
                count_below += usize::from(is_below);
                new_cursor = select(is_below, new_cursor, new_cursor.min(incoming_node));
            }
            if count != cached_count {
                (cached_count, target_position) = (count, quantile_position(self.p, count));
            }
            // Of equal keys, those of the older list come first.
            while count_below > target_position.0 {
                let (a, b) = (older[old_cursor as usize].prev, newer[new_cursor as usize].prev);
                let is_old = old_key(a) > new_key(b);
                (old_cursor, new_cursor) =
                    (select(is_old, a, old_cursor), select(is_old, new_cursor, b));
                count_below -= 1;
            }
            while count_below < target_position.0 {
                let (a, b) = (older[old_cursor as usize].next, newer[new_cursor as usize].next);
                let is_old = old_key(old_cursor) <= new_key(new_cursor);
                (old_cursor, new_cursor) =
                    (select(is_old, a, old_cursor), select(is_old, new_cursor, b));
                count_below += 1;
            }
            let (a, b) = (old_key(old_cursor), new_key(new_cursor));
            *result = if count == 0 { f64::NAN } else { decode_key(a.min(b)) };
            if target_position.1 > 0.0 {
                let next_key = old_key(older[old_cursor as usize].next)
                    .min(new_key(newer[new_cursor as usize].next));
                *result =
                    interpolate(*result, decode_key(next_key.min(a.max(b))), target_position.1);
            }
        }
        (self.newer.cursor, self.count, self.count_below) = (new_cursor, count, count_below);
    }
}

/// Unlinks `node` and returns its successor.
fn unlink(nodes: &mut [Node], node: u32) -> u32 {
    let Node { prev, next } = nodes[node as usize];
    nodes[prev as usize].next = next;
    nodes[next as usize].prev = prev;
    next
}

impl BlockAggregator for QuantileBlockAggregator {
    fn aggregate_blocks(&mut self, previous: &mut [f64], values: &mut [f64], _is_dense: bool) {
        // Unless it is all NaN, `previous` is the last block of the previous call and is already
        // loaded.
        if previous.iter().all(|value| value.is_nan()) {
            self.load_block(previous);
            (self.count, self.count_below) = (0, 0);
        }
        previous.copy_from_slice(&values[values.len() - previous.len()..]);
        for block in values.chunks_exact_mut(previous.len()) {
            self.load_block(block);
            self.slide_window(block);
        }
    }
}
