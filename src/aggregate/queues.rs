//! The [`Accumulator`]s for folds whose values are removed individually.

use super::fold::{Fold, lower_checked};
use super::{Accumulator, tree::SegmentTree, two_stacks::TwoStacks};
use crate::Result;

/// The maximum number of queues retained for reuse when all are empty.
const MAX_IDLE_QUEUES: usize = 16;

/// Two stacks, for a window that has only queue 0.
#[derive(Clone)]
pub struct FoldQueue<F: Fold> {
    fold: F,
    stacks: TwoStacks<F>,
}

impl<F: Fold> FoldQueue<F> {
    pub fn new(fold: F) -> Self {
        Self { fold, stacks: TwoStacks::new() }
    }
}

impl<F: Fold> Accumulator for FoldQueue<F> {
    fn insert(&mut self, _queue: usize, value: f64) {
        self.stacks.push(self.fold, value);
    }

    fn remove(&mut self, _queue: usize) {
        self.stacks.pop(self.fold);
        self.stacks.trim();
    }

    fn result(&self) -> Option<f64> {
        lower_checked(self.fold, self.stacks.partial())
    }

    fn reserve(&mut self, capacity: usize) -> Result<()> {
        self.stacks.reserve(capacity)
    }
}

/// Two stacks per queue, under a segment tree of their partial aggregates.
#[derive(Clone)]
pub struct FoldQueues<F: Fold> {
    fold: F,
    /// Queue 0. Most windows have no other, and then need no tree.
    first_queue: TwoStacks<F>,
    other_queues: Vec<TwoStacks<F>>,
    other_value_count: usize,
    tree: SegmentTree<F::Partial>,
}

impl<F: Fold> FoldQueues<F> {
    pub fn new(fold: F) -> Self {
        let (first_queue, tree) = (TwoStacks::new(), SegmentTree::empty());
        Self { fold, first_queue, other_queues: Vec::new(), other_value_count: 0, tree }
    }

    #[inline(never)] // Keeps the loop for one queue small.
    fn insert_under_tree(&mut self, queue: usize, value: f64) {
        if queue > self.other_queues.len() {
            self.add_queues_up_to(queue);
        }
        self.other_value_count += usize::from(queue > 0);
        self.update_queue(queue, false, Some(value));
    }

    #[inline(never)] // See `insert_under_tree`.
    fn remove_under_tree(&mut self, queue: usize) {
        self.other_value_count -= usize::from(queue > 0);
        self.update_queue(queue, true, None);
        if self.other_value_count == 0 && self.other_queues.len() > MAX_IDLE_QUEUES {
            (self.other_queues, self.tree) = (Vec::new(), SegmentTree::empty());
        }
    }

    /// Pops from `queue` if `should_pop`, pushes any `value`, and updates the queue's leaf in `tree`.
    #[inline(never)] // Limits code size.
    fn update_queue(&mut self, queue: usize, should_pop: bool, value: Option<f64>) {
        let stacks =
            if queue == 0 { &mut self.first_queue } else { &mut self.other_queues[queue - 1] };
        if should_pop {
            stacks.pop(self.fold);
        }
        match value {
            Some(value) => stacks.push(self.fold, value),
            None => stacks.trim(),
        }
        self.tree.set(queue, stacks.partial(), F::combine);
    }

    #[cold]
    fn add_queues_up_to(&mut self, queue: usize) {
        self.other_queues.resize_with(queue, TwoStacks::new);
        if queue >= self.tree.leaves().len() {
            self.tree =
                SegmentTree::new(queue + 1, self.tree.leaves(), F::empty_partial(), F::combine);
            self.tree.set(0, self.first_queue.partial(), F::combine);
        }
    }
}

impl<F: Fold> Accumulator for FoldQueues<F> {
    #[inline(always)] // Part of the loop over a batch.
    fn insert(&mut self, queue: usize, value: f64) {
        if queue == 0 && self.other_queues.is_empty() {
            self.first_queue.push(self.fold, value);
        } else {
            self.insert_under_tree(queue, value);
        }
    }

    #[inline(always)] // Part of the loop over a batch.
    fn remove(&mut self, queue: usize) {
        if self.other_queues.is_empty() {
            self.first_queue.pop(self.fold);
            self.first_queue.trim();
        } else {
            self.remove_under_tree(queue);
        }
    }

    #[inline(always)] // Part of the loop over a batch.
    fn replace(&mut self, queue: usize, value: f64) {
        if self.other_queues.is_empty() {
            self.first_queue.pop(self.fold);
            self.first_queue.push(self.fold, value);
        } else {
            self.update_queue(queue, true, Some(value));
        }
    }

    #[inline(always)] // Part of the loop over a batch.
    fn result(&self) -> Option<f64> {
        lower_checked(self.fold, self.tree.root().unwrap_or_else(|| self.first_queue.partial()))
    }
}
