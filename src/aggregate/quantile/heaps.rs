//! Two heaps split at a quantile. Each value has a slot index, by which it can be removed.

use super::{interpolate, quantile_position};
use crate::{Result, host::reserve_capacity};
use std::hint::select_unpredictable;

/// The heap of values up to the quantile. Its keys are inverted, so that both heaps are min-heaps.
const LOW: usize = 0;
/// The heap of values above the quantile.
const HIGH: usize = 1;
/// The position of a slot that is empty or contains a missing value.
const NO_POSITION: u32 = u32::MAX;

/// Receives each change to the heaps, for the algorithm figure. Side 0 is the low heap.
pub trait HeapObserver: Default {
    /// An entry was appended to heap `side`.
    fn on_push(&mut self, _side: usize) {}

    /// The entry at `index` was removed and replaced by the last entry.
    fn on_remove(&mut self, _side: usize, _index: usize) {}

    /// The entry at `from` was swapped with its parent or child at `to`.
    fn on_swap(&mut self, _side: usize, _from: usize, _to: usize) {}

    /// The roots of the two heaps were exchanged.
    fn on_root_exchange(&mut self) {}
}

impl HeapObserver for () {}

#[derive(Clone, Copy)]
struct Entry {
    key: i64,
    slot: u32,
}

impl Entry {
    /// The entry with its key inverted for the other heap.
    fn to_inverted(self) -> Self {
        Self { key: !self.key, ..self }
    }
}

fn encode_key(value: f64, side: usize) -> i64 {
    super::encode_key(value) ^ (side as i64 - 1)
}

fn decode_key(key: i64, side: usize) -> f64 {
    super::decode_key(key ^ (side as i64 - 1))
}

/// `ARITY` is 4, which is fastest, or 2, which is how heaps are drawn.
#[derive(Clone)]
pub struct TwoHeapQuantile<O = (), const ARITY: usize = 4> {
    pub p: f64,
    pub observer: O,
    heaps: [Vec<Entry>; 2],
    /// For each slot, `2 * index + side`.
    positions: Vec<u32>,
    /// The interpolation weight between the roots of the low and the high heap.
    fraction: f64,
}

impl<O: HeapObserver, const ARITY: usize> TwoHeapQuantile<O, ARITY> {
    pub fn new(p: f64) -> Self {
        let heaps = [Vec::new(), Vec::new()];
        Self { p, observer: O::default(), heaps, positions: Vec::new(), fraction: 0.0 }
    }

    pub fn reserve(&mut self, capacity: usize) -> Result<()> {
        reserve_capacity(&mut self.positions, capacity)?;
        self.heaps.iter_mut().try_for_each(|heap| reserve_capacity(heap, capacity))
    }

    /// Stores `value` in `slot`, which must be empty or the first unused slot.
    pub fn insert(&mut self, slot: usize, value: f64) {
        if slot == self.positions.len() {
            self.positions.push(NO_POSITION);
        }
        if value.is_nan() {
            return;
        }
        let is_high = self.heaps[LOW].first().is_some_and(|top| encode_key(value, LOW) <= top.key);
        let side = usize::from(is_high);
        self.push(side, Entry { key: encode_key(value, side), slot: slot as u32 });
        self.rebalance();
    }

    pub fn remove(&mut self, slot: usize) {
        let packed_position = std::mem::replace(&mut self.positions[slot], NO_POSITION);
        if packed_position != NO_POSITION {
            self.remove_at(packed_position as usize % 2, packed_position as usize / 2);
            self.rebalance();
        }
    }

    /// Replaces the value in `slot`. The heap sizes do not change, so at most one root changes
    /// sides.
    pub fn replace(&mut self, slot: usize, value: f64) {
        let packed_position = self.positions[slot];
        if packed_position == NO_POSITION || value.is_nan() {
            self.remove(slot);
            return self.insert(slot, value);
        }
        let (side, index) = (packed_position as usize % 2, packed_position as usize / 2);
        let entry = Entry { key: encode_key(value, side), slot: slot as u32 };
        match self.heaps[1 - side].first() {
            Some(&top) if top.key < !entry.key => {
                let mut source_heap = self.heap(side);
                let root = source_heap.sift_up(index, i64::MIN);
                source_heap.write_entry(root, top.to_inverted());
                self.observer.on_root_exchange();
                self.heap(1 - side).sift_down(0, entry.to_inverted());
            }
            _ => self.heap(side).restore_heap(index, entry),
        }
    }

    /// Returns the `(side, index)` of the value in `slot`.
    pub fn locate_slot(&self, slot: usize) -> (usize, usize) {
        (self.positions[slot] as usize % 2, self.positions[slot] as usize / 2)
    }

