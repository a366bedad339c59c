//! The [`Accumulator`] for folds whose values are removed by slice, or never.

use super::fold::{Fold, lower_checked};
use super::{Accumulator, tree::SegmentTree};
use std::ops::Range;

/// Stores one partial aggregate per slice, and no values. An unbounded window is one open slice.
#[derive(Clone)]
pub struct SliceAccumulator<F: Fold> {
    fold: F,
    /// The state of the newest slice, which receives insertions. `None` if there are no slices.
    open_slice: Option<F::State>,
    tree: SegmentTree<F::Partial>,
    /// The leaves that hold the other slices, oldest first.
    closed_slices: Range<usize>,
}

impl<F: Fold> SliceAccumulator<F> {
    pub fn new(fold: F) -> Self {
        Self { fold, open_slice: None, tree: SegmentTree::empty(), closed_slices: 0..0 }
    }

    /// Moves the closed slices to the start of a new tree with twice their count as capacity.
    #[cold]
    fn rebuild(&mut self) {
        let count = self.closed_slices.len();
        let leaves = &self.tree.leaves()[self.closed_slices.clone()];
        self.tree = SegmentTree::new(2 * count + 2, leaves, F::empty_partial(), F::combine);
        self.closed_slices = 0..count;
    }

    fn push_closed_slice(&mut self, partial: F::Partial) {
        if self.closed_slices.end == self.tree.leaves().len() {
            self.rebuild();
        }
        self.tree.set(self.closed_slices.end, partial, F::combine);
        self.closed_slices.end += 1;
    }

    fn compute_partial(&self) -> F::Partial {
        let open_slice = self.open_slice.as_ref().map_or_else(F::empty_partial, F::partial);
        self.tree.root().map_or(open_slice, |closed_slices| F::combine(closed_slices, open_slice))
    }
}

impl<F: Fold> Accumulator for SliceAccumulator<F> {
    fn insert(&mut self, _queue: usize, value: f64) {
        self.fold.lift(self.open_slice.get_or_insert_with(F::initial_state), value);
    }

    fn remove(&mut self, _queue: usize) {
        let Some(oldest) = self.closed_slices.next() else {
            self.open_slice = None;
            return;
        };
        self.tree.set(oldest, F::empty_partial(), F::combine);
        if self.tree.leaves().len() > 8 * self.closed_slices.len() + 8 {
            self.rebuild();
        }
    }

    fn start_slice(&mut self) {
        if let Some(state) = self.open_slice.replace(F::initial_state()) {
            self.push_closed_slice(F::partial(&state));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.push_closed_slice(other.compute_partial());
    }

    fn result(&self) -> Option<f64> {
        lower_checked(self.fold, self.compute_partial())
    }
}
