//! The streaming driver for one FIFO window, with a minimum value count for a result.

use super::{Accumulator, Aggregate};
use crate::Result;

/// Results are NaN where there are too few values.
pub struct QueueAggregator {
    values: Box<dyn Accumulator>,
    /// `min_count`, and an accumulator that counts the non-missing values.
    min_count_check: Option<(usize, Box<dyn Accumulator>)>,
    len: usize,
}

/// Sets each of `results` to NaN if its count is below `min_count`.
pub fn mask_below_min_count(results: &mut [f64], counts: &[f64], min_count: usize) {
    for (result, &count) in results.iter_mut().zip(counts) {
        *result = if count < min_count as f64 { f64::NAN } else { *result };
    }
}

impl QueueAggregator {
    pub fn new(aggregate: Aggregate, min_count: usize) -> Self {
        let create_counter = || (min_count, Aggregate::Count.create_single_queue_accumulator());
        Self {
            values: aggregate.create_single_queue_accumulator(),
            min_count_check: aggregate.needs_count(min_count).then(create_counter),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Preallocates for `capacity` values, so that inserting them cannot fail.
    pub fn reserve(&mut self, capacity: usize) -> Result<()> {
        self.values.reserve(capacity)?;
        self.min_count_check.as_mut().map_or(Ok(()), |(_, counts)| counts.reserve(capacity))
    }

    /// Appends `inserted`, then removes the `remove_count` oldest values.
    pub fn slide(&mut self, inserted: &[f64], remove_count: usize) {
        self.len = self.len + inserted.len() - remove_count;
        self.update_accumulators(|accumulator| {
            inserted.iter().for_each(|&value| accumulator.insert(0, value));
            (0..remove_count).for_each(|_| accumulator.remove(0));
        });
    }

    /// Appends `value`, evicting the oldest if the window already has `max_rows` values.
    pub fn push(&mut self, value: f64, max_rows: usize) {
        if self.len < max_rows {
            self.slide(&[value], 0);
        } else {
            self.update_accumulators(|accumulator| accumulator.replace(0, value));
        }
    }

    pub fn result(&self) -> f64 {
        let mut result = [self.values.result().unwrap_or(f64::NAN)];
        if let Some((min_count, counts)) = &self.min_count_check {
            mask_below_min_count(&mut result, counts.result().as_slice(), *min_count);
        }
        result[0]
    }

    fn update_accumulators(&mut self, update: impl Fn(&mut dyn Accumulator)) {
        update(&mut *self.values);
        if let Some((_, counts)) = &mut self.min_count_check {
            update(&mut **counts);
        }
    }
}