    pub fn value(&self, slot: usize) -> f64 {
        let (side, index) = self.locate_slot(slot);
        self.heaps[side].get(index).map_or(f64::NAN, |entry| decode_key(entry.key, side))
    }

    pub fn result(&self) -> Option<f64> {
        let low = decode_key(self.heaps[LOW].first()?.key, LOW);
        Some(match self.heaps[HIGH].first() {
            Some(high) if self.fraction > 0.0 => {
                interpolate(low, decode_key(high.key, HIGH), self.fraction)
            }
            _ => low,
        })
    }

    fn rebalance(&mut self) {
        let count = self.heaps[LOW].len() + self.heaps[HIGH].len();
        let (index, fraction) = quantile_position(self.p, count);
        self.fraction = fraction;
        let target_low_len = count.min(index + 1);
        while self.heaps[LOW].len() != target_low_len {
            let side = if self.heaps[LOW].len() > target_low_len { LOW } else { HIGH };
            let top = self.remove_at(side, 0);
            self.push(1 - side, top.to_inverted());
        }
    }

    fn push(&mut self, side: usize, entry: Entry) {
        let last = self.heaps[side].len();
        self.heaps[side].push(entry);
        self.observer.on_push(side);
        let mut heap = self.heap(side);
        let index = heap.sift_up(last, entry.key);
        heap.write_entry(index, entry);
    }

    fn remove_at(&mut self, side: usize, index: usize) -> Entry {
        let removed_entry = self.heaps[side].swap_remove(index);
        self.observer.on_remove(side, index);
        if let Some(&moved_entry) = self.heaps[side].get(index) {
            self.heap(side).restore_heap(index, moved_entry);
        }
        removed_entry
    }

    fn heap(&mut self, side: usize) -> HeapView<'_, O, ARITY> {
        let Self { heaps, positions, observer, .. } = self;
        HeapView { side, entries: &mut heaps[side], positions, observer }
    }
}

/// A mutable view of one heap. Its loops are inlined so that the view stays in registers.
struct HeapView<'a, O, const ARITY: usize> {
    side: usize,
    entries: &'a mut [Entry],
    positions: &'a mut [u32],
    observer: &'a mut O,
}

impl<O: HeapObserver, const ARITY: usize> HeapView<'_, O, ARITY> {
    fn write_entry(&mut self, index: usize, entry: Entry) {
        self.entries[index] = entry;
        self.positions[entry.slot as usize] = (2 * index + self.side) as u32;
    }

    /// Writes `entry` at index `hole`, sifting up or down to restore the heap property.
    #[inline(always)]
    fn restore_heap(&mut self, hole: usize, entry: Entry) {
        let hole = self.sift_up(hole, entry.key);
        self.sift_down(hole, entry);
    }

    /// Moves `hole` up past the keys greater than `key`, and returns its final index.
    #[inline(always)]
    fn sift_up(&mut self, mut hole: usize, key: i64) -> usize {
        while hole > 0 && key < self.entries[(hole - 1) / ARITY].key {
            let parent = (hole - 1) / ARITY;
            self.write_entry(hole, self.entries[parent]);
            self.observer.on_swap(self.side, hole, parent);
            hole = parent;
        }
        hole
    }

    #[inline(always)]
    fn sift_down(&mut self, mut hole: usize, entry: Entry) {
        let select_min = |a: (usize, i64), b: (usize, i64)| {
            (select_unpredictable(b.1 < a.1, b.0, a.0), a.1.min(b.1))
        };
        loop {
            let first_child = hole * ARITY + 1;
            let child = |rank: usize, children: &[Entry]| (first_child + rank, children[rank].key);
            let (min_child, key) = match self.entries.get(first_child..).unwrap_or(&[]) {
                [] => break,
                two_children @ [_, _, ..] if ARITY == 2 => {
                    select_min(child(0, two_children), child(1, two_children))
                }
                four_children @ [_, _, _, _, ..] => select_min(
                    select_min(child(0, four_children), child(1, four_children)),
                    select_min(child(2, four_children), child(3, four_children)),
                ),
                last_children => select_min(
                    select_min(
                        child(0, last_children),
                        child(last_children.len() / 2, last_children),
                    ),
                    child(last_children.len() - 1, last_children),
                ),
            };
            if key >= entry.key {
                break;
            }
            self.write_entry(hole, self.entries[min_child]);
            self.observer.on_swap(self.side, hole, min_child);
            hole = min_child;
        }
        self.write_entry(hole, entry);
    }
}
