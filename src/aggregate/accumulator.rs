//! The streaming interface: an aggregate that is updated on each insertion and removal.

use crate::Result;

/// What an accumulator stores, which depends on how values are removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retention {
    /// Every value, because values are removed individually.
    Values,
    /// One partial aggregate per slice, because slices are removed whole. Only queue 0 exists.
    /// Quantiles have no partial aggregate and do not support this mode.
    Slices,
    /// One partial aggregate, because no value is removed. Quantiles still store every value.
    SummaryOnly,
}

/// An aggregate over values in one or more FIFO queues.
///
/// A plain window has one queue, and a partitioned window has one for each key. A join's matches
/// leave in any order, so each has its own. Queues are numbered from 0, and an empty one may be used
/// again. For the first and the last value, a queue with a lower number counts as older.
pub trait Accumulator: Send {
    /// Appends `value` to `queue`, or to the newest slice. A missing value (NaN) also occupies a
    /// position.
    fn insert(&mut self, queue: usize, value: f64);

    /// Removes the oldest value of `queue`, which must not be empty, or the oldest slice.
    fn remove(&mut self, queue: usize);

    /// Removes the oldest value of `queue`, then inserts `value`.
    fn replace(&mut self, queue: usize, value: f64) {
        self.remove(queue);
        self.insert(queue, value);
    }

    /// Starts a new slice. Valid only with [`Retention::Slices`].
    fn start_slice(&mut self) {
        debug_assert!(false, "start_slice requires Retention::Slices");
    }

    /// The aggregate over all queues, or `None` when there are too few values for one.
    fn result(&self) -> Option<f64>;

    /// Adds the values of `other`. Valid only with [`Retention::SummaryOnly`].
    fn merge(&mut self, _other: &Self)
    where
        Self: Sized,
    {
        debug_assert!(false, "merge requires Retention::SummaryOnly");
    }

    /// Preallocates for `capacity` values where their size is known. Returns an error if out of
    /// memory.
    fn reserve(&mut self, _capacity: usize) -> Result<()> {
        Ok(())
    }
}
