//! The columns of a batch.

use crate::time::Time;

/// A source of values and a sink for results. A row is never read after its result is written.
pub trait Series {
    /// The number of rows.
    fn row_count(&self) -> usize;

    /// Fills `values` with the rows from `start` on.
    fn read(&mut self, start: usize, values: &mut [f64]);

    /// Stores `results` in the rows from `start` on.
    fn write(&mut self, start: usize, results: &[f64]);
}

/// Each value is replaced by its result.
impl Series for Vec<f64> {
    fn row_count(&self) -> usize {
        self.len()
    }

    fn read(&mut self, start: usize, values: &mut [f64]) {
        values.copy_from_slice(&self[start..start + values.len()]);
    }

    fn write(&mut self, start: usize, results: &[f64]) {
        self[start..start + results.len()].copy_from_slice(results);
    }
}

/// A time for each row, in any order.
#[derive(Clone, Copy, Debug)]
pub enum Times<'a> {
    /// Finite numbers.
    Numbers(&'a [f64]),
    /// Integers.
    Integers(&'a [i64]),
    /// Dates, as milliseconds since 1970.
    Dates(&'a [f64]),
    /// Dates, as nanoseconds since 1970.
    PreciseDates(&'a [i128]),
}

impl Times<'_> {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Numbers(times) | Self::Dates(times) => times.len(),
            Self::Integers(times) => times.len(),
            Self::PreciseDates(times) => times.len(),
        }
    }

    /// The time of the first row, and whether it is a date.
    pub(super) fn first(self) -> Option<(Time, bool)> {
        Some(match self {
            Self::Numbers(times) => (Time::Number(*times.first()?), false),
            Self::Integers(times) => (Time::Integer(*times.first()?), false),
            Self::Dates(times) => (Time::Number(*times.first()?), true),
            Self::PreciseDates(times) => (Time::from_nanoseconds(*times.first()?), true),
        })
    }
}
