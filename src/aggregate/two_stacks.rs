//! A FIFO queue that maintains the aggregate of its values in amortised constant time.
//!
//! ```text
//!  oldest                                newest
//!  [ abc  bc  c ]                [ d  e  f ]  def
//!    front: each value with        back: the values,
//!    the newer ones beside it      and their fold state
//! ```
//!
//! When the front is empty, the back is folded into it, newest first.

use super::fold::Fold;
use crate::{Result, host::reserve_capacity};
use std::ops::Range;

/// Buffers up to this capacity are not shrunk.
const MIN_CAPACITY: usize = 16;

#[derive(Clone)]
pub struct TwoStacks<F: Fold> {
    front: Vec<F::Partial>,
    back: Vec<f64>,
    state: F::State,
}

impl<F: Fold> TwoStacks<F> {
    pub fn new() -> Self {
        Self { front: Vec::new(), back: Vec::new(), state: F::initial_state() }
    }

    /// Aggregates `values` over each of `frames`, whose bounds must never decrease.
    pub fn aggregate_frames(fold: F, values: &[f64], frames: &[Range<u32>]) -> Vec<f64> {
        let (mut stacks, mut current_frame) = (Self::new(), 0..0);
        let mut results = vec![0.0; frames.len()];
        for (result, frame) in results.iter_mut().zip(frames) {
            if frame.start >= current_frame.end {
                stacks.front.clear();
                stacks.back.clear();
                (stacks.state, current_frame) = (F::initial_state(), frame.start..frame.start);
            }
            (current_frame.start..frame.start).for_each(|_| stacks.pop(fold));
            (current_frame.end..frame.end).for_each(|row| stacks.push(fold, values[row as usize]));
            current_frame = frame.clone();
            *result = fold.lower(stacks.partial());
        }
        results
    }

    pub fn len(&self) -> usize {
        self.front.len() + self.back.len()
    }

    pub fn reserve(&mut self, capacity: usize) -> Result<()> {
        reserve_capacity(&mut self.back, capacity)?;
        reserve_capacity(&mut self.front, capacity)
    }

    #[inline]
    pub fn push(&mut self, fold: F, value: f64) {
        self.back.push(value);
        fold.lift(&mut self.state, value);
    }

    pub fn pop(&mut self, fold: F) {
        if self.front.pop().is_none() {
            self.flip(fold);
        }
    }

    /// Shrinks the buffers if most of their capacity is unused.
    pub fn trim(&mut self) {
        let len = self.len();
        if self.front.capacity().max(self.back.capacity()) > 4 * len + MIN_CAPACITY {
            self.shrink(2 * len);
        }
    }

    #[inline]
    pub fn partial(&self) -> F::Partial {
        let back = F::partial(&self.state);
        match self.front.last() {
            Some(&front) => F::combine(front, back),
            None => back,
        }
    }

    /// Returns the front, the back, and the back's partial aggregate. Each stack is bottom first.
    #[cfg(feature = "algorithm")]
    pub fn stacks(&self) -> (&[F::Partial], &[f64], F::Partial) {
        (&self.front, &self.back, F::partial(&self.state))
    }

    /// Moves the back stack to the front, dropping the oldest value.
    // Kept out of `pop`, so that the rest of that can be inlined.
    #[inline(never)]
    fn flip(&mut self, fold: F) {
        let mut state = F::initial_state();
        self.front.extend(self.back.iter().skip(1).rev().map(|&value| {
            fold.lift_older(&mut state, value);
            F::partial(&state)
        }));
        self.back.clear();
        self.state = F::initial_state();
    }

    #[cold]
    fn shrink(&mut self, capacity: usize) {
        self.front.shrink_to(capacity);
        self.back.shrink_to(capacity);
    }
}
