//! The vector model.

use super::{Configuration, Cost, Event, Rule, Storage, Transition, check_width, reserve_slots};
use crate::Result;

/// Keeps the oldest value in slot 0, so whenever one leaves, the rest move down.
///
/// ```text
/// [7 1 4]  push(9)  [1 4 9]     two moves, one write
/// ```
#[derive(Clone, Debug)]
pub struct Vector<T> {
    // Oldest first; never longer than `width`.
    slots: Vec<T>,
    width: usize,
    cost: Cost,
}

impl<T> Vector<T> {
    /// An empty storage of 1 to [`MAX_WIDTH`](super::MAX_WIDTH) slots.
    pub fn new(width: usize) -> Result<Self> {
        let width = check_width(width, 0)?;
        Ok(Self { slots: Vec::new(), width, cost: Cost::default() })
    }

    fn head_for_length(&self, length: usize) -> usize {
        length.min(self.width - 1)
    }
}

impl<T> Storage<T> for Vector<T> {
    fn width(&self) -> usize {
        self.width
    }

    fn len(&self) -> usize {
        self.slots.len()
    }

    fn head(&self) -> usize {
        self.head_for_length(self.len())
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn slot_index(&self, rank: usize) -> usize {
        rank
    }

    fn get(&self, rank: usize) -> Option<&T> {
        self.slots.get(rank)
    }

    fn as_slices(&self) -> (&[T], &[T]) {
        (&self.slots, &[])
    }

    fn push_observed(&mut self, value: T, mut observe: impl FnMut(Event<&T>)) {
        if self.is_full() {
            observe(Event::Evict { slot: 0, value: &self.slots[0] });
            self.evict(1);
            if !self.is_empty() {
                observe(Event::Move { from: 1, to: 0, count: self.len() });
            }
        }
        observe(Event::Write { slot: self.len(), value: &value });
        self.slots.push(value);
        self.cost.writes += 1;
        observe(Event::Advance { head: self.head(), length: self.len() });
    }

    fn evict(&mut self, count: usize) {
        if count > 0 {
            // Dropping the drain closes the gap with one memmove.
            self.slots.drain(..count.min(self.len()));
            self.cost.moves += self.len() as u64;
        }
    }

    fn resize(&mut self, width: usize) -> Result<()> {
        let width = check_width(width, self.len())?;
        let mut slots = Vec::with_capacity(self.len());
        slots.append(&mut self.slots);
        self.cost.moves += slots.len() as u64;
        (self.slots, self.width) = (slots, width);
        Ok(())
    }

    fn reserve(&mut self, additional: usize) -> Result<()> {
        reserve_slots(&mut self.slots, additional, self.width)
    }

    fn transition(&self, rank: usize) -> Transition {
        let (rule, length, slot) = match (self.is_full(), rank) {
            (true, 0) => return Transition::LEAVE,
            (true, _) => (Rule::Shift, self.len(), rank - 1),
            (false, _) => (Rule::Stay, self.len() + 1, rank),
        };
        Transition {
            rule,
            to: Some(Configuration { length, head: self.head_for_length(length), slot }),
        }
    }
}
