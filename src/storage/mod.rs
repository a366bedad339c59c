//! The two storage models, behind one trait.
//!
//! Pushing to a full storage never fails: it evicts the oldest value. Evicting from an empty
//! storage does nothing.
//!
//! ```
//! use sliding_window_lab::storage::{Circular, Storage, Vector};
//!
//! let (mut ring, mut row) = (Circular::new(3)?, Vector::new(3)?);
//! ring.push_all(&[7, 1, 4, 9]);
//! row.push_all(&[7, 1, 4, 9]);
//! assert!(ring.iter().eq(row.iter()));
//! assert_eq!((ring.cost().moves, row.cost().moves), (0, 2));
//! # Ok::<(), sliding_window_lab::Error>(())
//! ```

mod any;
mod circular;
mod step;
mod vector;

pub use any::{AnyStorage, Model};
pub use circular::Circular;
pub use step::{Configuration, Cost, Event, Growth, Rule, Transition};
pub use vector::Vector;

use crate::error::{Result, check_integer_range};

pub use sliding_window_lab_core::MAX_WIDTH;

/// A model `<w, length, head, f>`: `width` slots that hold the latest values of a stream.
pub trait Storage<T> {
    /// The number of slots, `w`.
    fn width(&self) -> usize;

    /// The number of stored values.
    fn len(&self) -> usize;

    /// The slot that the next value is written to. It is not the slot of the oldest value.
    fn head(&self) -> usize;

    /// The work done so far.
    fn cost(&self) -> Cost;

    /// The slot of the value at `rank`, where 0 is the oldest.
    fn slot_index(&self, rank: usize) -> usize;

    /// The value at `rank`, where 0 is the oldest.
    fn get(&self, rank: usize) -> Option<&T>;

    /// The values, oldest first, as two contiguous slices.
    fn as_slices(&self) -> (&[T], &[T]);

    /// Adds `value`, and calls `observe` with each resulting event.
    fn push_observed(&mut self, value: T, observe: impl FnMut(Event<&T>));

    /// Removes the `count` oldest values, or all if there are fewer.
    fn evict(&mut self, count: usize);

    /// Moves the values to `width` new slots, which must be enough for them.
    fn resize(&mut self, width: usize) -> Result<()>;

    /// Preallocates for `additional` more values, so that pushing them cannot fail. Slots are
    /// otherwise allocated on first use.
    fn reserve(&mut self, additional: usize) -> Result<()>;

    /// The transition `f` that the next push applies to the value at `rank`.
    fn transition(&self, rank: usize) -> Transition;

    /// Adds `value`, evicting the oldest if the storage is full.
    fn push(&mut self, value: T) {
        self.push_observed(value, |_| {});
    }

    /// Adds each value in turn.
    fn push_all(&mut self, values: &[T])
    where
        T: Copy,
    {
        values.iter().for_each(|&value| self.push(value));
    }

    /// Adds `value` and returns the resulting events.
    fn step(&mut self, value: T) -> Vec<Event<T>>
    where
        T: Clone,
    {
        let mut events = Vec::new();
        self.push_observed(value, |event| events.push(event.cloned()));
        events
    }

    /// Removes the oldest value, if there is one, and returns the resulting events.
    fn step_evict(&mut self) -> Vec<Event<T>>
    where
        T: Clone,
    {
        let Some(value) = self.get(0).cloned() else { return Vec::new() };
        let mut events = vec![Event::Evict { slot: self.slot_index(0), value }];
        let (next, moves) = (self.slot_index(1), self.cost().moves);
        self.evict(1);
        let count = (self.cost().moves - moves) as usize;
        if count > 0 {
            events.push(Event::Move { from: next, to: self.slot_index(0), count });
        }
        events.push(Event::Advance { head: self.head(), length: self.len() });
        events
    }

    /// Doubles the width if the storage is full, as a growable queue does before a push.
    fn double_if_full(&mut self) -> Result<Option<Growth>> {
        if !self.is_full() {
            return Ok(None);
        }
        let growth =
            Growth { width: 2 * self.width(), from: self.slot_index(0), count: self.len() };
        self.resize(growth.width)?;
        Ok(Some(growth))
    }

    /// Whether the storage has no values.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the next push evicts the oldest value.
    fn is_full(&self) -> bool {
        self.len() == self.width()
    }

    /// The values, oldest first.
    fn iter<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        let (older, newer) = self.as_slices();
        older.iter().chain(newer)
    }

    /// The configuration `<length, head, slot>` of the value at `rank`.
    fn configuration(&self, rank: usize) -> Configuration {
        Configuration { length: self.len(), head: self.head(), slot: self.slot_index(rank) }
    }
}

fn check_width(width: usize, len: usize) -> Result<usize> {
    check_integer_range("width", width as f64, len.max(1), MAX_WIDTH)
}

/// Grows `slots` by doubling to fit `additional` more values, up to `width`.
fn reserve_slots<T>(slots: &mut Vec<T>, additional: usize, width: usize) -> Result<()> {
    let required_len = slots.len().saturating_add(additional).min(width);
    if required_len <= slots.capacity() {
        return Ok(());
    }
    let capacity = required_len.max(slots.capacity() * 2).min(width);
    crate::host::reserve_exact(slots, capacity - slots.len())
}
