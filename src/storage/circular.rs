//! The rewritable circular model.

use super::{Configuration, Cost, Event, Rule, Storage, Transition, check_width, reserve_slots};
use crate::Result;
use std::mem;

/// Leaves every value where it was written. When it is full, an arrival overwrites the oldest.
///
/// ```text
///  head                 head
///   v                     v
///  [7 1 4]  push(9)    [9 1 4]     no moves, one write
/// ```
///
/// An evicted value is replaced by `T::default()`, which frees whatever it owned.
#[derive(Clone, Debug)]
pub struct Circular<T> {
    // Shorter than `width` only before the first wrap-around, and then `head == slots.len()`.
    slots: Vec<T>,
    width: usize,
    // `head < width`. The values are in the `length` slots before it, wrapping round.
    head: usize,
    // `length <= width`. Full and empty both have the oldest slot at `head`; only this tells them apart.
    length: usize,
    cost: Cost,
}

impl<T> Circular<T> {
    /// An empty storage of 1 to [`MAX_WIDTH`](super::MAX_WIDTH) slots.
    pub fn new(width: usize) -> Result<Self> {
        let width = check_width(width, 0)?;
        Ok(Self { slots: Vec::new(), width, head: 0, length: 0, cost: Cost::default() })
    }

    /// `index mod width`, for an index below twice the width.
    fn wrap_index(&self, index: usize) -> usize {
        if index >= self.width { index - self.width } else { index }
    }

    /// `head` and `length` once `count` more values are written from `head` on.
    fn pointers_after(&self, count: usize) -> (usize, usize) {
        (self.wrap_index(self.head + count), self.width.min(self.length + count))
    }

    fn record_writes(&mut self, count: usize) {
        (self.head, self.length) = self.pointers_after(count);
        self.cost.writes += count as u64;
    }
}

impl<T: Default> Storage<T> for Circular<T> {
    fn width(&self) -> usize {
        self.width
    }

    fn len(&self) -> usize {
        self.length
    }

    fn head(&self) -> usize {
        self.head
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn slot_index(&self, rank: usize) -> usize {
        self.wrap_index(self.head + self.width - self.length + rank)
    }

    fn get(&self, rank: usize) -> Option<&T> {
        (rank < self.length).then(|| &self.slots[self.slot_index(rank)])
    }

    fn as_slices(&self) -> (&[T], &[T]) {
        match self.head.checked_sub(self.length) {
            Some(oldest) => (&self.slots[oldest..self.head], &[]),
            None => (&self.slots[self.slot_index(0)..], &self.slots[..self.head]),
        }
    }

    fn push_observed(&mut self, value: T, mut observe: impl FnMut(Event<&T>)) {
        let slot = self.head;
        if let Some(value) = self.slots.get(slot).filter(|_| self.is_full()) {
            observe(Event::Evict { slot, value });
        }
        observe(Event::Write { slot, value: &value });
        match self.slots.get_mut(slot) {
            Some(target) => *target = value,
            None => self.slots.push(value),
        }
        self.record_writes(1);
        observe(Event::Advance { head: self.head, length: self.length });
    }

    fn push_all(&mut self, mut values: &[T])
    where
        T: Copy,
    {
        while !values.is_empty() {
            let (chunk, rest) = values.split_at(values.len().min(self.width - self.head));
            match self.slots.get_mut(self.head..self.head + chunk.len()) {
                Some(target) => target.copy_from_slice(chunk),
                None => self.slots.extend_from_slice(chunk),
            }
            self.record_writes(chunk.len());
            values = rest;
        }
    }

    fn evict(&mut self, count: usize) {
        for _ in 0..count.min(self.length) {
            let oldest = self.slot_index(0);
            self.slots[oldest] = T::default();
            self.length -= 1;
        }
    }

    /// Unrolls the ring into the new slots:
    ///
    /// ```text
    /// [9 1 4]  resize(6)  [1 4 9 . . .]     three moves
    /// ```
    fn resize(&mut self, width: usize) -> Result<()> {
        let width = check_width(width, self.length)?;
        let mut slots = Vec::with_capacity(self.length);
        for rank in 0..self.length {
            let slot = self.slot_index(rank);
            slots.push(mem::take(&mut self.slots[slot]));
            self.cost.moves += 1;
        }
        (self.slots, self.width) = (slots, width);
        self.head = self.wrap_index(self.length);
        Ok(())
    }

    fn reserve(&mut self, arrivals: usize) -> Result<()> {
        reserve_slots(&mut self.slots, arrivals, self.width)
    }

    fn transition(&self, rank: usize) -> Transition {
        if self.is_full() && rank == 0 {
            return Transition::LEAVE;
        }
        let (head, length) = self.pointers_after(1);
        let to = Configuration { length, head, slot: self.slot_index(rank) };
        Transition { rule: Rule::Stay, to: Some(to) }
    }
}
