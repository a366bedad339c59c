//! DGIM. It groups the ones of a stream of bits into buckets whose sizes are powers of two, with
//! one or two buckets of each size. A bucket is only a size and the time of its newest one, so
//! O(log width) of them cover the window.
//!
//! Only the oldest bucket can extend beyond the window, so half of its size is counted. The newer
//! buckets and its own newest one add up to at least its size, which bounds the relative error by
//! 50%.

use super::{Action, Entry, OperationLog, WindowStructure};

#[derive(Clone)]
pub struct Dgim {
    width: usize,
    /// Oldest first, and so largest first.
    buckets: Vec<Entry>,
}

impl Dgim {
    pub fn new(width: usize) -> Self {
        Self { width, buckets: Vec::new() }
    }
}

impl WindowStructure for Dgim {
    fn push_value(&mut self, tuple: usize, bit: f64, log: &mut OperationLog) {
        if self.buckets.first().is_some_and(|oldest| oldest.tuple + self.width <= tuple) {
            let oldest = self.buckets.remove(0);
            log.record_operation(Action::Expire, oldest.tuple, &|| self.entries());
        }
        if bit == 0.0 {
            return;
        }
        let mut newest_index = self.buckets.len();
        self.buckets.push(Entry { part: 0, tuple, amount: 1.0 });
        log.record_operation(Action::Push, tuple, &|| self.entries());
        while newest_index >= 2
            && self.buckets[newest_index - 2].amount == self.buckets[newest_index].amount
        {
            newest_index -= 2;
            let older = self.buckets.remove(newest_index);
            self.buckets[newest_index].amount += older.amount;
            log.record_operation(Action::Merge, older.tuple, &|| self.entries());
        }
    }

    fn entries(&self) -> Vec<Entry> {
        self.buckets.clone()
    }

    /// A bucket of size 1 is entirely in the window, so it is counted in full.
    fn result(&self) -> f64 {
        let uncertain_count =
            self.buckets.first().map_or(0.0, |oldest| (oldest.amount / 2.0).floor());
        self.buckets.iter().fold(0.0, |one_count, bucket| one_count + bucket.amount)
            - uncertain_count
    }
}
