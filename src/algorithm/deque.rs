//! The monotonic deque. It keeps only the values that may yet be the maximum: those that are
//! greater than everything after them. They fall from front to back, so the front is the maximum.

use super::{Action, Entry, OperationLog, WindowStructure};
use std::collections::VecDeque;

#[derive(Clone)]
pub struct MonotonicDeque {
    width: usize,
    candidates: VecDeque<Entry>,
}

impl MonotonicDeque {
    pub fn new(width: usize) -> Self {
        Self { width, candidates: VecDeque::new() }
    }
}

impl WindowStructure for MonotonicDeque {
    fn push_value(&mut self, tuple: usize, value: f64, log: &mut OperationLog) {
        if let Some(expired) =
            self.candidates.pop_front_if(|expired| expired.tuple + self.width <= tuple)
        {
            log.record_operation(Action::Expire, expired.tuple, &|| self.entries());
        }
        while let Some(dominated) = self.candidates.pop_back_if(|back| back.amount <= value) {
            log.record_operation(Action::Discard, dominated.tuple, &|| self.entries());
        }
        self.candidates.push_back(Entry { part: 0, tuple, amount: value });
        log.record_operation(Action::Push, tuple, &|| self.entries());
    }

    fn entries(&self) -> Vec<Entry> {
        self.candidates.iter().copied().collect()
    }

    fn result(&self) -> f64 {
        self.candidates.front().map_or(f64::NAN, |front| front.amount)
    }
}
